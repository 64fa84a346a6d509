// Play *idles* where it goes on for ever and nobody gains or loses, which is worth 0. A node is *doomed* if, whatever
// the seats do, play may go on from there for ever without idling. The aim then has no bound.
#include "runner/solve/graph/traps.h"

#include "runner/solve/graph/reach.h"
#include "runner/solve/graph/subgame.h"

// By edge: whether it is worth nothing to any side from `first` up to `end`.
static bool *find_free_edges(const BestPlay *play, int first, int end) {
    const Chain *chain = play->graph->chain;
    bool *is_free = memset(g_new(bool, chain->edges->len), true, chain->edges->len);
    for (guint edge = 0; edge < chain->edges->len; edge++)
        for (int side = first; side < end; side++)
            is_free[edge] &= gains_of(play->gains, chain_edges(chain, 0) + edge)[side] == 0;
    return is_free;
}

// Gives the ranks, which leave out the doomed nodes.
static int *choose_safely(BestPlay *play, const Reach *reach) {
    const Graph *graph = play->graph;
    g_autofree bool *is_free = find_free_edges(play, 0, play->gains->sides), *can_idle = reach_for_ever(reach, is_free);
    int *ranks = reach_rank(reach, NULL, can_idle);
    for (int node = 0; node < graph_size(graph); node++) {
        if (!graph_node(graph, node)->seat || ranks[node] == OUT_OF_REACH) continue;
        FOR_EDGES (edge, graph->chain, node) {
            int to = graph_target(graph, edge);
            if (can_idle[node] ? is_free[graph_edge_number(graph, edge)] && can_idle[to] : ranks[to] < ranks[node])
                break;
            play->choices[node]++;
        }
    }
    return ranks;
}

// What doom comes to for a side: infinity of one sign, or NAN where the doomed loops both gain and lose.
static double worth_of_doom(const BestPlay *play, const int *ranks, int side) {
    const Graph *graph = play->graph;
    bool gains = false, loses = false;
    for (int nth = 0; nth < graph->components.count; nth++) {
        Component component = components_at(&graph->components, graph->chain, nth);
        for (const int *node = component.states; node < component.states + component.size; node++)
            FOR_EDGES (edge, graph->chain, *node) {
                if (ranks[*node] != OUT_OF_REACH || component_member(&component, edge) == component.size ||
                    ranks[edge->to] != OUT_OF_REACH)
                    continue;
                gains |= gains_of(play->gains, edge)[side] > 0;
                loses |= gains_of(play->gains, edge)[side] < 0;
            }
    }
    return gains == loses ? NAN : gains ? INFINITY : -INFINITY;
}

// A side that might idle while others go on gaining or losing is not worked out, and has NAN.
static void value_doom(BestPlay *play, const Reach *reach, const int *ranks, int side) {
    g_autofree bool *is_free = find_free_edges(play, side, side + 1), *can_idle = reach_for_ever(reach, is_free);
    g_autofree int *own_ranks = reach_rank(reach, NULL, can_idle);
    double worth = worth_of_doom(play, ranks, side);
    for (int node = 0; node < graph_size(play->graph); node++)
        if (ranks[node] == OUT_OF_REACH)
            play->values[(size_t)node * play->gains->sides + side] = own_ranks[node] == OUT_OF_REACH ? worth : NAN;
}

static bool is_doom_avoided(const BestPlay *play) {
    const Graph *graph = play->graph;
    for (int node = 0; node < graph_size(graph); node++) {
        int seat = graph_node(graph, node)->seat;
        if (!seat || best_play_is_doomed(play, node)) continue;
        FOR_EDGES (edge, graph->chain, node)
            if (!(best_play_edge_value(play, edge, play->gains->side_of[seat]) < INFINITY)) return false;
    }
    return !best_play_is_doomed(play, 0);
}

// Doom always ends in a component that nothing leads out of.
static int find_trap(const BestPlay *play) {
    const Graph *graph = play->graph;
    for (int nth = 0;; nth++) {
        Component component = components_at(&graph->components, graph->chain, nth);
        if (best_play_is_doomed(play, component.states[0]) && !component_can_be_left(&component))
            return graph_example_of(graph, &component);
    }
}

Obstacle traps_survey(BestPlay *play) {
    const Graph *graph = play->graph;
    g_auto(Reach) reach = reach_new(graph);
    g_autofree int *ranks = choose_safely(play, &reach);
    for (int side = 0; side < play->gains->sides; side++) value_doom(play, &reach, ranks, side);
    for (int node = 0; node < graph_size(graph); node++)
        if (ranks[node] == OUT_OF_REACH)
            memset(play->is_good + graph_first_edge(graph, node), true, (size_t)graph_edge_count(graph, node));
    return is_doom_avoided(play) ? (Obstacle){OBSTACLE_NONE} : (Obstacle){OBSTACLE_TRAP, find_trap(play)};
}

