#include "games/concentration/concentration.h"

typedef struct {
    const Concentration *game;
    Table *table;
    Deck deck;
    uint8_t *spots;
    int *scores;
    ConcentrationView view;
    int pairs_left, moves, lucky;
} Round;

typedef enum { PASSED, MISSED, MATCHED } Move;

static Deck deal(const Concentration *game, Table *table) {
    int *cards = table_memory(table, game->cards * sizeof *cards);
    for (int card = 0; card < game->cards; card++) cards[card] = card;
    if (game->shuffle == SHUFFLE_UNIFORM) return table_shuffle(table, cards, game->cards, game->group_of);

    for (int position = 0; position < game->cards; position++) {
        int other = table_below(table, game->cards), card = cards[position];
        cards[position] = cards[other];
        cards[other] = card;
    }
    return (Deck){.cards = cards, .count = game->cards};
}

// Shows everyone the card at a position, and returns it.
static inline int turn_over(Round *round, int seat, int position) {
    int card = table_card(round->table, &round->deck, position - 1);
    round->view.seen += round->spots[position] == UNSEEN;
    round->spots[position] = SEEN;
    ShowEvent shown = {{EVENT_SHOW}, seat, position, round->game->group_of[card]};
    table_show(round->table, EVERY_SEAT, &shown.base);
    return card;
}

static void take_pair(Round *round, int seat, int first, int second) {
    round->spots[first] = round->spots[second] = TAKEN;
    round->view.seen -= 2;
    round->scores[seat - 1]++;
    round->pairs_left--;
    TakeEvent taken = {{EVENT_TAKE}, seat, first, second};
    table_show(round->table, EVERY_SEAT, &taken.base);
}

static Move make_move(Round *round, int seat) {
    const Concentration *game = round->game;
    Table *table = round->table;
    ConcentrationView *view = &round->view;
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

    bool matched = game->group_of[view->first_card] == game->group_of[second_card];
    table_say(table, "  Seat %d turns %s at %d and %s at %d: %s.", seat,
              concentration_card_name(game, view->first_card).text, first,
              concentration_card_name(game, second_card).text, second, matched ? "a pair" : "a miss");
    if (round->moves++ == 0) table_add(table, FIRST_MOVE_MATCH, NO_ITEM, matched);
    if (!matched) return MISSED;

    round->lucky += view->seen == seen_before + 2;
    take_pair(round, seat, first, second);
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

void concentration_play(const void *config, Table *table) {
    const Concentration *game = config;
    Round round = {
        .game = game,
        .table = table,
        .deck = deal(game, table),
        .spots = table_memory(table, game->cards + 1),
        .scores = table_memory(table, game->players * sizeof(int)),
        .pairs_left = game->cards / 2,
    };
    round.view =
        (ConcentrationView){.scores = {round.scores, game->players}, .cards = game->cards, .spots = round.spots};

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
        table_add(table, TURN_REACHED, turn, 1);
        table_add(table, PAIRS_BY_TURN, turn, pairs_before - round.pairs_left);
    }
    score(&round, turn);
}
