#pragma once

#include "runner/solve/model/stepper.h"

// Adds a reward to the end of a list of them.
void rewards_append(GArray *rewards, Reward reward);

// Sorts a list by key, and adds up the entries of each key. Paths that add the same in all, in whatever pieces and
// order, thus get equal lists, and can become one edge.
void rewards_sum(GArray *rewards);
