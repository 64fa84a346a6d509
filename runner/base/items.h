// An item is a whole number or a name. Both travel as an int64_t, so that keys stay plain data.
//
// Names are numbered as the process meets them, within a range that no game has a use for. Those numbers differ from
// run to run, so they must never be stored, printed or used for order: take item_name and item_compare.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_NAMES_IN_A_RUN = 1000000, LONGEST_NAME = 200 }; // the length is in bytes

#define FIRST_NAME_ITEM (-INT64_C(0x7a3c5e91d3f00000))

static inline bool item_is_name(int64_t item) {
    return (uint64_t)item - (uint64_t)FIRST_NAME_ITEM < MOST_NAMES_IN_A_RUN;
}

// The two ends of the range stand for no item and for any item.
static inline bool item_can_be_number(int64_t number) {
    return number != INT64_MIN && number != INT64_MAX && !item_is_name(number);
}

// Gives NULL and sets the item, or says why the text cannot be a name, as in "is longer than ...". Any thread may call
// it, and it takes a lock only for a name that is new, so it is fit for the path of every trial.
const char *item_of_name(const char *text, size_t length, int64_t *item);

// Of an item that is a name. The text is valid UTF-8, and lasts as long as the process.
const char *item_name(int64_t item);

// Numbers come first, and then names in the order of their bytes, which is also how SQLite sorts them.
int item_compare_names(int64_t a, int64_t b);
static inline int item_compare(int64_t a, int64_t b) {
    return G_UNLIKELY(item_is_name(a) || item_is_name(b)) ? item_compare_names(a, b) : (a > b) - (a < b);
}

// For people: the number, or the name with its control characters escaped.
void item_append(GString *out, int64_t item);
