// One trial's value of each metric. It lists only what the trial touched, so its cost does not grow with the items.
#pragma once

#include "runner/engine/grid.h"

typedef struct {
    Wide amount; // in the metric's parts
    size_t slot;
    int metric;
} Score;

typedef struct {
    Grid grid;
    Score *scores;
    uint32_t count, capacity;
    uint32_t *places; // by slot: where its score stands, plus 1
    size_t slots;
} Outcome;

void outcome_init(Outcome *outcome, const Plan *plan);
void outcome_clear(Outcome *outcome);
void outcome_grow(Outcome *outcome);

static inline void outcome_reset(Outcome *outcome) {
    for (uint32_t at = 0; at < outcome->count; at++) outcome->places[outcome->scores[at].slot] = 0;
    outcome->count = 0;
}

static inline void outcome_add(Outcome *outcome, Key key, Wide amount) {
    size_t slot = grid_slot(&outcome->grid, key);
    if (G_UNLIKELY(slot >= outcome->slots || outcome->count == outcome->capacity)) outcome_grow(outcome);
    uint32_t place = outcome->places[slot];
    if (place) {
        outcome->scores[place - 1].amount += amount;
    } else {
        outcome->scores[outcome->count] = (Score){amount, slot, (int)key.series};
        outcome->places[slot] = ++outcome->count;
    }
}

static inline Key outcome_key(const Outcome *outcome, const Score *score) {
    return grid_key(&outcome->grid, score->slot);
}
