// It *explores* from a position to the end of the step, as far as it has not been before, and then values what is new
// from the last position to the first. So it plays a position once, however many decisions and trials come to it.
//
// With a sharer, a decision has its values at once. Nothing is explored then, but for a survey.
//
// Where the solution has a log of its decisions, their values come from its tapes, and a survey explores nothing
// either.
#include "runner/solve/strategy/oracle.h"

#include "runner/base/array.h"
#include "runner/solve/solution/shared_oracle.h"
#include "runner/solve/solution/way_graph.h"

// The positions are dropped once they have this many bytes, and are a few times as many as any step has had.
enum { MOST_BYTES = 64 << 20, FEW_STEPS = 4 };

// Its values are by column: its own, and then those of each action.
typedef struct {
    int seat, action_count; // 0 for chance
    guint first_value;
    int choice;
} Node;

// What a survey knows of a node.
typedef struct {
    Look look;
    int start;
} Trace;

struct Oracle {
    const Solution *solution;
    const Plan *plan;
    Monitor monitor;
    Halt halt;
    Walk walk;
    bool has_tried_sharing;
    SharedOracle *shared; // or NULL
    int columns;

    ChainBuilder *lists; // of rewards
    Gains gains;
    Interner *positions;
    GArray *nodes, *values;
    guint largest_step; // in nodes

    WayGraph ways;   // of the exploration at hand
    GArray *gained;  // of double, by way and column: its rewards, with the values of a start that it leads to
    GArray *traces;  // by node, in a survey; else empty
    GArray *reached; // of double, likewise
    Route route;
    bool is_surveying;

    Appraiser appraiser; // of the solution's tapes, for its log
    int starts_read;

    GArray *options;
    double outlook[MAX_PLAYERS];
    Situation situation;
};

// Makes room for more at the end, and gives that.
static inline void *extend(GArray *array, guint count, size_t size) {
    guint first = array->len;
    return g_array_set_size(array, first + count)->data + first * size;
}

Oracle *oracle_new(const Solution *solution, const Plan *plan, Stepper *stepper) {
    Oracle *oracle = g_new(Oracle, 1);
    *oracle = (Oracle){solution,
                       plan,
                       .columns = gains_columns(&solution->gains),
                       builder_new(false),
                       gains_without_amounts(&solution->gains),
                       interner_new(),
                       array_of(sizeof(Node)),
                       array_of(sizeof(double)),
                       .ways = way_graph_new(),
                       array_of(sizeof(double)),
                       array_of(sizeof(Trace)),
                       g_array_new(false, true, sizeof(double)),
                       .options = array_of(sizeof(Option))};
    if (solution_log(solution)) oracle->appraiser = (Appraiser){&solution->gains, solution->steps->tapes};
    stepper->may_omit_views = true;
    oracle->walk = walk_for_helper(&(Walk){.most_states = plan->limits.states, .advice = "", true}, stepper,
                                   &oracle->monitor, &oracle->halt);
    return oracle;
}

void oracle_free(Oracle *oracle) {
    g_clear_pointer(&oracle->shared, shared_oracle_free);
    stepper_free(oracle->walk.stepper);
    halt_clear(&oracle->halt);
    builder_free(oracle->lists);
    gains_clear(&oracle->gains);
    interner_free(oracle->positions);
    way_graph_clear(&oracle->ways);
    appraiser_clear(&oracle->appraiser);
    GArray *arrays[] = {oracle->nodes,  oracle->values,  oracle->gained,
                        oracle->traces, oracle->reached, oracle->options};
    for (size_t at = 0; at < G_N_ELEMENTS(arrays); at++) g_array_unref(arrays[at]);
    g_free(oracle);
}

static void try_sharing(Oracle *oracle) {
    if (!oracle->has_tried_sharing && oracle->solution->is_shared)
        oracle->shared = shared_oracle_new(oracle->solution, oracle->plan, &oracle->walk);
    oracle->has_tried_sharing = true;
}

