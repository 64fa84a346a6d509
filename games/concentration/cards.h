// Perfect bots with a game in each lane. They only ever turn a new card or take a pair that they know, so a game is the
// order in which new cards appear. The includer defines COUNT_BITS, the width of a lane, as 8 or 16.
#pragma once

#include "games/concentration/concentration.h"
#include "games/core/draws.h"

// Places among the cards have COUNT_BIAS added, because lanes compare as signed.
#if COUNT_BITS == 8
typedef int8_t Count;
#else
typedef int16_t Count;
#endif
typedef Count Counts __attribute__((vector_size(LANE_BYTES)));
#define COUNT_BIAS ((Count) - (1 << (COUNT_BITS - 1)))

LANES_INLINE Counts counts_all(int value) { return (Counts){0} + (Count)value; }

// Masks that describe a new card.
typedef struct {
    Counts mate_known;
    Counts lucky; // it is the second of a move, and matches the first
} NewCard;

typedef struct {
    Counts second; // mask: the next card is the second of a move
    Counts pairs, lucky;
} Games;

// Two cards make at most one miss, so misses are noted once for each two.
typedef struct {
    Counts missed; // mask
    Counts pairs;  // taken before the miss
} Miss;

LANES_INLINE void play_card(Games *games, NewCard card, Miss *miss) {
    Counts missed = games->second & ~card.lucky;
    *miss = (Miss){miss->missed | missed, miss->pairs | (games->pairs & missed)};
    // A card with a known mate makes a pair at once, for the mover or, after a miss, for the next player.
    games->pairs -= card.mate_known;
    games->lucky -= card.lucky;
    games->second = ~(games->second | card.mate_known);
}

// --- Groups of up to four cards need no deck. The unseen cards stand in a line, and a draw is a place in it.

// A group with an odd number of unseen cards has one that is known.
typedef struct {
    // The cards stand in the order of their groups' unseen counts: 1, 3, 2, 4. These are the places where the first
    // three runs end.
    Counts ones_end, threes_end, twos_end;
    Counts mates_from, mates; // the places of the latest card's unseen mates, if it had no known one
} Runs;

LANES_INLINE Runs runs_new(const Concentration *game) {
    int in_twos = 0;
    for (int group = 1; group <= game->groups; group++) in_twos += game->group_size[group] == 2 ? 2 : 0;
    return (Runs){counts_all(COUNT_BIAS), counts_all(COUNT_BIAS), counts_all(in_twos + COUNT_BIAS)};
}

LANES_INLINE NewCard runs_show(Runs *runs, Counts place, Counts second) {
    Counts one = runs->ones_end > place, odd = runs->threes_end > place, not_four = runs->twos_end > place;
    Counts lucky = runs->mates > place - runs->mates_from;
    LANES_AS_NUMBER(one);
    LANES_AS_NUMBER(odd);
    LANES_AS_NUMBER(not_four);
    LANES_AS_NUMBER(lucky);

    // The card's group moves to the run of its new count.
    Counts one_or_three = not_four + not_four + 3, three_step = odd + odd - one;
    runs->ones_end += one + odd - not_four;
    runs->threes_end += one_or_three + three_step + three_step;
    runs->twos_end += one_or_three + not_four + not_four;

    // Groups of one count are alike, so a first card's mates can be the last of the ones or the first of the threes.
    runs->mates_from = runs->ones_end + not_four - COUNT_BIAS;
    runs->mates = one_or_three ^ COUNT_BIAS;
    return (NewCard){odd, second & lucky};
}
