// Counts mistakes under keys of the aim's `mistakes`, and puts the costliest into words.
//
// Tallies are stored and merged, so a key must mean the same in any process. It has the look of the decision, the two
// actions, and the tag of a start from which to find that look again.
#pragma once

#include "runner/solve/strategy/lineup.h"
#include "runner/table/results.h"

// Keeps a position for each look at which a mistake was made, which spares the search for it. For any thread.
Examples *examples_new(void);
void examples_free(Examples *examples);

// Fills in the rewards that count a mistake, and gives how many they are: at most two.
int mistake_count(const Lineup *lineup, Turn *turn, int action, double loss, Reward *rewards);

// Replaces the rows of the aim's `mistakes` with each seat's costliest ones.
void list_mistakes(const Lineup *lineup, Monitor *monitor, ResultSet *results);

// A copy of a list by series, which also wants what list_mistakes needs.
bool *wanted_with_mistakes(const Game *game, const bool *wanted);
