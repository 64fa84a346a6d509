#include "runner/solve/answers/bounds.h"

#include "runner/solve/answers/loop_lengths.h"
#include "runner/solve/model/jobs.h"

#include <math.h>

enum { ITEM_WORK = 100000000 }; // in edges visited, for telling items apart
enum { GRAIN = 512 };           // states in one job

typedef struct {
    const Chain *chain;
    const Components *components;
    const double *lengths; // by component
    double *rewards;       // by list of rewards
    double *best; // by place among the components' states, and one more for the end: the most still to be gained
    const Monitor *monitor;
} Survey;

static bool has_any_reward(const Survey *survey) {
    for (int list = 0; list < interner_count(survey->chain->rewards); list++)
        if (survey->rewards[list] != 0) return true;
    return false;
}

typedef struct {
    const Survey *survey;
    bool with_loops;
    atomic_bool gains_in_loop;
} Earning;

static void find_most_earned(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    Earning *earning = context;
    const Survey *survey = earning->survey;
    const Components *components = survey->components;
    for (int nth = first; nth < end; nth++) {
        int from = components->starts[nth], to = components->starts[nth + 1];
        double inside = 0, onward = -INFINITY;
        for (int place = from; place < to; place++)
            FOR_EDGES (edge, survey->chain, components->states[place]) {
                double reward = survey->rewards[edge->rewards];
                int next = edge->to == CHAIN_END ? chain_states(survey->chain) : components->places[edge->to];
                if (next >= to) {
                    onward = MAX(onward, reward + survey->best[next]);
                } else if (earning->with_loops) {
                    inside = MAX(inside, reward);
                } else if (reward != 0) {
                    earning->gains_in_loop = true;
                    return;
                }
            }
        if (inside > 0) onward += inside * survey->lengths[nth];
        for (int place = from; place < to; place++) survey->best[place] = onward;
    }
}

// The most that a trial can gain. Without `with_loops`, the steps that stay inside a loop must gain nothing; if one
// does, the answer is NAN.
static double most_earned(const Survey *survey, bool with_loops) {
    const Components *components = survey->components;
    if (!has_any_reward(survey)) return 0;
    Earning earning = {survey, with_loops};
    for (int level = components->level_count - 1; level >= 0 && !earning.gains_in_loop; level--)
        jobs_share_components(survey->monitor, components, components_level(components, level)[KIND_LONE],
                              components_level(components, level)[KINDS], GRAIN, find_most_earned, &earning);
    return earning.gains_in_loop ? NAN : survey->best[components->places[0]];
}

// Sets each list's reward, times the sign, for one key; or, where there is no key, a bound for any item of the series.
static void set_rewards(Survey *survey, int series, const Key *key, int sign) {
    for (int list = 0; list < interner_count(survey->chain->rewards); list++) {
        size_t count;
        survey->rewards[list] = 0;
        for (const Reward *reward = chain_rewards(survey->chain, list, &count); count; count--, reward++) {
            double amount = sign * reward_real(reward);
            if (key ? key_equal(*key, reward->key) : reward->key.series == series && amount > 0)
                survey->rewards[list] += amount;
        }
    }
}

static bool rewards_only(const Survey *survey) {
    for (int list = 0; list < interner_count(survey->chain->rewards); list++)
        if (survey->rewards[list] < 0) return false;
    return true;
}

// A total that a loop adds to has no bound at all. A declared one may still be meant, as one that is all but never
// passed, so there only the mean must keep to it; but a chance cannot be added again and again.
static char *check_item(Survey *survey, const Plan *plan, const Row *row) {
    const Metric *metric = &plan->game->metrics[row->key.series];
    const Shape *shape = &plan->shapes[row->key.series];
    for (int sign = -1; sign <= 1; sign += 2) {
        set_rewards(survey, (int)row->key.series, &row->key, sign);
        double reached = sign * most_earned(survey, false);
        if (isnan(reached)) reached = metric_is_chance(metric) && rewards_only(survey) ? sign * HUGE_VAL : row->value;
        double slack = isinf(reached) ? 0 : 1e-9 * (1 + fabs(reached));
        // An item that a trial never touches counts as 0 whatever its range.
        if (reached != 0 && (reached < shape->least - slack || reached > shape->most + slack))
            return g_strdup_printf(OUTSIDE_RANGE, plan->game->name, metric->name, reached, shape->least, shape->most);
    }
    return NULL;
}

