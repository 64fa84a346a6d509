// Exact values for one point.
#pragma once

#include "runner/solve/model/monitor.h"
#include "runner/table/results.h"

typedef struct Chain Chain;
typedef struct Components Components;
typedef struct Stepper Stepper;

// `wanted` is by series. A wanted series with no rows has a note that says why. NULL if the monitor, which is
// optional, was cancelled.
ResultSet *exact_solve(const Plan *plan, const bool *wanted, Monitor *monitor);

// Likewise, but always by enumerating the rules.
ResultSet *exact_enumerate(const Plan *plan, const bool *wanted, Monitor *monitor);

// Likewise, by any solver.
typedef void ExactSolver(const Plan *plan, Answers *answers);
ResultSet *exact_solve_with(ExactSolver *solver, const Plan *plan, const bool *wanted, Monitor *monitor);

// Each row of a result set less the baseline's.
ResultSet *exact_differences(const Plan *plan, const ResultSet *results, const Plan *baseline_plan,
                             const ResultSet *baseline);

// For the enumerator, whose "metrics" include distributions.
struct Answers {
    const Plan *plan;
    const bool *wanted;
    bool *answered;
    ResultSet *results;
    GString *digits;
    Monitor *monitor;
    bool allows_endless; // play that never ends is an ending with no winner, and no fault of the game
};

// Answers by following every transition of a stepper for the plan.
void answers_from_stepper(Answers *answers, Stepper *stepper);

// Likewise for a chain that has been found, with its components. Both may be changed.
void answers_from_chain(Answers *answers, Chain *chain, Components *components);

// Marks a metric as solved even if it has no rows yet, so that its items are 0.
void answers_cover(Answers *answers, int metric);
