// Every text is kept once and has a number, so that comparing texts and looking them up compares numbers.
#include "runner/lua/runtime/texts.h"
#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/tables.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

// What a text costs beside its bytes; the length up to which Lua too keeps a text once; and the bytes that count as one
// instruction, so that handling huge texts ends by the budget and not by the interpreter's watchdog.
enum { TEXT_OVERHEAD = 48, LONGEST_SHARED = 40, BYTES_FOR_FUEL = 64 };

// Up to 8 bytes as one word, in which some may come twice.
static inline uint64_t short_word(const char *bytes, size_t length) {
    uint32_t first, last;
    if (length < sizeof first)
        return length ? (uint8_t)bytes[0] | (uint8_t)bytes[length / 2] << 8 | (uint8_t)bytes[length - 1] << 16 : 0;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + length - sizeof last, sizeof last);
    return (uint64_t)last << 32 | first;
}

static inline uint32_t hash_bytes(const char *bytes, size_t length) {
    uint64_t hash = length << 24, word;
    for (; length > sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word ^ hash >> 29) * 0x9e3779b97f4a7c15;
    }
    word = (hash ^ short_word(bytes, length) ^ hash >> 29) * 0x9e3779b97f4a7c15;
    return (uint32_t)((word ^ word >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

static inline bool same_bytes(const char *one, const char *other, size_t length) {
    return length <= sizeof(uint64_t) ? short_word(one, length) == short_word(other, length)
                                      : memcmp(one, other, length) == 0;
}

static void index_texts(Runtime *rt) {
    Texts *texts = &host_of(rt)->texts;
    texts->mask = (4U << g_bit_storage(texts->capacity - 1)) - 1;
    g_free(texts->places);
    texts->places = g_new0(uint32_t, texts->mask + 1);
    for (uint32_t number = 0; number < texts->count; number++) {
        uint32_t at = rt->texts[number].hash;
        while (texts->places[at & texts->mask]) at++;
        if (rt->texts[number].bytes) texts->places[at & texts->mask] = number + 1;
    }
}

void rt_open_texts(Runtime *rt) {
    const GPtrArray *constants = host_of(rt)->program->texts;
    Texts *texts = &host_of(rt)->texts;
    *texts = (Texts){constants->len, constants->len + 256, .lasting_bytes = g_string_chunk_new(4096),
                     .passing_bytes = g_string_chunk_new(16384)};
    rt->texts = g_new0(RtText, texts->capacity);
    for (guint number = 0; number < constants->len; number++) {
        gsize length = 0;
        const char *bytes = constants->pdata[number] ? g_bytes_get_data(constants->pdata[number], &length) : NULL;
        texts->longest = MAX(texts->longest, (uint32_t)length);
        if (constants->pdata[number])
            rt->texts[number] = (RtText){length ? bytes : "", (uint32_t)length, hash_bytes(bytes, length), NO_ITEM};
        else
            rt->texts[number].hash = number * 0x9e3779b9U >> 8;
    }
    index_texts(rt);
}

void rt_close_texts(Runtime *rt) {
    Texts *texts = &host_of(rt)->texts;
    g_string_chunk_free(texts->lasting_bytes);
    g_string_chunk_free(texts->passing_bytes);
    g_free(texts->places);
    g_free(rt->texts);
}

void rt_forget_passing_texts(Runtime *rt) {
    Texts *texts = &host_of(rt)->texts;
    for (; texts->last_rank; texts->last_rank--) rt->texts[texts->by_rank[texts->last_rank]].rank = 0;
    memset(texts->orders, 0, sizeof texts->orders);
    memset(rt->recollections, 0, sizeof rt->recollections);
    texts->count = rt->lasting_texts;
    texts->passing_size = 0;
    memset(texts->letters, 0, sizeof texts->letters);
    g_string_chunk_clear(texts->passing_bytes);
    index_texts(rt);
}

static G_GNUC_NO_INLINE RtValue add_text(Runtime *rt, RtText text, uint32_t *place) {
    RtHost *host = host_of(rt);
    Texts *texts = &host->texts;
    rt_count_memory(rt, TEXT_OVERHEAD + text.length);
    if (!host->memory.importing) texts->passing_size += TEXT_OVERHEAD + text.length;
    text.bytes = g_string_chunk_insert_len(host->memory.importing ? texts->lasting_bytes : texts->passing_bytes,
                                           text.bytes, text.length);
    rt->texts[texts->count] = text;
    if (text.length > texts->longest) {
        texts->longest = text.length;
        rt_bound_messages(rt);
    }
    *place = ++texts->count;
    if (texts->count == texts->capacity) {
        texts->capacity *= 2;
        rt->texts = g_renew(RtText, rt->texts, texts->capacity);
        index_texts(rt);
    }
    return rt_text(texts->count - 1);
}

static RtValue look_up_text(Runtime *rt, const char *bytes, size_t length) {
    const Texts *texts = &host_of(rt)->texts;
    if (length > LONGEST_SHARED) {
        rt_count_memory(rt, TEXT_OVERHEAD + length);
        rt_spend(rt, (int64_t)(length / BYTES_FOR_FUEL));
    }
    uint32_t hash = hash_bytes(bytes, length);
    for (uint32_t at = hash;; at++) {
        uint32_t *place = &texts->places[at & texts->mask];
        if (!*place) return add_text(rt, (RtText){bytes, (uint32_t)length, hash, NO_ITEM}, place);
        const RtText *text = &rt->texts[*place - 1];
        if (text->hash == hash && text->length == length && same_bytes(text->bytes, bytes, length))
            return rt_text(*place - 1);
    }
}

RtValue rt_intern(Runtime *rt, const char *bytes, size_t length) {
    if (length != 1) return look_up_text(rt, bytes, length);
    uint32_t *letter = &host_of(rt)->texts.letters[(uint8_t)*bytes];
    if (RT_UNLIKELY(!*letter)) *letter = (uint32_t)look_up_text(rt, bytes, 1).bits + 1;
    return rt_text(*letter - 1);
}

// Lua goes by the locale, which oddsmith leaves as C.
int rt_text_order(const Runtime *rt, RtValue a, RtValue b) {
    const RtText *one = rt_as_text(rt, a), *other = rt_as_text(rt, b);
    if (*one->bytes != *other->bytes) return (uint8_t)*one->bytes - (uint8_t)*other->bytes;
    int order = memcmp(one->bytes, other->bytes, MIN(one->length, other->length));
    return order ? order : (one->length > other->length) - (one->length < other->length);
}

void rt_grow_scratch(Runtime *rt, size_t size) {
    if (size > host_of(rt)->memory.room) rt_count_memory(rt, size);
    g_string_set_size(host_of(rt)->scratch, size);
}

static void append_integer(Runtime *rt, int64_t integer) {
    char digits[24], *first = digits + sizeof digits;
    uint64_t size = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    do *--first = (char)('0' + size % 10);
    while (size /= 10);
    if (integer < 0) *--first = '-';
    rt_append(rt, first, (size_t)(digits + sizeof digits - first));
}

static void append_float(Runtime *rt, double real) {
    if (isnan(real)) rt_give_up(rt, "it prints a NaN, whose sign depends on how it was computed");
    char digits[48];
    size_t length = (size_t)g_snprintf(digits, sizeof digits, "%.14g", real);
    rt_append(rt, digits, length);
    if (strspn(digits, "-0123456789") == length) rt_append(rt, ".0", 2);
}

void rt_append_scalar(Runtime *rt, RtValue value) {
    if (value.tag == TAG_TEXT)
        rt_append(rt, rt_as_text(rt, value)->bytes, rt_as_text(rt, value)->length);
    else if (value.tag == TAG_INTEGER)
        append_integer(rt, rt_as_integer(value));
    else if (value.tag == TAG_FLOAT)
        append_float(rt, rt_as_float(value));
    else
        rt_fault(rt);
}

RtValue rt_take_text(Runtime *rt, size_t start) {
    GString *scratch = host_of(rt)->scratch;
    size_t length = scratch->len - start;
    scratch->len = start;
    return rt_intern(rt, scratch->str + start, length);
}

// Very long numerals are left to Lua, and so are hexadecimal integers that wrap around.
RtValue rt_parse_number(const RtText *text) {
    enum { LONGEST = 100 };
    static const char SPACES[] = " \f\n\r\t\v";
    if (text->length > LONGEST) return rt_value(TAG_FAILED, 0);
    const char *start = text->bytes + strspn(text->bytes, SPACES), *stop = text->bytes + text->length;
    bool is_hexadecimal = strpbrk(start, "xX");
    char *end;
    errno = 0;
    long long integer = strtoll(start, &end, is_hexadecimal ? 16 : 10);
    if (end > start && end + strspn(end, SPACES) == stop && (!errno || is_hexadecimal))
        return errno ? rt_value(TAG_FAILED, 0) : rt_integer(integer);
    double real = g_ascii_strtod(start, &end);
    return end > start && !strpbrk(start, "nN") && end + strspn(end, SPACES) == stop ? rt_float(real) : rt_nil();
}

RtValue rt_tostring(Runtime *rt, RtValue value) {
    if (value.tag == TAG_TEXT) return value;
    if (value.tag <= TAG_TRUE)
        return rt_text(value.tag == TAG_NIL ? TEXT_NIL : value.tag == TAG_TRUE ? TEXT_TRUE : TEXT_FALSE);
    if (rt_is_number(value)) return rt_check_text(rt, value);
    RtValue method = value.tag == TAG_TABLE ? rt_metamethod(rt_as_table(value)->meta, TEXT_TOSTRING) : rt_nil();
    if (method.tag == TAG_NIL)
        rt_give_up(rt, "it turns a table or a function into text; use a field of it, or give it __tostring");
    return rt_check_text(rt, rt_call(rt, method, &value, 1));
}
