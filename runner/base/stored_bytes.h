// Writes and reads the parts of work that goes on the shelf. Only the same version of the program reads them, on the
// same kind of machine.
#pragma once

#include "games/core/interner.h"
#include "runner/base/packed.h"

// Each string behind its size. How many they are must be known in another way.
void stored_put_strings(GString *bytes, const Interner *strings);

// Ends the bytes, so that reading a number never passes their end.
void stored_finish(GString *bytes);

// Once it has met anything amiss, it gives only zeros and empty things.
typedef struct {
    const uint8_t *at, *end;
    bool has_failed;
} StoredReader;

StoredReader stored_open(const void *bytes, size_t size);
static inline bool stored_was_sound(const StoredReader *reader) {
    return !reader->has_failed && reader->at == reader->end;
}

// One that packed_put_integer wrote, which must lie in this range.
int64_t stored_take_integer(StoredReader *reader, int64_t least, int64_t most);

// Likewise, of things that are still to come and take a byte or more each.
static inline int stored_take_count(StoredReader *reader) {
    return (int)stored_take_integer(reader, 0, MIN(reader->end - reader->at, INT32_MAX));
}

const void *stored_take_bytes(StoredReader *reader, size_t size); // NULL if it fails
void stored_copy_bytes(StoredReader *reader, void *to, size_t size);
void stored_take_strings(StoredReader *reader, size_t count, Interner *empty);
