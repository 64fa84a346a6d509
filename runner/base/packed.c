#include "runner/base/packed.h"

#include "runner/base/order.h"
#include "runner/base/text.h"

#include <math.h>

int scalar_compare(const void *a, const void *b) {
    const Scalar *one = a, *other = b;
    if (one->tag != other->tag) return one->tag - other->tag;
    if (one->tag == PACKED_INTEGER) return (one->integer > other->integer) - (one->integer < other->integer);
    if (one->tag == PACKED_REAL) return (one->real > other->real) - (one->real < other->real);
    if (one->tag != PACKED_TEXT) return 0;
    if (one->length != other->length) return one->length > other->length ? 1 : -1;
    return memcmp(one->text, other->text, one->length);
}

void packed_put_scalar(GString *bytes, const Scalar *scalar) {
    if (scalar->tag == PACKED_INTEGER)
        packed_put_integer(bytes, scalar->integer);
    else if (scalar->tag == PACKED_REAL)
        packed_write(packed_extend(bytes, PACKED_LONGEST_NUMBER), PACKED_REAL, &scalar->real, sizeof scalar->real);
    else
        packed_put_tag(bytes, scalar->tag);
    if (scalar->tag != PACKED_TEXT) return;
    packed_put_integer(bytes, (int64_t)scalar->length);
    memcpy(packed_extend(bytes, scalar->length), scalar->text, scalar->length);
}

Scalar packed_take_scalar(const uint8_t **at) {
    Scalar scalar = {**at};
    if (scalar.tag < PACKED_SMALL_END || scalar.tag == PACKED_SHORT || scalar.tag == PACKED_INTEGER)
        return (Scalar){PACKED_INTEGER, .integer = packed_take_integer(at)};
    ++*at;
    if (scalar.tag == PACKED_REAL) {
        memcpy(&scalar.real, *at, sizeof scalar.real);
        *at += sizeof scalar.real;
    } else if (scalar.tag == PACKED_TEXT) {
        scalar.length = (size_t)packed_take_integer(at);
        scalar.text = (const char *)*at;
        *at += scalar.length;
    }
    return scalar;
}

// JSON has no word for infinity, but its readers take a huge number for it. A whole float keeps its point, since a
// script can tell it from the integer.
static void append_real(GString *out, double real) {
    Digits digits = digits_shortest(real);
    g_string_append(out, isfinite(real) ? digits.text : real > 0 ? "9e999" : "-9e999");
    if (isfinite(real) && !strpbrk(digits.text, ".e")) g_string_append(out, ".0");
}

static bool needs_no_escape(const Scalar *text) {
    for (const char *at = text->text; at < text->text + text->length; at++)
        if (!g_ascii_isprint(*at) || *at == '"' || *at == '\\') return false;
    return true;
}

void scalar_append_json(GString *out, const Scalar *scalar) {
    if (scalar->tag == PACKED_TEXT && needs_no_escape(scalar)) {
        char *quoted = memset(packed_extend(out, scalar->length + 2), '"', scalar->length + 2);
        memcpy(quoted + 1, scalar->text, scalar->length);
        g_string_truncate(out, out->len);
    } else if (scalar->tag == PACKED_TEXT) {
        g_autofree char *text = g_utf8_make_valid(scalar->text, (gssize)scalar->length);
        text_append_json(out, text);
    } else if (scalar->tag == PACKED_INTEGER) {
        g_string_append(out, digits_whole(scalar->integer).text);
    } else if (scalar->tag == PACKED_REAL && !isnan(scalar->real)) {
        append_real(out, scalar->real);
    } else {
        g_string_append(out, scalar->tag == PACKED_YES ? "true" : scalar->tag == PACKED_NO ? "false" : "null");
    }
}

// Each is first written with a 0 after it, which JSON cannot have. They are then sorted, and written over that.
static void append_members(GString *out, const uint8_t **at, int64_t listed, int64_t count) {
    size_t start = out->len;
    for (int64_t nth = 1; nth <= count; nth++) {
        Scalar key = nth <= listed ? (Scalar){PACKED_INTEGER, .integer = nth} : packed_take_scalar(at);
        if (key.tag != PACKED_TEXT) g_string_append_c(out, '"');
        scalar_append_json(out, &key);
        if (key.tag != PACKED_TEXT) g_string_append_c(out, '"');
        packed_append_json(g_string_append_c(out, ':'), at);
        g_string_append_c(out, '\0');
    }
    g_autofree char **members = g_malloc(count * sizeof(char *) + out->len - start);
    char *text = memcpy((void *)(members + count), out->str + start, out->len - start), *end = out->str + start;
    for (int64_t nth = 0; nth < count; nth++, text += strlen(text) + 1) members[nth] = text;
    qsort((void *)members, (size_t)count, sizeof *members, compare_texts);
    for (int64_t nth = 0; nth < count; nth++) {
        end = stpcpy(end, members[nth]);
        *end++ = nth < count - 1 ? ',' : '}';
    }
}

void packed_append_json(GString *out, const uint8_t **at) {
    if (**at != PACKED_TABLE) {
        Scalar scalar = packed_take_scalar(at);
        scalar_append_json(out, &scalar);
        return;
    }
    ++*at;
    int64_t listed = packed_take_integer(at), keyed = packed_take_integer(at);
    if (keyed == 0) {
        g_string_append_c(out, '[');
        for (int64_t nth = 0; nth < listed; nth++) packed_append_json(g_string_append(out, nth ? "," : ""), at);
        g_string_append_c(out, ']');
        return;
    }
    append_members(g_string_append_c(out, '{'), at, listed, listed + keyed);
}
