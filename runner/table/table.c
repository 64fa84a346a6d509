// A table's life, its memory, its metrics and its narration.
#include "runner/table/table.h"

#include "runner/base/limits.h"
#include "runner/base/text.h"

#include <math.h>
#include <string.h>

Table *table_new(const Plan *plan) {
    Table *table = g_new0(Table, 1);
    table->plan = plan;
    table->overflow = g_ptr_array_new_with_free_func(g_free);
    totals_init(&table->totals, plan);
    table->uses = g_new0(MetricUse, table->totals.grid.metrics);
    seats_open(table);
    if (plan->game->open) table->instance = plan->game->open(table);
    return table;
}

void table_free(Table *table) {
    seats_close(table);
    if (table->instance) table->plan->game->close(table->instance);
    totals_clear(&table->totals);
    g_ptr_array_unref(table->overflow);
    g_free(table->uses);
    g_free(table->memory);
    g_free(table->failure);
    g_free(table);
}

void *table_memory(Table *table, size_t size) {
    size_t start = table->memory_used;
    table->memory_used += (size + 16) / 16 * 16;
    if (G_LIKELY(table->memory_used <= table->memory_size)) return table->memory + start;
    void *extra = g_malloc0(size + 1);
    g_ptr_array_add(table->overflow, extra);
    return extra;
}

static void reset_memory(Table *table) {
    if (table->memory_used > table->memory_size) {
        g_ptr_array_set_size(table->overflow, 0);
        g_free(table->memory);
        table->memory_size = table->memory_used;
        table->memory = g_malloc0(table->memory_size);
    } else if (table->memory_used) {
        memset(table->memory, 0, table->memory_used);
    }
    table->memory_used = 0;
}

// The checks of simulated values rest on the ranges, so a value outside its own must not pass.
int table_check_ranges(Table *table) {
    const Totals *totals = &table->totals;
    for (size_t at = 0; totals->strayed && at < totals->count && !table->stopped; at++) {
        const Total *entry = &totals->entries[at];
        if (entry->observations || totals_in_range(totals, entry->metric, entry->amount)) continue;
        const Shape *shape = &table->plan->shapes[entry->metric];
        table_fail(table, "%s came to %.12g in one trial, outside its range of %.12g to %.12g",
                   table->plan->game->metrics[entry->metric].name,
                   (double)entry->amount / (double)totals->ranges[entry->metric].parts, MAX(shape->least, -MAX_AMOUNT),
                   MIN(shape->most, MAX_AMOUNT));
        return entry->metric;
    }
    return -1;
}

bool table_strays(Table *table, Key key) {
    Totals *totals = &table->totals;
    return totals->strayed && !table->stopped &&
           !totals_in_range(totals, (int)key.series, totals_get(totals, key).amount);
}

void table_begin(Table *table, uint64_t seed, uint64_t trial) {
    const Plan *plan = table->plan;
    table->plays++;
    g_clear_pointer(&table->failure, g_free);
    table->stopped = table->declined = false;
    table->seed = seed;
    table->trial = trial;
    table->steps_left = plan->limits.steps;
    if (!table->source) table->chance = stream_open(seed, trial, STREAM_RULES);
    totals_reset(&table->totals);
    reset_memory(table);
}

bool table_play(Table *table, uint64_t seed, uint64_t trial) {
    const Plan *plan = table->plan;
    table_begin(table, seed, trial);
    seats_start(table);
    plan->game->play(plan->config, table);
    if (G_UNLIKELY(table->offers || table->onlooker || plan->game->aim.drawn)) seats_end(table);
    table_check_ranges(table);
    return !table->stopped;
}

bool table_going(const Table *table) { return !table->stopped; }

bool table_at(Table *table, void *state, size_t size) {
    if (G_UNLIKELY(table_enumerating(table)) && !table->stopped && !table->source->at(table->source, state, size))
        table_stop(table);
    return !table->stopped;
}

void table_stop(Table *table) {
    table->stopped = true;
    table->steps_left = 0;
}

void table_fail(Table *table, const char *format, ...) {
    if (table->stopped) return;
    table->failure = format_arguments(format);
    table_stop(table);
}

void table_decline(Table *table, const char *format, ...) {
    g_autofree char *reason = format_arguments(format);
    table->declined = table->declined || !table->stopped;
    table_fail(table, "%s", reason);
}

void table_overrun(Table *table) {
    table_fail(table,
               "the game is not over after %s steps, and may never end; if it can take longer, raise `limits: steps`",
               digits_grouped(table->plan->limits.steps).text);
}

static inline void check_rows(Table *table) {
    if (G_UNLIKELY(table->totals.count > MAX_ROWS)) table_fail(table, TOO_MANY_ROWS);
}

// Whether the totals should take an amount; a source of chance may have taken it instead.
static inline bool totals_takes(Table *table, Key key, Ratio amount) {
    check_rows(table);
    if (G_LIKELY(!table->source) || !table->source->add || table->stopped) return !table->stopped;
    table->source->add(table->source, key, amount);
    return false;
}

