#pragma once

#include "runner/solve/graph/best_play.h"

// Steps through a graph by the best play's choices. That gives the same game as playing the rules again, several times
// as fast. The graph's chances must be exact.
Stepper *play_stepper_new(const BestPlay *play);
