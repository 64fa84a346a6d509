#include "runner/solve/strategy/strategy.h"

#include "runner/solve/strategy/playbook.h"

void strategy_init_situations(Strategy *strategy) {
    strategy->situations = g_array_new(false, false, sizeof(Situation));
    strategy->options = g_array_new(false, true, sizeof(Option));
    strategy->outlooks = NULL;
    strategy->by_view = NULL;
    strategy->places = interner_new();
    strategy->by_place = g_array_new(false, false, sizeof(int));
    strategy->histories = NULL;
    strategy->by_history = g_array_new(false, false, sizeof(int));
}

void strategy_clear_situations(Strategy *strategy) {
    g_array_unref(strategy->situations);
    g_array_unref(strategy->options);
    g_free(strategy->outlooks);
    g_free(strategy->by_view);
    interner_free(strategy->places);
    g_array_unref(strategy->by_place);
    g_clear_pointer(&strategy->histories, interner_free);
    g_array_unref(strategy->by_history);
}

Strategy *strategy_begin(const Plan *plan) {
    Strategy *strategy = g_new(Strategy, 1);
    *strategy = (Strategy){.players = plan->players, .is_open = plan->game->aim.is_open};
    strategy_init_situations(strategy);
    return strategy;
}

void strategy_free(Strategy *strategy) {
    g_clear_pointer(&strategy->solution, solution_free);
    g_clear_pointer(&strategy->graph, graph_free);
    g_clear_pointer(&strategy->playbook, playbook_free);
    gains_clear(&strategy->gains);
    best_play_clear(&strategy->play);
    strategy_clear_situations(strategy);
    g_free(strategy->endless_at);
    g_free(strategy);
}

size_t strategy_memory(const Strategy *strategy) {
    return (strategy->solution ? solution_memory(strategy->solution) : 0) +
           (strategy->playbook ? playbook_memory(strategy->playbook) : 0) +
           (strategy->graph ? graph_memory(strategy->graph) : 0) + strategy->situations->len * sizeof(Situation) +
           strategy->options->len * sizeof(Option) + interner_memory(strategy->places) +
           (strategy->histories ? interner_memory(strategy->histories) : 0);
}

int situation_best_action(const Strategy *strategy, const Situation *situation) {
    const Option *options = strategy_options(strategy, situation);
    int best = 0;
    for (int action = 1; action < situation->action_count; action++)
        if (options[action].loss < options[best].loss ||
            (options[action].loss == options[best].loss && options[action].weight > options[best].weight))
            best = action;
    return best;
}

int strategy_add_situation(Strategy *strategy, int node, int history) {
    Situation situation = {graph_node(strategy->graph, node)->seat, graph_edge_count(strategy->graph, node),
                           (int)strategy->options->len, node, history};
    g_array_set_size(strategy->options, strategy->options->len + (guint)situation.action_count);
    return (int)g_array_append_val(strategy->situations, situation)->len - 1;
}

void strategy_forget_situations(Strategy *strategy) {
    g_array_set_size(strategy->situations, 0);
    g_array_set_size(strategy->options, 0);
    g_array_set_size(strategy->by_place, 0);
    interner_empty(strategy->places);
    g_clear_pointer(&strategy->by_view, g_free);
    g_clear_pointer(&strategy->histories, interner_free);
    g_array_set_size(strategy->by_history, 0);
}

void strategy_open_views(Strategy *strategy) {
    size_t looks = strategy_look_count(strategy);
    strategy->by_view = memset(g_new(int, looks + 1), NO_SITUATION, looks * sizeof(int));
}

double option_value(double gain, double base) {
    double value = gain + base;
    return !isfinite(value) ? NAN : fabs(value) < 1e-12 * fabs(base) ? 0 : value;
}

void strategy_finish_values(Strategy *strategy) {
    for (int at = 0; at < (int)strategy->situations->len; at++) {
        const Situation *situation = strategy_situation(strategy, at);
        double base = gains_base(&strategy->gains, situation->example);
        Option *options = strategy_options(strategy, situation);
        for (Option *option = options; option < options + situation->action_count; option++)
            option->value = option_value(option->value, base);
    }
}

