// A metric across a sweep is a line, across items or names a bar chart, and across two or more of those a heatmap.
// A distribution at a few points is a line for each.
#include "runner/report/section.h"

#include "runner/base/text.h"
#include "runner/store/preview.h"
#include "runner/store/views.h"

#include <math.h>

enum { MOST_LINES = 8 };

// Something that a metric varies across.
typedef struct {
    const char *name, *sql;
    bool is_scale;
} Dimension;

typedef struct {
    Arena *arena;
    Store *store;
    const StoredRun *run;
    GArray *sections;
    const char *experiment; // as SQL text
} Composer;

static const char *sql_name(const Composer *composer, const char *name) {
    GString *sql = arena_string(composer->arena);
    store_append_name(sql, name);
    return sql->str;
}

static const char *sql_text(const Composer *composer, const char *text) {
    GString *sql = arena_string(composer->arena);
    store_append_text(sql, text);
    return sql->str;
}

// Columns need names of their own, even where an item is named like a parameter or like the other item.
static const char *unused_name(const Composer *composer, const GArray *dimensions, const char *name) {
    bool taken = text_find(name, (const char *const[]){"method", "metric", "ci_low", "ci_high", NULL}) >= 0;
    for (guint at = 0; at < dimensions->len; at++)
        taken = taken || text_same(g_array_index(dimensions, Dimension, at).name, name);
    return taken ? unused_name(composer, dimensions, arena_format(composer->arena, "%s 2", name))
                 : arena_text(composer->arena, name);
}

static void add_dimension(const Composer *composer, GArray *dimensions, const char *name, const char *sql,
                          bool is_scale) {
    g_array_append_vals(dimensions, &(Dimension){unused_name(composer, dimensions, name), sql, is_scale}, 1);
}

// The experiment's own view has a column for each setting, and the shared views have JSON.
static GArray *point_dimensions(const Composer *composer, bool from_json, const char *except) {
    GArray *dimensions = arena_array(composer->arena, sizeof(Dimension));
    if (composer->run->labels > 1) add_dimension(composer, dimensions, "case", "label", false);
    g_auto(GStrv) settings = store_settings(composer->store, composer->run->id, true),
                  all = store_settings(composer->store, composer->run->id, false);
    for (char **name = settings; *name; name++) {
        if (g_strcmp0(*name, except) == 0) continue;
        SettingType type = store_setting_type(composer->store, composer->run->id, *name);
        g_autofree char *column = store_setting_column(*name, all);
        const char *sql = from_json ? arena_format(composer->arena, "json_extract(params, %s)",
                                                   sql_text(composer, arena_format(composer->arena, "$.\"%s\"", *name)))
                                    : sql_name(composer, column);
        add_dimension(composer, dimensions, *name,
                      type == SETTING_FLAG ? arena_format(composer->arena, "iif(%s, 'true', 'false')", sql) : sql,
                      type == SETTING_NUMBER);
    }
    return dimensions;
}

// All but the last are joined into one, which goes down a heatmap.
static void fold_dimensions(const Composer *composer, GArray *dimensions) {
    for (Dimension *first = &g_array_index(dimensions, Dimension, 0); dimensions->len > 2;
         g_array_remove_index(dimensions, 1))
        *first = (Dimension){arena_format(composer->arena, "%s, %s", first->name, first[1].name),
                             arena_format(composer->arena, "%s || ', ' || %s", first->sql, first[1].sql), false};
}

// `measure` is the column to draw, and `rest` all that follows it in the query.
static Section *add_chart(Composer *composer, const char *title, GArray *dimensions, const char *measure,
                          const char *name, const char *rest) {
    fold_dimensions(composer, dimensions);
    const Dimension *first = &g_array_index(dimensions, Dimension, 0), *last = first + dimensions->len - 1;
    GString *sql = g_string_append(arena_string(composer->arena), "SELECT ");
    for (const Dimension *dimension = first; dimension <= last; dimension++) {
        const char *alias = sql_name(composer, dimension->name);
        g_string_append_printf(sql, "%s%s%s, ", dimension->sql, strcmp(alias, dimension->sql) ? " AS " : "",
                               strcmp(alias, dimension->sql) ? alias : "");
    }
    name = unused_name(composer, dimensions, name);
    g_string_append_printf(sql, "%s AS %s, ci_low, ci_high%s", measure, sql_name(composer, name), rest);
    Section section = {composer->run->file,
                       title,
                       NULL,
                       sql->str,
                       first < last     ? CHART_HEATMAP
                       : last->is_scale ? CHART_LINE
                                        : CHART_BAR,
                       {last->name, name, first < last ? first->name : NULL, "ci_low", "ci_high"},
                       NAN,
                       NAN,
                       NAN};
    g_array_append_val(composer->sections, section);
    return &g_array_index(composer->sections, Section, composer->sections->len - 1);
}

static void add_table(Composer *composer, const char *title, const char *sql) {
    g_array_append_vals(composer->sections,
                        &(Section){composer->run->file, title, NULL, sql, CHART_TABLE, {0}, NAN, NAN, NAN}, 1);
}

