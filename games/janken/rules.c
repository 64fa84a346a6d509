#include "games/janken/janken.h"

typedef struct {
    int left; // players still in
    int first_round;
} Group;

// The hand that beats every other hand shown, if there is one, and how many show it.
static int winning_hand(const Circle *circle, const int *shown, int players, int *winners) {
    int best = shown[0], losers = 0;
    for (int player = 1; player < players; player++)
        if (circle_result(circle, shown[player], best) > 0) best = shown[player];
    *winners = 0;
    for (int player = 0; player < players; player++) {
        *winners += shown[player] == best;
        losers += circle_result(circle, best, shown[player]) > 0;
    }
    return losers && *winners + losers == players ? best : NO_HAND;
}

static void narrate_round(const Circle *circle, Table *table, int64_t round, const int *shown, int players) {
    int counts[MAX_HANDS + 1] = {0};
    for (int player = 0; player < players; player++) counts[shown[player]]++;
    g_autoptr(GString) list = g_string_new(NULL);
    for (int hand = 1; hand <= circle->hands; hand++) {
        if (!counts[hand]) continue;
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", circle->names[hand]);
        if (counts[hand] > 1) g_string_append_printf(list, " × %d", counts[hand]);
    }
    table_narrate(table, "Round %" G_GINT64_FORMAT ": %s", round, list->str);
}

BUSY_RULES void janken_play(const void *config, Table *table) {
    const Janken *game = config;
    const Circle *circle = &game->circle;
    int *shown = table_memory(table, game->players * sizeof *shown);
    Group group = {game->players, true};
    for (int64_t round = 1; group.left > 1 && table_at(table, &group, sizeof group); round++) {
        for (int player = 0; player < group.left; player++) shown[player] = 1 + table_below(table, circle->hands);
        if (table_narrating(table)) narrate_round(circle, table, round, shown, group.left);

        int winners, hand = winning_hand(circle, shown, group.left, &winners);
        table_add(table, ROUNDS, NO_ITEM, 1);
        if (group.first_round) table_add(table, FIRST_ROUND_TIE, NO_ITEM, hand == NO_HAND);
        group = (Group){hand == NO_HAND ? group.left : winners, false};
        if (hand == NO_HAND)
            table_say(table, "  A tie.");
        else if (winners > 1)
            table_say(table, "  The %d players with %s go on.", winners, circle->names[hand]);
        else
            table_say(table, "  The player with %s wins.", circle->names[hand]);
    }
}
