// Positions are expanded likeliest first. Those that were found and not expanded are the *frontier*, and the chance
// that play comes to it is what is left out.
//
// A position's *weight* guesses that chance: each expanded position hands its weight on to where it leads. Weight that
// goes back to an expanded position is not followed further. So now and then the chain so far is solved, which gives
// the true weights. It grows by a quarter in between, so those solves cost a few times the last one in all.
//
// Once little enough is left out, it goes deeper for as long as that is cheap, or some row has not settled. That play
// may be neglected, so whatever goes wrong in it only ends the search at the depth before.
#include "runner/solve/answers/neglect.h"

#include "runner/solve/answers/settling.h"
#include "runner/solve/answers/visits.h"
#include "runner/solve/walk/scout.h"

#include <float.h>
#include <math.h>

enum { UNEXPANDED = -1 };
enum { DEPTH_FACTOR = 64 }; // each depth leaves out this many times less than the last

// It goes on to this many states in any case, and for a row that is moving to this many times those that it needed.
enum { CHEAP_STATES = 5000, MOST_GROWTH = 8 };
static const double LEAST_LEFT_OUT = 1e-120;

typedef struct {
    double weight;
    int state;              // or UNEXPANDED
    GSequenceIter *waiting; // its place in the frontier
} Found;

typedef struct {
    Walk walk;
    Interner *positions;
    GArray *found;         // by position
    GSequence *frontier;   // of position numbers, heaviest first
    double unsettled;      // the weight on the frontier, and that which went back
    ChainBuilder *builder; // its edges lead to positions, not to states
    Interner *keys;        // of the rewards
    Depth solved;          // as of the last solve
    double neglect;
} Explorer;

static Found *found_at(const Explorer *explorer, int position) {
    return &g_array_index(explorer->found, Found, position);
}

static gint compare_weights(gconstpointer a, gconstpointer b, gpointer explorer) {
    int one = GPOINTER_TO_INT(a), other = GPOINTER_TO_INT(b);
    double difference = found_at(explorer, other)->weight - found_at(explorer, one)->weight;
    return difference != 0 ? (difference > 0) - (difference < 0) : one - other;
}

static void add_weight(Explorer *explorer, int position, double weight) {
    Found *found = found_at(explorer, position);
    explorer->unsettled += weight;
    if (found->state != UNEXPANDED) return;
    found->weight += weight;
    if (found->waiting)
        g_sequence_sort_changed(found->waiting, compare_weights, explorer);
    else
        found->waiting =
            g_sequence_insert_sorted(explorer->frontier, GINT_TO_POINTER(position), compare_weights, explorer);
}

static bool admit(Explorer *explorer) {
    enum { BYTES_IN_THE_FRONTIER = 48 };
    size_t bytes = explorer->found->len * sizeof(Found) +
                   (size_t)g_sequence_get_length(explorer->frontier) * BYTES_IN_THE_FRONTIER;
    return walk_admit(&explorer->walk, (Holdings){explorer->positions, NULL, explorer->builder, bytes});
}

static void expand(Explorer *explorer, int position, double weight) {
    const Chain *chain = builder_chain(explorer->builder);
    walk_enter(&explorer->walk, explorer->positions, position);
    for (Transition transition; walk_next(&explorer->walk, &transition);) {
        int to = transition.ends_game ? CHAIN_END
                                      : interner_number(explorer->positions, transition.to.bytes, transition.to.size);
        if (to == (int)explorer->found->len) g_array_append_vals(explorer->found, &(Found){0, UNEXPANDED}, 1);
        builder_add(explorer->builder, to, 0, &transition);
        if (walk_is_long(&explorer->walk)) admit(explorer);
    }
    builder_end_state(explorer->builder);
    if (!admit(explorer)) return;
    explorer->unsettled -= weight;
    FOR_EDGES (edge, chain, chain_states(chain) - 1)
        if (edge->to != CHAIN_END) add_weight(explorer, edge->to, weight * chain_real(chain, edge));
}

