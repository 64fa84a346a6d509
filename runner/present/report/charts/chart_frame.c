#include "runner/present/report/charts/chart.h"

#include "runner/base/estimate.h"
#include "runner/base/order.h"

#include <stdlib.h>

enum {
    USUAL_MARGINS = 64, // left and right together, before the axes are known
    TIC_GAP = 7,        // between an axis and its labels
    NAME_GAP = 6,       // between names that stand side by side
    LONGEST_UPRIGHT_NAME = 280,
    FEW_BARS = 45,
    BAR_THICKNESS = 13,
};

uint32_t chart_colour(const Plot *plot, int series) {
    enum { GREY = 0x9aa3b2 };
    if (plot->featured >= 0) return series == plot->featured ? series_colour(0, 1, false) : GREY;
    return series_colour(series, plot_count(plot, AXIS_SERIES), plot->axes[AXIS_SERIES].numeric);
}

static Extent padded(Extent extent, double share) {
    double pad = reals_differ(extent.from, extent.to)
                     ? share * (extent.to - extent.from)
                     : fmax(fabs(extent.to) / 10, reals_differ(0, fabs(extent.to)) ? 0 : 1);
    return (Extent){extent.from - pad, extent.to + pad};
}

Scale chart_scale(const Plot *plot) {
    const Section *section = plot->section;
    Extent reach = plot->reach;
    if (!isnan(section->y_from)) return (Scale){{section->y_from, section->y_to}};
    if (plot->logarithmic) return (Scale){{reach.from / 1.5, reach.to * 1.5}, true};
    if (section->chart == CHART_SCATTER) return (Scale){padded(reach, 0.12)};
    if (section->chart == CHART_BAR) extent_include(&reach, 0);
    Extent extent = padded(reach, section->columns[ROLE_CELL] ? 0.14 : 0.06);
    if (reach.from >= 0) extent.from = fmax(extent.from, 0);
    if (reach.to <= 0 && reach.from < 0 && section->chart == CHART_BAR) extent.to = 0;
    return (Scale){extent};
}

static double narrowest_gap(const Categories *categories) {
    int count = category_count(categories);
    g_autofree double *sorted = g_memdup2(categories->numbers->data, count * sizeof(double));
    qsort(sorted, (size_t)count, sizeof *sorted, compare_reals);
    double gap = INFINITY;
    for (int at = 1; at < count; at++) gap = sorted[at] > sorted[at - 1] ? fmin(gap, sorted[at] - sorted[at - 1]) : gap;
    return isinf(gap) ? 1 : gap;
}

// Bars at their true places would be slivers.
static bool is_sparse(const Categories *categories) {
    Extent extent = categories->extent;
    return category_count(categories) <= FEW_BARS &&
           extent.to - extent.from > 3 * category_count(categories) * narrowest_gap(categories);
}

static int room_beneath(const Plot *plot, int width) {
    return (width - USUAL_MARGINS) / plot_count(plot, AXIS_X) - NAME_GAP;
}

static bool names_fit_beneath(Arena *arena, const Plot *plot, int width) {
    return room_beneath(plot, width) > 0 &&
           text_largest(arena, category_texts(&plot->axes[AXIS_X]), room_beneath(plot, width), 2).whole;
}

static bool is_named(Arena *arena, const Plot *plot, int width) {
    const Categories *x = &plot->axes[AXIS_X];
    return !x->numeric ||
           (plot->section->chart == CHART_BAR && (names_fit_beneath(arena, plot, width) || is_sparse(x)));
}

static bool is_sideways(Arena *arena, const Plot *plot, int width) {
    return plot->section->chart == CHART_BAR && is_named(arena, plot, width) && !names_fit_beneath(arena, plot, width);
}

static int room_beside(int width) { return width * 2 / 5; }

static int row_height(Arena *arena, const Plot *plot, int width) {
    int lines = text_largest(arena, category_texts(&plot->axes[AXIS_X]), room_beside(width), 3).count;
    return MAX(lines * LINE_HEIGHT + 3, 9 + BAR_THICKNESS * plot_count(plot, AXIS_SERIES));
}

