// A *visit* is a node together with each decider's history. Nodes are taken in the order of the graph's components, so
// all visits to a node are known, with their whole chance, before it is left.
#include "runner/solve/strategy/histories.h"

#include "runner/base/text.h"

enum { NO_VISIT = -1 };

typedef struct {
    double chance;
    int next_of_node;
} Visit;

// What a visit is known by. Only the deciders' histories count toward its size.
typedef struct {
    int node;
    int histories[MAX_PLAYERS];
} VisitKey;

typedef struct {
    Strategy *strategy;
    Histories *found;
    Interner *keys;
    GArray *visits;
    int *first_visits;      // by node
    GArray *last_sequences; // of int, by history
    Interner *pairs;        // of sequences, numbered as the payoffs
} Unrolling;

static size_t key_size(const Unrolling *unrolling) { return (1 + (size_t)unrolling->found->deciders) * sizeof(int); }

static int last_sequence(const Unrolling *unrolling, int history) {
    return g_array_index(unrolling->last_sequences, int, history);
}

static int remember(Unrolling *unrolling, Memory memory, int sequence) {
    int history = interner_number(unrolling->strategy->histories, &memory, sizeof memory);
    if (history < (int)unrolling->last_sequences->len) return history;
    g_array_append_val(unrolling->last_sequences, sequence);
    g_array_append_vals(unrolling->strategy->by_history, &(int){NO_SITUATION}, 1);
    return history;
}

static void arrive(Unrolling *unrolling, const VisitKey *key, double chance) {
    int visit = interner_number(unrolling->keys, key, key_size(unrolling));
    if (visit == (int)unrolling->visits->len) {
        g_array_append_vals(unrolling->visits, &(Visit){0, unrolling->first_visits[key->node]}, 1);
        unrolling->first_visits[key->node] = visit;
    }
    g_array_index(unrolling->visits, Visit, visit).chance += chance;
}

static void add_payoff(Unrolling *unrolling, const VisitKey *key, const Edge *edge, double chance) {
    const Gains *gains = &unrolling->strategy->gains;
    GArray *payoffs = unrolling->found->payoffs;
    Payoff payoff = {0};
    for (int decider = 0; decider < unrolling->found->deciders; decider++) {
        payoff.sequences[decider] = last_sequence(unrolling, key->histories[decider]);
        payoff.gains[decider] = chance * gains_of(gains, edge)[gains->side_of[unrolling->found->seat_of[decider]]];
    }
    if (payoff.gains[0] == 0 && payoff.gains[1] == 0) return;
    int number = interner_number(unrolling->pairs, payoff.sequences, sizeof payoff.sequences);
    if (number == (int)payoffs->len)
        g_array_append_val(payoffs, payoff);
    else
        for (int decider = 0; decider < 2; decider++)
            g_array_index(payoffs, Payoff, number).gains[decider] += payoff.gains[decider];
}

static void follow(Unrolling *unrolling, VisitKey *key, const Edge *edge, double chance) {
    if (edge->rewards != NO_REWARDS && unrolling->found->deciders <= 2) add_payoff(unrolling, key, edge, chance);
    if (edge->to == CHAIN_END) return;
    size_t count;
    for (const Shown *shown = graph_shown(unrolling->strategy->graph, edge, &count); count; count--, shown++)
        for (int decider = 0; decider < unrolling->found->deciders; decider++) {
            int *history = &key->histories[decider];
            if (shown->seats & seat_bit(unrolling->found->seat_of[decider]))
                *history = remember(unrolling, (Memory){*history, MEMORY_EVENT, (int)shown->event},
                                    last_sequence(unrolling, *history));
        }
    key->node = edge->to;
    arrive(unrolling, key, chance);
}

static int look_of(Strategy *strategy, int node) {
    if (!strategy->is_open) return graph_node(strategy->graph, node)->view;
    Position position = graph_game_position(strategy->graph, node);
    return interner_number(strategy->places, position.bytes, position.size);
}

