// Writes a gnuplot script and runs it. Users' text never enters the script: a placeholder of the same width stands in
// for it, and is replaced in the SVG.
#pragma once

#include "runner/base/arena.h"
#include "runner/base/error.h"

enum { CHART_WIDTH = 580, FONT_SIZE = 14, CHARACTER_WIDTH = 8 };

typedef struct {
    Arena *arena;
    GString *script, *layers;
    GPtrArray *texts;
    int width, height;
    int blocks;
} Drawing;

Drawing *drawing_new(Arena *arena);

// A line of the script.
void drawing_set(Drawing *drawing, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A quoted string for the script. Text wider than `most` columns is cut short.
const char *drawing_text(Drawing *drawing, const char *text, int most);

// Starts a block of data, whose rows follow through drawing_set. drawing_layer ends it, and plots it in this style.
void drawing_data(Drawing *drawing);
void drawing_layer(Drawing *drawing, const char *format, ...) G_GNUC_PRINTF(2, 3);

// An <svg> element. Its ids start with the number, so that charts can share a page.
const char *drawing_render(Drawing *drawing, int number, GError **error);
