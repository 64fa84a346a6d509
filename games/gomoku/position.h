// One position of quantum gomoku, observed once.
#pragma once

#include "games/gomoku/bit_sampler.h"
#include "games/gomoku/board.h"

// Metrics.
enum { BLACK_ONLY, WHITE_ONLY, BOTH, NEITHER, BLACK_FIRST, WHITE_FIRST };

typedef struct {
    Board board;

    // For the kernel and the solver: the places that are full of stones, in the order of their least cells, and
    // the stones that lie in any. No other stone matters.
    int lines, stones;
    int *members;                // `board.line` stones for each line
    Ratio *black;                // by stone
    const BitSampler **samplers; // by stone
} Position;

static inline const int *position_line(const Position *position, int line) {
    return position->members + line * position->board.line;
}

void gomoku_position_play(const void *config, Table *table);

KERNEL_DECLARE(gomoku_position_kernel);

void gomoku_position_solve(const Plan *plan, Answers *answers);
