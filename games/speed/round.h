// A game in progress, for the rules and for the race against a person. Seats and piles count from 0 here.
#pragma once

#include "games/speed/speed.h"

typedef struct {
    int shown[DEALT]; // ranks, without gaps
    int count;
} Hand;

typedef struct {
    const Speed *game;
    Table *table;
    Deck deck;
    Hand hands[SEATS];
    int stocks[SEATS], piles[PILES];
    SpeedView view;
    double seconds;
    int plays, flips;
} Round;

// The ranks that a seat shows and could play now.
RankSet speed_playable(const Round *round, int seat);

// The table from a seat. It is good until the next call.
SpeedView *speed_view(Round *round, int seat, int ask);

// Plays a card, by its index from 1, on a pile that takes it.
void speed_lay(Round *round, int seat, int card, int pile);

// A bot that has finished thinking plays, errs or passes. True if it played.
bool speed_attempt(Round *round, int seat);

// --- With a person at the table

typedef struct Trainer Trainer;

Trainer *speed_trainer_start(Round *round); // NULL if only bots play
bool speed_trainer_race(Trainer *trainer);  // true if a card was played
void speed_trainer_review(const Trainer *trainer);