static void forget(Oracle *oracle) {
    interner_empty(oracle->positions);
    oracle->nodes->len = oracle->values->len = oracle->traces->len = 0;
}

static Node *node_at(const Oracle *oracle, int node) { return &g_array_index(oracle->nodes, Node, node); }
static Trace *trace_at(const Oracle *oracle, int node) { return &g_array_index(oracle->traces, Trace, node); }

static double *own_values(const Oracle *oracle, const Node *node) {
    return &g_array_index(oracle->values, double, node->first_value);
}

static double *action_values(const Oracle *oracle, const Node *node, int action) {
    return own_values(oracle, node) + (ptrdiff_t)(action + 1) * oracle->columns;
}

static Node *add_node(Oracle *oracle, int seat, int action_count) {
    Node *node = extend(oracle->nodes, 1, sizeof *node);
    *node = (Node){seat, action_count, oracle->values->len};
    extend(oracle->values, (guint)((action_count + 1) * oracle->columns), sizeof(double));
    return node;
}

// Takes the first good action, once all have their values, and gives its values as the node's own.
static void choose(const Oracle *oracle, Node *node, double *own) {
    int column = gains_column_of(&oracle->gains, node->seat);
    double sign = gains_sign_of(&oracle->gains, node->seat), best = -INFINITY;
    for (int action = 0; action < node->action_count; action++)
        best = MAX(best, sign * action_values(oracle, node, action)[column]);
    double enough = gains_good_enough(&oracle->gains, node->seat, sign * best);
    while (sign * action_values(oracle, node, node->choice)[column] < enough) node->choice++;
    memcpy(own, action_values(oracle, node, node->choice), oracle->columns * sizeof(double));
    own[column] = sign * best;
}

// NULL if the sharer has given out, and is gone.
static Node *add_shared_node(Oracle *oracle, Position position) {
    int seat = shared_oracle_find(oracle->shared, position);
    if (!seat) {
        g_clear_pointer(&oracle->shared, shared_oracle_free);
        return NULL;
    }
    Node *node = add_node(oracle, seat, shared_oracle_count_actions(oracle->shared));
    for (int action = 0; action < node->action_count; action++)
        for (int column = 0; column < oracle->columns; column++)
            action_values(oracle, node, action)[column] = shared_oracle_value(oracle->shared, action, column);
    choose(oracle, node, own_values(oracle, node));
    return node;
}

// --- Exploring

static bool add_gains(Oracle *oracle, const Transition *transition) {
    const double *beyond = NULL;
    if (!transition->ends_game && !transition->within_step &&
        !(beyond = solution_values_at(oracle->solution, transition->to)))
        return false;
    Edge edge = {.rewards = builder_number_rewards(oracle->lists, transition->rewards, transition->reward_count)};
    if (edge.rewards >= oracle->gains.priced)
        gains_price_lists(&oracle->gains, builder_chain(oracle->lists), oracle->plan);
    double *gained = extend(oracle->gained, (guint)oracle->columns, sizeof *gained);
    for (int column = 0; column < oracle->columns; column++)
        gained[column] = gains_of(&oracle->gains, &edge)[column] + (beyond ? beyond[column] : 0);
    return true;
}

static void add_way(Oracle *oracle, int from, const Transition *transition, double chance) {
    int to = transition->ends_game || !transition->within_step
                 ? NO_NODE
                 : interner_number(oracle->positions, transition->to.bytes, transition->to.size);
    *(Way *)extend(oracle->ways.all, 1, sizeof(Way)) = (Way){to, chance};
    if (oracle->is_surveying && to == (int)oracle->traces->len)
        g_array_append_vals(oracle->traces, &(Trace){.start = trace_at(oracle, from)->start}, 1);
}

static bool follow_actions(Oracle *oracle, int from) {
    const Node *node = add_shared_node(oracle, oracle->walk.position);
    for (int action = 0, passed = 0; node && action < node->action_count; action++) {
        if ((oracle->route == ROUTE_OF_BEST_PLAY && action != node->choice) ||
            !shared_oracle_leads_on(oracle->shared, action))
            continue;
        oracle->walk.stepper->skip(oracle->walk.stepper, action - passed);
        passed = action + 1;
        Transition transition;
        if (!walk_next(&oracle->walk, &transition)) return false;
        add_way(oracle, from, &transition, action == node->choice);
    }
    return node;
}

