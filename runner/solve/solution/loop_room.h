// A loop of starts, copied out in its order, so that going through it again and again seldom misses the processor's
// cache.
#pragma once

#include "runner/solve/equations/loops.h"
#include "runner/solve/model/jobs.h"
#include "runner/solve/solution/start_values.h"

// A start of the loop.
typedef struct {
    const Tape *tape;
    guint first_leaf, first_term, term_count;
    bool is_settled;
    atomic_bool can_leave;
} Row;

struct LoopRoom {
    Loop loop;
    GArray *rows;
    GArray *leaves; // they lead to members, or from the loop's size on to copies of what lies beyond
    GArray *values; // of double, by those and column
    GArray *gained; // of double, by member and column
    GArray *trial;  // likewise
};

typedef struct {
    const Valuation *valuation;
    LoopRoom *room;
    int *starts;
    int first, size, columns; // the first is its place among the components' states
    int worker;               // that solves it, or ALL_WORKERS
    double noise;             // how far the values may be off beyond rounding
    bool relaxes;
} Solver;

// Orders the members, and copies them into the worker's room with values of 0.
void loop_room_fill(Solver *solver);

static inline Row *row_of(const Solver *solver, int member) { return &g_array_index(solver->room->rows, Row, member); }

static inline const Leaf *leaves_of(const Solver *solver, int member) {
    return &g_array_index(solver->room->leaves, Leaf, row_of(solver, member)->first_leaf);
}

static inline double *value_of(const Solver *solver, int member) {
    return &g_array_index(solver->room->values, double, (size_t)member * solver->columns);
}

// Of a leaf of the copy. The loop's size for one that leaves it.
static inline int member_of(const Solver *solver, const Leaf *leaf) {
    return leaf->to == CHAIN_END ? solver->size : MIN(leaf->to, solver->size);
}

static inline void for_members(Solver *solver, WorkerSpan *span) {
    enum { GRAIN = 512 };
    if (solver->worker == ALL_WORKERS)
        jobs_share(solver->valuation->monitor, 0, solver->size, GRAIN, span, solver);
    else
        span(solver, solver->worker, 0, solver->size);
}
