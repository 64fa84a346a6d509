#include "runner/run/checks.h"

#include "runner/base/text.h"
#include "runner/engine/plan.h"
#include "runner/engine/statistics.h"
#include "runner/engine/tolerance.h"
#include "runner/run/findings.h"
#include "runner/run/precision.h"

#include <math.h>

// A correct program misses some check of a run with less than this chance. Cross-checks and expectations have half
// each, shared out evenly over the points and then over their rows.
static const double RISK = 1e-6;

// How far an exact value may be off where it is floating point, or a tally where it is rounded.
static const double ROUNDING = 1e-9;

enum { MOST_MISSES_OF_A_POINT = 5 };

struct Checks {
    const Experiment *experiment;
    Findings *findings;
    bool *matched; // by expectation
    int64_t counts[VERDICT_UNCHECKED + 1];
    bool any_failure;
    char *first_decline;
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

Checks *checks_new(const Experiment *experiment) {
    Checks *checks = g_new(Checks, 1);
    *checks = (Checks){experiment, findings_new(), g_new0(bool, experiment->expectations->len),
                       .first_decline_point = INT32_MAX};
    return checks;
}

void checks_free(Checks *checks) {
    findings_free(checks->findings);
    g_free(checks->matched);
    g_free(checks->first_decline);
    g_free(checks);
}

static const Expectation *expectation_at(const Checks *checks, guint at) {
    return &g_array_index(checks->experiment->expectations, Expectation, at);
}

bool checks_need_rows(const Checks *checks, const Point *point) {
    bool needed = checks->experiment->method == METHOD_BOTH || checks->experiment->precision.half_width > 0;
    for (guint at = 0; at < checks->experiment->expectations->len && !needed; at++)
        needed = point_matches(point, expectation_at(checks, at));
    return needed;
}

static Claim claim_of(const Inspection *inspection, int64_t series, double value, double within, double rows) {
    const Experiment *experiment = inspection->checks->experiment;
    double looks = experiment->precision.half_width > 0 ? MOST_RUNGS : 1;
    Claim claim = {value, within, 0, 1, RISK / 2 / experiment->points / rows / looks};
    if (series_at(experiment->game, series).kind != SERIES_METRIC) return claim;
    const Shape *shape = &inspection->point->plan->shapes[series];
    const SeriesNote *found = inspection->exact ? &inspection->exact->notes[series] : NULL;
    claim.least = found ? fmax(shape->least, found->least) : shape->least;
    claim.most = found ? fmin(shape->most, found->most) : shape->most;
    // A trial that never adds to a script's metric counts as 0, whatever range the script declares.
    if (experiment->game->kind == GAME_SCRIPT) claim.least = fmin(claim.least, 0);
    if (experiment->game->kind == GAME_SCRIPT) claim.most = fmax(claim.most, 0);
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

static void judge(Inspection *inspection, const Row *row, Claim claim, const Node *source, const char *claimed) {
    Verdict verdict = tolerance_judge(row, claim);
    record(inspection, verdict, row, source, claimed, claim.value);
    if (verdict != VERDICT_UNCHECKED || inspection->noted[row->key.series]) return;
    inspection->noted[row->key.series] = true;
    g_autofree char *name = series_name(inspection->checks->experiment->game, row->key.series);
    findings_add_once(inspection->checks->findings, source ? FINDING_WARNING : FINDING_NOTE, inspection->point,
                      "%s has no known range, so its simulated value is unchecked; declare its min and max%s", name,
                      inspection->exact ? "" : ", or use `method: both`");
}

static bool is_simulated(const Inspection *inspection, int64_t series) {
    return inspection->simulated && series_is_simulated(inspection->point->plan, series);
}

// An open item that one side lacks is 0 there.
static void cross_check(Inspection *inspection) {
    const ResultSet *simulated = inspection->simulated, *exact = inspection->exact;
    double rows = (double)exact->rows->len + 1;
    for (guint at = 0; at < exact->rows->len; at++) {
        const Row *truth = results_row(exact, at);
        if (!is_simulated(inspection, truth->key.series)) continue;
        const Row *row = results_find(simulated, truth->key);
        Row zero = statistics_zero(truth->key, false, inspection->trials);
        Claim claim =
            claim_of(inspection, truth->key.series, truth->value, ROUNDING * fmax(1, fabs(truth->value)), rows);
        judge(inspection, row ? row : &zero, claim, NULL, "its exact value is");
    }
    for (guint at = 0; at < simulated->rows->len; at++) {
        const Row *row = results_row(simulated, at);
        if (exact->notes[row->key.series].reason)
            inspection->checks->counts[VERDICT_UNCHECKED]++;
        else if (!results_find(exact, row->key))
            judge(inspection, row, claim_of(inspection, row->key.series, 0, ROUNDING, rows * simulated->rows->len),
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
    Key wanted = expectation->key, first = {wanted.series, wanted.item == ANY_ITEM ? NO_ITEM : wanted.item, NO_ITEM};
    guint from = results_seek(results, first), to = from, rows = 0;
    for (; to < results->rows->len &&
           key_selects((Key){wanted.series, wanted.item, ANY_ITEM}, results_row(results, to)->key);
         to++)
        rows += key_selects(wanted, results_row(results, to)->key);
    for (guint at = from; at < to; at++)
        if (key_selects(wanted, results_row(results, at)->key))
            hold_against(inspection, results_row(results, at), expectation, rows);
    if (rows) return true;

    bool open = series_at(inspection->checks->experiment->game, wanted.series).open;
    bool reported = results == inspection->simulated ? is_simulated(inspection, wanted.series)
                                                     : results_has_series(results, (int)wanted.series);
    if (!open || !reported) return false;
    Key absent = {wanted.series, first.item, wanted.item2 == ANY_ITEM ? NO_ITEM : wanted.item2};
    Row zero = results == inspection->simulated ? statistics_zero(absent, false, inspection->trials)
                                                : (Row){ROW_EXACT, absent};
    hold_against(inspection, &zero, expectation, 1);
    return true;
}

static void note_first_decline(Checks *checks, const Point *point, const char *reason) {
    if (point->index >= checks->first_decline_point) return;
    checks->first_decline_point = point->index;
    g_free(checks->first_decline);
    checks->first_decline = g_strdup(reason);
}

// Series that were declined for one reason are named together.
static void note_declines(Checks *checks, const Point *point, const ResultSet *exact) {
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
}

static void warn_of_cap(Checks *checks, const Point *point, const ResultSet *simulated) {
    const Experiment *experiment = checks->experiment;
    if (precision_reached(&experiment->precision, simulated)) return;
    const Row *still = precision_find_still(&experiment->precision, simulated);
    g_autofree char *name = still ? key_name(experiment->game, still->key) : NULL;
    g_autofree char *cause =
        still ? g_strdup_printf(": %s has varied too seldom to be judged, and `item` can pick another", name)
              : g_strdup("");
    findings_add_once(checks->findings, FINDING_WARNING, point,
                      "the cap of %s trials came before the precision was reached%s",
                      digits_grouped(experiment->trials).text, cause);
}

void checks_point(Checks *checks, const Point *point, const ResultSet *simulated, const ResultSet *exact) {
    const Experiment *experiment = checks->experiment;
    uint64_t trials =
        (uint64_t)(simulated && simulated->rows->len ? results_row(simulated, 0)->trials : experiment->trials);
    g_autofree bool *noted = g_new0(bool, series_reported(experiment->game));
    Inspection inspection = {checks, point, simulated, exact, trials, noted};
    if (exact) note_declines(checks, point, exact);
    if (simulated && exact) cross_check(&inspection);
    for (guint at = 0; at < experiment->expectations->len; at++) {
        const Expectation *expectation = expectation_at(checks, at);
        if (!point_matches(point, expectation)) continue;
        if (simulated) checks->matched[at] |= expect_of(&inspection, simulated, expectation);
        if (exact) checks->matched[at] |= expect_of(&inspection, exact, expectation);
    }
    if (simulated && experiment->precision.half_width > 0) warn_of_cap(checks, point, simulated);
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

bool checks_any_failure(const Checks *checks) { return checks->any_failure; }

const char *checks_first_decline(const Checks *checks) { return checks->first_decline; }

void checks_conclude(Checks *checks, bool complete, RunSummary *summary) {
    for (guint at = 0; complete && at < checks->experiment->expectations->len; at++) {
        if (checks->matched[at]) continue;
        const Expectation *expectation = expectation_at(checks, at);
        g_autofree char *place = node_place(expectation->node),
                        *name = series_name(checks->experiment->game, expectation->key.series);
        checks->counts[VERDICT_MISSED]++;
        findings_add(checks->findings, FINDING_MISS, NULL, "%s: this expectation of %s matches no point or row", place,
                     name);
    }
    summary->passed = checks->counts[VERDICT_PASSED];
    summary->missed = checks->counts[VERDICT_MISSED];
    summary->unchecked = checks->counts[VERDICT_UNCHECKED];
    summary->findings = findings_list(checks->findings, checks->experiment->points);
}
