// Looks far ahead of a walk that is under way, and halts it if it is sure to pass a limit.
#pragma once

#include "runner/solve/walk/walk.h"

// Called before each position is entered. The second queue is all zeros, unless the position lies within the current
// state's step.
void walk_scout(Walk *walk, Queue states, Queue within_step);

// Likewise where the states are not the stepper's own positions, and no step is under way. The caller also holds the
// reviews that are due.
void walk_scout_states(Walk *walk, Queue states);

static inline bool walk_is_due_for_review(const Walk *walk, const Interner *states) {
    return walk->review_at > 0 && interner_count(states) >= walk->review_at && walk_going(walk);
}

// From an even sample of the first `review_at` states, of this size, sees whether there is room for those.
enum { REVIEWED_STATES = 500 };
void walk_review(Walk *walk, const Interner *sample);

// Likewise for a walk that may leave out play with this chance in all, and has found so many positions.
void walk_scout_likeliest(Walk *walk, int positions, double neglect);

// Before all the steps are played one by one, when those so far have had this many transitions each.
void walk_scout_work(Walk *walk, double transitions);
