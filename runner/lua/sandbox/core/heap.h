// A Lua state's memory: counted against a limit, with objects numbered as they are made.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SPARE_SIZES = 16 };

typedef struct {
    size_t used, limit;
    uint64_t objects; // tables and functions made so far
    // Freed small blocks, by size. Every call makes and drops a few tables, and malloc would take a fifth of its time.
    struct Header *spare[SPARE_SIZES];
    size_t spare_bytes;

    // The first small blocks are cut from one piece, since most sandboxes only load a script and are freed.
    char *slab;
    size_t slab_used;
} Heap;

// A lua_Alloc, whose first argument is the heap.
void *heap_allocate(void *owner, void *block, size_t old_size, size_t size);

// Frees the spare blocks, once the Lua state is closed.
void heap_clear(Heap *heap);

// The number of a table or a closure, by the address from lua_topointer. That is the start of its block in Lua 5.4.
// The manual does not promise it, but offers no other way from an object to its block, so sandbox_new checks.
uint64_t heap_object_number(const void *object);
