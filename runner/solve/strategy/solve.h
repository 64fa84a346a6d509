// Finds the strategy of the seats that a stepper leaves to its caller.
#pragma once

#include "runner/solve/strategy/strategy.h"

typedef struct {
    const Plan *plan;
    Stepper *stepper;
    double gap;     // that is good enough where hidden information allows no better
    bool appraises; // the options' values and losses are wanted, and how often each situation is reached
    Monitor *monitor;
    bool advises;           // so decisions are told apart wherever their values differ, and not only their best actions
    bool needs_whole_graph; // even of an open game
    Sharing sharing;
    Solution *known; // optional: the game's solution, which is taken over
} Request;

// NULL, with the halt set, if the game is broken or has no such strategy.
Strategy *strategy_solve(const Request *request, Halt *halt);
