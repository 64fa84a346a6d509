#include "runner/engine/totals.h"

#include "runner/base/limits.h"
#include "runner/engine/tally.h"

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

void totals_init(Totals *totals, const Plan *plan) {
    *totals = (Totals){.first_number = 1};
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
    g_free(totals->numbers);
}

G_GNUC_NO_INLINE void totals_raise(Totals *totals, size_t slot, Wide amount) {
    Total *entry = &totals->entries[totals->numbers[slot] - totals->first_number];
    entry->amount += amount;
    if (G_UNLIKELY(!totals_in_range(totals, entry->metric, entry->amount))) totals->strayed = true;
}

void totals_add(Totals *totals, Key key, Wide amount) {
    size_t slot = grid_slot(&totals->grid, key);
    if (G_UNLIKELY(totals->count == totals->capacity)) {
        totals->capacity = 2 * totals->capacity + 64;
        totals->entries = g_renew(Total, totals->entries, totals->capacity);
    }
    if (G_UNLIKELY(slot >= totals->slots)) {
        size_t slots = 2 * (slot + 1);
        totals->numbers = g_renew(uint64_t, totals->numbers, slots);
        memset(totals->numbers + totals->slots, 0, (slots - totals->slots) * sizeof *totals->numbers);
        totals->slots = slots;
    }
    if (totals->numbers[slot] < totals->first_number) totals_list(totals, (Total){0, slot, (int)key.series});
    totals_raise(totals, slot, amount);
}

Wide totals_get(Totals *totals, Key key) {
    return totals->entries[totals->numbers[grid_slot(&totals->grid, key)] - totals->first_number].amount;
}
