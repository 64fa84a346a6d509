// If each situation has one action that is best, and nears the end, in all its nodes, then a seat that sees everything
// can do no better than one that knows only its situation. Nodes that best play never reaches count too, since another
// seat may stray there.
#include "runner/solve/strategy/grouping.h"

#include "runner/solve/graph/play_chain.h"
#include "runner/solve/graph/subgame.h"

// A chance of straying from the best play, which gives weights to the nodes of a situation that it never reaches.
static const double SLIP = 1e-12;

static const Placement *placement_at(const GArray *placements, guint at) {
    return &g_array_index(placements, Placement, at);
}

static const bool *good_actions(const Strategy *strategy, int node) {
    return strategy->play.is_good + graph_first_edge(strategy->graph, node);
}

// By option: whether it is good in all its situation's nodes.
static bool *find_common(const Strategy *strategy, const GArray *placements) {
    bool *common = memset(g_new(bool, strategy->options->len + 1), true, strategy->options->len);
    for (guint at = 0; at < placements->len; at++) {
        const Situation *situation = strategy_situation(strategy, placement_at(placements, at)->situation);
        const bool *good = good_actions(strategy, placement_at(placements, at)->node);
        for (int action = 0; action < situation->action_count; action++)
            common[situation->first_option + action] &= good[action];
    }
    return common;
}

static int first_marked(const bool *marks, int count) {
    const bool *found = memchr(marks, true, (size_t)count);
    return found ? (int)(found - marks) : -1;
}

// `splits` is optional, and marks by view and seat those whose nodes are told apart by their positions.
static GArray *place_nodes(Strategy *strategy, const bool *splits) {
    const Graph *graph = strategy->graph;
    strategy_forget_situations(strategy);
    strategy_open_views(strategy);
    GArray *placements = g_array_new(false, false, sizeof(Placement));
    for (int at = 0; at < graph_size(graph); at++) {
        if (!graph_node(graph, at)->seat) continue;
        size_t look = strategy_look(strategy, at);
        int *situation = &strategy->by_view[look];
        bool is_split = splits && splits[look];
        if (is_split) {
            Position position = graph_game_position(graph, at);
            int place = interner_number(strategy->places, position.bytes, position.size);
            if (place == (int)strategy->by_place->len) g_array_append_vals(strategy->by_place, &(int){NO_SITUATION}, 1);
            situation = &g_array_index(strategy->by_place, int, place);
        }
        if (*situation == NO_SITUATION) *situation = strategy_add_situation(strategy, at, NO_HISTORY);
        strategy_situation(strategy, *situation)->view_says_all = !is_split;
        g_array_append_vals(placements, &(Placement){at, *situation}, 1);
    }
    return placements;
}

// By situation: whether the actions' values differ between its nodes.
static bool *find_varying(const Strategy *strategy, const GArray *placements) {
    bool *varies = g_new0(bool, strategy->situations->len + 1);
    for (guint at = 0; at < placements->len; at++) {
        const Placement *placement = placement_at(placements, at);
        const Situation *situation = strategy_situation(strategy, placement->situation);
        const Edge *own = chain_edges(strategy->graph->chain, placement->node),
                   *example = chain_edges(strategy->graph->chain, situation->example);
        int side = strategy->gains.side_of[situation->seat];
        for (int action = 0; action < situation->action_count; action++) {
            double value = best_play_edge_value(&strategy->play, own + action, side);
            varies[placement->situation] |=
                fabs(value - best_play_edge_value(&strategy->play, example + action, side)) >
                4 * gains_tolerance(&strategy->gains, side, value);
        }
    }
    return varies;
}

bool group_values_vary(const Strategy *strategy, const GArray *placements) {
    g_autofree bool *varies = find_varying(strategy, placements);
    return memchr(varies, true, strategy->situations->len);
}

GArray *group_by_view(Strategy *strategy, bool by_values) {
    g_autoptr(GArray) placements = place_nodes(strategy, NULL);
    if (!strategy->is_open) return g_steal_pointer(&placements);
    g_autofree bool *common = find_common(strategy, placements),
                    *varies = by_values ? find_varying(strategy, placements) : NULL;
    size_t looks = strategy_look_count(strategy);
    g_autofree bool *splits = g_new0(bool, looks + 1);
    for (size_t look = 0; look < looks; look++) {
        if (strategy->by_view[look] == NO_SITUATION) continue;
        const Situation *situation = strategy_situation(strategy, strategy->by_view[look]);
        splits[look] = first_marked(common + situation->first_option, situation->action_count) < 0 ||
                       (varies && varies[strategy->by_view[look]]);
    }
    return memchr(splits, true, looks) ? place_nodes(strategy, splits) : g_steal_pointer(&placements);
}

