#include "runner/simulate/simulation.h"

#include "runner/base/exact.h"
#include "runner/base/limits.h"
#include "runner/simulate/kept_runs.h"
#include "runner/simulate/kernel_trials.h"
#include "runner/simulate/statistics.h"

#include <math.h>
#include <string.h>

enum { FIRST_ROW_CHECK = 200000 };

static void close_tables(Tables *tables) {
    g_clear_pointer(&tables->quick, table_free);
    g_clear_pointer(&tables->own, table_free);
}

// Either table may have been the first to use a metric.
static Table *play_at_own_table(Tables *tables, const Plan *plan, const bool *wanted, uint64_t seed, uint64_t trial) {
    if (!tables->own) {
        tables->own = table_new(plan);
        tables->own->wanted = wanted;
    }
    size_t size = tables->own->totals.grid.metrics * sizeof(MetricUse);
    if (tables->quick) memcpy(tables->own->uses, tables->quick->uses, size);
    table_play(tables->own, seed, trial);
    if (tables->quick) memcpy(tables->quick->uses, tables->own->uses, size);
    return tables->own;
}

// Gives the table that has the trial's totals, or its failure.
static inline Table *play_trial(Tables *tables, const Plan *plan, const bool *wanted, uint64_t seed, uint64_t trial) {
    if (tables->quick && G_LIKELY(table_play(tables->quick, seed, trial))) return tables->quick;
    return play_at_own_table(tables, plan, wanted, seed, trial);
}

static void open_quick_table(Tables *tables, Accelerator *accelerator, const Plan *plan, const bool *wanted) {
    if (tables->quick || tables->own || !plan || !accelerator) return;
    tables->quick = accelerator->open(accelerator, plan);
    if (tables->quick) tables->quick->wanted = wanted;
}

void simulator_init(Simulator *simulator, const Simulation *simulation) {
    *simulator = (Simulator){simulation, tally_new(simulation->plan, simulation->baseline != NULL),
                             .next_row_check = FIRST_ROW_CHECK};
}

void simulator_clear(Simulator *simulator) {
    g_clear_pointer(&simulator->tally, tally_free);
    close_tables(&simulator->tables);
    close_tables(&simulator->baseline_tables);
}

void simulator_pass_tables(Simulator *from, Simulator *to) {
    if (to->tables.quick || to->tables.own) return;
    to->tables = from->tables;
    to->baseline_tables = from->baseline_tables;
    from->tables = from->baseline_tables = (Tables){0};
}

static Failure failure_of(const Table *table, bool in_baseline) {
    return (Failure){g_strdup(table->failure), table->trial, in_baseline};
}

static void count_value(Simulator *simulator, Table *table, const Total *entry) {
    Key key = totals_key(&table->totals, entry);
    double remainder = totals_remainder(&table->totals, entry);
    if (entry->amount == 0 && remainder == 0 && key.item2 == NO_ITEM) return;
    if (!table_can_distribute(table, key, entry->amount, remainder)) return;
    int64_t parts = table->totals.ranges[entry->metric].parts;
    key.series = series_among(simulator->tally->grid.metrics, SERIES_DISTRIBUTION, entry->metric);
    key.item2 = (int64_t)(parts == 1 ? entry->amount : entry->amount / parts);
    cell_add(tally_cell(simulator->tally, key), 1);
}

static void count_remainders(Tally *tally, const Totals *totals, SeriesKind kind) {
    for (const Total *entry = totals->entries; entry < totals->entries + totals->remainder_count; entry++)
        if (!entry->observations)
            remainders_count(tally, key_as(&totals->grid, totals_key(totals, entry), kind), entry->amount,
                             totals_remainder(totals, entry), 0);
}

static void count_totals(Tally *tally, const Totals *totals) {
    size_t expected = totals->grid.expected;
    FOR_EACH_TOTAL (entry, totals)
        if (G_LIKELY(entry->slot < expected))
            cell_add(&tally->cells[entry->slot], entry->amount);
        else if (entry->observations)
            observations_count(tally, totals, entry);
        else
            cell_add(tally_cell(tally, totals_key(totals, entry)), entry->amount);
    if (G_UNLIKELY(totals->remainder_count)) count_remainders(tally, totals, SERIES_METRIC);
}

static void count_values(Simulator *simulator, Table *table, const bool *distributed) {
    const Totals *totals = &table->totals;
    FOR_EACH_TOTAL (entry, totals)
        if (distributed[entry->metric] && !entry->observations) count_value(simulator, table, entry);
}

