// Gives each dimension of a question a part in a chart, and chooses the kind of chart.
//
//   1. Dimensions that change the baseline become panels, so that each panel has one.
//   2. The dimension with the most values goes across, unless it could be a legend and some setting is a scale.
//   3. The next largest is the series. Any others join the panels.
//   4. A few series are lines or bars. Many are the rows of a heatmap, and so are panels where they are too many.
#include "runner/present/model/composer.h"

enum { MOST_GROUPED_BARS = 36, MOST_NAMED_GROUPED_BARS = 72 };

typedef struct {
    Dimension x;
    GArray *series, *panels; // several dimensions are joined into one
    int64_t marks;
} Layout;

static const char *rows_to_count(const Question *question) {
    return question->quick_rows ? question->quick_rows : question->rows;
}

static void measure(Composer *composer, const Question *question, Dimension *dimension) {
    const Datum *found = ask(
        composer, "SELECT count(*), min(typeof(value) IN ('integer', 'real')) FROM (SELECT DISTINCT %s AS value %s)",
        dimension->sql, rows_to_count(question));
    dimension->count = (int)found[0].whole;
    dimension->numeric = found[1].whole;
}

static int64_t combinations(Composer *composer, const Question *question, const GArray *dimensions) {
    if (dimensions->len < 2) return dimensions->len ? dimension_at(dimensions, 0)->count : 1;
    return ask(composer, "SELECT count(*) FROM (SELECT DISTINCT %s0 %s)", dimension_keys(composer, dimensions),
               rows_to_count(question))
        ->whole;
}

static Dimension take(GArray *dimensions, guint at) {
    Dimension taken = *dimension_at(dimensions, at);
    g_array_remove_index(dimensions, at);
    return taken;
}

static void move(GArray *from, guint at, GArray *to) { g_array_append_vals(to, (Dimension[]){take(from, at)}, 1); }

// The last of those with the most values; or -1 if there is none.
static int largest(const GArray *dimensions, bool only_scales) {
    int best = -1;
    for (guint at = 0; at < dimensions->len; at++)
        if ((dimension_at(dimensions, at)->is_scale || !only_scales) &&
            (best < 0 || dimension_at(dimensions, at)->count >= dimension_at(dimensions, best)->count))
            best = (int)at;
    return best;
}

static void move_baseline_changes(Composer *composer, const Question *question, GArray *left, GArray *panels) {
    g_autoptr(GArray) changing = g_array_new(false, false, sizeof(Dimension));
    for (guint at = 0; at < left->len; at++)
        if (dimension_at(left, at)->sets_baseline) g_array_append_vals(changing, dimension_at(left, at), 1);
    if (changing->len == left->len || combinations(composer, question, changing) > MOST_PANELS) return;
    for (guint at = 0; at < left->len;)
        if (dimension_at(left, at)->sets_baseline)
            move(left, at, panels);
        else
            at++;
}

static int choose_x(const Question *question, const GArray *left) {
    int most = largest(left, false), scale = largest(left, true);
    if (question->arrangement != ARRANGE_FREE) return (int)left->len - 1;
    return scale >= 0 && dimension_at(left, scale)->count > 2 && dimension_at(left, most)->count <= DISTINCT_COLOURS
               ? scale
               : most;
}

// The finalists of a search are scattered over their settings, and would leave a chart of all combinations empty.
static GArray *with_searched_as_one(const Composer *composer, const GArray *dimensions) {
    GArray *searched = arena_array(composer->arena, sizeof(Dimension)),
           *rest = arena_array(composer->arena, sizeof(Dimension));
    FOR_EACH (const Dimension, dimension, dimensions)
        g_array_append_vals(dimension->is_searched ? searched : rest, dimension, 1);
    return searched->len ? g_array_prepend_vals(rest, (Dimension[]){dimensions_joined(composer, searched, false)}, 1)
                         : rest;
}

