// Whether an interval can be trusted to allow for rare values. docs/numbers.md gives the method.
#pragma once

#include "runner/engine/results.h"

typedef struct {
    enum {
        DOUBT_NONE,
        DOUBT_UNVARIED, // every trial gave the same value
        DOUBT_SELDOM,   // the values that came up are too few or too small for the range
    } kind;
    bool has_range;
    double least, most;
    double trials; // about how many would do
} Doubt;

// For a simulated row of the plan or, where there is a baseline, for a row of its differences from that.
Doubt doubt_of(const Row *row, const Plan *plan, const Plan *baseline);

// How many independent values a simulated row rests on.
static inline double row_sample_size(const Row *row) {
    return row->observations.count > 0 ? row->observations.independent : (double)row->trials;
}
