// Numbers byte strings in the order in which they first come up. Solvers use it to merge equal states.
#pragma once

#include <glib.h>

typedef struct Interner Interner;

Interner *interner_new(void);
void interner_free(Interner *interner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Interner, interner_free)

int interner_number(Interner *interner, const void *bytes, size_t size);     // from 0; adds the string if it is new
int interner_find(const Interner *interner, const void *bytes, size_t size); // -1 if it is not there
void interner_empty(Interner *interner);
int interner_count(const Interner *interner);
size_t interner_memory(const Interner *interner); // roughly, in bytes

// Finds the strings of `keys` from its number `first` on, and puts each one's number at the same place in `numbers`. In
// a large interner that is some times quicker than one by one.
void interner_find_all(const Interner *interner, const Interner *keys, int first, int *numbers);

// Aligned for 64-bit values, and good until the interner is emptied or freed. The size may be NULL.
const void *interner_bytes(const Interner *interner, int number, size_t *size);
