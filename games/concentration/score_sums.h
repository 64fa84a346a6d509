// Sums the final scores of games in byte lanes, and counts their winners.
#pragma once

#include "games/concentration/totals.h"
#include "games/core/lanes.h"

// For up to one block.
typedef struct {
    Moments pairs[MAX_PLAYERS], lucky, gap;
} ScoreSums;

LANES_INLINE void sums_take(Sums *sums, Moments *moments) {
    sums->sum += longs_total(moments->sum);
    sums->squares += words_total(moments->squares);
    *moments = (Moments){0};
}

// Seats past `seats` never play. Scores are 0 outside the counted lanes, and there are at least two of them.
LANES_INLINE void score_sums_add(ScoreSums *score_sums, Totals *totals, int seats, const Bytes *scores, Bytes counted) {
    Bytes best = {0}, others = bytes_all(-1), leads[MAX_PLAYERS];
    for (int seat = 0; seat < seats; seat++) {
        moments_add(&score_sums->pairs[seat], scores[seat]);
        best = bytes_max(best, scores[seat]);
    }
    for (int seat = 0; seat < seats; seat++) {
        leads[seat] = scores[seat] == best;
        others -= leads[seat];
    }
    moments_add(&score_sums->gap, bytes_max(scores[0], scores[1]) * 2 - scores[0] - scores[1]);
    totals->ties += bytes_count(counted & (others > 0));

    Bytes open = counted;
    uint64_t *wins = totals->wins;
    if (totals->game->ties == TIES_LAST_SEAT) {
        for (int seat = seats - 1; seat >= 0; seat--) {
            wins[seat] += bytes_count(open & leads[seat]);
            open &= ~leads[seat];
        }
        return;
    }
    for (int sharing = 0; bytes_any(open); sharing++, wins += totals->game->players) {
        Bytes these = open & (others == bytes_all(sharing));
        for (int seat = 0; seat < seats; seat++) wins[seat] += bytes_count(these & leads[seat]);
        open &= ~these;
    }
}

LANES_INLINE void score_sums_flush(ScoreSums *score_sums, Totals *totals) {
    for (int seat = 0; seat < totals->game->players; seat++) sums_take(&totals->pairs[seat], &score_sums->pairs[seat]);
    sums_take(&totals->lucky, &score_sums->lucky);
    sums_take(&totals->gap, &score_sums->gap);
}
