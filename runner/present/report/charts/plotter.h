// One gnuplot process that draws many pictures, since starting it takes far longer than drawing one.
#pragma once

#include "runner/base/arena.h"
#include "runner/base/error.h"

typedef struct Plotter Plotter;

// The process starts with the first picture, and ends with the arena.
Plotter *plotter_new(Arena *arena);

// The SVG that a script draws. No script sees the settings of another. After an error, the plotter is of no more use.
char *plotter_run(Plotter *plotter, const char *script, GError **error);
