#include "runner/run/checks.h"

#include "runner/base/order.h"
#include "runner/base/text.h"
#include "runner/run/absentees.h"
#include "runner/simulate/statistics.h"

#include <math.h>

// A correct program misses some check of a run with less than this chance. Cross-checks and expectations have half
// each, shared out evenly over the points and then over their rows.
static const double RISK = 1e-6;

// How far an exact value in floating point may be off, as a share of itself.
static const double ROUNDING = 1e-9;

enum { MOST_MISSES_OF_A_POINT = 5 };

// An expectation of every item also holds for one that came up only at its other points. Which those are is known at
// the end, so until then the points are listed at which such a row of 0 would miss.
typedef struct {
    int point; // comes first, for sorting
    uint64_t trials;
} Miss;

typedef struct {
    Absentees *absentees;
    GArray *misses; // of Miss
} RollCall;

struct Checks {
    Arena *arena;
    const Experiment *experiment;
    Findings *findings;
    bool *matched;         // by expectation
    bool *reported, *used; // by metric: at some point it was worked out, and something came to it
    int64_t counts[VERDICT_UNCHECKED + 1];
    RollCall *roll_calls; // by expectation, and then by kind of row: exact or simulated
    bool saw_precision_row;
    bool any_failure;
    const char *first_decline;
    int first_decline_point;
};

// One point's rows.
typedef struct {
    Checks *checks;
    const Point *point;
    const ResultSet *simulated, *exact;
    uint64_t trials;
    bool *noted; // by series: said to be unchecked
    int misses;
} Inspection;

Checks *checks_new(Arena *arena, const Experiment *experiment) {
    size_t metrics = metric_count(experiment->game->metrics), expectations = experiment->expectations->len;
    return arena_copy(arena, Checks, arena, experiment, findings_new(arena), arena_zeros(arena, bool, expectations),
                      arena_zeros(arena, bool, metrics), arena_zeros(arena, bool, metrics),
                      .roll_calls = arena_zeros(arena, RollCall, 2 * expectations), .first_decline_point = INT32_MAX);
}

static const Expectation *expectation_at(const Checks *checks, guint at) {
    return &g_array_index(checks->experiment->expectations, Expectation, at);
}

static int metric_of(const Inspection *inspection, int64_t series) {
    return series_at(inspection->point->plan->game, series).metric;
}

// The solver may know that a metric is observed where no trial has come to it.
static bool is_observed(const Inspection *inspection, int64_t series) {
    int metric = metric_of(inspection, series);
    MetricUse use = inspection->exact ? results_use(inspection->exact, metric) : USE_NONE;
    if (inspection->simulated && use != USE_OBSERVED && results_use(inspection->simulated, metric) != USE_NONE)
        use = results_use(inspection->simulated, metric);
    return metric_is_observed(&inspection->point->plan->game->metrics[metric], use);
}

// Sets the row that a result set implies for a key that it lacks. That is 0, as is the value of an item that never came
// up, so in a distribution that item's value 0 is certain. False for an item that was never observed.
static bool imply_row(const Inspection *inspection, const ResultSet *results, Key key, Row *row) {
    *row = results == inspection->simulated ? statistics_zero(key, false, inspection->trials) : (Row){ROW_EXACT, key};
    if (series_at(inspection->point->plan->game, key.series).kind == SERIES_DISTRIBUTION) {
        guint first = results_seek(results, (Key){key.series, key.item, NO_ITEM});
        const Row *sibling = first < results->rows->len ? results_row(results, first) : NULL;
        if (sibling && sibling->key.series == key.series && sibling->key.item == key.item) {
            row->observations = sibling->observations;
            return true;
        }
        row->value = row->low = row->high = key.item2 == 0;
    }
    return !is_observed(inspection, key.series);
}

