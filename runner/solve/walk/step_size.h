// Measures from a few samples how much there is to try in a step, or at a position.
#pragma once

#include "runner/solve/walk/walk.h"

// A step is followed only so far.
typedef struct {
    int64_t transitions;
    int targets;               // the different starts that it leads to
    double instructions, work; // the second is all that it took to measure, in instructions
    Interner *positions;       // within it
    bool is_whole;
} StepSize;

// Unless it is to follow the `whole_step`, every transition counts as one that ends it.
StepSize measure_step(Walk *walk, Position start, bool whole_step);
StepSize measure_steps(Walk *walk, const Interner *starts); // the middling one of a few; there must be some
static inline void step_size_clear(StepSize *size) { g_clear_pointer(&size->positions, interner_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepSize, step_size_clear)

// The mean number of outcomes that the queue's waiting positions have at least, from a few of them.
double measure_outcomes(Walk *walk, Queue queue);
