#include "runner/report/chart.h"

#include "runner/base/estimate.h"
#include "runner/base/text.h"

#include <math.h>
#include <stdlib.h>

// Okabe and Ito's colours, which stay apart for colour-blind readers.
static const uint32_t series_colours[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                          0x56b4e9, 0xd55e00, 0x777777, 0xc9bc1f};

enum { PLOT_WIDTH = CHART_WIDTH - 110, FEW_MARKS = 45, AXIS_DIGITS = 10 };

typedef struct {
    Drawing *drawing;
    const Plot *plot;
    bool bars;
    bool named;    // x is a row of categories at 0, 1, 2, ...
    bool sideways; // bars run to the right, because their names would not fit beneath them
    double slot;   // the room between neighbours on x
    Extent x;
} Chart;

uint32_t blend_colours(const uint32_t *stops, int count, double shade) {
    double place = CLAMP(shade, 0, 1) * (count - 1);
    int lower = MIN((int)place, count - 2);
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double from = stops[lower] >> shift & 0xff, to = stops[lower + 1] >> shift & 0xff;
        colour |= (uint32_t)lround(from + (to - from) * (place - lower)) << shift;
    }
    return colour;
}

// Stops of the viridis scale of van der Walt and Smith.
uint32_t ordered_colour(double shade) {
    static const uint32_t stops[] = {0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725};
    return blend_colours(stops, G_N_ELEMENTS(stops), shade);
}

int widest_category(const Categories *categories) {
    int widest = 1;
    for (int at = 0; at < category_count(categories); at++)
        widest = MAX(widest, text_width(category_text(categories, at)));
    return MIN(widest, LONGEST_LABEL);
}

void set_category_tics(Drawing *drawing, char axis, const Categories *categories, int every, const char *style) {
    g_autoptr(GString) tics = g_string_new(NULL);
    for (int at = 0; at < category_count(categories); at += every)
        g_string_append_printf(tics, "%s%s %d", at ? ", " : "",
                               drawing_text(drawing, category_text(categories, at), LONGEST_LABEL), at);
    drawing_set(drawing, "set %ctics scale 0 %s (%s)", axis, style, tics->str);
}

static uint32_t colour_of(const Plot *plot, int series) {
    int count = category_count(&plot->series);
    return count <= (int)G_N_ELEMENTS(series_colours) ? series_colours[series]
                                                      : ordered_colour(0.92 * series / (count - 1));
}

static double bar_width(const Chart *chart) { return 0.8 * chart->slot / category_count(&chart->plot->series); }

static double position_of(const Chart *chart, const Mark *mark) {
    double x = chart->named ? mark->x : category_number(&chart->plot->x, mark->x);
    return chart->bars ? x + (mark->series - (category_count(&chart->plot->series) - 1) / 2.0) * bar_width(chart) : x;
}

static Extent padded(Extent extent, double share) {
    double pad = reals_differ(extent.from, extent.to)
                     ? share * (extent.to - extent.from)
                     : fmax(fabs(extent.to) / 10, reals_differ(0, fabs(extent.to)) ? 0 : 1);
    return (Extent){extent.from - pad, extent.to + pad};
}

static int compare_reals(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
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
    return category_count(categories) <= FEW_MARKS &&
           extent.to - extent.from > 3 * category_count(categories) * narrowest_gap(categories);
}

double tic_step(double span, int tics) {
    double rough = span / tics, power = pow(10, floor(log10(rough)));
    return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
}

void set_number_tics(Drawing *drawing, const char *axis, Extent extent, double step, int usual_digits) {
    double furthest = fmax(extent.to, -extent.from);
    // gnuplot leaves no room for a long label under the end of the axis.
    if (*axis == 'x' && furthest >= 1e7) drawing_set(drawing, "set rmargin 8");
    drawing_set(drawing, "set %stics %.17g\nset format %s '%%.%dg'", axis, step, axis,
                digits_between(furthest - step, furthest, usual_digits));
}

