// What a game measures. A metric's value is its mean over trials.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_ITEM INT64_MIN

typedef enum {
    METRIC_COUNT,  // a whole number in each trial
    METRIC_CHANCE, // 0 or 1 in each trial
    METRIC_SHARE,  // a chance that can be split, such as a shared win
    METRIC_REAL,
    METRIC_FACT, // only the solver reports it
} MetricKind;

// Tables of these end with a row that has no name.
typedef struct {
    const char *name;
    const char *help;
    MetricKind kind;
    const char *item, *item2; // what the items are, such as "seat"; NULL for none
    bool open;                // its items have no fixed end, and get a row only where they came up
    bool is_internal;         // the runner counts something else with it, and users never see it
    bool looks_observed;      // by its script's text; so where nothing came to it, it has no value and is not 0
    bool needs_trials;        // the runner counts it at a real table, so no solver gives it
    bool looks_added;         // its script's text names it in a call of t:add
} Metric;

#define WIN_METRIC                                                                                                     \
    { .name = "win", .help = "Share of the games won", .kind = METRIC_SHARE, .item = "seat" }

// The items first, first + 1, ... For an open metric these are the likely ones; others still work, more slowly.
typedef struct {
    int64_t first, count;
} Items;

// A metric at one point.
typedef struct {
    Items items, items2;
    // One trial's value lies in this range, on which the checks of simulated values rest. Chances and shares start
    // as 0 to 1, the rest as unbounded. Where there is no hard bound, give one that a trial passes with a chance
    // below 1e-25.
    double least, most;
    bool absent; // it has no meaning here, like `lead` for one player
} Shape;

static inline bool metric_is_chance(const Metric *metric) {
    return metric->kind == METRIC_CHANCE || metric->kind == METRIC_SHARE;
}

static inline int metric_count(const Metric *table) {
    int count = 1; // every game has one
    while (table[count].name) count++;
    return count;
}
