#include "runner/table/grid.h"

#include "runner/base/items.h"

static Window window_of(const Shape *shape) {
    Items items = shape->items.count ? shape->items : (Items){NO_ITEM, 1};
    Items items2 = shape->items2.count ? shape->items2 : (Items){NO_ITEM, 1};
    return (Window){(uint64_t)items.first, (uint64_t)items.count, (uint64_t)items2.first, (uint64_t)items2.count, 0};
}

void grid_init(Grid *grid, const Plan *plan, bool with_differences) {
    int metrics = metric_count(plan->game->metrics);
    *grid = (Grid){.metrics = metrics, .windows = g_new0(Window, (size_t)SERIES_KINDS * metrics)};
    for (int number = 0; number < SERIES_KINDS * metrics; number++) {
        SeriesKind kind = (SeriesKind)(number / metrics);
        bool counted = kind == SERIES_METRIC || (kind == SERIES_DIFFERENCE && with_differences);
        Window *window = &grid->windows[number];
        if (counted && series_is_simulated(plan, number)) *window = window_of(&plan->shapes[number % metrics]);
        window->start = grid->expected;
        grid->expected += window->count * window->count2;
    }
}

void grid_clear(Grid *grid) {
    g_free(grid->windows);
    grid_forget_others(grid);
}

// The key's bucket, or the free one where it belongs.
static inline uint32_t *bucket_of(const Grid *grid, Key key) {
    for (size_t at = key_hash(key);; at++) {
        uint32_t *bucket = &grid->buckets[at & (grid->bucket_count - 1)];
        if (!*bucket || key_equal(grid->others[*bucket - 1], key)) return bucket;
    }
}

// A probe that goes on costs far more than a bucket.
static size_t room_of(const Grid *grid) { return grid->bucket_count / 4; }

static G_GNUC_NO_INLINE void grow(Grid *grid) {
    grid->bucket_count = MAX(2 * grid->bucket_count, 256);
    grid->others = g_renew(Key, grid->others, room_of(grid));
    g_free(grid->buckets);
    grid->buckets = g_new0(uint32_t, grid->bucket_count);
    for (uint32_t place = 1; place <= grid->other_count; place++) *bucket_of(grid, grid->others[place - 1]) = place;
}

size_t grid_other_slot(Grid *grid, int64_t series, int64_t item, int64_t item2) {
    Key key = {series, item, item2};
    if (G_UNLIKELY(grid->other_count == room_of(grid))) grow(grid);
    uint32_t *bucket = bucket_of(grid, key);
    if (!*bucket) {
        grid->others[grid->other_count++] = key;
        *bucket = (uint32_t)grid->other_count;
    }
    grid->likely = *bucket;
    return grid->expected + *bucket - 1;
}

void grid_forget_others(Grid *grid) {
    g_clear_pointer(&grid->others, g_free);
    g_clear_pointer(&grid->buckets, g_free);
    grid->other_count = grid->bucket_count = 0;
}

size_t grid_find(const Grid *grid, Key key) {
    size_t slot = grid_expected_slot(grid, key);
    if (slot != NO_SLOT || grid->other_count == 0) return slot;
    uint32_t place = *bucket_of(grid, key);
    return place ? grid->expected + place - 1 : NO_SLOT;
}

Key grid_key(const Grid *grid, size_t slot) {
    if (slot >= grid->expected) return grid->others[slot - grid->expected];
    const Window *window = grid->windows;
    while (slot >= window->start + window->count * window->count2) window++;
    uint64_t nth = slot - window->start;
    return (Key){window - grid->windows, (int64_t)(window->first + nth / window->count2),
                 (int64_t)(window->first2 + nth % window->count2)};
}

guint keys_seek(const Key *first, size_t stride, guint from, guint to, Key key) {
    while (from < to) {
        guint middle = from + (to - from) / 2;
        if (key_compare(G_STRUCT_MEMBER_P(first, middle * stride), &key) < 0)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

int key_compare(const Key *a, const Key *b) {
    if (a->series != b->series) return a->series < b->series ? -1 : 1;
    return a->item != b->item ? item_compare(a->item, b->item) : item_compare(a->item2, b->item2);
}
