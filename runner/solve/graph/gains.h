// What each edge of a graph is worth to those who decide. More is always better here, also where the aim is `min`.
//
// Where a game can be drawn, gains are counted from the draw: a win is worth its share less the draw's. So a draw adds
// nothing, and nor does endless play.
#pragma once

#include "runner/solve/graph/graph.h"
#include "runner/solve/steps/steps.h"

#include <math.h>

// A *side* is a seat that decides, or all of them where they share the aim.
typedef struct {
    int sides;
    int side_of[MAX_PLAYERS + 1]; // by seat
    double *amounts;              // by list of rewards, and then by side
    // By side: the size of amounts that can cancel each other, against which rounding must be measured; else 0.
    double cancelling[MAX_PLAYERS];
    bool opposed;       // there are two sides, and their totals add up to the same in every game
    double draw;        // what gains are counted from
    bool *is_undecided; // by node: the draw is still to be had. NULL where that is worth nothing.
    // A second win can follow later in a game. The amounts are then right only for a graph that marks it; see
    // first_win.h.
    bool wins_repeat;
    int seat_of[MAX_PLAYERS]; // by side: one of its seats, or 0 if nobody decides
    double total;             // of opposed sides, in gains for steps: what their gains from any position add up to
    int priced;               // the lists that have amounts
} Gains;

// False, with the halt set, if the game's rewards give its seats no aim.
bool gains_find(Gains *gains, const Graph *graph, const Plan *plan, const Monitor *monitor, Halt *halt);
void gains_clear(Gains *gains);

// Likewise, and false with no halt where it takes more than a position to tell whether a draw is still to be had.
bool gains_find_for_steps(Gains *gains, const Steps *steps, const Plan *plan, Halt *halt);

// Adds the amounts of those of the chain's lists that have none yet.
void gains_price_lists(Gains *gains, const Chain *chain, const Plan *plan);

// A copy with nothing that goes by lists or by nodes.
static inline Gains gains_without_amounts(const Gains *gains) {
    Gains copy = *gains;
    copy.amounts = NULL;
    copy.is_undecided = NULL;
    copy.priced = 0;
    return copy;
}

// Values that differ by no more than this are equal.
static inline double gains_tolerance(const Gains *gains, int side, double value) {
    return 1e-12 * (fabs(value) + gains->cancelling[side]);
}

static inline const double *gains_of(const Gains *gains, const Edge *edge) {
    return gains->amounts + (size_t)edge->rewards * gains->sides;
}

// What a value at this node is counted from.
static inline double gains_base(const Gains *gains, int node) {
    return gains->is_undecided && gains->is_undecided[node] ? gains->draw : 0;
}
