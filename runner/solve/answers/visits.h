// How often a game takes each step of its chain.
#pragma once

#include "runner/solve/equations/loops.h"
#include "runner/solve/model/components.h"

// The chain's chances as numbers, which are only to be read.
Number *chain_numbers(const Chain *chain, const Arithmetic *arithmetic);
void chain_numbers_free(const Chain *chain, const Arithmetic *arithmetic, Number *numbers);

// Adds to `uses`, which is by list of rewards, how often a step with that list is taken. With doubles, `visits` may ask
// for how often each state is visited. The budget is for doubles alone. False if it is too much work.
bool chain_visits(const Chain *chain, const Components *components, Arithmetic *arithmetic, LoopBudget *budget,
                  Number *uses, double *visits);

// Just how often each state is visited, in doubles. NULL if it is too much work.
double *chain_real_visits(const Chain *chain, const Components *components, Monitor *monitor);
