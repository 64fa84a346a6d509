// The parts of work that is saved as bytes. Only the same version of the program reads them, on the same kind of
// machine. Reading anything amiss marks the bytes as bad, and from then on gives zeros.
#pragma once

#include "games/core/interner.h"
#include "runner/base/packed.h"

static inline void saved_put(GString *out, const void *from, size_t size) {
    g_string_append_len(out, from, (gssize)size);
}

void saved_put_strings(GString *out, const Interner *strings);

typedef struct {
    const uint8_t *at, *end;
    bool is_bad;
} Saved;

Saved saved_open(GBytes *bytes);
static inline bool saved_was_sound(const Saved *saved) { return !saved->is_bad && saved->at == saved->end; }

void saved_take(Saved *saved, void *to, size_t size);
const void *saved_borrow(Saved *saved, size_t size); // as long as the bytes last; NULL if they are bad
void saved_take_strings(Saved *saved, Interner *empty);

// One that packed_put_integer wrote, which must lie in this range.
int64_t saved_take_integer(Saved *saved, int64_t least, int64_t most);

// Likewise, of things that are still to come and take a byte or more each.
static inline int saved_take_count(Saved *saved) {
    return (int)saved_take_integer(saved, 0, MIN(saved->end - saved->at, INT32_MAX));
}
