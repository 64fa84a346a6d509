// Draws a pair of piles in each byte lane and counts the pairs, whose sums are then worked out once.
#include "games/core/draws.h"
#include "games/speed/piles.h"

enum { PAIRS = RANKS * RANKS, NOT_COUNTED = UINT8_MAX };

static void tally_pair(const Piles *game, int pair, uint64_t times, Tally *tally) {
    RankSet playable =
        piles_playable(game, game->a == ANY ? 1 + pair / RANKS : game->a, game->b == ANY ? 1 + pair % RANKS : game->b);
    tally_repeat(tally, CHOICES, NO_ITEM, __builtin_popcount(playable), times);
    for (; playable; playable &= playable - 1) tally_repeat(tally, PLAYABLE, __builtin_ctz(playable), 1, times);
}

void KERNEL_NAME(speed_piles_kernel)(const void *config, Batch batch, Tally *tally) {
    uint64_t times[NOT_COUNTED + 1] = {0};
    Bound pairs = bound_of(PAIRS);
    for (uint64_t block = batch.first / PILES_BLOCK; block * PILES_BLOCK < batch.last; block++) {
        uint64_t end = MIN((block + 1) * PILES_BLOCK, batch.last);
        for (int slice = 0; slice < ROW_SLICES; slice++) {
            Streams streams = streams_open(batch.seed, block, slice);
            for (uint64_t trial = block * PILES_BLOCK + (uint64_t)slice * LANE_BYTES; trial < end; trial += ROW_BYTES) {
                Bytes drawn = streams_below(&streams, &pairs) | ~bytes_in_batch(batch, trial);
                for (int lane = 0; lane < LANE_BYTES; lane++) times[(uint8_t)drawn[lane]]++;
            }
        }
    }
    for (int pair = 0; pair < PAIRS; pair++) tally_pair(config, pair, times[pair], tally);
}