double strategy_total_gap(const Strategy *strategy) {
    double total = 0;
    for (int seat = 1; seat <= strategy->players; seat++) total += strategy->gaps[seat];
    return total;
}

static int recall(const Strategy *strategy, Memory memory) {
    return interner_find(strategy->histories, &memory, sizeof memory);
}

int strategy_after_sighting(const Strategy *strategy, int history, const Sighting *sighting) {
    if (!strategy_needs_recall(strategy)) return history;
    return recall(strategy, (Memory){history, MEMORY_EVENT,
                                     interner_find(strategy->graph->events, sighting->bytes, sighting->size)});
}

int strategy_after_action(const Strategy *strategy, const Situation *situation, int action) {
    return strategy_needs_recall(strategy) ? recall(strategy, (Memory){situation->history, MEMORY_ACTION, action})
                                           : situation->seat;
}

static int find_place(const Strategy *strategy, const Decision *decision, Locator locator) {
    Position position = locate_in_game(locator, decision);
    return interner_find(strategy->places, position.bytes, position.size);
}

static int find_by_history(const Strategy *strategy, int history, const Decision *decision, Locator locator) {
    int look = strategy->is_open ? find_place(strategy, decision, locator)
                                 : interner_find(strategy->graph->views, decision->view, decision->view_size);
    history = recall(strategy, (Memory){history, MEMORY_LOOK, look});
    return history == NO_HISTORY ? NO_SITUATION : g_array_index(strategy->by_history, int, history);
}

static int find_by_view(const Strategy *strategy, const Decision *decision, Locator locator) {
    int view = interner_find(strategy->graph->views, decision->view, decision->view_size);
    int situation = view < 0 ? NO_SITUATION : strategy->by_view[(size_t)view * strategy->players + decision->seat - 1];
    if (situation != NO_SITUATION || !strategy->is_open) return situation;
    int place = find_place(strategy, decision, locator);
    return place < 0 ? NO_SITUATION : g_array_index(strategy->by_place, int, place);
}

const Situation *strategy_find(const Strategy *strategy, Oracle *oracle, int history, const Decision *decision,
                               Locator locator) {
    if (strategy->solution) {
        const Situation *known =
            strategy->playbook && locator.get_start ? playbook_find(strategy->playbook, oracle, decision) : NULL;
        return known ? known : oracle_find(oracle, locate_in_game(locator, decision));
    }
    int situation = strategy_needs_recall(strategy) ? find_by_history(strategy, history, decision, locator)
                                                    : find_by_view(strategy, decision, locator);
    return situation == NO_SITUATION ? NULL : strategy_situation(strategy, situation);
}

int strategy_locate(const Strategy *strategy, const Decision *decision, Locator locator) {
    Position position = locate_in_game(locator, decision);
    return interner_find(strategy->graph->positions, position.bytes, position.size) + 1;
}

double strategy_value_at_node(const Strategy *strategy, int node, int side) {
    const Edge *chosen = chain_edges(strategy->graph->chain, node) + strategy->play.choices[node];
    return option_value(best_play_edge_value(&strategy->play, chosen, side), gains_base(&strategy->gains, node));
}

double strategy_loss_at_node(const Strategy *strategy, int node, int action) {
    const BestPlay *play = &strategy->play;
    int side = strategy->gains.side_of[graph_node(strategy->graph, node)->seat];
    const Edge *edges = chain_edges(strategy->graph->chain, node);
    double chosen = best_play_edge_value(play, &edges[play->choices[node]], side),
           loss = chosen - best_play_edge_value(play, &edges[action], side);
    return loss > 4 * gains_tolerance(&strategy->gains, side, chosen) ? loss : 0;
}

double strategy_loss(const Strategy *strategy, const Situation *situation, const Decision *decision, Locator locator,
                     int action) {
    int node = situation->losses_vary ? strategy_locate(strategy, decision, locator) : 0;
    return node ? strategy_loss_at_node(strategy, node, action) : strategy_options(strategy, situation)[action].loss;
}
