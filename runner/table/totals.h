// One trial's value of each metric. It lists only what the trial touched, so its cost does not grow with the items.
#pragma once

#include "runner/table/grid.h"

// What was added to a metric. Or, under a key of SERIES_SUM, the sum of its observations; and under one of
// SERIES_DISTRIBUTION, how many of them had one value.
typedef struct {
    Wide amount; // in the metric's parts
    size_t slot;
    int metric;
    uint32_t observations; // 0 for what was added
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
    // By entry, in parts: what rounding left of its tiny amounts. The entries from `remainder_count` on have none.
    double *remainders;
    size_t remainder_count;
    // Entries are numbered on from trial to trial, so that a new trial has nothing to clear.
    uint64_t first_number;
    uint64_t *numbers; // by slot: of its latest entry
    size_t slots;
} Totals;

// Points `entry` at each of the trial's totals, which must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH_TOTAL(entry, totals)                                                                                  \
    for (const Total *entry = (totals)->entries, *entry##_end = entry + (totals)->count; entry < entry##_end; entry++)
// NOLINTEND(bugprone-macro-parentheses)

void totals_init(Totals *totals, const Plan *plan);
void totals_clear(Totals *totals);

// Forgets the items of past trials, which would pile up where each trial has others.
void totals_shrink(Totals *totals);

static inline void totals_reset(Totals *totals) {
    enum { SPARE_SLOTS = 100000 };
    if (G_UNLIKELY(totals->slots > totals->grid.expected + 8 * totals->count + SPARE_SLOTS)) totals_shrink(totals);
    totals->first_number += totals->count;
    totals->count = totals->remainder_count = 0;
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

// These two take a key in parts, since a Key would be passed through memory. The first gives its entry, which is listed
// if the trial has not touched it yet.
Total *totals_touch(Totals *totals, int64_t series, int64_t item, int64_t item2);
void totals_add_slowly(Totals *totals, int64_t series, int64_t item, int64_t item2, Wide amount);

static inline void totals_add(Totals *totals, Key key, Wide amount) {
    size_t slot = grid_expected_slot(&totals->grid, key);
    if (G_LIKELY(slot != NO_SLOT && totals->numbers[slot] < totals->first_number && totals->count < totals->capacity &&
                 totals_in_range(totals, (int)key.series, amount)))
        totals_list(totals, (Total){amount, slot, (int)key.series});
    else
        totals_add_slowly(totals, key.series, key.item, key.item2, amount);
}

// Counts observations whose values add up to this, and gives their entry.
static inline const Total *totals_observe(Totals *totals, Key key, Wide sum, uint32_t count) {
    Total *entry = totals_touch(totals, key.series, key.item, key.item2);
    entry->amount += sum;
    entry->observations += count;
    return entry;
}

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

// All zeros for a key that the trial has not touched.
Total totals_get(const Totals *totals, Key key);

// For a key that the trial has touched.
void totals_add_remainder(Totals *totals, Key key, double remainder);

static inline double totals_remainder(const Totals *totals, const Total *entry) {
    size_t place = (size_t)(entry - totals->entries);
    return place < totals->remainder_count ? totals->remainders[place] : 0;
}
double totals_get_remainder(const Totals *totals, Key key);

static inline Key totals_key(const Totals *totals, const Total *entry) { return grid_key(&totals->grid, entry->slot); }
