#include "runner/report/section.h"

#include "runner/base/estimate.h"
#include "runner/base/text.h"
#include "runner/report/chart.h"

#include <math.h>

// With one more chart of the largest size, a page stays under 2 MB.
enum { MOST_TABLE_ROWS = 200, MOST_NUMBERS = 60, LONGEST_CELL = 120, FULL_PAGE = 1000000 };

static void add_note(Page *page, const char *note) { page_add(page, (Block){BLOCK_NOTE, note}); }

static const char *count_of(Page *page, int64_t rows) {
    return arena_format(page->arena, "%s%s", rows > MOST_COUNTED_ROWS ? "over " : "",
                        digits_grouped(MIN(rows, MOST_COUNTED_ROWS)).text);
}

static const char *keep_cell(Page *page, char *text, int longest) {
    arena_keep(page->arena, text, g_free);
    if (!text || g_utf8_strlen(text, -1) <= longest) return text;
    *g_utf8_offset_to_pointer(text, longest) = '\0';
    return arena_format(page->arena, "%s…", text);
}

// Where ci_low and ci_high follow a column, the three are shown as one estimate.
static bool leads_interval(const Cursor *cursor, int column) {
    const char *const *names = cursor_names(cursor);
    return column + 2 < cursor_width(cursor) && text_same(names[column + 1], "ci_low") &&
           text_same(names[column + 2], "ci_high");
}

// Rows wait until it is known how many digits each column needs.
static void keep_row(Page *page, GArray *kept, Extent *extents, const Datum *row, int width) {
    for (int column = 0; column < width; column++) {
        Datum datum = row[column];
        if (datum.text) datum.text = arena_text(page->arena, datum.text);
        extent_include(&extents[column], datum_real(&datum));
        g_array_append_val(kept, datum);
    }
}

static void add_row(Page *page, Tabular *table, const Cursor *cursor, const Datum *row, const Extent *extents) {
    for (int column = 0, shown = 0; column < cursor_width(cursor);
         column += leads_interval(cursor, column) ? 3 : 1, shown++) {
        const Datum *datum = &row[column];
        bool estimate = leads_interval(cursor, column) && !isnan(datum_real(datum)) &&
                        datum_real(datum + 2) > datum_real(datum + 1);
        char *text = estimate ? estimate_text(datum->real, datum[1].real, datum[2].real)
                              : datum_display(datum, digits_between(extents[column].from, extents[column].to, 6));
        tabular_add(table,
                    keep_cell(page, text, text_same(cursor_names(cursor)[column], "fraction") ? 24 : LONGEST_CELL));
        table->numeric[shown] = table->numeric[shown] || !isnan(datum_real(datum));
    }
}

static bool add_table(Page *page, Cursor *cursor, GError **error) {
    g_autofree const char **header = g_new0(const char *, cursor_width(cursor) + 1);
    for (int column = 0, shown = 0; column < cursor_width(cursor); column += leads_interval(cursor, column) ? 3 : 1)
        header[shown++] = cursor_names(cursor)[column];
    Tabular *table = tabular_new(page->arena, header);
    int64_t rows = 0, room = MIN(MOST_TABLE_ROWS, 1 + 3000 / table->columns);
    int width = cursor_width(cursor);
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Datum));
    g_autofree Extent *extents = g_new0(Extent, width);
    for (int column = 0; column < width; column++) extents[column] = NO_EXTENT;
    for (const Datum *row; rows <= MOST_COUNTED_ROWS && (row = cursor_next(cursor, error)); rows++)
        if (rows < room) keep_row(page, kept, extents, row, width);
    for (guint at = 0; at < kept->len; at += width)
        add_row(page, table, cursor, &g_array_index(kept, Datum, at), extents);
    if (rows) page_add(page, (Block){BLOCK_TABLE, .table = table});
    if (rows == 0) add_note(page, "The query gave no rows.");
    if (rows > room)
        add_note(page, arena_format(page->arena, "These are the first %d of %s rows; the rest are left out.",
                                    table->rows, count_of(page, rows)));
    return !*error;
}

static void add_numbers(Page *page, const Plot *plot) {
    const char *const *names = plot->section->columns;
    const char *header[5] = {names[ROLE_X]};
    int columns = 1;
    if (names[ROLE_SERIES]) header[columns++] = names[ROLE_SERIES];
    if (plot->any_simulated) header[columns++] = names[ROLE_Y];
    if (plot->any_exact) header[columns++] = plot->any_simulated ? "exact" : names[ROLE_Y];
    Tabular *table = tabular_new(page->arena, header);
    for (int column = 0; column < columns; column++)
        table->numeric[column] =
            column == 0 ? plot->x.numeric : column > 1 || !names[ROLE_SERIES] || plot->series.numeric;
    int x_digits = digits_between(plot->x.extent.from, plot->x.extent.to, 7);
    for (guint at = 0; at < MIN(plot->marks->len, MOST_NUMBERS); at++) {
        const Mark *mark = plot_mark(plot, at);
        tabular_add(table, plot->x.numeric
                               ? arena_text(page->arena, real_text(category_number(&plot->x, mark->x), x_digits).text)
                               : keep_cell(page, g_strdup(category_text(&plot->x, mark->x)), LONGEST_CELL));
        if (names[ROLE_SERIES])
            tabular_add(table, keep_cell(page, g_strdup(category_text(&plot->series, mark->series)), LONGEST_CELL));
        char *value = isnan(mark->y)           ? NULL
                      : mark->high > mark->low ? estimate_text(mark->y, mark->low, mark->high)
                                               : g_strdup(real_text(mark->y, plot_digits(plot, 4)).text);
        char *exact = isnan(mark->exact) ? NULL : g_strdup(real_text(mark->exact, plot_digits(plot, 6)).text);
        if (plot->any_simulated) tabular_add(table, keep_cell(page, value, LONGEST_CELL));
        if (plot->any_exact) tabular_add(table, keep_cell(page, exact, LONGEST_CELL));
    }
    const char *label = plot->marks->len <= MOST_NUMBERS ? "The numbers"
                                                         : arena_format(page->arena, "The first %d of the %s numbers",
                                                                        MOST_NUMBERS, count_of(page, plot->marks->len));
    page_add(page, (Block){BLOCK_TABLE, .folded = label, .table = table});
}

