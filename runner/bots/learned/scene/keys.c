#include "runner/bots/learned/scene/keys.h"

void key_map_init(KeyMap *map) {
    enum { FIRST_SIZE = 64 };
    *map = (KeyMap){g_new0(uint64_t, FIRST_SIZE), FIRST_SIZE - 1};
}

void key_map_clear(KeyMap *map) { g_clear_pointer(&map->entries, g_free); }

static void grow(KeyMap *map) {
    KeyMap old = *map;
    map->mask = 2 * old.mask + 1;
    map->entries = g_new0(uint64_t, map->mask + 1);
    for (uint32_t at = 0; at <= old.mask; at++)
        if (old.entries[at]) *key_map_entry(map, old.entries[at]) = old.entries[at];
    key_map_clear(&old);
}

// It is kept mostly empty, since a second probe is a mispredicted branch.
void key_map_set(KeyMap *map, uint64_t key, uint32_t value) {
    uint64_t *entry = key_map_entry(map, key);
    map->count += !*entry;
    *entry = key - key % KEY_MAP_VALUES + value;
    if (map->count > map->mask / 6) grow(map);
}
