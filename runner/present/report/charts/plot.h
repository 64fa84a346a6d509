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

// The different values of a column.
typedef struct {
    GArray *texts, *numbers;
    GHashTable *places; // by text, plus 1
    bool numeric;
    Extent extent; // of the numbers
} Categories;

// The columns that tell marks apart.
typedef enum { AXIS_X, AXIS_SERIES, AXIS_PANEL, AXIS_COUNT } PlotAxis;

// A query's column `method` tells simulated rows from exact ones, which then share a mark.
typedef struct {
    int places[AXIS_COUNT];
    double y, low, high, exact, baseline; // NAN where absent
    const char *cell;
    double cell_real; // NAN unless the cell is one
    guint order;      // in the query
} Mark;

typedef struct {
    const Section *section;
    Categories axes[AXIS_COUNT];
    Categories outcomes; // of a heatmap whose `y` is text; a mark's value is then a place among these
    Categories letters;  // for each outcome, to write where its name has no room
    int featured;        // the line that stands out, as a place among the series; or -1
    GArray *marks;
    bool has_methods, any_simulated, any_exact, any_interval;
    Extent values, baselines;
    Extent reach;       // of the values, intervals and baselines together
    double widest_half; // of the intervals
    bool logarithmic;

    // Of the query.
    bool reads_strategies;
    int64_t rows, left_out, thinned, repeated, blank, outside; // the last are those beyond y_range
    bool rows_unread;                                          // it has more rows than were counted
} Plot;

// Finds the columns that the section names; -1 for those that it does not. Errors name the column.
bool plot_columns(const Section *section, const Cursor *cursor, int *columns, GError **error);

// It may rewind the cursor.
Plot *plot_read(Arena *arena, const Section *section, Cursor *cursor, GError **error);

static inline const Mark *plot_mark(const Plot *plot, guint at) { return &g_array_index(plot->marks, Mark, at); }
static inline int plot_count(const Plot *plot, PlotAxis axis) { return (int)plot->axes[axis].texts->len; }

static inline bool plot_has_values(const Plot *plot) { return plot->any_simulated || plot->any_exact; }

// The simulated value, or else the exact one.
static inline double mark_value(const Mark *mark) { return isnan(mark->y) ? mark->exact : mark->y; }

// The usual digits for its values, or more if they would all print alike and differ by more than chance.
int plot_digits(const Plot *plot, int usual);

// A query's rows are counted up to this many.
enum { MOST_COUNTED_ROWS = 10000000 };

enum { MOST_NUMBERS = 200 }; // in the table under a chart, which has those of the first rows

enum { CELL_DIGITS = 3 }; // of a real on a mark, usually

// arrange.c

Categories categories_new(Arena *arena);
int category_place(const Categories *categories, const char *text);                        // the next free one if new
int category_enter(Arena *arena, Categories *categories, const char *text, double number); // NAN for no number

static inline int category_count(const Categories *categories) { return (int)categories->texts->len; }
static inline const char *category_text(const Categories *categories, int at) {
    return g_array_index(categories->texts, char *, at);
}
static inline const char *const *category_texts(const Categories *categories) { // ends with NULL
    return (const char *const *)(void *)categories->texts->data;
}
static inline double category_number(const Categories *categories, int at) {
    return g_array_index(categories->numbers, double, at);
}

// Puts a plot's categories and marks in the order in which they are shown, and sets `letters` and `featured`.
void plot_arrange(Arena *arena, Plot *plot);

// Whether a text has the name as a word of its own.
bool mentions(const char *text, const char *name);

// The marks at `count` places along an axis, from `first`. It keeps the scale of the whole and the colours of its
// lines.
Plot *plot_part(Arena *arena, const Plot *plot, PlotAxis axis, int first, int count);

// Fits the plot's scale to its own marks.
void plot_measure(Plot *plot);

// scale.c: numbers along an axis or a bar of colours.
typedef struct {
    Extent extent; // it may run backwards
    bool logarithmic;
} Scale;

// Where a value lies on the scale: 0 at its start, and 1 at its end.
double scale_share(const Scale *scale, double value);

enum { MOST_TICS = 16 };

typedef struct {
    int count;
    double values[MOST_TICS];
    Digits labels[MOST_TICS]; // with enough digits to tell neighbours apart
    int pixels;               // of the widest label
} Tics;

// Round numbers, about this many at most. `whole` keeps them to whole numbers.
Tics scale_tics(const Scale *scale, int most, bool whole);

// As many as fit side by side.
Tics scale_tics_across(const Scale *scale, int pixels, bool whole);
