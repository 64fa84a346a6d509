// Draws hands for both kernels, one in each 16-bit lane of a row, and gives their angles.
//
// A random word is read as a fraction from 0 to 1, whose leading digits in base `hands` are the hands. Multiplying it
// by `hands` puts the next digit in the high half of the product, and the rest in the low half. Words that would make
// the digits uneven are thrown back (Lemire's rejection), a whole row at a time.
//
// The slices of a row are played side by side, so that a decision about all its lanes is the same at every width.
#pragma once

#include "games/core/draws.h"
#include "games/janken/circle.h"

// Runs the next statement for each `slice`, unrolled so that arrays of slices stay in registers.
#define EACH_SLICE() _Pragma("GCC unroll 4") for (int slice = 0; slice < ROW_SLICES; slice++)

enum { ROW_SHORTS = ROW_BYTES / 2 };

typedef union {
    Shorts slices[ROW_SLICES];
    uint16_t lanes[ROW_SHORTS];
} Row;

// --- Hands

enum { SUPPLY_ROWS = 64, MOST_IN_A_WORD = 16 };
enum { MOST_SPARE = 200 }; // of the 65,536 words, how many may be thrown back; one spoils its whole row

// Random words whose leading digits in base `hands` are exactly uniform. Making them in bulk keeps the generators and
// the test for uneven words out of the dealing loops.
typedef struct {
    Shorts hands;
    Bound bound; // hands^hands_in_a_word
    Streams streams[ROW_SLICES];
    Row words[SUPPLY_ROWS];
    int hands_in_a_word, left;
} HandSampler;

static inline void hand_sampler_init(HandSampler *sampler, int hands) {
    sampler->hands = shorts_all(hands);
    for (int count = hands, digits = 1; count < 65536 && digits <= MOST_IN_A_WORD; count *= hands, digits++) {
        if (65536 % count > MOST_SPARE) continue;
        sampler->hands_in_a_word = digits;
        sampler->bound = bound_of(count);
    }
}

static inline void hand_sampler_seed(HandSampler *sampler, uint64_t seed, uint64_t block) {
    sampler->left = 0;
    for (int slice = 0; slice < ROW_SLICES; slice++) sampler->streams[slice] = streams_open(seed, block, slice);
}

static __attribute__((noinline)) int hand_sampler_refill(HandSampler *sampler) {
    const Bound bound = sampler->bound;
    Streams streams[ROW_SLICES];
    EACH_SLICE() streams[slice] = sampler->streams[slice];
    int filled = 0;
    for (int tries = 0; tries < SUPPLY_ROWS; tries++) {
        Shorts least = shorts_all(UINT16_MAX);
        EACH_SLICE() {
            Shorts word = sampler->words[filled].slices[slice] = (Shorts)streams_next(&streams[slice]);
            least = shorts_min(least, word * bound.count);
        }
        filled += !bytes_any((Bytes)(least < bound.spare));
    }
    EACH_SLICE() sampler->streams[slice] = streams[slice];
    return filled;
}

LANES_INLINE void draw_words(HandSampler *sampler, Shorts *words) {
    while (__builtin_expect(sampler->left == 0, 0)) sampler->left = hand_sampler_refill(sampler);
    const Row *row = &sampler->words[--sampler->left];
    EACH_SLICE() words[slice] = row->slices[slice];
}

// Hands count from 0 here.
LANES_INLINE Shorts leading_hand(const HandSampler *sampler, Shorts word) {
    return shorts_high_product(word, sampler->hands);
}

LANES_INLINE Shorts take_hand(const HandSampler *sampler, Shorts *word) {
    Shorts hand = leading_hand(sampler, *word);
    *word *= sampler->hands;
    return hand;
}

// --- Angles

enum { HALF_TURN = 32768 };

// Angles are in 65,536ths of a turn, and the step has 16 more bits. It is a shade too long, so that twins differ, but
// hundreds of steps still end within `slack` of their mark, which is half of the way to the next one.
typedef struct {
    Shorts step, step_rest, slack;
} AngleScale;

static inline AngleScale angle_scale_of(const Circle *circle) {
    uint64_t step = ((uint64_t)circle->stride << 31) / circle->half + (2 << 16) / circle->period;
    return (AngleScale){shorts_all(step >> 16), shorts_all(step), shorts_all(HALF_TURN / 2 / circle->half)};
}

LANES_INLINE Shorts angle_of(const AngleScale *scale, Shorts steps) {
    return steps * scale->step + shorts_high_product(steps, scale->step_rest);
}
