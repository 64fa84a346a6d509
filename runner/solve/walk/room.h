// The limits on memory and work may leave room for fewer states than `limits: states` does, where each takes much.
#pragma once

#include "runner/solve/walk/walk.h"

typedef enum {
    UNIT_POSITION,    // with its own transitions
    UNIT_START,       // with its step, whose work may be shared
    UNIT_PLAIN_START, // with its step, which is played for it alone
} Unit;

typedef enum { LOAD_NONE, LOAD_BYTES, LOAD_TARGETS, LOAD_TRANSITIONS, LOAD_INSTRUCTIONS, LOADS } Load;

typedef struct {
    int64_t most;
    Unit unit;
    Load load;   // that leaves the least room; none if there is room for all that were asked about
    double each; // how much of it a state has
} Room;

static inline Unit walk_unit(const Walk *walk) {
    return !walk->by_steps ? UNIT_POSITION : walk->plays_every_step ? UNIT_PLAIN_START : UNIT_START;
}

// How many of `most` states there is room for, if they are like these. Both measure a few, of which there must be some.
// The first takes about so many instructions, and the second errs on the side of too much room.
Room room_guess(Walk *walk, const Interner *states, Unit unit, int64_t most, double instructions);
Room room_measure(Walk *walk, const Interner *states, Unit unit, int64_t most);
