#include "runner/experiment/reader.h"

#include "runner/base/items.h"
#include "runner/bots/register.h"
#include "runner/experiment/number.h"
#include "runner/simulate/statistics.h"

#include <math.h>

// A metric, or one of the distributions that the file asks for.
static int find_series(Reading *reading, const Node *node) {
    const Experiment *experiment = reading->experiment;
    int reported = series_reported(experiment->game), count = 0;
    g_auto(GStrv) names = g_new0(char *, reported + 1);
    g_autofree int *series_named = g_new(int, reported);
    for (int series = 0; series < reported; series++) {
        Series about = series_at(experiment->game, series);
        if (about.about->is_internal || (about.kind != SERIES_METRIC && !experiment->wanted[series])) continue;
        series_named[count] = series;
        names[count++] = series_name(experiment->game, series);
    }
    int chosen = node_choose(node, "metric", (const char *const *)names, reading->error);
    return chosen < 0 ? -1 : series_named[chosen];
}

static bool want_distribution(Reading *reading, const Node *node) {
    Experiment *experiment = reading->experiment;
    int series = find_series(reading, node);
    if (series < 0) return false;
    Series chosen = series_at(experiment->game, series);
    const Metric *metric = chosen.about;
    if (metric->needs_trials) return node_fail(node, reading->error, "%s has no distribution", metric->name);
    // A script's metrics are not declared whole, so they are checked as it plays.
    if (metric->kind != METRIC_COUNT && metric->kind != METRIC_CHANCE && experiment->game->kind == GAME_NATIVE)
        return node_fail(node, reading->error, "%s is not a whole number in each trial, so it has no distribution",
                         metric->name);
    experiment->wanted[series_of(experiment->game, SERIES_DISTRIBUTION, chosen.metric)] = true;
    return true;
}

static bool want_metrics(Reading *reading, const Node *metrics) {
    Experiment *experiment = reading->experiment;
    const Node *fact = NULL;
    bool read = true, any_simulated = false;
    for (int at = 0; at < node_entry_count(metrics); at++) {
        int series = -1;
        read &= attempt(reading->diagnostics, (series = find_series(reading, node_entry(metrics, at))) >= 0);
        if (series < 0) continue;
        experiment->wanted[series] = true;
        if (series_at(experiment->game, series).about->kind == METRIC_FACT && experiment->game->kind == GAME_NATIVE)
            fact = node_entry(metrics, at);
        else
            any_simulated = true;
    }
    if (!read) return false;
    if (!fact && !any_simulated)
        return node_fail(metrics, reading->error, "`metrics` is empty; fill it in or remove it");
    if (fact && !experiment_solves(experiment)) {
        if (!any_simulated)
            return node_fail(fact, reading->error, "only the solver reports %s; use `method: exact`", fact->text);
        add_note(reading, fact, "only the solver reports %s; use `method: both`", fact->text);
    }
    for (int metric = 0; experiment->tournament && experiment->game->metrics[metric].name; metric++)
        if (strcmp(experiment->game->metrics[metric].name, "win") == 0 && !experiment->wanted[metric])
            return node_fail(metrics, reading->error, "a tournament is scored by win; add it to `metrics`");
    return true;
}

static bool names_family(const Experiment *experiment, const BotFamily *family) {
    for (int version = 0; version < (int)experiment->versions->len; version++)
        FOR_EACH (const Entrant, entrant, experiment_version(experiment, version)->entrants)
            if (family_of(entrant->bot) == family) return true;
    return false;
}

static int add_trial_metric(Reading *reading, Metric metric) {
    metric.needs_trials = true;
    metric.open = true;
    metric.looks_observed = metric.kind == METRIC_SHARE;
    metric.looks_added = !metric.looks_observed;
    return script_add_metric(reading->arena, reading->experiment->game, metric,
                             (Shape){.least = 0, .most = metric.looks_observed ? 1 : INFINITY});
}

