// The solver's two halves.
#pragma once

#include "games/lottery/lottery.h"

// For a fixed number of throws: win, ways, ways_by_last_face and spread.
void solve_ways(const Plan *plan, Answers *answers);

// For the fair encoding: win and throws_used.
void solve_fair(const Lottery *game, Answers *answers);
