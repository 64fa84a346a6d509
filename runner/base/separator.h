// Lists in a sentence, such as "a, b or c".
#pragma once

#include <stdint.h>

// What stands before an entry, counted from 0: nothing, a comma, or for the last one a word such as " or ".
static inline const char *list_separator(int64_t at, int64_t count, const char *last) {
    return at == 0 ? "" : at + 1 == count ? last : ", ";
}
