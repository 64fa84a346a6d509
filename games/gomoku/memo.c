// A hash table with linear probing, at most 5/8 full. Entries lie end to end in one array of words, and are never
// removed:
//
//   key (`words` words) | the two numbers' counts of limbs (32 bits each) | the first's limbs | the second's limbs
//
// Word 0 of the array is not used, so that a slot of 0 can mean an empty one.
#include "games/gomoku/memo.h"

#include <string.h>

G_STATIC_ASSERT(sizeof(mp_limb_t) == sizeof(uint64_t));

Memo memo_new(int words) { return (Memo){words, g_new0(uint64_t, 16), .slot_count = 16, .used = 1}; }

void memo_clear(Memo *memo) {
    g_free(memo->slots);
    g_free(memo->entries);
}

static uint64_t hash_of(const Memo *memo, const uint64_t *key) {
    uint64_t hash = 0;
    for (int word = 0; word < memo->words; word++) {
        hash = (hash ^ key[word]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash * 0x9e3779b97f4a7c15 >> 32;
}

static void read_numbers(const uint64_t *sizes, mpz_t *kept) {
    mp_limb_t *limbs = (mp_limb_t *)sizes + 1;
    int first = (int)(uint32_t)*sizes, second = (int)(*sizes >> 32);
    const mpz_t numbers[MEMO_NUMBERS] = {MPZ_ROINIT_N(limbs, first), MPZ_ROINIT_N(limbs + first, second)};
    memcpy(kept, numbers, sizeof numbers);
}

bool memo_find(const Memo *memo, const uint64_t *key, mpz_t *kept) {
    uint64_t hash = hash_of(memo, key);
    for (size_t at = hash, slot; (slot = memo->slots[at & (memo->slot_count - 1)]); at++) {
        if (slot >> 32 != hash) continue;
        const uint64_t *entry = memo->entries + (uint32_t)slot;
        if (memcmp(entry, key, memo->words * sizeof *key) != 0) continue;
        read_numbers(entry + memo->words, kept);
        return true;
    }
    return false;
}

static void fill_slot(Memo *memo, uint64_t slot) {
    size_t at = slot >> 32;
    while (memo->slots[at & (memo->slot_count - 1)]) at++;
    memo->slots[at & (memo->slot_count - 1)] = slot;
}

static void double_slots(Memo *memo) {
    g_autofree uint64_t *old = memo->slots;
    memo->slots = g_new0(uint64_t, 2 * memo->slot_count);
    memo->slot_count *= 2;
    for (size_t at = 0; at < memo->slot_count / 2; at++)
        if (old[at]) fill_slot(memo, old[at]);
}

void memo_add(Memo *memo, const uint64_t *key, mpz_t *numbers, mpz_t *kept) {
    size_t first = mpz_size(numbers[0]), second = mpz_size(numbers[1]);
    size_t end = memo->used + memo->words + 1 + first + second;
    if (end >= memo->capacity) { // GMP reads a limb even of 0
        memo->capacity = end + end / 4;
        memo->entries = g_renew(uint64_t, memo->entries, memo->capacity);
    }
    uint64_t *entry = memo->entries + memo->used;
    memcpy(entry, key, memo->words * sizeof *key);
    uint64_t *sizes = entry + memo->words;
    *sizes = second << 32 | first;
    memcpy(sizes + 1, mpz_limbs_read(numbers[0]), first * sizeof *entry);
    memcpy(sizes + 1 + first, mpz_limbs_read(numbers[1]), second * sizeof *entry);
    read_numbers(sizes, kept);

    if (++memo->count > memo->slot_count / 8 * 5) double_slots(memo);
    fill_slot(memo, hash_of(memo, key) << 32 | memo->used);
    memo->used = end;
}
