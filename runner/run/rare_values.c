#include "runner/run/rare_values.h"

#include "runner/base/estimate.h"
#include "runner/base/limits.h"
#include "runner/engine/doubts.h"

#include <math.h>

static char *advice_for(const Doubt *doubt, const Row *row, const Game *game) {
    bool is_loss = game->aim.loss && row->key.series == game->aim.loss; // which no script declares
    if (!doubt->has_range && is_loss) return g_strdup("`method: exact` settles it");
    if (!doubt->has_range && game->kind == GAME_SCRIPT) return g_strdup("declare the metric's `min` and `max`");
    if (doubt->trials >= (double)MAX_TRIALS) return g_strdup("no run is long enough, so narrow its `min` and `max`");
    Digits trials = digits_grouped((int64_t)precision_next_rung((uint64_t)doubt->trials - 1));
    if (doubt->kind == DOUBT_SELDOM) return g_strdup_printf("about %s trials would do", trials.text);
    return g_strdup_printf("about %s trials would do for one that comes once in %s", trials.text,
                           digits_grouped(row->trials).text);
}

static char *symptom_of(const Doubt *doubt, const Row *row, const Game *game) {
    if (doubt->kind == DOUBT_UNVARIED) return g_strdup_printf("was %s every time", real_text(row->value, 6).text);
    if (!doubt->has_range || game->kind != GAME_SCRIPT) return g_strdup("has hardly varied");
    return g_strdup_printf("has varied too little for its range of %s to %s", real_text(doubt->least, 6).text,
                           real_text(doubt->most, 6).text);
}

static void warn(Findings *findings, const Point *point, const Row *row, const Doubt *doubt, bool is_difference) {
    const Game *game = point->plan->game;
    const char *lead = is_difference ? "the difference in " : "";
    g_autofree char *topic = g_strconcat("rare ", lead, game->metrics[row->key.series].name, NULL);
    g_autofree char *name = key_name(game, row->key), *symptom = symptom_of(doubt, row, game),
                    *advice = advice_for(doubt, row, game);
    g_autofree char *text =
        g_strdup_printf("%s%s %s, so its interval may not allow for a rare value; %s", lead, name, symptom, advice);
    findings_add_weighed(findings, FINDING_WARNING, point, topic, doubt->trials, text);
}

static bool covers_exact(const Row *row, const ResultSet *exact) {
    const Row *truth = exact ? results_find(exact, row->key) : NULL;
    double rounding = 1e-9 * fabs(row->value);
    return truth && truth->value >= row->low - rounding && truth->value <= row->high + rounding;
}

static bool any_varied(const ResultSet *results, int64_t from_series, int64_t to_series) {
    for (guint at = results_seek(results, (Key){from_series, NO_ITEM, NO_ITEM});
         at < results->rows->len && results_row(results, at)->key.series < to_series; at++)
        if (results_row(results, at)->error > 0) return true;
    return false;
}

// The settings of a built-in game fix many of its rows for good: nobody ties with an odd number of pairs. So a metric
// that stands still at the point is taken to be fixed, unless everything else stands still too.
static bool seems_fixed(const Sample *sample, const ResultSet *results, int64_t metric) {
    return !any_varied(sample->means, metric, metric + 1) && any_varied(results, 0, INT64_MAX);
}

// Of a metric's rows, names the one that needs the most trials. In a built-in game they must all be in doubt.
static void warn_of_metric(Findings *findings, const Point *point, const Sample *sample, const ResultSet *results,
                           int metric, const ResultSet *exact) {
    const Plan *baseline = results == sample->differences ? sample->baseline : NULL;
    bool built_in = point->plan->game->kind == GAME_NATIVE;
    const Row *worst = NULL;
    Doubt worst_doubt = {DOUBT_NONE};
    for (guint at = results_seek(results, (Key){metric, NO_ITEM, NO_ITEM});
         at < results->rows->len && results_row(results, at)->key.series == metric; at++) {
        const Row *row = results_row(results, at);
        Doubt doubt = doubt_of(row, point->plan, baseline);
        if (doubt.kind == DOUBT_NONE && built_in) return;
        if (doubt.kind == DOUBT_NONE || doubt.trials <= worst_doubt.trials || covers_exact(row, exact)) continue;
        worst = row;
        worst_doubt = doubt;
    }
    if (worst && !(built_in && seems_fixed(sample, results, metric)))
        warn(findings, point, worst, &worst_doubt, baseline != NULL);
}

void warn_of_rare_values(Findings *findings, const Point *point, const Sample *sample, const ResultSet *exact) {
    for (int metric = 0; point->plan->game->metrics[metric].name; metric++) {
        warn_of_metric(findings, point, sample, sample->means, metric, exact);
        if (sample->differences) warn_of_metric(findings, point, sample, sample->differences, metric, NULL);
    }
}
