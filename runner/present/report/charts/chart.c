#include "runner/present/report/charts/chart.h"

#include "runner/base/estimate.h"

static double bar_width(const Chart *chart) { return 0.8 * chart->slot / plot_count(chart->plot, AXIS_SERIES); }

static double middle_of(const Chart *chart, const Mark *mark) {
    return chart->named ? mark->places[AXIS_X] : category_number(&chart->plot->axes[AXIS_X], mark->places[AXIS_X]);
}

static double position_of(const Chart *chart, const Mark *mark) {
    double from_middle = mark->places[AXIS_SERIES] - (plot_count(chart->plot, AXIS_SERIES) - 1) / 2.0;
    return middle_of(chart, mark) + (chart->bars ? from_middle * bar_width(chart) : 0);
}

// From one mark to the next along x, on average.
static double pixels_apart(const Chart *chart) {
    int places = plot_count(chart->plot, AXIS_X) * (chart->bars ? plot_count(chart->plot, AXIS_SERIES) : 1);
    return (double)(chart->sideways ? chart->bottom - chart->top : chart->right - chart->left) / places;
}

static bool is_crowded(const Chart *chart) { return pixels_apart(chart) < 9; }

typedef enum { LAYER_VALUES, LAYER_INTERVALS, LAYER_EXACT } Layer;

enum { ALL_SERIES = -1 };

// Starts a block whose columns are the position, the value, low, high and half a bar. False if it would be empty.
static bool add_data(const Chart *chart, Gnuplot *gnuplot, int series, Layer layer) {
    bool any = false;
    FOR_EACH (const Mark, mark, chart->plot->marks) {
        double value = layer == LAYER_EXACT ? mark->exact : mark_value(mark);
        if (isnan(value) || (layer == LAYER_INTERVALS && !(mark->high >= mark->low)) ||
            (series != ALL_SERIES && mark->places[AXIS_SERIES] != series))
            continue;
        if (!any) gnuplot_data(gnuplot);
        any = true;
        const double row[] = {position_of(chart, mark), value, isnan(mark->low) ? value : mark->low,
                              isnan(mark->high) ? value : mark->high, bar_width(chart) / 2};
        gnuplot_row(gnuplot, row, G_N_ELEMENTS(row));
    }
    return any;
}

static void draw_series(const Chart *chart, Gnuplot *gnuplot, int series) {
    static const int point_types[] = {
        [SWATCH_CIRCLE] = 7, [SWATCH_SQUARE] = 5, [SWATCH_TRIANGLE] = 9, [SWATCH_DIAMOND] = 13};
    const Plot *plot = chart->plot;
    uint32_t colour = chart_colour(plot, series);
    bool is_line = plot->section->chart == CHART_LINE;
    if (is_line && plot->any_interval && !is_background(plot, series) &&
        add_data(chart, gnuplot, series, LAYER_INTERVALS))
        gnuplot_layer(gnuplot,
                      "using 1:3:4 with filledcurves fillcolor '#%06x' fillstyle transparent solid 0.25 noborder",
                      colour);
    if (!add_data(chart, gnuplot, series, LAYER_VALUES)) return;
    if (chart->bars)
        gnuplot_layer(gnuplot, "using %s with boxxyerror fillcolor '#%06x' fillstyle solid noborder",
                      chart->sideways ? "2:1:(0):2:($1-$5):($1+$5)" : "1:2:($1-$5):($1+$5):(0):2", colour);
    else if (is_line && (is_background(plot, series) || is_crowded(chart) || plot->marks->len > 600))
        gnuplot_layer(gnuplot, "using 1:2 with lines linewidth %g linecolor '#%06x'",
                      is_background(plot, series) || pixels_apart(chart) < 3 ? 1.0 : 2.0, colour);
    else
        gnuplot_layer(gnuplot, "using 1:2 with %s pointtype %d pointsize %g linecolor '#%06x'",
                      is_line ? "linespoints linewidth 2" : "points", point_types[chart_shape(series)],
                      is_line || plot->marks->len > 200 ? 0.45 : 0.8, colour);
}

static void draw_exact(const Chart *chart, Gnuplot *gnuplot, const char *point) {
    const Plot *plot = chart->plot;
    if (plot->section->chart == CHART_LINE && plot->marks->len > 600) {
        for (int series = 0; series < plot_count(plot, AXIS_SERIES); series++)
            if (add_data(chart, gnuplot, series, LAYER_EXACT))
                gnuplot_layer(gnuplot, "using 1:2 with lines linewidth 0.6 linecolor " INK);
    } else if (add_data(chart, gnuplot, ALL_SERIES, LAYER_EXACT)) {
        gnuplot_layer(gnuplot, "using %s with points pointtype 6 pointsize %g linecolor " INK, point,
                      CLAMP(pixels_apart(chart) / 14, 0.15, 0.8));
    }
}

// A baseline that is level runs from edge to edge.
static void draw_baseline(const Chart *chart, Gnuplot *gnuplot, const char *point) {
    Extent levels = NO_EXTENT;
    FOR_EACH (const Mark, mark, chart->plot->marks) extent_include(&levels, mark->baseline);
    if (isinf(levels.from)) return;
    gnuplot_data(gnuplot);
    bool is_level = !reals_differ(levels.from, levels.to);
    if (is_level)
        gnuplot_line(gnuplot, "%.17g %.17g\n%.17g %.17g", chart->x.extent.from, levels.to, chart->x.extent.to,
                     levels.to);
    FOR_EACH (const Mark, mark, chart->plot->marks)
        if (!is_level && !isnan(mark->baseline))
            gnuplot_row(gnuplot, (double[]){middle_of(chart, mark), mark->baseline}, 2);
    gnuplot_layer(gnuplot, "using %s with lines dashtype (7, 4) linecolor " INK, point);
}

