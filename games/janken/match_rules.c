#include "games/janken/match.h"

static void narrate_throw(const Circle *circle, Table *table, int number, ThrowEvent first, const int *won) {
    table_narrate(table, "Throw %d: seat 1 shows %s and seat 2 shows %s. %s, %d to %d.", number,
                  circle->names[first.mine], circle->names[first.theirs],
                  first.result > 0   ? "Seat 1 takes it"
                  : first.result < 0 ? "Seat 2 takes it"
                                     : "A tie",
                  won[0], won[1]);
}

static void score(Table *table, const int *won) {
    for (int seat = 1; seat <= SEATS; seat++) {
        int own = won[seat - 1], other = won[SEATS - seat];
        table_add(table, SCORE, seat, own - other);
        if (own >= other) table_add_ratio(table, WIN, seat, NO_ITEM, (Ratio){1, own == other ? 2 : 1});
        if (own > other) table_say(table, "Seat %d wins the match, %d to %d.", seat, own, other);
    }
    table_add(table, TIE, NO_ITEM, won[0] == won[1]);
    if (won[0] == won[1]) table_say(table, "The match ends level, %d to %d.", won[0], won[1]);
}

void match_play(const void *config, Table *table) {
    const Match *match = config;
    int won[SEATS] = {0};
    for (int number = 1; number <= match->throws && MAX(won[0], won[1]) < match->goal && table_going(table); number++) {
        int hands[SEATS];
        for (int seat = 1; seat <= SEATS; seat++) {
            MatchView view = {{ASK_HAND}, number, won[seat - 1], won[SEATS - seat], match->circle.hands};
            hands[seat - 1] = table_ask(table, seat, &view.base);
        }
        int result = circle_result(&match->circle, hands[0], hands[1]);
        won[0] += result > 0;
        won[1] += result < 0;

        ThrowEvent first = {{EVENT_THROW}, hands[0], hands[1], result};
        ThrowEvent second = {{EVENT_THROW}, hands[1], hands[0], -result};
        if (table_narrating(table)) narrate_throw(&match->circle, table, number, first, won);
        table_show(table, 1, &first.base);
        table_show(table, 2, &second.base);
    }
    score(table, won);
}
