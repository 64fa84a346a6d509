#include "runner/present/report/section.h"

#include "runner/base/estimate.h"

enum { MOST_TABLE_ROWS = 200, LONGEST_CELL = 120, LARGEST_CSV = 50000000 };
enum { MOST_FOLDS = 500, MOST_FOLDED_CELLS = 24000 };

// Of a chart's numbers. More than a few also go into a file, and a page that is filling up has only a few.
enum { FEW_NUMBERS = 60 };

const char *rows_text(Page *page, int64_t rows) {
    return arena_format(page->arena, "%s%s", rows > MOST_COUNTED_ROWS ? "over " : "",
                        digits_grouped(MIN(rows, MOST_COUNTED_ROWS)).text);
}

static const char *keep_cell(Page *page, char *text, int longest) {
    arena_own(page->arena, text);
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

static void add_row(Page *page, Tabular *table, const Cursor *cursor, const Datum *row, const Extent *extents,
                    int panel) {
    for (int column = 0, shown = 0; column < cursor_width(cursor); column += leads_interval(cursor, column) ? 3 : 1) {
        if (column == panel) continue;
        const Datum *datum = &row[column];
        bool estimate = leads_interval(cursor, column) && !isnan(datum_real(datum)) &&
                        datum_real(datum + 2) > datum_real(datum + 1);
        char *text = estimate ? estimate_text(datum->real, datum[1].real, datum[2].real)
                              : datum_display(datum, digits_between(extents[column].from, extents[column].to, 6));
        tabular_add(table,
                    keep_cell(page, text, text_same(cursor_names(cursor)[column], "fraction") ? 24 : LONGEST_CELL));
        table->numeric[shown] = table->numeric[shown] || !isnan(datum_real(datum));
        shown++;
    }
}

// The rows that share a value of `panel`, or all of them.
typedef struct {
    const char *label;
    Tabular *table;
} Fold;

static Tabular *table_like(Page *page, const Cursor *cursor, int panel) {
    g_autofree const char **header = g_new0(const char *, cursor_width(cursor) + 1);
    for (int column = 0, shown = 0; column < cursor_width(cursor); column += leads_interval(cursor, column) ? 3 : 1)
        if (column != panel) header[shown++] = cursor_names(cursor)[column];
    return tabular_new(page->arena, header);
}

static Tabular *table_for(Page *page, GArray *folds, const Cursor *cursor, const Datum *row, int panel) {
    const char *value = panel < 0 ? NULL : keep_cell(page, datum_display(&row[panel], 12), LONGEST_CELL),
               *label = panel < 0 ? NULL
                                  : arena_format(page->arena, "%s = %s", cursor_names(cursor)[panel],
                                                 value && *value ? value : "none");
    for (guint at = folds->len; at-- > 0;)
        if (g_strcmp0(g_array_index(folds, Fold, at).label, label) == 0) return g_array_index(folds, Fold, at).table;
    Fold fold = {label, table_like(page, cursor, panel)};
    g_array_append_val(folds, fold);
    return fold.table;
}

// Gives how many rows had room. Many folds would be a long list in themselves, so they go into one more.
static int64_t add_folds(Page *page, const GArray *folds, const char *panel) {
    enum { MOST_IN_SIGHT = 8 };
    int64_t rows = 0;
    if (folds->len > MOST_IN_SIGHT)
        page_add(page, (Block){BLOCK_FOLD, arena_format(page->arena, "Look it up by “%s”", panel)});
    FOR_EACH (const Fold, fold, folds) {
        Block block = {BLOCK_TABLE, .folded = fold->label, .table = fold->table};
        if (fold->label && page->size + block_size(&block) > FULL_PAGE) break;
        page_add(page, block);
        rows += fold->table->rows;
    }
    if (folds->len > MOST_IN_SIGHT) page_add(page, (Block){BLOCK_END_OF_FOLD});
    return rows;
}

bool table_add_rows(Page *page, const Section *section, Cursor *cursor, bool *whole, GError **error) {
    const char *name = section->columns[ROLE_PANEL];
    int width = cursor_width(cursor), panel = name && width > 1 ? text_find(name, cursor_names(cursor)) : -1;
    if (panel >= 0 && leads_interval(cursor, panel)) panel = -1;
    int64_t rows = 0, room = panel >= 0 ? MOST_FOLDED_CELLS / width
                                        : MIN(MOST_TABLE_ROWS, 1 + 3000 / table_like(page, cursor, panel)->columns);
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Datum)); // until each column's digits are known
    g_autoptr(GArray) folds = g_array_new(false, false, sizeof(Fold));
    g_autofree Extent *extents = g_new0(Extent, width);
    for (int column = 0; column < width; column++) extents[column] = NO_EXTENT;
    for (const Datum *row; rows <= MOST_COUNTED_ROWS && (row = cursor_next(cursor, error)); rows++)
        for (int column = 0; rows < room && column < width; column++) {
            Datum datum = row[column];
            datum.text = arena_text(page->arena, datum.text);
            extent_include(&extents[column], datum_real(&datum));
            g_array_append_val(kept, datum);
        }
    for (guint at = 0; at < kept->len && folds->len < MOST_FOLDS; at += width) {
        const Datum *row = &g_array_index(kept, Datum, at);
        add_row(page, table_for(page, folds, cursor, row, panel), cursor, row, extents, panel);
    }
    if (section->folded) page_add(page, (Block){BLOCK_FOLD, section->folded});
    int64_t shown = add_folds(page, folds, name);
    if (rows == 0) page_note(page, "The query gave no rows.");
    if (rows > shown)
        page_note(page, "These are the first %s of %s rows.", rows_text(page, shown), rows_text(page, rows));
    if (section->folded) page_add(page, (Block){BLOCK_END_OF_FOLD});
    *whole = rows == shown;
    return !*error;
}

