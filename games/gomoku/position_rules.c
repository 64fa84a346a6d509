#include "games/gomoku/position.h"

void gomoku_position_play(const void *config, Table *table) {
    const Board *board = &((const Position *)config)->board;
    table_say(table, "The stones, each with its likelier colour and the chance of that in percent:");
    board_narrate(board, NULL, table);
    table_say(table, "They are observed:");
    Observation seen = board_observe(board, table);

    bool black = seen.first[BLACK] != NO_LINE, white = seen.first[WHITE] != NO_LINE;
    table_add(table, black && white ? BOTH : black ? BLACK_ONLY : white ? WHITE_ONLY : NEITHER, NO_ITEM, 1);
    if (black || white) table_add(table, seen.first[BLACK] < seen.first[WHITE] ? BLACK_FIRST : WHITE_FIRST, NO_ITEM, 1);
}