static void draw_marks(const Chart *chart, Gnuplot *gnuplot) {
    const Plot *plot = chart->plot;
    const char *point = chart->sideways ? "2:1" : "1:2";
    for (int series = 0; series < plot_count(plot, AXIS_SERIES); series++)
        if (series != plot->featured) draw_series(chart, gnuplot, series);
    if (plot->featured >= 0) draw_series(chart, gnuplot, plot->featured);
    gnuplot_line(gnuplot, "set errorbars %g", is_crowded(chart) ? 0 : 0.8);
    // A line of one point has no band.
    bool whiskers = plot->section->chart != CHART_LINE || plot_count(plot, AXIS_X) == 1;
    if (whiskers && plot->any_interval && add_data(chart, gnuplot, ALL_SERIES, LAYER_INTERVALS))
        gnuplot_layer(gnuplot, "using %s:3:4 with %cerrorbars pointtype -1 linewidth %g linecolor " INK, point,
                      chart->sideways ? 'x' : 'y', is_crowded(chart) ? 0.5 : 1.2);
    if (plot->any_simulated && plot->any_exact) draw_exact(chart, gnuplot, point);
    draw_baseline(chart, gnuplot, point);
}

static void set_axis(Gnuplot *gnuplot, char axis, const Scale *scale, const Tics *tics, bool backwards) {
    Extent extent = backwards ? (Extent){scale->extent.to, scale->extent.from} : scale->extent;
    gnuplot_line(gnuplot, "set %crange [%.17g:%.17g]", axis, extent.from, extent.to);
    if (scale->logarithmic) gnuplot_line(gnuplot, "set logscale %c", axis);
    gnuplot_line(gnuplot, "unset %ctics", axis);
    for (int at = 0; at < tics->count; at++)
        gnuplot_line(gnuplot, "set %ctics nomirror out scale 0.4 %s('' %.17g)", axis, at ? "add " : "",
                     tics->values[at]);
}

static void set_frame(const Chart *chart, Gnuplot *gnuplot) {
    double width = chart->canvas->width, height = chart->canvas->height;
    gnuplot_line(gnuplot, "set lmargin at screen %g\nset rmargin at screen %g", chart->left / width,
                 chart->right / width);
    gnuplot_line(gnuplot, "set tmargin at screen %g\nset bmargin at screen %g", 1 - chart->top / height,
                 1 - chart->bottom / height);
    // gnuplot 5.4 blanks this box out behind error bars too, which its manual does not say, and `unset` leaves it.
    gnuplot_line(gnuplot, "unset key\nset border 3 linecolor '#7d8798'\nset pointintervalbox 0.001");
    set_axis(gnuplot, chart->sideways ? 'y' : 'x', &chart->x, &chart->x_tics, chart->sideways);
    set_axis(gnuplot, chart->sideways ? 'x' : 'y', &chart->y, &chart->y_tics, false);
    gnuplot_line(gnuplot, "set grid %ctics linetype 1 linecolor " GRID, chart->sideways ? 'x' : 'y');
}

typedef struct {
    double x, y, half_width;
} Label;

static bool is_free(const GArray *labels, Label label) {
    FOR_EACH (const Label, other, labels)
        if (fabs(other->x - label.x) < other->half_width + label.half_width &&
            fabs(other->y - label.y) < SMALL_FONT + 1)
            return false;
    return true;
}

// Each goes past the end of its bar or above its point, and a line further on if that place is taken. One that finds
// no room is left to the table of numbers.
static void write_cells(const Chart *chart) {
    Canvas *canvas = chart->canvas;
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(Label));
    FOR_EACH (const Mark, mark, chart->plot->marks) {
        double value = chart->bars ? fmax(fmax(mark_value(mark), mark->high), 0) : mark_value(mark);
        double along = scale_share(&chart->x, position_of(chart, mark)), up = scale_share(&chart->y, value);
        if (!mark->cell || !*mark->cell || !(up >= 0 && up <= 1)) continue;
        const char *text = text_fitted(canvas->arena, mark->cell, canvas->width / 2, SMALL_FONT);
        double half = text_pixels(text, SMALL_FONT) / 2.0, width = chart->right - chart->left,
               height = chart->bottom - chart->top;
        Label label = chart->sideways ? (Label){chart->left + up * width + half + 5, chart->top + along * height, half}
                                      : (Label){chart->left + along * width, chart->bottom - up * height - 12, half};
        label.x = CLAMP(label.x, chart->left + half, canvas->width - half);
        if (!is_free(labels, label) && !chart->sideways) label.y += chart->bars ? -14 : 24;
        label.y = CLAMP(label.y, chart->top, chart->bottom - 6);
        if (!is_free(labels, label)) continue;
        g_array_append_val(labels, label);
        canvas_text(canvas, label.x, label.y, ALIGN_MIDDLE " font-size=\"12\"", text);
    }
}

bool chart_draw(Canvas *canvas, const Plot *plot, bool small, Plotter *plotter, int number, GError **error) {
    Chart chart = chart_frame(canvas, plot, small);
    write_cells(&chart);
    Gnuplot gnuplot = gnuplot_new(canvas->arena);
    set_frame(&chart, &gnuplot);
    draw_marks(&chart, &gnuplot);
    return gnuplot_draw(&gnuplot, canvas, plotter, number, error);
}
