// The game `dice`: one throw of an expression in dice notation.
#pragma once

#include "games/dice/notation.h"
#include "games/game.h"

// The one parameter, and the one metric.
enum { ROLL };
enum { TOTAL };

typedef struct {
    const char *text;
    Dice dice;
} Roll;

extern const Game dice_game;

void dice_play(const void *config, Table *table);
void dice_solve(const Plan *plan, Answers *answers);
