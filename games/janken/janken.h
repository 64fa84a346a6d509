// Janken: a group throws hands until one player is left.
#pragma once

#include "games/janken/circle.h"

// Metrics.
enum { ROUNDS, FIRST_ROUND_TIE, BEATS, HANDS_BEATEN, CYCLES, EQUILIBRIUM };

enum { MAX_GROUP = 1000 };

typedef struct {
    Circle circle;
    int players;
    Kernel kernel;
} Janken;

void janken_play(const void *config, Table *table);

enum { KERNEL_MAX_BLOCK = 2048 };
KERNEL_DECLARE(janken_kernel);

void janken_solve(const Plan *plan, Answers *answers);
