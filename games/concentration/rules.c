#include "games/concentration/concentration.h"

#include <string.h>

typedef struct {
    const Concentration *game;
    Table *table;
    Deck deck;
    int *scores;
    ConcentrationView *view;
    int pairs_left, moves, lucky;
} Round;

typedef enum { PASSED, MISSED, MATCHED } Move;

static Deck deal(const Concentration *game, Table *table) {
    int *cards = table_memory(table, game->cards * sizeof *cards);
    memcpy(cards, game->new_deck, game->cards * sizeof *cards);
    if (game->shuffle == SHUFFLE_UNIFORM) return table_shuffle(table, cards, game->cards, PLACE_BITS);

    for (int position = 0; position < game->cards; position++) {
        int other = table_below(table, game->cards), card = cards[position];
        cards[position] = cards[other];
        cards[other] = card;
    }
    return (Deck){.cards = cards, .count = game->cards};
}

static void note_new_card(ConcentrationView *view, int position, int group) {
    memory_learn(&view->shown, position, group);
    view->seen++;
    if (position != view->unseen) return;
    do position++;
    while (memory_status(&view->shown, position) != UNKNOWN);
    view->unseen = position;
}

// Shows everyone the card at a position, and returns it.
static int turn_over(Round *round, int seat, int position) {
    int card = table_card(round->table, round->deck, position - 1), group = card_group(card);
    if (memory_status(&round->view->shown, position) == UNKNOWN) note_new_card(round->view, position, group);
    if (table_watched(round->table))
        table_show(round->table, EVERY_SEAT, &(ShowEvent){{EVENT_SHOW}, seat, position, group}.base);
    return card;
}

static void take_pair(Round *round, int seat, int first, int second, int group) {
    memory_take(&round->view->shown, first, second, group, 2);
    round->view->seen -= 2;
    round->scores[seat - 1]++;
    round->pairs_left--;
    if (table_watched(round->table))
        table_show(round->table, EVERY_SEAT, &(TakeEvent){{EVENT_TAKE}, seat, first, second, group}.base);
}

static Move make_move(Round *round, int seat) {
    const Concentration *game = round->game;
    Table *table = round->table;
    ConcentrationView *view = round->view;
    int seen_before = view->seen;

    view->base.ask = ASK_FIRST;
    int first = table_ask(table, seat, &view->base);
    if (first == PASS) {
        table_say(table, "  Seat %d passes.", seat);
        return PASSED;
    }
    view->first = first;
    view->first_card = turn_over(round, seat, first);

    view->base.ask = ASK_SECOND;
    int second = table_ask(table, seat, &view->base);
    int second_card = turn_over(round, seat, second);

    bool matched = card_group(view->first_card) == card_group(second_card);
    table_say(table, "  Seat %d turns %s at %d and %s at %d: %s.", seat,
              concentration_card_name(game, view->first_card).text, view->first,
              concentration_card_name(game, second_card).text, second, matched ? "a pair" : "a miss");
    round->moves++;
    if (!matched) return MISSED;

    round->lucky += view->seen == seen_before + 2;
    take_pair(round, seat, view->first, second, card_group(second_card));
    return MATCHED;
}

int concentration_winners(const Concentration *game, const int *scores, bool *wins, bool *tied) {
    int best = 0, leaders = 0, last = 0;
    for (int seat = 0; seat < game->players; seat++) best = MAX(best, scores[seat]);
    for (int seat = 0; seat < game->players; seat++) {
        wins[seat] = scores[seat] == best && game->ties == TIES_SPLIT;
        leaders += scores[seat] == best;
        last = scores[seat] == best ? seat : last;
    }
    wins[last] = true;
    *tied = leaders > 1;
    return game->ties == TIES_SPLIT ? leaders : 1;
}

static void score(const Round *round, int turns) {
    Table *table = round->table;
    bool wins[MAX_PLAYERS], tied;
    int winners = concentration_winners(round->game, round->scores, wins, &tied);
    for (int seat = 1; seat <= round->game->players; seat++) {
        int pairs = round->scores[seat - 1];
        table_add(table, PAIRS, seat, pairs);
        if (!wins[seat - 1]) continue;
        table_add_ratio(table, WIN, seat, NO_ITEM, (Ratio){1, winners});
        table_say(table, "Seat %d %s with %d pair%s.", seat, winners > 1 ? "shares the win" : "wins", pairs,
                  pairs == 1 ? "" : "s");
    }
    table_add(table, TIE, NO_ITEM, tied);
    if (round->game->players > 1) table_add(table, LEAD, NO_ITEM, round->scores[0] - round->scores[1]);
    table_add(table, TURNS, NO_ITEM, turns);
    table_add(table, MOVES, NO_ITEM, round->moves);
    table_add(table, LUCKY, NO_ITEM, round->lucky);
}

BUSY_RULES void concentration_play(const void *config, Table *table) {
    const Concentration *game = config;
    int *scores = table_memory(table, game->players * sizeof *scores);
    ConcentrationView view = {.scores = {scores, game->players},
                              .cards = game->cards,
                              .shown = memory_new(table, game->cards, game->groups),
                              .unseen = 1};
    Round round = {game, table, deal(game, table), scores, &view, .pairs_left = game->cards / 2};

    int turn = 0, passes_in_a_row = 0;
    for (int seat = 1; round.pairs_left && passes_in_a_row < game->players && table_going(table);
         seat = seat == game->players ? 1 : seat + 1) {
        turn++;
        table_say(table, "Turn %d", turn);
        int pairs_before = round.pairs_left;
        Move move;
        do {
            move = make_move(&round, seat);
            passes_in_a_row = move == PASSED ? passes_in_a_row + 1 : 0;
        } while (move == MATCHED && game->extra_turn && round.pairs_left && table_going(table));
        if (turn == 1) table_add(table, FIRST_MOVE_MATCH, NO_ITEM, round.pairs_left < pairs_before);
        table_add(table, TURN_REACHED, turn, 1);
        table_add(table, PAIRS_BY_TURN, turn, pairs_before - round.pairs_left);
    }
    score(&round, turn);
}
