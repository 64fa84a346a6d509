// What the kernels count, and how it becomes metrics.
#pragma once

#include "games/concentration/concentration.h"
#include "games/core/lanes.h"

typedef struct {
    uint64_t sum, squares;
} Sums;

typedef struct {
    Sums pairs;
    uint64_t reached;
} TurnTotals;

// The list ends with a turn that no game reached. No kernel's bot passes, so moves follow from turns.
static inline void tally_turns(const Concentration *game, const TurnTotals *totals, Tally *tally) {
    int extra_moves = game->extra_turn ? game->cards / 2 - 1 : 0;
    for (int turn = 1; totals->reached; turn++, totals++) {
        uint64_t ended = totals[0].reached - totals[1].reached;
        tally_moments(tally, PAIRS_BY_TURN, turn, totals->pairs.sum, totals->pairs.squares);
        tally_repeat(tally, TURN_REACHED, turn, 1, totals->reached);
        tally_repeat(tally, TURNS, NO_ITEM, turn, ended);
        tally_repeat(tally, MOVES, NO_ITEM, turn + extra_moves, ended);
    }
}

// --- The ends of games in byte lanes, for up to one block

typedef struct {
    Moments pairs[MAX_PLAYERS], lucky, gap;
    uint64_t ties, first_matches;
    int most_sharing;
    uint32_t wins[MAX_PLAYERS][MAX_PLAYERS]; // by the number of other winners, then by seat
} Endings;

// Rows of `wins` are cleared when they first come up.
static inline void endings_reset(Endings *endings) {
    memset(endings, 0, offsetof(Endings, wins) + sizeof endings->wins[0]);
}

LANES_INLINE uint32_t count_lanes(Bytes mask) { return (uint32_t)__builtin_popcountll(bytes_bits(mask)); }

// Seats past `seats` never play. Scores are 0 outside the counted lanes, and there are at least two of them.
LANES_INLINE void count_scores(const Concentration *game, int seats, const Bytes *scores, Bytes counted,
                               Endings *endings) {
    Bytes best = {0}, others = bytes_all(-1), leads[MAX_PLAYERS];
    for (int seat = 0; seat < seats; seat++) {
        moments_add(&endings->pairs[seat], scores[seat]);
        best = bytes_max(best, scores[seat]);
    }
    for (int seat = 0; seat < seats; seat++) {
        leads[seat] = scores[seat] == best;
        others -= leads[seat];
    }
    moments_add(&endings->gap, bytes_max(scores[0], scores[1]) * 2 - scores[0] - scores[1]);
    endings->ties += count_lanes(counted & (others > 0));

    Bytes open = counted;
    if (game->ties == TIES_LAST_SEAT) {
        for (int seat = seats - 1; seat >= 0; seat--) {
            endings->wins[0][seat] += count_lanes(open & leads[seat]);
            open &= ~leads[seat];
        }
        return;
    }
    for (int sharing = 0; bytes_any(open); sharing++) {
        Bytes these = open & (others == bytes_all(sharing));
        for (; endings->most_sharing < sharing; endings->most_sharing++)
            memset(endings->wins[endings->most_sharing + 1], 0, sizeof endings->wins[0]);
        for (int seat = 0; seat < seats; seat++) endings->wins[sharing][seat] += count_lanes(these & leads[seat]);
        open &= ~these;
    }
}

static inline void tally_endings(const Concentration *game, const Endings *endings, Tally *tally) {
    for (int seat = 0; seat < game->players; seat++) {
        moments_tally(&endings->pairs[seat], tally, PAIRS, seat + 1);
        for (int sharing = 0; sharing <= endings->most_sharing; sharing++)
            tally_repeat(tally, WIN, seat + 1, fine_parts(1, sharing + 1), endings->wins[sharing][seat]);
    }
    if (game->players > 1) {
        Wide lead = (Wide)longs_total(endings->pairs[0].sum) - longs_total(endings->pairs[1].sum);
        tally_moments(tally, LEAD, NO_ITEM, lead, words_total(endings->gap.squares));
    }
    tally_repeat(tally, TIE, NO_ITEM, 1, endings->ties);
    tally_repeat(tally, FIRST_MOVE_MATCH, NO_ITEM, 1, endings->first_matches);
    moments_tally(&endings->lucky, tally, LUCKY, NO_ITEM);
}
