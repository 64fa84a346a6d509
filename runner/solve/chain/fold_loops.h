#pragma once

#include "runner/solve/chain/fold.h"

typedef enum {
    LOOPS_STAY,
    LOOPS_FOLDED,
    LOOPS_FOLDED_WITH_LOSS, // of rewards that were given on the way round
} LoopFolding;

// Takes the builder's states as fold_step does, and makes each way into a loop lead straight to the ways out of it.
// They all stay if one has a choice in it, adds to the aim, cannot be left, or is too tangled.
LoopFolding fold_loops(ChainBuilder *builder, StateNote *notes, const Aim *aim);
