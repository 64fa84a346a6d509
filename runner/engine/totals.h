// One trial's value of each metric. It lists only what the trial touched, so its cost does not grow with the items.
#pragma once

#include "runner/engine/grid.h"

typedef struct {
    Wide amount; // in the metric's parts
    size_t slot;
    int metric;
} Total;

typedef struct {
    Wide least, most; // the metric's range, in its parts
    int64_t parts;
    // For totals_add_quickly: the items and amounts that it takes, and where the items' slots start.
    uint64_t first_item, items, first_amount, amounts;
    size_t start;
} MetricRange;

typedef struct {
    Grid grid;
    MetricRange *ranges; // by metric
    bool strayed;        // a total has been outside its range, and may still be

    Total *entries;
    size_t count, capacity;
    // Entries are numbered on from trial to trial, so that a new trial has nothing to clear.
    uint64_t first_number;
    uint64_t *numbers; // by slot: of its latest entry
    size_t slots;
} Totals;

void totals_init(Totals *totals, const Plan *plan);
void totals_clear(Totals *totals);

static inline void totals_reset(Totals *totals) {
    totals->first_number += totals->count;
    totals->count = 0;
    totals->strayed = false;
}

static inline bool totals_in_range(const Totals *totals, int metric, Wide total) {
    return total >= totals->ranges[metric].least && total <= totals->ranges[metric].most;
}

static inline void totals_list(Totals *totals, Total entry) {
    size_t place = totals->count++;
    totals->numbers[entry.slot] = totals->first_number + place;
    totals->entries[place] = entry;
}

// Adds to an entry that is listed already.
void totals_raise(Totals *totals, size_t slot, Wide amount);

void totals_add(Totals *totals, Key key, Wide amount);

// The common case of totals_add: a whole amount within the range, for an expected item. Else false.
static inline bool totals_add_quickly(Totals *totals, int metric, int64_t item, int64_t amount) {
    const MetricRange *range = &totals->ranges[metric];
    uint64_t row = (uint64_t)item - range->first_item, slot = range->start + row;
    if (G_UNLIKELY(row >= range->items || (uint64_t)amount - range->first_amount >= range->amounts ||
                   totals->count == totals->capacity))
        return false;
    if (G_LIKELY(totals->numbers[slot] < totals->first_number))
        totals_list(totals, (Total){amount, slot, metric});
    else
        totals_raise(totals, slot, amount);
    return true;
}

// For a key that the trial has added to.
Wide totals_get(Totals *totals, Key key);

static inline Key totals_key(const Totals *totals, const Total *entry) { return grid_key(&totals->grid, entry->slot); }
