// A game as solvers see it: positions, and the transitions that lead on from each.
//
// A position is a string of bytes that holds all that the game's future depends on. So positions can be copied, and
// two with equal bytes may be merged. Only the stepper that made the bytes can read them.
#pragma once

#include "runner/base/exact.h"
#include "runner/solve/model/monitor.h"
#include "runner/table/grid.h"

typedef struct {
    const void *bytes;
    size_t size;
} Position;

// What is added to a series: `amount` + `inexact`. An observation adds its value to SERIES_SUM and 1 to SERIES_COUNT,
// and where its distribution is wanted, 1 to that value of SERIES_DISTRIBUTION.
typedef struct {
    Key key;
    Ratio amount;
    double inexact; // the part that is no simple fraction; mostly 0
} Reward;

static inline double reward_real(const Reward *reward) { return ratio_real(reward->amount) + reward->inexact; }

// An event that seats are shown. Equal events have equal bytes.
typedef struct {
    uint64_t seats; // a bit for each that sees it
    const void *bytes;
    size_t size;
} Sighting;

// What it points to is good until the stepper is next called.
typedef struct {
    bool ends_game;
    Position to; // unless it ends the game
    // The chance is `small_chance`, which need not be in lowest terms, unless it is too large for 64 bits.
    enum { CHANCE_SMALL, CHANCE_LARGE } chance_size;
    Ratio small_chance;
    mpq_srcptr large_chance;
    bool inexact;          // the chance rests on a number that is no simple fraction
    const Reward *rewards; // by ascending key
    size_t reward_count;
    // `to` lies in the same step of the game as the position that was entered. Such positions are merged only with
    // others of that step, and do not count against `limits: states`.
    bool within_step;
    // If just one chance event was decided on the way: how many outcomes that has, of which `skip` can pass over some.
    // Else, or where the stepper does not tell, 0.
    int outcomes;
    int instructions; // of the game's script and its bots, if the stepper `is_metered` and can tell; else 0
    // Only from a stepper that stops at decisions:
    int action;                // the one taken, by its place among the legal ones, if this leaves a decision
    const Sighting *sightings; // in the order in which they were shown
    size_t sighting_count;
} Transition;

// A position at which a seat must choose. What it points to is good until the next position is entered.
typedef struct {
    int seat;
    int action_count;
    enum {
        DECIDER_CALLER, // there is one transition for each action, in order, with chance 1
        DECIDER_BOT,    // the transitions are the bot's choices, with their chances
    } decider;
    // What the seat is shown, with its legal actions. Two decisions look alike if these bytes are equal.
    const void *view;
    size_t view_size;
    // The position's first bytes are the game's, and the rest are the bots' memories. Those first bytes are the whole
    // of the same position in a stepper whose seats are all left to the caller.
    size_t game_size;
} Decision;

// What a stepper can put into words about the position that was entered.
typedef enum {
    DESCRIBE_VIEW,     // of a decision, as a JSON object
    DESCRIBE_ACTION,   // one of a decision's, as JSON: a number or a text
    DESCRIBE_SIGHTING, // one of the last transition's, as JSON
    DESCRIBE_POSITION, // the state and the live locals, as a JSON object
} Subject;

typedef struct {
    char *cause;      // such as "the local `points` (pig.lua:12)", to free; or NULL
    const char *cure; // or NULL
} Blame;

typedef struct Guide Guide;
typedef struct Sharer Sharer;
typedef struct Spread Spread;

typedef struct Stepper Stepper;
struct Stepper {
    // Turns to a position, or to the game's start for NULL. The bytes are aligned for 64-bit values, and stay good
    // until the next call. Transitions of the last position that were not asked for are dropped.
    void (*enter)(Stepper *stepper, const Position *position);
    // Gives the position's transitions one by one, in a fixed order. False after the last, or with `halt` set.
    bool (*next)(Stepper *stepper, Transition *transition, Halt *halt);
    // Whether the position that was entered is a decision. NULL in a stepper that stops at none.
    bool (*decision)(Stepper *stepper, Decision *decision);
    // `nth` tells which action or sighting. NULL in a stepper that stops at no decisions.
    char *(*describe)(Stepper *stepper, Subject subject, int nth);
    // Names what makes the positions many, from a sample of them. NULL in a stepper that cannot tell.
    Blame (*blame)(Stepper *stepper, const Position *sample, size_t count);
    void (*free)(Stepper *stepper);
    // Optional. Passes over this many of the actions that are left to the caller, or of the outcomes of the position's
    // first chance event, without playing them. At least one must remain.
    void (*skip)(Stepper *stepper, int count);
    // Optional: another stepper with the same positions, for another thread. Its caller has the same wishes.
    Stepper *(*copy)(const Stepper *stepper);
    // Optional: one that does not keep the state in its positions; see sharer.h. NULL if it cannot be had.
    Sharer *(*share)(const Stepper *stepper);
    // Optional. Plays just one way on from the position, as the guide chooses (guide.h), and gives only where that
    // leads. It may be called again, but `next` may not. False if the game fails on the way, which `next` can tell of.
    bool (*wander)(Stepper *stepper, Guide *guide, Transition *transition);

    bool may_omit_views; // set by a caller that reads no decision's view, and no sighting
    bool is_metered;     // set by a caller that reads `instructions`; they are the same on every machine, but slow
    Spread *spread;      // a walk's, once it needs one; see spread.h
};

void spread_free(Spread *spread);

static inline void stepper_free(Stepper *stepper) {
    g_clear_pointer(&stepper->spread, spread_free);
    stepper->free(stepper);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stepper, stepper_free)

// Steps through a plan's rules, from one call of table_at to the next. `wanted` is as in a Table, and may be NULL.
Stepper *rules_stepper_new(const Plan *plan, const bool *wanted);
