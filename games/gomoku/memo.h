// Pairs of whole numbers kept by a key of fixed length. The solver keeps millions, and with a GHashTable it spends a
// third of its time on their pointers.
#pragma once

#include <glib.h>
#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

enum { MEMO_NUMBERS = 2 };

typedef struct {
    int words;         // in a key
    uint64_t *slots;   // a hash in the upper half, and the entry's offset in the lower; or 0
    uint64_t *entries; // each is a key, a word with both numbers' counts of limbs, and the limbs
    size_t slot_count, count, used, capacity;
} Memo;

// Offsets have 32 bits.
#define MEMO_MAX_BYTES 16e9

Memo memo_new(int words);
void memo_clear(Memo *memo);

// Both give the kept numbers, which are read-only and good until the next memo_add.
bool memo_find(const Memo *memo, const uint64_t *key, mpz_t *kept);
void memo_add(Memo *memo, const uint64_t *key, mpz_t *numbers, mpz_t *kept);

static inline size_t memo_bytes(const Memo *memo) { return (memo->used + memo->slot_count) * sizeof(uint64_t); }
