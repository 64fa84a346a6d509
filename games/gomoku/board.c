#include "games/gomoku/board.h"

// How many steps stay on the board, as far as a line reaches.
static int room(const Board *board, int at, int step) {
    return MIN(board->line - 1, step > 0 ? board->size - 1 - at : step < 0 ? at : board->size);
}

static Places find_places(const Board *board, int x, int y, int direction) {
    // Each direction leads to a greater (x, y), so a line starts at its least cell.
    static const int across[DIRECTIONS] = {0, 1, 1, 1}, down[DIRECTIONS] = {1, -1, 0, 1};
    int dx = across[direction], dy = down[direction], step = board_cell(board, dx, dy);
    int behind = MIN(room(board, x, -dx), room(board, y, -dy)), ahead = MIN(room(board, x, dx), room(board, y, dy));
    return (Places){(int16_t)(board_cell(board, x, y) - behind * step), (int16_t)step,
                    (int16_t)MAX(0, behind + ahead + 2 - board->line), ahead == board->line - 1};
}

bool board_read(Plan *plan, Board *board) {
    *board = (Board){.size = value_int(&plan->params[SIZE]), .line = value_int(&plan->params[LINE])};
    if (board->line > board->size)
        return plan_refuse(plan, LINE, WHOLE_VALUE, "a line of %d does not fit on a board of size %d", board->line,
                           board->size);
    if (plan->checking) return true;

    board->places = plan_memory(plan, board->size * board->size * sizeof *board->places);
    for (int y = 0; y < board->size; y++)
        for (int x = 0; x < board->size; x++)
            for (int direction = 0; direction < DIRECTIONS; direction++)
                board->places[board_cell(board, x, y)][direction] = find_places(board, x, y, direction);
    return true;
}

void board_place(Board *board, Stone stone) {
    board->stones[board->count++] = stone;
    board->move_at[board_cell(board, stone.x, stone.y)] = (int16_t)board->count;
}

static inline bool starts_line(const Board *board, const uint8_t *colours, int cell, Places places) {
    if (!places.ends_ahead) return false;
    int differences = 0;
    // Most places end on an empty cell.
    if (colours[cell + (board->line - 1) * places.step] == COLOURS) return false;
    for (int nth = 1; nth < board->line; nth++) differences |= colours[cell + nth * places.step] ^ colours[cell];
    return !differences;
}

Observation board_observe(const Board *board, Table *table) {
    uint8_t colours[MAX_CELLS];
    memset(colours, COLOURS, (size_t)board->size * board->size);
    for (const Stone *stone = board->stones; stone < board->stones + board->count; stone++)
        colours[board_cell(board, stone->x, stone->y)] = table_chance(table, stone->black) ? BLACK : WHITE;
    board_narrate(board, colours, table);

    Observation seen = {{NO_LINE, NO_LINE}};
    for (const Stone *stone = board->stones; stone < board->stones + board->count; stone++) {
        int cell = board_cell(board, stone->x, stone->y), *first = &seen.first[colours[cell]];
#pragma GCC unroll 4
        for (int direction = 0; direction < DIRECTIONS; direction++)
            if (starts_line(board, colours, cell, board->places[cell][direction]))
                *first = MIN(*first, stone->x * board->size + stone->y);
    }
    for (Colour colour = BLACK; colour < COLOURS; colour++)
        if (seen.first[colour] != NO_LINE)
            table_say(table, "There is a %s line from (%d, %d).", colour_name(colour), seen.first[colour] / board->size,
                      seen.first[colour] % board->size);
    if (seen.first[BLACK] == NO_LINE && seen.first[WHITE] == NO_LINE) table_say(table, "There is no line.");
    return seen;
}
