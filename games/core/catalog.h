// Numbers byte strings in the order in which they first come up. Solvers use it to merge equal states.
#pragma once

#include <glib.h>

typedef struct Catalog Catalog;

Catalog *catalog_new(void);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

int catalog_number(Catalog *catalog, const void *bytes, size_t size); // from 0; adds the string if it is new
int catalog_count(const Catalog *catalog);
size_t catalog_memory(const Catalog *catalog); // roughly, in bytes

// Aligned for 64-bit values, and good until the catalog is freed. The size may be NULL.
const void *catalog_bytes(const Catalog *catalog, int number, size_t *size);