// Those of `choices`, `suspense` and `draws`.
static void add_play_metrics(Reading *reading) {
    Aim *aim = (Aim *)&reading->experiment->game->aim;
    if (reading->experiment->counts_choices) {
        aim->choices = add_trial_metric(reading, (Metric){"choices.taken", "Share of an action's offers that are taken",
                                                          METRIC_SHARE, "action", "ask"});
        add_trial_metric(reading, (Metric){"choices.count", "Times that an action is taken in a game", METRIC_REAL,
                                           "action", "ask"});
        add_trial_metric(reading, (Metric){"choices.made", "Decisions in a game", METRIC_REAL});
    }
    if (reading->experiment->measures_suspense) {
        aim->suspense =
            add_trial_metric(reading, (Metric){"suspense", "How often the seat that looks likeliest to win does so",
                                               METRIC_SHARE, "tenth"});
        add_trial_metric(reading,
                         (Metric){"suspense.opening",
                                  "How often the seat that looks likeliest at the first decision wins", METRIC_SHARE});
    }
    if (reading->experiment->counts_draws)
        aim->drawn = script_add_metric(reading->arena, reading->experiment->game,
                                       (Metric){"win.drawn", "Games with no single winner", METRIC_SHARE, .open = true,
                                                .looks_added = true, .needs_trials = true},
                                       (Shape){.least = 0, .most = 1});
}

void settle_metrics(Reading *reading) {
    Experiment *experiment = reading->experiment;
    reading->own_metrics = metric_count(experiment->game->metrics);
    for (const BotFamily *const *family = bot_families; *family; family++) {
        if ((*family)->add_metrics)
            (*family)->add_metrics(reading->arena, experiment->game, names_family(experiment, *family),
                                   experiment->prices_mistakes);
    }
    add_play_metrics(reading);
    if (experiment->lists_strategies && !experiment->game->aim.gap)
        add_note(reading, reading->strategy, "no seat is optimal or best_response, so there is no strategy to store");
    experiment->wanted = arena_zeros(reading->arena, bool, series_reported(experiment->game));
}

// A list with an error in it counts as naming everything, so that no later key is blamed for what it leaves out.
bool read_distributions(Reading *reading, const Node *distribution) {
    bool read = read_entries(reading, distribution, want_distribution);
    const Game *game = reading->experiment->game;
    for (int metric = 0; !read && game->metrics[metric].name; metric++)
        reading->experiment->wanted[series_of(game, SERIES_DISTRIBUTION, metric)] = !game->metrics[metric].is_internal;
    return read;
}

// Likewise. The metrics that bots add are always reported.
bool read_metrics(Reading *reading, const Node *metrics) {
    Experiment *experiment = reading->experiment;
    bool read = !metrics || want_metrics(reading, metrics);
    for (int metric = metrics && read ? reading->own_metrics : 0; experiment->game->metrics[metric].name; metric++)
        experiment->wanted[metric] = !experiment->game->metrics[metric].is_internal;
    return read;
}

static bool spells_number(const Node *node) {
    g_autofree char *text = text_narrow(node->text);
    g_auto(Fraction) number = fraction_of((Ratio){0, 1});
    return number_parse(text, true, number.q) != NUMBER_MALFORMED;
}

// Where an item may be a name, a bare 12 is a number and a quoted "12" is a name.
static bool read_item(Reading *reading, const Node *node, const char *name, bool exists, bool takes_names,
                      int64_t *item) {
    *item = ANY_ITEM;
    if (!node) return true;
    if (!exists) return node_fail(node, reading->error, "this metric has no %s", name);
    if (!takes_names || node->kind != NODE_SCALAR || node_is_empty(node) || (node->plain && spells_number(node)))
        return read_count(node, name, -(INT64_C(1) << 62), INT64_C(1) << 62, item, reading->error);
    const char *fault = item_of_name(node->text, strlen(node->text), item);
    return !fault || node_fail(node, reading->error, "this %s %s", name, fault);
}

bool read_key(Reading *reading, const Node *entry, const Node *const *fields, Key *key) {
    const Game *game = reading->experiment->game;
    if (!fields[KEY_METRIC]) return node_fail(entry, reading->error, "this needs a `metric`");
    if ((key->series = find_series(reading, fields[KEY_METRIC])) < 0) return false;
    Series series = series_at(game, key->series);
    if (!reading->experiment->wanted[key->series])
        return node_fail(fields[KEY_METRIC], reading->error, "`metrics` leaves out %s; add it there",
                         series.about->name);
    // Only a script's own metrics have names. The second item of a distribution is a value.
    bool takes_names = game->kind == GAME_SCRIPT && series.about->open;
    return read_item(reading, fields[KEY_ITEM], "item", series.about->item, takes_names, &key->item) &&
           read_item(reading, fields[KEY_ITEM2], "item2", series.item2, takes_names && series.kind == SERIES_METRIC,
                     &key->item2);
}