// A node whose good actions all fail at the situation's example is best. With three actions or more, there may only be
// one where some do.
static Conflict find_conflict(const Strategy *strategy, const GArray *placements, int situation) {
    int example = strategy_situation(strategy, situation)->example, action = strategy->play.choices[example];
    Conflict conflict = {{example, example}, {action, action}};
    for (guint at = 0; at < placements->len; at++) {
        int node = placement_at(placements, at)->node;
        if (placement_at(placements, at)->situation != situation || good_actions(strategy, node)[action]) continue;
        conflict.nodes[1] = node;
        conflict.actions[1] = strategy->play.choices[node];
        if (!good_actions(strategy, example)[conflict.actions[1]]) break;
    }
    return conflict;
}

bool group_choose(Strategy *strategy, const GArray *placements, Conflict *conflict) {
    g_autofree bool *common = find_common(strategy, placements);
    for (int at = 0; at < (int)strategy->situations->len; at++) {
        const Situation *situation = strategy_situation(strategy, at);
        int action = strategy->play.choices[situation->example];
        if (!common[situation->first_option + action])
            action = first_marked(common + situation->first_option, situation->action_count);
        if (action < 0) {
            *conflict = find_conflict(strategy, placements, at);
            return false;
        }
        strategy_options(strategy, situation)[action].weight = WHOLE_WEIGHT;
    }
    return true;
}

bool group_apply(Strategy *strategy, const GArray *placements) {
    bool changed = false;
    for (guint at = 0; at < placements->len; at++) {
        const Placement *placement = placement_at(placements, at);
        const Option *options = strategy_options(strategy, strategy_situation(strategy, placement->situation));
        int *choice = &strategy->play.choices[placement->node];
        if (options[*choice].weight) continue;
        for (*choice = 0; !options[*choice].weight;) ++*choice;
        changed = true;
    }
    return changed;
}

// A mean is moved toward each node's number by that node's share of the weight so far. Equal numbers thus stay as they
// are, to the last bit.
static void blend(double *mean, double number, double share) {
    *mean += isfinite(*mean) && isfinite(number) ? share * (number - *mean) : number;
}

void group_appraise(Strategy *strategy, const GArray *placements, const double *weights) {
    g_autofree double *totals = g_new0(double, strategy->situations->len + 1);
    size_t sides = strategy->players > 2 ? (size_t)strategy->gains.sides : 0;
    g_free(strategy->outlooks);
    strategy->outlooks = g_new0(double, sides * strategy->situations->len);
    for (guint at = 0; at < placements->len; at++) {
        const Placement *placement = placement_at(placements, at);
        Situation *situation = strategy_situation(strategy, placement->situation);
        Option *options = strategy_options(strategy, situation);
        int side = strategy->gains.side_of[situation->seat];
        bool is_first = totals[placement->situation] == 0;
        double weight = CLAMP(weights[at], 1e-300, 1e290), share = weight / (totals[placement->situation] += weight);
        for (int action = 0; action < situation->action_count; action++) {
            double value = best_play_edge_value(&strategy->play,
                                                chain_edges(strategy->graph->chain, placement->node) + action, side);
            double loss = strategy_loss_at_node(strategy, placement->node, action);
            situation->losses_vary |=
                !is_first && fabs(loss - options[action].loss) > gains_tolerance(&strategy->gains, side, value);
            blend(&options[action].value, value, share);
            blend(&options[action].loss, loss, share);
        }
        strategy->losses_vary |= situation->losses_vary;
        if (!sides) continue;
        double *outlook = strategy->outlooks + sides * (size_t)placement->situation;
        for (int other = 0; other < (int)sides; other++)
            blend(&outlook[other], strategy_value_at_node(strategy, placement->node, other), share);
        situation->outlook = outlook;
    }
    strategy_finish_values(strategy);
}

bool group_appraise_by_visits(Strategy *strategy, const GArray *placements, Monitor *monitor) {
    monitor_set_phase(monitor, PHASE_MEANS);
    g_autofree double *visits = best_play_visits(&strategy->play, 0, monitor);
    if (!visits) return false;
    for (guint at = 0; at < placements->len; at++)
        strategy_situation(strategy, placement_at(placements, at)->situation)->reached +=
            visits[placement_at(placements, at)->node];
    bool needs_slips = false;
    for (guint at = 0; at < placements->len; at++) {
        const Situation *situation = strategy_situation(strategy, placement_at(placements, at)->situation);
        needs_slips |= situation->reached == 0 && situation->example != placement_at(placements, at)->node;
    }
    // A slip would be the only way out of an idle round, which is too slow to work out.
    g_autofree double *slipping =
        needs_slips && !strategy->play.idles ? best_play_visits(&strategy->play, SLIP, monitor) : NULL;
    g_autofree double *weights = g_new(double, placements->len + 1);
    for (guint at = 0; at < placements->len; at++) {
        const Placement *placement = placement_at(placements, at);
        weights[at] =
            (slipping && strategy_situation(strategy, placement->situation)->reached == 0 ? slipping
                                                                                          : visits)[placement->node];
    }
    group_appraise(strategy, placements, weights);
    return monitor_going(monitor);
}
