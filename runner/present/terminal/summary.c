#include "runner/present/terminal/summary.h"

#include "runner/base/estimate.h"
#include "runner/present/terminal/listing.h"
#include "runner/simulate/isa.h"

#include <stdio.h>

enum { PLAIN_DIGITS = 4 }; // of a real that is neither an estimate nor exact

typedef struct {
    Arena *arena;
    const Experiment *experiment;
    const RunResult *result;
    Store *store;
    const StoredRun *run;
    const char *db;
} Summary;

// What one column or several of a topic's table make, numbered by how many they are.
typedef enum { CELL_PLAIN = 1, CELL_EXACT, CELL_ESTIMATE } CellKind;

static CellKind kind_at(const Topic *topic, const char *const *names, guint column) {
    if (column < topic->places) return CELL_PLAIN;
    return g_strcmp0(names[column + 1], "ci_low") == 0     ? CELL_ESTIMATE
           : g_strcmp0(names[column + 1], "fraction") == 0 ? CELL_EXACT
                                                           : CELL_PLAIN;
}

static char *estimate_cell(const Summary *summary, const Datum *cell) {
    if (!experiment_simulates(summary->experiment)) return exact_text(cell->real, NULL, NAN);
    g_autofree char *estimate = estimate_text(cell->real, datum_real(&cell[1]), datum_real(&cell[2]));
    // One trial gives no interval, and a bare number would look exact.
    return g_strconcat(estimate, cell[1].type == DATUM_NULL ? " ± ?" : "", NULL);
}

// The solved seats' gap limits the digits of their aim.
static char *exact_cell(const Summary *summary, const char *metric, const Datum *cell, double half_width) {
    const Game *game = summary->experiment->game;
    double gap = summary->result->largest_gap;
    return gap > 0 && !cell[1].text && g_strcmp0(metric, game->metrics[game->aim.metric].name) == 0
               ? bounded_text(cell->real, gap)
               : exact_text(cell->real, cell[1].text, half_width);
}

// Settings may be long, and lists lose their quotes.
static void add_places(Arena *arena, Places *places, const Datum *row, Listing *listing, bool whole) {
    for (guint column = 0; column < places->columns; column++) {
        Datum cell = row[column];
        g_autofree char *text = cell.text ? datum_display(&cell, 0) : NULL;
        if (text) cell.text = arena_own(arena, whole ? g_strdup(text) : text_excerpt(text));
        g_array_append_val(places->cells, cell);
        listing_add_cell(listing, &cell);
    }
    places->rows++;
}

static void add_numbers(const Summary *summary, const Topic *topic, const char *const *names, const Datum *row,
                        Listing *listing) {
    double half_width = NAN;
    for (guint column = topic->places; names[column]; column += kind_at(topic, names, column)) {
        const Datum *cell = &row[column];
        CellKind kind = kind_at(topic, names, column);
        if (cell->type == DATUM_NULL || (kind == CELL_PLAIN && cell->type != DATUM_REAL)) {
            listing_add_cell(listing, cell);
            continue;
        }
        if (kind == CELL_ESTIMATE) half_width = (datum_real(&cell[2]) - datum_real(&cell[1])) / 2;
        const char *metric = topic->series ? topic->series->metric : row->text;
        g_autofree char *text = kind == CELL_ESTIMATE ? estimate_cell(summary, cell)
                                : kind == CELL_EXACT  ? exact_cell(summary, metric, cell, half_width)
                                                      : datum_display(cell, PLAIN_DIGITS);
        listing_add_text(listing, text, kind == CELL_PLAIN);
    }
}

// The query goes in double quotes where the shell would leave it alone there, since SQL is full of single ones.
static void print_query_for_rest(const Summary *summary, const char *sql) {
    g_autoptr(GString) command = g_string_new("  ... more: oddsmith query");
    if (summary->db) text_append_shell(command, "--db", summary->db);
    if (strpbrk(sql, "\"$`\\!"))
        text_append_shell(command, NULL, sql);
    else
        g_string_append_printf(command, " \"%s\"", sql);
    puts(command->str);
}

static void print_title(const Summary *summary, const Topic *topic) {
    const char *title = topic->series && !*topic->series->description ? "" : topic->title,
               *more =
                   !topic->table && !topic->verdict && topic->add_sections ? "See `oddsmith report`." : topic->verdict;
    print_wrapped(arena_format(summary->arena, "%s: ", topic->name),
                  arena_format(summary->arena, "%s%s%s", title, *title && more ? ". " : "", more ? more : ""));
}

static bool print_table(const Summary *summary, const Topic *topic, GError **error) {
    g_autoptr(Cursor) cursor = store_query(summary->store, topic->table, error);
    if (!cursor) return false;
    Places places = {cursor_names(cursor), topic->places, 0, arena_array(summary->arena, sizeof(Datum))};
    g_autoptr(GStrvBuilder) header = g_strv_builder_new();
    for (guint column = 0; places.names[column]; column += kind_at(topic, places.names, column))
        g_strv_builder_add(header, places.names[column]);
    Listing *listing = listing_new_table(header);
    const Datum *row;
    while ((row = cursor_next(cursor, error)) && places.rows < topic->most_rows) {
        add_places(summary->arena, &places, row, listing, !topic->name);
        add_numbers(summary, topic, places.names, row, listing);
    }
    listing_end(listing);
    if (topic->is_distribution)
        print_distributions(summary->store, summary->run, summary->experiment->game, topic->series, &places);
    if (row) print_query_for_rest(summary, topic->all_rows);
    return !*error;
}

static void print_heading(const Experiment *experiment, const StoredRun *run, const RunResult *result, Isa isa) {
    g_autofree char *name = text_printable(experiment->name), *game = text_printable(run->game);
    g_autofree char *lead = g_strconcat(name, experiment->description ? ": " : "", NULL);
    print_wrapped(lead, experiment->description ? experiment->description : "");
    printf("%s", game);
    if (run->points > 1) printf(", %s points", digits_grouped(run->points).text);
    if (experiment_simulates(experiment)) {
        fputs(run->points > 1 ? " of " : ", ", stdout);
        if (result->fewest_trials < result->most_trials) printf("%s to ", digits_grouped(result->fewest_trials).text);
        printf("%s trial%s, seed %" G_GINT64_FORMAT, digits_grouped(result->most_trials).text,
               plural(result->most_trials), experiment->seed);
        if (strcmp(result->summary.engine, "rules") != 0)
            printf(", %s kernel%s", isa_name(isa), strcmp(result->summary.engine, "mixed") == 0 ? " and rules" : "");
        else if (experiment->game->kind == GAME_NATIVE)
            fputs(", rules", stdout);
        if (result->scripts != SCRIPTS_UNPLAYED)
            fputs(result->scripts == SCRIPTS_COMPILED ? ", compiled" : ", interpreted", stdout);
    }
    if (result->positions)
        printf(", %s position%s solved", digits_grouped(result->positions).text, plural(result->positions));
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
    g_autoptr(Arena) arena = arena_new();
    Summary summary = {arena, experiment, result, store, store_read_run(store, arena, result->id), db};
    const GArray *topics = summary.run ? outline_topics(arena, store, summary.run, error) : NULL;
    if (!topics || topics->len == 0) return !*error && store_check(store, error);
    print_heading(experiment, summary.run, result, isa);
    FOR_EACH (const Topic, topic, topics) {
        putchar('\n');
        if (topic->name) print_title(&summary, topic);
        if (topic->table && !print_table(&summary, topic, error)) return false;
    }
    print_checks(&result->summary);
    return store_check(store, error);
}
