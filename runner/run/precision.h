// Stops a point once its intervals are narrow enough.
#pragma once

#include "runner/engine/simulation.h"
#include "runner/experiment/experiment.h"

// More than there are rungs below MAX_TRIALS.
enum { MOST_RUNGS = 100 };

// The next trial count at which precision is judged. The rungs are fixed, so where a point stops depends on neither
// threads nor interruptions.
uint64_t precision_next_rung(uint64_t trials);

// The simulated rows of one point. It has a baseline and differences if it is compared with another; else both are
// NULL.
typedef struct {
    const Plan *plan, *baseline;
    const ResultSet *means, *differences;
} Sample;

bool precision_reached(const Precision *precision, const Sample *sample);
bool precision_reached_by_tally(const Precision *precision, const Simulation *simulation, const Tally *tally);

// A row that has not varied enough to be judged, or NULL.
const Row *precision_find_still(const Precision *precision, const Sample *sample);

// Whether a row is one that a key with ANY_ITEM in it asks for.
bool key_selects(Key pattern, Key key);