static Layout lay_out(Composer *composer, const Question *question) {
    const GArray *dimensions = with_searched_as_one(composer, question->dimensions);
    GArray *left = arena_array(composer->arena, sizeof(Dimension));
    guint all = dimensions->len,
          fixed = question->arrangement == ARRANGE_SQUARE ? 2 : question->arrangement == ARRANGE_LAST_ACROSS;
    for (guint at = 0; at < all; at++) {
        Dimension dimension = *dimension_at(dimensions, at);
        measure(composer, question, &dimension);
        if (dimension.count > 1 || at + fixed >= all || (at + 1 == all && left->len == 0))
            g_array_append_val(left, dimension);
    }
    Layout layout = {.series = arena_array(composer->arena, sizeof(Dimension)),
                     .panels = arena_array(composer->arena, sizeof(Dimension)),
                     .marks = combinations(composer, question, left)};
    move_baseline_changes(composer, question, left, layout.panels);
    layout.x = take(left, choose_x(question, left));
    if (left->len)
        move(left, question->arrangement == ARRANGE_SQUARE ? (int)left->len - 1 : largest(left, false), layout.series);
    while (left->len) move(left, 0, layout.panels);
    if (combinations(composer, question, layout.panels) > MOST_PANELS)
        while (layout.panels->len)
            g_array_prepend_vals(layout.series, (Dimension[]){take(layout.panels, layout.panels->len - 1)}, 1);
    return layout;
}

static ChartKind choose_chart(Composer *composer, const Question *question, const Layout *layout) {
    const Dimension *x = &layout->x;
    bool curves = x->is_scale || (question->is_curve && x->numeric);
    if (layout->series->len == 0) return curves || (x->numeric && layout->marks > MOST_BARS) ? CHART_LINE : CHART_BAR;

    int64_t series = combinations(composer, question, layout->series), in_a_panel = series * x->count;
    bool map_has_room = x->count <= LONGEST_SIDE;
    if (question->arrangement == ARRANGE_SQUARE || (map_has_room && layout->marks > MOST_LINE_POINTS))
        return CHART_HEATMAP;
    if (series > (question->arrangement == ARRANGE_LAST_ACROSS ? MOST_CURVES : DISTINCT_COLOURS))
        return map_has_room ? CHART_HEATMAP : CHART_LINE;
    bool bars_fit = series <= DISTINCT_COLOURS && layout->marks <= MOST_BARS &&
                    in_a_panel <= (x->numeric ? MOST_GROUPED_BARS : MOST_NAMED_GROUPED_BARS);
    return bars_fit && !curves ? CHART_BAR : x->numeric ? CHART_LINE : CHART_HEATMAP;
}

Section *add_chart(Composer *composer, const Question *question) {
    Layout layout = lay_out(composer, question);
    Section *section = add_section(composer, question->title, NULL);
    section->chart = choose_chart(composer, question, &layout);

    GArray *columns = arena_array(composer->arena, sizeof(Dimension));
    if (layout.panels->len) {
        g_array_append_vals(columns, (Dimension[]){dimensions_joined(composer, layout.panels, true)}, 1);
        section->columns[ROLE_PANEL] = dimension_at(columns, 0)->name;
    }
    if (layout.series->len) {
        g_array_append_vals(columns, (Dimension[]){dimensions_joined(composer, layout.series, false)}, 1);
        section->columns[ROLE_SERIES] = dimension_at(columns, columns->len - 1)->name;
    }
    g_array_append_val(columns, layout.x);
    section->columns[ROLE_X] = layout.x.name;
    guint x_column = columns->len;
    section->columns[ROLE_Y] = unused_name(composer, columns, question->value_name);

    GString *sql = arena_string(composer->arena);
    g_string_printf(sql, "SELECT %s%s AS %s", dimension_columns(composer, columns), question->value,
                    quoted_name(composer, section->columns[ROLE_Y]));
    if (question->has_intervals) {
        g_string_append(sql, ", ci_low, ci_high");
        section->columns[ROLE_LOW] = "ci_low";
        section->columns[ROLE_HIGH] = "ci_high";
    }
    if (question->has_methods) g_string_append(sql, ", method");
    if (question->fair_share) {
        g_string_append_printf(sql, ",\n       %s AS \"fair share\"", question->fair_share);
        section->columns[ROLE_BASELINE] = "fair share";
    }
    g_string_append_printf(sql, "\n%s", question->rows);
    if (question->order)
        g_string_append_printf(sql, "\nORDER BY %s", question->order);
    else if (section->chart == CHART_BAR && layout.x.numeric)
        g_string_append_printf(sql, "\nORDER BY %u", x_column);
    section->sql = sql->str;
    return section;
}
