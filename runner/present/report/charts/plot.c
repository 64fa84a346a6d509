#include "runner/present/report/charts/plot.h"

#include "runner/base/estimate.h"
#include "runner/present/report/charts/thinning.h"

enum { MOST_OUTCOMES = 24 };

static const struct {
    int places[AXIS_COUNT], marks;
} room[] = {
    [CHART_LINE] = {{MOST_LINE_POINTS, 24, MOST_PANELS}, MOST_LINE_POINTS},
    [CHART_BAR] = {{MOST_BARS, DISTINCT_COLOURS, MOST_PANELS}, MOST_BARS},
    [CHART_SCATTER] = {{2000, DISTINCT_COLOURS, MOST_PANELS}, 2000},
    [CHART_HEATMAP] = {{LONGEST_SIDE, LONGEST_SIDE, MOST_PANELS}, MOST_CELLS},
};

static const Role axis_roles[AXIS_COUNT] = {ROLE_X, ROLE_SERIES, ROLE_PANEL};

int plot_digits(const Plot *plot, int usual) {
    Extent values = plot->values;
    return values.to - values.from > plot->widest_half ? digits_between(values.from, values.to, usual) : usual;
}

static bool needs_numbers(Role role, bool y_may_be_text) {
    return (role == ROLE_Y && !y_may_be_text) || role == ROLE_LOW || role == ROLE_HIGH || role == ROLE_BASELINE;
}

bool plot_columns(const Section *section, const Cursor *cursor, int *columns, GError **error) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const char *name = section->columns[role];
        if ((columns[role] = name ? text_find(name, cursor_names(cursor)) : -1) >= 0 || !name) continue;
        g_autofree char *shown = text_excerpt(name), *help = text_suggest(name, cursor_names(cursor));
        return fail(error, ERROR_INPUT, "`%s` names the column '%s', which the query lacks; %s", role_names[role],
                    shown, help);
    }
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (needs_numbers(role, section->chart == CHART_HEATMAP) && columns[role] >= 0 &&
            cursor_is_text(cursor, columns[role]))
            return fail(error, ERROR_INPUT, "`%s` needs numbers, but the column '%s' is text", role_names[role],
                        section->columns[role]);
    return true;
}

typedef struct {
    Arena *arena;
    Plot *plot;
    int columns[ROLE_COUNT], method;
    GHashTable *marks;        // by their places: the index, plus 1
    const Thinning *thinning; // NULL if every row is to be drawn
} Gathering;

// Rows with the same name share a place, so a large number keeps all its digits.
static char *category_name(const Datum *datum) { return datum_display(datum, fabs(datum->real) < 1e4 ? 12 : 15); }

static const Datum *datum_in(const Gathering *gathering, const Datum *row, Role role) {
    static const Datum absent = {DATUM_NULL};
    return gathering->columns[role] < 0 ? &absent : &row[gathering->columns[role]];
}

// A number so large that its scale would overflow counts as infinite.
static double number_in(const Gathering *gathering, const Datum *row, Role role) {
    double number = datum_real(datum_in(gathering, row, role));
    return fabs(number) < 1e300 ? number : NAN;
}

// A hash of the row's series and panel.
static uint64_t line_of(const Gathering *gathering, const Datum *row) {
    uint64_t line = 0;
    for (PlotAxis axis = AXIS_SERIES; axis < AXIS_COUNT; axis++) {
        const Datum *datum = datum_in(gathering, row, axis_roles[axis]);
        g_autofree char *name = datum->type == DATUM_NULL ? NULL : category_name(datum);
        line = line << 32 | (name ? g_str_hash(name) : 0);
    }
    return line;
}

// Reads through the rows of a line chart. NULL if they have room as they are, or if thinning would not make room.
static const Thinning *plan_thinning(const Gathering *gathering, Cursor *cursor, GError **error) {
    Thinning *thinning = thinning_new(gathering->arena, MOST_LINE_POINTS, MOST_NUMBERS);
    int64_t rows = 0;
    bool helps = true;
    for (const Datum *row; helps && rows <= MOST_COUNTED_ROWS && (row = cursor_next(cursor, error)); rows++) {
        double y = number_in(gathering, row, ROLE_Y);
        if (!isnan(y)) helps = thinning_add(thinning, line_of(gathering, row), number_in(gathering, row, ROLE_X), y);
    }
    cursor_rewind(cursor);
    return helps && rows > MOST_LINE_POINTS && thinning_settle(thinning) ? thinning : NULL;
}

// NULL if there is no room for it.
static Mark *find_mark(Gathering *gathering, const Datum *row) {
    Plot *plot = gathering->plot;
    ChartKind chart = plot->section->chart;
    g_auto(GStrv) names = g_new0(char *, AXIS_COUNT + 1);
    Mark mark = {{0}, NAN, NAN, NAN, NAN, plot->section->baseline, NULL, NAN, plot->marks->len};
    gsize key = 0;
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) {
        names[axis] = category_name(datum_in(gathering, row, axis_roles[axis]));
        mark.places[axis] = category_place(&plot->axes[axis], names[axis]);
        if (mark.places[axis] >= room[chart].places[axis]) return NULL;
        key = key * (gsize)room[chart].places[axis] + (gsize)mark.places[axis];
    }
    guint found =
        chart == CHART_SCATTER ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(gathering->marks, GSIZE_TO_POINTER(key)));
    if (found) return &g_array_index(plot->marks, Mark, found - 1);
    if ((int)plot->marks->len >= room[chart].marks) return NULL;

    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++)
        category_enter(gathering->arena, &plot->axes[axis], names[axis], number_in(gathering, row, axis_roles[axis]));
    g_array_append_val(plot->marks, mark);
    g_hash_table_insert(gathering->marks, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(plot->marks->len));
    return &g_array_index(plot->marks, Mark, plot->marks->len - 1);
}