// Its history must be the latest, so that those after its actions come next.
static int add_situation(Unrolling *unrolling, int node, int history, int parent) {
    Strategy *strategy = unrolling->strategy;
    int number = g_array_index(strategy->by_history, int, history) = strategy_add_situation(strategy, node, history);
    g_array_append_val(unrolling->found->parents, parent);
    const Situation *situation = strategy_situation(strategy, number);
    for (int action = 0; action < situation->action_count; action++)
        remember(unrolling, (Memory){history, MEMORY_ACTION, action}, situation->first_option + action + 1);
    return number;
}

static Situation place(Unrolling *unrolling, const VisitKey *key, double chance) {
    Strategy *strategy = unrolling->strategy;
    Histories *found = unrolling->found;
    int before = key->histories[found->decider_of[graph_node(strategy->graph, key->node)->seat]];
    int parent = last_sequence(unrolling, before);
    int history = remember(unrolling, (Memory){before, MEMORY_LOOK, look_of(strategy, key->node)}, parent);
    int situation = g_array_index(strategy->by_history, int, history);
    if (situation == NO_SITUATION) situation = add_situation(unrolling, key->node, history, parent);
    g_array_append_vals(found->placements, &(Placement){key->node, situation}, 1);
    g_array_append_val(found->chances, chance);
    for (int decider = 0; decider < found->deciders; decider++)
        g_array_append_vals(found->sequences, &(int){last_sequence(unrolling, key->histories[decider])}, 1);
    return *strategy_situation(strategy, situation);
}

static void leave(Unrolling *unrolling, int visit) {
    const Graph *graph = unrolling->strategy->graph;
    VisitKey key, next;
    memcpy(&key, interner_bytes(unrolling->keys, visit, NULL), key_size(unrolling));
    double chance = g_array_index(unrolling->visits, Visit, visit).chance;
    int seat = graph_node(graph, key.node)->seat, action = 0;
    Situation situation = seat ? place(unrolling, &key, chance) : (Situation){0};
    FOR_EDGES (edge, graph->chain, key.node) {
        memcpy(&next, &key, key_size(unrolling));
        if (seat) next.histories[unrolling->found->decider_of[seat]] = situation.history + 1 + action;
        follow(unrolling, &next, edge, chance * chain_real(graph->chain, edge));
        action++;
    }
}

static bool admit(const Unrolling *unrolling, Walk *walk) {
    // Each of these takes about as much room as a state.
    int64_t held = MAX(unrolling->visits->len, (unrolling->last_sequences->len + unrolling->found->payoffs->len) / 2);
    if (!monitor_going(walk->monitor))
        *walk->halt = (Halt){HALT_CANCELLED};
    else if (held > walk->most_states)
        *walk->halt = (Halt){
            HALT_DECLINED,
            g_strdup_printf("hidden information matters, and the histories of what the seats may have seen and done "
                            "are more than the limit of %s states (`limits: states`), though the game has only %s "
                            "positions; make the game shorter or smaller; or, if nothing is meant to be hidden and no "
                            "seats move at the same time, declare `open = true`; or %s",
                            digits_grouped(walk->most_states).text, digits_grouped(walk->entered).text, walk->advice)};
    return walk_going(walk);
}

// A view says all if the seat has it in one situation only. If every view does, no seat need recall anything.
static void mark_telling_views(Strategy *strategy) {
    int count = (int)strategy->situations->len;
    g_autofree int *sharers = g_new0(int, strategy_look_count(strategy) + 1);
    for (int at = 0; at < count; at++) sharers[strategy_look(strategy, strategy_situation(strategy, at)->example)]++;
    bool views_suffice = !strategy->is_open;
    for (int at = 0; at < count; at++) {
        Situation *situation = strategy_situation(strategy, at);
        situation->view_says_all = sharers[strategy_look(strategy, situation->example)] == 1;
        views_suffice &= situation->view_says_all;
    }
    if (!views_suffice) return;
    strategy_open_views(strategy);
    for (int at = 0; at < count; at++)
        strategy->by_view[strategy_look(strategy, strategy_situation(strategy, at)->example)] = at;
}

