#include "runner/engine/outcome.h"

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

static Gauge gauge_of(const Metric *metric, const Shape *shape, const Window *window) {
    int64_t parts = metric_parts(metric);
    Wide least = bound_in_parts(shape->least, -1, parts), most = bound_in_parts(shape->most, 1, parts);
    uint64_t amounts = parts == 1 && least <= most ? (uint64_t)(most - least + 1) : 0;
    return (Gauge){least, most, parts, window->first, window->count, (uint64_t)least, amounts, window->start};
}

void outcome_init(Outcome *outcome, const Plan *plan) {
    *outcome = (Outcome){.first_number = 1};
    grid_init(&outcome->grid, plan, false);
    outcome->slots = outcome->grid.expected;
    outcome->numbers = g_new0(uint64_t, outcome->slots);
    outcome->gauges = g_new(Gauge, outcome->grid.metrics);
    for (int metric = 0; metric < outcome->grid.metrics; metric++)
        outcome->gauges[metric] =
            gauge_of(&plan->game->metrics[metric], &plan->shapes[metric], &outcome->grid.windows[metric]);
}

void outcome_clear(Outcome *outcome) {
    grid_clear(&outcome->grid);
    g_free(outcome->gauges);
    g_free(outcome->scores);
    g_free(outcome->numbers);
}

G_GNUC_NO_INLINE void outcome_raise(Outcome *outcome, size_t slot, Wide amount) {
    Score *score = &outcome->scores[outcome->numbers[slot] - outcome->first_number];
    score->amount += amount;
    if (G_UNLIKELY(!outcome_in_range(outcome, score->metric, score->amount))) outcome->strayed = true;
}

void outcome_add(Outcome *outcome, Key key, Wide amount) {
    size_t slot = grid_slot(&outcome->grid, key);
    if (G_UNLIKELY(outcome->count == outcome->capacity)) {
        outcome->capacity = 2 * outcome->capacity + 64;
        outcome->scores = g_renew(Score, outcome->scores, outcome->capacity);
    }
    if (G_UNLIKELY(slot >= outcome->slots)) {
        size_t slots = 2 * (slot + 1);
        outcome->numbers = g_renew(uint64_t, outcome->numbers, slots);
        memset(outcome->numbers + outcome->slots, 0, (slots - outcome->slots) * sizeof *outcome->numbers);
        outcome->slots = slots;
    }
    if (outcome->numbers[slot] < outcome->first_number) outcome_list(outcome, (Score){0, slot, (int)key.series});
    outcome_raise(outcome, slot, amount);
}

Wide outcome_total(Outcome *outcome, Key key) {
    return outcome->scores[outcome->numbers[grid_slot(&outcome->grid, key)] - outcome->first_number].amount;
}
