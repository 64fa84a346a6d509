#include "games/speed/speed.h"

// --- random

// Quicker than the general one, because it lists nothing for a pile.
static int random_choose(Seat *seat, const View *base) {
    const SpeedView *view = (const SpeedView *)base;
    if (base->ask == ASK_CARD) {
        int cards[DEALT + 1], playable = speed_asks[ASK_CARD].legal(base, cards) - 1;
        return cards[seat_below(seat, playable)];
    }
    bool first = ranks_hold(view->takes[0], view->card), second = ranks_hold(view->takes[1], view->card);
    return 1 + (first && second ? seat_below(seat, PILES) : second);
}

const Bot speed_random = {
    .name = "random", .help = "Plays any playable card, on any pile that takes it.", .choose = random_choose};

// --- lookahead

// Without the instruction, __builtin_popcount is a call. This spreads the bits over nibbles and adds those up.
static int count_ranks(RankSet ranks) {
    uint64_t nibbles = (uint64_t)ranks * 0x200040008001 & 0x111111111111111;
    return (int)(nibbles * 0x1111111111111111 >> 60);
}

// The worth of leaving these ranks playable. Being in the next race, or keeping the other out of it, is worth half a
// card each; the card that is about to be turned up may yet fit. Having more to choose from breaks ties.
static int worth(RankSet playable, RankSet mine, RankSet theirs, bool refills) {
    int in_race = playable & mine ? RANKS : refills * count_ranks(playable);
    int lead = in_race - (playable & theirs ? RANKS : 0);
    return lead * RANKS + count_ranks(playable & mine) - count_ranks(playable & theirs);
}

static int lookahead_choose(Seat *seat, const View *base) {
    const SpeedView *view = (const SpeedView *)base;
    RankSet mine = 0, twice = 0, theirs = ranks_among(view->theirs);
    for (int at = 0; at < view->mine.count; at++) {
        twice |= mine & rank_set(view->mine.at[at]);
        mine |= rank_set(view->mine.at[at]);
    }
    int best = INT_MIN, best_rank = 0, best_pile = 0;
    for (int pile = 0; pile < PILES; pile++) {
        RankSet ranks = view->takes[pile] & (base->ask == ASK_CARD ? mine : rank_set(view->card));
        for (; ranks; ranks &= ranks - 1) {
            int rank = __builtin_ctz(ranks);
            int value = worth(piles_take(seat->plan->config, rank, view->piles.at[!pile]),
                              (mine & ~rank_set(rank)) | twice, theirs, view->stocks.at[seat->number - 1] > 0);
            if (value <= best) continue;
            best = value;
            best_rank = rank;
            best_pile = pile;
        }
    }
    if (base->ask == ASK_PILE) return best_pile + 1;
    int card = 1;
    while (view->mine.at[card - 1] != best_rank) card++;
    return card;
}

const Bot speed_lookahead = {
    .name = "lookahead",
    .help = "Plays the card and pile that best keep its own cards playable and the other's not.",
    .choose = lookahead_choose,
};
