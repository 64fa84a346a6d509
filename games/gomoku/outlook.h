// What an observation would bring, estimated as the game goes on.
//
// The chance of each move is known beforehand, so its stone is given many sample colours once, for all games. The
// estimates are then a function of the position, and tell nothing about the real observation.
#pragma once

#include "games/gomoku/board.h"

enum { SAMPLES = 4096, SAMPLE_WORDS = SAMPLES / 64 };

typedef uint64_t TwoWords __attribute__((vector_size(16)));

typedef union {
    mp_limb_t bits[SAMPLE_WORDS];
    TwoWords vectors[SAMPLE_WORDS / 2];
} Samples;

// For each move, the samples in which its stone is black.
const Samples *outlook_samples(Plan *plan, const Value *chances, int moves);

// It starts as zeros.
typedef struct {
    Samples with_line[COLOURS];
    double line[COLOURS], both; // chances
} Outlook;

// Takes in the last stone of the board.
void outlook_update(Outlook *outlook, const Board *board, const Samples *samples);
