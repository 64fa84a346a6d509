// Draws lines, bars or a scatter on one canvas. chart_frame.c lays it out and writes its text, and chart.c has gnuplot
// draw the marks.
#pragma once

#include "runner/base/error.h"
#include "runner/present/report/charts/canvas.h"
#include "runner/present/report/charts/plot.h"
#include "runner/present/report/charts/plotter.h"

// How many places along x fit on one picture of this width.
int chart_room(Arena *arena, const Plot *plot, int width);

// `number` is the picture's own on its page.
bool chart_draw(Canvas *canvas, const Plot *plot, bool small, Plotter *plotter, int number, GError **error);

// The scale of the values.
Scale chart_scale(const Plot *plot);

// The rest is shared by those files.

typedef struct {
    Canvas *canvas;
    const Plot *plot;
    bool bars;
    bool named;    // x is a row of categories at 0, 1, 2, ...
    bool sideways; // bars run to the right, because their names would not fit beneath them
    double slot;   // the room between neighbours on x
    Scale x, y;    // x goes down where the bars are sideways
    Tics x_tics, y_tics;
    int left, right, top, bottom; // of the marks' area
} Chart;

// Writes all around the marks' area, after which the canvas has its full height.
Chart chart_frame(Canvas *canvas, const Plot *plot, bool small);

uint32_t chart_colour(const Plot *plot, int series);
static inline bool is_background(const Plot *plot, int series) {
    return plot->featured >= 0 && series != plot->featured;
}
static inline Swatch chart_shape(int series) { return (Swatch)(series % SWATCH_BOX); }

// line_names.c: the names beside the lines, where one stands out. They take this many pixels, right of the marks.
int line_names_room(const Chart *chart);
void line_names_write(const Chart *chart);

// gnuplot.c: writes a gnuplot script, runs it, and puts what it drew on a canvas. The script holds numbers and no
// users' text. page.css changes these on a dark page.
#define INK "'#1c2430'"
#define GRID "'#e6e9ef'"

typedef struct {
    GString *script, *layers;
    int blocks;
} Gnuplot;

Gnuplot gnuplot_new(Arena *arena);

// A line of the script.
void gnuplot_line(Gnuplot *gnuplot, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Starts a block of data, whose rows follow through gnuplot_row. gnuplot_layer ends it, and plots it in this style.
void gnuplot_data(Gnuplot *gnuplot);
void gnuplot_row(Gnuplot *gnuplot, const double *numbers, int count);
void gnuplot_layer(Gnuplot *gnuplot, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Draws over the whole canvas. Ids start with the number, so that pictures can share a page.
bool gnuplot_draw(const Gnuplot *gnuplot, Canvas *canvas, Plotter *plotter, int number, GError **error);
