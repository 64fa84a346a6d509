// Speed: two players race to be rid of their cards.
#pragma once

#include "games/speed/sums.h"

// Metrics.
enum { WIN, TIE, SECONDS, PLAYS, FLIPS };

enum { SEATS = 2, PILES = 2, SUITS = 4, CARDS = RANKS * SUITS, DEALT = CARDS / SEATS };

// Arrays by seat or by pile count from 0.
typedef struct {
    Sums sums;
    int face_up;
    double reaction[SEATS];
    double joint_reaction; // the mean time until the quicker of two acts
    Ratio first_quicker;   // the chance that this is seat 1
    Ratio mistakes[SEATS];
    bool looks_ahead[SEATS]; // for the kernel; otherwise the seat plays at random
    Ints takes;              // speed_takes for every pile and other pile, as a square
} Speed;

static inline RankSet pile_takes(const Speed *game, int pile, int other) {
    return game->takes.at[(pile - 1) * RANKS + other - 1];
}

static inline RankSet piles_take(const Speed *game, int one, int other) {
    return pile_takes(game, one, other) | pile_takes(game, other, one);
}

static inline RankSet ranks_among(Ints cards) {
    RankSet ranks = 0;
    for (int at = 0; at < cards.count; at++) ranks |= rank_set(cards.at[at]);
    return ranks;
}

// --- What players see. Cards in a hand and piles count from 1.

enum { ASK_CARD, ASK_PILE };
enum { EVENT_PLAY, EVENT_FLIP };
enum { PASS = 0 };

typedef struct {
    View base;
    Ints mine, theirs, piles, stocks;
    int card;             // the rank being played
    RankSet takes[PILES]; // what each pile takes
    bool before_start;    // a person is asked only whether they are ready
} SpeedView;

typedef struct {
    Event base;
    int seat, rank, pile;
} CardEvent;

// A person may name the pile with the card, to save time. The action is then the card plus the pile times this.
enum { WITH_PILE = 100 };

extern const Ask speed_asks[];
extern const EventKind speed_events[];
extern const Field speed_setup[];
extern const Screen speed_screen;

typedef struct {
    char text[3 * DEALT + 1];
} HandText;

HandText speed_hand_text(Ints cards);

// --- The parts of the game

void speed_play(const void *config, Table *table);

extern const Bot speed_random, speed_lookahead;

enum { KERNEL_BLOCK = 4096 };
KERNEL_DECLARE(speed_kernel);
