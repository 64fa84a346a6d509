// The best play of a game in which every seat sees everything, kept as the values of the starts of its steps. A choice
// is worked out again from those when it is wanted; see oracle.h. A seat takes the first of its good actions.
#pragma once

#include "runner/solve/solution/appraiser.h"

typedef struct {
    Interner *starts; // start N is position N - 1
    double *values;   // by start and column
    Gains gains;
    StepFacts facts;
    bool is_shared, is_logged;  // as its steps were found
    int64_t decisions, options; // in the tapes of all starts, and their actions
    Steps *steps;               // with no starts of their own; NULL in one that was read
} Solution;

// NULL if the walk halts, and also if the game needs the care of best_play.h: where play could go on for ever, a step
// has a loop that fold_loops.h leaves, a game can both go on after a win and be drawn, or a bot remembers what a seat
// cannot see. The obstacle then says which, and what would help.
Solution *solution_find(Walk *walk, const Plan *plan, Sharing sharing, const char **obstacle);
void solution_free(Solution *solution);
size_t solution_memory(const Solution *solution); // roughly, in bytes

static inline const DecisionLog *solution_log(const Solution *solution) {
    return solution->steps ? solution->steps->log : NULL;
}

// Whether its decisions are far too many to go through, even a few at a time.
static inline bool solution_is_vast(const Solution *solution, const Plan *plan) {
    return solution->is_shared && solution->decisions > 8 * plan->limits.states;
}

// As bytes that the same version of the program can read on the same kind of machine. NULL if they are not such.
void solution_write(const Solution *solution, GString *bytes);
Solution *solution_read(GBytes *bytes);

// The values of a start, by column; or NULL if it is none.
const double *solution_values_at(const Solution *solution, Position start);

// A solution that is lent, and has its steps unless the monitor was cancelled or they cannot be found again.
typedef struct {
    Solution solution;
    bool owns_steps;
} WholeSolution;

// One that was read has its steps found again. It gets none if they lead to a start that it lacks.
WholeSolution solution_with_steps(const Solution *solution, Stepper *stepper, const Plan *plan, Monitor *monitor);
void whole_solution_clear(WholeSolution *whole);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WholeSolution, whole_solution_clear)
