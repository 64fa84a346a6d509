#include "tests/support/sampling.h"

#include "runner/simulate/statistics.h"
#include "runner/solve/answers/answers.h"

static const Point *load(const char *yaml, const Game *const *games, bool must_load) {
    g_autoptr(GError) error = NULL;
    Source source = {"test.yaml", .text = yaml, .games = games};
    const Experiment *experiment = keep_until_end(experiment_load(&source, &error), (GDestroyNotify)experiment_free);
    const Point *point =
        experiment ? keep_until_end(point_new(experiment, 0, false, &error), (GDestroyNotify)point_free) : NULL;
    if (!point && must_load) fail_msg("%s in\n%s", error->message, yaml);
    return point;
}

static const Point *load_params(const Game *game, const char *params, bool must_load) {
    return load(text("game: %s\nparams: %s\n", game->name, params), (const Game *const[]){game, NULL}, must_load);
}

const Point *try_point(const Game *game, const char *params) { return load_params(game, params, false); }
const Point *load_point(const Game *game, const char *params) { return load_params(game, params, true); }
const Point *try_setting(const char *yaml) { return load(yaml, NULL, false); }
const Point *load_setting(const char *yaml) { return load(yaml, NULL, true); }

ResultSet *keep_results(ResultSet *results) { return keep_until_end(results, (GDestroyNotify)results_free); }

const ResultSet *sample(const Point *point, const Kernel *kernel, Isa isa, const uint64_t *cuts) {
    Simulation simulation = {point->plan, .wanted = point->experiment->wanted, .seed = 1, .kernel = kernel, .isa = isa};
    Simulator simulator;
    simulator_init(&simulator, &simulation);
    for (uint64_t first = 0; *cuts; first = *cuts++) {
        Failure failure = simulator_play(&simulator, first, *cuts);
        if (failure.message) fail_msg("%s: %s", point->experiment->source, failure.message);
    }
    ResultSet *results = statistics_means(point->plan, simulator.tally, simulation.wanted);
    simulator_clear(&simulator);
    return keep_results(results);
}

const ResultSet *solve(const Point *point) {
    return keep_results(exact_solve(point->plan, point->experiment->wanted, NULL));
}

void assert_same_rows(const ResultSet *results, const ResultSet *other) {
    assert_int_equal(results->rows->len, other->rows->len);
    for (guint at = 0; at < results->rows->len; at++) {
        const Row *row = results_row(results, at), *same = results_row(other, at);
        assert_int_equal(key_compare(&row->key, &same->key), 0);
        assert_near(row->value, same->value, 0);
        assert_near(row->error, same->error, 0);
        assert_int_equal(row->trials, same->trials);
    }
}
