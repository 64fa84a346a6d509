// One point of a run, from looking in the store to its finished sheets. Only the run's own thread calls these.
#pragma once

#include "runner/engine/pool.h"
#include "runner/experiment/point.h"
#include "runner/run/checks.h"
#include "runner/run/journal.h"
#include "runner/run/run.h"

// What the tasks of a run share.
typedef struct {
    const Experiment *experiment;
    const RunOptions *options;
    Store *store;
    Pool *pool;
    Journal *journal;
    Checks *checks;
    RunResult *result;
    bool stopping;
    bool used_kernel, used_rules, has_rows;
    double trials_spared; // by reaching a precision early
} Run;

typedef struct {
    Run *run;
    Point *point, *baseline;
    Hash keys[SHEET_ROLES];     // of the sheets that are done
    Sheet *sheets[SHEET_ROLES]; // those of them that were computed, or that the checks need
    int jobs_out;
    Failure failure;

    Simulation simulation;
    Hash work;
    Span share;    // the trials that fall to this run
    uint64_t at;   // those before it are in `tally` or `fresh`
    uint64_t goal; // the end of the share, or the next count at which precision is judged
    Span gap;      // what the store lacks and `fresh` is filling
    Tally *tally, *fresh;
    Job trials_job, exact_job, keep_job;
    Failure keep_failure;
} Task;

// Each of these may submit jobs. The task is done once none are out.
Task *task_start(Run *run, int index, GError **error);
bool task_collect(Task *task, Job *job, GError **error);

// Checks a done task and enters it in the journal.
void task_finish(Task *task);
void task_free(Task *task);

// The key of one of a point's sheets. `baseline` is NULL unless the point is compared with another.
Hash sheet_key(const Point *point, const Point *baseline, SheetRole role);
Hash work_key(const Point *point, const Point *baseline);

// trials.c
bool trials_start(Task *task, GError **error);
bool trials_collect(Task *task, GError **error);

// Whether a point's undivided work, such as its exact answer, falls to this run.
bool task_owns_point(const Task *task);
