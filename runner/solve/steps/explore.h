#pragma once

#include "runner/solve/steps/steps.h"

// Follows every transition from every position. NULL, with `halt` set, if the game fails or has more states than the
// limit, or if the monitor is cancelled.
Chain *chain_explore(Stepper *stepper, int64_t most_states, Monitor *monitor, Halt *halt);

// The same from steps that have no decisions. They can then only be freed.
Chain *chain_of_steps(Steps *steps);