// A heatmap's first value decides whether its colours stand for numbers or for names.
static bool takes_outcomes(const Gathering *gathering, const Datum *row) {
    const Plot *plot = gathering->plot;
    return category_count(&plot->outcomes) ||
           (plot->section->chart == CHART_HEATMAP && !plot_has_values(plot) && datum_in(gathering, row, ROLE_Y)->text);
}

static void gather(Gathering *gathering, const Datum *row) {
    Plot *plot = gathering->plot;
    const Datum *y_datum = datum_in(gathering, row, ROLE_Y);
    g_autofree char *outcome =
        takes_outcomes(gathering, row) && y_datum->type != DATUM_NULL ? category_name(y_datum) : NULL;
    double y = outcome ? category_place(&plot->outcomes, outcome) : number_in(gathering, row, ROLE_Y);
    plot->blank += isnan(y);
    if (isnan(y) && plot->section->chart == CHART_HEATMAP) find_mark(gathering, row); // its row and column still show
    if (isnan(y)) return;
    plot->outside += y < plot->section->y_from || y > plot->section->y_to;
    if (gathering->thinning &&
        !thinning_keeps(gathering->thinning, line_of(gathering, row), number_in(gathering, row, ROLE_X))) {
        plot->thinned++;
        return;
    }
    Mark *mark = outcome && y >= MOST_OUTCOMES ? NULL : find_mark(gathering, row);
    bool exact = gathering->method >= 0 && g_strcmp0(row[gathering->method].text, "exact") == 0;
    if (!mark || !isnan(exact ? mark->exact : mark->y)) {
        ++*(mark ? &plot->repeated : &plot->left_out);
        return;
    }
    if (outcome) category_enter(gathering->arena, &plot->outcomes, outcome, NAN);
    *(exact ? &mark->exact : &mark->y) = y;
    *(exact ? &plot->any_exact : &plot->any_simulated) = true;
    if (gathering->columns[ROLE_BASELINE] >= 0) mark->baseline = number_in(gathering, row, ROLE_BASELINE);
    if (gathering->columns[ROLE_CELL] >= 0 && (exact || !mark->cell)) {
        const Datum *cell = datum_in(gathering, row, ROLE_CELL);
        mark->cell = arena_own(gathering->arena, datum_display(cell, CELL_DIGITS));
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
        if (!datum_in(gathering, row, role)->text || !needs_numbers(role, takes_outcomes(gathering, row))) continue;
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
    FOR_EACH (Mark, mark, plot->marks)
        if (!isnan(mark->cell_real)) mark->cell = arena_text(arena, real_text(mark->cell_real, digits).text);
}

// Counts that grow a thousandfold need it. Chances are left alone, since their tails would take up most of the scale.
static bool needs_logarithm(const Plot *plot) {
    const Section *section = plot->section;
    bool can = section->chart == CHART_LINE ||
               (section->chart == CHART_HEATMAP && isnan(section->baseline) && !section->columns[ROLE_BASELINE]);
    return can && isnan(section->y_from) && plot->values.from >= 0.5 && plot->reach.from > 0 &&
           plot->values.to > 1000 * plot->values.from;
}

Plot *plot_read(Arena *arena, const Section *section, Cursor *cursor, GError **error) {
    Plot *plot =
        arena_copy(arena, Plot, section, .outcomes = categories_new(arena), .marks = arena_array(arena, sizeof(Mark)));
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++) plot->axes[axis] = categories_new(arena);
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    Gathering gathering = {arena, plot, .method = text_find("method", cursor_names(cursor)), .marks = marks};
    if (!plot_columns(section, cursor, gathering.columns, error)) return NULL;
    // A chart that sets the methods side by side has no need to lay one over the other.
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++)
        if (gathering.method == gathering.columns[axis_roles[axis]]) gathering.method = -1;
    plot->has_methods = gathering.method >= 0;
    plot->reads_strategies = cursor_reads_strategies(cursor);
    if (section->chart == CHART_LINE) gathering.thinning = plan_thinning(&gathering, cursor, error);
    if (*error) return NULL;
    for (const Datum *row; !plot->rows_unread && (row = cursor_next(cursor, error));) {
        if (!check_numbers(&gathering, row, error)) return NULL;
        gather(&gathering, row);
        plot->rows_unread = ++plot->rows > MOST_COUNTED_ROWS;
    }
    tell_cells_apart(arena, plot);
    plot_arrange(arena, plot);
    plot_measure(plot);
    plot->logarithmic = needs_logarithm(plot);
    return *error ? NULL : plot;
}
