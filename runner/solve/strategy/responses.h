// Best responses in sequence form, for one decider or two.
#pragma once

#include "runner/solve/strategy/histories.h"

// Makes the only decider play its best.
void respond_alone(Strategy *strategy, const Histories *histories);

// Sets each seat's gap: what its best response to the other's weights gains over its own.
void respond_measure(Strategy *strategy, const Histories *histories, const Monitor *monitor);

// Sets the options' values and losses, for a seat that goes on with its best response. `weights` are those of
// histories_weigh.
void respond_appraise(Strategy *strategy, const Histories *histories, const double *weights);
