// A game with its decisions left open: every position, whatever the seats choose, and the edges between them.
#pragma once

#include "runner/solve/model/components.h"
#include "runner/solve/walk/walk.h"

enum { NO_SEAT = 0 };

// A state of the chain. Node 0 is the start of the game.
typedef struct {
    int view;            // among the graph's views
    int game_size;       // as in Decision
    uint8_t seat;        // that chooses here, by one edge for each action; or NO_SEAT where chance does
    bool is_within_step; // as in the first transition that led to it
} GraphNode;

typedef struct {
    uint64_t seats;
    int64_t event; // among the graph's events
} Shown;

typedef struct {
    Chain *chain;
    Components components;
    GArray *nodes;
    Interner *positions; // node N is position N - 1
    Interner *views, *events;
    GPtrArray *event_texts; // JSON, by event
    Interner *labels;       // of edges: lists of Shown, after one entry that keeps the actions of a decision apart
    uint64_t deciders;      // a bit for each seat that ever chooses
} Graph;

#define TOO_LARGE_ADVICE "use the bot `learned` or `search`, which need no solution"

Graph *graph_new(void); // with no nodes, and no chain yet

// NULL, with the walk halted, if the game fails or is too large.
Graph *graph_explore(Walk *walk);
void graph_free(Graph *graph);
size_t graph_memory(const Graph *graph); // roughly, in bytes

static inline bool graph_has_loops(const Graph *graph) { return components_count_loops(&graph->components) > 0; }

// A node to name for a component: a decision, if it has one.
int graph_example_of(const Graph *graph, const Component *component);

static inline uint64_t seat_bit(int seat) { return UINT64_C(1) << (seat - 1); }

static inline int graph_size(const Graph *graph) { return (int)graph->nodes->len; }

static inline const GraphNode *graph_node(const Graph *graph, int node) {
    return &g_array_index(graph->nodes, GraphNode, node);
}

static inline int graph_edge_count(const Graph *graph, int node) {
    return (int)(chain_edges(graph->chain, node + 1) - chain_edges(graph->chain, node));
}

// The number of a node's first edge among all of the graph's.
static inline size_t graph_first_edge(const Graph *graph, int node) {
    return g_array_index(graph->chain->starts, guint, node);
}

static inline guint graph_edge_number(const Graph *graph, const Edge *edge) {
    return (guint)(edge - chain_edges(graph->chain, 0));
}

// A decision's position without the bots' memories.
static inline Position graph_game_position(const Graph *graph, int node) {
    return (Position){position_at(graph->positions, node - 1).bytes, (size_t)graph_node(graph, node)->game_size};
}

static inline const Shown *graph_shown(const Graph *graph, const Edge *edge, size_t *count) {
    const Shown *list = interner_bytes(graph->labels, chain_label(graph->chain, edge), count);
    *count = *count / sizeof *list - 1;
    return list + 1;
}
