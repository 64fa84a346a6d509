// Gives each series and item a slot. The items that a plan expects are found by arithmetic, and others by hashing.
#pragma once

#include "games/core/interner.h"
#include "runner/engine/series.h"

typedef struct {
    int64_t series;
    int64_t item, item2;
} Key;

typedef struct {
    uint64_t first, count, first2, count2;
    size_t start;
} Window;

typedef struct {
    int metrics;
    Window *windows;  // by series
    size_t expected;  // slots in the windows; the others follow them
    Interner *others; // of Key
} Grid;

// Grids of one plan give an expected item of a metric the same slot.
void grid_init(Grid *grid, const Plan *plan, bool with_differences);
void grid_clear(Grid *grid);

size_t grid_other_slot(Grid *grid, Key key);

static inline size_t grid_slot(Grid *grid, Key key) {
    const Window *window = &grid->windows[key.series];
    uint64_t row = (uint64_t)key.item - window->first, column = (uint64_t)key.item2 - window->first2;
    if (G_LIKELY(row < window->count && column < window->count2)) return window->start + row * window->count2 + column;
    return grid_other_slot(grid, key);
}

size_t grid_size(const Grid *grid);
Key grid_key(const Grid *grid, size_t slot);

int key_compare(const Key *a, const Key *b);