static bool expand(Oracle *oracle, int node) {
    Walk *walk = &oracle->walk;
    walk_enter(walk, oracle->positions, node);
    Decision decision;
    if (!walk->stepper->decision(walk->stepper, &decision) || decision.decider != DECIDER_CALLER)
        decision = (Decision){0};
    if (decision.seat && oracle->is_surveying)
        trace_at(oracle, node)->look = look_of(decision.seat, decision.view, decision.view_size);
    if (decision.seat && oracle->shared) return follow_actions(oracle, node);
    add_node(oracle, decision.seat, decision.action_count);
    for (Transition transition; walk_next(walk, &transition);) {
        if (!oracle->shared && !add_gains(oracle, &transition)) return false;
        add_way(oracle, node, &transition,
                transition.chance_size == CHANCE_SMALL ? ratio_real(transition.small_chance)
                                                       : exact_real(transition.large_chance));
    }
    return walk_going(walk);
}

// The ways of a decision then have the chances of the best play.
static void value_node(const Oracle *oracle, int number, double *own) {
    Node *node = node_at(oracle, number);
    Way *first = first_way(&oracle->ways, number), *end = first_way(&oracle->ways, number + 1);
    const double *gained = &g_array_index(oracle->gained, double,
                                          (first - first_way(&oracle->ways, oracle->ways.first)) * oracle->columns);
    memset(own, 0, oracle->columns * sizeof *own);
    for (const Way *way = first; way < end; way++)
        for (int column = 0; column < oracle->columns; column++) {
            double value = *gained++ + (way->to == NO_NODE ? 0 : own_values(oracle, node_at(oracle, way->to))[column]);
            if (node->seat)
                action_values(oracle, node, (int)(way - first))[column] = value;
            else
                own[column] += way->chance * value;
        }
    if (!node->seat) return;
    choose(oracle, node, own);
    for (Way *way = first; way < end; way++) way->chance = way - first == node->choice;
}

static double *values_at_place(const Oracle *oracle, int place) {
    return own_values(oracle, node_at(oracle, way_graph_node_at(&oracle->ways, place)));
}

// What a member gains in one move is its value while the whole loop is worth 0.
static bool value_loop(const Oracle *oracle, Stretch loop) {
    size_t size = oracle->columns * sizeof(double);
    g_autofree double *values = g_malloc_n((size_t)loop.size, size);
    for (int member = 0; member < loop.size; member++) memset(values_at_place(oracle, loop.first + member), 0, size);
    for (int member = 0; member < loop.size; member++) {
        value_node(oracle, way_graph_node_at(&oracle->ways, loop.first + member),
                   values + (ptrdiff_t)member * oracle->columns);
    }
    if (!way_graph_loop_values(&oracle->ways, loop, values, oracle->columns)) return false;
    for (int member = 0; member < loop.size; member++)
        memcpy(values_at_place(oracle, loop.first + member), values + (ptrdiff_t)member * oracle->columns, size);
    // A decision in a loop has just one action.
    for (int member = 0; member < loop.size; member++) {
        const Node *node = node_at(oracle, way_graph_node_at(&oracle->ways, loop.first + member));
        if (node->seat) memcpy(action_values(oracle, node, 0), own_values(oracle, node), size);
    }
    return true;
}

static bool value_nodes(const Oracle *oracle) {
    const WayGraph *ways = &oracle->ways;
    int place = (int)ways->order->len - 1;
    for (int nth = (int)ways->loops->len - 1;; nth--) {
        Stretch loop = nth < 0 ? (Stretch){0} : g_array_index(ways->loops, Stretch, nth);
        for (; place >= loop.first + loop.size; place--)
            value_node(oracle, way_graph_node_at(ways, place), values_at_place(oracle, place));
        if (nth < 0) return true;
        if (!value_loop(oracle, loop)) return false;
        place -= loop.size;
    }
}

