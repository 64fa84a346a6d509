// A round in each 16-bit lane.
//
// Rounds have no memory, so lanes do not belong to trials. The trials of a block queue by how many players they have
// left. Rounds are dealt a row at a time for the longest group, and each trial in its queue takes the next rounds up to
// one that is not a tie. So no lane waits for another, however long a trial is.
#include "games/core/lanes.h"
#include "games/janken/janken.h"

#define EACH_SLICE(slice) _Pragma("GCC unroll 4") for (int slice = 0; slice < ROW_SLICES; slice++)

enum { ROW_ROUNDS = ROW_BYTES / 2, HALF_TURN = 32768 };
enum { MOST_SPARE = 200 };      // of the 65,536 words, how many may be thrown back; one is enough to redraw a row
enum { FEWEST_TO_GIVE_UP = 8 }; // before this many hands, a row has hardly ever tied in every lane
enum { END = KERNEL_MAX_BLOCK };

typedef struct {
    Shorts hands;
    int hands_in_a_word;
    Bound words; // hands^hands_in_a_word
    // Angles are in 65,536ths of a turn, and the step has 16 more bits. It is a shade too long, so that twins differ,
    // but every hand stays within `slack` of its mark.
    Shorts step, step_rest, slack;
    bool has_twins;
} Dealer;

// What the hands of a round cover, as seen from the first one, which is put at half a turn.
typedef struct {
    Shorts origin, least, inverse_most;
} Arc;

typedef union {
    Shorts slices[ROW_SLICES];
    uint16_t rounds[ROW_ROUNDS];
} Row;

typedef struct {
    uint16_t first[MAX_GROUP + 1]; // by players left: a trial, or END
    uint16_t next[KERNEL_MAX_BLOCK];
    uint64_t rounds[KERNEL_MAX_BLOCK];
} Queues;

LANES_INLINE Shorts shorts_all(uint64_t value) { return (Shorts){0} + (uint16_t)value; }

static Dealer dealer_of(const Circle *circle) {
    uint64_t step = ((uint64_t)circle->stride << 31) / circle->half + (2 << 16) / circle->period;
    Dealer dealer = {
        .hands = shorts_all(circle->hands),
        .step = shorts_all(step >> 16),
        .step_rest = shorts_all(step),
        .slack = shorts_all(HALF_TURN / 2 / circle->half),
        .has_twins = circle->hands > circle->period,
    };
    for (int count = circle->hands, hands = 1; count < 65536; count *= circle->hands, hands++) {
        if (65536 % count > MOST_SPARE) continue;
        dealer.hands_in_a_word = hands;
        dealer.words = bound_of(count);
    }
    return dealer;
}

// Words whose leading digits in base `hands` are exactly uniform.
LANES_INLINE void draw_words(const Dealer *dealer, Streams *streams, Shorts *words) {
    Shorts least;
    do {
        least = shorts_all(UINT16_MAX);
        EACH_SLICE(slice) {
            words[slice] = (Shorts)streams_next(&streams[slice]);
            least = shorts_min(least, words[slice] * dealer->words.count);
        }
    } while (__builtin_expect(bytes_any((Bytes)(least < dealer->words.spare)), 0));
}

LANES_INLINE Shorts leading_angle(const Dealer *dealer, Shorts word) {
    Shorts hand = shorts_high_product(word, dealer->hands);
    return hand * dealer->step + shorts_high_product(hand, dealer->step_rest);
}

LANES_INLINE Shorts arc_width(const Arc *arc) { return ~arc->inverse_most - arc->least; }

// A hand can beat all the others only if they lie within less than half a turn.
LANES_INLINE Shorts arc_is_open(const Dealer *dealer, const Arc *arc) {
    return (Shorts)(arc_width(arc) < HALF_TURN - dealer->slack);
}

// False once every round of the row is a tie, whatever the remaining players show.
LANES_INLINE bool deal_hands(const Dealer *dealer, Streams *streams, int players, Arc *arcs, Row *angles) {
    Shorts words[ROW_SLICES];
    draw_words(dealer, streams, words);
    EACH_SLICE(slice) {
        arcs[slice].origin = leading_angle(dealer, words[slice]) - HALF_TURN;
        arcs[slice].least = arcs[slice].inverse_most = shorts_all(UINT16_MAX);
    }
    for (int player = 0;; draw_words(dealer, streams, words)) {
        for (int end = MIN(player + dealer->hands_in_a_word, players); player < end; player++) {
            EACH_SLICE(slice) {
                Shorts angle = angles[player].slices[slice] = leading_angle(dealer, words[slice]) - arcs[slice].origin;
                arcs[slice].least = shorts_min(arcs[slice].least, angle);
                arcs[slice].inverse_most = shorts_min(arcs[slice].inverse_most, ~angle);
                words[slice] *= dealer->hands;
            }
        }
        if (player == players) return true;
        if (player < FEWEST_TO_GIVE_UP) continue;
        Shorts open = {0};
        EACH_SLICE(slice) open |= arc_is_open(dealer, &arcs[slice]);
        if (!bytes_any((Bytes)open)) return false;
    }
}

// Plays a row of rounds. Sets bit 2 * N where round N is not a tie, and then `winners` says how many go on.
LANES_INLINE uint64_t play_row(const Dealer *dealer, Streams *streams, int players, Row *angles, Row *winners) {
    Arc arcs[ROW_SLICES];
    if (!deal_hands(dealer, streams, players, arcs, angles)) return 0;

    Shorts leading[ROW_SLICES] = {0}, twins[ROW_SLICES] = {0};
    for (int player = 0; player < players; player++) {
        EACH_SLICE(slice) leading[slice] -= (Shorts)(angles[player].slices[slice] == arcs[slice].least);
    }
    for (int player = 0; dealer->has_twins && player < players; player++) {
        EACH_SLICE(slice)
        twins[slice] |= (Shorts)(angles[player].slices[slice] - arcs[slice].least - 1 < dealer->slack);
    }
    uint64_t decided = 0;
    EACH_SLICE(slice) {
        Shorts beats_all = arc_is_open(dealer, &arcs[slice]) & ~twins[slice];
        decided |= bytes_bits((Bytes)(beats_all & ~(Shorts)(arc_width(&arcs[slice]) == 0))) << slice * LANE_BYTES;
        winners->slices[slice] = leading[slice];
    }
    return decided & 0x5555555555555555;
}

// Plays each trial that has this many players left until some go out, and moves it to the queue of those who go on.
static void play_queue(const Dealer *shared, Streams *kept, int players, Queues *queues) {
    // Copies, which stores to the rows cannot alias, can stay in registers.
    const Dealer dealer = *shared;
    Streams streams[ROW_SLICES];
    EACH_SLICE(slice) streams[slice] = kept[slice];

    Row angles[MAX_GROUP], winners;
    uint64_t taken = 0;
    for (uint64_t dealt = 0, trial = queues->first[players]; trial != END; dealt += ROW_ROUNDS) {
        uint64_t decided = play_row(&dealer, streams, players, angles, &winners);
        for (; decided && trial != END; decided &= decided - 1) {
            uint64_t round = (uint64_t)__builtin_ctzll(decided) / 2, following = queues->next[trial];
            queues->rounds[trial] += dealt + round + 1 - taken;
            taken = dealt + round + 1;
            uint16_t *queue = &queues->first[winners.rounds[round]];
            queues->next[trial] = *queue;
            *queue = (uint16_t)trial;
            trial = following;
        }
    }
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