static const char *category_cell(Page *page, const Categories *categories, int place) {
    if (!categories->numeric) return keep_cell(page, g_strdup(category_text(categories, place)), LONGEST_CELL);
    int digits = digits_between(categories->extent.from, categories->extent.to, 7);
    return arena_text(page->arena, real_text(category_number(categories, place), digits).text);
}

// `digits` is for a value with no interval.
static const char *value_cell(Page *page, const Plot *plot, double value, double low, double high, int digits) {
    if (isnan(value)) return NULL;
    if (category_count(&plot->outcomes)) return category_cell(page, &plot->outcomes, (int)value);
    return high > low ? keep_cell(page, estimate_text(value, low, high), LONGEST_CELL)
                      : arena_text(page->arena, real_text(value, plot_digits(plot, digits)).text);
}

static bool is_spoken_of(const Plot *plot, const Mark *mark, const char *words) {
    bool is_map = plot->section->chart == CHART_HEATMAP;
    return mentions(words, category_text(&plot->axes[AXIS_X], mark->places[AXIS_X])) &&
           (!is_map || mentions(words, category_text(&plot->axes[AXIS_SERIES], mark->places[AXIS_SERIES])));
}

// In the query's order: the first, the least, the greatest, and those that the section's words name.
static GPtrArray *marks_to_list(const Plot *plot, guint first, const char *words) {
    g_autofree const Mark **all = g_new0(const Mark *, plot->marks->len);
    const Mark *least = NULL, *most = NULL;
    FOR_EACH (const Mark, mark, plot->marks) {
        all[mark->order] = mark;
        if (isnan(mark_value(mark)) || category_count(&plot->outcomes)) continue;
        if (!least || mark_value(mark) < mark_value(least)) least = mark;
        if (!most || mark_value(mark) > mark_value(most)) most = mark;
    }
    GPtrArray *listed = g_ptr_array_new();
    for (guint at = 0; at < plot->marks->len; at++)
        if (at < first || all[at] == least || all[at] == most ||
            (listed->len < first + FEW_NUMBERS && is_spoken_of(plot, all[at], words)))
            g_ptr_array_add(listed, (gpointer)all[at]);
    return listed;
}