Histories *histories_find(Strategy *strategy, Walk *walk) {
    const Graph *graph = strategy->graph;
    g_autoptr(Histories) found = g_new(Histories, 1);
    *found = (Histories){.parents = g_array_new(false, false, sizeof(int)),
                         g_array_new(false, false, sizeof(Payoff)),
                         g_array_new(false, false, sizeof(Placement)),
                         g_array_new(false, false, sizeof(double)),
                         g_array_new(false, false, sizeof(int))};
    g_autoptr(Interner) keys = interner_new(), pairs = interner_new();
    g_autoptr(GArray) visits = g_array_new(false, false, sizeof(Visit)),
                      last_sequences = g_array_new(false, false, sizeof(int));
    g_autofree int *first_visits = memset(g_new(int, graph_size(graph)), NO_VISIT, graph_size(graph) * sizeof(int));
    Unrolling unrolling = {strategy, found, keys, visits, first_visits, last_sequences, pairs};
    strategy_forget_situations(strategy);
    strategy->histories = interner_new();

    VisitKey start = {0};
    for (int seat = 0; seat <= strategy->players; seat++) {
        remember(&unrolling, (Memory){seat, MEMORY_START, 0}, 0);
        if (seat == NO_SEAT || !(graph->deciders & seat_bit(seat))) continue;
        found->decider_of[seat] = found->deciders;
        found->seat_of[found->deciders] = start.histories[found->deciders] = seat;
        found->deciders++;
    }
    arrive(&unrolling, &start, 1);
    monitor_set_phase(walk->monitor, PHASE_EXPLORING);
    for (int nth = 0; nth < graph_size(graph); nth++) {
        monitor_set_share(walk->monitor, nth, graph_size(graph));
        for (int visit = first_visits[graph->components.states[nth]]; visit != NO_VISIT;
             visit = g_array_index(visits, Visit, visit).next_of_node) {
            if (!admit(&unrolling, walk)) return NULL;
            leave(&unrolling, visit);
        }
    }
    mark_telling_views(strategy);
    return g_steal_pointer(&found);
}

void histories_free(Histories *histories) {
    g_array_unref(histories->parents);
    g_array_unref(histories->payoffs);
    g_array_unref(histories->placements);
    g_array_unref(histories->chances);
    g_array_unref(histories->sequences);
    g_free(histories);
}

double *histories_reach(const Histories *histories, const Strategy *strategy, double slip) {
    double *reach = g_new(double, strategy->options->len + 1);
    reach[0] = 1;
    for (int at = 0; at < (int)strategy->situations->len; at++) {
        const Situation *situation = strategy_situation(strategy, at);
        for (int action = 0; action < situation->action_count; action++) {
            double chance = (double)strategy_options(strategy, situation)[action].weight / WHOLE_WEIGHT;
            reach[situation->first_option + action + 1] =
                reach[g_array_index(histories->parents, int, at)] * MAX(chance, slip);
        }
    }
    return reach;
}

double *histories_weigh(const Histories *histories, Strategy *strategy) {
    g_autofree double *reach = histories_reach(histories, strategy, 0),
                      *slipping = histories_reach(histories, strategy, HISTORY_SLIP);
    double *weights = g_new(double, histories->placements->len + 1);
    for (size_t at = 0; at < histories->placements->len; at++) {
        Situation *situation =
            strategy_situation(strategy, g_array_index(histories->placements, Placement, at).situation);
        double reached = weights[at] = g_array_index(histories->chances, double, at);
        for (int decider = 0; decider < histories->deciders; decider++) {
            int sequence = g_array_index(histories->sequences, int, at * histories->deciders + decider);
            reached *= reach[sequence];
            if (decider != histories->decider_of[situation->seat]) weights[at] *= slipping[sequence];
        }
        situation->reached += reached;
    }
    return weights;
}
