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

static void make_room(Totals *totals) {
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

G_GNUC_NO_INLINE void totals_raise(Totals *totals, size_t slot, Wide amount) {
    Total *entry = entry_at(totals, slot);
    entry->amount += amount;
    if (G_UNLIKELY(!totals_in_range(totals, entry->metric, entry->amount))) totals->strayed = true;
}

void totals_shrink(Totals *totals) {
    grid_forget_others(&totals->grid);
    totals->slots = totals->grid.expected;
    totals->numbers = g_renew(uint64_t, totals->numbers, totals->slots);
}

// Lists the key if the trial has not touched it yet, and gives its slot.
static size_t touch(Totals *totals, Key key, int metric) {
    size_t slot = grid_slot(&totals->grid, key);
    if (G_UNLIKELY(totals->count == totals->capacity)) make_room(totals);
    if (G_UNLIKELY(slot >= totals->slots)) {
        size_t slots = 2 * (slot + 1) - totals->grid.expected;
        totals->numbers = g_renew(uint64_t, totals->numbers, slots);
        memset(totals->numbers + totals->slots, 0, (slots - totals->slots) * sizeof *totals->numbers);
        totals->slots = slots;
    }
    if (totals->numbers[slot] < totals->first_number) totals_list(totals, (Total){0, slot, metric});
    return slot;
}

void totals_add_slowly(Totals *totals, Key key, Wide amount) {
    totals_raise(totals, touch(totals, key, (int)key.series), amount);
}

const Total *totals_observe(Totals *totals, Key key, Wide sum, uint32_t count) {
    size_t slot = touch(totals, key, (int)(key.series % totals->grid.metrics));
    Total *entry = entry_at(totals, slot);
    entry->amount += sum;
    entry->observations += count;
    return entry;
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
