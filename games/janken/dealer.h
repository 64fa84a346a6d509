// Deals hands to both kernels, one in each 16-bit lane of a row, and gives their angles.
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
} Dealer;

static inline void dealer_init(Dealer *dealer, int hands) {
    dealer->hands = shorts_all(hands);
    for (int count = hands, digits = 1; count < 65536 && digits <= MOST_IN_A_WORD; count *= hands, digits++) {
        if (65536 % count > MOST_SPARE) continue;
        dealer->hands_in_a_word = digits;
        dealer->bound = bound_of(count);
    }
}

static inline void dealer_seed(Dealer *dealer, uint64_t seed, uint64_t block) {
    dealer->left = 0;
    for (int slice = 0; slice < ROW_SLICES; slice++) dealer->streams[slice] = streams_open(seed, block, slice);
}

static __attribute__((noinline)) int dealer_refill(Dealer *dealer) {
    const Bound bound = dealer->bound;
    Streams streams[ROW_SLICES];
    EACH_SLICE() streams[slice] = dealer->streams[slice];
    int filled = 0;
    for (int tries = 0; tries < SUPPLY_ROWS; tries++) {
        Shorts least = shorts_all(UINT16_MAX);
        EACH_SLICE() {
            Shorts word = dealer->words[filled].slices[slice] = (Shorts)streams_next(&streams[slice]);
            least = shorts_min(least, word * bound.count);
        }
        filled += !bytes_any((Bytes)(least < bound.spare));
    }
    EACH_SLICE() dealer->streams[slice] = streams[slice];
    return filled;
}

LANES_INLINE void draw_words(Dealer *dealer, Shorts *words) {
    while (__builtin_expect(dealer->left == 0, 0)) dealer->left = dealer_refill(dealer);
    const Row *row = &dealer->words[--dealer->left];
    EACH_SLICE() words[slice] = row->slices[slice];
}

// Hands count from 0 here.
LANES_INLINE Shorts leading_hand(const Dealer *dealer, Shorts word) { return shorts_high_product(word, dealer->hands); }

LANES_INLINE Shorts take_hand(const Dealer *dealer, Shorts *word) {
    Shorts hand = leading_hand(dealer, *word);
    *word *= dealer->hands;
    return hand;
}

// --- Angles

enum { HALF_TURN = 32768 };

// Angles are in 65,536ths of a turn, and the step has 16 more bits. It is a shade too long, so that twins differ, but
// hundreds of steps still end within `slack` of their mark, which is half of the way to the next one.
typedef struct {
    Shorts step, step_rest, slack;
} Compass;

static inline Compass compass_of(const Circle *circle) {
    uint64_t step = ((uint64_t)circle->stride << 31) / circle->half + (2 << 16) / circle->period;
    return (Compass){shorts_all(step >> 16), shorts_all(step), shorts_all(HALF_TURN / 2 / circle->half)};
}

LANES_INLINE Shorts angle_of(const Compass *compass, Shorts steps) {
    return steps * compass->step + shorts_high_product(steps, compass->step_rest);
}
