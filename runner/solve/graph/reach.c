#include "runner/solve/graph/reach.h"

Reach reach_new(const Graph *graph) {
    int end = graph_size(graph);
    Reach reach = {graph, g_new0(guint, end + 2), g_new0(Inlet, graph->chain->edges->len)};
    for (int node = 0; node < end; node++)
        FOR_EDGES (edge, graph->chain, node) reach.starts[graph_target(graph, edge)]++;
    for (int node = 0; node <= end; node++) reach.starts[node + 1] += reach.starts[node];
    for (int node = 0; node < end; node++)
        FOR_EDGES (edge, graph->chain, node)
            reach.inlets[--reach.starts[graph_target(graph, edge)]] = (Inlet){node, graph_edge_number(graph, edge)};
    return reach;
}

void reach_clear(Reach *reach) {
    g_free(reach->starts);
    g_free(reach->inlets);
}

static bool is_usable(const bool *usable, guint edge) { return !usable || usable[edge]; }

// Takes nodes out of a set until play can stay in it: by some action at a decision, and by every outcome of chance.
static void shrink(const Reach *reach, const bool *usable, bool *is_inside) {
    const Graph *graph = reach->graph;
    int end = graph_size(graph), queued = 0;
    g_autofree int *ways = g_new0(int, end), *queue = g_new(int, end);
    for (int node = 0; node < end; node++) {
        if (!is_inside[node]) continue;
        FOR_EDGES (edge, graph->chain, node)
            ways[node] += is_usable(usable, graph_edge_number(graph, edge)) && is_inside[graph_target(graph, edge)];
        if (!graph_node(graph, node)->seat) ways[node] = ways[node] == graph_edge_count(graph, node);
        if (!ways[node]) queue[queued++] = node;
    }
    for (int done = 0; done < queued; done++) {
        int node = queue[done];
        is_inside[node] = false;
        for (guint at = reach->starts[node]; at < reach->starts[node + 1]; at++) {
            const Inlet *inlet = &reach->inlets[at];
            if (is_usable(usable, inlet->edge) && --ways[inlet->from] == 0) queue[queued++] = inlet->from;
        }
    }
}

static bool *every_node(const Graph *graph) {
    size_t count = (size_t)graph_size(graph) + 1;
    return memset(g_new(bool, count), true, count);
}

bool *reach_for_ever(const Reach *reach, const bool *usable) {
    bool *is_inside = every_node(reach->graph);
    is_inside[graph_size(reach->graph)] = false;
    shrink(reach, usable, is_inside);
    return is_inside;
}

// Ranks the nodes of a set that have any way to the end or to a goal.
static void rank_within(const Reach *reach, const bool *usable, const bool *goals, const bool *is_inside, int *ranks) {
    int end = graph_size(reach->graph), queued = 0;
    g_autofree int *queue = g_new(int, end + 1);
    for (int node = 0; node <= end; node++) {
        ranks[node] = node == end || (goals && goals[node]) ? 0 : OUT_OF_REACH;
        if (ranks[node] == 0) queue[queued++] = node;
    }
    for (int done = 0; done < queued; done++)
        for (guint at = reach->starts[queue[done]]; at < reach->starts[queue[done] + 1]; at++) {
            const Inlet *inlet = &reach->inlets[at];
            if (!is_usable(usable, inlet->edge) || !is_inside[inlet->from] || ranks[inlet->from] != OUT_OF_REACH)
                continue;
            ranks[inlet->from] = ranks[queue[done]] + 1;
            queue[queued++] = inlet->from;
        }
}

// A way is sure only if chance cannot turn it to a node that has none, so the set shrinks until all of it is ranked.
int *reach_rank(const Reach *reach, const bool *usable, const bool *goals) {
    int end = graph_size(reach->graph), *ranks = g_new(int, end + 1);
    g_autofree bool *is_inside = every_node(reach->graph);
    while (true) {
        rank_within(reach, usable, goals, is_inside, ranks);
        bool has_shrunk = false;
        for (int node = 0; node < end; node++) {
            has_shrunk |= is_inside[node] && ranks[node] == OUT_OF_REACH;
            is_inside[node] = ranks[node] != OUT_OF_REACH;
        }
        if (!has_shrunk) return ranks;
        shrink(reach, usable, is_inside);
    }
}
