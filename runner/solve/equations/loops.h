// The linear equations of a loop: a set of states that play goes round in until it leaves.
#pragma once

#include "runner/solve/equations/arithmetic.h"
#include "runner/solve/model/components.h"

typedef struct {
    int member; // the loop's size for leaving it
    Number weight;
} Term;

// Each member's terms are the chances of where it goes next. From each, play must be able to leave.
typedef struct {
    int size;
    guint *starts; // by member and one more: its first term
    Term *terms;   // their weights are borrowed
    size_t start_room, term_room;
} Loop;

void loop_begin(Loop *loop, int size, size_t most_terms); // all zeros is a loop that has not been used yet
void loop_clear(Loop *loop);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loop, loop_clear)

// Members are filled in order: first loop_open_member, and then its terms.
static inline void loop_open_member(Loop *loop, int member) { loop->starts[member + 1] = loop->starts[member]; }
static inline void loop_add(Loop *loop, int member, int to, Number chance) {
    loop->terms[loop->starts[member + 1]++] = (Term){to, chance};
}

// Fills it with a component's edges, in their order. The chances are by the chain's. `places` may give the members
// other numbers, with one more for leaving.
void loop_fill(Loop *loop, const Component *component, const Number *chances, const int *places);

// The work that is left for all the loops of one game, in operations on doubles.
typedef struct {
    Monitor *monitor;
    int64_t quick_elimination, full_elimination, iteration;
    int64_t operations; // that were spent on quick elimination
    bool all_quick;     // that solved every loop so far
} LoopBudget;

#define LOOPS_TOO_HARD "its loops are too large and too slow to leave"

LoopBudget loop_budget_new(Monitor *monitor);

// Takes how often each member is entered from outside, and leaves how often it is visited, to within 1e-9 of itself.
// Visits past 1e308 come out as infinity or NAN. False if it is too much work.
bool loop_visits(const Loop *loop, LoopBudget *budget, Number *visits);
bool loop_exact_visits(const Loop *loop, Arithmetic *fractions, Number *visits);

// As loop_visits, but only if that would spend none of the budget, so that threads can share it. Adds to `operations`.
bool loop_try_visits(const Loop *loop, const LoopBudget *budget, Number *visits, int64_t *operations);

// Takes what each member gains in one move, counting all that comes after a move that leaves. Leaves what it gains in
// all. Member M's number for column C is values[M * columns + C].
bool loop_values(const Loop *loop, LoopBudget *budget, double *values, int columns);
