// The lookahead bot in the kernel's lanes. A card is its rank's remainder mod 13 here.
//
// It tries each rank on each pile in all lanes together. What the new piles take then depends on the other pile alone,
// so it is one look in a table.
#pragma once

#include "games/core/lanes.h"
#include "games/speed/speed.h"

// A RankSet in each lane.
typedef struct {
    Bytes low, high;
} RankSets;

// Tables for bytes_lookup.
typedef struct {
    RankSets of_card;
    RankSets admitted; // the ranks that can ever go on the card
    // By the rank laid, and then the card on the other pile.
    RankSets playable[RANKS + 1];
    Bytes refill_worth[RANKS + 1];
} LookaheadTables;

// The bot's worth, with the same order but small enough for a byte: a sure place in the race need only beat any other.
enum { WORTH_OF_RANK = 2 * MOST_SUMS + 1, WORTH_OF_RACE = (MOST_SUMS + 1) * WORTH_OF_RANK };

static inline RankSets table_of_sets(const RankSet *by_card) {
    int8_t low[16] = {0}, high[16] = {0};
    for (int card = 0; card < RANKS; card++) {
        low[card] = (int8_t)by_card[card];
        high[card] = (int8_t)(by_card[card] >> 8);
    }
    return (RankSets){bytes_table(low), bytes_table(high)};
}

LANES_INLINE RankSets sets_lookup(RankSets table, Bytes cards) {
    return (RankSets){bytes_lookup(table.low, cards), bytes_lookup(table.high, cards)};
}

LANES_INLINE RankSets sets_both(RankSets a, RankSets b) { return (RankSets){a.low & b.low, a.high & b.high}; }
LANES_INLINE RankSets sets_either(RankSets a, RankSets b) { return (RankSets){a.low | b.low, a.high | b.high}; }
LANES_INLINE RankSets sets_all(RankSet ranks) { return (RankSets){bytes_all(ranks), bytes_all(ranks >> 8)}; }

// For sets of up to seven ranks.
LANES_INLINE Bytes sets_count(RankSets sets) {
    Shorts low = (Shorts)sets.low, high = (Shorts)sets.high;
    low -= low >> 1 & 0x5555;
    high -= high >> 1 & 0x5555;
    Shorts nibbles = (low & 0x3333) + (low >> 2 & 0x3333) + (high & 0x3333) + (high >> 2 & 0x3333);
    return (Bytes)((nibbles + (nibbles >> 4)) & 0x0f0f);
}

static inline void lookahead_tables_init(LookaheadTables *tables, const Speed *game) {
    RankSet sets[RANKS], admitted[RANKS] = {0};
    for (int rank = 1; rank <= RANKS; rank++) sets[rank % RANKS] = rank_set(rank);
    tables->of_card = table_of_sets(sets);
    for (int rank = 1; rank <= RANKS; rank++) {
        for (int other = 1; other <= RANKS; other++) {
            sets[other % RANKS] = piles_take(game, rank, other);
            admitted[rank % RANKS] |= pile_takes(game, rank, other);
        }
        tables->playable[rank] = table_of_sets(sets);
        tables->refill_worth[rank] = sets_count(tables->playable[rank]) * WORTH_OF_RANK;
    }
    tables->admitted = table_of_sets(admitted);
}

// What the seat about to play sees.
typedef struct {
    Bytes piles[PILES], refills;
    RankSets mine, twice, fitting, theirs;
} LookaheadView;

// Adds a card to each hand. `fits` marks where its own can be played.
LANES_INLINE void lookahead_view_add(const LookaheadTables *tables, LookaheadView *view, Bytes own, Bytes fits,
                                     Bytes other) {
    RankSets card = sets_lookup(tables->of_card, own);
    view->twice = sets_either(view->twice, sets_both(view->mine, card));
    view->mine = sets_either(view->mine, card);
    view->fitting = sets_either(view->fitting, sets_both(card, (RankSets){fits, fits}));
    view->theirs = sets_either(view->theirs, sets_lookup(tables->of_card, other));
}

typedef struct {
    Bytes card, on_second;
} Plays;

LANES_INLINE Bytes worth_of(const LookaheadTables *tables, const LookaheadView *view, int rank, Bytes other_pile) {
    RankSets playable = sets_lookup(tables->playable[rank], other_pile);
    RankSets kept = sets_either(sets_both(view->mine, sets_all(~rank_set(rank))), view->twice);
    Bytes mine = sets_count(sets_both(playable, kept)), theirs = sets_count(sets_both(playable, view->theirs));
    Bytes hoped = view->refills & bytes_lookup(tables->refill_worth[rank], other_pile);
    return bytes_max((mine > 0) & WORTH_OF_RACE, hoped) - ((theirs > 0) & WORTH_OF_RACE) + mine - theirs;
}

LANES_INLINE Plays best_plays(const LookaheadTables *tables, const LookaheadView *view) {
    Plays plays = {0};
    Bytes best = bytes_all(INT8_MIN);
    for (int pile = 0; pile < PILES; pile++) {
        RankSets legal = sets_both(view->fitting, sets_lookup(tables->admitted, view->piles[pile]));
#pragma GCC unroll 13
        for (int rank = 1; rank <= RANKS; rank++) {
            RankSets held = sets_both(legal, sets_all(rank_set(rank)));
            Bytes worth = worth_of(tables, view, rank, view->piles[!pile]);
            Bytes better = (worth > best) & ((held.low | held.high) != 0);
            best = bytes_select(better, worth, best);
            plays.card = bytes_select(better, bytes_all(rank % RANKS), plays.card);
            plays.on_second |= better & bytes_all(-pile);
        }
    }
    return plays;
}
