// Each of these halts a walk that is too large, with its rough size, the cause and the cure.
#pragma once

#include "runner/solve/walk/census.h"
#include "runner/solve/walk/step_size.h"

// The walk holds these, which are too many or take too much room.
void refuse_holdings(Walk *walk, const Interner *positions, bool is_one_step);

// A census has found an excess.
void refuse_headcount(Walk *walk, const Headcount *count, bool is_one_step);

// Likewise for a walk that keeps every position, where the starts alone may be few enough.
void refuse_whole_graph(Walk *walk, const Headcount *positions, const Headcount *starts);

// There are so many states like these, which is more than there is room for.
void refuse_load(Walk *walk, const Interner *states, double size, Room room);

// Each of these positions led to a new one.
void refuse_endless(Walk *walk, const Interner *trail);

// Each of the queue's waiting positions has so many outcomes.
void refuse_outcomes(Walk *walk, Queue queue, double outcomes);

// Each of the outcomes of the position at hand takes so many instructions.
void refuse_slow_call(Walk *walk, int outcomes, double instructions);
