// A janken match: two players throw hands many times over.
#pragma once

#include "games/janken/circle.h"

// Metrics.
enum { SCORE, WIN, TIE };

enum { SEATS = 2 };

typedef struct {
    Circle circle;
    int throws;
    int first_to; // 0 for none
    int goal;     // the wins that end a match: first_to, or else every throw
    Mix unbeatable;

    // Built-in bots draw every throw from one mix, which is all that the kernel and the solver need of them.
    bool built_in;
    Mix mixes[SEATS];
    Kernel kernel;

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

// Twins do alike, so one may stand for all. False if the player is no built-in bot.
bool match_bot_mix(const Match *match, const Player *player, Mix *mix);

enum { KERNEL_MIN_BLOCK = 32, KERNEL_MAX_BLOCK = 8192 };
KERNEL_DECLARE(match_kernel);

void match_solve(const Plan *plan, Answers *answers);
