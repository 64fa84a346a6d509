// Where the seats can steer play in a graph if they all pull together, whatever the dice do.
#pragma once

#include "runner/solve/graph/graph.h"

enum { OUT_OF_REACH = INT32_MAX };

typedef struct {
    int from;
    guint edge; // among all of the graph's
} Inlet;

// The graph backwards. Here the end of the game is a node too, after the last.
typedef struct {
    const Graph *graph;
    guint *starts; // by node and one more: its first inlet
    Inlet *inlets;
} Reach;

Reach reach_new(const Graph *graph);
void reach_clear(Reach *reach);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reach, reach_clear)

static inline int graph_target(const Graph *graph, const Edge *edge) {
    return edge->to == CHAIN_END ? graph_size(graph) : edge->to;
}

// By node: whether play can go on from there for ever, on edges that are `usable` alone.
bool *reach_for_ever(const Reach *reach, const bool *usable);

// Ranks the nodes from which usable edges are sure to lead to the end, or to one of the optional `goals`. Any usable
// edges to lower ranks do that. The other nodes are OUT_OF_REACH. With no `usable`, every edge is.
int *reach_rank(const Reach *reach, const bool *usable, const bool *goals);
