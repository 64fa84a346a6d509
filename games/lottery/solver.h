// The solver's two halves.
#pragma once

#include "games/lottery/lottery.h"

// A metric can have a million rows, so the loops that give them ask this for each.
static inline bool still_wanted(const Answers *answers, int metric) {
    return answers_want(answers, metric) && answers_going(answers);
}

// For a fixed number of throws: win, ways, ways_by_last_face and spread.
void solve_ways(const Plan *plan, Answers *answers);

// For the fair encoding: win and throws_used.
void solve_fair(const Lottery *game, Answers *answers);