static bool changes_no_value(const BestPlay *play, int node, const Edge *edge) {
    for (int side = 0; side < play->gains->sides; side++) {
        double value = play->values[(size_t)node * play->gains->sides + side];
        if (!(fabs(best_play_edge_value(play, edge, side) - value) <= gains_tolerance(play->gains, side, value)))
            return false;
    }
    return true;
}

// A side with nothing to gain or lose need not make progress, so any equal action will do for it.
static void allow_equal_actions(const BestPlay *play, int node, bool *usable) {
    const Graph *graph = play->graph;
    int side = play->gains->side_of[graph_node(graph, node)->seat];
    double value = play->values[(size_t)node * play->gains->sides + side];
    bool is_indifferent = fabs(value) <= gains_tolerance(play->gains, side, value);
    FOR_EDGES (edge, graph->chain, node) {
        guint number = graph_edge_number(graph, edge);
        usable[number] |= (is_indifferent || play->is_good[number]) && changes_no_value(play, node, edge);
    }
}

void traps_prefer_endings(BestPlay *play) {
    const Graph *graph = play->graph;
    g_auto(Reach) reach = reach_new(graph);
    g_autofree bool *usable = g_new0(bool, graph->chain->edges->len);
    for (int node = 0; node < graph_size(graph); node++)
        for (int action = 0; action < graph_edge_count(graph, node); action++)
            usable[graph_first_edge(graph, node) + action] =
                !graph_node(graph, node)->seat || action == play->choices[node];
    g_autofree int *ranks_now = reach_rank(&reach, usable, NULL);
    for (int node = 0; node < graph_size(graph); node++)
        if (graph_node(graph, node)->seat) allow_equal_actions(play, node, usable);
    g_autofree int *ranks = reach_rank(&reach, usable, NULL);
    for (int node = 0; node < graph_size(graph); node++) {
        if (!graph_node(graph, node)->seat || ranks[node] == OUT_OF_REACH) continue;
        bool ends_already = ranks_now[node] != OUT_OF_REACH;
        FOR_EDGES (edge, graph->chain, node) {
            guint number = graph_edge_number(graph, edge);
            int to = graph_target(graph, edge);
            play->is_good[number] = ends_already ? play->is_good[number] && ranks_now[to] != OUT_OF_REACH
                                                 : usable[number] && ranks[to] < ranks[node];
        }
        if (ends_already) continue;
        for (play->choices[node] = 0; !play->is_good[graph_first_edge(graph, node) + play->choices[node]];)
            play->choices[node]++;
        play->settled &= play->gains->sides == 1 || play->gains->opposed;
    }
}

static bool keeps_draw(const BestPlay *play, int node, const Edge *edge) {
    double slack = gains_tolerance(play->gains, 0, 0);
    return fabs(play->values[(size_t)node * play->gains->sides]) <= slack && gains_of(play->gains, edge)[0] == 0 &&
           changes_no_value(play, node, edge);
}

void traps_invite_errors(BestPlay *play, int side) {
    const Graph *graph = play->graph;
    g_auto(Reach) reach = reach_new(graph);
    g_autofree bool *usable = g_new0(bool, graph->chain->edges->len), *may_err = g_new0(bool, graph_size(graph));
    g_autofree bool *is_played = g_new0(bool, graph->chain->edges->len);
    for (int node = 0; node < graph_size(graph); node++)
        FOR_EDGES (edge, graph->chain, node) {
            int seat = graph_node(graph, node)->seat;
            guint number = graph_edge_number(graph, edge);
            bool is_own = seat && play->gains->side_of[seat] == side;
            is_played[number] = !seat || number == graph_first_edge(graph, node) + play->choices[node];
            usable[number] = !is_own || is_played[number] || keeps_draw(play, node, edge);
            may_err[node] |= seat && !is_own && !changes_no_value(play, node, edge);
        }
    g_autofree int *to_end = reach_rank(&reach, is_played, NULL), *to_error = reach_rank(&reach, usable, may_err);
    for (int node = 0; node < graph_size(graph); node++) {
        int seat = graph_node(graph, node)->seat;
        if (!seat || play->gains->side_of[seat] != side || to_end[node] != OUT_OF_REACH) continue;
        FOR_EDGES (edge, graph->chain, node) {
            if (!keeps_draw(play, node, edge) || to_error[graph_target(graph, edge)] >= to_error[node]) continue;
            play->choices[node] = (int)(edge - chain_edges(graph->chain, node));
            play->is_good[graph_edge_number(graph, edge)] = true;
            break;
        }
    }
}
