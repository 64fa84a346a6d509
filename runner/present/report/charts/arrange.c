// The order of a plot's categories, and parts of a plot.
#include "runner/present/report/charts/plot.h"

#include "runner/base/text.h"

Categories categories_new(Arena *arena) {
    return (Categories){arena_array(arena, sizeof(char *)), arena_array(arena, sizeof(double)),
                        arena_table(arena, g_str_hash, g_str_equal), true, NO_EXTENT};
}

int category_place(const Categories *categories, const char *text) {
    int place = GPOINTER_TO_INT(g_hash_table_lookup(categories->places, text));
    return place ? place - 1 : category_count(categories);
}

int category_enter(Arena *arena, Categories *categories, const char *text, double number) {
    int place = category_place(categories, text);
    if (place < category_count(categories)) return place;
    char *kept = arena_text(arena, text);
    g_array_append_val(categories->texts, kept);
    g_array_append_val(categories->numbers, number);
    extent_include(&categories->extent, number);
    g_hash_table_insert(categories->places, kept, GINT_TO_POINTER(place + 1));
    categories->numeric = categories->numeric && isfinite(number);
    return place;
}

// The new categories must hold all that the marks have.
static void replace_categories(Plot *plot, PlotAxis axis, Categories categories) {
    FOR_EACH (Mark, mark, plot->marks)
        mark->places[axis] = category_place(&categories, category_text(&plot->axes[axis], mark->places[axis]));
    plot->axes[axis] = categories;
}

// `places` lists the categories to keep, in their new order.
static void keep_categories(Arena *arena, Plot *plot, PlotAxis axis, const GArray *places) {
    Categories kept = categories_new(arena);
    FOR_EACH (const int, place, places)
        category_enter(arena, &kept, category_text(&plot->axes[axis], *place),
                       category_number(&plot->axes[axis], *place));
    kept.numeric = plot->axes[axis].numeric;
    replace_categories(plot, axis, kept);
}

static gint compare_numbers(gconstpointer a, gconstpointer b, gpointer categories) {
    double one = category_number(categories, *(const int *)a), other = category_number(categories, *(const int *)b);
    return (one > other) - (one < other);
}

// Numbers go upwards, unless the query has them all going down.
static void sort_numbers(Arena *arena, Plot *plot, PlotAxis axis) {
    Categories *categories = &plot->axes[axis];
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(int));
    bool falling = true;
    for (int at = 0; at < category_count(categories); at++) {
        g_array_append_val(places, at);
        falling = falling && (at == 0 || category_number(categories, at) < category_number(categories, at - 1));
    }
    if (!categories->numeric || falling) return;
    g_array_sort_with_data(places, compare_numbers, categories);
    keep_categories(arena, plot, axis, places);
}

// Where the same things go across and down, as bots do in a tournament, both get the order of the rows. The query's
// own order across would start with the second, since nobody meets itself.
static void align_square(Plot *plot) {
    const Categories *across = &plot->axes[AXIS_X], *down = &plot->axes[AXIS_SERIES];
    if (across->numeric || category_count(across) != category_count(down)) return;
    for (int at = 0; at < category_count(across); at++)
        if (!g_hash_table_contains(down->places, category_text(across, at))) return;
    FOR_EACH (const Mark, mark, plot->marks)
        if (strcmp(category_text(across, mark->places[AXIS_X]), category_text(down, mark->places[AXIS_SERIES])) == 0)
            return;
    replace_categories(plot, AXIS_X, *down);
}

static gint compare_marks(gconstpointer a, gconstpointer b) {
    const int *one = ((const Mark *)a)->places, *other = ((const Mark *)b)->places;
    PlotAxis axis = one[AXIS_PANEL] != other[AXIS_PANEL] ? AXIS_PANEL
                    : one[AXIS_X] != other[AXIS_X]       ? AXIS_X
                                                         : AXIS_SERIES;
    return one[axis] - other[axis];
}

