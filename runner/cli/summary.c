#include "runner/cli/summary.h"

#include "runner/base/estimate.h"
#include "runner/base/text.h"
#include "runner/cli/listing.h"
#include "runner/engine/isa.h"
#include "runner/store/preview.h"
#include "runner/store/read_runs.h"
#include "runner/store/views.h"

#include <math.h>
#include <stdio.h>

// The tables of a run share this many rows, within these bounds for each.
enum { SHARED_ROWS = 100, FEWEST_ROWS = 10, MOST_ROWS = 60 };

typedef struct {
    const Experiment *experiment;
    const RunResult *result;
    Store *store;
    const char *db;
    bool differences;
    int limit;
    GError **error;
} Summary;

// One line of a table, which owns its text.
typedef struct {
    GArray *data;
    GPtrArray *texts;
} Line;

static Line line_new(void) {
    return (Line){g_array_new(false, false, sizeof(Datum)), g_ptr_array_new_with_free_func(g_free)};
}

static void line_add(Line *line, Datum datum) { g_array_append_val(line->data, datum); }

static void line_take(Line *line, char *text) {
    g_ptr_array_add(line->texts, text);
    line_add(line, datum_text(text));
}

static void line_end(Line *line, Listing *listing) {
    listing_add(listing, (const Datum *)(void *)line->data->data);
    g_array_unref(line->data);
    g_ptr_array_unref(line->texts);
}

static char *simulated_text(const Datum *row) {
    if (row[PREVIEW_VALUE].type == DATUM_NULL) return NULL;
    return estimate_text(row[PREVIEW_VALUE].real, datum_real(&row[PREVIEW_LOW]), datum_real(&row[PREVIEW_HIGH]));
}

static char *solved_text(const Datum *row) {
    if (row[PREVIEW_EXACT].type == DATUM_NULL) return NULL;
    return exact_text(row[PREVIEW_EXACT].real, row[PREVIEW_FRACTION].text,
                      (datum_real(&row[PREVIEW_HIGH]) - datum_real(&row[PREVIEW_LOW])) / 2);
}

static void add_point_names(const Summary *summary, const Cursor *cursor, GStrvBuilder *names) {
    if (summary->experiment->cases->len) g_strv_builder_add(names, "case");
    for (const char *const *name = cursor_names(cursor) + PREVIEW_SETTINGS; *name; name++)
        g_strv_builder_add(names, *name);
}

static bool is_flag(const Summary *summary, const char *name) {
    for (int at = 0; at < (int)summary->experiment->settings->len; at++) {
        const Setting *setting = experiment_setting(summary->experiment, at);
        if (strcmp(setting->name, name) == 0) return setting->param->kind == PARAM_FLAG;
    }
    return false;
}

static void add_point(const Summary *summary, const Cursor *cursor, const Datum *row, Line *line) {
    if (summary->experiment->cases->len) line_add(line, row[PREVIEW_LABEL]);
    for (int column = PREVIEW_SETTINGS; column < cursor_width(cursor); column++) {
        const char *name = cursor_names(cursor)[column];
        g_autofree char *text = row[column].text ? datum_display(&row[column], 0) : NULL;
        if (text)
            line_take(line, text_excerpt(text));
        else
            line_add(line, is_flag(summary, name) ? datum_text(row[column].whole ? "true" : "false") : row[column]);
    }
}

// The query goes in double quotes where the shell would leave it alone there, since SQL is full of single ones.
static void print_query_for_rest(const Summary *summary, const char *view, const char *metric) {
    const RunResult *result = summary->result;
    g_autoptr(GString) sql = g_string_new("SELECT * FROM "), command = g_string_new("  ... more: oddsmith query");
    if (view || !store_shows_run(summary->store, result->id)) {
        g_string_append_printf(sql, "%s WHERE run = %" G_GINT64_FORMAT "%s", view ? view : "all_results", result->id,
                               metric ? " AND" : "");
    } else {
        store_append_name(sql, summary->experiment->name);
        g_string_append(sql, " WHERE");
    }
    if (metric) store_append_text(g_string_append(sql, " metric = "), metric);
    if (summary->db) text_append_shell(command, "--db", summary->db);
    if (strpbrk(sql->str, "\"$`\\!"))
        text_append_shell(command, NULL, sql->str);
    else
        g_string_append_printf(command, " \"%s\"", sql->str);
    puts(command->str);
}

static Listing *open_table(GStrvBuilder *builder) {
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return listing_new(FORMAT_TABLE, (const char *const *)names, "  ");
}

static bool print_series(const Summary *summary, const SeriesInfo *series) {
    g_autoptr(Cursor) cursor = store_preview(summary->store, summary->result->id, series->series, summary->differences,
                                             summary->limit + 1, summary->error);
    if (!cursor) return false;
    g_autofree char *lead = g_strconcat(series->metric, summary->differences ? ", less the baseline's: " : ": ", NULL);
    putchar('\n');
    print_wrapped(lead, series->description);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    add_point_names(summary, cursor, names);
    if (series->item) g_strv_builder_add(names, series->item);
    if (series->item2) g_strv_builder_add(names, series->item2);
    if (series->simulated) g_strv_builder_add(names, "simulated");
    if (series->exact) g_strv_builder_add(names, "exact");
    Listing *listing = open_table(names);
    const Datum *row;
    for (int count = 0; (row = cursor_next(cursor, summary->error)) && count < summary->limit; count++) {
        Line line = line_new();
        add_point(summary, cursor, row, &line);
        if (series->item) line_add(&line, row[PREVIEW_ITEM]);
        if (series->item2) line_add(&line, row[PREVIEW_ITEM2]);
        if (series->simulated) line_take(&line, simulated_text(row));
        if (series->exact) line_take(&line, solved_text(row));
        line_end(&line, listing);
    }
    listing_end(listing);
    if (row) print_query_for_rest(summary, summary->differences ? "differences" : NULL, series->metric);
    return !*summary->error;
}