// From the positions that have no node yet.
static bool explore(Oracle *oracle, const Monitor *monitor) {
    WayGraph *ways = &oracle->ways;
    way_graph_begin(ways, (int)oracle->nodes->len);
    oracle->gained->len = 0;
    for (int node = ways->first; node < interner_count(oracle->positions); node++) {
        if (!monitor_going(monitor) || !expand(oracle, node)) {
            forget(oracle);
            return false;
        }
        *(guint *)extend(ways->firsts, 1, sizeof(guint)) = ways->all->len;
    }
    way_graph_sort(ways, oracle->positions);
    oracle->largest_step = MAX(oracle->largest_step, ways->order->len);
    if (oracle->shared || value_nodes(oracle)) return true;
    forget(oracle);
    return false;
}

// --- Reading a log

// Of a decision in the tape that has been appraised. A survey asks the rules for its view, and for nothing else.
static int find_logged_node(Oracle *oracle, const TapeNode *taped, Position position, int start) {
    int number = interner_number(oracle->positions, position.bytes, position.size);
    if (number < (int)oracle->nodes->len) return number;
    Node *node = add_node(oracle, taped->seat, taped->count);
    for (int action = 0; action < node->action_count; action++)
        for (int column = 0; column < oracle->columns; column++)
            action_values(oracle, node, action)[column] =
                appraised_edge(&oracle->appraiser, &taped->edges[action], column);
    choose(oracle, node, own_values(oracle, node));
    if (!oracle->is_surveying) return number;
    Decision decision;
    walk_enter(&oracle->walk, oracle->positions, number);
    oracle->walk.stepper->decision(oracle->walk.stepper, &decision);
    *(Trace *)extend(oracle->traces, 1, sizeof(Trace)) =
        (Trace){look_of(decision.seat, decision.view, decision.view_size), start};
    extend(oracle->reached, 1, sizeof(double));
    return number;
}

// Makes the nodes of a start's decisions. If a game comes to the start, they are reached by the best play from there.
static void read_log(Oracle *oracle, int start, double visits) {
    const Steps *steps = oracle->solution->steps;
    const Tape *tape = steps_tape(steps, start);
    appraise(&oracle->appraiser, tape, steps_leaves(steps, start), oracle->solution->values);
    double *flows = memset(oracle->appraiser.flows, 0, tape->size * sizeof *flows);
    flows[0] = visits;
    LogCursor cursor = NULL;
    for (int place = 0; place < tape->size; place++) {
        const TapeNode *taped = tape->nodes[place];
        if (taped->seat && !cursor) cursor = decision_log_open(steps->log, start);
        int node = taped->seat ? find_logged_node(oracle, taped, decision_log_next(&cursor), start) : NO_NODE;
        if (flows[place] == 0) continue;
        if (taped->seat) g_array_index(oracle->reached, double, node) += flows[place];
        const Edge *edge = taped->edges + (taped->seat ? node_at(oracle, node)->choice : 0);
        for (const Edge *end = edge + (taped->seat ? 1 : taped->count); edge < end; edge++)
            if (edge->to >= 0) flows[edge->to] += flows[place] * chain_real(tapes_chain(steps->tapes), edge);
    }
}

// --- Answers

Situation *oracle_blank(Oracle *oracle, int seat, int action_count) {
    if (oracle->options->len < (guint)action_count) g_array_set_size(oracle->options, (guint)action_count);
    oracle->situation = (Situation){seat, action_count, .history = NO_HISTORY,
                                    .own_options = memset(oracle->options->data, 0, action_count * sizeof(Option))};
    return &oracle->situation;
}

static double worth_to(const Gains *gains, int seat, const double *values) {
    return option_value(gains_for_seat(gains, seat, values[gains_column_of(gains, seat)]), gains->draw);
}

