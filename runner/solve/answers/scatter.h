// A *scatter* is the chance of being in a state with each total so far.
#pragma once

#include "runner/solve/equations/arithmetic.h"

typedef struct {
    int64_t total;
    Number chance;
} Cell;

// All zeros is an empty one.
typedef struct {
    Cell *cells; // by ascending total
    int count;
    double sum; // of the chances, in doubles
} Scatter;

// Adds another, with its totals shifted and its chances multiplied. That one must not be empty.
void scatter_add(Scatter *into, Arithmetic *arithmetic, const Scatter *from, int64_t shift, Number chance);

// Drops the totals at the ends of a long scatter of doubles that are too unlikely to matter, and gives their chance.
// A loop's would otherwise grow with every pass.
double scatter_trim(Scatter *scatter);

void scatter_clear(Scatter *scatter, const Arithmetic *arithmetic);
