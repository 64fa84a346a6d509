// A plot as the pictures that show it.
#pragma once

#include "runner/present/report/charts/canvas.h"
#include "runner/present/report/charts/plot.h"
#include "runner/present/report/charts/plotter.h"
#include "runner/present/report/page.h"

// `pictures` counts those that the page has drawn, and is moved on. NULL on error.
const Figure *figure_draw(Arena *arena, const Plot *plot, Plotter *plotter, int *pictures, GError **error);

// Panels share a scale, unless each is held against a baseline of its own.
bool figure_has_own_scales(const Plot *plot);

// heatmap.c: draws a heatmap on one canvas: `x` across, `series` down, and a colour for each value.
// How many columns (AXIS_X) or rows (AXIS_SERIES) fit on one picture of this width.
int heatmap_room(Arena *arena, const Plot *plot, PlotAxis axis, int width);

void heatmap_draw(Canvas *canvas, const Plot *plot);

// Whether the section has a `cell`, and few enough cells to write it in each.
bool heatmap_writes_cells(const Plot *plot);