static void set_x_axis(Chart *chart) {
    Drawing *drawing = chart->drawing;
    const Categories *x = &chart->plot->x;
    int count = category_count(x), needed = (widest_category(x) + 1) * CHARACTER_WIDTH;
    bool fits = count * needed <= PLOT_WIDTH;
    chart->named = !x->numeric || (chart->bars && (fits || is_sparse(x)));
    chart->sideways = chart->named && chart->bars && !fits;
    chart->slot = chart->named ? 1 : narrowest_gap(x);
    char axis = chart->sideways ? 'y' : 'x';
    Extent extent = {-0.5, count - 0.5};
    if (chart->sideways) {
        drawing->height = 110 + count * (12 + 14 * category_count(&chart->plot->series));
        drawing->width = MAX(CHART_WIDTH, needed + 400);
        set_category_tics(drawing, axis, x, 1, "");
        extent = (Extent){extent.to, extent.from};
    } else if (chart->named) {
        drawing->height += fits ? 0 : needed;
        set_category_tics(drawing, axis, x, 1 + count * (FONT_SIZE + 2) / PLOT_WIDTH, fits ? "" : "rotate by 90 right");
    } else {
        extent = x->extent;
        bool whole = true;
        for (int at = 0; at < count; at++) whole = whole && category_number(x, at) == floor(category_number(x, at));
        bool scatter = chart->plot->section->chart == CHART_SCATTER;
        extent = chart->bars ? (Extent){extent.from - chart->slot * 0.6, extent.to + chart->slot * 0.6}
                             : padded(extent, scatter ? 0.12 : 0.03);
        double step = tic_step(extent.to - extent.from, fmax(fabs(extent.from), fabs(extent.to)) >= 1e4 ? 5 : 9);
        set_number_tics(drawing, "x", extent, whole ? fmax(step, 1) : step, AXIS_DIGITS);
    }
    drawing_set(drawing, "set %crange [%.17g:%.17g]", axis, extent.from, extent.to);
    drawing_set(drawing, "set %clabel %s", axis,
                drawing_text(drawing, chart->plot->section->columns[ROLE_X], drawing->height / 9));
    chart->x = extent;
}

static const char *set_y_axis(Chart *chart) {
    Drawing *drawing = chart->drawing;
    const Section *section = chart->plot->section;
    Extent found = {section->baseline, section->baseline};
    for (guint at = 0; at < chart->plot->marks->len; at++) {
        const Mark *mark = plot_mark(chart->plot, at);
        for (const double *value = (const double[]){mark->y, mark->low, mark->high, mark->exact}, *end = value + 4;
             value < end; value++)
            extent_include(&found, *value);
    }
    bool given = !isnan(section->y_from),
         logarithmic = section->chart == CHART_LINE && !given && found.from >= 0.5 && found.to > 1000 * found.from;
    if (chart->bars) extent_include(&found, 0);
    Extent extent = logarithmic ? (Extent){found.from / 1.5, found.to * 1.5}
                                : padded(found, section->chart == CHART_SCATTER ? 0.12
                                                : section->columns[ROLE_CELL]   ? 0.14
                                                                                : 0.06);
    if (found.from >= 0 && section->chart != CHART_SCATTER) extent.from = fmax(extent.from, 0);
    if (found.to <= 0 && found.from < 0 && chart->bars) extent.to = 0;
    if (given) extent = (Extent){section->y_from, section->y_to};

    char axis = chart->sideways ? 'x' : 'y';
    if (logarithmic)
        drawing_set(drawing, "set logscale y\nset format y '%%.%dg'", AXIS_DIGITS);
    else
        set_number_tics(drawing, chart->sideways ? "x" : "y", extent,
                        tic_step(extent.to - extent.from, chart->sideways ? 5 : 7), AXIS_DIGITS);
    drawing_set(drawing, "set %crange [%.17g:%.17g]\nset grid %ctics linetype 1 linecolor '#e6e9ef'", axis, extent.from,
                extent.to, axis);
    drawing_set(drawing, "set %clabel %s", axis,
                drawing_text(drawing, section->columns[ROLE_Y], chart->sideways ? LONGEST_TITLE : drawing->height / 9));
    // Points that spread alike both ways are probably a picture, which should keep its shape.
    if (section->chart == CHART_SCATTER && fabs((chart->x.to - chart->x.from) / (extent.to - extent.from) - 1) < 0.3) {
        drawing_set(drawing, "set size ratio -1");
        drawing->height = 520;
    }
    return logarithmic                                         ? "The scale is logarithmic."
           : chart->bars && (extent.from > 0 || extent.to < 0) ? "The axis does not start at zero."
                                                               : NULL;
}

