// A janken match: two players throw hands many times over.
#pragma once

#include "games/janken/circle.h"

// Metrics.
enum { SCORE, WIN, TIE };

typedef struct {
    Circle circle;
    int throws;
    int first_to; // 0 for none
    Mix mix;      // the equilibrium

    // The win table and the equilibrium as scripts see them.
    Ints beats;
    Reals equilibrium;
} Match;

// --- What players see

enum { ASK_HAND };
enum { EVENT_THROW };

typedef struct {
    View base;
    int number; // of the throw, from 1
    int won, lost;
    int hands;
} MatchView;

typedef struct {
    Event base;
    int mine, theirs, result;
} ThrowEvent;

extern const Ask match_asks[];
extern const EventKind match_events[];
extern const Field match_setup[];
extern const Screen match_screen;

// --- The parts of the game

void match_play(const void *config, Table *table);

extern const Bot match_random, match_equilibrium, match_constant;

// The options of `constant`.
enum { CONSTANT_HAND };

// The chance that a built-in bot shows the hand, which is the same in every throw. False for any other player.
bool match_bot_share(const Match *match, const Player *player, int hand, Ratio *share);

void match_solve(const Plan *plan, Answers *answers);
