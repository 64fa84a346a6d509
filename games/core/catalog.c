#include "games/core/catalog.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t size;
    int number;
    uint64_t words[]; // the bytes, padded with zeros
} Entry;

struct Catalog {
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

Catalog *catalog_new(void) {
    Catalog *catalog = g_new0(Catalog, 1);
    catalog->index = g_hash_table_new(hash_entry, entries_equal);
    catalog->entries = g_ptr_array_new_with_free_func(g_free);
    return catalog;
}

void catalog_free(Catalog *catalog) {
    g_hash_table_unref(catalog->index);
    g_ptr_array_unref(catalog->entries);
    g_free(catalog->probe);
    g_free(catalog);
}

int catalog_number(Catalog *catalog, const void *bytes, size_t size) {
    enum { OVERHEAD = 48 }; // of an entry, in the allocator and both tables
    size_t entry_size = sizeof(Entry) + 8 * word_count(size);
    if (entry_size > catalog->probe_size) {
        catalog->probe_size = 2 * entry_size;
        catalog->probe = g_realloc(catalog->probe, catalog->probe_size);
    }
    Entry *probe = catalog->probe;
    *probe = (Entry){(uint32_t)size, catalog_count(catalog)};
    if (size) {
        probe->words[word_count(size) - 1] = 0;
        memcpy(probe->words, bytes, size);
    }
    Entry *entry = g_hash_table_lookup(catalog->index, probe);
    if (!entry) {
        entry = g_memdup2(probe, entry_size);
        g_hash_table_add(catalog->index, entry);
        g_ptr_array_add(catalog->entries, entry);
        catalog->memory += entry_size + OVERHEAD;
    }
    return entry->number;
}

int catalog_count(const Catalog *catalog) { return (int)catalog->entries->len; }

size_t catalog_memory(const Catalog *catalog) { return catalog->memory; }

const void *catalog_bytes(const Catalog *catalog, int number, size_t *size) {
    const Entry *entry = catalog->entries->pdata[number];
    if (size) *size = entry->size;
    return entry->words;
}
