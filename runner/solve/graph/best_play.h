// The best play in a graph, if every seat could see the whole position.
#pragma once

#include "runner/solve/graph/gains.h"

#include <math.h>

typedef struct {
    const Graph *graph;
    const Gains *gains;
    int *choices;   // by node: an action
    double *values; // by node and side: what is still to be gained under those choices
    bool *is_good;  // by edge of a decision: it is among the best, and nears the end
    bool settled;   // no side can gain by choosing otherwise
    bool idles;     // somewhere the choices go round for ever
} BestPlay;

// Why there is no best play.
typedef struct {
    enum {
        OBSTACLE_NONE,
        OBSTACLE_UNBOUNDED,    // a side can go round for ever, and gain each time
        OBSTACLE_NEVER_ENDING, // a side does better by never ending the game, on rounds that gain and lose in turn
        OBSTACLE_TRAP, // the aim has no bound in a part of the game that cannot be left, and play does not avoid it
        OBSTACLE_TOO_HARD,
        OBSTACLE_CANCELLED,
    } kind;
    int node; // a decision of that side, or a node in the trap
} Obstacle;

Obstacle best_play_find(BestPlay *play, const Graph *graph, const Gains *gains, Monitor *monitor);
void best_play_clear(BestPlay *play);

// Sets the values anew after choices were changed, and each side's gap: what its best response to the others gains.
Obstacle best_play_measure(BestPlay *play, Monitor *monitor, double *gaps);

static inline double best_play_edge_value(const BestPlay *play, const Edge *edge, int side) {
    return gains_of(play->gains, edge)[side] +
           (edge->to == CHAIN_END ? 0 : play->values[(size_t)edge->to * play->gains->sides + side]);
}

// Whether play may go on from there for ever, whatever the seats do, at a cost with no bound. Its values are not
// finite.
static inline bool best_play_is_doomed(const BestPlay *play, int node) {
    return !isfinite(play->values[(size_t)node * play->gains->sides]);
}
