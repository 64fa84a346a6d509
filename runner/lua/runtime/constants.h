// Short lists that never change, such as the directions on a board. Tuned code may have their contents written in.
#pragma once

#include "runner/base/arena.h"
#include "runner/lua/program/values.h"

enum { LONGEST_CONSTANT_LIST = 9 };

// A scalar in such a list: an entry itself where the key is nil, and else a field of the entry.
typedef struct {
    uint32_t place; // from 0
    RtValue key, value;
} ConstantPart;

typedef struct {
    uint64_t fingerprint;
    uint32_t size;
    GArray *parts;
} ConstantList;

// Stands for the size, the entries' tags and all the parts; two lists that differ in those have the same with a chance
// of 2^-64. It is 0 for a table that is no short list of frozen tables and scalars, or is not frozen.
uint64_t rt_fingerprint(const RtTable *list);

const ConstantList *constant_list_new(Arena *arena, const RtTable *list); // NULL where that is 0

// Nil if there is no such part.
RtValue constant_list_find(const ConstantList *list, uint32_t place, RtValue key);
