// What bots are asked and shown.
#include "games/speed/speed.h"

static int legal_cards(const View *base, int *actions) {
    const SpeedView *view = (const SpeedView *)base;
    int count = 0;
    for (int card = 1; card <= view->mine.count; card++) {
        actions[count] = card;
        count += ranks_hold(view->takes[0] | view->takes[1], view->mine.at[card - 1]);
    }
    actions[count++] = PASS;
    return count;
}

static int legal_piles(const View *base, int *actions) {
    const SpeedView *view = (const SpeedView *)base;
    int count = 0;
    for (int pile = 1; pile <= PILES; pile++)
        if (ranks_hold(view->takes[pile - 1], view->card)) actions[count++] = pile;
    return count;
}

// A card is chosen from all of these but the first.
static const Field pile_fields[] = {
    {"card", "The rank being played, which is still in `mine`", FIELD_INT, offsetof(SpeedView, card)},
    {"mine", "The ranks that this seat has face up; the king is 13", FIELD_INTS, offsetof(SpeedView, mine)},
    {"theirs", "The ranks that the other seat has face up", FIELD_INTS, offsetof(SpeedView, theirs)},
    {"piles", "The ranks on top of the two piles", FIELD_INTS, offsetof(SpeedView, piles)},
    {"stocks", "Cards still face down, by seat", FIELD_INTS, offsetof(SpeedView, stocks)},
    {0},
};

const Ask speed_asks[] = {
    [ASK_CARD] = {"card", "The index in `mine` of a card to play; or 0 to pass until the piles change", pile_fields + 1,
                  legal_cards, .may_pass = true},
    [ASK_PILE] = {"pile", "The pile to play it on, 1 or 2", pile_fields, legal_piles},
    {0},
};

static const Field play_fields[] = {
    {"seat", "Who played it", FIELD_INT, offsetof(CardEvent, seat)},
    {"rank", "Its rank", FIELD_INT, offsetof(CardEvent, rank)},
    {"pile", "Where it went", FIELD_INT, offsetof(CardEvent, pile)},
    {0},
};

static const Field flip_fields[] = {
    {"seat", "Who flipped it, and so the pile where it went", FIELD_INT, offsetof(CardEvent, seat)},
    {"rank", "Its rank", FIELD_INT, offsetof(CardEvent, rank)},
    {0},
};

const EventKind speed_events[] = {
    [EVENT_PLAY] = {"play", "A card is played", play_fields},
    [EVENT_FLIP] = {"flip", "A card is flipped, at the start or because nobody will play", flip_fields},
    {0},
};

const Field speed_setup[] = {
    {"takes", "takes[a][b] has the bit 1 << r if rank r goes on a pile that shows a while the other shows b",
     FIELD_SQUARE, offsetof(Speed, takes)},
    {0},
};
