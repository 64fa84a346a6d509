#include "games/speed/round.h"

static Ints shown(const Round *round, int seat) { return (Ints){round->hands[seat].shown, round->hands[seat].count}; }

static int draw(Round *round, int seat) {
    return table_card(round->table, round->deck, seat * DEALT + --round->stocks[seat]);
}

static void deal(Round *round) {
    int *cards = table_memory(round->table, CARDS * sizeof *cards);
    for (int card = 0; card < CARDS; card++) cards[card] = 1 + card / SUITS;
    round->deck = table_shuffle(round->table, cards, CARDS, 0);
    for (int seat = 0; seat < SEATS; seat++) {
        Hand *hand = &round->hands[seat];
        round->stocks[seat] = DEALT;
        while (hand->count < round->game->face_up) hand->shown[hand->count++] = draw(round, seat);
    }
}

// Takes a face-up card, whose place is refilled from the stock or else closed up.
static int give_up(Round *round, int seat, int index) {
    Hand *hand = &round->hands[seat];
    int rank = hand->shown[index];
    if (round->stocks[seat])
        hand->shown[index] = draw(round, seat);
    else
        for (hand->count--; index < hand->count; index++) hand->shown[index] = hand->shown[index + 1];
    return rank;
}

static void cover(Round *round, int kind, int seat, int rank, int pile) {
    int other = round->piles[!pile];
    round->piles[pile] = rank;
    if (other) {
        round->view.takes[pile] = pile_takes(round->game, rank, other);
        round->view.takes[!pile] = pile_takes(round->game, other, rank);
    }
    CardEvent event = {{kind}, seat + 1, rank, pile + 1};
    table_show(round->table, EVERY_SEAT, &event.base);
}

static void flip(Round *round) {
    for (int seat = 0; seat < SEATS; seat++) {
        int rank = round->stocks[seat] ? draw(round, seat)
                                       : give_up(round, seat, table_below(round->table, round->hands[seat].count));
        cover(round, EVENT_FLIP, seat, rank, seat);
    }
    round->flips++;
    table_say(round->table, "Flip %d: the piles are %d and %d.", round->flips, round->piles[0], round->piles[1]);
}

RankSet speed_playable(const Round *round, int seat) {
    return (round->view.takes[0] | round->view.takes[1]) & ranks_among(shown(round, seat));
}

SpeedView *speed_view(Round *round, int seat, int ask) {
    round->view.base.ask = ask;
    round->view.mine = shown(round, seat);
    round->view.theirs = shown(round, !seat);
    return &round->view;
}

void speed_lay(Round *round, int seat, int card, int pile) {
    int rank = give_up(round, seat, card - 1);
    table_say(round->table, "  %5.1f s  Seat %d plays %d on pile %d: %s.", round->seconds, seat + 1, rank, pile + 1,
              speed_reason(&round->game->sums, rank, round->piles[pile], round->piles[!pile]).text);
    round->plays++;
    cover(round, EVENT_PLAY, seat, rank, pile);
}

bool speed_attempt(Round *round, int seat) {
    Table *table = round->table;
    Ratio mistakes = round->game->mistakes[seat];
    bool errs = mistakes.num && table_chance(table, mistakes);
    SpeedView *view = speed_view(round, seat, ASK_CARD);
    int card = errs ? PASS : table_ask(table, seat + 1, &view->base);
    if (card == PASS) {
        table_say(table, "  %5.1f s  Seat %d %s.", round->seconds, seat + 1, errs ? "makes a mistake" : "passes");
        return false;
    }
    view->base.ask = ASK_PILE;
    view->card = view->mine.at[card - 1];
    speed_lay(round, seat, card, table_ask(table, seat + 1, &view->base) - 1);
    return true;
}

// Exponential times have no memory: who is quicker is independent of how long it takes, and after an error the other
// thinks as if afresh. True if a card was played.
static bool race(Round *round) {
    const Speed *game = round->game;
    table_say(round->table, "           Piles %d %d. Seat 1 shows %s and seat 2 shows %s.", round->piles[0],
              round->piles[1], speed_hand_text(shown(round, 0)).text, speed_hand_text(shown(round, 1)).text);
    bool thinking[SEATS] = {speed_playable(round, 0) != 0, speed_playable(round, 1) != 0};
    while (thinking[0] || thinking[1]) {
        bool both = thinking[0] && thinking[1];
        int seat = both ? !table_chance(round->table, game->first_quicker) : thinking[1];
        round->seconds += table_wait(round->table, both ? game->joint_reaction : game->reaction[seat]);
        if (speed_attempt(round, seat)) return true;
        thinking[seat] = false;
    }
    return false;
}

static void score(const Round *round) {
    Table *table = round->table;
    bool tied = !round->hands[0].count && !round->hands[1].count;
    for (int seat = 0; seat < SEATS; seat++) {
        if (round->hands[seat].count) continue;
        table_add_ratio(table, WIN, seat + 1, NO_ITEM, (Ratio){1, 1 + tied});
        int left = round->hands[!seat].count + round->stocks[!seat];
        if (!tied) table_say(table, "Seat %d wins by %d card%s.", seat + 1, left, left == 1 ? "" : "s");
    }
    if (tied) table_say(table, "Both go out at once.");
    table_add(table, TIE, NO_ITEM, tied);
    table_add_real(table, SECONDS, NO_ITEM, round->seconds);
    table_add(table, PLAYS, NO_ITEM, round->plays);
    table_add(table, FLIPS, NO_ITEM, round->flips);
}

void speed_play(const void *config, Table *table) {
    Round round = {.game = config, .table = table};
    round.view = (SpeedView){.piles = {round.piles, PILES}, .stocks = {round.stocks, SEATS}};
    deal(&round);
    Trainer *trainer = speed_trainer_start(&round);
    flip(&round);
    while (round.hands[0].count && round.hands[1].count && table_going(table))
        if (!(trainer ? speed_trainer_race(trainer) : race(&round))) flip(&round);
    score(&round);
    if (trainer) speed_trainer_review(trainer);
}
