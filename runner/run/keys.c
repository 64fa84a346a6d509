// What each piece of work depends on. Equal keys must mean equal results, in this release and every later one.
#include "runner/run/task.h"

#include "runner/base/text.h"

static void identify_wanted(GString *identity, const Experiment *experiment, int from_series) {
    for (int series = from_series; series < series_reported(experiment->game); series++)
        g_string_append_c(identity, experiment->wanted[series] ? '1' : '0');
    g_string_append_c(identity, '\n');
}

static GString *identify_points(const Point *point, const Point *baseline) {
    GString *identity = g_string_new(NULL);
    point_identify(point, identity);
    if (baseline) point_identify(baseline, g_string_append(identity, "less "));
    return identity;
}

// Every metric is tallied, so only the distributions among the wanted series matter here.
static GString *identify_trials(const Point *point, const Point *baseline) {
    const Experiment *experiment = point->experiment;
    GString *identity = identify_points(point, baseline);
    g_string_append_printf(identity, "seed %" G_GINT64_FORMAT "\n", experiment->seed);
    if (point->plan->kernel && experiment_allows_kernel(experiment))
        g_string_append_printf(identity, "kernel after %" G_GINT64_FORMAT "\n", experiment->keep);
    identify_wanted(identity, experiment, series_of(experiment->game, SERIES_DISTRIBUTION, 0));
    return identity;
}

Hash work_key(const Point *point, const Point *baseline) {
    g_autoptr(GString) identity = identify_trials(point, baseline);
    return hash_of(identity);
}

Hash results_key(const Point *point, const Point *baseline, ResultRole role) {
    const Experiment *experiment = point->experiment;
    const Precision *precision = &experiment->precision;
    bool exact = role == RESULTS_EXACT || role == RESULTS_EXACT_DIFFERENCE;
    if (role == RESULTS_EXACT || role == RESULTS_KEPT) baseline = NULL;
    g_autoptr(GString) identity = exact ? identify_points(point, baseline) : identify_trials(point, baseline);
    int64_t size = exact                  ? experiment->limits.states
                   : role == RESULTS_KEPT ? MIN(experiment->keep, experiment->trials)
                                          : experiment->trials;
    g_string_append_printf(identity, "sheet %d of %" G_GINT64_FORMAT "\n", role, size);
    identify_wanted(identity, experiment, 0);
    if (precision->half_width > 0 && !exact)
        g_string_append_printf(identity,
                               "precision %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT
                               " %s after %" G_GINT64_FORMAT,
                               precision->key.series, precision->key.item, precision->key.item2,
                               digits_shortest(precision->half_width).text, experiment->keep);
    return hash_of(identity);
}