static void add_tournament(Composer *composer) {
    const char *standings =
        arena_format(composer->arena, "\nFROM standings WHERE experiment = %s", composer->experiment);
    GArray *dimensions = point_dimensions(composer, true, "seats");
    add_dimension(composer, dimensions, "bot", "bot", false);
    if (dimensions->len == 1)
        add_table(composer, "Standings",
                  arena_format(composer->arena, "SELECT bot, score, ci_low, ci_high, round(worst, 3) AS worst, games%s",
                               standings));
    add_chart(composer, dimensions->len == 1 ? NULL : "Standings", dimensions, "score", "share of wins", standings);

    dimensions = point_dimensions(composer, false, "seats");
    add_dimension(composer, dimensions, "seat 1", "json_extract(seats, '$[0]')", false);
    add_dimension(composer, dimensions, "seat 2", "json_extract(seats, '$[1]')", false);
    Section *pairings =
        add_chart(composer, "Each against each", dimensions, "value", "seat 1 wins",
                  arena_format(composer->arena, ", method\nFROM %s WHERE metric = 'win' AND item = 1 ORDER BY 1, 2",
                               sql_name(composer, composer->run->name)));
    pairings->baseline = 0.5;
}

static void add_single_numbers(Composer *composer) {
    const char *view = sql_name(composer, composer->run->name);
    bool simulated = strcmp(composer->run->method, "exact") != 0,
         exact = strcmp(composer->run->method, "simulate") != 0;
    const char *of_simulated = "max(value) FILTER (WHERE method = 'simulate') AS simulated,\n"
                               "       max(ci_low) FILTER (WHERE method = 'simulate') AS ci_low,\n"
                               "       max(ci_high) FILTER (WHERE method = 'simulate') AS ci_high,\n       ";
    add_table(
        composer, "Results",
        arena_format(
            composer->arena,
            "SELECT r.metric, %s%sdescription\nFROM %s AS r JOIN metrics AS m ON m.metric = r.metric AND m.game = %s\n"
            "WHERE r.item IS NULL AND r.item2 IS NULL GROUP BY r.metric",
            simulated ? of_simulated : "", exact ? "max(value) FILTER (WHERE method = 'exact') AS exact,\n       " : "",
            view, sql_text(composer, composer->run->game)));
}

static void add_metrics(Composer *composer, bool differences) {
    g_autoptr(GArray) all = store_series(composer->store, composer->run->id, differences);
    if (all->len == 0) return;
    g_autofree char *baseline = differences ? store_baseline(composer->store, composer->run->id) : NULL;
    const GArray *of_points = point_dimensions(composer, differences, NULL);
    bool tabled = false;
    for (guint at = 0; at < all->len && composer->run->points == 1 && !tabled; at++)
        if ((tabled = !g_array_index(all, SeriesInfo, at).item && !g_array_index(all, SeriesInfo, at).item2))
            add_single_numbers(composer);
    for (guint at = 0; at < all->len; at++) {
        const SeriesInfo *series = &g_array_index(all, SeriesInfo, at);
        GArray *dimensions = arena_array(composer->arena, sizeof(Dimension));
        g_array_append_vals(dimensions, of_points->data, of_points->len);
        if (series->item) add_dimension(composer, dimensions, series->item, "item", false);
        if (series->item2) add_dimension(composer, dimensions, series->item2, "item2", false);
        if (dimensions->len == 0 || (composer->run->tournament && !differences && strcmp(series->metric, "win") == 0))
            continue;
        const char *from =
            differences ? arena_format(composer->arena, "differences WHERE experiment = %s AND", composer->experiment)
                        : arena_format(composer->arena, "%s WHERE", sql_name(composer, composer->run->name));
        bool is_distribution = g_str_has_suffix(series->metric, ".distribution");
        const char *rows =
            arena_format(composer->arena, "FROM %s metric = %s", from, sql_text(composer, series->metric));
        // A long tail would squeeze the rest into a corner.
        bool trimmed = is_distribution && !differences && dimensions->len > 1;
        if (trimmed)
            rows = arena_format(composer->arena, "%s\n  AND value * 1000 > (SELECT max(value) %s)", rows, rows);
        Section *section = add_chart(
            composer,
            baseline ? arena_format(composer->arena, "%s, less the baseline's (%s)", series->description, baseline)
                     : arena_text(composer->arena, series->description),
            dimensions, "value", is_distribution ? "chance" : series->metric,
            arena_format(composer->arena, ", method\n%s", rows));
        if (differences) section->baseline = 0;
        if (trimmed) section->text = "Chances under a thousandth of the greatest are left out.";
        if (trimmed && !series->item && composer->run->points <= MOST_LINES) section->chart = CHART_LINE;
    }
}

GArray *default_sections(Arena *arena, Store *store, const StoredRun *run) {
    Composer composer = {arena, store, run, arena_array(arena, sizeof(Section)), NULL};
    composer.experiment = sql_text(&composer, run->name);
    if (run->tournament) add_tournament(&composer);
    add_metrics(&composer, false);
    add_metrics(&composer, true);
    return composer.sections;
}