static Claim claim_of(const Inspection *inspection, int64_t series, double value, double within, double rows) {
    const Experiment *experiment = inspection->checks->experiment;
    double looks = experiment->precision.half_width > 0 || experiment->find.node ? MOST_RUNGS : 1;
    Claim claim = {value, within, 0, 1, RISK / 2 / experiment->points / rows / looks};
    if (series_at(experiment->game, series).kind != SERIES_METRIC) return claim;
    const Shape *shape = &inspection->point->plan->shapes[series];
    const SeriesNote *found = inspection->exact ? &inspection->exact->notes[series] : NULL;
    claim.least = found ? fmax(shape->least, found->least) : shape->least;
    claim.most = found ? fmin(shape->most, found->most) : shape->most;
    // A trial that never adds to a script's metric counts as 0, whatever range the script declares.
    if (experiment->game->kind == GAME_SCRIPT && !is_observed(inspection, series)) {
        claim.least = fmin(claim.least, 0);
        claim.most = fmax(claim.most, 0);
    }
    return claim;
}

// `claimed` leads up to the value that the row should have had.
static void record(Inspection *inspection, Verdict verdict, const Row *row, const Node *source, const char *claimed,
                   double value) {
    Checks *checks = inspection->checks;
    checks->counts[verdict]++;
    if (verdict != VERDICT_MISSED || inspection->misses++ >= MOST_MISSES_OF_A_POINT) return;
    g_autofree char *name = key_name(checks->experiment->game, row->key), *where = point_describe(inspection->point);
    g_autofree char *place = source ? node_place(source) : g_strdup(checks->experiment->file);
    g_autofree char *found =
        row->kind == ROW_SIMULATED
            ? g_strdup_printf("simulated as %.8g (95%% interval %.8g to %.8g)", row->value, row->low, row->high)
            : g_strdup_printf("exactly %.12g", row->value);
    findings_add(checks->findings, FINDING_MISS, inspection->point, "%s: %s%s%s is %s, but %s %.12g", place, name,
                 *where ? " at " : "", where, found, claimed, value);
}

// A mean over observations is judged as if each independent value were a trial. Where the solver knows the most
// observations that a trial can have, each counts for that share of one, which allows for a trial that never came up.
static Row as_trials(const Inspection *inspection, Row row) {
    if (row.observations.count == 0) return row;
    double most = inspection->exact
                      ? results_most_observations(inspection->exact, metric_of(inspection, row.key.series))
                      : INFINITY;
    row.trials = (int64_t)(most > 0 && isfinite(most) ? row.observations.count / most : row.observations.independent);
    return row;
}

static void judge(Inspection *inspection, const Row *row, Claim claim, const Node *source, const char *claimed) {
    if (is_observed(inspection, row->key.series) && row->observations.count == 0) return;
    Row weighed = as_trials(inspection, *row);
    Verdict verdict = tolerance_judge(&weighed, claim);
    record(inspection, verdict, row, source, claimed, claim.value);
    if (verdict != VERDICT_UNCHECKED || inspection->noted[row->key.series]) return;
    inspection->noted[row->key.series] = true;
    g_autofree char *name = series_name(inspection->point->plan->game, row->key.series);
    findings_add_once(inspection->checks->findings, source ? FINDING_WARNING : FINDING_NOTE, inspection->point,
                      "%s has no known range, so its simulated value is unchecked; declare its min and max%s", name,
                      experiment_solves(inspection->checks->experiment) ? "" : ", or use `method: both`");
}

static bool is_simulated(const Inspection *inspection, int64_t series) {
    return inspection->simulated && series_is_simulated(inspection->point->plan, series);
}

// A claim that a simulated row has its exact value, which may rest on all but the neglected play.
static Claim exact_claim(const Inspection *inspection, int64_t series, double value, double rows) {
    Claim claim = claim_of(inspection, series, value, 0, rows);
    double size = value != 0 ? fabs(value) : fmax(-claim.least, claim.most);
    claim.within = fmax(ROUNDING * fabs(value), tolerance_of_rounding(size));
    double neglect = inspection->point->plan->limits.neglect, range = claim.most - claim.least;
    if (neglect > 0 && isfinite(range)) claim.within += 2 * neglect * range;
    return claim;
}

