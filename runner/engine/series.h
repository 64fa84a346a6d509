// A series is a metric, or something that is counted beside it. Each metric has one series of every kind.
//
// A series has the number kind × the game's metrics + metric. Stores keep these numbers, so a new kind goes last.
#pragma once

#include "games/game.h"

typedef enum {
    SERIES_METRIC,
    SERIES_DISTRIBUTION, // how often the metric came to each value, which stands in item2
    SERIES_DIFFERENCE,   // the metric less the baseline's, on the same deal
    SERIES_KINDS,
    // The kinds before this one have rows under their own name. The rest are only tallied.
    REPORTED_KINDS = SERIES_DIFFERENCE,
} SeriesKind;

typedef struct {
    SeriesKind kind;
    int metric;
    const Metric *about; // that metric
    bool is_chance;      // one trial's value lies from 0 to 1
    bool open;           // an item has a row only where it came up
    const char *item2;   // what its second items are; NULL for none
} Series;

Series series_at(const Game *game, int64_t number);

// For the path that every trial takes, where the count of metrics is at hand.
static inline int series_among(int metrics, SeriesKind kind, int metric) { return (int)kind * metrics + metric; }

static inline int series_of(const Game *game, SeriesKind kind, int metric) {
    return series_among(metric_count(game->metrics), kind, metric);
}

// How many series have rows. They come first, and a list that is "by series" has this length.
static inline int series_reported(const Game *game) { return series_of(game, REPORTED_KINDS, 0); }

// Whether a list by series marks one of this kind.
bool series_any_marked(const Game *game, const bool *marked, SeriesKind kind);

// Whether trials give the series a value at this point.
bool series_is_simulated(const Plan *plan, int64_t number);

char *series_name(const Game *game, int64_t number); // such as "win" or "turns.distribution"
char *series_help(const Game *game, int64_t number);
