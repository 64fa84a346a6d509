// Plays random games, to tell long before a walk could that there are too many states.
#pragma once

#include "runner/solve/walk/room.h"

typedef struct {
    enum {
        COUNT_POSITIONS,
        COUNT_STARTS,
        COUNT_LIKELY,   // the positions of games that go by their real chances; the stepper must be able to wander
        COUNT_ONE_STEP, // the positions within the step from `start`
        COUNT_SHARED, // "excess" here means that different starts hardly ever come to the same position in their steps
    } kind;
    int64_t most;
    const Position *start; // NULL for the start of the game
} Scope;

typedef struct {
    // There are surely more than there is room for. It says so of a game that has no more with a chance below 1e-6, and
    // for any one game it always says the same.
    bool is_excess;
    double size; // a guess, which is mostly too low
    Interner *met;
    Room room; // only a guess, unless there is an excess
} Headcount;

Headcount census_take(Walk *walk, Scope scope);
static inline void headcount_clear(Headcount *count) { g_clear_pointer(&count->met, interner_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Headcount, headcount_clear)