int chart_room(Arena *arena, const Plot *plot, int width) {
    return is_sideways(arena, plot, width) ? TALLEST_PLOT / row_height(arena, plot, width) : plot_count(plot, AXIS_X);
}

static Scale x_scale(const Chart *chart) {
    const Categories *x = &chart->plot->axes[AXIS_X];
    if (chart->named) return (Scale){{-0.5, category_count(x) - 0.5}};
    if (chart->bars) return (Scale){{x->extent.from - chart->slot * 0.6, x->extent.to + chart->slot * 0.6}};
    return (Scale){padded(x->extent, chart->plot->section->chart == CHART_SCATTER ? 0.12 : 0.03)};
}

static void draw_legend(const Chart *chart) {
    const Plot *plot = chart->plot;
    const Categories *series = &plot->axes[AXIS_SERIES];
    const char *name = plot->section->columns[ROLE_SERIES];
    g_autofree bool *drawn = g_new0(bool, category_count(series));
    for (guint at = 0; at < plot->marks->len; at++) drawn[plot_mark(plot, at)->places[AXIS_SERIES]] = true;
    bool both = plot->any_simulated && plot->any_exact;
    Legend legend = {chart->canvas};
    if (name && (series->numeric || g_hash_table_contains(series->places, "true")))
        legend_add(&legend, SWATCH_NONE, 0, arena_format(chart->canvas->arena, "%s:", name));
    for (int at = 0; at < category_count(series); at++)
        if (drawn[at] && (name || both) && !is_background(plot, at))
            legend_add(&legend, chart->bars ? SWATCH_BOX : chart_shape(at), chart_colour(plot, at),
                       name ? category_text(series, at) : "simulated");
    if (both) legend_add(&legend, SWATCH_RING, 0, "exact");
    if (legend.x) chart->canvas->height += 4;
}

static bool all_whole(const Categories *categories) {
    for (int at = 0; at < category_count(categories); at++)
        if (category_number(categories, at) != floor(category_number(categories, at))) return false;
    return true;
}

static double across(const Chart *chart, const Scale *scale, double value) {
    return chart->left + scale_share(scale, value) * (chart->right - chart->left);
}

// Sets the right edge too, leaving room for half of the last label.
static Tics write_numbers_beneath(Chart *chart, const Scale *scale, bool whole) {
    Canvas *canvas = chart->canvas;
    int half = scale_tics(scale, 8, whole).pixels / 2;
    chart->left = MAX(chart->left, half + 2);
    chart->right = canvas->width - MAX(MAX(half + 2, 10), line_names_room(chart));
    Tics tics = scale_tics_across(scale, chart->right - chart->left, whole);
    for (int at = 0; at < tics.count; at++)
        canvas_text(canvas, across(chart, scale, tics.values[at]), chart->bottom + TIC_GAP + LINE_HEIGHT / 2.0,
                    ALIGN_MIDDLE, tics.labels[at].text);
    canvas->height = chart->bottom + TIC_GAP + LINE_HEIGHT + 2;
    return tics;
}

// Names that do not fit across stand upright, and some are skipped if even those would touch.
static void write_names_beneath(Chart *chart) {
    Canvas *canvas = chart->canvas;
    const Categories *x = &chart->plot->axes[AXIS_X];
    chart->right = canvas->width - MAX(6, line_names_room(chart));
    int count = category_count(x), room = (chart->right - chart->left) / count - 2, top = chart->bottom + TIC_GAP;
    bool level = room > 0 && text_largest(canvas->arena, category_texts(x), room, 2).whole;
    Wrapped largest =
        text_largest(canvas->arena, category_texts(x), level ? room : LONGEST_UPRIGHT_NAME, level ? 2 : 1);
    for (int at = 0; at < count; at += level ? 1 : 1 + count * (FONT_SIZE + 2) / (chart->right - chart->left)) {
        Wrapped name =
            text_wrapped(canvas->arena, category_text(x, at), level ? room : LONGEST_UPRIGHT_NAME, level ? 2 : 1);
        if (level)
            canvas_lines(canvas, across(chart, &chart->x, at), top + name.count * LINE_HEIGHT / 2.0 - 2, ALIGN_MIDDLE,
                         &name);
        else
            canvas_text_upwards(canvas, across(chart, &chart->x, at), top, ALIGN_END, name.lines[0]);
    }
    canvas->height = top + (level ? largest.count * LINE_HEIGHT : largest.pixels + 4);
}