static void cross_check(Inspection *inspection) {
    const ResultSet *simulated = inspection->simulated, *exact = inspection->exact;
    double rows = (double)exact->rows->len + 1;
    FOR_EACH (const Row, truth, exact->rows) {
        if (!is_simulated(inspection, truth->key.series)) continue;
        const Row *row = results_find(simulated, truth->key);
        Row implied;
        if (!row && !imply_row(inspection, simulated, truth->key, &implied)) continue;
        Claim claim = exact_claim(inspection, truth->key.series, truth->value, rows);
        judge(inspection, row ? row : &implied, claim, NULL, "its exact value is");
    }
    FOR_EACH (const Row, row, simulated->rows) {
        Row implied;
        if (results_find(exact, row->key) ||
            series_at(inspection->point->plan->game, row->key.series).about->needs_trials)
            continue;
        if (exact->notes[row->key.series].reason || !imply_row(inspection, exact, row->key, &implied))
            inspection->checks->counts[VERDICT_UNCHECKED]++;
        else
            judge(inspection, row, exact_claim(inspection, row->key.series, implied.value, rows * simulated->rows->len),
                  NULL, "its exact value is");
    }
}

static void hold_against(Inspection *inspection, const Row *row, const Expectation *expectation, double rows) {
    if (row->kind == ROW_SIMULATED) {
        Claim claim = claim_of(inspection, row->key.series, expectation->value, expectation->within,
                               rows * inspection->checks->experiment->expectations->len);
        judge(inspection, row, claim, expectation->node, "the file expects");
        return;
    }
    // Reading the two decimals may have moved them apart by a last bit.
    bool near = fabs(row->value - expectation->value) <= expectation->within + 0x1p-52 * fabs(row->value);
    record(inspection, near ? VERDICT_PASSED : VERDICT_MISSED, row, expectation->node, "the file expects",
           expectation->value);
}

// Whether the result set had anything to say.
static bool expect_of(Inspection *inspection, const ResultSet *results, const Expectation *expectation) {
    Key wanted = expectation->key, absent = key_without_any(wanted), first = {wanted.series, absent.item, NO_ITEM};
    guint from = results_seek(results, first), to = from, rows = 0;
    for (; to < results->rows->len &&
           key_selects((Key){wanted.series, wanted.item, ANY_ITEM}, results_row(results, to)->key);
         to++)
        rows += key_selects(wanted, results_row(results, to)->key);
    for (guint at = from; at < to; at++)
        if (key_selects(wanted, results_row(results, at)->key))
            hold_against(inspection, results_row(results, at), expectation, rows);
    if (rows) return true;

    bool open = series_at(inspection->point->plan->game, wanted.series).open;
    bool reported = results == inspection->simulated ? is_simulated(inspection, wanted.series)
                                                     : results_has_series(results, (int)wanted.series);
    if (!open || !reported) return false;
    Row implied;
    if (!imply_row(inspection, results, absent, &implied)) return false;
    hold_against(inspection, &implied, expectation, 1);
    return true;
}

static void call_roll(Inspection *inspection, const ResultSet *results, guint at) {
    const Experiment *experiment = inspection->checks->experiment;
    const Expectation *expectation = expectation_at(inspection->checks, at);
    Key key = expectation->key;
    if (key.item != ANY_ITEM && key.item2 != ANY_ITEM) return;
    RowKind kind = results == inspection->simulated ? ROW_SIMULATED : ROW_EXACT;
    RollCall *call = &inspection->checks->roll_calls[2 * at + kind];
    if (!call->absentees)
        *call = (RollCall){absentees_new(inspection->checks->arena, experiment->game, key),
                           arena_array(inspection->checks->arena, sizeof(Miss))};
    absentees_note(call->absentees, inspection->point->index, inspection->point->plan, results);
    Row zero = statistics_zero(key, false, inspection->trials);
    Claim claim = claim_of(inspection, key.series, expectation->value, expectation->within,
                           (results->rows->len + 1.0) * experiment->expectations->len);
    Verdict exactly = fabs(expectation->value) <= expectation->within ? VERDICT_PASSED : VERDICT_MISSED;
    if ((kind == ROW_EXACT ? exactly : tolerance_judge(&zero, claim)) == VERDICT_MISSED)
        g_array_append_vals(call->misses, &(Miss){inspection->point->index, inspection->trials}, 1);
}

