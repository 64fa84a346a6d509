// The range of one trial's value of each metric of a chain, on which the check of simulated values rests.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/model/components.h"

// Puts the ranges in the result set's notes. Returns a fault to free if the game can leave a declared range.
char *chain_bounds(const Chain *chain, const Components *components, Answers *answers);

// It takes the names of the game and the metric, the value, and the ends of the range.
#define OUTSIDE_RANGE "%s: %s can come to %.12g in one trial, outside its range of %.12g to %.12g"
