// A game as solvers see it: positions, and the transitions that lead on from each.
//
// A position is a string of bytes that holds all that the game's future depends on. So positions can be copied, and
// two with equal bytes may be merged. Only the stepper that made the bytes can read them.
#pragma once

#include "runner/base/exact.h"
#include "runner/engine/grid.h"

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
} Transition;

// Why a game could not be explored to its end.
typedef struct {
    enum {
        HALT_NONE,
        HALT_FAULT,    // the game is broken
        HALT_DECLINED, // it is sound, but cannot be solved
        HALT_CANCELLED,
    } kind;
    char *message;
} Halt;

static inline void halt_clear(Halt *halt) { g_clear_pointer(&halt->message, g_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Halt, halt_clear)

typedef struct Stepper Stepper;
struct Stepper {
    // Turns to a position, or to the game's start for NULL. The bytes are aligned for 64-bit values, and stay good
    // until the next call. Transitions of the last position that were not asked for are dropped.
    void (*enter)(Stepper *stepper, const Position *position);
    // Gives the position's transitions one by one, in a fixed order. False after the last, or with `halt` set.
    bool (*next)(Stepper *stepper, Transition *transition, Halt *halt);
    void (*free)(Stepper *stepper);
};

static inline void stepper_free(Stepper *stepper) { stepper->free(stepper); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stepper, stepper_free)

// Steps through a plan's rules, from one call of table_at to the next. `wanted` is as in a Table, and may be NULL.
Stepper *rules_stepper_new(const Plan *plan, const bool *wanted);
