// Plain data as bytes: a Lua game's state, or a view or an event on its way to a bot.
//
// The bytes are one value. Each value starts with a tag of one byte, and numbers are in the machine's own byte order:
//
//   0 to 127       that whole number
//   SHORT          a whole number, in 2 bytes
//   INTEGER        a whole number, in 8 bytes
//   REAL           a double, in 8 bytes
//   NIL, NO, YES   nil, false and true
//   TEXT           its length as a value, and its bytes
//   TABLE          two counts as values, `listed` and `keyed`; the values of the keys 1 to `listed`; and then `keyed`
//                  pairs of a key and its value
//   FROZEN         the number of a frozen table, as a value; only in a state, as are the next two
//   OBJECT         the number of its frozen metatable, and then a TABLE
//   AGAIN          which of the tables so far it is, from 1
//
// So {7, hp = 300} is TABLE 1 1, 7, TEXT 2 h p, SHORT and two bytes.
//
// Equal data gives equal bytes: a whole number takes its shortest form, and keys are sorted by tag and then by value,
// with short text before long. `listed` counts those that then come first and are 1, 2, 3, ..., so it is 0 in a table
// that has the key 0.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    PACKED_SMALL_END = 128,
    PACKED_NIL = PACKED_SMALL_END,
    PACKED_NO,
    PACKED_YES,
    PACKED_SHORT,
    PACKED_INTEGER,
    PACKED_REAL,
    PACKED_TEXT,
    PACKED_TABLE,
    PACKED_FROZEN,
    PACKED_OBJECT,
    PACKED_AGAIN,
};

// Anything but a table. A whole number of any size has the tag PACKED_INTEGER.
typedef struct {
    int tag;
    union {
        int64_t integer;
        double real;
        size_t length;
    };
    const char *text;
} Scalar;

int scalar_compare(const void *a, const void *b); // in the order of keys, for qsort

// Makes the bytes longer, and gives the new ones.
static inline char *packed_extend(GString *bytes, size_t size) {
    size_t start = bytes->len;
    if (G_UNLIKELY(start + size >= bytes->allocated_len)) g_string_set_size(bytes, start + size);
    bytes->len = start + size;
    return bytes->str + start;
}

static inline void packed_put_tag(GString *bytes, int tag) { *packed_extend(bytes, 1) = (char)tag; }

enum { PACKED_LONGEST_NUMBER = 9 };

// Each of these two needs that much room at `out`, and gives the end of what it wrote.
static inline char *packed_write(char *out, int tag, const void *number, size_t size) {
    *out = (char)tag;
    memcpy(out + 1, number, size);
    return out + 1 + size;
}

static inline char *packed_write_integer(char *out, int64_t integer) {
    if (G_LIKELY(integer >= 0 && integer < PACKED_SMALL_END)) return packed_write(out, (int)integer, &integer, 0);
    return integer == (int16_t)integer ? packed_write(out, PACKED_SHORT, &(int16_t){(int16_t)integer}, sizeof(int16_t))
                                       : packed_write(out, PACKED_INTEGER, &integer, sizeof integer);
}

static inline void packed_put_integer(GString *bytes, int64_t integer) {
    const char *end = packed_write_integer(packed_extend(bytes, PACKED_LONGEST_NUMBER), integer);
    bytes->len = (size_t)(end - bytes->str);
}

void packed_put_scalar(GString *bytes, const Scalar *scalar);

static inline void packed_put_table(GString *bytes, int64_t listed, int64_t keyed) {
    packed_put_tag(bytes, PACKED_TABLE);
    packed_put_integer(bytes, listed);
    packed_put_integer(bytes, keyed);
}

// Each of these reads on from `at`, and leaves it after what it has read.
static inline int64_t packed_take_integer(const uint8_t **at) {
    int tag = *(*at)++;
    if (G_LIKELY(tag < PACKED_SMALL_END)) return tag;
    int16_t small;
    int64_t large;
    size_t size = tag == PACKED_SHORT ? sizeof small : sizeof large;
    memcpy(tag == PACKED_SHORT ? (void *)&small : (void *)&large, *at, size);
    *at += size;
    return tag == PACKED_SHORT ? small : large;
}

Scalar packed_take_scalar(const uint8_t **at);

// A list becomes an array, and any other table an object whose names are in order.
void packed_append_json(GString *out, const uint8_t **at);
void scalar_append_json(GString *out, const Scalar *scalar);
