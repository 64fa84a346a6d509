#include "runner/experiment/reader.h"

#include "runner/base/text.h"
#include "runner/engine/results.h"

// A metric, or one of the distributions that the file asks for.
static int find_series(Reading *reading, const Node *node) {
    const Experiment *experiment = reading->experiment;
    int reported = series_reported(experiment->game), count = 0;
    g_auto(GStrv) names = g_new0(char *, reported + 1);
    g_autofree int *series_named = g_new(int, reported);
    for (int series = 0; series < reported; series++) {
        if (series_at(experiment->game, series).kind != SERIES_METRIC && !experiment->wanted[series]) continue;
        series_named[count] = series;
        names[count++] = series_name(experiment->game, series);
    }
    int chosen = node_choose(node, "metric", (const char *const *)names, reading->error);
    return chosen < 0 ? -1 : series_named[chosen];
}

static bool read_distributions(Reading *reading, const Node *list) {
    Experiment *experiment = reading->experiment;
    for (int at = 0; at < node_entry_count(list); at++) {
        int series = find_series(reading, node_entry(list, at));
        if (series < 0) return false;
        Series chosen = series_at(experiment->game, series);
        const Metric *metric = chosen.about;
        // A script's metrics are not declared whole, so they are checked as it plays.
        if (metric->kind != METRIC_COUNT && metric->kind != METRIC_CHANCE && experiment->game->kind == GAME_NATIVE)
            return node_fail(node_entry(list, at), reading->error,
                             "%s is not a whole number in each trial, so it has no distribution", metric->name);
        experiment->wanted[series_of(experiment->game, SERIES_DISTRIBUTION, chosen.metric)] = true;
    }
    return true;
}

bool read_metrics(Reading *reading, const Node *metrics, const Node *distribution) {
    Experiment *experiment = reading->experiment;
    int count = metric_count(experiment->game->metrics);
    experiment->wanted = arena_zeros(reading->arena, bool, series_reported(experiment->game));
    if (!node_is_empty(distribution) && !read_distributions(reading, distribution)) return false;
    for (int metric = 0; !metrics && metric < count; metric++) experiment->wanted[metric] = true;
    if (!metrics) return true;

    const Node *fact = NULL;
    bool any_simulated = false;
    for (int at = 0; at < node_entry_count(metrics); at++) {
        int series = find_series(reading, node_entry(metrics, at));
        if (series < 0) return false;
        experiment->wanted[series] = true;
        if (series_at(experiment->game, series).about->kind == METRIC_FACT)
            fact = node_entry(metrics, at);
        else
            any_simulated = true;
    }
    if (!fact && !any_simulated)
        return node_fail(metrics, reading->error, "`metrics` is empty; fill it in or remove it");
    if (fact && !experiment_solves(experiment)) {
        if (!any_simulated)
            return node_fail(fact, reading->error, "only the solver reports %s; use `method: exact`", fact->text);
        add_note(reading, fact, "only the solver reports %s; use `method: both`", fact->text);
    }
    for (int metric = 0; experiment->tournament && metric < count; metric++)
        if (strcmp(experiment->game->metrics[metric].name, "win") == 0 && !experiment->wanted[metric])
            return node_fail(metrics, reading->error, "a tournament is scored by win; add it to `metrics`");
    return true;
}

static bool read_item(Reading *reading, const Node *node, const char *name, bool exists, int64_t *item) {
    *item = ANY_ITEM;
    if (node && !exists) return node_fail(node, reading->error, "this metric has no %s", name);
    return !node || read_count(node, name, -(INT64_C(1) << 62), INT64_C(1) << 62, item, reading->error);
}

// Both tables of keys below start with these.
enum { METRIC, ITEM, ITEM2 };

static bool read_key(Reading *reading, const Node *entry, const Node *const *fields, Key *key) {
    const Game *game = reading->experiment->game;
    if (!fields[METRIC]) return node_fail(entry, reading->error, "this needs a `metric`");
    if ((key->series = find_series(reading, fields[METRIC])) < 0) return false;
    Series series = series_at(game, key->series);
    if (!reading->experiment->wanted[key->series])
        return node_fail(fields[METRIC], reading->error, "`metrics` leaves out %s; add it there", series.about->name);
    return read_item(reading, fields[ITEM], "item", series.about->item, &key->item) &&
           read_item(reading, fields[ITEM2], "item2", series.item2, &key->item2);
}

bool read_precision(Reading *reading, const Node *node) {
    enum { HALF_WIDTH = ITEM2 + 1, FIELDS };
    static const char *const keys[] = {"metric", "item", "item2", "half_width", NULL};
    const Node *fields[FIELDS] = {0};
    Precision *precision = &reading->experiment->precision;
    if (!node_fields(node, "precision", keys, fields, reading->error) ||
        !read_key(reading, node, fields, &precision->key))
        return false;
    Series series = series_at(reading->experiment->game, precision->key.series);
    precision->node = node;
    precision->is_chance = series.is_chance;
    if (series.about->kind == METRIC_FACT)
        return node_fail(fields[METRIC], reading->error, "only the solver reports %s, so trials cannot sharpen it",
                         fields[METRIC]->text);
    if (!fields[HALF_WIDTH]) return node_fail(node, reading->error, "precision needs a `half_width`");
    return read_real(fields[HALF_WIDTH], "half_width", &precision->half_width, reading->error) &&
           (precision->half_width > 0 || node_fail(fields[HALF_WIDTH], reading->error, "half_width must be above 0"));
}

static bool read_where(Reading *reading, const Node *where, Expectation *expectation) {
    if (!node_expect_map(where, "where", reading->error)) return false;
    for (int pair = 0; where && pair < where->count; pair++) {
        const Node *key = node_key(where, pair), *value = node_value(where, pair);
        if (text_same(key->text, "label")) {
            if (!node_expect_text(value, "label", reading->error)) return false;
            expectation->label = value->text;
            continue;
        }
        Assignment assignment = {find_setting(reading, key)};
        if (assignment.setting < 0 || !read_choice_of(reading, assignment.setting, value, &assignment.choice))
            return false;
        g_array_append_val(expectation->where, assignment);
    }
    return true;
}

static bool read_expectation(Reading *reading, const Node *node) {
    enum { WHERE = ITEM2 + 1, VALUE, WITHIN, FIELDS };
    static const char *const keys[] = {"metric", "item", "item2", "where", "value", "within", NULL};
    const Node *fields[FIELDS] = {0};
    Expectation expectation = {node, .where = arena_array(reading->arena, sizeof(Assignment)), .within = 1e-9};
    if (!node_fields(node, "an expectation", keys, fields, reading->error) ||
        !read_key(reading, node, fields, &expectation.key) || !read_where(reading, fields[WHERE], &expectation))
        return false;
    if (!fields[VALUE]) return node_fail(node, reading->error, "an expectation needs a `value`");
    if (!read_real(fields[VALUE], "value", &expectation.value, reading->error) ||
        (fields[WITHIN] && !read_real(fields[WITHIN], "within", &expectation.within, reading->error)))
        return false;
    g_array_append_val(reading->experiment->expectations, expectation);
    return expectation.within >= 0 || node_fail(fields[WITHIN], reading->error, "within cannot be negative");
}

bool read_expectations(Reading *reading, const Node *node) {
    for (int at = 0; !node_is_empty(node) && at < node_entry_count(node); at++)
        if (!read_expectation(reading, node_entry(node, at))) return false;
    return true;
}
