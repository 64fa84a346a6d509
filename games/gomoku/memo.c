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

bool memo_find(const Memo *memo, const uint64_t *key, mpz_ptr number) {
    uint64_t hash = hash_of(memo, key);
    for (size_t at = hash, slot; (slot = memo->slots[at & (memo->slot_count - 1)]); at++) {
        if (slot >> 32 != hash) continue;
        const uint64_t *entry = memo->entries + (uint32_t)slot;
        if (memcmp(entry, key, memo->words * sizeof *key) != 0) continue;
        mpz_roinit_n(number, (const mp_limb_t *)entry + memo->words + 1, (mp_size_t)entry[memo->words]);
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

void memo_add(Memo *memo, const uint64_t *key, mpz_srcptr number) {
    size_t limbs = mpz_size(number), end = memo->used + memo->words + 1 + limbs;
    if (end > memo->capacity) {
        memo->capacity = end + end / 4;
        memo->entries = g_renew(uint64_t, memo->entries, memo->capacity);
    }
    uint64_t *entry = memo->entries + memo->used;
    memcpy(entry, key, memo->words * sizeof *key);
    entry[memo->words] = limbs;
    memcpy(entry + memo->words + 1, mpz_limbs_read(number), limbs * sizeof *entry);

    if (++memo->count > memo->slot_count / 8 * 5) double_slots(memo);
    fill_slot(memo, hash_of(memo, key) << 32 | memo->used);
    memo->used = end;
}
