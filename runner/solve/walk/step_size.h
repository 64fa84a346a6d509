// Measures from a few samples how much there is to try in a step, or at a position.
#pragma once

#include "runner/solve/walk/walk.h"

// The middling one of a few steps, each of which is followed only so far.
typedef struct {
    int64_t transitions;
    Interner *positions; // within it
    bool is_whole;
} StepSize;

StepSize measure_steps(Walk *walk, const Interner *starts); // there must be some
static inline void step_size_clear(StepSize *size) { g_clear_pointer(&size->positions, interner_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StepSize, step_size_clear)

// The mean number of outcomes that the queue's waiting positions have at least, from a few of them.
double measure_outcomes(Walk *walk, Queue queue);
