// One trial's value of each metric. It lists only what the trial touched, so its cost does not grow with the items.
#pragma once

#include "runner/engine/grid.h"

typedef struct {
    Wide amount; // in the metric's parts
    size_t slot;
    int metric;
} Score;

typedef struct {
    Wide least, most; // the metric's range, in its parts
    int64_t parts;
    // For outcome_add_quickly: the items and amounts that it takes, and where the items' slots start.
    uint64_t first_item, items, first_amount, amounts;
    size_t start;
} Gauge;

typedef struct {
    Grid grid;
    Gauge *gauges; // by metric
    bool strayed;  // a total has been outside its range, and may still be

    Score *scores;
    size_t count, capacity;
    // Scores are numbered on from trial to trial, so that a new trial has nothing to clear.
    uint64_t first_number;
    uint64_t *numbers; // by slot: of its latest score
    size_t slots;
} Outcome;

void outcome_init(Outcome *outcome, const Plan *plan);
void outcome_clear(Outcome *outcome);

static inline void outcome_reset(Outcome *outcome) {
    outcome->first_number += outcome->count;
    outcome->count = 0;
    outcome->strayed = false;
}

static inline bool outcome_in_range(const Outcome *outcome, int metric, Wide total) {
    return total >= outcome->gauges[metric].least && total <= outcome->gauges[metric].most;
}

static inline void outcome_list(Outcome *outcome, Score score) {
    size_t place = outcome->count++;
    outcome->numbers[score.slot] = outcome->first_number + place;
    outcome->scores[place] = score;
}

// Adds to a score that is listed already.
void outcome_raise(Outcome *outcome, size_t slot, Wide amount);

void outcome_add(Outcome *outcome, Key key, Wide amount);

// The common case of outcome_add: a whole amount within the range, for an expected item. Else false.
static inline bool outcome_add_quickly(Outcome *outcome, int metric, int64_t item, int64_t amount) {
    const Gauge *gauge = &outcome->gauges[metric];
    uint64_t row = (uint64_t)item - gauge->first_item, slot = gauge->start + row;
    if (G_UNLIKELY(row >= gauge->items || (uint64_t)amount - gauge->first_amount >= gauge->amounts ||
                   outcome->count == outcome->capacity))
        return false;
    if (G_LIKELY(outcome->numbers[slot] < outcome->first_number))
        outcome_list(outcome, (Score){amount, slot, metric});
    else
        outcome_raise(outcome, slot, amount);
    return true;
}

// For a key that the trial has added to.
Wide outcome_total(Outcome *outcome, Key key);

static inline Key outcome_key(const Outcome *outcome, const Score *score) {
    return grid_key(&outcome->grid, score->slot);
}
