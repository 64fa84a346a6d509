#include "runner/engine/outcome.h"

#include <string.h>

void outcome_init(Outcome *outcome, const Plan *plan) {
    *outcome = (Outcome){0};
    grid_init(&outcome->grid, plan, false);
    outcome->slots = outcome->grid.expected;
    outcome->places = g_new0(uint32_t, outcome->slots);
}

void outcome_clear(Outcome *outcome) {
    grid_clear(&outcome->grid);
    g_free(outcome->scores);
    g_free(outcome->places);
}

void outcome_grow(Outcome *outcome) {
    if (outcome->count == outcome->capacity) {
        outcome->capacity = 2 * outcome->capacity + 64;
        outcome->scores = g_renew(Score, outcome->scores, outcome->capacity);
    }
    size_t needed = grid_size(&outcome->grid);
    if (needed <= outcome->slots) return;
    outcome->places = g_renew(uint32_t, outcome->places, 2 * needed);
    memset(outcome->places + outcome->slots, 0, (2 * needed - outcome->slots) * sizeof *outcome->places);
    outcome->slots = 2 * needed;
}