// A name that is short, or ends in a short word, as "action 7" does, gives that. Any other gives the first of its
// letters that is free, so "stand" and "split" are S and P. A tie gets a sign, since a letter would pass for one
// choice.
static const char *letter_for(Arena *arena, const Categories *taken, const char *name) {
    const char *signs = strcmp(name, EITHER) == 0    ? "="
                        : strcmp(name, DEPENDS) == 0 ? "?"
                        : strstr(name, " or ")       ? "+*#~^%$"
                                                     : "";
    for (; *signs; signs++) {
        const char *sign = arena_format(arena, "%c", *signs);
        if (!g_hash_table_contains(taken->places, sign)) return sign;
    }
    const char *last = strrchr(name, ' ') ? strrchr(name, ' ') + 1 : name;
    if (*last && text_width(last) <= 2 && !g_hash_table_contains(taken->places, last)) return last;
    for (const char *at = arena_format(arena, "%sABCDEFGHIJKLMNOPQRSTUVWXYZ", name); *at; at = g_utf8_next_char(at)) {
        char *letter = arena_zeros(arena, char, 7);
        g_unichar_to_utf8(g_unichar_toupper(g_utf8_get_char(at)), letter);
        if (g_unichar_isalpha(g_utf8_get_char(at)) && !g_hash_table_contains(taken->places, letter)) return letter;
    }
    g_assert_not_reached(); // there are fewer outcomes than letters
}

// Among many lines, the one that the axis across names is the subject, as Dragon is under "cost of the Dragon".
static int featured_series(const Plot *plot) {
    const Categories *series = &plot->axes[AXIS_SERIES];
    int featured = -1, named = 0;
    if (plot->section->chart != CHART_LINE || series->numeric || category_count(series) < 4) return -1;
    for (int at = 0; at < category_count(series); at++) {
        if (!mentions(plot->section->columns[ROLE_X], category_text(series, at))) continue;
        featured = at;
        named++;
    }
    return named == 1 ? featured : -1;
}

bool mentions(const char *text, const char *name) {
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if ((at == text || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(name)])) return true;
    return false;
}

// Bars keep the query's order, which may rank them.
void plot_arrange(Arena *arena, Plot *plot) {
    for (PlotAxis axis = 0; axis < AXIS_COUNT; axis++)
        if (axis != AXIS_X || plot->section->chart != CHART_BAR) sort_numbers(arena, plot, axis);
    if (plot->section->chart == CHART_HEATMAP) align_square(plot);
    g_array_sort(plot->marks, compare_marks);
    plot->featured = featured_series(plot);
    plot->letters = categories_new(arena);
    for (int at = 0; at < category_count(&plot->outcomes); at++)
        category_enter(arena, &plot->letters, letter_for(arena, &plot->letters, category_text(&plot->outcomes, at)),
                       NAN);
}

static void drop_unused_categories(Arena *arena, Plot *plot, PlotAxis axis) {
    g_autofree bool *used = g_new0(bool, plot_count(plot, axis));
    for (guint at = 0; at < plot->marks->len; at++) used[plot_mark(plot, at)->places[axis]] = true;
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(int));
    for (int at = 0; at < plot_count(plot, axis); at++)
        if (used[at]) g_array_append_val(places, at);
    keep_categories(arena, plot, axis, places);
}

Plot *plot_part(Arena *arena, const Plot *plot, PlotAxis axis, int first, int count) {
    Plot *part = arena_own(arena, g_memdup2(plot, sizeof *plot));
    part->marks = arena_array(arena, sizeof(Mark));
    FOR_EACH (const Mark, mark, plot->marks)
        if (mark->places[axis] >= first && mark->places[axis] < first + count) g_array_append_val(part->marks, *mark);
    for (PlotAxis each = 0; each < AXIS_COUNT; each++)
        if (each != AXIS_SERIES || plot->section->chart == CHART_HEATMAP) drop_unused_categories(arena, part, each);
    return part;
}

void plot_measure(Plot *plot) {
    plot->values = plot->baselines = plot->reach = NO_EXTENT;
    FOR_EACH (const Mark, mark, plot->marks) {
        extent_include(&plot->values, mark->y);
        extent_include(&plot->values, mark->exact);
        extent_include(&plot->baselines, mark->baseline);
        const double drawn[] = {mark->y, mark->low, mark->high, mark->exact, mark->baseline};
        for (size_t nth = 0; nth < G_N_ELEMENTS(drawn); nth++) extent_include(&plot->reach, drawn[nth]);
    }
}
