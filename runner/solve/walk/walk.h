// What every walk over a game's positions needs: the limits, the progress, and a quick refusal of a hopeless game.
#pragma once

#include "runner/solve/model/chain_builder.h"
#include "runner/solve/model/monitor.h"

enum { GAME_START = -1 };

// Work is counted in Lua's instructions. Writing a position and reading it again takes as long as this many.
enum { INSTRUCTIONS_FOR_A_BYTE = 3 };

// The cost of some transitions.
typedef struct {
    int64_t plays, instructions;
    int64_t setup; // the instructions of a position's first two, which may do what the others need not do again
} Meter;

typedef struct {
    Stepper *stepper;
    int64_t most_states; // `limits: states`
    Monitor *monitor;
    Halt *halt;
    const char *advice; // what else to do about a game that is too large; may be empty
    bool by_steps;      // the positions within a step are forgotten after it, so they do not count as states
    int64_t entered;    // positions
    int64_t outcomes, earlier_outcomes;          // of the last one, and of all before it
    bool has_counted_states, has_counted_a_step; // by a census
    bool has_run_ahead, has_run_through_a_step;
    bool keeps_every_edge; // of each start's tape, and not only of those that differ
    bool could_be_open;    // it would go by steps if the game were declared so
    const char *obstacle;  // why it does not, though the game is, and the cure; or NULL
    bool could_neglect;    // its rarest play, if it were allowed to
    const Game *game;      // if it seeks the best play of one, for which loops of chance are folded away
    bool plays_every_step; // by steps, and it is settled that they are not shared
    int64_t census_at;     // if above 0: so many states are worth one
    int64_t review_at;     // if above 0: so many states may be all that there is room for
    int64_t outcomes_before_step;
    Meter first_plays, meter; // the second is of the last position
    bool meters_all;

    Position position; // the last that was entered; with no bytes for the start of the game
    enum { OUTCOMES_SIMPLE, OUTCOMES_MIXED, OUTCOMES_SPREAD, OUTCOMES_RECORDED } way; // in which its transitions come
    char *recorded_decision, *unread, *recording_end;                                 // the first is NULL if it is none
} Walk;

// For another thread, with these three of its own. It looks ahead only within a step.
Walk walk_for_helper(const Walk *walk, Stepper *stepper, Monitor *monitor, Halt *halt);

// The limit on all but states: the positions within a step, or a call's outcomes.
int64_t walk_allowance(const Walk *walk);
int64_t walk_bytes_allowed(const Walk *walk);

int64_t walk_step_bytes_allowed(const Walk *walk);
int64_t walk_edges_allowed(const Walk *walk);
double walk_transitions_allowed(const Walk *walk);
double walk_instructions_allowed(const Walk *walk);

bool walk_is_metering(const Walk *walk); // so that the next position must be played by its own stepper

// What the last position's transitions have taken so far, if they were metered.
double walk_instructions(const Walk *walk);

// How many of this game's transitions, going by its first few, are as much work as so many ordinary ones. The same on
// any machine and any number of threads.
int64_t walk_scale(const Walk *walk, int64_t transitions);
bool walk_is_heavy(const Walk *walk);

static inline bool walk_going(const Walk *walk) { return walk->halt->kind == HALT_NONE; }

// An earlier halt stays.
static inline void walk_halt_if_cancelled(Walk *walk) {
    if (walk_going(walk) && !monitor_going(walk->monitor)) *walk->halt = (Halt){HALT_CANCELLED};
}

static inline Position position_at(const Interner *positions, int number) {
    Position position;
    position.bytes = interner_bytes(positions, number, &position.size);
    return position;
}

// Turns to one of these positions, or to GAME_START.
void walk_enter(Walk *walk, const Interner *positions, int number);

// Likewise for a look ahead, which is not counted. NULL is the start of the game.
void walk_turn_to(Walk *walk, const Position *position);

// As walk_enter, where the position has been played already. The recording has its decision, if any, and its
// transitions.
void walk_enter_recorded(Walk *walk, Position position, bool is_decision, char *recording, char *end);

// Brings the stepper to where the walk is, so that it can describe that.
void walk_catch_up(Walk *walk);

// As the stepper's, and false if it has none.
bool walk_decision(const Walk *walk, Decision *decision);

// As the stepper's `next`, and halts if the monitor is cancelled.
bool walk_next(Walk *walk, Transition *transition);

// What a walk holds.
typedef struct {
    const Interner *states;
    const Interner *within_step; // or NULL
    const ChainBuilder *builder;
    size_t other_bytes;
    size_t step_bytes, step_edges; // of tapes and their leaves; the edges only if the walk keeps every one
} Holdings;

// Halts the walk, and gives false, if it holds more than the limit allows.
bool walk_admit(Walk *walk, Holdings holdings);

// Whether walk_admit is due in the middle of a position, since it has so many transitions.
static inline bool walk_is_long(const Walk *walk) { return walk->outcomes % 1024 == 0; }

// Positions in the order in which they are entered, and how far that has come.
typedef struct {
    const Interner *positions;
    int current;
} Queue;
