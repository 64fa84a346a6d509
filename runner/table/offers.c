#include "runner/table/offers.h"

#include "runner/base/items.h"

Offers *offers_new(void) {
    enum { FIRST_SLOTS = 256 };
    Offers *offers = g_new0(Offers, 1);
    offers->slots = g_new0(Offer, FIRST_SLOTS);
    offers->used = g_new(uint32_t, FIRST_SLOTS);
    offers->mask = FIRST_SLOTS - 1;
    return offers;
}

void offers_free(Offers *offers) {
    g_free(offers->slots);
    g_free(offers->used);
    g_free(offers);
}

static void grow(Offers *offers) {
    g_autofree Offer *old = offers->slots;
    offers->mask = 2 * offers->mask + 1;
    offers->slots = g_new0(Offer, offers->mask + 1);
    offers->used = g_renew(uint32_t, offers->used, offers->mask + 1);
    for (uint32_t *place = offers->used; place < offers->used + offers->used_count; place++) {
        Offer *slot = offers_slot(offers, old[*place].ask, old[*place].action);
        *slot = old[*place];
        *place = (uint32_t)(slot - offers->slots);
    }
}

Offer *offers_add(Offers *offers, Offer *slot, int64_t ask, int64_t action) {
    if (offers->used_count > offers->mask / 4) {
        grow(offers);
        slot = offers_slot(offers, ask, action);
    }
    offers->used[offers->used_count++] = (uint32_t)(slot - offers->slots);
    *slot = (Offer){action, ask};
    return slot;
}

bool offers_name_ask(const char *text, size_t length, int64_t *item) {
    *item = NO_ITEM;
    return length == 0 || length > LONGEST_NAME || !g_utf8_validate_len(text, length, NULL) ||
           !item_of_name(text, length, item);
}

void offers_forget(Offers *offers) {
    while (offers->used_count) offers->slots[offers->used[--offers->used_count]].offered = 0;
}

// Each offer is an observation, so the interval of a share allows for those of one trial being related.
void offers_end_trial(Table *table) {
    Offers *offers = table->offers;
    Totals *totals = &table->totals;
    int taken = table->plan->game->aim.choices, count = taken + 1, made = taken + 2;
    table->uses[taken] = USE_OBSERVED;
    table->uses[count] = table->uses[made] = USE_ADDED;
    for (uint32_t at = 0; at < offers->used_count && !table->stopped && !table_enumerating(table); at++) {
        const Offer *offer = &offers->slots[offers->used[at]];
        Wide amount = (Wide)offer->taken * FINE_PARTS;
        if (offer->offered > UINT32_MAX) table_fail(table, "`choices` counts fewer than 2^32 offers in a game");
        totals_observe(totals, (Key){series_among(totals->grid.metrics, SERIES_SUM, taken), offer->action, offer->ask},
                       amount, (uint32_t)offer->offered);
        totals_add_slowly(totals, count, offer->action, offer->ask, amount);
        if (amount) totals_add_slowly(totals, made, NO_ITEM, NO_ITEM, amount);
    }
    offers_forget(offers);
}
