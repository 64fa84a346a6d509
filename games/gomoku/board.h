// The board of both gomoku games, whose stones are black only with some chance.
#pragma once

#include "games/game.h"

enum { MAX_SIZE = 25, MAX_CELLS = MAX_SIZE * MAX_SIZE, DIRECTIONS = 4, MAX_LINES = DIRECTIONS * MAX_CELLS };

typedef enum { BLACK, WHITE, COLOURS } Colour;

// Both games' tables of parameters begin with these.
enum { SIZE, LINE, BOARD_PARAMS };
#define SIZE_PARAM                                                                                                     \
    { "size", "Cells along each side of the board", "15", PARAM_COUNT, .min = 1, .max = MAX_SIZE }
#define LINE_PARAM                                                                                                     \
    { "line", "Stones of one colour in a row that make a line", "5", PARAM_COUNT, .min = 1, .max = MAX_SIZE }

typedef struct {
    int x, y;
    Ratio black; // its chance
} Stone;

// A cell is y * size + x.
typedef struct {
    int size, line;
    int count;
    Stone *stones;    // in the order of the moves
    int16_t *move_at; // by cell: the move that took it, from 1; or 0
} Board;

// Takes the size and the line from the plan's parameters. False if refused.
bool board_read(Plan *plan, Board *board);

void board_place(Board *board, Stone stone);

// The places for a line through one cell in one direction. Each starts one step after the one before.
typedef struct {
    int first, step; // cells
    int count;
    bool ends_ahead; // the last place starts at the cell itself
} Places;

// How many steps stay on the board, as far as a line reaches.
static inline int board_room(const Board *board, int at, int step) {
    return MIN(board->line - 1, step > 0 ? board->size - 1 - at : step < 0 ? at : board->size);
}

static inline Places board_places(const Board *board, int x, int y, int direction) {
    // Each direction leads to a greater (x, y), so a line starts at its least cell.
    static const int across[DIRECTIONS] = {0, 1, 1, 1}, down[DIRECTIONS] = {1, -1, 0, 1};
    int dx = across[direction], dy = down[direction], step = dy * board->size + dx;
    int behind = MIN(board_room(board, x, -dx), board_room(board, y, -dy));
    int ahead = MIN(board_room(board, x, dx), board_room(board, y, dy));
    return (Places){y * board->size + x - behind * step, step, MAX(0, behind + ahead + 2 - board->line),
                    ahead == board->line - 1};
}

// Lists the stones of a place by their index. False if it has an empty cell.
bool board_fills(const Board *board, int first, int step, int *stones);

// Where each colour has its first line, as x * size + y of the line's least cell.
enum { NO_LINE = MAX_CELLS };
typedef struct {
    int first[COLOURS];
} Observation;

// Gives every stone a colour, for this once.
Observation board_observe(const Board *board, Table *table);

static inline const char *colour_name(Colour colour) { return colour == BLACK ? "black" : "white"; }

// Draws the stones in these colours, by cell; or with their chances, where that is NULL. Ends with a line break.
void board_draw(const Board *board, const uint8_t *colours, GString *out);
void board_narrate(const Board *board, const uint8_t *colours, Table *table);
