// Games that are given as a table of positions, with a stepper that stops at every decision.
#pragma once

#include "runner/solve/strategy/solve.h"

enum { TABLE_END = -1, MOST_TABLE_WAYS = 4, MOST_TABLE_SEATS = 3 };

typedef struct {
    int to;       // a spot, or TABLE_END
    Ratio chance; // unless it is an action
    int gains[MOST_TABLE_SEATS];
} TableWay;

// The game starts at spot 0.
typedef struct {
    int seat; // or NO_SEAT for chance
    int view;
    int way_count;
    TableWay ways[MOST_TABLE_WAYS];
} Spot;

// Solves it for this many players, each of whom wants its own gains. NULL, with the halt set, if it is refused.
Strategy *table_game_solve(const Spot *spots, int players, bool is_open, double gap, Halt *halt);

// Likewise for an open game that is played to win, in which the seats with a gain share the win.
Strategy *table_game_solve_to_win(const Spot *spots, int players, NoWinner no_winner, Halt *halt);

// The situation of a spot in the last strategy, if that goes by views or by positions. It lasts until the next call.
const Situation *table_game_situation(const Strategy *strategy, const Spot *spots, int spot);
