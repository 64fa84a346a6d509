#include "runner/exact/bounds.h"

#include <math.h>

// In edges visited, for the loops' lengths and for telling items apart.
enum { LENGTH_WORK = 400000000, ITEM_WORK = 100000000 };

// 2^-84 is below the chance of 1e-25 that a range may be passed.
enum { HALVINGS = 84 };

typedef struct {
    const Chain *chain;
    const Components *components;
    double *lengths; // by component: the most steps that it takes, but for a negligible chance
    double *gains;   // by list of gains
    double *best;    // by component: the most still to be gained
} Survey;

// If the loop is left within N steps at least half the time, wherever it is entered, it lasts k × N with a chance
// below 2^-k.
static double loop_length(const Loop *loop, const double *chances, int64_t *work_left) {
    if (!loop_can_repeat(loop)) return 0;
    g_autofree double *both = g_new0(double, 2 * ((size_t)loop->size + 1));
    double *stays = both, *next = both + loop->size + 1;
    for (int member = 0; member < loop->size; member++) stays[member] = 1;
    for (int64_t steps = 1; *work_left > 0; steps++) {
        double worst = 0;
        for (int member = 0; member < loop->size; member++) {
            const Edge *edge = chain_edges(loop->chain, loop->states[member]),
                       *end = chain_edges(loop->chain, loop->states[member] + 1);
            *work_left -= 4 + end - edge;
            for (next[member] = 0; edge < end; edge++)
                next[member] += chances[edge->chance] * stays[loop_member(loop, edge)];
            worst = fmax(worst, next[member]);
        }
        if (worst <= 0.5) return (double)steps * HALVINGS;
        double *done = stays;
        stays = next;
        next = done;
    }
    return INFINITY;
}

// The most that a trial can gain. Without `with_loops`, the steps that stay inside a loop must gain nothing; if one
// does, the answer is NAN.
static double most_gained(const Survey *survey, bool with_loops) {
    const Components *components = survey->components;
    g_autofree int *component_at = g_new(int, chain_states(survey->chain));
    for (int component = components->count - 1; component >= 0; component--) {
        Loop loop = components_loop(components, survey->chain, component);
        double inside = 0, onward = -INFINITY;
        for (int member = 0; member < loop.size; member++) {
            component_at[loop.first + member] = component;
            const Edge *end = chain_edges(loop.chain, loop.states[member] + 1);
            for (const Edge *edge = chain_edges(loop.chain, loop.states[member]); edge < end; edge++) {
                double gain = survey->gains[edge->gains];
                bool stays = loop_member(&loop, edge) < loop.size;
                if (stays && gain != 0 && !with_loops) return NAN;
                if (stays)
                    inside = fmax(inside, gain);
                else
                    onward = fmax(
                        onward,
                        gain + (edge->to == CHAIN_END ? 0 : survey->best[component_at[components->places[edge->to]]]));
            }
        }
        survey->best[component] = onward + (inside > 0 ? inside * survey->lengths[component] : 0);
    }
    return survey->best[0];
}

// Sets each list's gain, times the sign, for one key; or, where there is no key, a bound for any item of the metric.
static void set_gains(Survey *survey, int metric, const Key *key, int sign) {
    for (int list = 0; list < catalog_count(survey->chain->gains); list++) {
        size_t count;
        survey->gains[list] = 0;
        for (const Gain *gain = chain_gains(survey->chain, list, &count); count; count--, gain++) {
            double amount = sign * ratio_real(gain->amount);
            if (key ? key_compare(key, &gain->key) == 0 : gain->key.series == metric && amount > 0)
                survey->gains[list] += amount;
        }
    }
}

static bool gains_only(const Survey *survey) {
    for (int list = 0; list < catalog_count(survey->chain->gains); list++)
        if (survey->gains[list] < 0) return false;
    return true;
}

// A total that a loop adds to has no bound at all. A declared one may still be meant, as one that is all but never
// passed, so there only the mean must keep to it; but a chance cannot be added again and again.
static char *check_item(Survey *survey, const Plan *plan, const Row *row) {
    const Metric *metric = &plan->game->metrics[row->key.series];
    const Shape *shape = &plan->shapes[row->key.series];
    for (int sign = -1; sign <= 1; sign += 2) {
        set_gains(survey, (int)row->key.series, &row->key, sign);
        double reached = sign * most_gained(survey, false);
        if (isnan(reached)) reached = metric_is_chance(metric) && gains_only(survey) ? sign * HUGE_VAL : row->value;
        double slack = isinf(reached) ? 0 : 1e-9 * (1 + fabs(reached));
        // An item that a trial never touches counts as 0 whatever its range.
        if (reached != 0 && (reached < shape->least - slack || reached > shape->most + slack))
            return g_strdup_printf("%s: %s can come to %.12g in one trial, outside its range of %.12g to %.12g",
                                   plan->game->name, metric->name, reached, shape->least, shape->most);
    }
    return NULL;
}

char *chain_bounds(const Chain *chain, const Components *components, Answers *answers) {
    g_autofree double *chances = g_new(double, chain->chances->len), *lengths = g_new0(double, components->count);
    g_autofree double *gains = g_new0(double, catalog_count(chain->gains)), *best = g_new0(double, components->count);
    Survey survey = {chain, components, lengths, gains, best};
    for (guint at = 0; at < chain->chances->len; at++)
        chances[at] = exact_real(g_array_index(chain->chances, Fraction, at).q);
    int64_t work_left = LENGTH_WORK;
    for (int component = 0; component < components->count; component++) {
        Loop loop = components_loop(components, chain, component);
        lengths[component] = loop_length(&loop, chances, &work_left);
    }
    Sheet *sheet = answers->sheet;
    for (int metric = 0; metric < sheet->series_count / 2; metric++) {
        if (!answers_want(answers, metric)) continue;
        set_gains(&survey, metric, NULL, -1);
        sheet->remarks[metric].least = -most_gained(&survey, true);
        set_gains(&survey, metric, NULL, 1);
        sheet->remarks[metric].most = most_gained(&survey, true);
    }
    char *fault = NULL;
    work_left = ITEM_WORK;
    for (guint at = 0; at < sheet->rows->len && !fault && work_left > 0; at++) {
        const Key *key = &sheet_row(sheet, at)->key;
        const Shape *declared = &answers->plan->shapes[key->series];
        if (sheet->remarks[key->series].least >= declared->least && sheet->remarks[key->series].most <= declared->most)
            continue;
        work_left -= 2 * ((int64_t)chain->edges->len + catalog_count(chain->gains));
        fault = check_item(&survey, answers->plan, sheet_row(sheet, at));
    }
    return fault;
}