static const Situation *situation_of(Oracle *oracle, const Node *node) {
    const Gains *gains = &oracle->gains;
    Situation *situation = oracle_blank(oracle, node->seat, node->action_count);
    const double *chosen = action_values(oracle, node, node->choice);
    int column = gains_column_of(gains, node->seat);
    for (int action = 0; action < node->action_count; action++) {
        const double *values = action_values(oracle, node, action);
        double loss = gains_sign_of(gains, node->seat) * (chosen[column] - values[column]);
        situation->own_options[action] =
            (Option){action == node->choice ? WHOLE_WEIGHT : 0, worth_to(gains, node->seat, values),
                     loss > 4 * gains_tolerance(gains, column, chosen[column]) ? loss : 0};
    }
    for (int side = 0; side < gains->sides; side++)
        oracle->outlook[side] = worth_to(gains, gains->seat_of[side], chosen);
    situation->outlook = oracle->outlook;
    return situation;
}

static bool is_full(const Oracle *oracle) {
    size_t bytes =
        interner_memory(oracle->positions) + oracle->nodes->len * sizeof(Node) + oracle->values->len * sizeof(double);
    return bytes > MOST_BYTES && oracle->nodes->len / FEW_STEPS > oracle->largest_step;
}

// Reads on in the log as far as it must, and has room. Gives -1 if the position has no node even so.
static int find_node(Oracle *oracle, Position position) {
    int starts = solution_log(oracle->solution) ? interner_count(oracle->solution->starts) : 0, node;
    while ((node = interner_find(oracle->positions, position.bytes, position.size)) < 0 &&
           oracle->starts_read < starts && !is_full(oracle))
        read_log(oracle, ++oracle->starts_read, 0);
    return node;
}

const Situation *oracle_find(Oracle *oracle, Position position) {
    if (!position.size) return NULL;
    int node = find_node(oracle, position);
    if (node < 0) {
        try_sharing(oracle);
        if (is_full(oracle)) forget(oracle);
        node = interner_number(oracle->positions, position.bytes, position.size);
        if (!(oracle->shared && add_shared_node(oracle, position)) && !explore(oracle, &oracle->monitor)) return NULL;
    }
    return node_at(oracle, node)->seat ? situation_of(oracle, node_at(oracle, node)) : NULL;
}

int oracle_survey(Oracle *oracle, const int *starts, int count, const double *visits, Route route,
                  const Monitor *monitor) {
    if (route != ROUTE_EVERYWHERE) try_sharing(oracle);
    oracle->walk.stepper->may_omit_views = false;
    oracle->route = route;
    oracle->is_surveying = true;
    forget(oracle);
    oracle->reached->len = 0;
    if (solution_log(oracle->solution)) {
        for (int at = 0; at < count; at++) read_log(oracle, starts[at], visits ? visits[starts[at]] : 0);
        return monitor_going(monitor) ? (int)oracle->nodes->len : -1;
    }
    for (int at = 0; at < count; at++) {
        Position start = position_at(oracle->solution->starts, starts[at] - 1);
        interner_number(oracle->positions, start.bytes, start.size);
        g_array_append_vals(oracle->traces, &(Trace){.start = starts[at]}, 1);
    }
    bool had_sharer = oracle->shared;
    if (!explore(oracle, monitor))
        return had_sharer && !oracle->shared ? oracle_survey(oracle, starts, count, visits, route, monitor) : -1;
    double *reached = &g_array_index(g_array_set_size(oracle->reached, oracle->nodes->len), double, 0);
    for (int at = 0; visits && at < count; at++) reached[at] = visits[starts[at]];
    return !visits || way_graph_spread(&oracle->ways, reached) ? (int)oracle->nodes->len : -1;
}

bool oracle_met(Oracle *oracle, int nth, Met *met) {
    if (!node_at(oracle, nth)->seat) return false;
    const Trace *trace = trace_at(oracle, nth);
    *met = (Met){position_at(oracle->positions, nth), trace->look, trace->start,
                 g_array_index(oracle->reached, double, nth), situation_of(oracle, node_at(oracle, nth))};
    return true;
}
