// Each of these halts a walk that is too large, with its rough size, the cause and the cure.
#pragma once

#include "runner/solve/walk/census.h"
#include "runner/solve/walk/step_size.h"

// The walk holds these, which are too many or take too much room.
void refuse_holdings(Walk *walk, const Interner *positions, bool is_one_step);

// A census has met these, and guesses this size.
void refuse_positions(Walk *walk, const Interner *positions, double size, bool is_one_step);

// Likewise for a walk that keeps every position, where the starts alone may be few enough.
void refuse_whole_graph(Walk *walk, const Interner *positions, double size, const Headcount *starts);

// Each of these positions led to a new one.
void refuse_endless(Walk *walk, const Interner *trail);

// Each of so many starts has a step of this size.
void refuse_steps(Walk *walk, double starts, const StepSize *step);

// Each of the queue's waiting positions has so many outcomes.
void refuse_outcomes(Walk *walk, Queue queue, double outcomes);
