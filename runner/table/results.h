// The rows of results that one method gave for one point.
#pragma once

#include "runner/table/grid.h"

typedef enum {
    ROW_EXACT,
    ROW_SIMULATED,
    ROW_KEPT, // one trial's value
} RowKind;

typedef struct {
    RowKind kind;
    Key key; // its series is a metric or a distribution
    double value;
    double low, high, error; // NAN where one trial says nothing of the spread
    union {
        int64_t trials; // of a simulated row
        int64_t trial;  // of a kept row, from 1
    };
    const char *fraction;
    // Of a simulated mean over observations; else 0. The store does not keep these.
    struct {
        double count;
        double independent; // what they are worth if those of one trial always agree
    } observations;
} Row;

// What a solver has to say of a series.
typedef struct {
    char *reason;       // why it has no exact value
    double least, most; // a range for one trial's value, where the solver found one
} SeriesNote;

// An action at a decision of a solved seat. The texts here and below are JSON.
typedef struct {
    int seat;
    const char *view, *history, *action;
    double chance, value, reached;
} StrategyRow;

typedef struct {
    int seat;
    const char *view, *chose, *best;
    double loss, per_game;
} MistakeRow;

// What a reader must know about a result set. A run tells one caveat of each topic: that with the most weight.
typedef struct {
    enum { CAVEAT_NOTE, CAVEAT_WARNING } kind;
    const char *topic;
    double weight;
    const char *text;
} Caveat;

typedef struct {
    GArray *rows;        // by ascending key; kept rows first by trial
    GStringChunk *texts; // all that it holds, but for the notes
    int series_count;    // that have a note
    SeriesNote *notes;
    char *fault; // the solver found the game itself to be broken
    GArray *caveats;
    GArray *strategies, *mistakes; // the store keeps these, but does not give them back
} ResultSet;

ResultSet *results_new(const Game *game);
ResultSet *results_share(ResultSet *results); // it lasts until each holder has freed it
void results_free(ResultSet *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultSet, results_free)

static inline Row *results_row(const ResultSet *results, guint at) { return &g_array_index(results->rows, Row, at); }

// Copies the caveat, and gives it this text.
void results_add_caveat(ResultSet *results, Caveat caveat, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Sorts the rows from this one on.
void results_sort(ResultSet *results, guint from);

// The place of the first row whose key is not below this one.
guint results_seek(const ResultSet *results, Key key);
const Row *results_find(const ResultSet *results, Key key); // or NULL
bool results_has_series(const ResultSet *results, int series);

// How the rules used a metric. It is kept as the range of SERIES_COUNT: 0 to 0 for no use, up to the most observations
// that a trial can have for one that is observed, and no range at all for one that is added to.
MetricUse results_use(const ResultSet *results, int metric);
double results_most_observations(const ResultSet *results, int metric);
void results_note_observations(ResultSet *results, int metric, double most); // INFINITY where that is not known

// The range of the values that a metric can really have, where a solver found one. The note of the metric itself may
// be a far bound on a loop, so this is kept as that of its distribution.
SeriesNote *results_values(const ResultSet *results, int metric);

// Adds a copy of the row for each item of the metric that has none among the sorted rows from `from` to `to`. An open
// metric has no such items, but one that takes no items and never came up gets its one row.
void results_fill(ResultSet *results, guint from, guint to, const Plan *plan, Row zero);

// A series with its items, such as "win(2)".
char *key_name(const Game *game, Key key);

// The same for a reader who does not write conditions, such as "win (seat 2)".
char *key_in_words(const Game *game, Key key);
char *name_with_items(const char *name, const char *const kinds[2], Key key);