// Takes the baseline's totals from the point's, which have been counted already.
static void count_differences(Simulator *simulator, Totals *totals, const Totals *baseline) {
    observations_count_pair(simulator->tally, totals, baseline);
    FOR_EACH_TOTAL (entry, baseline) {
        if (entry->observations) continue;
        Key key = totals_key(baseline, entry);
        totals_add(totals, key, -entry->amount);
        totals_add_remainder(totals, key, -totals_remainder(baseline, entry));
    }
    FOR_EACH_TOTAL (entry, totals) {
        if (entry->observations) continue;
        Key key = totals_key(totals, entry);
        key.series = series_among(totals->grid.metrics, SERIES_DIFFERENCE, (int)key.series);
        cell_add(tally_cell(simulator->tally, key), entry->amount);
    }
    if (G_UNLIKELY(totals->remainder_count)) count_remainders(simulator->tally, totals, SERIES_DIFFERENCE);
}

// Called once the tally has grown to `next_row_check` slots.
static void check_rows(Simulator *simulator, Table *table) {
    bool is_first = simulator->next_row_check == FIRST_ROW_CHECK;
    simulator->next_row_check += simulator->next_row_check / 8;
    if ((is_first && row_limit_foreseen(simulator->simulation)) || row_limit_passed(simulator->tally))
        table_fail(table, TOO_MANY_ROWS);
}

static Failure play_rules(Simulator *simulator, uint64_t first, uint64_t last) {
    const Simulation *simulation = simulator->simulation;
    open_quick_table(&simulator->tables, simulation->accelerator, simulation->plan, simulation->wanted);
    open_quick_table(&simulator->baseline_tables, simulation->baseline_accelerator, simulation->baseline, NULL);
    const Game *game = simulation->plan->game;
    const bool *distributed = &simulation->wanted[series_of(game, SERIES_DISTRIBUTION, 0)];
    bool any_distributed = series_any_marked(game, simulation->wanted, SERIES_DISTRIBUTION);
    for (uint64_t trial = first; trial < last; trial++) {
        Table *table = play_trial(&simulator->tables, simulation->plan, simulation->wanted, simulation->seed, trial);
        if (table->stopped) return failure_of(table, false);
        count_totals(simulator->tally, &table->totals);
        if (any_distributed) count_values(simulator, table, distributed);
        if (G_UNLIKELY(simulator->tally->grid.other_count >= simulator->next_row_check)) check_rows(simulator, table);
        if (table->stopped) return failure_of(table, false);
        if (!simulation->baseline) continue;
        const Table *baseline =
            play_trial(&simulator->baseline_tables, simulation->baseline, NULL, simulation->seed, trial);
        if (baseline->stopped) return failure_of(baseline, true);
        count_differences(simulator, &table->totals, &baseline->totals);
    }
    return (Failure){0};
}

Failure simulator_play(Simulator *simulator, uint64_t first, uint64_t last) {
    const Simulation *simulation = simulator->simulation;
    uint64_t rules_end = simulation->kernel ? CLAMP(simulation->keep, first, last) : last;
    Failure failure = first < rules_end ? play_rules(simulator, first, rules_end) : (Failure){0};
    if (simulation->kernel && rules_end < last && !failure.message)
        kernel_trials_play(simulation, rules_end, last, simulator->tally);
    simulator->tally->trials += last - first;
    return failure;
}

Table *simulator_play_one(Simulator *simulator, uint64_t trial) {
    const Simulation *simulation = simulator->simulation;
    open_quick_table(&simulator->tables, simulation->accelerator, simulation->plan, NULL);
    return play_trial(&simulator->tables, simulation->plan, NULL, simulation->seed, trial);
}

static double value_of(const Totals *totals, const Total *entry) {
    Wide parts = (Wide)totals->ranges[entry->metric].parts * MAX(entry->observations, 1);
    double remainder = totals_remainder(totals, entry);
    if (entry->amount == (int64_t)entry->amount && entry->amount != INT64_MIN && parts <= INT64_MAX)
        return exact_ratio_real((Ratio){(int64_t)entry->amount, (int64_t)parts}) + remainder / (double)(int64_t)parts;
    g_auto(Fraction) amount = fraction_of((Ratio){0, 1});
    exact_set_wide(mpq_numref(amount.q), entry->amount);
    exact_set_wide(mpq_denref(amount.q), parts);
    return exact_real(amount.q) + remainder / mpz_get_d(mpq_denref(amount.q));
}

// Lists the trial's wanted entries by metric. Within one they keep their order, so they seldom need sorting.
static void list_entries(const Totals *totals, const bool *wanted, Row row, ResultSet *results) {
    g_autofree guint *places = g_new0(guint, totals->grid.metrics + 1);
    places[0] = results->rows->len;
    FOR_EACH_TOTAL (entry, totals) places[entry->metric + 1] += wanted[entry->metric];
    for (int metric = 0; metric < totals->grid.metrics; metric++) places[metric + 1] += places[metric];
    g_array_set_size(results->rows, places[totals->grid.metrics]);
    FOR_EACH_TOTAL (entry, totals) {
        if (!wanted[entry->metric]) continue;
        row.key = totals_key(totals, entry);
        row.key.series = entry->metric;
        row.value = value_of(totals, entry);
        *results_row(results, places[entry->metric]++) = row;
    }
}

