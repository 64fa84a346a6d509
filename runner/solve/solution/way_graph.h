// The positions that an oracle has just explored, in the order of play. Chance may go round in loops among them.
#pragma once

#include "runner/solve/equations/loops.h"
#include "runner/solve/model/components.h"

enum { NO_NODE = -1 };

typedef struct {
    int to; // a node; or NO_NODE if it leaves the step
    double chance;
} Way;

// The nodes from `first` on. None before them leads to them.
typedef struct {
    int first;
    GArray *firsts; // of guint, by those and one more
    GArray *all;    // of Way
    GArray *order;  // of int: each node comes before those that it leads to, outside its own loop
    GArray *places; // of int, by those nodes; in the order, if there are loops
    GArray *loops;  // of Stretch, in order
} WayGraph;

typedef struct {
    int first, size; // in the order
} Stretch;

WayGraph way_graph_new(void);
void way_graph_clear(WayGraph *ways);
void way_graph_begin(WayGraph *ways, int first);

// The ways of a node run up to those of the next.
static inline Way *first_way(const WayGraph *ways, int node) {
    return &g_array_index(ways->all, Way, g_array_index(ways->firsts, guint, node - ways->first));
}

static inline int way_graph_node_at(const WayGraph *ways, int place) { return g_array_index(ways->order, int, place); }

// Fills the order and the loops. A loop's members go by the bytes of their positions, so that its sums do not depend on
// where it was entered.
void way_graph_sort(WayGraph *ways, const Interner *positions);

// As loop_values, by the members' order.
bool way_graph_loop_values(const WayGraph *ways, Stretch loop, double *values, int columns);

// Takes how often play begins at each node, and leaves how often it comes there. False if that is too much work.
bool way_graph_spread(const WayGraph *ways, double *reached);
