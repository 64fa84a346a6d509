// Discounted counterfactual regret minimization (Brown and Sandholm, 2019) with the parameters 1.5, 0 and 2.
//
// In each round the deciders take turns. One works out what each of its actions is worth against the other's present
// play, and adds to each action's *regret* how much better it is than its own present mix. It then plays each action in
// proportion to its regret above 0. After round t, such a regret shrinks by t^1.5 / (t^1.5 + 1), and any other by half.
// What nears an equilibrium is the mean of all rounds' play, in which round t has the weight t^2.
//
// An equilibrium may play anything where the other seat's best play never leads, but a real opponent does stray there.
// So each seat reckons that the other may slip. Afterwards the *side lines* are solved again by themselves: first those
// that take one slip to reach, and then those that take more. That is kept only if the gap still holds.
//
// Only sums, products, quotients and square roots are used, in a fixed order, so every machine gets the same bits.
#include "runner/solve/strategy/regrets.h"

#include "runner/solve/model/jobs.h"
#include "runner/solve/strategy/regret_trees.h"
#include "runner/solve/strategy/responses.h"

#include <math.h>

// The rounds end after this much work, about ten seconds' worth, but within these bounds.
static const int64_t WORK = 4000000000;
enum { FEWEST_ROUNDS = 20000, MOST_ROUNDS = 2000000 };

enum { MOST_SLIPS = 3, SIDE_LINE_ROUNDS = 200 };

enum { SITUATIONS_OF_A_JOB = 4096 };

typedef struct {
    Strategy *strategy;
    const Histories *histories;
    Monitor *monitor;
    RegretTrees trees;
} Balance;

static const RegretTree *tree_of(const Balance *balance, int situation) {
    return &balance->trees
                .trees[balance->histories->decider_of[strategy_situation(balance->strategy, situation)->seat]];
}

typedef struct {
    const Balance *balance;
    double least;
} Mean;

static void weigh_by_mean(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Balance *balance = ((const Mean *)context)->balance;
    for (int at = first; at < end; at++) {
        const Fork *fork = balance->trees.forks[at];
        if (fork->is_settled) continue;
        const Situation *situation = strategy_situation(balance->strategy, at);
        const double *means = tree_of(balance, at)->mean_reach + fork->first;
        Option *options = strategy_options(balance->strategy, situation);
        double total = 0, kept = 0;
        int likeliest = 0, left = WHOLE_WEIGHT;
        for (int action = 0; action < situation->action_count; action++) {
            total += means[action];
            if (means[action] > means[likeliest]) likeliest = action;
        }
        double enough = MIN(((const Mean *)context)->least * total, means[likeliest]);
        for (int action = 0; action < situation->action_count; action++)
            kept += means[action] >= enough ? means[action] : 0;
        for (int action = 0; action < situation->action_count; action++)
            left -= options[action].weight =
                kept > 0 && means[action] >= enough ? (int)(means[action] / kept * WHOLE_WEIGHT) : 0;
        options[likeliest].weight += left;
    }
}

// Takes the mean play as the strategy, but for actions whose chance is below `least`. Gives its total gap.
static double take_mean(const Balance *balance, double least) {
    Strategy *strategy = balance->strategy;
    jobs_share(balance->monitor, 0, (int)strategy->situations->len, SITUATIONS_OF_A_JOB, weigh_by_mean,
               &(Mean){balance, least});
    respond_measure(strategy, balance->histories, balance->monitor);
    return strategy_total_gap(strategy);
}

// The mean keeps a trace of the first rounds' blunders. As much of that is dropped as the gap allows.
// False if even the whole mean has a larger gap.
static bool take_clean_mean(const Balance *balance, double allowed) {
    static const double traces[] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 0};
    for (size_t at = 0; at < G_N_ELEMENTS(traces); at++)
        if (take_mean(balance, traces[at]) <= allowed) return true;
    return false;
}

// By situation: whether the strategy comes there with fewer than so many slips.
static bool *find_near_situations(const Balance *balance, int slips) {
    const Histories *histories = balance->histories;
    g_autofree double *reach = histories_reach(histories, balance->strategy, REGRET_SLIP);
    bool *is_near = g_new0(bool, balance->strategy->situations->len);
    double least = sqrt(REGRET_SLIP);
    for (int more = 1; more < slips; more++) least *= REGRET_SLIP;
    for (size_t at = 0; at < histories->placements->len; at++) {
        const int *sequences = &g_array_index(histories->sequences, int, 2 * at);
        is_near[g_array_index(histories->placements, Placement, at).situation] |=
            reach[sequences[0]] * reach[sequences[1]] > least;
    }
    return is_near;
}

// Settles the near situations as the strategy has them, and starts the others afresh. False if there are no others.
static bool restart_beyond(const Balance *balance, int slips) {
    const Strategy *strategy = balance->strategy;
    g_autofree bool *is_near = find_near_situations(balance, slips);
    for (int at = 0; at < (int)strategy->situations->len; at++) {
        const Situation *situation = strategy_situation(strategy, at);
        const RegretTree *tree = tree_of(balance, at);
        Fork *fork = balance->trees.forks[at];
        fork->is_settled = is_near[at];
        for (int sequence = fork->first; sequence < fork->end; sequence++) {
            int weight = strategy_options(strategy, situation)[sequence - fork->first].weight;
            tree->chances[sequence] = (double)weight / WHOLE_WEIGHT;
            tree->regrets[sequence] = tree->mean_reach[sequence] = 0;
        }
    }
    return memchr(is_near, false, strategy->situations->len);
}

static void solve_side_lines(const Balance *balance) {
    Strategy *strategy = balance->strategy;
    double allowed = fmax(strategy_total_gap(strategy), strategy->wanted_gap);
    size_t size = strategy->options->len * sizeof(Option);
    for (int slips = 1; slips <= MOST_SLIPS && restart_beyond(balance, slips); slips++) {
        g_autofree Option *before = g_memdup2(strategy->options->data, size);
        for (int round = 0; round <= SIDE_LINE_ROUNDS && monitor_going(balance->monitor); round++)
            regret_trees_play_round(&balance->trees, round);
        if (take_clean_mean(balance, allowed)) continue;
        memcpy(strategy->options->data, before, size);
        respond_measure(strategy, balance->histories, balance->monitor);
        return;
    }
}

void regrets_balance(Strategy *strategy, const Histories *histories, Monitor *monitor) {
    g_auto(RegretTrees) trees = regret_trees_new(strategy, histories, monitor->threads);
    Balance balance = {strategy, histories, monitor, trees};
    int64_t affordable = WORK / (2 * (int64_t)histories->payoffs->len + 4 * (int64_t)strategy->options->len);
    int64_t last_round = CLAMP(affordable, FEWEST_ROUNDS, MOST_ROUNDS), next_look = 10;
    regret_trees_play_round(&trees, 0);
    double gap = take_mean(&balance, 0);
    monitor->gap = gap;
    monitor_set_phase(monitor, PHASE_BALANCING);
    for (int64_t round = 1; round <= last_round && gap > strategy->wanted_gap && monitor_going(monitor); round++) {
        regret_trees_play_round(&trees, round);
        if (round < next_look && round < last_round) continue;
        next_look = round + 10 + round / 16;
        monitor->gap = gap = take_mean(&balance, 0);
    }
    take_clean_mean(&balance, fmax(gap, strategy->wanted_gap));
    solve_side_lines(&balance);
}