static void miss_absentees(Checks *checks, guint at, RowKind kind) {
    const Expectation *expectation = expectation_at(checks, at);
    const RollCall *call = &checks->roll_calls[2 * at + kind];
    if (!call->absentees) return;
    g_array_sort(call->misses, compare_ints);
    FOR_EACH (const Miss, miss, call->misses) {
        Key key;
        if (!absentees_find(call->absentees, miss->point, &key)) continue;
        g_autoptr(Point) point = point_new(checks->experiment, miss->point, true, NULL);
        Row zero = statistics_zero(key, series_at(checks->experiment->game, key.series).is_chance, miss->trials);
        zero.kind = kind;
        record(&(Inspection){checks, point}, VERDICT_MISSED, &zero, expectation->node, "the file expects",
               expectation->value);
    }
}

static void note_first_decline(Checks *checks, const Point *point, const char *reason) {
    if (point->index >= checks->first_decline_point) return;
    checks->first_decline_point = point->index;
    checks->first_decline = arena_text(checks->arena, reason);
}

static void tell_caveats(Checks *checks, const Point *point, const ResultSet *results) {
    FOR_EACH (const Caveat, caveat, results->caveats)
        findings_add_weighed(checks->findings, caveat->kind == CAVEAT_WARNING ? FINDING_WARNING : FINDING_NOTE, point,
                             caveat->topic, caveat->weight, caveat->text);
}

// What the solver declined, and its caveats. Series that were declined for one reason are named together.
static void tell_of_solving(Checks *checks, const Point *point, const ResultSet *exact) {
    g_autofree bool *told = g_new0(bool, exact->series_count);
    for (int series = 0; series < exact->series_count; series++) {
        const char *reason = exact->notes[series].reason;
        if (!reason || told[series]) continue;
        g_autoptr(GString) names = g_string_new(NULL);
        for (int other = series; other < exact->series_count; other++) {
            if (g_strcmp0(exact->notes[other].reason, reason) != 0) continue;
            g_autofree char *name = series_name(checks->experiment->game, other);
            g_string_append_printf(names, "%s%s", names->len ? ", " : " for ", name);
            told[other] = true;
        }
        findings_add_once(checks->findings, FINDING_NOTE, point, "no exact answer%s: %s",
                          exact->rows->len ? names->str : "", reason);
        note_first_decline(checks, point, reason);
    }
    tell_caveats(checks, point, exact);
}

static void warn_of_cap(Checks *checks, const Point *point, const Hints *hints, const ResultSet *means) {
    const Experiment *experiment = checks->experiment;
    bool lacks_interval = false;
    for (guint at = 0; at < means->rows->len; at++) {
        if (!key_selects(experiment->precision.key, results_row(means, at)->key)) continue;
        checks->saw_precision_row = true;
        lacks_interval |= isnan(results_row(means, at)->low) && results_row(means, at)->error == 0;
    }
    if (!precision_is_met(&experiment->precision, hints, means))
        findings_add_once(
            checks->findings, FINDING_WARNING, point, "the cap of %s trials came before the precision was reached%s",
            digits_grouped(experiment->trials).text,
            lacks_interval ? "; a row never varied, and needs its metric's `min` and `max` for an interval" : "");
}

// An item that comes up nowhere is more likely misspelt than 0.
static void warn_of_missing_precision(Checks *checks) {
    g_autofree char *name = key_name(checks->experiment->game, key_without_any(checks->experiment->precision.key));
    findings_add(checks->findings, FINDING_WARNING, NULL, "`precision` is about %s, which came up at no point", name);
}

static void note_uses(Checks *checks, const ResultSet *results) {
    for (int metric = 0; checks->experiment->game->metrics[metric].name; metric++) {
        if (!checks->experiment->wanted[metric] || results->notes[metric].reason) continue;
        checks->reported[metric] = true;
        checks->used[metric] |= results_use(results, metric) != USE_NONE;
    }
}

