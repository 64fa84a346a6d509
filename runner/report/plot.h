// What a chart shows, gathered from its query.
#pragma once

#include "runner/base/arena.h"
#include "runner/base/section.h"
#include "runner/store/query.h"

typedef struct {
    double from, to;
} Extent;

#define NO_EXTENT ((Extent){INFINITY, -INFINITY})

// Passes over NAN.
static inline void extent_include(Extent *extent, double value) {
    *extent = (Extent){fmin(extent->from, value), fmax(extent->to, value)};
}

// The values of `x` or `series`, in the order of the query.
typedef struct {
    GArray *texts, *numbers;
    GHashTable *places; // by text, plus 1
    bool numeric;
    Extent extent; // of the numbers
} Categories;

// A query's column `method` tells simulated rows from exact ones, which then share a mark.
typedef struct {
    int x, series;
    double y, low, high, exact; // NAN where absent
    const char *cell;
    double cell_real; // NAN unless the cell is one
} Mark;

typedef struct {
    const Section *section;
    Categories x, series;
    GArray *marks;
    bool any_simulated, any_exact, any_interval;
    Extent values;
    double widest_half;                               // of the intervals
    int64_t rows, left_out, repeated, blank, outside; // the last are those beyond y_range
    bool rows_unread;                                 // the query has more rows than were counted
} Plot;

// Finds the columns that the section names; -1 for those that it does not. Errors name the column.
bool plot_columns(const Section *section, const Cursor *cursor, int *columns, GError **error);

Plot *plot_read(Arena *arena, const Section *section, Cursor *cursor, GError **error);

static inline const Mark *plot_mark(const Plot *plot, guint at) { return &g_array_index(plot->marks, Mark, at); }
static inline int category_count(const Categories *categories) { return (int)categories->texts->len; }
static inline const char *category_text(const Categories *categories, int at) {
    return g_array_index(categories->texts, char *, at);
}
static inline double category_number(const Categories *categories, int at) {
    return g_array_index(categories->numbers, double, at);
}

// The simulated value, or else the exact one.
double mark_value(const Mark *mark);

// The usual digits for its values, or more if they would all print alike and differ by more than chance.
int plot_digits(const Plot *plot, int usual);

// A query's rows are counted up to this many.
enum { MOST_COUNTED_ROWS = 10000000 };

enum { CELL_DIGITS = 3 }; // of a real on a mark, usually
