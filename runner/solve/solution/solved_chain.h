// The game as a chain, once a solution makes its decisions.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/solution/solution.h"

// The stepper is like the one that the solution was found with.
// False, with nothing answered, where the rules must be played again: that may give fractions which this cannot,
// or what was added to a metric within a loop that the tapes have folded away.
bool answers_from_solution(Answers *answers, const Solution *solution, Stepper *stepper);

// How often a game comes to each start but the first, in a solution that has its steps. NULL if that is too much work.
double *solution_visits(const Solution *solution, Monitor *monitor);

// Steps through the solution's tapes by its choices. It must have them, and their chances must be exact.
Stepper *solved_stepper_new(const Solution *solution);
