// Everything that the bot knows goes by a *key*: a hash of its name, or of the path to it. Saved policies hold keys, so
// they are the same on every machine.
#pragma once

#include "games/core/kernel.h"

#include <glib.h>
#include <string.h>

static inline uint64_t key_join(uint64_t one, uint64_t other) {
    WideUnsigned product = (WideUnsigned)(one ^ 0x2d358dccaa6c78a5) * (other ^ 0x8bb84b93962eacc9);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t key_of_whole(int64_t whole) { return ((uint64_t)whole + 0x1234567) * 0x9e3779b97f4a7c15; }

// It is even.
static inline uint64_t key_of_text(const char *bytes, size_t length) {
    uint64_t key = length, word = 0;
    for (size_t at = 0; at < length; at++) {
        word = word << 8 | (uint8_t)bytes[at];
        if (at % sizeof word == sizeof word - 1) key = key_join(key, word);
    }
    return key_join(key, word) & ~UINT64_C(1);
}

static inline uint64_t key_of_name(const char *name) { return key_of_text(name, strlen(name)); }

// Maps keys to numbers from 1 up to 2^20, each of which takes the place of its key's lowest bits.
typedef struct {
    uint64_t *entries;
    uint32_t mask, count;
} KeyMap;

enum { KEY_MAP_BITS = 20, KEY_MAP_VALUES = 1 << KEY_MAP_BITS };

void key_map_init(KeyMap *map);
void key_map_clear(KeyMap *map);
void key_map_set(KeyMap *map, uint64_t key, uint32_t value);

// The key's entry, or else the empty one where it would go.
static inline uint64_t *key_map_entry(const KeyMap *map, uint64_t key) {
    uint32_t at = (uint32_t)(key >> 40) & map->mask;
    while (G_UNLIKELY((map->entries[at] ^ key) >= KEY_MAP_VALUES) && map->entries[at]) at = (at + 1) & map->mask;
    return &map->entries[at];
}

// 0 if it has none.
static inline uint32_t key_map_get(const KeyMap *map, uint64_t key) {
    return (uint32_t)(*key_map_entry(map, key) % KEY_MAP_VALUES);
}