// A row of 0 says it all where the script does add to the metric, on a path that was not taken.
// The only metric of a script that is not open is the `win` of its players, which it did not declare.
static void note_unused_metrics(Checks *checks) {
    const Metric *metrics = checks->experiment->game->metrics;
    for (int metric = 0; metrics[metric].name; metric++)
        if (checks->reported[metric] && !checks->used[metric] && !metrics[metric].looks_added &&
            !metrics[metric].needs_trials && metrics[metric].open && metrics[metric].kind != METRIC_FACT)
            findings_add(checks->findings, FINDING_NOTE, NULL,
                         "the metric %s is declared, but nothing added to it or observed it", metrics[metric].name);
}

void checks_point(Checks *checks, const Point *point, const Hints *hints, const ResultSet *simulated,
                  const ResultSet *exact) {
    const Experiment *experiment = checks->experiment;
    uint64_t trials =
        (uint64_t)(simulated && simulated->rows->len ? results_row(simulated, 0)->trials : experiment->trials);
    g_autofree bool *noted = g_new0(bool, series_reported(experiment->game));
    Inspection inspection = {checks, point, simulated, exact, trials, noted};
    if (exact) tell_of_solving(checks, point, exact);
    if (simulated && exact && experiment_solves(experiment)) cross_check(&inspection);
    for (guint at = 0; at < experiment->expectations->len; at++) {
        const Expectation *expectation = expectation_at(checks, at);
        if (!point_matches(point, at)) continue;
        if (simulated) checks->matched[at] |= expect_of(&inspection, simulated, expectation);
        if (exact) checks->matched[at] |= expect_of(&inspection, exact, expectation);
        if (simulated) call_roll(&inspection, simulated, at);
        if (exact) call_roll(&inspection, exact, at);
    }
    if (exact) note_uses(checks, exact);
    if (!simulated) return;
    tell_caveats(checks, point, simulated);
    note_uses(checks, simulated);
    if (experiment->precision.half_width > 0) warn_of_cap(checks, point, hints, simulated);
}

void checks_fail_point(Checks *checks, const Point *point, const Failure *failure) {
    g_autofree char *where = point_describe(point), *command = point_replay_command(point, failure->trial);
    checks->any_failure = true;
    findings_add(checks->findings, FINDING_FAILURE, point, "%s\n  in trial %s%s%s; to watch it: %s", failure->message,
                 digits_grouped((int64_t)failure->trial + 1).text, *where ? " at " : "", where, command);
}

void checks_fail_solver(Checks *checks, const Point *point, const char *fault) {
    checks->any_failure = true;
    note_first_decline(checks, point, fault);
    findings_add_once(checks->findings, FINDING_FAILURE, point, "%s", fault);
}

void checks_warn(Checks *checks, const char *warning) {
    findings_add(checks->findings, FINDING_WARNING, NULL, "%s", warning);
}

bool checks_any_failure(const Checks *checks) { return checks->any_failure; }

const char *checks_first_decline(const Checks *checks) { return checks->first_decline; }

void checks_conclude(Checks *checks, bool complete, RunSummary *summary) {
    for (guint at = 0; complete && at < checks->experiment->expectations->len; at++) {
        miss_absentees(checks, at, ROW_SIMULATED);
        miss_absentees(checks, at, ROW_EXACT);
        if (checks->matched[at]) continue;
        const Expectation *expectation = expectation_at(checks, at);
        g_autofree char *place = node_place(expectation->node),
                        *name = series_name(checks->experiment->game, expectation->key.series);
        checks->counts[VERDICT_MISSED]++;
        findings_add(checks->findings, FINDING_MISS, NULL, "%s: this expectation of %s matches no point or row", place,
                     name);
    }
    if (complete) note_unused_metrics(checks);
    if (complete && checks->experiment->precision.half_width > 0 && experiment_simulates(checks->experiment) &&
        !checks->saw_precision_row)
        warn_of_missing_precision(checks);
    summary->passed = checks->counts[VERDICT_PASSED];
    summary->missed = checks->counts[VERDICT_MISSED];
    summary->unchecked = checks->counts[VERDICT_UNCHECKED];
    summary->findings = findings_list(checks->findings, checks->experiment->points);
}
