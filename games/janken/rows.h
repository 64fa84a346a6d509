// Plays a row of rounds for the kernel, a round in each 16-bit lane. The result of a round is how many players go on,
// or 0 for a tie.
//
// The slices of a row are played side by side, so that a decision about all its lanes is the same at every width.
#pragma once

#include "games/core/draws.h"
#include "games/janken/janken.h"

// Runs the next statement for each `slice`, unrolled so that arrays of slices stay in registers.
#define EACH_SLICE() _Pragma("GCC unroll 4") for (int slice = 0; slice < ROW_SLICES; slice++)

enum { ROW_ROUNDS = ROW_BYTES / 2, HALF_TURN = 32768, SUPPLY_ROWS = 64 };
enum { MOST_SPARE = 200 };       // of the 65,536 words, how many may be thrown back; one spoils its whole row
enum { FEWEST_TO_GIVE_UP = 11 }; // before this many hands, a row has seldom tied in every lane

typedef struct {
    Shorts hands;
    Bound words; // hands^hands_in_a_word
    // Angles are in 65,536ths of a turn, and the step has 16 more bits. It is a shade too long, so that twins differ,
    // but every hand stays within `slack` of its mark.
    Shorts step, step_rest, slack;
    int hands_in_a_word;
    bool has_twins;
    bool is_ring; // three hands, each beating one
} Dealer;

typedef union {
    Shorts slices[ROW_SLICES];
    uint16_t rounds[ROW_ROUNDS];
} Row;

LANES_INLINE Shorts shorts_all(uint64_t value) { return (Shorts){0} + (uint16_t)value; }

static inline Dealer dealer_of(const Circle *circle) {
    uint64_t step = ((uint64_t)circle->stride << 31) / circle->half + (2 << 16) / circle->period;
    Dealer dealer = {
        .hands = shorts_all(circle->hands),
        .step = shorts_all(step >> 16),
        .step_rest = shorts_all(step),
        .slack = shorts_all(HALF_TURN / 2 / circle->half),
        .has_twins = circle->hands > circle->period,
        .is_ring = circle->hands == 3 && circle->beaten[1] == 1 && circle->beaten[2] == 1,
    };
    for (int count = circle->hands, hands = 1; count < 65536; count *= circle->hands, hands++) {
        if (65536 % count > MOST_SPARE) continue;
        dealer.hands_in_a_word = hands;
        dealer.words = bound_of(count);
    }
    return dealer;
}

// Random words whose leading digits in base `hands` are exactly uniform. Making them in bulk keeps the generators and
// the test for uneven words out of the dealing loops.
typedef struct {
    Streams streams[ROW_SLICES];
    Row words[SUPPLY_ROWS];
    int left;
} Supply;

static __attribute__((noinline)) int supply_refill(Supply *supply, const Bound *bound) {
    const Bound words = *bound;
    Streams streams[ROW_SLICES];
    EACH_SLICE() streams[slice] = supply->streams[slice];
    int filled = 0;
    for (int tries = 0; tries < SUPPLY_ROWS; tries++) {
        Shorts least = shorts_all(UINT16_MAX);
        EACH_SLICE() {
            Shorts word = supply->words[filled].slices[slice] = (Shorts)streams_next(&streams[slice]);
            least = shorts_min(least, word * words.count);
        }
        filled += !bytes_any((Bytes)(least < words.spare));
    }
    EACH_SLICE() supply->streams[slice] = streams[slice];
    return filled;
}

LANES_INLINE void draw_words(const Dealer *dealer, Supply *supply, Shorts *words) {
    while (__builtin_expect(supply->left == 0, 0)) supply->left = supply_refill(supply, &dealer->words);
    const Row *row = &supply->words[--supply->left];
    EACH_SLICE() words[slice] = row->slices[slice];
}

// --- Any circle

// What the hands of a round cover, as seen from the first one, which is put at half a turn.
typedef struct {
    Shorts origin, least, inverse_most;
} Arc;

LANES_INLINE Shorts leading_angle(const Dealer *dealer, Shorts word) {
    Shorts hand = shorts_high_product(word, dealer->hands);
    return hand * dealer->step + shorts_high_product(hand, dealer->step_rest);
}

LANES_INLINE Shorts arc_width(const Arc *arc) { return ~arc->inverse_most - arc->least; }

