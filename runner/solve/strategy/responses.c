// A sequence's *worth* is what its seat gains from there on, times the chance that the dice and the other seat lead
// there. It is its own payoffs, plus the worth of each situation that comes next.
#include "runner/solve/strategy/responses.h"

#include "runner/solve/model/jobs.h"

#include <math.h>

// Worths are sums of many terms, so those that differ by less than this share of the terms' sizes are equal.
static const double ROUNDING = 1e-12;

typedef enum { PLAY_BEST, PLAY_WEIGHTS } Play;

typedef struct {
    double worth;
    double size; // of its terms, whatever their signs
} Worth;

static const Worth *best_of(const Worth *worths, int count) {
    const Worth *best = worths;
    for (int action = 1; action < count; action++)
        if (worths[action].worth > best->worth) best = &worths[action];
    return best;
}

static double shortfall(const Worth *worth, const Worth *best) {
    double difference = best->worth - worth->worth;
    return difference > ROUNDING * fmax(best->size, worth->size) ? difference : 0;
}

// By sequence, with just its own payoffs. Only the decider's own sequences are filled.
static Worth *sum_payoffs(const Strategy *strategy, const Histories *histories, int decider, double slip) {
    g_autofree double *reach = histories_reach(histories, strategy, slip);
    Worth *worths = g_new0(Worth, strategy->options->len + 1);
    for (guint at = 0; at < histories->payoffs->len; at++) {
        const Payoff *payoff = &g_array_index(histories->payoffs, Payoff, at);
        double term = payoff->gains[decider] * reach[payoff->sequences[1 - decider]];
        worths[payoff->sequences[decider]].worth += term;
        worths[payoff->sequences[decider]].size += fabs(term);
    }
    return worths;
}

// Completes them, and gives them back. The first is then that of the whole game.
static Worth *carry_back(Worth *worths, const Strategy *strategy, const Histories *histories, int decider, Play play) {
    for (int at = (int)strategy->situations->len - 1; at >= 0; at--) {
        const Situation *situation = strategy_situation(strategy, at);
        if (histories->decider_of[situation->seat] != decider) continue;
        const Worth *own = worths + situation->first_option + 1, *best = best_of(own, situation->action_count);
        Worth *parent = &worths[g_array_index(histories->parents, int, at)];
        for (int action = 0; action < situation->action_count; action++) {
            double chance = play == PLAY_BEST
                                ? &own[action] == best
                                : (double)strategy_options(strategy, situation)[action].weight / WHOLE_WEIGHT;
            parent->worth += chance * own[action].worth;
            parent->size += chance * own[action].size;
        }
    }
    return worths;
}

void respond_alone(Strategy *strategy, const Histories *histories) {
    g_autofree Worth *worths = carry_back(sum_payoffs(strategy, histories, 0, 0), strategy, histories, 0, PLAY_BEST);
    for (int at = 0; at < (int)strategy->situations->len; at++) {
        const Situation *situation = strategy_situation(strategy, at);
        const Worth *own = worths + situation->first_option + 1, *best = best_of(own, situation->action_count);
        int first = 0;
        while (shortfall(&own[first], best) > 0) first++;
        for (int action = 0; action < situation->action_count; action++)
            strategy_options(strategy, situation)[action].weight = action == first ? WHOLE_WEIGHT : 0;
    }
}

typedef struct {
    Strategy *strategy;
    const Histories *histories;
} Measuring;

static void measure_gap(void *context, int worker G_GNUC_UNUSED, int decider) {
    Strategy *strategy = ((const Measuring *)context)->strategy;
    const Histories *histories = ((const Measuring *)context)->histories;
    g_autofree Worth *best = sum_payoffs(strategy, histories, decider, 0),
                     *own = g_memdup2(best, (strategy->options->len + 1) * sizeof *best);
    strategy->gaps[histories->seat_of[decider]] = shortfall(carry_back(own, strategy, histories, decider, PLAY_WEIGHTS),
                                                            carry_back(best, strategy, histories, decider, PLAY_BEST));
}

void respond_measure(Strategy *strategy, const Histories *histories, const Monitor *monitor) {
    enum { MANY_PAYOFFS = 10000 };
    crew_run(histories->payoffs->len < MANY_PAYOFFS ? 1 : monitor->threads, histories->deciders, measure_gap,
             &(Measuring){strategy, histories});
}

// What is left of a mean only through the other seat's slips counts as nothing.
static double without_slips(double mean, double scale) { return fabs(mean) < 1e3 * HISTORY_SLIP * scale ? 0 : mean; }

void respond_appraise(Strategy *strategy, const Histories *histories, const double *weights) {
    g_autofree double *totals = g_new0(double, strategy->situations->len);
    for (guint at = 0; at < histories->placements->len; at++)
        totals[g_array_index(histories->placements, Placement, at).situation] += weights[at];
    for (int decider = 0; decider < histories->deciders; decider++) {
        g_autofree Worth *worths = carry_back(sum_payoffs(strategy, histories, decider, HISTORY_SLIP), strategy,
                                              histories, decider, PLAY_BEST);
        double scale = worths->size;
        for (int at = 0; at < (int)strategy->situations->len; at++) {
            const Situation *situation = strategy_situation(strategy, at);
            if (histories->decider_of[situation->seat] != decider || totals[at] == 0) continue;
            const Worth *own = worths + situation->first_option + 1, *best = best_of(own, situation->action_count);
            for (int action = 0; action < situation->action_count; action++) {
                Option *option = &strategy_options(strategy, situation)[action];
                option->value = without_slips(own[action].worth / totals[at], scale);
                option->loss = without_slips(shortfall(&own[action], best) / totals[at], scale);
            }
        }
    }
    strategy_finish_values(strategy);
}
