// Picks the points to draw of lines that have too many. The axis across is cut into equal stretches, and a line keeps
// its ends, and its highest and lowest point in each stretch. Those are narrower than a pixel unless the lines are
// many, so no peak is lost and the picture is that of all the points.
#pragma once

#include "runner/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Thinning Thinning;

// It keeps at most `room` points, among them the `first` that it is given.
Thinning *thinning_new(Arena *arena, guint room, guint first);

// Each is false once thinning cannot help: x is not a number, or the lines are too many. After the last point, settle.
bool thinning_add(Thinning *thinning, uint64_t line, double x, double y);
bool thinning_settle(Thinning *thinning);

bool thinning_keeps(const Thinning *thinning, uint64_t line, double x);
