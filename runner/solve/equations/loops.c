// Chooses how to solve a loop. Elimination is exact but for rounding, and quick unless the loop is so tangled that its
// rows fill in. Then a Krylov method is tried, whose answer counts only with a proof of its accuracy. It has none in a
// loop that takes millions of moves to leave, so elimination gets a second, longer turn, and plain iteration the last.
#include "runner/solve/equations/loops.h"

#include "runner/solve/equations/elimination.h"
#include "runner/solve/equations/krylov.h"

enum { QUICK_WORK_FOR_A_TERM = 32 };

void loop_begin(Loop *loop, int size, size_t most_terms) {
    if ((size_t)size >= loop->start_room) loop->starts = g_renew(guint, loop->starts, loop->start_room = size + 1);
    if (most_terms > loop->term_room) loop->terms = g_renew(Term, loop->terms, loop->term_room = most_terms);
    loop->size = size;
    loop->starts[0] = 0;
}

void loop_clear(Loop *loop) {
    g_free(loop->starts);
    g_free(loop->terms);
}

void loop_fill(Loop *loop, const Component *component, const Number *chances, const int *places) {
    const Chain *chain = component->chain;
    loop_begin(loop, component->size, component_edges(component));
    for (int member = 0; member < component->size; member++)
        loop->starts[1 + (places ? places[member] : member)] =
            (guint)(chain_edges(chain, component->states[member] + 1) - chain_edges(chain, component->states[member]));
    for (int place = 0; place < component->size; place++) loop->starts[place + 1] += loop->starts[place];
    for (int member = 0; member < component->size; member++) {
        Term *term = loop->terms + loop->starts[places ? places[member] : member];
        FOR_EDGES (edge, chain, component->states[member]) {
            int to = component_member(component, edge);
            *term++ = (Term){places ? places[to] : to, chances[edge->chance]};
        }
    }
}

LoopBudget loop_budget_new(Monitor *monitor) {
    return (LoopBudget){monitor, 3000000, 300000000, 4000000000, .all_quick = true};
}

// Each loop brings some work of its own, so that any number of easy ones are solved.
static Elimination *eliminate(const Loop *loop, Arithmetic *arithmetic, int64_t *shared_work) {
    arithmetic->work_left = *shared_work + 1024;
    Elimination *elimination = elimination_new(loop, arithmetic, QUICK_WORK_FOR_A_TERM);
    *shared_work = CLAMP(arithmetic->work_left, 0, *shared_work);
    return elimination;
}

// Pushes the chance that is still inside the loop along its edges. What is left at the end is so little that even a
// corner of the loop that holds it for 10^15 steps could not show in the answer.
static bool iterate(const Loop *loop, LoopBudget *budget, Number *visits) {
    g_autofree double *inside = g_new0(double, loop->size + 1), *passed = g_new0(double, loop->size);
    double entered = 0;
    for (int member = 0; member < loop->size; member++) entered += inside[member] = visits[member].real;
    for (double left = entered; left > 1e-30 * entered; budget->iteration -= loop->size + loop->starts[loop->size]) {
        if (budget->iteration <= 0 || !monitor_going(budget->monitor)) return false;
        for (int member = 0; member < loop->size; member++) {
            double moving = inside[member];
            inside[member] = 0;
            passed[member] += moving;
            for (guint at = loop->starts[member]; at < loop->starts[member + 1]; at++)
                inside[loop->terms[at].member] += moving * loop->terms[at].weight.real;
        }
        left = 0;
        for (int member = 0; member < loop->size; member++) left += inside[member];
    }
    for (int member = 0; member < loop->size; member++) visits[member].real = passed[member];
    return true;
}

static bool visits_by_elimination(const Loop *loop, Monitor *monitor, int64_t *shared_work, Number *visits,
                                  int64_t *operations) {
    g_auto(Arithmetic) doubles = arithmetic_new(false, 0, monitor);
    g_autoptr(Elimination) elimination = eliminate(loop, &doubles, shared_work);
    if (!elimination) return false;
    elimination_visits(elimination, visits);
    *operations += doubles.operations;
    return true;
}

bool loop_visits(const Loop *loop, LoopBudget *budget, Number *visits) {
    if (visits_by_elimination(loop, budget->monitor, &budget->quick_elimination, visits, &budget->operations))
        return true;
    budget->all_quick = false;
    return krylov_visits(loop, budget->monitor, visits) ||
           visits_by_elimination(loop, budget->monitor, &budget->full_elimination, visits, &budget->operations) ||
           iterate(loop, budget, visits);
}

bool loop_try_visits(const Loop *loop, const LoopBudget *budget, Number *visits, int64_t *operations) {
    return visits_by_elimination(loop, budget->monitor, &(int64_t){0}, visits, operations) ||
           (!budget->all_quick && krylov_visits(loop, budget->monitor, visits));
}

bool loop_exact_visits(const Loop *loop, Arithmetic *fractions, Number *visits) {
    g_autoptr(Elimination) elimination = elimination_new(loop, fractions, 0);
    if (elimination) elimination_visits(elimination, visits);
    return elimination && arithmetic_going(fractions);
}

bool loop_values(const Loop *loop, LoopBudget *budget, double *values, int columns) {
    g_auto(Arithmetic) doubles = arithmetic_new(false, 0, budget->monitor);
    g_autoptr(Elimination) elimination = eliminate(loop, &doubles, &budget->quick_elimination);
    int solved = 0;
    while (!elimination && solved < columns && krylov_values(loop, budget->monitor, values + solved, columns)) solved++;
    if (!elimination && solved < columns) elimination = eliminate(loop, &doubles, &budget->full_elimination);
    for (; elimination && solved < columns; solved++) elimination_values(elimination, values + solved, columns);
    return solved == columns;
}
