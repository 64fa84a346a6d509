// The runs of one experiment, and their rows, for holding one run against another. The arena owns the lists.
#pragma once

#include "runner/base/arena.h"
#include "runner/store/runs.h"

typedef struct {
    int64_t id;
    const char *started, *status;
    bool is_finished;
} PastRun;

// Of PastRun, the oldest first.
GArray *store_history(Store *store, Arena *arena, const char *experiment);

// The experiment that was last run from a file of this name, in any folder; or NULL.
const char *store_experiment_of_file(Store *store, Arena *arena, const char *file);

typedef struct {
    int point;
    const char *label;
    const char **values; // of the settings that were asked for, as JSON
} StoredPoint;

// Of StoredPoint. The settings end with NULL.
GArray *store_points(Store *store, Arena *arena, int64_t run, const char *const *settings);

typedef struct {
    Row row;
    const char *metric, *kinds[2]; // what its items are, such as "seat"; or NULL
    bool is_added;                 // so an item that has no row is 0. False too where the store is too old to say.
} StoredRow;

// Of StoredRow: for each series of a point, its exact rows if they are wanted, or else its simulated ones. They are in
// the order of keys.
GArray *store_point_rows(Store *store, Arena *arena, int64_t run, int point, bool with_exact);
bool store_point_has_simulated_rows(Store *store, int64_t run, int point);

// Whether both runs have bots that practised, and not all with the same outcome.
bool store_practices_differ(Store *store, int64_t run, int64_t other);

// The metrics that one run declares and the other does not.
GStrv store_metrics_beyond(Store *store, int64_t run, int64_t other);