static gint compare_positions(gconstpointer a, gconstpointer b, gpointer chart) {
    double one = position_of(chart, *(const Mark *const *)a), other = position_of(chart, *(const Mark *const *)b);
    return (one > other) - (one < other);
}

typedef enum { LAYER_VALUES, LAYER_INTERVALS, LAYER_EXACT, LAYER_CELLS } Layer;

// Starts a block of one series, or of all for -1: position, value, low, high, half a bar, text. False if it is empty.
static bool add_data(const Chart *chart, int series, Layer layer) {
    g_autoptr(GPtrArray) marks = g_ptr_array_new();
    for (guint at = 0; at < chart->plot->marks->len; at++) {
        const Mark *mark = plot_mark(chart->plot, at);
        bool present = layer == LAYER_INTERVALS ? mark->high >= mark->low
                       : layer == LAYER_EXACT   ? !isnan(mark->exact)
                                                : layer != LAYER_CELLS || mark->cell;
        if (present && (series < 0 || mark->series == series)) g_ptr_array_add(marks, (gpointer)mark);
    }
    g_ptr_array_sort_with_data(marks, compare_positions, (gpointer)chart);
    if (marks->len) drawing_data(chart->drawing);
    for (guint at = 0; at < marks->len; at++) {
        const Mark *mark = marks->pdata[at];
        double value = layer == LAYER_EXACT                  ? mark->exact
                       : layer == LAYER_CELLS && chart->bars ? fmax(fmax(mark_value(mark), mark->high), 0)
                                                             : mark_value(mark);
        drawing_set(chart->drawing, "%.17g %.17g %.17g %.17g %.17g %s", position_of(chart, mark), value,
                    isnan(mark->low) ? value : mark->low, isnan(mark->high) ? value : mark->high, bar_width(chart) / 2,
                    layer == LAYER_CELLS ? drawing_text(chart->drawing, mark->cell, LONGEST_LABEL) : "");
    }
    return marks->len;
}

static void draw_series(const Chart *chart, int series) {
    static const int point_shapes[] = {7, 5, 9, 13, 11, 15};
    Drawing *drawing = chart->drawing;
    const Plot *plot = chart->plot;
    uint32_t colour = colour_of(plot, series);
    bool is_line = plot->section->chart == CHART_LINE;
    const char *title = plot->section->columns[ROLE_SERIES]
                            ? drawing_text(drawing, category_text(&plot->series, series), LONGEST_LABEL)
                        : plot->any_simulated && plot->any_exact ? "'simulated'"
                                                                 : "''";
    if (is_line && plot->any_interval && add_data(chart, series, LAYER_INTERVALS))
        drawing_layer(
            drawing,
            "using 1:3:4 with filledcurves fillcolor '#%06x' fillstyle transparent solid 0.25 noborder notitle",
            colour);
    if (!add_data(chart, series, LAYER_VALUES)) return;
    if (chart->bars)
        drawing_layer(drawing, "using %s with boxxyerror fillcolor '#%06x' fillstyle solid noborder title %s",
                      chart->sideways ? "2:1:(0):2:($1-$5):($1+$5)" : "1:2:($1-$5):($1+$5):(0):2", colour, title);
    else if (is_line && category_count(&plot->x) > FEW_MARKS)
        drawing_layer(drawing, "using 1:2 with lines linewidth %g linecolor '#%06x' title %s",
                      category_count(&plot->x) > 200 ? 1.0 : 2.0, colour, title);
    else
        drawing_layer(drawing, "using 1:2 with %s pointtype %d pointsize %g linecolor '#%06x' title %s",
                      is_line ? "linespoints linewidth 2" : "points", point_shapes[series % G_N_ELEMENTS(point_shapes)],
                      is_line || plot->marks->len > 200 ? 0.45 : 0.8, colour, title);
}

