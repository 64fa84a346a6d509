// The rows of results that one method gave for one point.
#pragma once

#include "runner/engine/grid.h"

typedef struct {
    Key key; // its series is a metric or a distribution
    double value;
    double low, high, error; // NAN where one trial says nothing of the spread
    int64_t trials;          // 0 in an exact row; in a kept row, the trial's number
    const char *fraction;
} Row;

// What a solver has to say of a series.
typedef struct {
    char *reason;       // why it has no exact value
    double least, most; // a range for one trial's value, where the solver found one
} Remark;

typedef struct {
    GArray *rows; // by ascending key; kept rows first by trial
    GStringChunk *fractions;
    int series_count;
    Remark *remarks;
    char *fault; // the solver found the game itself to be broken
} Sheet;

Sheet *sheet_new(const Game *game);
Sheet *sheet_share(Sheet *sheet); // it lasts until each holder has freed it
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

static inline Row *sheet_row(const Sheet *sheet, guint at) { return &g_array_index(sheet->rows, Row, at); }

// Sorts the rows from this one on.
void sheet_sort(Sheet *sheet, guint from);

// The place of the first row whose key is not below this one.
guint sheet_seek(const Sheet *sheet, Key key);
const Row *sheet_find(const Sheet *sheet, Key key); // or NULL
bool sheet_has_series(const Sheet *sheet, int series);

// Adds a copy of the row for each item of the metric that has none among the sorted rows from `from` to `to`. An open
// metric has no such items, but one that takes no items and never came up gets its one row.
void sheet_fill(Sheet *sheet, guint from, guint to, const Plan *plan, Row zero);

// Such as "win" or "turns.distribution", and with its items "win(2)".
char *series_name(const Game *game, int series);
char *key_name(const Game *game, Key key);
