#include "runner/lua/sandbox/core/heap.h"

#include <lua.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { GRAIN = 16, MOST_SPARE_BYTES = 1 << 20, SLAB_BYTES = 120 << 10 };

// Stands before each block.
typedef struct Header {
    _Alignas(GRAIN) uint64_t number;
    struct Header *next; // among the spare ones
} Header;

static size_t grains(size_t size) { return (size + GRAIN - 1) / GRAIN; }

static bool is_in_slab(const Heap *heap, const Header *header) {
    return (uintptr_t)header - (uintptr_t)heap->slab < heap->slab_used;
}

static Header *take_new(Heap *heap, size_t size) {
    size_t bytes = sizeof(Header) + size * GRAIN;
    if (!heap->slab) heap->slab = malloc(SLAB_BYTES);
    if (!heap->slab || size >= SPARE_SIZES || bytes > SLAB_BYTES - heap->slab_used) return malloc(bytes);
    heap->slab_used += bytes;
    return (Header *)(void *)(heap->slab + heap->slab_used - bytes);
}

static Header *take(Heap *heap, size_t size) {
    Header *header = size < SPARE_SIZES ? heap->spare[size] : NULL;
    if (!header) return take_new(heap, size);
    heap->spare[size] = header->next;
    heap->spare_bytes -= size * GRAIN;
    return header;
}

static void give_back(Heap *heap, Header *header, size_t size) {
    if (size >= SPARE_SIZES || (heap->spare_bytes > MOST_SPARE_BYTES && !is_in_slab(heap, header))) {
        free(header);
        return;
    }
    header->next = heap->spare[size];
    heap->spare[size] = header;
    heap->spare_bytes += size * GRAIN;
}

static Header *resize(Heap *heap, Header *header, size_t old_size, size_t size) {
    if (!is_in_slab(heap, header)) return realloc(header, sizeof *header + size * GRAIN);
    Header *moved = take(heap, size);
    if (!moved) return NULL;
    memcpy(moved, header, sizeof *header + (size < old_size ? size : old_size) * GRAIN);
    give_back(heap, header, old_size);
    return moved;
}

void *heap_allocate(void *owner, void *block, size_t old_size, size_t size) {
    Heap *heap = owner;
    size_t held = block ? old_size : 0;
    if (size > held && (heap->used > heap->limit || size - held > heap->limit - heap->used)) return NULL;
    Header *header = NULL;
    if (size == 0) {
        if (block) give_back(heap, (Header *)block - 1, grains(held));
    } else {
        header = block ? resize(heap, (Header *)block - 1, grains(held), grains(size)) : take(heap, grains(size));
        if (!header) return NULL;
        // For a new block Lua passes its type in place of the old size.
        if (!block && (old_size == LUA_TTABLE || old_size == LUA_TFUNCTION)) header->number = ++heap->objects;
    }
    heap->used += size - held;
    return header ? header + 1 : NULL;
}

void heap_clear(Heap *heap) {
    for (size_t size = 0; size < SPARE_SIZES; size++)
        while (heap->spare[size]) {
            Header *header = take(heap, size);
            if (!is_in_slab(heap, header)) free(header);
        }
    free(heap->slab);
}

uint64_t heap_object_number(const void *object) { return ((const Header *)object - 1)->number; }