static bool read_precision_key(Reading *reading, const Node *node, const Node *const *fields) {
    Precision *precision = &reading->experiment->precision;
    if (!read_key(reading, node, fields, &precision->key)) return false;
    Series series = series_at(reading->experiment->game, precision->key.series);
    if (series.about->kind == METRIC_FACT)
        return node_fail(fields[KEY_METRIC], reading->error, "only the solver reports %s, so trials cannot sharpen it",
                         fields[KEY_METRIC]->text);
    precision->node = node;
    precision->is_chance = series.is_chance;
    return true;
}

static bool read_half_width(Reading *reading, const Node *precision, const Node *node) {
    double *half_width = &reading->experiment->precision.half_width;
    if (!node) return node_fail(precision, reading->error, "precision needs a `half_width`");
    return read_real(node, "half_width", half_width, reading->error) &&
           (*half_width > 0 || node_fail(node, reading->error, "half_width must be above 0"));
}

bool read_precision(Reading *reading, const Node *node) {
    enum { HALF_WIDTH = KEY_FIELDS, FIELDS };
    static const char *const keys[] = {"metric", "item", "item2", "half_width", NULL};
    const Node *fields[FIELDS] = {0};
    if (!node) return true;
    if (!node_fields(node, "precision", keys, fields, reading->diagnostics)) return false;
    bool read = attempt(reading->diagnostics, read_precision_key(reading, node, fields));
    return read_half_width(reading, node, fields[HALF_WIDTH]) && read;
}

static bool read_condition(Reading *reading, const Node *key, const Node *value, Expectation *expectation) {
    if (text_same(key->text, "label")) {
        expectation->label = value->text;
        return node_expect_text(value, "label", reading->error);
    }
    Assignment assignment = {find_setting(reading, key)};
    if (assignment.setting < 0 || !read_choice_of(reading, assignment.setting, value, &assignment.choice)) return false;
    g_array_append_val(expectation->where, assignment);
    return true;
}

static bool read_where(Reading *reading, const Node *where, Expectation *expectation) {
    if (!node_expect_map(where, "where", reading->error)) return false;
    bool read = true;
    for (int pair = 0; where && pair < where->count; pair++)
        read &= attempt(reading->diagnostics,
                        read_condition(reading, node_key(where, pair), node_value(where, pair), expectation));
    return read;
}

static bool read_within(Reading *reading, const Node *node, double *within) {
    return !node || (read_real(node, "within", within, reading->error) &&
                     (*within >= 0 || node_fail(node, reading->error, "within cannot be negative")));
}

static bool read_expectation(Reading *reading, const Node *node) {
    enum { WHERE = KEY_FIELDS, VALUE, WITHIN, FIELDS };
    static const char *const keys[] = {"metric", "item", "item2", "where", "value", "within", NULL};
    const Node *fields[FIELDS] = {0};
    Diagnostics *diagnostics = reading->diagnostics;
    Expectation expectation = {node, .where = arena_array(reading->arena, sizeof(Assignment))};
    if (!node_fields(node, "an expectation", keys, fields, diagnostics)) return false;
    bool read = attempt(diagnostics, read_key(reading, node, fields, &expectation.key));
    read &= attempt(diagnostics, read_where(reading, fields[WHERE], &expectation));
    read &= attempt(diagnostics, fields[VALUE] ? read_real(fields[VALUE], "value", &expectation.value, reading->error)
                                               : node_fail(node, reading->error, "an expectation needs a `value`"));
    expectation.within = tolerance_of_rounding(fabs(expectation.value));
    read &= attempt(diagnostics, read_within(reading, fields[WITHIN], &expectation.within));
    g_array_append_val(reading->experiment->expectations, expectation);
    return read;
}

bool read_expectations(Reading *reading, const Node *node) { return read_entries(reading, node, read_expectation); }
