// The best play in one loop of a graph, once all that comes after it is known.
#pragma once

#include "runner/solve/graph/subgame.h"

// For one thread.
typedef struct {
    BestPlay *play;
    Monitor *monitor;
    uint64_t free_sides; // a bit for each that may choose
    bool is_first;       // there are no choices to start from, and the good edges are to be marked
    Subgame subgame;
    Obstacle obstacle;
    bool is_unsettled, idles; // in some loop that it has solved
} Solver;

static inline bool is_free(const Solver *solver, int side) { return side != NO_SIDE && solver->free_sides >> side & 1; }

// Sets the choices and the values of the loop's nodes, or meets an obstacle and changes nothing. It spends the
// subgame's budget.
Obstacle loop_play_find(Solver *solver, const Component *component);
