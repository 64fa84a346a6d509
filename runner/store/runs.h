// Writes runs. Those that change the store go between store_begin and store_commit.
#pragma once

#include "runner/experiment/experiment.h"
#include "runner/store/work.h"

// Numbered as in the schema.
typedef enum {
    RESULTS_SIMULATED,
    RESULTS_EXACT,
    RESULTS_SIMULATED_DIFFERENCE,
    RESULTS_EXACT_DIFFERENCE,
    RESULTS_KEPT,
    RESULT_ROLES
} ResultRole;

typedef enum { STATUS_RUNNING, STATUS_INTERRUPTED, STATUS_PARTIAL, STATUS_FAILED, STATUS_FINISHED } Status;

typedef enum { FINDING_NOTE, FINDING_WARNING, FINDING_MISS, FINDING_FAILURE } FindingKind;

extern const char *const finding_kinds[];

typedef struct {
    FindingKind kind;
    int point; // for their order
    const char *text;
} Finding;

typedef struct {
    int index, count; // the index counts from 1; a count of 0 is the whole run
} Shard;

// How a run stands to the other runs of its experiment.
typedef struct {
    Shard shard;
    int64_t moment;   // the views show the finished run whose moment is latest
    Hash fingerprint; // runs with the same one are tries or shards of the same work
} Origin;

// A point that `find` ranks.
typedef struct {
    int point;
    bool tied; // it cannot be told from the first
    Row row;
} Place;

typedef struct {
    GArray *places;           // of Place, the best first
    const char *measure;      // such as "win (seat 1)"
    double target;            // NAN unless it is to come near one
    const char *title, *text; // the answer in words
    const char *across;       // a JSON list of names
    bool searched;
} Ranking;

typedef struct {
    Status status;
    double seconds;
    const char *engine;
    int64_t passed, missed, unchecked;
    GArray *findings;
    Ranking *ranking;         // of a finished run with `find`
    const GPtrArray *courses; // of PracticeCourse, all taken; or NULL
} RunSummary;

// Fails if the store gives this name, in any letter case, to something else.
bool store_accepts_name(Store *store, const char *name, const char *origin, GError **error);

// Of a run that starts now.
Origin store_new_origin(Store *store, const Experiment *experiment, Shard shard);

int64_t store_next_run(Store *store); // a number that no run has had
int64_t store_start_run(Store *store, const Experiment *experiment, const Origin *origin);
bool store_has_run(Store *store, int64_t run);
void store_put_point(Store *store, int64_t run, int point, const char *label, const char *params);
void store_clear_points(Store *store, int64_t run);

// False if the store does not have those results.
bool store_link_results(Store *store, int64_t run, int point, ResultRole role, const Hash *key);
void store_link_work(Store *store, int64_t run, const Hash *work);

// A finished run becomes the one that the views show.
void store_end_run(Store *store, int64_t run, const RunSummary *summary);
