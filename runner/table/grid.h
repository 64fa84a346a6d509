// Gives each series and item a slot. The items that a plan expects are found by arithmetic, and others by hashing.
#pragma once

#include "runner/table/series.h"

typedef struct {
    int64_t series;
    int64_t item, item2;
} Key;

static inline bool key_equal(Key a, Key b) { return a.series == b.series && a.item == b.item && a.item2 == b.item2; }

typedef struct {
    uint64_t first, count, first2, count2;
    size_t start;
} Window;

typedef struct {
    int metrics;
    Window *windows; // by series
    size_t expected; // slots in the windows; the others follow them
    // Trials look these up all the time, so they have a hash table of their own, with linear probing.
    Key *others;       // in the order of their slots, with room for a quarter as many as there are buckets
    uint32_t *buckets; // each a place in `others`, from 1, or 0
    size_t other_count, bucket_count;
    size_t likely; // the place after the last that was looked up, since keys tend to come in the same order again
} Grid;

// Grids of one plan give an expected item of a metric the same slot.
void grid_init(Grid *grid, const Plan *plan, bool with_differences);
void grid_clear(Grid *grid);

size_t grid_other_slot(Grid *grid, int64_t series, int64_t item, int64_t item2);
void grid_forget_others(Grid *grid); // their slots go to the next that come up

#define NO_SLOT SIZE_MAX

static inline size_t grid_expected_slot(const Grid *grid, Key key) {
    const Window *window = &grid->windows[key.series];
    uint64_t row = (uint64_t)key.item - window->first, column = (uint64_t)key.item2 - window->first2;
    return G_LIKELY(row < window->count && column < window->count2) ? window->start + row * window->count2 + column
                                                                    : NO_SLOT;
}

// A key that is new gets the next slot from grid_slot, and NO_SLOT from grid_find.
static inline size_t grid_slot(Grid *grid, Key key) {
    size_t slot = grid_expected_slot(grid, key);
    if (G_LIKELY(slot != NO_SLOT)) return slot;
    if (grid->likely < grid->other_count && key_equal(grid->others[grid->likely], key))
        return grid->expected + grid->likely++;
    return grid_other_slot(grid, key.series, key.item, key.item2);
}
size_t grid_find(const Grid *grid, Key key);

static inline size_t grid_size(const Grid *grid) { return grid->expected + grid->other_count; }
Key grid_key(const Grid *grid, size_t slot);

static inline Key key_as(const Grid *grid, Key key, SeriesKind kind) {
    return (Key){series_as(grid->metrics, key.series, kind), key.item, key.item2};
}

static inline uint64_t key_hash(Key key) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = (uint64_t)key.series * odd + (uint64_t)key.item;
    hash = (hash ^ hash >> 32) * odd + (uint64_t)key.item2;
    hash = (hash ^ hash >> 32) * odd;
    return hash ^ hash >> 32;
}

int key_compare(const Key *a, const Key *b);

// Among sorted keys that lie `stride` bytes apart, the first place from `from` to `to` whose key is not below this one.
guint keys_seek(const Key *first, size_t stride, guint from, guint to, Key key);
