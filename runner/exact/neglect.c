// Positions are expanded likeliest first. Those that were found and not expanded are the *frontier*, and the chance
// that play comes to it is what is left out.
//
// A position's *weight* guesses that chance: each expanded position hands its weight on to where it leads. Weight that
// goes back to an expanded position is not followed further. So now and then the chain so far is solved, which gives
// the true weights. It grows by a quarter in between, so those solves cost a few times the last one in all.
//
// Nothing bounds what the rest would add to a mean. The best that can be done is to compare the means with those of an
// earlier frontier, and to warn where they moved by far more than the chance that was taken in.
#include "runner/exact/neglect.h"

#include "runner/exact/visits.h"
#include "runner/exact/walk.h"

#include <float.h>
#include <math.h>

enum { UNEXPANDED = -1, EARLIER_FACTOR = 64 };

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
    GArray *means;         // of double, by key, as of the last solve
    double left_out;       // likewise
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
        if (edge->to != CHAIN_END) add_weight(explorer, edge->to, weight * chain_chance(chain, edge->chance)->real);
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
static void cut_at_frontier(const Explorer *explorer, GArray *edges) {
    for (guint at = 0; at < edges->len; at++) {
        Edge *edge = &g_array_index(edges, Edge, at);
        if (edge->to == CHAIN_END) continue;
        int state = found_at(explorer, edge->to)->state;
        edge->to = state == UNEXPANDED ? CHAIN_END : state;
    }
}

static void note_means(Explorer *explorer, const Chain *chain, const Number *uses) {
    g_array_set_size(explorer->means, 0);
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++) {
            int key = interner_number(explorer->keys, &reward->key, sizeof reward->key);
            g_array_set_size(explorer->means, (guint)interner_count(explorer->keys));
            g_array_index(explorer->means, double, key) += uses[list].real * reward_real(reward);
        }
    }
}

static void note_weights(Explorer *explorer, const Chain *chain, const double *visits) {
    for (int position = 0; position < (int)explorer->found->len; position++) found_at(explorer, position)->weight = 0;
    explorer->left_out = 0;
    for (int state = 0; state < chain_states(chain); state++)
        FOR_EDGES (edge, chain, state) {
            if (edge->to == CHAIN_END || found_at(explorer, edge->to)->state != UNEXPANDED) continue;
            double weight = visits[state] * chain_chance(chain, edge->chance)->real;
            found_at(explorer, edge->to)->weight += weight;
            explorer->left_out += weight;
        }
    explorer->unsettled = explorer->left_out;
    g_sequence_sort(explorer->frontier, compare_weights, explorer);
}

static void solve_so_far(Explorer *explorer, const Game *game) {
    const Chain *open = builder_chain(explorer->builder);
    g_autoptr(GArray) edges = g_array_copy(open->edges);
    cut_at_frontier(explorer, edges);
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
        note_means(explorer, &chain, uses);
        note_weights(explorer, open, visits);
    }
    monitor_set_phase(monitor, PHASE_EXPLORING);
}

static bool can_grow(const Explorer *explorer) {
    return walk_going(&explorer->walk) && !g_sequence_is_empty(explorer->frontier);
}

static void explore_until(Explorer *explorer, const Game *game, double most_left_out) {
    const Chain *chain = builder_chain(explorer->builder);
    while (can_grow(explorer) && explorer->left_out > most_left_out) {
        int enough = chain_states(chain) + chain_states(chain) / 4;
        do expand_likeliest(explorer);
        while (can_grow(explorer) && explorer->unsettled > most_left_out && chain_states(chain) < enough);
        if (walk_going(&explorer->walk)) solve_so_far(explorer, game);
    }
}

// A mean with a light tail moves by a small multiple of the chance that is taken in, which is far below its root.
static void warn_of_moving_means(const Explorer *explorer, const GArray *earlier, double earlier_left_out,
                                 Answers *answers) {
    const Game *game = answers->plan->game;
    g_autofree double *sizes = g_new0(double, metric_count(game->metrics)),
                      *moves = g_new0(double, metric_count(game->metrics));
    for (guint at = 0; at < explorer->means->len; at++) {
        Series series = series_at(game, ((const Key *)interner_bytes(explorer->keys, (int)at, NULL))->series);
        if (series.kind != SERIES_METRIC && series.kind != SERIES_SUM) continue;
        double mean = g_array_index(explorer->means, double, at),
               before = at < earlier->len ? g_array_index(earlier, double, at) : 0;
        sizes[series.metric] = fmax(sizes[series.metric], fabs(mean));
        moves[series.metric] = fmax(moves[series.metric], fabs(mean - before));
    }
    for (int metric = 0; game->metrics[metric].name; metric++) {
        const Shape *range = &answers->plan->shapes[metric];
        if (!answers_want(answers, metric) || isfinite(range->most - range->least) ||
            moves[metric] <= fmax(sqrt(earlier_left_out), 1e-9) * sizes[metric])
            continue;
        g_autofree char *topic = g_strconcat("moving ", game->metrics[metric].name, NULL);
        results_add_caveat(answers->results, (Caveat){CAVEAT_WARNING, topic, moves[metric]},
                           "the mean of %s is still moving as rarer play is taken in, by %.3g over the last chance of "
                           "%.2g; its true value may be far off, or have no bound",
                           game->metrics[metric].name, moves[metric], earlier_left_out - explorer->left_out);
    }
}

Chain *chain_explore_likeliest(Stepper *stepper, Answers *answers, Halt *halt) {
    const Plan *plan = answers->plan;
    g_autoptr(Interner) positions = interner_new(), keys = interner_new();
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Found)),
                      means = g_array_new(false, true, sizeof(double));
    g_autoptr(GSequence) frontier = g_sequence_new(NULL);
    g_autoptr(ChainBuilder) builder = builder_new(false);
    Walk walk = {stepper, plan->limits.states, answers->monitor, halt, "keep counters in t:add, or raise `neglect`"};
    Explorer explorer = {walk, positions, found, frontier, 1, builder, keys, means, 1};
    monitor_set_phase(answers->monitor, PHASE_EXPLORING);
    expand(&explorer, GAME_START, 1);
    explore_until(&explorer, plan->game, fmin(EARLIER_FACTOR * plan->limits.neglect, 0.5));
    g_autoptr(GArray) earlier = g_array_copy(means);
    double earlier_left_out = explorer.left_out;
    explore_until(&explorer, plan->game, fmin(plan->limits.neglect, earlier_left_out / EARLIER_FACTOR));
    if (halt->kind != HALT_NONE) return NULL;

    Chain *chain = builder_finish(builder);
    cut_at_frontier(&explorer, chain->edges);
    if (g_sequence_is_empty(frontier)) return chain;
    chain->inexact = true;
    chain->left_out = fmax(explorer.left_out, DBL_MIN);
    results_add_caveat(answers->results, (Caveat){CAVEAT_NOTE, "neglect", chain->left_out},
                       "the exact answers leave out play with a chance of %.2g in all; a chance is off by no more than "
                       "that, but a mean has no such bound",
                       chain->left_out);
    warn_of_moving_means(&explorer, earlier, earlier_left_out, answers);
    return chain;
}
