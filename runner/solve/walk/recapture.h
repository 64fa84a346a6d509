// Tells from rounds of short random games how many states there are at least, however unevenly they come up. It also
// tells where the games of the next round should set out, so that they spread ever more evenly.
#pragma once

#include "runner/solve/model/stepper.h"

#include "games/core/interner.h"
#include "games/core/stream.h"

typedef struct Recapture Recapture;

// The states are numbered in `met`, which must be empty and stays the caller's.
Recapture *recapture_new(Interner *met);
void recapture_free(Recapture *recapture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recapture, recapture_free)

// The state at this depth of a game, from 0.
void recapture_note(Recapture *recapture, Position state, int depth);

typedef struct {
    double size; // a guess, which is mostly too low
    double sure; // if the games of the round were independent, and all played in the same way
} Population;

Population recapture_end_round(Recapture *recapture);

// A state of the earlier rounds, of which there must be some.
Position recapture_pick(const Recapture *recapture, Stream *stream);
