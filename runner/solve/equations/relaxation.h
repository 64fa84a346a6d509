// Sweeps over a large loop. In a game of progress they settle quickly, once the members are in the right order.
#pragma once

#include "runner/solve/equations/loops.h"

// The members, each after as much as can be of where it leads.
int *loop_order(const Loop *loop);

typedef enum {
    RELAXED_NEARER,  // the values are some thousand times nearer
    RELAXED_FULLY,   // they are proved to lie within 1e-12 of the largest
    RELAXED_TOO_SLOW // the values are of no use
} Relaxed;

// As loop_values, for members that are in order. It starts from the values that it is given.
Relaxed loop_relax(const Loop *loop, const double *gained, double *values, int columns);
