// The threads that help with a solver's or a learner's jobs. The process has one crew, as large as the most that any
// caller has asked for, so the points of a sweep do not each fill the machine. What a job does must not depend on the
// worker that takes it.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

// The workers of one list of jobs are numbered from 0 up to its `threads`. The caller is worker 0.
typedef void WorkerJob(void *context, int worker, int job);

// The jobs from 0 up to `count`, which are begun in order.
typedef struct Jobs {
    int threads, count;
    WorkerJob *job;
    void *context;

    // The crew's own, which start as zeros.
    atomic_int next_job, helping;
    int helpers; // that have ever joined in
    struct Jobs *next;
} Jobs;

// Has the crew begin, while the caller does something else. Finishing joins in, and returns when all are done.
void crew_start(Jobs *jobs);
void crew_finish(Jobs *jobs);

// Whether a thread is free just now, of so many with the caller.
bool crew_has_room(int threads);

// Both at once.
void crew_run(int threads, int count, WorkerJob *job, void *context);

// Likewise for the numbers from `first` up to `end`, of which a job takes `grain`.
typedef void WorkerSpan(void *context, int worker, int first, int end);
void crew_share(int threads, int first, int end, int grain, WorkerSpan *span, void *context);

// For a job that needs some earlier ones of its list: waits until a count that they raise has come so far.
void crew_await(const atomic_int *done, int count);
