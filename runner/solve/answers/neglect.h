// Exact answers for a game whose positions have no bound, by leaving out its rarest play.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/model/chain.h"

// Like chain_explore, but leaves out play with a chance of at most the plan's `neglect`. Adds to the answers a note of
// what was left out.
Chain *chain_explore_likeliest(Stepper *stepper, Answers *answers, Halt *halt);
