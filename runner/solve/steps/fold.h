#pragma once

#include "runner/solve/model/chain_builder.h"

// What goes with a state of a step.
typedef struct {
    int seat;       // that decides there, or 0
    int origin;     // for the caller to know it by
    bool is_forced; // the seat has just one legal action
} StateNote;

// Takes the builder's states as one step that is entered at the first. Folds those that are only passed through into
// the states before them, which changes no answer. Edges that leave the step must have a negative `to`. The notes are
// by state, and are kept in step.
void fold_step(ChainBuilder *builder, StateNote *notes);
