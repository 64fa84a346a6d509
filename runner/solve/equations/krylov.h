// Solves a large, tangled loop in doubles, and proves the answer's accuracy. Where it cannot, it changes nothing and
// gives false.
#pragma once

#include "runner/solve/equations/loops.h"

// As loop_visits.
bool krylov_visits(const Loop *loop, const Monitor *monitor, Number *visits);

// As one column of loop_values, to within 1e-9 of the largest value.
bool krylov_values(const Loop *loop, const Monitor *monitor, double *values, int stride);
