// What the kernels count, and how it becomes metrics.
#pragma once

#include "games/concentration/concentration.h"

typedef struct {
    uint64_t sum, squares;
} Sums;

static inline void sums_add(Sums *sums, int amount) {
    sums->sum += (uint64_t)amount;
    sums->squares += (uint64_t)(amount * amount);
}

typedef struct {
    Sums pairs;
    uint64_t reached;
} TurnTotals;

typedef struct {
    const Concentration *game;
    GArray *turns; // of TurnTotals, from the first turn
    Sums pairs[MAX_PLAYERS], lucky, gap;
    uint64_t ties, first_matches;
    uint64_t *wins; // by the number of other winners, then by seat
} Totals;

Totals totals_new(const Concentration *game);

// Turns count from 0. Good until the next call.
static inline TurnTotals *totals_turn(Totals *totals, guint turn) {
    if (G_UNLIKELY(turn >= totals->turns->len)) g_array_set_size(totals->turns, 2 * turn + 16);
    return &g_array_index(totals->turns, TurnTotals, turn);
}

// The end of one game.
void totals_add_scores(Totals *totals, const int *scores);

// Also frees them.
void totals_tally(Totals *totals, Tally *tally);
