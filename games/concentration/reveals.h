// Every way in which perfect bots can work through a shuffled deck, as a graph with a layer for each card shown.
//
// A state is how many groups have each number of unseen cards, and whether a move is half made. It says nothing of
// seats or scores, which the solver carries along the edges.
#pragma once

#include "games/concentration/concentration.h"

// Showing one new card.
typedef struct {
    int from, to;  // states of this layer and the next
    uint16_t ways; // how many of the unseen cards lead there
    bool miss : 1; // the move fails, and the turn ends
    bool pair : 1; // a pair is taken; after a miss, by the next player
    bool lucky : 1;
} Reveal;

typedef struct {
    GArray *pairs;   // of int: the pairs taken so far, by state
    GArray *reveals; // of Reveal; none in the last layer
} Layer;

typedef struct {
    int cards;
    Layer *layers; // one more than there are cards
} Reveals;

// NULL if there are more states than the limit, or the answers are cancelled.
Reveals *reveals_new(const Concentration *game, int64_t state_limit, const Answers *answers);
void reveals_free(Reveals *reveals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reveals, reveals_free)
