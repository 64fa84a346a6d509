#pragma once

#include "runner/solve/steps/fold.h"

// What folded loops gave on the way round. Each way out has the mean of what went to the aim, and the rest is lost.
typedef struct {
    bool had_rewards;
    double largest_gain; // to the aim, or loss, at one time
} FoldedRewards;

// Takes the builder's states as fold_step does, and makes each way into a loop lead straight to the ways out of it.
// False, with nothing changed, if one has a choice or a win in it, cannot be left, or is too tangled.
bool fold_loops(ChainBuilder *builder, StateNote *notes, const Game *game, FoldedRewards *rewards);
