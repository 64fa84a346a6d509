// Tells from the states of random games whether there are more states than some limit.
#pragma once

#include "runner/solve/model/stepper.h"

#include "games/core/interner.h"

// A count strays as far from its mean as a proof asks with a chance of at most e to the minus this.
enum { SURE = 22 };

typedef struct Meetings Meetings;

// For games of at most this length. The states are numbered in `met`, which must be empty and stays the caller's.
Meetings *meetings_new(Interner *met, int length, int64_t limit);
void meetings_free(Meetings *meetings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Meetings, meetings_free)

void meetings_set_limit(Meetings *meetings, int64_t limit);

// How many states of the next game are wanted; 0 once no more games can prove anything.
int meetings_wanted_length(const Meetings *meetings);

// The state at this depth of a game, from 0. Where its first visitor comes to it again, that does not count.
void meetings_note(Meetings *meetings, Position state, int depth, int visitor);

// Whether there are surely more states than the limit. If not, it gives up what will hardly be proved before the games
// are `growth` times as many, which may be infinite; and, where it `has_other_ways`, what will be slow to prove.
bool meetings_prove_excess(Meetings *meetings, double growth, bool has_other_ways);

// How many states there would be if all came up equally often. They never do, so this is mostly too low.
typedef struct {
    double size;
    double hoped; // the same, but without allowing for a meeting that is just about to come
} Guess;

Guess meetings_guess(const Meetings *meetings);