static void expand_likeliest(Explorer *explorer) {
    GSequenceIter *first = g_sequence_get_begin_iter(explorer->frontier);
    int position = GPOINTER_TO_INT(g_sequence_get(first));
    double weight = found_at(explorer, position)->weight;
    g_sequence_remove(first);
    *found_at(explorer, position) = (Found){0, chain_states(builder_chain(explorer->builder))};
    expand(explorer, position, weight);
}

// Makes the edges lead to states, and the game end at the frontier.
static void cut_at_frontier(const Explorer *explorer, GArray *edges, int states) {
    for (guint at = 0; at < edges->len; at++) {
        Edge *edge = &g_array_index(edges, Edge, at);
        if (edge->to == CHAIN_END) continue;
        int state = found_at(explorer, edge->to)->state;
        edge->to = state == UNEXPANDED || state >= states ? CHAIN_END : state;
    }
}

// Gives the chance that is left out.
static double note_weights(Explorer *explorer, const Chain *chain, const double *visits) {
    for (int position = 0; position < (int)explorer->found->len; position++) found_at(explorer, position)->weight = 0;
    double left_out = 0;
    for (int state = 0; state < chain_states(chain); state++)
        FOR_EDGES (edge, chain, state) {
            if (edge->to == CHAIN_END || found_at(explorer, edge->to)->state != UNEXPANDED) continue;
            double weight = visits[state] * chain_real(chain, edge);
            found_at(explorer, edge->to)->weight += weight;
            left_out += weight;
        }
    explorer->unsettled = left_out;
    g_sequence_sort(explorer->frontier, compare_weights, explorer);
    return left_out;
}

static void solve_so_far(Explorer *explorer, const Game *game) {
    const Chain *open = builder_chain(explorer->builder);
    g_autoptr(GArray) edges = g_array_copy(open->edges);
    cut_at_frontier(explorer, edges, chain_states(open));
    Chain chain = *open;
    chain.edges = edges;
    g_auto(Components) components = components_find(&chain);
    Monitor *monitor = explorer->walk.monitor;
    g_auto(Arithmetic) doubles = arithmetic_new(false, 0, monitor);
    LoopBudget budget = loop_budget_new(monitor);
    g_autofree Number *uses = g_new0(Number, interner_count(chain.rewards));
    g_autofree double *visits = g_new0(double, chain_states(&chain));
    if (!components_can_end(&components, &chain)) {
        *explorer->walk.halt = (Halt){HALT_FAULT, g_strdup_printf(NEVER_ENDS, game->name)};
    } else if (!chain_visits(&chain, &components, &doubles, &budget, uses, visits)) {
        *explorer->walk.halt = (Halt){HALT_DECLINED, g_strdup(LOOPS_TOO_HARD)};
    } else {
        depth_clear(&explorer->solved);
        explorer->solved =
            (Depth){chain_states(open), interner_count(open->rewards), note_weights(explorer, open, visits),
                    g_sequence_is_empty(explorer->frontier), settling_measure(&chain, uses, explorer->keys)};
    }
    monitor_set_phase(monitor, PHASE_EXPLORING);
}

static bool can_grow(const Explorer *explorer) {
    return walk_going(&explorer->walk) && !g_sequence_is_empty(explorer->frontier);
}

// Gives the last depth that was solved, to clear.
static Depth explore_until(Explorer *explorer, const Game *game, double most_left_out, int64_t most_states) {
    const Chain *chain = builder_chain(explorer->builder);
    while (can_grow(explorer) && explorer->solved.left_out > most_left_out && chain_states(chain) < most_states) {
        int enough = chain_states(chain) + chain_states(chain) / 4;
        do expand_likeliest(explorer);
        while (can_grow(explorer) && explorer->unsettled > most_left_out && chain_states(chain) < enough);
        if (walk_going(&explorer->walk)) solve_so_far(explorer, game);
        if (walk_going(&explorer->walk) && explorer->solved.left_out > explorer->neglect)
            walk_scout_likeliest(&explorer->walk, interner_count(explorer->positions), explorer->neglect);
    }
    Depth depth = explorer->solved;
    if (depth.yields) g_array_ref(depth.yields);
    return depth;
}