static bool is_single_number(const Summary *summary, const SeriesInfo *series) {
    return summary->experiment->points == 1 && !series->item && !series->item2;
}

// Metrics that are one number each share a table.
static bool print_single_numbers(const Summary *summary, const GArray *all) {
    bool simulated = experiment_simulates(summary->experiment), exact = experiment_solves(summary->experiment);
    Listing *listing = NULL;
    for (guint at = 0; at < all->len && !*summary->error; at++) {
        const SeriesInfo *series = &g_array_index(all, SeriesInfo, at);
        if (!is_single_number(summary, series)) continue;
        g_autoptr(Cursor) cursor =
            store_preview(summary->store, summary->result->id, series->series, false, 1, summary->error);
        const Datum *row = cursor ? cursor_next(cursor, summary->error) : NULL;
        if (!row) continue;
        if (!listing) {
            putchar('\n');
            listing = listing_new(FORMAT_TABLE,
                                  simulated && exact
                                      ? (const char *const[]){"metric", "simulated", "exact", "", NULL}
                                      : (const char *const[]){"metric", exact ? "exact" : "simulated", "", NULL},
                                  "  ");
        }
        Line line = line_new();
        line_add(&line, datum_text(series->metric));
        if (simulated) line_take(&line, simulated_text(row));
        if (exact) line_take(&line, solved_text(row));
        line_add(&line, datum_text(series->description));
        line_end(&line, listing);
    }
    if (listing) listing_end(listing);
    return !*summary->error;
}

static bool print_standings(const Summary *summary) {
    g_autoptr(Cursor) cursor =
        store_preview_standings(summary->store, summary->result->id, MOST_ROWS + 1, summary->error);
    if (!cursor) return false;
    puts("\nstandings: Mean share of the wins, and that against the hardest opponent");
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    add_point_names(summary, cursor, names);
    g_strv_builder_add_many(names, "bot", "score", "worst", "games", NULL);
    Listing *listing = open_table(names);
    const Datum *row;
    for (int count = 0; (row = cursor_next(cursor, summary->error)) && count < MOST_ROWS; count++) {
        Line line = line_new();
        add_point(summary, cursor, row, &line);
        line_add(&line, row[PREVIEW_ITEM]);
        line_take(&line, simulated_text(row));
        line_take(&line, g_strdup_printf("%.3f", row[PREVIEW_EXACT].real));
        line_add(&line, row[PREVIEW_FRACTION]);
        line_end(&line, listing);
    }
    listing_end(listing);
    if (row) print_query_for_rest(summary, "standings", NULL);
    return !*summary->error;
}

static void print_heading(const Experiment *experiment, const RunResult *result, Isa isa) {
    g_autofree char *name = text_printable(experiment->name), *game = text_printable(experiment->game->name);
    g_autofree char *lead = g_strconcat(name, experiment->description ? ": " : "", NULL);
    print_wrapped(lead, experiment->description ? experiment->description : "");
    printf("%s", game);
    if (experiment->points > 1) printf(", %s points", digits_grouped(experiment->points).text);
    if (experiment_simulates(experiment)) {
        fputs(experiment->points > 1 ? " of " : ", ", stdout);
        if (result->fewest_trials < result->most_trials) printf("%s to ", digits_grouped(result->fewest_trials).text);
        printf("%s trial%s, seed %" G_GINT64_FORMAT ", ", digits_grouped(result->most_trials).text,
               plural(result->most_trials), experiment->seed);
        if (strcmp(result->summary.engine, "rules") == 0)
            fputs("rules", stdout);
        else
            printf("%s kernel%s", isa_name(isa), strcmp(result->summary.engine, "mixed") == 0 ? " and rules" : "");
    }
    printf(", %.2f s%s\n", result->summary.seconds, experiment_simulates(experiment) ? "; ± is a 95% interval" : "");
}

static void print_checks(const RunSummary *summary) {
    if (summary->passed + summary->missed + summary->unchecked == 0) return;
    printf("\nchecks: %s passed", digits_grouped(summary->passed).text);
    if (summary->missed) printf(", %s MISSED", digits_grouped(summary->missed).text);
    if (summary->unchecked) printf(", %s unchecked", digits_grouped(summary->unchecked).text);
    putchar('\n');
}

bool summary_print(const Experiment *experiment, const RunResult *result, Isa isa, Store *store, const char *db,
                   GError **error) {
    g_autoptr(GArray) values = store_series(store, result->id, false),
                      differences = store_series(store, result->id, true);
    if (values->len == 0) return store_check(store, error);
    int tables = (int)(values->len + differences->len);
    Summary summary = {experiment, result, store, db, false, CLAMP(SHARED_ROWS / tables, FEWEST_ROWS, MOST_ROWS),
                       error};
    print_heading(experiment, result, isa);
    if (!print_single_numbers(&summary, values)) return false;
    for (guint at = 0; at < values->len + differences->len; at++) {
        summary.differences = at >= values->len;
        g_autofree char *baseline = at == values->len ? store_baseline(store, result->id) : NULL;
        if (baseline) {
            putchar('\n');
            print_wrapped("baseline: ", baseline);
        }
        const SeriesInfo *series = summary.differences ? &g_array_index(differences, SeriesInfo, at - values->len)
                                                       : &g_array_index(values, SeriesInfo, at);
        if (!is_single_number(&summary, series) && !print_series(&summary, series)) return false;
    }
    if (experiment->tournament && !print_standings(&summary)) return false;
    print_checks(&result->summary);
    return true;
}
