// How the kernel draws many bits that are each set with one chance.
//
// ANDs and ORs of a few random words give any chance with that few binary digits. The small rest is made up by
// overwriting bits at random places. The number of these corrections has a Poisson distribution, which makes
// the bits exactly independent.
#pragma once

#include "games/game.h"

enum { SAMPLER_BITS = 8192, MAX_CORRECTIONS = 256 };

typedef struct {
    int digits, rough; // the rough chance is rough / 2^digits, in lowest terms
    bool raises;       // a correction sets its bit; otherwise it clears it
    // The chance, out of 2^63, of more than this many corrections among SAMPLER_BITS bits.
    uint64_t more_than[MAX_CORRECTIONS];
} BitSampler;

const BitSampler *bit_sampler_for(Plan *plan, Ratio chance);

static inline int bit_sampler_corrections(const BitSampler *sampler, uint64_t random) {
    int count = 0;
    for (int half = MAX_CORRECTIONS / 2; half; half /= 2)
        count += -(random >> 1 < sampler->more_than[count + half - 1]) & half;
    return count;
}
