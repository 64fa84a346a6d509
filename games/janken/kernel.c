// Plays the group game. Rounds do not depend on each other, so a lane holds a round and not a trial.
//
// Each unfinished trial of a block is in one queue: that for the number of players it has left. A queue is a list
// linked through `next`. The queues are served from the largest group down. Rounds for that many players are dealt in
// rows (rows.h), and each trial takes the next rounds up to one that is not a tie, and then joins the queue of a
// smaller group. So each queue is served once, and no lane waits for another, however long a trial is.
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
    EACH_SLICE() bits |= bytes_bits((Bytes)(winners->slices[slice] == 0)) << slice * LANE_BYTES;
    return bits & 0x5555555555555555;
}

// Plays two rows, whose rounds come in turn, and marks those that are not ties.
LANES_INLINE uint64_t play_rounds(const Geometry *geometry, HandSampler *sampler, int players, Row *winners) {
    uint64_t tied = 0;
    for (int row = 0; row < 2; row++) {
        if (geometry->is_ring)
            play_ring_row(sampler, players, &winners[row]);
        else
            play_circle_row(geometry, sampler, players, &winners[row]);
        tied |= tied_rounds(&winners[row]) << row;
    }
    return ~tied;
}

// Plays each trial that has this many players left until some go out, and moves it to the queue of those who go on.
// At the start no queue is needed, since trials come in order. Either way they stop at `end`.
LANES_INLINE void serve_queue(const Geometry *geometry, HandSampler *sampler, int players, Queues *queues,
                              bool starting, uint64_t end) {
    uint64_t trial = starting ? 0 : queues->first[players];
    for (uint64_t dealt = 0, taken = 0; trial != end; dealt += 2 * ROW_SHORTS) {
        Row winners[2];
        for (uint64_t decided = play_rounds(geometry, sampler, players, winners); decided && trial != end;
             decided &= decided - 1) {
            uint64_t round = (uint64_t)__builtin_ctzll(decided), following = starting ? trial + 1 : queues->next[trial];
            queues->rounds[trial] = (starting ? 0 : queues->rounds[trial]) + dealt + round + 1 - taken;
            taken = dealt + round + 1;
            uint16_t *queue = &queues->first[winners[round % 2].lanes[round / 2]];
            queues->next[trial] = *queue;
            *queue = (uint16_t)trial;
            trial = following;
        }
    }
}

// The whole block is played, since its trials share their rounds; those from `from` up to `to` are counted.
static void play_block(const Janken *game, const Geometry *geometry, HandSampler *sampler, Queues *queues, int from,
                       int to, Tally *tally) {
    for (int players = 1; players < game->players; players++) queues->first[players] = END;
    serve_queue(geometry, sampler, game->players, queues, true, game->kernel.block);
    uint64_t first_ties = 0;
    for (int trial = from; trial < to; trial++) first_ties += queues->rounds[trial] > 1;
    tally_repeat(tally, FIRST_ROUND_TIE, NO_ITEM, 1, first_ties);

    for (int players = game->players - 1; players > 1; players--)
        if (queues->first[players] != END) serve_queue(geometry, sampler, players, queues, false, END);
    uint64_t sum = 0;
    WideUnsigned squares = 0;
    for (int trial = from; trial < to; trial++) {
        sum += queues->rounds[trial];
        squares += (WideUnsigned)queues->rounds[trial] * queues->rounds[trial];
    }
    tally_moments(tally, ROUNDS, NO_ITEM, sum, squares);
}

void KERNEL_NAME(janken_kernel)(const void *config, Batch batch, Tally *tally) {
    const Janken *game = config;
    Geometry geometry = geometry_of(&game->circle);
    HandSampler sampler;
    hand_sampler_init(&sampler, game->circle.hands);
    Queues queues = {0};
    uint64_t size = game->kernel.block;
    for (uint64_t block = batch.first / size; block * size < batch.last; block++) {
        hand_sampler_seed(&sampler, batch.seed, block);
        uint64_t start = block * size;
        play_block(game, &geometry, &sampler, &queues, (int)(MAX(batch.first, start) - start),
                   (int)MIN(batch.last - start, size), tally);
    }
}
