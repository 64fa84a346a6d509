// A loop's equations as x = b + (L + U) x, where L lies left of the diagonal, U right of it, and neither has a negative
// entry.
#pragma once

#include "runner/solve/equations/loops.h"

typedef struct {
    guint *starts; // by row and one more: its first entry
    int *columns;
    double *entries;
} Triangle;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define FOR_ROW(at, triangle, row)                                                                                     \
    for (guint at = (triangle).starts[row], at##_end = (triangle).starts[(row) + 1]; (at) < at##_end; (at)++)
// NOLINTEND(bugprone-macro-parentheses)

// The sum of the row's entries, each times its column of x.
static inline double triangle_times(Triangle triangle, int row, const double *x) {
    double sum = 0;
    FOR_ROW (at, triangle, row) sum += triangle.entries[at] * x[triangle.columns[at]];
    return sum;
}

enum { LOWER, UPPER, TRIANGLES };

// Rows that one worker sweeps. Those from `first_beside` up to `end_beside`, itself among them, need nothing of each
// other.
typedef struct {
    int first, end;
    int first_beside, end_beside;
} RowSpan;

typedef struct {
    int size;
    int *rows; // by member
    Triangle triangles[TRIANGLES];
    double *leaving; // by row: the chance that its member does not come straight back, by which it was divided
    const Monitor *monitor;
    GArray *spans;
} System;

// For visits it must be transposed.
System system_of(const Loop *loop, bool transposed, const Monitor *monitor);
void system_clear(System *system);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(System, system_clear)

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