bool table_add_marks(Page *page, const Plot *plot, const char *words) {
    static const PlotAxis axes[AXIS_COUNT] = {AXIS_PANEL, AXIS_X, AXIS_SERIES};
    const char *const *names = plot->section->columns;
    const char *const axis_names[AXIS_COUNT] = {names[ROLE_PANEL], names[ROLE_X], names[ROLE_SERIES]};
    const char *header[AXIS_COUNT + 4] = {0};
    bool numeric[AXIS_COUNT + 3] = {0};
    int columns = 0;
    for (int at = 0; at < AXIS_COUNT; at++) {
        if (!axis_names[at]) continue;
        numeric[columns] = plot->axes[axes[at]].numeric;
        header[columns++] = axis_names[at];
    }
    for (int method = 0; method < plot->any_simulated + plot->any_exact; method++) {
        numeric[columns] = category_count(&plot->outcomes) == 0;
        header[columns++] = method ? "exact" : names[ROLE_Y];
    }
    header[columns] = names[ROLE_CELL];
    Tabular *table = tabular_new(page->arena, header);
    memcpy(table->numeric, numeric, (size_t)table->columns * sizeof *numeric);

    guint first = page->size > FULL_PAGE / 3 ? FEW_NUMBERS : MOST_NUMBERS;
    g_autoptr(GPtrArray) listed = marks_to_list(plot, first, words);
    for (guint nth = 0; nth < listed->len; nth++) {
        const Mark *mark = listed->pdata[nth];
        for (int at = 0; at < AXIS_COUNT; at++)
            if (axis_names[at]) tabular_add(table, category_cell(page, &plot->axes[axes[at]], mark->places[axes[at]]));
        if (plot->any_simulated) tabular_add(table, value_cell(page, plot, mark->y, mark->low, mark->high, 4));
        if (plot->any_exact) tabular_add(table, value_cell(page, plot, mark->exact, NAN, NAN, 6));
        if (names[ROLE_CELL]) tabular_add(table, keep_cell(page, g_strdup(mark->cell), LONGEST_CELL));
    }
    const char *label = listed->len == plot->marks->len
                            ? "The numbers"
                            : arena_format(page->arena, "The first %u numbers%s", first,
                                           listed->len > first ? ", and a few of note" : "");
    page_add(page, (Block){BLOCK_TABLE, .folded = label, .table = table});
    return plot->marks->len <= FEW_NUMBERS && !plot->left_out && !plot->repeated;
}

static bool is_same_real(const Datum *one, const Datum *other) {
    return one->type == DATUM_REAL && other->type == DATUM_REAL && one->real == other->real && one->real != 0;
}

bool table_add_csv(Page *page, Cursor *cursor, bool has_query, GError **error) {
    GString *csv = arena_string(page->arena), *line = arena_string(page->arena);
    const char *const *names = cursor_names(cursor);
    int width = cursor_width(cursor);
    for (int column = 0; column < width; column++) {
        csv_append_text(csv, names[column], "");
        csv_end_field(csv, column + 1 == width);
    }
    int64_t rows = 0;
    const Datum *row;
    for (; (row = cursor_next(cursor, error)) && csv->len < LARGEST_CSV; rows++) {
        g_string_truncate(line, 0);
        Digits digits;
        for (int column = 0; column < width; column++) {
            if (row[column].text) csv_append_text(line, row[column].text, names[column]);
            // Digits are costly, and the bounds of an exact value repeat it.
            if (column == 0 || !is_same_real(&row[column], &row[column - 1])) digits = datum_digits(&row[column]);
            csv_end_field(g_string_append(line, digits.text), column + 1 == width);
        }
        g_string_append(csv, line->str);
    }
    page_add(page,
             (Block){BLOCK_CSV,
                     arena_format(page->arena, "%s %s rows as CSV", row ? "The first" : "All", rows_text(page, rows)),
                     .csv = csv});
    if (row && has_query) page_note(page, "For every row, add --format csv to the command under “The query”.");
    return !*error;
}
