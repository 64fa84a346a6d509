#include "runner/engine/grid.h"

#include "runner/base/items.h"

static Window window_of(const Shape *shape) {
    Items items = shape->items.count ? shape->items : (Items){NO_ITEM, 1};
    Items items2 = shape->items2.count ? shape->items2 : (Items){NO_ITEM, 1};
    return (Window){(uint64_t)items.first, (uint64_t)items.count, (uint64_t)items2.first, (uint64_t)items2.count, 0};
}

void grid_init(Grid *grid, const Plan *plan, bool with_differences) {
    int metrics = metric_count(plan->game->metrics);
    *grid =
        (Grid){.metrics = metrics, .windows = g_new0(Window, (size_t)SERIES_KINDS * metrics), .others = interner_new()};
    for (int number = 0; number < SERIES_KINDS * metrics; number++) {
        Series series = series_at(plan->game, number);
        bool counted = series.kind == SERIES_METRIC || (series.kind == SERIES_DIFFERENCE && with_differences);
        Window *window = &grid->windows[number];
        if (counted && series_is_simulated(plan, number)) *window = window_of(&plan->shapes[series.metric]);
        window->start = grid->expected;
        grid->expected += window->count * window->count2;
    }
}

void grid_clear(Grid *grid) {
    g_free(grid->windows);
    interner_free(grid->others);
}

size_t grid_other_slot(Grid *grid, Key key) { return grid->expected + interner_number(grid->others, &key, sizeof key); }

size_t grid_size(const Grid *grid) { return grid->expected + interner_count(grid->others); }

Key grid_key(const Grid *grid, size_t slot) {
    if (slot >= grid->expected) return *(const Key *)interner_bytes(grid->others, (int)(slot - grid->expected), NULL);
    const Window *window = grid->windows;
    while (slot >= window->start + window->count * window->count2) window++;
    uint64_t nth = slot - window->start;
    return (Key){window - grid->windows, (int64_t)(window->first + nth / window->count2),
                 (int64_t)(window->first2 + nth % window->count2)};
}

int key_compare(const Key *a, const Key *b) {
    if (a->series != b->series) return a->series < b->series ? -1 : 1;
    return a->item != b->item ? item_compare(a->item, b->item) : item_compare(a->item2, b->item2);
}
