#include "runner/report/plot.h"

#include "runner/base/estimate.h"
#include "runner/base/text.h"

#include <math.h>
#include <string.h>

// What each kind of chart can show legibly.
static const struct {
    int x, series, marks;
} room[] = {
    [CHART_LINE] = {2000, 24, 2000},
    [CHART_BAR] = {600, 8, 600},
    [CHART_SCATTER] = {2000, 8, 2000},
    [CHART_HEATMAP] = {64, 64, 2048},
};
enum { MOST_NAMED_BARS = 80 };

double mark_value(const Mark *mark) { return isnan(mark->y) ? mark->exact : mark->y; }

int plot_digits(const Plot *plot, int usual) {
    Extent values = plot->values;
    return values.to - values.from > plot->widest_half ? digits_between(values.from, values.to, usual) : usual;
}

static bool needs_numbers(Role role) { return role == ROLE_Y || role == ROLE_LOW || role == ROLE_HIGH; }

bool plot_columns(const Section *section, const Cursor *cursor, int *columns, GError **error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const char *name = section->columns[role];
        if ((columns[role] = name ? text_find(name, cursor_names(cursor)) : -1) >= 0 || !name) continue;
        g_autofree char *shown = text_excerpt(name), *help = text_suggest(name, cursor_names(cursor));
        return fail(error, ERROR_INPUT, "`%s` names the column '%s', which the query lacks; %s", role_names[role],
                    shown, help);
    }
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (needs_numbers(role) && columns[role] >= 0 && cursor_is_text(cursor, columns[role]))
            return fail(error, ERROR_INPUT, "`%s` needs numbers, but the column '%s' is text", role_names[role],
                        section->columns[role]);
    return true;
}

typedef struct {
    Arena *arena;
    Plot *plot;
    int columns[ROLE_COUNT], method;
    GHashTable *marks; // by x and series: its place, plus 1
} Gathering;

static Categories categories_new(Arena *arena) {
    return (Categories){
        arena_array(arena, sizeof(char *)), arena_array(arena, sizeof(double)),
        arena_keep(arena, g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref), true,
        NO_EXTENT};
}

// Rows with the same name share a place, so a large number keeps all its digits.
static char *category_name(const Datum *datum) { return datum_display(datum, fabs(datum->real) < 1e4 ? 12 : 15); }

// The category's place, which is the next free one if it is new.
static int category_place(const Categories *categories, const char *text) {
    int place = GPOINTER_TO_INT(g_hash_table_lookup(categories->places, text));
    return place ? place - 1 : category_count(categories);
}

static void category_enter(Arena *arena, Categories *categories, int place, const char *text, const Datum *datum) {
    if (place < category_count(categories)) return;
    char *kept = arena_text(arena, text);
    g_array_append_val(categories->texts, kept);
    g_array_append_val(categories->numbers, datum->real);
    extent_include(&categories->extent, datum->real);
    g_hash_table_insert(categories->places, kept, GINT_TO_POINTER(place + 1));
    categories->numeric =
        categories->numeric && (datum->type == DATUM_WHOLE || (datum->type == DATUM_REAL && isfinite(datum->real)));
}

static const Datum *datum_in(const Gathering *gathering, const Datum *row, Role role) {
    static const Datum absent = {DATUM_NULL};
    return gathering->columns[role] < 0 ? &absent : &row[gathering->columns[role]];
}

static double number_in(const Gathering *gathering, const Datum *row, Role role) {
    const Datum *datum = datum_in(gathering, row, role);
    return datum->type == DATUM_NULL || !isfinite(datum->real) ? NAN : datum->real;
}

// NULL if there is no room for it.
static Mark *find_mark(Gathering *gathering, const Datum *row) {
    Plot *plot = gathering->plot;
    ChartKind chart = plot->section->chart;
    const Datum *x_datum = datum_in(gathering, row, ROLE_X), *series_datum = datum_in(gathering, row, ROLE_SERIES);
    g_autofree char *x_text = category_name(x_datum), *series_text = category_name(series_datum);
    int x = category_place(&plot->x, x_text), series = category_place(&plot->series, series_text);
    gpointer key = GINT_TO_POINTER(x * 128 + series);
    guint place = chart == CHART_SCATTER ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(gathering->marks, key));
    if (place) return &g_array_index(plot->marks, Mark, place - 1);
    bool named = x_datum->type == DATUM_TEXT && chart != CHART_HEATMAP;
    if (x >= (named ? MOST_NAMED_BARS : room[chart].x) || series >= room[chart].series ||
        (int)plot->marks->len >= room[chart].marks)
        return NULL;

    category_enter(gathering->arena, &plot->x, x, x_text, x_datum);
    category_enter(gathering->arena, &plot->series, series, series_text, series_datum);
    place = g_array_append_vals(plot->marks, &(Mark){x, series, NAN, NAN, NAN, NAN, NULL, NAN}, 1)->len;
    g_hash_table_insert(gathering->marks, key, GUINT_TO_POINTER(place));
    return &g_array_index(plot->marks, Mark, place - 1);
}

