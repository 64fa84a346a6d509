// The exact ways of one term, without its sign, and what it takes to find them.
#pragma once

#include "games/dice/notation.h"
#include "games/dice/ways.h"

Ways term_ways(const DiceTerm *term, Watch watch);

// Estimates, which take no time to speak of.
typedef struct {
    double bits;   // of all the ways together
    double totals; // or the faces of one die, if those are more
    double work;   // as ways.h counts it
} TermSize;

TermSize term_size(const DiceTerm *term);
