// Rounds have no memory, so the kernel's lanes do not belong to trials. The trials of a block queue by how many players
// they have left. Rounds are dealt in rows for the largest group, and each trial in its queue takes the next rounds up
// to one that is not a tie. So no lane waits for another, however long a trial is.
#include "games/janken/rows.h"

enum { END = KERNEL_MAX_BLOCK };

typedef struct {
    uint16_t first[MAX_GROUP + 1]; // by players left: a trial, or END
    uint16_t next[KERNEL_MAX_BLOCK];
    uint64_t rounds[KERNEL_MAX_BLOCK];
} Queues;

// Bit 2 * N is set where round N is a tie.
LANES_INLINE uint64_t tied_rounds(const Row *winners) {
    uint64_t bits = 0;
    EACH_SLICE(slice) bits |= bytes_bits((Bytes)(winners->slices[slice] == 0)) << slice * LANE_BYTES;
    return bits & 0x5555555555555555;
}

// Plays each trial that has this many players left until some go out, and moves it to the queue of those who go on.
// Rounds come from two rows in turn, so that one word marks the ties of both.
LANES_INLINE void serve_queue(const Dealer *dealer, bool ring, Streams *streams, int players, Queues *queues) {
    uint64_t taken = 0;
    for (uint64_t dealt = 0, trial = queues->first[players]; trial != END; dealt += 2 * ROW_ROUNDS) {
        Row winners[2];
        uint64_t decided = UINT64_MAX;
        for (int row = 0; row < 2; row++) {
            if (ring)
                play_ring_row(dealer, streams, players, &winners[row]);
            else
                play_circle_row(dealer, streams, players, &winners[row]);
            decided ^= tied_rounds(&winners[row]) << row;
        }
        for (; decided && trial != END; decided &= decided - 1) {
            uint64_t round = (uint64_t)__builtin_ctzll(decided), following = queues->next[trial];
            queues->rounds[trial] += dealt + round + 1 - taken;
            taken = dealt + round + 1;
            uint16_t *queue = &queues->first[winners[round % 2].rounds[round / 2]];
            queues->next[trial] = *queue;
            *queue = (uint16_t)trial;
            trial = following;
        }
    }
}

// Copies of the dealer and the streams, which no store can alias, can stay in registers.
static void play_queue(const Dealer *shared, Streams *kept, int players, Queues *queues) {
    const Dealer dealer = *shared;
    Streams streams[ROW_SLICES];
    EACH_SLICE(slice) streams[slice] = kept[slice];
    if (dealer.is_ring)
        serve_queue(&dealer, true, streams, players, queues);
    else
        serve_queue(&dealer, false, streams, players, queues);
    EACH_SLICE(slice) kept[slice] = streams[slice];
}

// The whole block is played, since its trials share their rounds; those from `from` up to `to` are counted.
static void play_block(const Janken *game, const Dealer *dealer, Streams *streams, int from, int to, Tally *tally) {
    Queues queues;
    for (int players = 1; players < game->players; players++) queues.first[players] = END;
    queues.first[game->players] = 0;
    for (int trial = 0; trial < game->block; trial++) queues.next[trial] = (uint16_t)(trial + 1);
    queues.next[game->block - 1] = END;
    memset(queues.rounds, 0, game->block * sizeof *queues.rounds);

    play_queue(dealer, streams, game->players, &queues);
    uint64_t first_ties = 0;
    for (int trial = from; trial < to; trial++) first_ties += queues.rounds[trial] > 1;
    tally_repeat(tally, FIRST_ROUND_TIE, NO_ITEM, 1, first_ties);

    for (int players = game->players - 1; players > 1; players--)
        if (queues.first[players] != END) play_queue(dealer, streams, players, &queues);
    uint64_t sum = 0;
    WideUnsigned squares = 0;
    for (int trial = from; trial < to; trial++) {
        sum += queues.rounds[trial];
        squares += (WideUnsigned)queues.rounds[trial] * queues.rounds[trial];
    }
    tally_moments(tally, ROUNDS, NO_ITEM, sum, squares);
}

void KERNEL_NAME(janken_kernel)(const void *config, Batch batch, Tally *tally) {
    const Janken *game = config;
    Dealer dealer = dealer_of(&game->circle);
    uint64_t size = (uint64_t)game->block;
    for (uint64_t block = batch.first / size; block * size < batch.last; block++) {
        Streams streams[ROW_SLICES];
        for (int slice = 0; slice < ROW_SLICES; slice++) streams[slice] = streams_open(batch.seed, block, slice);
        uint64_t start = block * size;
        play_block(game, &dealer, streams, (int)(MAX(batch.first, start) - start), (int)MIN(batch.last - start, size),
                   tally);
    }
}
