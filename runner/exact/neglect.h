// Exact answers for a game whose positions have no bound, by leaving out its rarest play.
#pragma once

#include "runner/exact/answers.h"
#include "runner/exact/chain.h"

// Like chain_explore, but stops once the play that is left has a chance of at most the plan's `neglect`. Adds to the
// answers what was left out, and which means are still moving.
Chain *chain_explore_likeliest(Stepper *stepper, Answers *answers, Halt *halt);
