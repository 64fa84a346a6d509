// How long play can stay in a loop.
#pragma once

#include "runner/solve/model/components.h"

// Sets, for each component that gives rewards within itself, the most steps that it takes but for a chance of 1e-25.
// That is infinity where it would be too much work to tell.
void measure_loops(const Chain *chain, const Components *components, const Monitor *monitor, double *lengths);
