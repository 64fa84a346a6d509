// Counts how often one trial offers each action and how often it is taken, for the metrics of `choices`.
#pragma once

#include "runner/table/table.h"

// The action and the kind of decision are items, and the latter may be NO_ITEM.
typedef struct {
    int64_t action, ask;
    uint64_t offered, taken;
} Offer;

struct Offers {
    Offer *slots; // a hash table with linear probing; a free slot has not been offered
    uint32_t *used, used_count, mask;
};

Offers *offers_new(void);
void offers_free(Offers *offers);

Offer *offers_add(Offers *offers, Offer *slot, int64_t ask, int64_t action); // for offers_count

static inline Offer *offers_slot(const Offers *offers, int64_t ask, int64_t action) {
    uint64_t at = ((uint64_t)action * 0x9e3779b97f4a7c15 + (uint64_t)ask * 0xd6e8feb86659fd93) >> 32;
    for (;; at++) {
        Offer *slot = &offers->slots[at & offers->mask];
        if (!slot->offered || G_LIKELY(slot->action == action && slot->ask == ask)) return slot;
    }
}

static inline void offers_count(Offers *offers, int64_t ask, int64_t action, uint64_t offered, uint64_t taken) {
    Offer *slot = offers_slot(offers, ask, action);
    if (G_UNLIKELY(!slot->offered)) slot = offers_add(offers, slot, ask, action);
    slot->offered += offered;
    slot->taken += taken;
}

// The item for a view's `ask` that is text: NO_ITEM if that can be no name. False if the run has too many names.
bool offers_name_ask(const char *text, size_t length, int64_t *item);

// Adds the counts to the table's totals, unless it has stopped or only enumerates, and forgets them.
void offers_end_trial(Table *table);
void offers_forget(Offers *offers);
