// The strings lie one after another in large blocks, each behind its size and padded to whole words. An index with
// linear probing finds them. It keeps each string's hash, so that it grows without reading the strings again.
#include "games/core/interner.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { FEWEST_SLOTS = 16, SMALLEST_BLOCK = 64, LARGEST_BLOCK = 1 << 17 }; // blocks are in words

typedef struct {
    uint32_t hash;
    uint32_t number; // from 1; 0 in an empty slot
} Slot;

struct Interner {
    Slot *slots;
    size_t slot_count;        // a power of two, at most three quarters in use
    const uint64_t **entries; // by number: the size, and then the bytes
    int count;
    GPtrArray *blocks;
    size_t block_size, block_used; // of the last block
    size_t words;                  // in use, in all blocks
};

static size_t most_entries(size_t slot_count) { return slot_count / 4 * 3; }

static inline uint64_t word_at(const void *bytes, size_t at) {
    uint64_t word;
    memcpy(&word, (const char *)bytes + at, sizeof word);
    return word;
}

// In this and the next, the last word may overlap the one before.
static inline uint32_t hash_bytes(const unsigned char *bytes, size_t size) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = size, word = size >= 8 ? word_at(bytes, size - 8) : 0;
    for (size_t at = 0; at + 8 < size; at += 8) {
        hash = (hash ^ word_at(bytes, at)) * odd;
        hash ^= hash >> 32;
    }
    for (size_t at = 0; size < 8 && at < size; at++) word = word << 8 | bytes[at];
    hash = (hash ^ word) * odd;
    return (uint32_t)((hash ^ hash >> 32) * odd >> 32);
}

// Most strings are too short to be worth a call.
static inline bool are_same(const void *one, const void *other, size_t size) {
    if (size < 8 || size > 32) return size == 0 || memcmp(one, other, size) == 0;
    uint64_t difference = word_at(one, size - 8) ^ word_at(other, size - 8);
    for (size_t at = 0; at + 8 < size; at += 8) difference |= word_at(one, at) ^ word_at(other, at);
    return difference == 0;
}

static void resize_index(Interner *interner, size_t slot_count) {
    Slot *slots = g_new0(Slot, slot_count);
    for (size_t old = 0; interner->count && old < interner->slot_count; old++) {
        if (!interner->slots[old].number) continue;
        size_t at = interner->slots[old].hash & (slot_count - 1);
        while (slots[at].number) at = (at + 1) & (slot_count - 1);
        slots[at] = interner->slots[old];
    }
    g_free(interner->slots);
    interner->slots = slots;
    interner->slot_count = slot_count;
    interner->entries = g_renew(const uint64_t *, interner->entries, most_entries(slot_count));
}

Interner *interner_new(void) {
    Interner *interner = g_new0(Interner, 1);
    interner->blocks = g_ptr_array_new_with_free_func(g_free);
    resize_index(interner, FEWEST_SLOTS);
    return interner;
}

void interner_free(Interner *interner) {
    g_ptr_array_unref(interner->blocks);
    g_free(interner->entries);
    g_free(interner->slots);
    g_free(interner);
}

void interner_empty(Interner *interner) {
    if (interner->count == 0) return;
    bool oversized = interner->slot_count > 8 * (size_t)interner->count + FEWEST_SLOTS;
    interner->count = 0;
    interner->words = interner->block_used = 0;
    if (interner->blocks->len > 1) g_ptr_array_remove_range(interner->blocks, 0, interner->blocks->len - 1);
    if (oversized)
        resize_index(interner, FEWEST_SLOTS);
    else
        memset(interner->slots, 0, interner->slot_count * sizeof(Slot));
}

// The string's slot, or the empty one where it belongs.
static inline Slot *probe(const Interner *interner, const void *bytes, size_t size, uint32_t hash) {
    for (size_t at = hash;; at++) {
        Slot *slot = &interner->slots[at & (interner->slot_count - 1)];
        if (!slot->number) return slot;
        if (slot->hash != hash) continue;
        const uint64_t *entry = interner->entries[slot->number - 1];
        if (entry[0] == size && are_same(entry + 1, bytes, size)) return slot;
    }
}

static const uint64_t *keep(Interner *interner, const void *bytes, size_t size) {
    size_t words = 1 + (size + 7) / 8;
    if (interner->block_used + words > interner->block_size) {
        size_t doubled = CLAMP(2 * interner->block_size, SMALLEST_BLOCK, LARGEST_BLOCK);
        interner->block_size = MAX(doubled, words);
        interner->block_used = 0;
        g_ptr_array_add(interner->blocks, g_new(uint64_t, interner->block_size));
    }
    uint64_t *entry = (uint64_t *)interner->blocks->pdata[interner->blocks->len - 1] + interner->block_used;
    interner->block_used += words;
    interner->words += words;
    entry[0] = size;
    if (size) memcpy(entry + 1, bytes, size);
    return entry;
}

int interner_number(Interner *interner, const void *bytes, size_t size) {
    uint32_t hash = hash_bytes(bytes, size);
    Slot *slot = probe(interner, bytes, size, hash);
    if (slot->number) return (int)slot->number - 1;
    interner->entries[interner->count++] = keep(interner, bytes, size);
    *slot = (Slot){hash, (uint32_t)interner->count};
    if ((size_t)interner->count == most_entries(interner->slot_count)) resize_index(interner, 2 * interner->slot_count);
    return interner->count - 1;
}

int interner_find(const Interner *interner, const void *bytes, size_t size) {
    return (int)probe(interner, bytes, size, hash_bytes(bytes, size))->number - 1;
}

// From 1, of the first string with this hash; or 0.
static uint32_t likely_number(const Interner *interner, uint32_t hash) {
    for (size_t at = hash;; at++) {
        const Slot *slot = &interner->slots[at & (interner->slot_count - 1)];
        if (!slot->number || slot->hash == hash) return slot->number;
    }
}

// A lookup waits for memory three times. A group of them does its waiting together.
void interner_find_all(const Interner *interner, const Interner *keys, int first, int *numbers) {
    enum { GROUP = 32 };
    for (; first < keys->count; first += GROUP) {
        const uint64_t **own = keys->entries + first;
        int size = MIN(GROUP, keys->count - first);
        uint32_t hashes[GROUP], likely[GROUP];
        for (int at = 0; at < size; at++) {
            hashes[at] = hash_bytes((const unsigned char *)(own[at] + 1), own[at][0]);
            __builtin_prefetch(&interner->slots[hashes[at] & (interner->slot_count - 1)]);
        }
        for (int at = 0; at < size; at++) {
            likely[at] = likely_number(interner, hashes[at]);
            if (likely[at]) __builtin_prefetch(&interner->entries[likely[at] - 1]);
        }
        for (int at = 0; at < size; at++) {
            if (!likely[at]) continue;
            __builtin_prefetch(interner->entries[likely[at] - 1]);
            __builtin_prefetch(interner->entries[likely[at] - 1] + (own[at][0] + 7) / 8);
        }
        for (int at = 0; at < size; at++)
            numbers[first + at] = (int)probe(interner, own[at] + 1, own[at][0], hashes[at])->number - 1;
    }
}

int interner_count(const Interner *interner) { return interner->count; }

size_t interner_memory(const Interner *interner) {
    return 8 * (interner->words + interner->slot_count + (size_t)interner->count);
}

const void *interner_bytes(const Interner *interner, int number, size_t *size) {
    if (size) *size = interner->entries[number][0];
    return interner->entries[number] + 1;
}