static int upright_height(const Chart *chart, bool small) {
    double ratio = (chart->y.extent.to - chart->y.extent.from) / (chart->x.extent.to - chart->x.extent.from);
    // Points that spread alike both ways are probably a picture, which should keep its shape.
    if (chart->plot->section->chart == CHART_SCATTER && fabs(ratio - 1) < 0.15)
        return (int)(ratio * (chart->canvas->width - USUAL_MARGINS));
    return small ? 150 : chart->canvas->width < WIDE_CANVAS ? 220 : 300;
}

static void frame_upright(Chart *chart, bool small) {
    Canvas *canvas = chart->canvas;
    chart->bottom = chart->top + upright_height(chart, small);
    chart->y_tics = scale_tics(&chart->y, MIN((chart->bottom - chart->top) / 30, 8), false);
    chart->left = chart->y_tics.pixels + TIC_GAP + 2;
    if (chart->named)
        write_names_beneath(chart);
    else
        chart->x_tics = write_numbers_beneath(chart, &chart->x, all_whole(&chart->plot->axes[AXIS_X]));
    for (int at = 0; at < chart->y_tics.count; at++)
        canvas_text(canvas, chart->left - TIC_GAP,
                    chart->bottom - scale_share(&chart->y, chart->y_tics.values[at]) * (chart->bottom - chart->top),
                    ALIGN_END, chart->y_tics.labels[at].text);
    line_names_write(chart);
}

static void frame_sideways(Chart *chart) {
    Canvas *canvas = chart->canvas;
    const Categories *x = &chart->plot->axes[AXIS_X];
    int room = room_beside(canvas->width), height = row_height(canvas->arena, chart->plot, canvas->width);
    chart->left = text_largest(canvas->arena, category_texts(x), room, 3).pixels + TIC_GAP + 2;
    chart->bottom = chart->top + height * category_count(x);
    chart->y_tics = write_numbers_beneath(chart, &chart->y, false);
    for (int at = 0; at < category_count(x); at++) {
        Wrapped name = text_wrapped(canvas->arena, category_text(x, at), room, 3);
        canvas_lines(canvas, chart->left - TIC_GAP, chart->top + (at + 0.5) * height, ALIGN_END, &name);
    }
}

// The upright axis has its title above it, where it can be read without turning the head and has room to be long.
Chart chart_frame(Canvas *canvas, const Plot *plot, bool small) {
    const char *const *titles = plot->section->columns;
    Chart chart = {canvas, plot, plot->section->chart == CHART_BAR, is_named(canvas->arena, plot, canvas->width),
                   is_sideways(canvas->arena, plot, canvas->width)};
    chart.slot = chart.named ? 1 : narrowest_gap(&plot->axes[AXIS_X]);
    chart.x = x_scale(&chart);
    chart.y = chart_scale(plot);
    draw_legend(&chart);
    canvas_title_left(canvas, titles[chart.sideways ? ROLE_X : ROLE_Y]);
    chart.top = canvas->height + (chart.sideways ? 3 : 10);
    if (chart.sideways)
        frame_sideways(&chart);
    else
        frame_upright(&chart, small);
    canvas_title_around(canvas, (chart.left + chart.right) / 2.0, titles[chart.sideways ? ROLE_Y : ROLE_X]);
    return chart;
}