// Whether the lists from this one on have whole amounts wherever a distribution needs them.
static bool are_countable(const Answers *answers, const Chain *chain, int first_list) {
    int metrics = metric_count(answers->plan->game->metrics);
    for (int list = first_list; list < interner_count(chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++)
            if (reward->key.series < metrics &&
                answers_want(answers, series_as(metrics, reward->key.series, SERIES_DISTRIBUTION)) &&
                (reward->inexact != 0 || reward->amount.num % reward->amount.den))
                return false;
    }
    return true;
}

// Gives the settled keys of the depth that it ends at.
static Interner *go_deeper(Explorer *explorer, const Answers *answers, Depth *earlier, Depth *now) {
    Interner *settled = interner_new();
    int64_t states_for_moving_rows = MAX(CHEAP_STATES, (int64_t)MOST_GROWTH * now->states);
    for (;;) {
        bool is_done = settling_judge(answers, explorer->keys, earlier, now, settled);
        int64_t most_states = is_done ? CHEAP_STATES : states_for_moving_rows;
        if (now->is_whole || now->left_out < LEAST_LEFT_OUT || now->states >= most_states) return settled;
        double aim = now->left_out / DEPTH_FACTOR;
        g_auto(Depth) deeper = explore_until(explorer, answers->plan->game, aim, most_states);
        if (!walk_going(&explorer->walk) ||
            !are_countable(answers, builder_chain(explorer->builder), now->reward_lists))
            return settled;
        Depth dropped = *now;
        if (deeper.left_out <= aim) {
            dropped = *earlier;
            *earlier = *now;
        }
        *now = deeper;
        deeper = dropped;
    }
}

// Hands over the chain as it was at that depth.
static Chain *finish_at(Explorer *explorer, const Depth *depth) {
    builder_rewind(explorer->builder, depth->states);
    Chain *chain = builder_finish(explorer->builder);
    cut_at_frontier(explorer, chain->edges, depth->states);
    g_autoptr(Interner) all = chain->rewards;
    chain->rewards = interner_new();
    for (int list = 0; list < depth->reward_lists; list++) {
        size_t size;
        const void *bytes = interner_bytes(all, list, &size);
        interner_number(chain->rewards, bytes, size);
    }
    return chain;
}

Chain *chain_explore_likeliest(Stepper *stepper, Answers *answers, Halt *halt) {
    const Plan *plan = answers->plan;
    g_autoptr(Interner) positions = interner_new(), keys = interner_new();
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Found));
    g_autoptr(GSequence) frontier = g_sequence_new(NULL);
    g_autoptr(ChainBuilder) builder = builder_new(false);
    Walk walk = {stepper, plan->limits.states, answers->monitor, halt, "raise `neglect`"};
    double neglect = plan->limits.neglect;
    Explorer explorer = {walk, positions, found, frontier, 1, builder, keys, .neglect = neglect};
    monitor_set_phase(answers->monitor, PHASE_EXPLORING);
    expand(&explorer, GAME_START, 1);
    if (walk_going(&walk)) solve_so_far(&explorer, plan->game);
    g_auto(Depth) earlier = explore_until(&explorer, plan->game, fmin(DEPTH_FACTOR * neglect, 0.5), INT64_MAX),
                  now = explore_until(&explorer, plan->game, fmin(neglect, earlier.left_out / DEPTH_FACTOR), INT64_MAX);
    bool has_enough = walk_going(&walk);
    g_autoptr(Interner) settled = has_enough ? go_deeper(&explorer, answers, &earlier, &now) : NULL;
    depth_clear(&explorer.solved);
    if (!has_enough || halt->kind == HALT_CANCELLED) return NULL;
    halt_clear(halt);
    *halt = (Halt){0};

    Chain *chain = finish_at(&explorer, &now);
    if (now.is_whole) return chain;
    chain->inexact = true;
    chain->left_out = fmax(now.left_out, DBL_MIN);
    chain->settled = g_steal_pointer(&settled);
    results_add_caveat(answers->results, (Caveat){CAVEAT_NOTE, "neglect", chain->left_out},
                       "the exact answers leave out play with a chance of %.2g in all, and any item or value that "
                       "rests on it has no row",
                       chain->left_out);
    return chain;
}
