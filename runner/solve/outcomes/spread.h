// Plays the many outcomes of one position on all threads. They still come out one by one, in the stepper's own order.
#pragma once

#include "runner/solve/model/stepper.h"

// Takes over the position that the stepper has entered, which has this many outcomes, of which some are done. Each of
// those was a whole transition. The stepper must have `copy` and `skip`.
void spread_begin(Stepper *stepper, const Position *position, int done, int outcomes);

// As the stepper's `next`. It hands the position back if it meets a transition that is not so simple.
bool spread_next(Stepper *stepper, const Monitor *monitor, Transition *transition, Halt *halt);
