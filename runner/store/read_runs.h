// Reads back what the store kept of runs, for reports and merges.
#pragma once

#include "runner/store/store.h"

typedef struct {
    int64_t id;
    const char *name, *description, *game, *method, *version, *file, *source;
    const char *view;             // the name of its experiment's view
    const char *const *arguments; // ends with NULL
    int64_t seed, passed, missed, unchecked;
    int64_t points, labels; // how many of each
    bool tournament, can_be_won, has_strategies, has_mistakes;
    GArray *scripts;  // of Script
    GArray *sections; // of Section
    GArray *findings; // of Finding
} StoredRun;

static inline bool run_simulates(const StoredRun *run) { return g_strcmp0(run->method, "exact") != 0; }
static inline bool run_solves(const StoredRun *run) { return g_strcmp0(run->method, "simulate") != 0; }

// The arena owns the result.
const StoredRun *store_read_run(Store *store, Arena *arena, int64_t id);

typedef struct {
    int64_t run;
    const char *name;
} Listed;

// Of Listed: the latest finished run of each experiment, by name.
GArray *store_list_finished(Store *store, Arena *arena);

// The experiments that have any run, by name. Ends with NULL.
const char *const *store_list_names(Store *store, Arena *arena);

// Those whose latest run has not finished, so that the views show an older one or none. Ends with NULL.
const char *const *store_list_unfinished(Store *store, Arena *arena);

// Whether the views show this run.
bool store_shows_run(Store *store, int64_t run);

typedef enum { SETTING_NUMBER, SETTING_FLAG, SETTING_OTHER } SettingType;
SettingType store_setting_type(Store *store, int64_t run, const char *name);

// Gives a scratch store an empty table for each view and table of another store that it lacks.
void store_mimic(Store *scratch, Store *other);