G_GNUC_NO_INLINE static void add_whole(Table *table, int metric, int64_t item, int64_t amount) {
    Key key = {metric, item, NO_ITEM};
    if (totals_takes(table, key, (Ratio){amount, 1}))
        totals_add(&table->totals, key, (Wide)amount * table->totals.ranges[metric].parts);
}

// Nobody reads the totals of a table that has stopped.
void table_add(Table *table, int metric, int64_t item, int64_t amount) {
    if (G_UNLIKELY(table->source || !totals_add_quickly(&table->totals, metric, item, amount)))
        add_whole(table, metric, item, amount);
}

__attribute__((flatten)) void table_add_ratio(Table *table, int metric, int64_t item, int64_t item2, Ratio amount) {
    Key key = {metric, item, item2};
    if (totals_takes(table, key, amount)) totals_add(&table->totals, key, fine_parts(amount.num, amount.den));
}

static Wide real_in_parts(double amount) {
    double parts = amount * (double)FINE_PARTS + (amount < 0 ? -0.5 : 0.5);
    return fabs(parts) < 0x1p62 ? (int64_t)parts : (Wide)parts;
}

// What real_in_parts leaves out, where that would show in the amount's first nine digits; else 0.
static double remainder_of(double amount) {
    double parts = amount * (double)FINE_PARTS;
    if (G_LIKELY(fabs(parts) > 1e9)) return 0;
    double remainder = parts - (double)real_in_parts(amount);
    return fabs(remainder) > 1e-9 * fabs(parts) ? remainder : 0;
}

void table_add_inexact(Table *table, Key key, double amount) {
    check_rows(table);
    if (table->stopped) return;
    if (table_enumerating(table)) {
        table->source->add_inexact(table->source, key, amount);
        return;
    }
    totals_add(&table->totals, key, real_in_parts(amount));
    totals_add_remainder(&table->totals, key, remainder_of(amount));
}

void table_add_real(Table *table, int metric, int64_t item, double amount) {
    if (table_enumerating(table)) table_decline(table, "waiting times have no exact value");
    if (!table->stopped) totals_add(&table->totals, (Key){metric, item, NO_ITEM}, real_in_parts(amount));
}

bool table_can_observe(const Table *table, int metric, double value) {
    return totals_in_range(&table->totals, metric, real_in_parts(value));
}

bool table_can_distribute(Table *table, Key key, Wide value, double remainder) {
    const char *name = table->plan->game->metrics[key.series].name;
    int64_t parts = table->totals.ranges[key.series].parts;
    if (parts > 1 && (value % parts != 0 || (value == 0 && remainder != 0)))
        table_fail(table, "%s came to %.12g, but a distribution needs whole numbers", name,
                   ((double)value + remainder) / (double)parts);
    else if (key.item2 != NO_ITEM)
        table_fail(table, "%s has two items, which leaves no room for the values of its distribution", name);
    return !table->stopped;
}

static void observe_value(Table *table, Key key, Wide parts, double remainder) {
    Key hit = key_as(&table->totals.grid, key, SERIES_DISTRIBUTION);
    if (!table->wanted || !table->wanted[hit.series] || !table_can_distribute(table, key, parts, remainder)) return;
    hit.item2 = (int64_t)(parts / FINE_PARTS);
    if (totals_takes(table, hit, (Ratio){1, 1})) totals_observe(&table->totals, hit, 0, 1);
}

void table_observe(Table *table, int metric, int64_t item, int64_t item2, double value, const Ratio *fraction) {
    Key key = {metric, item, item2};
    Key count = key_as(&table->totals.grid, key, SERIES_COUNT), sum = key_as(&table->totals.grid, key, SERIES_SUM);
    Wide parts = fraction ? fine_parts(fraction->num, fraction->den) : real_in_parts(value);
    double remainder = fraction && fraction->num == 0 ? 0 : remainder_of(value);
    observe_value(table, key, parts, remainder);
    if (totals_takes(table, count, (Ratio){1, 1})) {
        const Total *total = totals_observe(&table->totals, sum, parts, 1);
        if (G_UNLIKELY(remainder != 0)) totals_add_remainder(&table->totals, sum, remainder);
        if (total->observations == UINT32_MAX || ABS(total->amount) > (Wide)MAX_AMOUNT * FINE_PARTS)
            table_fail(table, "one trial's observations of %s must be fewer than 2^32, and add up to at most 1e12",
                       table->plan->game->metrics[key.series].name);
    } else if (fraction) {
        table_add_ratio(table, (int)sum.series, sum.item, sum.item2, *fraction);
    } else {
        table_add_inexact(table, sum, value);
    }
}

bool table_narrating(const Table *table) { return G_UNLIKELY(table->narrator) && !table->stopped; }

void table_narrate(Table *table, const char *format, ...) {
    g_autofree char *line = format_arguments(format);
    table->narrator->say(table->narrator, line);
}

void table_confide(Table *table, int seat, const char *line) {
    if (table->narrator->confide)
        table->narrator->confide(table->narrator, seat, line);
    else
        table->narrator->say(table->narrator, line);
}