static void add_caption(Page *page, const Plot *plot, const char *remark) {
    g_autoptr(GString) caption = g_string_new(NULL);
    ChartKind chart = plot->section->chart;
    if (plot->any_interval && chart != CHART_HEATMAP)
        g_string_append_printf(caption, "%s are 95%% intervals. ", chart == CHART_LINE ? "Bands" : "Whiskers");
    if (plot->any_exact && (!plot->any_simulated || chart == CHART_HEATMAP))
        g_string_append(caption, plot->any_simulated ? "Cells are exact where the solver has an answer. "
                                                     : "The values are exact. ");
    if (!isnan(plot->section->baseline) && chart != CHART_HEATMAP)
        g_string_append_printf(caption, "The dashed line is at %s. ",
                               real_text(plot->section->baseline, plot_digits(plot, 4)).text);
    if (plot->any_interval && chart == CHART_HEATMAP)
        g_string_append_printf(
            caption, "Simulated cells have 95%% intervals of up to ± %.2g, so smaller differences may be chance. ",
            plot->widest_half);
    if (plot->outside)
        g_string_append_printf(caption, "Values beyond the scale are cut off: %s of them. ",
                               count_of(page, plot->outside));
    if (plot->blank)
        g_string_append_printf(caption, "Rows with no finite value are left out: %s of them. ",
                               count_of(page, plot->blank));
    if (remark) g_string_append_printf(caption, "%s ", remark);
    if (plot->left_out || plot->rows_unread)
        g_string_append_printf(caption, "The chart has room for %s of %s rows; the rest are left out. ",
                               count_of(page, plot->rows - plot->left_out), count_of(page, plot->rows));
    if (plot->repeated)
        g_string_append_printf(caption, "%s more rows fall on marks already drawn, and are left out. ",
                               count_of(page, plot->repeated));
    if (caption->len) add_note(page, arena_text(page->arena, g_strchomp(caption->str)));
}

static bool add_chart(Page *page, const Section *section, Cursor *cursor, int number, GError **error) {
    const Plot *plot = plot_read(page->arena, section, cursor, error);
    if (plot && plot->marks->len == 0)
        add_note(page, plot->rows ? "The query gave no values to draw." : "The query gave no rows.");
    if (!plot || plot->marks->len == 0) return plot;
    Drawing *drawing = drawing_new(page->arena);
    const char *remark = NULL;
    if (section->chart == CHART_HEATMAP)
        draw_heatmap(drawing, plot);
    else
        remark = draw_chart(drawing, plot);
    const char *svg = drawing_render(drawing, number, error), *series = section->columns[ROLE_SERIES];
    if (!svg) return false;
    const char *summary = arena_format(page->arena, "%s by %s%s%s", section->columns[ROLE_Y], section->columns[ROLE_X],
                                       series ? " and " : "", series ? series : "");
    page_add(page, (Block){BLOCK_CHART, summary, .svg = svg, .width = drawing->width});
    add_caption(page, plot, remark);
    add_numbers(page, plot);
    return true;
}

static bool name_section(const Section *section, int number, GError **error) {
    g_autofree char *title = text_excerpt(section->title ? section->title : "");
    g_prefix_error(error, "%s: report section %d%s%s%s: ", section->place, number, *title ? " ('" : "", title,
                   *title ? "')" : "");
    return false;
}

bool section_add(Page *page, Store *store, const Section *section, int number, GError **error) {
    if (section->title) page_add(page, (Block){BLOCK_HEADING, g_strstrip(arena_text(page->arena, section->title))});
    if (section->text) page_add(page, (Block){BLOCK_TEXT, g_strstrip(arena_text(page->arena, section->text))});
    if (!section->sql) return true;
    g_autoptr(Cursor) cursor = store_query(store, section->sql, error);
    if (cursor && page->size > FULL_PAGE)
        add_note(page, "These results are left out, to keep the page small. The query below gives them.");
    else if (!cursor || !(section->chart == CHART_TABLE ? add_table(page, cursor, error)
                                                        : add_chart(page, section, cursor, number, error)))
        return name_section(section, number, error);
    page_add(page, (Block){BLOCK_CODE, section->sql, "The query", "sql"});
    return true;
}

bool section_check(Store *store, const Section *section, int number, GError **error) {
    if (!section->sql) return true;
    int columns[ROLE_COUNT];
    g_autoptr(Cursor) cursor = store_query(store, section->sql, error);
    return (cursor && plot_columns(section, cursor, columns, error)) || name_section(section, number, error);
}
