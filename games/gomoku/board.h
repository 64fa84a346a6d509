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

// The places for a line through one cell in one direction. Each starts one step after the one before.
typedef struct {
    int16_t first, step; // cells
    int16_t count;
    bool ends_ahead; // the last place starts at the cell itself
} Places;

// A cell is y * size + x.
typedef struct {
    int size, line;
    Places (*places)[DIRECTIONS]; // by cell; NULL while only checking
    int count;
    Stone *stones;    // in the order of the moves
    int16_t *move_at; // by cell: the move that took it, from 1; or 0
} Board;

// Takes the size and the line from the plan's parameters. False if refused.
bool board_read(Plan *plan, Board *board);

static inline int board_cell(const Board *board, int x, int y) { return y * board->size + x; }

void board_place(Board *board, Stone stone);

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
