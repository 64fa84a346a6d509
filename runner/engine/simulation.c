#include "runner/engine/simulation.h"

#include "runner/base/exact.h"
#include "runner/base/limits.h"

#include <math.h>
#include <string.h>

static const char TOO_MANY_ROWS[] = "the point has more than 10,000,000 rows, which is the limit for a run";

void simulator_init(Simulator *simulator, const Simulation *simulation) {
    *simulator = (Simulator){simulation, tally_new(simulation->plan, simulation->baseline != NULL), NULL, NULL};
}

void simulator_clear(Simulator *simulator) {
    g_clear_pointer(&simulator->tally, tally_free);
    g_clear_pointer(&simulator->table, table_free);
    g_clear_pointer(&simulator->baseline_table, table_free);
}

static Failure failure_of(const Table *table, bool in_baseline) {
    return (Failure){g_strdup(table->failure), table->trial, in_baseline};
}

static void count_value(Simulator *simulator, const Total *entry) {
    Table *table = simulator->table;
    const Metric *metric = &table->plan->game->metrics[entry->metric];
    Key key = totals_key(&table->totals, entry);
    int64_t parts = metric_parts(metric);
    Wide value = parts == 1 ? entry->amount : entry->amount / parts;
    if (value * parts != entry->amount)
        table_fail(table, "%s came to %.12g, but a distribution needs whole numbers", metric->name,
                   (double)entry->amount / (double)parts);
    else if (key.item2 != NO_ITEM)
        table_fail(table, "%s has two items, which leaves no room for the values of its distribution", metric->name);
    else if (value) {
        int series = series_among(simulator->tally->grid.metrics, SERIES_DISTRIBUTION, entry->metric);
        cell_add(tally_cell(simulator->tally, (Key){series, key.item, (int64_t)value}), 1);
    }
}

static void count_totals(Simulator *simulator) {
    Tally *tally = simulator->tally;
    const Totals *totals = &simulator->table->totals;
    const Total *entry = totals->entries;
    for (size_t left = totals->count, expected = totals->grid.expected; left > 0; left--, entry++)
        cell_add(G_LIKELY(entry->slot < expected) ? &tally->cells[entry->slot]
                                                  : tally_cell(tally, totals_key(totals, entry)),
                 entry->amount);
}

static void count_values(Simulator *simulator, const bool *distributed) {
    const Totals *totals = &simulator->table->totals;
    for (size_t at = 0; at < totals->count; at++)
        if (distributed[totals->entries[at].metric]) count_value(simulator, &totals->entries[at]);
}

// Takes the baseline's totals from the point's, which have been counted already.
static void count_differences(Simulator *simulator) {
    Totals *totals = &simulator->table->totals;
    const Totals *baseline = &simulator->baseline_table->totals;
    for (size_t at = 0; at < baseline->count; at++)
        totals_add(totals, totals_key(baseline, &baseline->entries[at]), -baseline->entries[at].amount);
    for (size_t at = 0; at < totals->count; at++) {
        Key key = totals_key(totals, &totals->entries[at]);
        key.series = series_among(totals->grid.metrics, SERIES_DIFFERENCE, (int)key.series);
        cell_add(tally_cell(simulator->tally, key), totals->entries[at].amount);
    }
}

static Failure play_rules(Simulator *simulator, uint64_t first, uint64_t last) {
    const Simulation *simulation = simulator->simulation;
    if (!simulator->table) {
        simulator->table = table_new(simulation->plan);
        if (simulation->baseline) simulator->baseline_table = table_new(simulation->baseline);
    }
    Table *table = simulator->table, *baseline = simulator->baseline_table;
    const Game *game = simulation->plan->game;
    const bool *distributed = &simulation->wanted[series_of(game, SERIES_DISTRIBUTION, 0)];
    bool any_distributed = series_any_marked(game, simulation->wanted, SERIES_DISTRIBUTION);
    for (uint64_t trial = first; trial < last; trial++) {
        if (!table_play(table, simulation->seed, trial)) return failure_of(table, false);
        count_totals(simulator);
        if (any_distributed) count_values(simulator, distributed);
        if (simulator->tally->capacity > MAX_ROWS && grid_size(&simulator->tally->grid) > MAX_ROWS)
            table_fail(table, "%s", TOO_MANY_ROWS);
        if (table->stopped) return failure_of(table, false);
        if (!baseline) continue;
        if (!table_play(baseline, simulation->seed, trial)) return failure_of(baseline, true);
        count_differences(simulator);
    }
    return (Failure){0};
}

Failure simulator_play(Simulator *simulator, uint64_t first, uint64_t last) {
    const Simulation *simulation = simulator->simulation;
    uint64_t rules_end = simulation->kernel ? CLAMP(simulation->keep, first, last) : last;
    Failure failure = first < rules_end ? play_rules(simulator, first, rules_end) : (Failure){0};
    if (simulation->kernel && rules_end < last && !failure.message)
        simulation->kernel->run[simulation->isa](simulation->plan->config, (Batch){simulation->seed, rules_end, last},
                                                 simulator->tally);
    simulator->tally->trials += last - first;
    return failure;
}

void simulation_list_trial(const Table *table, const bool *wanted, ResultSet *results) {
    const Plan *plan = table->plan;
    const Metric *metrics = plan->game->metrics;
    Row row = {.kind = ROW_KEPT, .low = NAN, .high = NAN, .error = NAN, .trial = (int64_t)table->trial + 1};
    guint first = results->rows->len;
    g_auto(Fraction) amount = fraction_of((Ratio){0, 1});
    for (size_t at = 0; at < table->totals.count; at++) {
        const Total *entry = &table->totals.entries[at];
        if (!wanted[entry->metric]) continue;
        exact_set_wide(mpq_numref(amount.q), entry->amount);
        exact_set_wide(mpq_denref(amount.q), metric_parts(&metrics[entry->metric]));
        row.key = totals_key(&table->totals, entry);
        row.value = exact_real(amount.q);
        g_array_append_val(results->rows, row);
    }
    results_sort(results, first);
    guint touched = results->rows->len;
    row.value = 0;
    for (row.key.series = 0; metrics[row.key.series].name; row.key.series++)
        if (wanted[row.key.series] && series_is_simulated(plan, row.key.series))
            results_fill(results, first, touched, plan, row);
    results_sort(results, first);
}

ResultSet *simulation_keep(const Simulation *simulation, uint64_t trials, Failure *failure) {
    g_autoptr(Table) table = table_new(simulation->plan);
    g_autoptr(ResultSet) results = results_new(simulation->plan->game);
    for (uint64_t trial = 0; trial < trials; trial++) {
        if (table_play(table, simulation->seed, trial)) simulation_list_trial(table, simulation->wanted, results);
        if (results->rows->len > MAX_ROWS) table_fail(table, "%s", TOO_MANY_ROWS);
        if (!table->stopped) continue;
        *failure = failure_of(table, false);
        return NULL;
    }
    return g_steal_pointer(&results);
}
