// The exact chance of every total of an expression. No throw is ever listed.
#pragma once

#include "games/dice/notation.h"
#include "games/dice/ways.h"

// The chance of the total ways.first + n is ways.at[n] / outcomes, which need not be in lowest terms. The first and
// the last total can come up; one between them may have no ways, like the 6 of d6!.
typedef struct {
    Ways ways;
    mpz_t outcomes;
} DiceOdds;

// Whether solving keeps to `limits: states`: the answer takes at most that many 64-bit words, and the work is at most
// 1,000 times that. It is judged at once, before any work.
bool dice_solvable(const Dice *dice, int64_t states);

// For an expression that is solvable. NULL if the watch stopped it.
DiceOdds *dice_odds(const Dice *dice, Watch watch);
void dice_odds_free(DiceOdds *odds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiceOdds, dice_odds_free)

// The mean of the total to this power.
void dice_moment(const DiceOdds *odds, int power, mpq_ptr moment);

// The mean alone, which is within reach of many expressions that are not solvable. False if it is not, or if the
// watch stopped it.
bool dice_mean(const Dice *dice, int64_t states, Watch watch, mpq_ptr mean);
