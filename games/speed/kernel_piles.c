// Draws a pair of piles in each byte lane, and looks up the ranks that can be played on it.
#include "games/core/draws.h"
#include "games/core/lane_log.h"
#include "games/speed/piles.h"

enum { PAIRS = RANKS * RANKS, NOT_COUNTED = UINT8_MAX };

// The playable ranks by pair: as they are, and with their low and their high bytes in tables for each 16 pairs.
typedef struct {
    Bytes tables[(PAIRS + 15) / 16][2];
    uint16_t ranks[NOT_COUNTED + 1];
} Playable;

static void find_playable(const Piles *game, Playable *playable) {
    memset(playable, 0, sizeof *playable);
    for (int pair = 0; pair < PAIRS; pair++) {
        RankSet ranks = piles_playable(game, game->a == ANY ? 1 + pair / RANKS : game->a,
                                       game->b == ANY ? 1 + pair % RANKS : game->b);
        playable->ranks[pair] = (uint16_t)ranks;
        for (int lane = pair % 16; lane < LANE_BYTES; lane += 16)
            for (int half = 0; half < 2; half++) playable->tables[pair / 16][half][lane] = (int8_t)(ranks >> 8 * half);
    }
}

// Gives the low and the high byte of each lane's ranks. Narrow vectors may have no quick lookup.
LANES_INLINE void look_up(const Playable *playable, Bytes drawn, Bytes halves[2]) {
    if (LANE_BYTES == 16) {
        for (int lane = 0; lane < LANE_BYTES; lane++)
            for (int half = 0; half < 2; half++)
                halves[half][lane] = (int8_t)(playable->ranks[(uint8_t)drawn[lane]] >> 8 * half);
        return;
    }
    Bytes place = drawn & 15, table = drawn ^ place;
#pragma GCC unroll 11
    for (int nth = 0; nth < (int)G_N_ELEMENTS(playable->tables); nth++) {
        Bytes here = table == bytes_all(16 * nth);
        halves[0] |= here & bytes_lookup(playable->tables[nth][0], place);
        halves[1] |= here & bytes_lookup(playable->tables[nth][1], place);
    }
}

typedef struct {
    Moments choices;
    uint64_t playable[RANKS + 1];
} Counts;

// A lane that is not counted has no ranks.
LANES_INLINE void count_ranks(Counts *counts, TrialLog *log, uint64_t trial, const Playable *playable, Bytes drawn) {
    Bytes halves[2] = {0};
    look_up(playable, drawn, halves);
    Bytes choices = bytes_count_bits(halves[0]) + bytes_count_bits(halves[1]);
    moments_add(&counts->choices, choices);
    if (log) log_bytes(log, CHOICES, NO_ITEM, COLUMN_BYTES, trial, choices);
    uint8_t *last = log ? log_place(log, PLAYABLE, RANKS, COLUMN_BITS, trial) : NULL;
    size_t stride = last ? log->metrics[PLAYABLE].stride : 0;
#pragma GCC unroll 13
    for (int rank = 1; rank <= RANKS; rank++) {
        uint64_t bits = bytes_bits((Bytes)((Shorts)halves[rank / 8] << (7 - rank % 8)));
        counts->playable[rank] += (uint64_t)__builtin_popcountll(bits);
        if (last) memcpy(last - (RANKS - rank) * stride, &bits, LANE_BYTES / 8);
    }
}

static void tally_pair(RankSet playable, uint64_t times, Tally *tally) {
    tally_repeat(tally, CHOICES, NO_ITEM, __builtin_popcount(playable), times);
    for (; playable; playable &= playable - 1) tally_repeat(tally, PLAYABLE, __builtin_ctz(playable), 1, times);
}

// Where only sums are wanted, narrow vectors do better to count the pairs, and work out the sums once.
void KERNEL_NAME(speed_piles_kernel)(const void *config, Batch batch, Tally *tally) {
    TrialLog *log = tally_log(tally, (Dealing){.pattern = 1, .gain = 25});
    Playable playable;
    find_playable(config, &playable);
    uint64_t times[NOT_COUNTED + 1] = {0};
    bool counts_pairs = LANE_BYTES == 16 && !log;
    Bound pairs = bound_of(PAIRS);
    for (uint64_t block = batch.first / PILES_BLOCK; block * PILES_BLOCK < batch.last; block++) {
        uint64_t end = MIN((block + 1) * PILES_BLOCK, batch.last);
        Counts counts = {0};
        for (int slice = 0; slice < ROW_SLICES; slice++) {
            Streams streams = streams_open(batch.seed, block, slice);
            for (uint64_t trial = block * PILES_BLOCK + (uint64_t)slice * LANE_BYTES; trial < end; trial += ROW_BYTES) {
                Bytes drawn = streams_below(&streams, &pairs) | ~bytes_in_batch(batch, trial);
                if (counts_pairs)
                    for (int lane = 0; lane < LANE_BYTES; lane++) times[(uint8_t)drawn[lane]]++;
                else
                    count_ranks(&counts, log, trial, &playable, drawn);
            }
        }
        moments_tally(&counts.choices, tally, CHOICES, NO_ITEM);
        for (int rank = 1; rank <= RANKS; rank++) tally_repeat(tally, PLAYABLE, rank, 1, counts.playable[rank]);
    }
    for (int pair = 0; counts_pairs && pair < PAIRS; pair++) tally_pair(playable.ranks[pair], times[pair], tally);
}
