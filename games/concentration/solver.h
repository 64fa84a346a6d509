// The parts of the exact solver. Each counts orders of the deck, and divides by their number at the end.
#pragma once

#include "games/concentration/flow.h"

// The last pair ends the game, so no turn follows it.
static inline bool pair_ends_turn(const Concentration *game, int pairs_before, const Reveal *reveal) {
    return reveal->pair && !game->extra_turn && pairs_before + 1 < game->cards / 2;
}

// The metrics that add up turn by turn.
void solve_turns(const Plan *plan, const Reveals *reveals, mpz_srcptr orders, Answers *answers);

// `win` and `tie`, which need everyone's score at once.
void solve_wins(const Plan *plan, const Reveals *reveals, mpz_srcptr orders, Answers *answers);
