// A loop's equations as x = b + (L + U) x, where L lies left of the diagonal, U right of it, and neither has a negative
// entry.
//
// A sweep keeps to one thread, since nearly every row needs the one just before. Sweeping parts of a loop side by side
// takes about twice the iterations.
#pragma once

#include "runner/solve/equations/loops.h"

typedef struct {
    int size;
    int *rows;              // by member
    guint *starts, *uppers; // by row: its first entry, and its first one right of the diagonal
    int *columns;
    double *entries;
    double *leaving; // by row: the chance that its member does not come straight back, by which it was divided
    const Monitor *monitor;
} System;

// For visits it must be transposed.
System system_of(const Loop *loop, bool transposed, const Monitor *monitor);
void system_clear(System *system);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(System, system_clear)

// The sum of these entries, each times its column of x.
static inline double system_times(const System *system, guint from, guint to, const double *x) {
    double sum = 0;
    for (guint at = from; at < to; at++) sum += system->entries[at] * x[system->columns[at]];
    return sum;
}

// `out` becomes (I - L)^-1 (x - less), and may be x. `less` may be NULL.
void system_sweep_down(const System *system, const double *x, const double *less, double *out);

// `out` becomes (I - U)^-1 x.
void system_sweep_up(const System *system, const double *x, double *out);

typedef struct {
    double sum, other_sum, largest;
} RowTotals;

// Makes a pass over all the rows, in blocks that do not depend on the threads.
typedef RowTotals RowPass(void *context, int first, int end);
RowTotals system_pass(const System *system, RowPass *pass, void *context);
