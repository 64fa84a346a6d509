// Takes an experiment to the store, computing only what the store lacks.
#pragma once

#include "runner/solve/model/monitor.h"
#include "runner/store/merge.h"
#include "runner/store/runs.h"

#include <stdatomic.h>

typedef struct {
    double done, total; // in trials, or in points where nothing is simulated
    double played;      // of those done, the ones that this run computed
    bool counts_trials;
    bool total_is_cap;
    double seconds;
    int64_t positions;     // that the solvers now at work have followed
    const Monitor *solver; // of the one that has followed the most; NULL if none has begun
} Progress;

typedef struct {
    int threads;
    Isa isa;
    Shard shard;
    bool only_practises;                    // it takes its bots' courses, and stores no run
    const Origin *origin;                   // optional: that of the shards which the run is to finish
    const atomic_int *stop;                 // optional: the run saves and ends once this is not 0
    void (*show)(const Progress *progress); // optional: called a few times a second
} RunOptions;

typedef struct {
    int64_t id; // 0 if it was stopped before anything was stored
    RunSummary summary;
    double trials_played, trials_reused;
    double trials_damaged; // in the store, so that they had to be played again
    int answers_reused, practices_reused;
    double largest_gap; // of a point: the sum of its solved seats' gaps
    int64_t positions;  // that its solvers followed
    enum { SCRIPTS_UNPLAYED, SCRIPTS_INTERPRETED, SCRIPTS_COMPILED } scripts;
    char *slowness; // a note on why scripts were slower than they could be; or NULL
    bool saved_work;
    bool started_over;                  // because `forget` removed some of its work
    int64_t fewest_trials, most_trials; // of a point
    Arena *arena;                       // holds all of this, and what the run needed to find it
} RunResult;

// An interrupted or failed run may leave a solver working on the experiment, so the caller then ends the process
// without freeing it.
bool run_experiment(const Experiment *experiment, Store *store, const RunOptions *options, RunResult *result,
                    GError **error);

static inline void run_result_clear(RunResult *result) { g_clear_pointer(&result->arena, arena_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunResult, run_result_clear)

// win_shares.c: what a script's `win` says beyond its rows: whether the game can be won, how often nobody wins, and how
// often a team does. That takes a rehearsal of the rules, so it is stored for those who have only the store. For a run
// whose results are all in the store.
bool win_shares_record(const Experiment *experiment, Store *store, int64_t run, GError **error);

// shard_sets.c: finds out which of a store's shards belong together.
// The experiment that a stored run was made from.
Experiment *experiment_of_run(Store *store, Arena *arena, int64_t run, const Game *const *games, GError **error);

// Joins sets of shards that do the same work, though their files or command lines are spelt or ordered differently.
bool shard_sets_join(Store *store, const Game *const *games, GError **error);