// A hand can beat all the others only if they lie within less than half a turn.
LANES_INLINE Shorts arc_is_open(const Dealer *dealer, const Arc *arc) {
    return (Shorts)(arc_width(arc) < HALF_TURN - dealer->slack);
}

// False once every round of the row is a tie, whatever the remaining players show.
LANES_INLINE bool deal_hands(const Dealer *dealer, Supply *supply, int players, Arc *arcs, Row *angles) {
    Shorts words[ROW_SLICES];
    draw_words(dealer, supply, words);
    EACH_SLICE() {
        arcs[slice].origin = leading_angle(dealer, words[slice]) - HALF_TURN;
        arcs[slice].least = arcs[slice].inverse_most = shorts_all(UINT16_MAX);
    }
    for (int player = 0;; draw_words(dealer, supply, words)) {
        for (int end = MIN(player + dealer->hands_in_a_word, players); player < end; player++) {
            EACH_SLICE() {
                Shorts angle = angles[player].slices[slice] = leading_angle(dealer, words[slice]) - arcs[slice].origin;
                arcs[slice].least = shorts_min(arcs[slice].least, angle);
                arcs[slice].inverse_most = shorts_min(arcs[slice].inverse_most, ~angle);
                words[slice] *= dealer->hands;
            }
        }
        if (player == players) return true;
        if (player < FEWEST_TO_GIVE_UP) continue;
        Shorts open = {0};
        EACH_SLICE() open |= arc_is_open(dealer, &arcs[slice]);
        if (!bytes_any((Bytes)open)) return false;
    }
}

// The hand at the start of the arc wins, unless it is the only one or a twin of it is shown too.
LANES_INLINE void play_circle_row(const Dealer *dealer, Supply *supply, int players, Row *winners) {
    Arc arcs[ROW_SLICES];
    Row angles[MAX_GROUP];
    *winners = (Row){0};
    if (!deal_hands(dealer, supply, players, arcs, angles)) return;

    Shorts leading[ROW_SLICES] = {0}, twins[ROW_SLICES] = {0};
    for (int player = 0; player < players; player++) {
        EACH_SLICE() leading[slice] -= (Shorts)(angles[player].slices[slice] == arcs[slice].least);
    }
    for (int player = 0; dealer->has_twins && player < players; player++) {
        EACH_SLICE() {
            Shorts past_leader = angles[player].slices[slice] - arcs[slice].least;
            twins[slice] |= (Shorts)(past_leader - 1 < dealer->slack);
        }
    }
    EACH_SLICE() {
        Shorts tied = twins[slice] | (Shorts)(arc_width(&arcs[slice]) == 0);
        winners->slices[slice] = leading[slice] & arc_is_open(dealer, &arcs[slice]) & ~tied;
    }
}

// --- A ring of three, where counting the hands is twice as quick as placing them

// Hands are the digits 0, 1 and 2, and each beats the next.
typedef struct {
    Shorts sum, twos;
} Digits;

// The players of the hand whose conqueror is missing.
LANES_INLINE Shorts ring_unbeaten(Digits digits, int players) {
    Shorts twos = digits.twos, ones = digits.sum - twos - twos, zeros = shorts_all(players) - ones - twos;
    return (zeros & (Shorts)(twos == 0)) | (ones & (Shorts)(zeros == 0)) | (twos & (Shorts)(ones == 0));
}

LANES_INLINE void play_ring_row(const Dealer *dealer, Supply *supply, int players, Row *winners) {
    Digits digits[ROW_SLICES] = {0};
    for (int player = 0; player < players;) {
        Shorts words[ROW_SLICES], open = {0};
        draw_words(dealer, supply, words);
        for (int end = MIN(player + dealer->hands_in_a_word, players); player < end; player++) {
            EACH_SLICE() {
                Shorts hand = shorts_high_product(words[slice], dealer->hands);
                digits[slice].sum += hand;
                digits[slice].twos += hand >> 1;
                words[slice] *= dealer->hands;
            }
        }
        if (player < FEWEST_TO_GIVE_UP || player == players) continue;
        EACH_SLICE() open |= ring_unbeaten(digits[slice], player);
        if (bytes_any((Bytes)(open != 0))) continue;
        *winners = (Row){0};
        return;
    }
    EACH_SLICE() {
        Shorts unbeaten = ring_unbeaten(digits[slice], players);
        winners->slices[slice] = unbeaten & ~(Shorts)(unbeaten == shorts_all(players));
    }
}
