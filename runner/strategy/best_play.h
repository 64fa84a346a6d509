// The best play in a graph, if every seat could see the whole position.
#pragma once

#include "runner/strategy/gains.h"

typedef struct {
    const Graph *graph;
    const Gains *gains;
    int *choices;   // by node: an action
    double *values; // by node and side: what is still to be gained under those choices
    bool *is_good;  // by edge of a decision: it is among the best, and nears the end
    bool settled;   // no side can gain by choosing otherwise
} BestPlay;

// Why there is no best play.
typedef struct {
    enum {
        OBSTACLE_NONE,
        OBSTACLE_UNBOUNDED,    // a side can go round for ever, and gain each time
        OBSTACLE_NEVER_ENDING, // a side does strictly better by never ending the game
        OBSTACLE_TOO_HARD,
        OBSTACLE_CANCELLED,
    } kind;
    int node; // a decision of that side, for the first two
} Obstacle;

// The game must be able to end from every node.
Obstacle best_play_find(BestPlay *play, const Graph *graph, const Gains *gains, Monitor *monitor);
void best_play_clear(BestPlay *play);

// Sets the values anew after choices were changed, and each side's gap: what its best response to the others gains.
Obstacle best_play_measure(BestPlay *play, Monitor *monitor, double *gaps);

static inline double best_play_edge_value(const BestPlay *play, const Edge *edge, int side) {
    return gains_of(play->gains, edge)[side] +
           (edge->to == CHAIN_END ? 0 : play->values[(size_t)edge->to * play->gains->sides + side]);
}
