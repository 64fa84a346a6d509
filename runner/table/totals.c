#include "runner/table/totals.h"

#include "runner/base/limits.h"

#include <math.h>
#include <string.h>

// A bound on the side of this sign. Shares and reals are rounded as they are added, so they get a little slack.
static Wide bound_in_parts(double bound, int sign, int64_t parts) {
    double outward = sign * bound + (parts > 1 && isfinite(bound) ? 1e-9 * (1 + fabs(bound)) : 0);
    if (fabs(outward) >= MAX_AMOUNT) return (Wide)(sign * copysign(MAX_AMOUNT, outward)) * parts;
    return sign * (Wide)floor(outward * (double)parts);
}

static MetricRange range_of(const Metric *metric, const Shape *shape, const Window *window) {
    int64_t parts = metric_parts(metric);
    Wide least = bound_in_parts(shape->least, -1, parts), most = bound_in_parts(shape->most, 1, parts);
    uint64_t amounts = parts == 1 && least <= most ? (uint64_t)(most - least + 1) : 0;
    return (MetricRange){least, most, parts, window->first, window->count, (uint64_t)least, amounts, window->start};
}

static G_GNUC_NO_INLINE void make_room(Totals *totals) {
    totals->capacity = 2 * totals->capacity + 64;
    totals->entries = g_renew(Total, totals->entries, totals->capacity);
    totals->remainders = g_renew(double, totals->remainders, totals->capacity);
}

void totals_init(Totals *totals, const Plan *plan) {
    *totals = (Totals){.first_number = 1};
    make_room(totals);
    grid_init(&totals->grid, plan, false);
    totals->slots = totals->grid.expected;
    totals->numbers = g_new0(uint64_t, totals->slots);
    totals->ranges = g_new(MetricRange, totals->grid.metrics);
    for (int metric = 0; metric < totals->grid.metrics; metric++)
        totals->ranges[metric] =
            range_of(&plan->game->metrics[metric], &plan->shapes[metric], &totals->grid.windows[metric]);
}

void totals_clear(Totals *totals) {
    grid_clear(&totals->grid);
    g_free(totals->ranges);
    g_free(totals->entries);
    g_free(totals->remainders);
    g_free(totals->numbers);
}

static Total *entry_at(const Totals *totals, size_t slot) {
    return &totals->entries[totals->numbers[slot] - totals->first_number];
}

static inline void raise_entry(Totals *totals, Total *entry, Wide amount) {
    entry->amount += amount;
    if (G_UNLIKELY(!totals_in_range(totals, entry->metric, entry->amount))) totals->strayed = true;
}

G_GNUC_NO_INLINE void totals_raise(Totals *totals, size_t slot, Wide amount) {
    raise_entry(totals, entry_at(totals, slot), amount);
}

void totals_shrink(Totals *totals) {
    grid_forget_others(&totals->grid);
    totals->slots = totals->grid.expected;
    totals->numbers = g_renew(uint64_t, totals->numbers, totals->slots);
}

static G_GNUC_NO_INLINE void add_slots(Totals *totals, size_t slot) {
    size_t slots = 2 * (slot + 1) - totals->grid.expected;
    totals->numbers = g_renew(uint64_t, totals->numbers, slots);
    memset(totals->numbers + totals->slots, 0, (slots - totals->slots) * sizeof *totals->numbers);
    totals->slots = slots;
}

// Whether a key is new to the trial is hard to foresee, so an entry is made ready either way, with no branch.
Total *totals_touch(Totals *totals, int64_t series, int64_t item, int64_t item2) {
    size_t slot = grid_slot(&totals->grid, (Key){series, item, item2});
    if (G_UNLIKELY(totals->count == totals->capacity)) make_room(totals);
    if (G_UNLIKELY(slot >= totals->slots)) add_slots(totals, slot);
    uint64_t count = totals->count, place = MIN(totals->numbers[slot] - totals->first_number, count);
    totals->entries[count] = (Total){0, slot, (int)((uint32_t)series % (uint32_t)totals->grid.metrics)};
    totals->numbers[slot] = totals->first_number + place;
    totals->count += place == count;
    return &totals->entries[place];
}

__attribute__((flatten)) void totals_add_slowly(Totals *totals, int64_t series, int64_t item, int64_t item2,
                                                Wide amount) {
    raise_entry(totals, totals_touch(totals, series, item, item2), amount);
}

static const Total *find_entry(const Totals *totals, Key key) {
    size_t slot = grid_find(&totals->grid, key);
    return slot != NO_SLOT && totals->numbers[slot] >= totals->first_number ? entry_at(totals, slot) : NULL;
}

Total totals_get(const Totals *totals, Key key) {
    const Total *entry = find_entry(totals, key);
    return entry ? *entry : (Total){0};
}

void totals_add_remainder(Totals *totals, Key key, double remainder) {
    if (remainder == 0) return;
    size_t place = (size_t)(find_entry(totals, key) - totals->entries);
    while (totals->remainder_count <= place) totals->remainders[totals->remainder_count++] = 0;
    totals->remainders[place] += remainder;
}

double totals_get_remainder(const Totals *totals, Key key) {
    const Total *entry = totals->remainder_count ? find_entry(totals, key) : NULL;
    return entry ? totals_remainder(totals, entry) : 0;
}
