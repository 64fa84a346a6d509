// What bots are told, asked and shown.
#include "games/janken/match.h"

const Field match_setup[] = {
    {"beats", "beats[a][b] is 1 if hand a beats hand b, -1 if it loses, and 0 for a tie", FIELD_SQUARE,
     offsetof(Match, beats)},
    {"equilibrium", "Each hand's share in an unbeatable mix", FIELD_REALS, offsetof(Match, equilibrium)},
    {0},
};

static int legal(const View *view, int *actions) {
    int hands = ((const MatchView *)view)->hands;
    for (int hand = 1; hand <= hands; hand++) actions[hand - 1] = hand;
    return hands;
}

static bool allows(const View *view, int hand) { return hand >= 1 && hand <= ((const MatchView *)view)->hands; }

static const Field hand_fields[] = {
    {"throw", "Which throw this is, from 1", FIELD_INT, offsetof(MatchView, number)},
    {0},
};

const Ask match_asks[] = {
    [ASK_HAND] = {"hand", "The hand to show, from 1", hand_fields, legal, .allows = allows},
    {0},
};

static const Field throw_fields[] = {
    {"mine", "The hand that this seat showed", FIELD_INT, offsetof(ThrowEvent, mine)},
    {"theirs", "The hand that the other showed", FIELD_INT, offsetof(ThrowEvent, theirs)},
    {"result", "1 if this seat won the throw, -1 if it lost, and 0 for a tie", FIELD_INT, offsetof(ThrowEvent, result)},
    {0},
};

const EventKind match_events[] = {
    [EVENT_THROW] = {"throw", "Both have chosen, and the hands are shown", throw_fields},
    {0},
};
