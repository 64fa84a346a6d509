#include "games/gomoku/board.h"

bool board_read(Plan *plan, Board *board) {
    *board = (Board){.size = value_int(&plan->params[SIZE]), .line = value_int(&plan->params[LINE])};
    return board->line <= board->size ||
           plan_refuse(plan, LINE, WHOLE_VALUE, "a line of %d does not fit on a board of size %d", board->line,
                       board->size);
}

void board_place(Board *board, Stone stone) {
    board->stones[board->count++] = stone;
    board->move_at[stone.y * board->size + stone.x] = (int16_t)board->count;
}

bool board_fills(const Board *board, int first, int step, int *stones) {
    for (int nth = 0; nth < board->line; nth++)
        if ((stones[nth] = board->move_at[first + nth * step] - 1) < 0) return false;
    return true;
}

static inline bool starts_line(const Board *board, const uint8_t *colours, Stone stone, int direction) {
    Places places = board_places(board, stone.x, stone.y, direction);
    if (!places.ends_ahead) return false;
    int cell = stone.y * board->size + stone.x, differences = 0;
    // Most places end on an empty cell.
    if (colours[cell + (board->line - 1) * places.step] == COLOURS) return false;
    for (int nth = 1; nth < board->line; nth++) differences |= colours[cell + nth * places.step] ^ colours[cell];
    return !differences;
}

Observation board_observe(const Board *board, Table *table) {
    uint8_t colours[MAX_CELLS];
    memset(colours, COLOURS, (size_t)board->size * board->size);
    for (const Stone *stone = board->stones; stone < board->stones + board->count; stone++)
        colours[stone->y * board->size + stone->x] = table_chance(table, stone->black) ? BLACK : WHITE;
    board_narrate(board, colours, table);

    Observation seen = {{NO_LINE, NO_LINE}};
    for (const Stone *stone = board->stones; stone < board->stones + board->count; stone++) {
        int *first = &seen.first[colours[stone->y * board->size + stone->x]];
#pragma GCC unroll 4
        for (int direction = 0; direction < DIRECTIONS; direction++)
            if (starts_line(board, colours, *stone, direction)) *first = MIN(*first, stone->x * board->size + stone->y);
    }
    for (Colour colour = BLACK; colour < COLOURS; colour++)
        if (seen.first[colour] != NO_LINE)
            table_say(table, "There is a %s line from (%d, %d).", colour_name(colour), seen.first[colour] / board->size,
                      seen.first[colour] % board->size);
    if (seen.first[BLACK] == NO_LINE && seen.first[WHITE] == NO_LINE) table_say(table, "There is no line.");
    return seen;
}
