#include "games/core/interner.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t size;
    int number;
    uint64_t words[]; // the bytes, padded with zeros
} Entry;

struct Interner {
    GHashTable *index;
    GPtrArray *entries;
    Entry *probe;
    size_t probe_size, memory;
};

static size_t word_count(size_t size) { return (size + 7) / 8; }

static guint hash_entry(gconstpointer key) {
    const Entry *entry = key;
    uint64_t hash = entry->size;
    for (size_t word = 0; word < word_count(entry->size); word++) {
        hash = (hash ^ entry->words[word]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return (guint)hash;
}

static gboolean entries_equal(gconstpointer a, gconstpointer b) {
    const Entry *one = a, *other = b;
    return one->size == other->size && memcmp(one->words, other->words, one->size) == 0;
}

Interner *interner_new(void) {
    Interner *interner = g_new0(Interner, 1);
    interner->index = g_hash_table_new(hash_entry, entries_equal);
    interner->entries = g_ptr_array_new_with_free_func(g_free);
    return interner;
}

void interner_free(Interner *interner) {
    g_hash_table_unref(interner->index);
    g_ptr_array_unref(interner->entries);
    g_free(interner->probe);
    g_free(interner);
}

int interner_number(Interner *interner, const void *bytes, size_t size) {
    enum { OVERHEAD = 48 }; // of an entry, in the allocator and both tables
    size_t entry_size = sizeof(Entry) + 8 * word_count(size);
    if (entry_size > interner->probe_size) {
        interner->probe_size = 2 * entry_size;
        interner->probe = g_realloc(interner->probe, interner->probe_size);
    }
    Entry *probe = interner->probe;
    *probe = (Entry){(uint32_t)size, interner_count(interner)};
    if (size) {
        probe->words[word_count(size) - 1] = 0;
        memcpy(probe->words, bytes, size);
    }
    Entry *entry = g_hash_table_lookup(interner->index, probe);
    if (!entry) {
        entry = g_memdup2(probe, entry_size);
        g_hash_table_add(interner->index, entry);
        g_ptr_array_add(interner->entries, entry);
        interner->memory += entry_size + OVERHEAD;
    }
    return entry->number;
}

int interner_count(const Interner *interner) { return (int)interner->entries->len; }

size_t interner_memory(const Interner *interner) { return interner->memory; }

const void *interner_bytes(const Interner *interner, int number, size_t *size) {
    const Entry *entry = interner->entries->pdata[number];
    if (size) *size = entry->size;
    return entry->words;
}
