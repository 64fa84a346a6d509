#include "runner/solve/graph/play_chain.h"

#include "runner/solve/answers/endless.h"
#include "runner/solve/answers/visits.h"

#include <math.h>

// It borrows the graph's rewards, and is in doubles alone.
typedef struct {
    Chain chain;
    Components components;
} PlayChain;

static PlayChain play_chain_new(const BestPlay *play, double slip) {
    const Graph *graph = play->graph;
    GArray *starts = g_array_new(false, false, sizeof(guint)), *edges = g_array_new(false, false, sizeof(Edge)),
           *reals = g_array_copy(graph->chain->reals);
    int slipping = (int)g_array_append_val(reals, slip)->len - 1;
    for (int node = 0; node < graph_size(graph); node++) {
        g_array_append_val(starts, edges->len);
        const Edge *own = chain_edges(graph->chain, node);
        if (!graph_node(graph, node)->seat) {
            g_array_append_vals(edges, own, (guint)graph_edge_count(graph, node));
            continue;
        }
        g_array_append_vals(edges, own + play->choices[node], 1);
        for (int action = 0; slip > 0 && action < graph_edge_count(graph, node); action++)
            if (action != play->choices[node])
                g_array_append_vals(edges, &(Edge){own[action].to, slipping, NO_REWARDS}, 1);
    }
    Chain chain = {g_array_append_val(starts, edges->len), edges, NULL, reals, NULL, graph->chain->rewards};
    return (PlayChain){chain, components_find(&chain)};
}

static void play_chain_clear(PlayChain *played) {
    g_array_unref(played->chain.starts);
    g_array_unref(played->chain.edges);
    g_array_unref(played->chain.reals);
    components_clear(&played->components);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlayChain, play_chain_clear)

double *best_play_visits(const BestPlay *play, double slip, Monitor *monitor) {
    g_auto(PlayChain) played = play_chain_new(play, slip);
    g_autofree bool *is_endless = chain_cut_endless(&played.chain, &played.components);
    double *visits = chain_real_visits(&played.chain, &played.components, monitor);
    for (int node = 0; visits && is_endless && node < graph_size(play->graph); node++)
        if (is_endless[node]) visits[node] = INFINITY;
    return visits;
}

int best_play_find_endless(const BestPlay *play) {
    if (!play->idles) return NO_NODE_FOUND;
    g_auto(PlayChain) played = play_chain_new(play, 0);
    for (int nth = 0; nth < played.components.count; nth++) {
        Component component = components_at(&played.components, &played.chain, nth);
        if (!component_can_be_left(&component)) return graph_example_of(play->graph, &component);
    }
    return NO_NODE_FOUND;
}