// The rows from `touched` on are in order, and so are those from `first` up to them.
static void merge_zeros(ResultSet *results, guint first, guint touched) {
    guint left = results->rows->len - touched, to = results->rows->len;
    if (left == 0) return;
    g_autofree Row *zeros = g_memdup2(results_row(results, touched), left * sizeof(Row));
    while (left > 0) {
        bool is_later =
            touched > first && key_compare(&results_row(results, touched - 1)->key, &zeros[left - 1].key) > 0;
        *results_row(results, --to) = is_later ? *results_row(results, --touched) : zeros[--left];
    }
}

// A metric that the table has not yet seen observed is listed as 0, for drop_unobserved to reconsider.
static void list_trial(const Table *table, const bool *wanted, ResultSet *results) {
    const Plan *plan = table->plan;
    const Metric *metrics = plan->game->metrics;
    Row row = {.kind = ROW_KEPT, .low = NAN, .high = NAN, .error = NAN, .trial = (int64_t)table->trial + 1};
    guint first = results->rows->len;
    list_entries(&table->totals, wanted, row, results);
    results_sort(results, first);
    guint touched = results->rows->len;
    for (row.key.series = 0; metrics[row.key.series].name; row.key.series++)
        if (wanted[row.key.series] && table->uses[row.key.series] != USE_OBSERVED &&
            series_is_simulated(plan, row.key.series))
            results_fill(results, first, touched, plan, row);
    merge_zeros(results, first, touched);
}

// A trial with no observation has no value. `unused_until` has each metric's rows from before its first use.
static void drop_unobserved(ResultSet *results, const Table *table, const guint *unused_until) {
    guint kept = 0;
    for (guint at = 0; at < results->rows->len; at++) {
        int64_t metric = results_row(results, at)->key.series;
        if (!metric_is_observed(&table->plan->game->metrics[metric], table->uses[metric]) || at >= unused_until[metric])
            *results_row(results, kept++) = *results_row(results, at);
    }
    g_array_set_size(results->rows, kept);
}

static void note_unused(const ResultSet *results, const Table *table, guint *unused_until) {
    for (int metric = 0; metric < table->totals.grid.metrics; metric++)
        if (table->uses[metric] == USE_NONE) unused_until[metric] = results->rows->len;
}

void simulation_list_trial(const Table *table, const bool *wanted, ResultSet *results) {
    g_autofree guint *unused_until = g_new0(guint, table->totals.grid.metrics);
    list_trial(table, wanted, results);
    note_unused(results, table, unused_until);
    drop_unobserved(results, table, unused_until);
}

ResultSet *simulation_keep(const Simulation *simulation, uint64_t trials, Failure *failure) {
    g_auto(Simulator) simulator = {simulation};
    const Game *game = simulation->plan->game;
    g_autoptr(ResultSet) results = results_new(game), listed = results_new(game);
    g_autofree guint *unused_until = g_new0(guint, metric_count(game->metrics));
    KeptRun *runs = g_new0(KeptRun, metric_count(game->metrics));
    Table *table = NULL;
    for (uint64_t trial = 0, rows = 0; trial < trials && !(table && table->stopped); trial++) {
        table = simulator_play_one(&simulator, trial);
        g_array_set_size(listed->rows, 0);
        if (!table->stopped) list_trial(table, simulation->wanted, listed);
        kept_runs_add(runs, table->uses, listed, results);
        note_unused(results, table, unused_until);
        if ((rows += listed->rows->len) > MAX_ROWS) table_fail(table, TOO_MANY_ROWS);
    }
    kept_runs_finish(runs, results, metric_count(game->metrics));
    if (table && table->stopped) {
        *failure = failure_of(table, false);
        return NULL;
    }
    if (trials)
        drop_unobserved(results, simulator.tables.quick ? simulator.tables.quick : simulator.tables.own, unused_until);
    return g_steal_pointer(&results);
}

char *simulation_fault(const Simulation *simulation, const Tally *tally) {
    const Game *game = simulation->plan->game;
    if (row_limit_passed(tally)) return g_strdup(TOO_MANY_ROWS);
    int mixed = -1;
    if (game->kind == GAME_SCRIPT) g_free(tally_uses(tally, &mixed));
    return mixed < 0 ? NULL : g_strdup_printf("%s: " MIXED_USE, game->name, game->metrics[mixed].name);
}
