// The board as text.
#include "games/gomoku/board.h"

// B90 is black with a chance of 90%, and a bare letter is certain.
static void draw_chance(Ratio black, GString *out) {
    double chance = ratio_real(black);
    g_string_append_c(out, chance >= 0.5 ? 'B' : 'W');
    if (black.den == 1)
        g_string_append(out, "  ");
    else
        g_string_append_printf(out, "%d", MIN(99, (int)(100 * MAX(chance, 1 - chance) + 0.5)));
}

void board_draw(const Board *board, const uint8_t *colours, GString *out) {
    g_string_append(out, "y\\x");
    for (int x = 0; x < board->size; x++) g_string_append_printf(out, x ? "%4d" : "%3d", x);
    for (int y = 0; y < board->size; y++) {
        g_string_append_printf(out, "\n%2d ", y);
        for (int cell = y * board->size; cell < (y + 1) * board->size; cell++) {
            int move = board->move_at[cell];
            g_string_append_c(out, move && move == board->count && !colours ? '>' : ' ');
            if (!move)
                g_string_append(out, " . ");
            else if (colours)
                g_string_append(out, colours[cell] == BLACK ? " B " : " W ");
            else
                draw_chance(board->stones[move - 1].black, out);
        }
        while (out->str[out->len - 1] == ' ') g_string_truncate(out, out->len - 1);
    }
    g_string_append_c(out, '\n');
}

void board_narrate(const Board *board, const uint8_t *colours, Table *table) {
    if (!table_narrating(table)) return;
    g_autoptr(GString) picture = g_string_new(NULL);
    board_draw(board, colours, picture);
    table_narrate(table, "%.*s", (int)picture->len - 1, picture->str);
}
