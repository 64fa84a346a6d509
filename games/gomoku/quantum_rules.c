#include "games/gomoku/quantum.h"

enum { NOBODY = 0 };

typedef struct {
    const Quantum *game;
    Table *table;
    Board board;
    Outlook outlook;
    int left[PLAYERS]; // observations
    QuantumView view;
} Round;

static int other_seat(int seat) { return PLAYERS + 1 - seat; }

static void place_stone(Round *round, int seat) {
    Board *board = &round->board;
    Ratio black = value_at(round->game->stones, board->count)->number;
    round->view.base.ask = ASK_PLACE;
    round->view.stone = ratio_real(black);
    int cell = table_ask(round->table, seat, &round->view.base), x = cell % board->size, y = cell / board->size;

    board_place(board, (Stone){x, y, black});
    outlook_update(&round->outlook, board, round->game->samples);
    table_say(round->table, "Move %d: seat %d places a stone at (%d, %d) that is %.4g%% %s.", board->count, seat, x, y,
              100 * MAX(round->view.stone, 1 - round->view.stone),
              colour_name(round->view.stone >= 0.5 ? BLACK : WHITE));
    PlaceEvent placed = {{EVENT_PLACE}, seat, x, y, round->view.stone};
    table_show(round->table, EVERY_SEAT, &placed.base);
}

static bool wants_to_observe(Round *round, int seat) {
    round->view.base.ask = ASK_OBSERVE;
    round->view.win = round->outlook.line[colour_of(seat)];
    round->view.lose = round->outlook.line[!colour_of(seat)] - round->outlook.both;
    return round->left[seat - 1] > 0 && table_ask(round->table, seat, &round->view.base);
}

// Returns the winner.
static int observe(Round *round, int seat) {
    round->left[seat - 1]--;
    table_add(round->table, OBSERVED, seat, 1);
    ObserveEvent observed = {{EVENT_OBSERVE}, seat};
    table_show(round->table, EVERY_SEAT, &observed.base);
    table_say(round->table, "Seat %d observes, with about %.0f%% to win and %.0f%% to lose:", seat,
              100 * round->view.win, 100 * round->view.lose);

    Observation seen = board_observe(&round->board, round->table);
    if (seen.first[colour_of(seat)] != NO_LINE) return seat;
    if (seen.first[!colour_of(seat)] != NO_LINE) return other_seat(seat);
    table_say(round->table, "The stones go back to their chances.");
    return NOBODY;
}

static void score(const Round *round, int winner) {
    Table *table = round->table;
    table_add(table, MOVES, NO_ITEM, round->board.count);
    table_add(table, TIE, NO_ITEM, winner == NOBODY);
    if (winner == NOBODY) {
        for (int seat = 1; seat <= PLAYERS; seat++) table_add_ratio(table, WIN, seat, NO_ITEM, (Ratio){1, PLAYERS});
        table_say(table, "It is a draw: %s.",
                  round->left[0] || round->left[1] ? "the board is full" : "nobody has an observation left");
    } else {
        table_add(table, WIN, winner, 1);
        table_say(table, "Seat %d wins with %s.", winner, colour_name(colour_of(winner)));
    }
}

void quantum_gomoku_play(const void *config, Table *table) {
    const Quantum *game = config;
    int cells = game->empty.size * game->empty.size, winner = NOBODY;
    Round round = {game, table, game->empty, .left = {game->observations, game->observations}};
    round.board.stones = table_memory(table, cells * sizeof *round.board.stones);
    round.board.move_at = table_memory(table, cells * sizeof *round.board.move_at);
    round.view = (QuantumView){.observations = {round.left, PLAYERS}, .board = &round.board};

    for (int seat = 1;
         winner == NOBODY && (round.left[0] || round.left[1]) && round.board.count < cells && table_going(table);
         seat = other_seat(seat)) {
        place_stone(&round, seat);
        if (wants_to_observe(&round, seat)) winner = observe(&round, seat);
    }
    score(&round, winner);
}
