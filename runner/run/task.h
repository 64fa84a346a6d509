// One point of a run, from looking in the store to its finished result sets. Only the run's own thread calls these.
#pragma once

#include "runner/experiment/point.h"
#include "runner/run/checks.h"
#include "runner/run/journal.h"
#include "runner/run/race.h"
#include "runner/run/run.h"
#include "runner/run/scripts.h"
#include "runner/simulate/pool.h"
#include "runner/solve/model/monitor.h"

// What the tasks of a run share.
typedef struct {
    const Experiment *experiment;
    const RunOptions *options;
    Store *store;
    Pool *pool;
    Journal *journal;
    Checks *checks;
    RunResult *result;
    GArray *scripts;         // by version
    Race *race;              // NULL without `find`
    GHashTable *side_trials; // by the hash of their work, between a race's rounds
    bool stopping;
    bool used_kernel, used_rules, has_rows;
    double trials_spared; // by reaching a precision early
} Run;

// Those of one version. The first call starts the compiler, if there are any.
Scripts *run_scripts(Run *run, const Experiment *version);

typedef struct {
    Run *run;
    Point *point, *baseline;
    Hash keys[RESULT_ROLES];          // of the result sets that are done
    ResultSet *results[RESULT_ROLES]; // those of them that were computed, or that the checks need
    int jobs_out;
    Failure failure;

    Simulation simulation;
    bool is_accelerated;
    Hash work;
    // Say that the run is to play trials 0 to 5,000 and judges its precision next at 3,000. The store has 0 to 1,000
    // and 2,000 to 2,500, and the workers have come to 1,400. Then `share` is 0 to 5,000, `next_goal` is 3,000,
    // `missing` is 1,000 to 2,000 and `reached` is 1,400. `tally` holds 0 to 1,000, and `missing_tally` the next 400.
    Span share;
    uint64_t next_goal, reached;
    Span missing;
    uint64_t unstored_until; // the store had no span that starts from `reached` up to here
    Tally *tally, *missing_tally;
    Job trials_job, exact_job, keep_job, mistakes_job, side_job;
    Hints hints;
    bool awaits_side_trials, awaits_solver; // for the hints
    bool is_paused;                         // its trials are at a goal, which cannot be judged without the hints
    Simulator resting;                      // between the batches of a race
    Failure keep_failure;
    Monitor monitor; // of the exact job, and of finding the best play
} Task;

// Each of these may submit jobs. The task is done once none are out. The store is held still while it starts.
Task *task_start(Run *run, int index, GError **error);
void task_collect(Task *task, Job *job);

// Checks a done task and enters it in the journal.
void task_finish(Task *task);
void task_free(Task *task);

// The key of one of a point's result sets. `baseline` is NULL unless the point is compared with another.
Hash results_key(const Point *point, const Point *baseline, ResultRole role);
Hash results_key_of_trials(const Point *point, const Point *baseline, ResultRole role, Span trials);
Hash work_key(const Point *point, const Point *baseline);

void task_submit_call(Task *task, Job *job, void (*work)(void *owner));

// Readies the task's simulation for a job.
void task_accelerate(Task *task);

// Turns the counts of mistakes among the simulated results into their list, and then enters those in the journal
// under the key that is set.
void task_name_mistakes(Task *task);

// trials.c
void trials_start(Task *task);
void trials_collect(Task *task);
void trials_resume(Task *task); // if they are paused

// hints.c
void hints_start(Task *task);
void hints_keep_for_next_round(Task *task);
bool hints_are_in(Task *task);
bool hints_include_solver(const Experiment *experiment);

// Whether a point's undivided work, such as its exact answer, falls to this run.
bool task_owns_point(const Task *task);
