// Steps through a Lua game, with its bots, in the runtime's machine.
#pragma once

#include "runner/solve/model/stepper.h"

typedef struct {
    const bool *wanted;    // as in a Table; may be NULL
    uint64_t caller_seats; // a bit for each seat, from the lowest, whose decisions are left to the caller
    bool stop_at_bots;     // the other seats' decisions are positions too
} StepperOptions;

// Any other seat must have a script, `random`, or a DirectBot that can save its memory.
Stepper *script_stepper_new(const Plan *plan, const StepperOptions *options);

// The `solve` of every Lua game.
void script_solve(const Plan *plan, Answers *answers);