static void draw_over(const Chart *chart) {
    Drawing *drawing = chart->drawing;
    const Plot *plot = chart->plot;
    const char *point = chart->sideways ? "2:1" : "1:2";
    bool crowded = (chart->bars ? (int)plot->marks->len : category_count(&plot->x)) > FEW_MARKS && !chart->sideways;
    if (plot->section->chart != CHART_LINE && plot->any_interval && add_data(chart, -1, LAYER_INTERVALS))
        drawing_layer(drawing, "using %s:3:4 with %cerrorbars pointtype -1 linewidth %g linecolor " INK " notitle",
                      point, chart->sideways ? 'x' : 'y', crowded ? 0.5 : 1.2);
    if (plot->any_simulated && plot->any_exact && add_data(chart, -1, LAYER_EXACT))
        drawing_layer(drawing, "using %s with points pointtype %d pointsize %g linecolor " INK " title 'exact'", point,
                      crowded ? 7 : 6, crowded ? 0.2 : 0.8);
    if (add_data(chart, -1, LAYER_CELLS))
        drawing_layer(drawing, "using %s:6 with labels %s font ',12' textcolor " INK " notitle", point,
                      chart->sideways ? "left offset 0.8,0" : "offset 0,0.8");
    drawing_set(drawing, "set errorbars %g", crowded ? 0 : 0.8);
    if (isnan(plot->section->baseline)) return;
    drawing_data(drawing);
    drawing_set(drawing, "%.17g %.17g\n%.17g %.17g", chart->x.from, plot->section->baseline, chart->x.to,
                plot->section->baseline);
    drawing_layer(drawing, "using %s with lines dashtype (7, 4) linecolor " INK " notitle", point);
}

// The key stands above the plot in as many rows as it needs.
static void set_key(const Chart *chart) {
    const Plot *plot = chart->plot;
    const char *name = plot->section->columns[ROLE_SERIES];
    int entries = category_count(&plot->series) + (plot->any_simulated && plot->any_exact);
    int across = MAX(1, PLOT_WIDTH / (10 * (MAX(widest_category(&plot->series), 5) + 5)));
    bool titled = name && plot->series.numeric;
    drawing_set(chart->drawing, "set key above horizontal Left reverse samplen 1.2 spacing 1.1");
    if (titled) drawing_set(chart->drawing, "set key title %s", drawing_text(chart->drawing, name, LONGEST_TITLE));
    if (name || entries > 1) chart->drawing->height += 22 * ((entries + across - 1) / across + titled);
}

const char *draw_chart(Drawing *drawing, const Plot *plot) {
    Chart chart = {drawing, plot, plot->section->chart == CHART_BAR};
    drawing_set(drawing,
                "set border 3 linecolor " SOFT "\nset tics nomirror out scale 0.4 textcolor " INK "\nset rmargin 3");
    // gnuplot 5.4 blanks this box out behind error bars too, which its manual does not say, and `unset` leaves it.
    drawing_set(drawing, "set pointintervalbox 0.001");
    set_x_axis(&chart);
    const char *remark = set_y_axis(&chart);
    set_key(&chart);
    for (int series = 0; series < category_count(&plot->series); series++) draw_series(&chart, series);
    draw_over(&chart);
    return remark;
}