static void gather(Gathering *gathering, const Datum *row) {
    Plot *plot = gathering->plot;
    double y = number_in(gathering, row, ROLE_Y);
    plot->blank += isnan(y);
    if (isnan(y)) return;
    plot->outside += y < plot->section->y_from || y > plot->section->y_to;
    Mark *mark = find_mark(gathering, row);
    bool exact = gathering->method >= 0 && g_strcmp0(row[gathering->method].text, "exact") == 0;
    if (!mark || !isnan(exact ? mark->exact : mark->y)) {
        ++*(mark ? &plot->repeated : &plot->left_out);
        return;
    }
    *(exact ? &mark->exact : &mark->y) = y;
    *(exact ? &plot->any_exact : &plot->any_simulated) = true;
    extent_include(&plot->values, y);
    if (gathering->columns[ROLE_CELL] >= 0 && (exact || !mark->cell)) {
        const Datum *cell = datum_in(gathering, row, ROLE_CELL);
        mark->cell = arena_keep(gathering->arena, datum_display(cell, CELL_DIGITS), g_free);
        mark->cell_real = cell->type == DATUM_REAL ? cell->real : NAN;
    }
    if (exact) return;
    mark->low = number_in(gathering, row, ROLE_LOW);
    mark->high = number_in(gathering, row, ROLE_HIGH);
    plot->any_interval = plot->any_interval || mark->high > mark->low;
    plot->widest_half = fmax(plot->widest_half, (mark->high - mark->low) / 2);
}

static bool check_numbers(const Gathering *gathering, const Datum *row, GError **error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (!needs_numbers(role) || !datum_in(gathering, row, role)->text) continue;
        g_autofree char *shown = text_excerpt(datum_in(gathering, row, role)->text);
        return fail(error, ERROR_INPUT, "`%s` needs numbers, but the column '%s' has the text '%s'", role_names[role],
                    gathering->plot->section->columns[role], shown);
    }
    return true;
}

static void tell_cells_apart(Arena *arena, Plot *plot) {
    Extent cells = NO_EXTENT;
    for (guint at = 0; at < plot->marks->len; at++) extent_include(&cells, plot_mark(plot, at)->cell_real);
    int digits = digits_between(cells.from, cells.to, CELL_DIGITS);
    for (guint at = 0; at < plot->marks->len; at++) {
        Mark *mark = &g_array_index(plot->marks, Mark, at);
        if (!isnan(mark->cell_real)) mark->cell = arena_text(arena, real_text(mark->cell_real, digits).text);
    }
}

// Where the same things go across and down, as bots do in a tournament, both get the order of the rows. The query's
// own order across would start with the second, since nobody meets itself.
static void align_square(Plot *plot) {
    if (category_count(&plot->x) != category_count(&plot->series)) return;
    for (int at = 0; at < category_count(&plot->x); at++)
        if (!g_hash_table_contains(plot->series.places, category_text(&plot->x, at)) || plot->x.numeric) return;
    for (guint at = 0; at < plot->marks->len; at++)
        if (strcmp(category_text(&plot->x, plot_mark(plot, at)->x),
                   category_text(&plot->series, plot_mark(plot, at)->series)) == 0)
            return;
    for (guint at = 0; at < plot->marks->len; at++) {
        Mark *mark = &g_array_index(plot->marks, Mark, at);
        mark->x = category_place(&plot->series, category_text(&plot->x, mark->x));
    }
    plot->x = plot->series;
}

Plot *plot_read(Arena *arena, const Section *section, Cursor *cursor, GError **error) {
    Plot *plot = arena_zeros(arena, Plot, 1);
    *plot = (Plot){section, categories_new(arena), categories_new(arena), arena_array(arena, sizeof(Mark)),
                   .values = NO_EXTENT};
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    Gathering gathering = {arena, plot, .method = text_find("method", cursor_names(cursor)), .marks = marks};
    if (!plot_columns(section, cursor, gathering.columns, error)) return NULL;
    // A chart that sets the methods side by side has no need to lay one over the other.
    if (gathering.method == gathering.columns[ROLE_X] || gathering.method == gathering.columns[ROLE_SERIES])
        gathering.method = -1;
    for (const Datum *row; !plot->rows_unread && (row = cursor_next(cursor, error));) {
        if (!check_numbers(&gathering, row, error)) return NULL;
        gather(&gathering, row);
        plot->rows_unread = ++plot->rows > MOST_COUNTED_ROWS;
    }
    tell_cells_apart(arena, plot);
    if (section->chart == CHART_HEATMAP) align_square(plot);
    return *error ? NULL : plot;
}
