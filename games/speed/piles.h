// The game speed_piles: what can be played on two piles?
#pragma once

#include "games/speed/sums.h"

// Metrics.
enum { PLAYABLE, CHOICES };

enum { ANY = 0 };

typedef struct {
    Sums sums;
    int a, b; // a rank, or ANY
} Piles;

static inline RankSet piles_playable(const Piles *game, int a, int b) {
    return speed_takes(&game->sums, a, b) | speed_takes(&game->sums, b, a);
}

enum { PILES_BLOCK = 16384 };
KERNEL_DECLARE(speed_piles_kernel);
