// Decisions are told apart by what the seat has seen and done, so a value is still a mean over what is hidden from it.
// Where those histories are endless or very many, and in an open game, they are told apart by their positions.
#include "runner/solve/strategy/refinement.h"

#include "runner/solve/equations/loops.h"
#include "runner/solve/graph/subgame.h"
#include "runner/solve/strategy/histories.h"

#include <math.h>

enum { MOST_VISITS = 100000 }; // to a node with one history

// In a strategy that needs no histories.
static int situation_of_node(const Strategy *strategy, int node) {
    int situation = strategy->by_view[strategy_look(strategy, node)];
    if (situation != NO_SITUATION) return situation;
    Position position = graph_game_position(strategy->graph, node);
    return g_array_index(strategy->by_place, int, interner_find(strategy->places, position.bytes, position.size));
}

static bool values_vary(const Strategy *strategy) {
    g_autoptr(GArray) placements = g_array_new(false, false, sizeof(Placement));
    for (int node = 0; node < graph_size(strategy->graph); node++)
        if (graph_node(strategy->graph, node)->seat)
            g_array_append_vals(placements, &(Placement){node, situation_of_node(strategy, node)}, 1);
    return group_values_vary(strategy, placements);
}

static void copy_choices(Strategy *fine, const Strategy *strategy) {
    for (int at = 0; at < (int)fine->situations->len; at++) {
        const Situation *part = strategy_situation(fine, at),
                        *whole = strategy_situation(strategy, situation_of_node(strategy, part->example));
        for (int action = 0; action < part->action_count; action++)
            strategy_options(fine, part)[action].weight = strategy_options(strategy, whole)[action].weight;
    }
}

static bool refine_by_histories(Strategy *fine, const Strategy *strategy, Monitor *monitor) {
    if (strategy->is_open || graph_has_loops(strategy->graph)) return false;
    g_auto(Halt) halt = {0};
    g_autoptr(Histories) histories = histories_find(fine, &(Walk){NULL, MOST_VISITS, monitor, &halt, ""});
    if (!histories) return false;
    copy_choices(fine, strategy);
    g_autofree double *weights = histories_weigh(histories, fine);
    group_appraise(fine, histories->placements, weights);
    return true;
}

static bool refine_by_positions(Strategy *fine, const Strategy *strategy, Monitor *monitor) {
    fine->is_open = true;
    g_autoptr(GArray) placements = group_by_view(fine, true);
    copy_choices(fine, strategy);
    return group_appraise_by_visits(fine, placements, monitor);
}

static bool values_agree(const Strategy *fine, const Situation *one, const Situation *other) {
    for (int action = 0; action < one->action_count; action++) {
        double value = strategy_options(fine, one)[action].value, others = strategy_options(fine, other)[action].value;
        if (!isnan(value) != !isnan(others) ||
            fabs(value - others) > 4 * gains_tolerance(&fine->gains, fine->gains.side_of[one->seat], value))
            return false;
    }
    return true;
}

static void gather_parts(Refinement *refinement, const Strategy *strategy) {
    const Strategy *fine = &refinement->fine;
    g_autofree const Situation **firsts = g_new0(const Situation *, refinement->count);
    for (int at = 0; at < (int)fine->situations->len; at++) {
        const Situation *part = strategy_situation(fine, at);
        int whole = situation_of_node(strategy, part->example);
        if (!firsts[whole]) firsts[whole] = part;
        if (!refinement->parts[whole] && !values_agree(fine, firsts[whole], part))
            refinement->parts[whole] = g_ptr_array_new();
    }
    for (int at = 0; at < (int)fine->situations->len; at++) {
        Situation *part = strategy_situation(fine, at);
        GPtrArray *parts = refinement->parts[situation_of_node(strategy, part->example)];
        if (parts) g_ptr_array_add(parts, part);
    }
}

Refinement *refinement_new(const Strategy *strategy, Monitor *monitor, Halt *halt) {
    if (strategy->histories || !values_vary(strategy)) return NULL;
    Refinement *refinement = g_new(Refinement, 1);
    int count = (int)strategy->situations->len;
    *refinement = (Refinement){*strategy, g_new0(GPtrArray *, count), count};
    Strategy *fine = &refinement->fine;
    strategy_init_situations(fine);
    if (refine_by_histories(fine, strategy, monitor) || refine_by_positions(fine, strategy, monitor)) {
        gather_parts(refinement, strategy);
        return refinement;
    }
    *halt = monitor_going(monitor) ? (Halt){HALT_DECLINED, g_strdup(LOOPS_TOO_HARD)} : (Halt){HALT_CANCELLED};
    refinement_free(refinement);
    return NULL;
}

void refinement_free(Refinement *refinement) {
    for (int at = 0; at < refinement->count; at++) g_clear_pointer(&refinement->parts[at], g_ptr_array_unref);
    g_free(refinement->parts);
    strategy_clear_situations(&refinement->fine);
    g_free(refinement);
}
