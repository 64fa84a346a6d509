// A *haul* is what one worker has found of a batch of steps, with tapes and numbers of its own. One thread then adds
// the steps in their order, so the new starts get the numbers that it would have given alone.
#pragma once

#include "runner/solve/steps/steps.h"

typedef struct {
    Steps *steps;
    Tapes *tapes;       // the first worker's are the steps' own
    Adoption *adoption; // NULL for that one
    Interner *reached;  // starts; a leaf leads to one by its number here plus 1
    GArray *leaves;
    GArray *numbers; // of int, by those that have been looked up: their numbers among the steps' starts, or -1
} Haul;

Haul haul_new(Steps *steps, int worker);
void haul_clear(Haul *haul);
void haul_empty(Haul *haul); // for the next batch

// After each job, while nobody adds to the steps.
void haul_look_up(Haul *haul);

// The step of one start.
typedef struct {
    Haul *haul;
    int tape;
    guint first_leaf;
} Found;

// Adds and admits these as the next starts' steps. False if the walk halts.
bool haul_add(const Found *found, int count, Walk *walk);
