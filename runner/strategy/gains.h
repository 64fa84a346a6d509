// What each edge of a graph is worth to those who decide. More is always better here, also where the aim is `min`.
#pragma once

#include "runner/strategy/graph.h"

// A *side* is a seat that decides, or all of them where they share the aim.
typedef struct {
    int sides;
    int side_of[MAX_PLAYERS + 1]; // by seat
    double *amounts;              // by list of rewards, and then by side
    // By side: the size of amounts that can cancel each other, against which rounding must be measured; else 0.
    double cancelling[MAX_PLAYERS];
    bool opposed; // there are two sides, and their totals add up to the same in every game
} Gains;

// False, with the halt set, if the game's rewards give its seats no aim.
bool gains_find(Gains *gains, const Graph *graph, const Plan *plan, Halt *halt);
void gains_clear(Gains *gains);

static inline const double *gains_of(const Gains *gains, const Edge *edge) {
    return gains->amounts + (size_t)edge->rewards * gains->sides;
}

// Whether a game of several players for `win` can end with no winner.
bool graph_can_lack_winner(const Graph *graph, const Plan *plan);
