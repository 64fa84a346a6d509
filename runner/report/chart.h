// Draws a plot.
#pragma once

#include "runner/report/gnuplot.h"
#include "runner/report/plot.h"

// For lines, bars and scatters. Returns a remark on how to read the chart, or NULL.
const char *draw_chart(Drawing *drawing, const Plot *plot);
void draw_heatmap(Drawing *drawing, const Plot *plot);

// The rest is shared by the two.

enum { LONGEST_LABEL = 32, LONGEST_TITLE = 56 };
#define INK "'#1c2430'"
#define SOFT "'#566072'"

int widest_category(const Categories *categories); // in columns, once cut short

// Labels every Nth category along an axis, 'x' or 'y', where they stand at 0, 1, 2, ...
void set_category_tics(Drawing *drawing, char axis, const Categories *categories, int every, const char *style);

// 1, 2 or 5 times a power of ten, giving at most this many tics.
double tic_step(double span, int tics);

// Tics this far apart along "x", "y" or "cb", with enough digits to tell neighbours apart.
void set_number_tics(Drawing *drawing, const char *axis, Extent extent, double step, int usual_digits);

// A shade from 0 to 1 of a scale that goes evenly from dark to light, for any colour vision.
uint32_t ordered_colour(double shade);

// A shade of a scale given by evenly spaced colours.
uint32_t blend_colours(const uint32_t *stops, int count, double shade);
