// One component of a graph, copied out so that it can be gone through many times. All that comes after it is known, and
// is counted into the gain of each move that leaves it.
#pragma once

#include "runner/solve/equations/loops.h"
#include "runner/solve/graph/best_play.h"

#include <math.h>

enum { NO_SIDE = -1 };

typedef struct {
    int node;
    int side;    // that chooses, or NO_SIDE
    guint first; // of its moves, which run up to the next member's first
    int choice;  // an action
} Member;

typedef struct {
    int to; // a member, or the subgame's size for leaving it
    double chance;
} Move;

// A member comes after those that it leads to, as far as the loop allows. So values settle in few sweeps, and
// elimination fills in little.
typedef struct {
    const Graph *graph;
    const Gains *gains;
    int size, sides;
    Member *members; // and one more
    Move *moves;
    double *move_gains; // by move and side
    double *values;     // by member and side, and zeros for leaving
    bool *is_idle;      // by member, as of the last subgame_find_idle
    double noise;       // how far the values may be off beyond rounding
    Loop loop;
    LoopBudget *budget;
    int *member_of; // by the number that a member has in the component
    size_t member_room, move_room;
} Subgame;

Subgame subgame_new(const Graph *graph, const Gains *gains); // with no budget yet
void subgame_clear(Subgame *subgame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subgame, subgame_clear)

// Turns to a component. A move to a doomed node leaves it, and so does any move from one.
void subgame_load(Subgame *subgame, const Component *component, const BestPlay *play);

// Sets the values that the choices lead to. From every member they must be able to leave, or to come to an idle one.
// False if it is too much work.
bool subgame_evaluate(Subgame *subgame);

static inline double *subgame_value(const Subgame *subgame, int member, int side) {
    return &subgame->values[(size_t)member * subgame->sides + side];
}

static inline double subgame_move_value(const Subgame *subgame, guint move, int side) {
    return subgame->move_gains[(size_t)move * subgame->sides + side] +
           *subgame_value(subgame, subgame->moves[move].to, side);
}

static inline double subgame_tolerance(const Subgame *subgame, int side, double value) {
    return gains_tolerance(subgame->gains, side, value) + subgame->noise;
}

// Whether a move of a member that chooses is as good as the one that it has chosen.
static inline bool subgame_is_tied(const Subgame *subgame, const Member *member, guint move) {
    double chosen = subgame_move_value(subgame, member->first + member->choice, member->side);
    return subgame_move_value(subgame, move, member->side) >= chosen - subgame_tolerance(subgame, member->side, chosen);
}

// The moves that play takes from a member, under its choice.
static inline guint member_first_played(const Member *member) {
    return member->first + (member->side == NO_SIDE ? 0 : member->choice);
}
static inline guint member_end_played(const Member *member) {
    return member->side == NO_SIDE ? member[1].first : member->first + member->choice + 1;
}

// Whether one of these sides, a bit for each, chooses at the member.
static inline bool member_is_of(const Member *member, uint64_t sides) {
    return member->side != NO_SIDE && sides >> member->side & 1;
}

static inline bool subgame_move_is_doomed(const Subgame *subgame, guint move) {
    return !isfinite(subgame->move_gains[(size_t)move * subgame->sides]);
}

// Whether it stays in the subgame, and is worth nothing to any side.
bool subgame_move_idles(const Subgame *subgame, guint move);

// How the side that chooses at a member likes going on to the end, beside idling.
typedef enum { KEEN, INDIFFERENT, UNWILLING, WILLINGNESSES } Willingness;
Willingness subgame_willingness(const Subgame *subgame, int member);

typedef struct {
    guint move;
    int from;
} Arrival;

// The moves that lead to member M, or that leave for M = size, are those from starts[M] up to starts[M + 1].
typedef struct {
    guint *starts;
    Arrival *list;
} Arrivals;

Arrivals subgame_arrivals(const Subgame *subgame, const bool *is_listed); // by move
void arrivals_clear(Arrivals *arrivals);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arrivals, arrivals_clear)
