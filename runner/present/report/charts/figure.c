// Each panel is a picture. Small panels stand side by side where there is room. Anything else is drawn twice, for wide
// screens and for narrow ones, and is cut into several pictures where it would be too wide or too tall for one.
#include "runner/present/report/charts/figure.h"

#include "runner/base/estimate.h"
#include "runner/present/report/charts/chart.h"

enum { MOST_PLACES_IN_A_SMALL_PANEL = 40 };

typedef struct {
    Arena *arena;
    int width;
    bool small;
    GArray *svgs;
    Plotter *plotter;
    int *pictures;
    GError **error;
} Painter;

bool figure_has_own_scales(const Plot *plot) {
    return plot_count(plot, AXIS_PANEL) > 1 && reals_differ(plot->baselines.from, plot->baselines.to);
}

static int room_along(Arena *arena, const Plot *plot, PlotAxis axis, int width) {
    if (plot->section->chart == CHART_HEATMAP) return heatmap_room(arena, plot, axis, width);
    return axis == AXIS_X ? chart_room(arena, plot, width) : plot_count(plot, axis);
}

static const char *panel_heading(Arena *arena, const Plot *panel) {
    const char *name = panel->section->columns[ROLE_PANEL], *value = category_text(&panel->axes[AXIS_PANEL], 0);
    bool speaks_for_itself =
        !panel->axes[AXIS_PANEL].numeric && strcmp(value, "true") != 0 && strcmp(value, "false") != 0;
    return !name ? NULL : speaks_for_itself ? value : arena_format(arena, "%s = %s", name, value);
}

static bool paint_whole(const Painter *painter, const Plot *plot) {
    Canvas canvas = canvas_new(painter->arena, painter->width);
    canvas_heading(&canvas, panel_heading(painter->arena, plot));
    if (plot->section->chart == CHART_HEATMAP)
        heatmap_draw(&canvas, plot);
    else if (!chart_draw(&canvas, plot, painter->small, painter->plotter, ++*painter->pictures, painter->error))
        return false;
    g_array_append_vals(painter->svgs, (const char *[]){canvas_svg(&canvas)}, 1);
    return true;
}

// Cuts it into equal parts along the first axis on which it does not fit.
static bool paint(const Painter *painter, const Plot *plot) {
    for (PlotAxis axis = AXIS_X; axis <= AXIS_SERIES; axis++) {
        int count = plot_count(plot, axis), room = room_along(painter->arena, plot, axis, painter->width);
        if (count <= room) continue;
        int parts = (count + room - 1) / room, each = (count + parts - 1) / parts;
        for (int first = 0; first < count; first += each)
            if (!paint(painter, plot_part(painter->arena, plot, axis, first, each))) return false;
        return true;
    }
    return paint_whole(painter, plot);
}

static GArray *paint_panels(Painter painter, const Plot *plot) {
    painter.svgs = arena_array(painter.arena, sizeof(char *));
    for (int at = 0; at < plot_count(plot, AXIS_PANEL); at++) {
        Plot *panel = plot_part(painter.arena, plot, AXIS_PANEL, at, 1);
        if (figure_has_own_scales(plot)) plot_measure(panel);
        if (!paint(&painter, panel)) return NULL;
    }
    return painter.svgs;
}

const Figure *figure_draw(Arena *arena, const Plot *plot, Plotter *plotter, int *pictures, GError **error) {
    int places = plot_count(plot, AXIS_X);
    bool small = plot_count(plot, AXIS_PANEL) > 1 &&
                 (plot_count(plot, AXIS_PANEL) > 6 ||
                  (places <= MOST_PLACES_IN_A_SMALL_PANEL && places <= room_along(arena, plot, AXIS_X, NARROW_CANVAS)));
    Figure *figure = arena_zeros(arena, Figure, 1);
    figure->narrow = paint_panels((Painter){arena, NARROW_CANVAS, small, NULL, plotter, pictures, error}, plot);
    if (figure->narrow && !small)
        figure->wide = paint_panels((Painter){arena, WIDE_CANVAS, false, NULL, plotter, pictures, error}, plot);
    return *error ? NULL : figure;
}
