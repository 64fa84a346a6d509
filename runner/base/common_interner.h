// An interner that gives the same numbers as its *partners* in other threads. Each has its own copy of the strings, and
// takes a lock only for one that is new to it.
#pragma once

#include "games/core/interner.h"

// All zeros is one that is yet to be begun.
typedef struct {
    Interner *own;
    struct CommonStrings *common;
} CommonInterner;

// Empties it, and makes it a partner of the other. NULL stands for none.
void common_interner_begin(CommonInterner *interner, const CommonInterner *other);
void common_interner_clear(CommonInterner *interner);

// As interner_number and interner_bytes.
int common_interner_number(CommonInterner *interner, const void *bytes, size_t size);
const void *common_interner_bytes(const CommonInterner *interner, int number, size_t *size);
