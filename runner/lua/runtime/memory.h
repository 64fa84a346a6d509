// The image and the arena, which hold all objects.
#pragma once

#include "runner/lua/runtime/runtime.h"

enum { CROWDED_AFTER = 128 << 10 };

void rt_open_arena(Runtime *rt, char *space);

// `held` is the most memory that one of the scripts held in Lua. False if that leaves too little of the limit.
bool rt_seal_image(Runtime *rt, size_t held);
void rt_forget_touched(Memory *memory);

// Puts the image back, and empties the arena.
void rt_restore(Runtime *rt);

// Whether a touched object's bytes are no longer those of the image.
bool rt_has_changed(const Runtime *rt, const Touched *touched);

static inline bool rt_is_in_arena(const Runtime *rt, RtValue object) {
    const char *start = ((const RtHost *)rt)->memory.start;
    return object.bits - (uintptr_t)start < (uintptr_t)(rt->top - start);
}

// Of a table or a closure.
static inline uint32_t rt_number_of(RtValue object) {
    return object.tag == TAG_TABLE ? rt_as_table(object)->number : rt_as_closure(object)->number;
}

static inline RtAccess *rt_access_of(RtValue object) {
    return object.tag == TAG_TABLE ? &rt_as_table(object)->access
           : object.tag == TAG_BOX ? &rt_as_box(object)->access
                                   : &rt_as_closure(object)->access;
}

// A mark that no table has yet.
static inline uint32_t rt_new_mark(Runtime *rt) { return ++host_of(rt)->memory.last_mark; }
