// Quantum gomoku for two: place a stone, then choose whether to observe the board.
#pragma once

#include "games/gomoku/board.h"
#include "games/gomoku/outlook.h"

// Metrics.
enum { WIN, TIE, MOVES, OBSERVED };

enum { PLAYERS = 2 };

typedef struct {
    Board empty;         // only the size and the line
    const Value *stones; // each move's chance of black, repeating
    int observations;
    const Samples *samples; // by move, from 0
} Quantum;

static inline Colour colour_of(int seat) { return seat == 1 ? BLACK : WHITE; }

// --- What players see

enum { ASK_PLACE, ASK_OBSERVE };
enum { EVENT_PLACE, EVENT_OBSERVE };

typedef struct {
    View base;
    double stone; // the chance of black of the stone in hand, or just placed
    Ints observations;
    double win, lose;
    const Board *board;
} QuantumView;

typedef struct {
    Event base;
    int seat, x, y;
    double chance;
} PlaceEvent;

typedef struct {
    Event base;
    int seat;
} ObserveEvent;

extern const Ask quantum_gomoku_asks[];
extern const EventKind quantum_gomoku_events[];
extern const Screen quantum_gomoku_screen;

// --- The parts of the game

void quantum_gomoku_play(const void *config, Table *table);

extern const Bot quantum_gomoku_greedy;
