#include "runner/solve/answers/answers.h"

#include "runner/base/exact.h"
#include "runner/table/plan.h"

#include <math.h>

bool answers_want(const Answers *answers, int metric) {
    if (!answers->wanted[metric]) return false;
    Series series = series_at(answers->plan->game, metric);
    return !answers->plan->shapes[series.metric].absent && !series.about->needs_trials;
}

bool answers_going(const Answers *answers) { return monitor_going(answers->monitor); }

void answers_cover(Answers *answers, int metric) { answers->answered[metric] = answers_want(answers, metric); }

static void add_row(Answers *answers, Key key, double value, const char *fraction) {
    if (!isfinite(value) && !answers->results->fault) {
        g_autofree char *name = key_name(answers->plan->game, key);
        answers->results->fault = g_strdup_printf(
            "%s: the exact value of %s, or the game's length, is past 1e308, the largest number that can be kept",
            answers->plan->game->name, name);
    }
    Row row = {ROW_EXACT, key,
               value,     value,
               value,     .fraction = fraction ? g_string_chunk_insert(answers->results->texts, fraction) : NULL};
    g_array_append_val(answers->results->rows, row);
    answers->answered[key.series] = true;
}

void answers_fraction(Answers *answers, int metric, int64_t item, int64_t item2, mpq_srcptr value) {
    if (!answers_want(answers, metric)) return;
    g_string_set_size(answers->digits,
                      mpz_sizeinbase(mpq_numref(value), 10) + mpz_sizeinbase(mpq_denref(value), 10) + 3);
    add_row(answers, (Key){metric, item, item2}, exact_real(value), mpq_get_str(answers->digits->str, 10, value));
}

void answers_quotient(Answers *answers, int metric, int64_t item, int64_t item2, mpz_srcptr num, mpz_srcptr den) {
    if (!answers_want(answers, metric)) return;
    g_auto(Fraction) value = fraction_of((Ratio){0, 1});
    mpq_set_num(value.q, num);
    mpq_set_den(value.q, den);
    mpq_canonicalize(value.q);
    answers_fraction(answers, metric, item, item2, value.q);
}

void answers_whole(Answers *answers, int metric, int64_t item, int64_t item2, int64_t value) {
    if (!answers_want(answers, metric)) return;
    char digits[24];
    g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, value);
    add_row(answers, (Key){metric, item, item2}, (double)value, digits);
}

void answers_real(Answers *answers, int metric, int64_t item, int64_t item2, double value) {
    if (answers_want(answers, metric)) add_row(answers, (Key){metric, item, item2}, value, NULL);
}

static void decline(Answers *answers, int from, int to, const char *reason) {
    for (int series = from; series < to; series++) {
        SeriesNote *note = &answers->results->notes[series];
        if (answers_want(answers, series) && !answers->answered[series] && !note->reason)
            note->reason = g_strdup(reason);
    }
}

void answers_decline(Answers *answers, int metric, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (metric == EVERY_METRIC)
        decline(answers, 0, metric_count(answers->plan->game->metrics), reason);
    else
        decline(answers, metric, metric + 1, reason);
}

static Answers answers_begin(const Plan *plan, const bool *wanted) {
    ResultSet *results = results_new(plan->game);
    return (Answers){plan, wanted, g_new0(bool, results->series_count), results, g_string_new(NULL)};
}

// Gives each wanted series a reason, or else a row for every item.
static void complete(Answers *answers) {
    ResultSet *results = answers->results;
    const Game *game = answers->plan->game;
    int metrics = metric_count(game->metrics);
    decline(answers, 0, metrics, "the solver does not cover it");
    for (int metric = 0; metric < metrics; metric++) {
        const char *reason = results->notes[metric].reason;
        int distribution = series_of(game, SERIES_DISTRIBUTION, metric);
        decline(answers, distribution, distribution + 1, reason ? reason : "the solver gives means only");
    }
    results_sort(results, 0);
    guint given = results->rows->len;
    for (int metric = 0; metric < metrics; metric++)
        if (answers->answered[metric] && !metric_is_observed(&game->metrics[metric], results_use(results, metric)))
            results_fill(results, 0, given, answers->plan, (Row){ROW_EXACT, .key.series = metric, .fraction = "0"});
}

static ResultSet *answers_end(Answers *answers) {
    results_sort(answers->results, 0);
    g_free(answers->answered);
    g_string_free(answers->digits, true);
    return answers->results;
}

ResultSet *exact_solve_with(ExactSolver *solver, const Plan *plan, const bool *wanted, Monitor *monitor) {
    Monitor unwatched = {0};
    Answers answers = answers_begin(plan, wanted);
    answers.monitor = monitor ? monitor : &unwatched;
    solver(plan, &answers);
    monitor_set_phase(answers.monitor, PHASE_NONE);
    complete(&answers);
    g_autoptr(ResultSet) results = answers_end(&answers);
    return answers_going(&answers) ? g_steal_pointer(&results) : NULL;
}

static void enumerate(const Plan *plan G_GNUC_UNUSED, Answers *answers) { answers_enumerate(answers); }

ResultSet *exact_enumerate(const Plan *plan, const bool *wanted, Monitor *monitor) {
    return exact_solve_with(enumerate, plan, wanted, monitor);
}

ResultSet *exact_solve(const Plan *plan, const bool *wanted, Monitor *monitor) {
    return exact_solve_with(plan->game->solve ? plan->game->solve : enumerate, plan, wanted, monitor);
}

// A missing row is an open item that never comes up. It counts as 0, except in a mean over observations.
static void answer_difference(Answers *answers, Key key, const Row *own, const Row *baseline, bool observed) {
    static const Row zero = {.fraction = "0"};
    if (observed && (!own || !baseline)) return;
    own = own ? own : &zero;
    baseline = baseline ? baseline : &zero;
    if (!own->fraction || !baseline->fraction) {
        answers_real(answers, (int)key.series, key.item, key.item2, own->value - baseline->value);
        return;
    }
    g_auto(Fraction) difference = fraction_of((Ratio){0, 1}), less = fraction_of((Ratio){0, 1});
    mpq_set_str(difference.q, own->fraction, 10);
    mpq_set_str(less.q, baseline->fraction, 10);
    mpq_sub(difference.q, difference.q, less.q);
    answers_fraction(answers, (int)key.series, key.item, key.item2, difference.q);
}

ResultSet *exact_differences(const Plan *plan, const ResultSet *results, const Plan *baseline_plan,
                             const ResultSet *baseline) {
    g_autofree bool *shared = g_new0(bool, results->series_count);
    for (int metric = 0; plan->game->metrics[metric].name; metric++)
        shared[metric] =
            results_has_series(results, metric) && results_has_series(baseline, metric) &&
            (results_use(results, metric) == USE_OBSERVED) == (results_use(baseline, metric) == USE_OBSERVED);
    Answers answers = answers_begin(plan, shared);
    for (guint at = 0; at < results->rows->len + baseline->rows->len; at++) {
        bool own = at < results->rows->len;
        Key key = (own ? results_row(results, at) : results_row(baseline, at - results->rows->len))->key;
        if (shared[key.series] && (own || !results_find(results, key)) &&
            plan_has_item(own ? baseline_plan : plan, (int)key.series, key.item, key.item2))
            answer_difference(&answers, key, results_find(results, key), results_find(baseline, key),
                              results_use(results, (int)key.series) == USE_OBSERVED);
    }
    return answers_end(&answers);
}