static bool has_rewards(const Chain *chain, int series) {
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++)
            if (reward->key.series == series) return true;
    }
    return false;
}

// The range of the mean of one step's observations, and so of one trial's. A list is sorted by key, so its counts and
// its sums name the same items in the same order; only a sum that overflowed takes several entries.
static SeriesNote observed_range(const Chain *chain, const Game *game, int metric) {
    int counts = series_of(game, SERIES_COUNT, metric), sums = series_of(game, SERIES_SUM, metric);
    SeriesNote range = {NULL, INFINITY, -INFINITY};
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t length;
        const Reward *rewards = chain_rewards(chain, list, &length), *end = rewards + length, *sum = rewards;
        while (sum < end && sum->key.series != sums) sum++;
        for (const Reward *count = rewards; count < end; count++) {
            if (count->key.series != counts) continue;
            double total = 0;
            for (; sum < end && key_equal(sum->key, (Key){sums, count->key.item, count->key.item2}); sum++)
                total += reward_real(sum);
            range.least = fmin(range.least, total / reward_real(count));
            range.most = fmax(range.most, total / reward_real(count));
        }
    }
    return range;
}

// NAN stands for a loop that adds to the metric, whose values then have no end.
static void note_values(ResultSet *results, int metric, double least, double most) {
    if (!isfinite(most - least)) return;
    results_values(results, metric)->least = least;
    results_values(results, metric)->most = most;
}

static void note_ranges(Survey *survey, const Game *game, int metric, ResultSet *results) {
    int counts = series_of(game, SERIES_COUNT, metric);
    if (game->kind == GAME_SCRIPT && !has_rewards(survey->chain, metric)) {
        set_rewards(survey, counts, NULL, 1);
        results_note_observations(results, metric, most_earned(survey, true));
    }
    if (results_use(results, metric) == USE_OBSERVED) {
        results->notes[metric] = observed_range(survey->chain, game, metric);
        note_values(results, metric, results->notes[metric].least, results->notes[metric].most);
        return;
    }
    set_rewards(survey, metric, NULL, -1);
    double least = -most_earned(survey, false);
    results->notes[metric].least = isnan(least) ? -most_earned(survey, true) : least;
    set_rewards(survey, metric, NULL, 1);
    double most = most_earned(survey, false);
    results->notes[metric].most = isnan(most) ? most_earned(survey, true) : most;
    if (game->kind == GAME_SCRIPT) note_values(results, metric, least, most);
}

// Play that was left out may come to any value.
static void forget_ranges(const Game *game, ResultSet *results) {
    for (int metric = 0; game->metrics[metric].name; metric++) {
        results->notes[metric].least = results_values(results, metric)->least = -INFINITY;
        results->notes[metric].most = results_values(results, metric)->most = INFINITY;
        if (results_use(results, metric) == USE_OBSERVED) results_note_observations(results, metric, INFINITY);
    }
}

char *chain_bounds(const Chain *chain, const Components *components, Answers *answers) {
    g_autofree double *lengths = g_new0(double, components->count);
    g_autofree double *rewards = g_new0(double, interner_count(chain->rewards)),
                      *best = g_new0(double, chain_states(chain) + 1);
    Survey survey = {chain, components, lengths, rewards, best, answers->monitor};
    monitor_set_phase(answers->monitor, PHASE_RANGES);
    measure_loops(chain, components, answers->monitor, lengths);
    ResultSet *results = answers->results;
    const Game *game = answers->plan->game;
    for (int metric = 0; game->metrics[metric].name; metric++)
        if (answers_want(answers, metric) || answers_want(answers, series_of(game, SERIES_DISTRIBUTION, metric)))
            note_ranges(&survey, game, metric, results);
    if (chain->left_out > 0) {
        forget_ranges(game, results);
        return NULL;
    }
    char *fault = NULL;
    int64_t work_left = ITEM_WORK;
    for (guint at = 0; at < results->rows->len && !fault && work_left > 0 && answers_going(answers); at++) {
        const Key *key = &results_row(results, at)->key;
        // Each observation was held to its range as it was made.
        if (results_use(results, series_at(game, key->series).metric) == USE_OBSERVED) continue;
        const Shape *declared = &answers->plan->shapes[key->series];
        if (results->notes[key->series].least >= declared->least && results->notes[key->series].most <= declared->most)
            continue;
        work_left -= 2 * ((int64_t)chain->edges->len + interner_count(chain->rewards));
        fault = check_item(&survey, answers->plan, results_row(results, at));
    }
    return fault;
}
