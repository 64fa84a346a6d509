// Perfect bots, a game in each byte lane.
//
// No deck is dealt. A perfect bot only ever turns a new card or takes a pair it knows, so a game is the order in
// which new cards appear. Each step shows one card in every lane.
#include "games/concentration/totals.h"
#include "games/concentration/unseen.h"

enum { MAX_PAIRS = KERNEL_MAX_CARDS / 2, FUSED = 4 };

typedef struct {
    Bytes second; // mask: the next card is the second of a move
    Bytes pairs, lucky;
} Games;

// Two cards make at most one miss, so misses are noted once for each two.
typedef struct {
    Bytes missed; // mask
    Bytes pairs;  // taken before the miss
} Miss;

typedef struct {
    Moments by_turn[KERNEL_MAX_CARDS];
    uint32_t reached[KERNEL_MAX_CARDS];
    Endings endings;
} Totals;

LANES_INLINE Miss play_card(Games *games, NewCard card) {
    Bytes missed = games->second & ~card.lucky;
    Miss miss = {missed, games->pairs & missed};
    // A card with a known mate makes a pair at once, for the mover or, after a miss, for the next player.
    games->pairs -= card.mate_known;
    games->lucky -= card.lucky;
    games->second = ~(games->second | card.mate_known);
    return miss;
}

// Shows every card, and gives the lucky pairs. `bounds` holds the number of unseen cards at each step. Without
// `runs` the groups are followed one by one.
LANES_INLINE Bytes play_cards(const Concentration *game, Runs *runs, const Bound *bounds, Streams *streams,
                              Miss *misses) {
    Games games = {0};
    Bank banks[MAX_BANKS];
    int pairs = game->cards / 2, groups = game->groups;
    if (!runs) banks_start(banks, game);
    for (int step = 0; step < pairs; step++) {
        Miss both = {0};
#pragma GCC unroll 2
        for (int card = 0; card < 2; card++) {
            Bytes place = streams_below(streams, bounds++) ^ bytes_all(BIAS);
            Miss miss = play_card(&games, runs ? runs_show(runs, place, games.second)
                                               : banks_show(banks, groups, place, games.second));
            both = (Miss){both.missed | miss.missed, both.pairs | miss.pairs};
        }
        misses[step] = both;
    }
    for (int spare = 0; spare < FUSED; spare++) misses[pairs + spare] = (Miss){0};
    return games.lucky;
}

// Fills `taken` with the pairs taken by the end of each turn. Going backwards, each miss pushes its count onto the
// front of its lane's list; several are pushed in one sweep to save loads and stores.
LANES_INLINE void line_up_turns(const Miss *misses, int pairs, Bytes *taken) {
    int sweeps = (pairs + FUSED - 1) / FUSED;
    for (int turn = 0; turn <= sweeps * FUSED; turn++) taken[turn] = bytes_all(pairs);
    for (int sweep = sweeps - 1; sweep >= 0; sweep--) {
        Bytes missed[FUSED], carried[FUSED];
#pragma GCC unroll 4
        for (int push = 0; push < FUSED; push++) {
            missed[push] = misses[sweep * FUSED + push].missed;
            carried[push] = misses[sweep * FUSED + push].pairs;
        }
#pragma GCC unroll 4
        for (int turn = 0; turn < (sweeps - sweep) * FUSED; turn++) {
            Bytes value = taken[turn];
#pragma GCC unroll 4
            for (int push = FUSED - 1; push >= 0; push--) {
                Bytes pushed = bytes_select(missed[push], carried[push], value);
                carried[push] = value;
                value = pushed;
            }
            taken[turn] = value;
        }
    }
}

// With no extra turn each pair ends a turn too, so a miss comes later by the pairs taken before it.
LANES_INLINE void split_turns(int pairs, Bytes *taken) {
    Bytes turn_of[MAX_PAIRS], so_far = {0};
    for (int miss = 0; miss < pairs; miss++) turn_of[miss] = taken[miss] + bytes_all(miss);
    for (int turn = 0; turn < 2 * pairs; turn++) {
        Bytes now = bytes_all(turn), missed = so_far == bytes_all(pairs);
#pragma GCC unroll 4
        for (int miss = MAX(0, turn - pairs); miss < MIN(turn + 1, pairs); miss++) missed |= turn_of[miss] == now;
        taken[turn] = so_far += missed + 1;
    }
}

LANES_INLINE void count_games(const Concentration *game, const Bytes *taken, Bytes counted, Totals *totals) {
    int pairs = game->cards / 2, seats = MIN(game->players, game->extra_turn ? pairs : game->cards);
    Bytes scores[MAX_PLAYERS], before = {0}, reached = counted;
    scores[1] = before;
    for (int seat = 0; seat < seats; seat++) scores[seat] = before;
    for (int turn = 0, seat = 0; bytes_any(reached); turn++, seat = seat + 1 == seats ? 0 : seat + 1) {
        Bytes gained = (taken[turn] - before) & counted;
        moments_add(&totals->by_turn[turn], gained);
        totals->reached[turn] += count_lanes(reached);
        scores[seat] += gained;
        before = taken[turn];
        reached &= bytes_all(pairs) > before;
    }
    count_scores(game, seats, scores, counted, &totals->endings);
}

// One vector of games.
LANES_INLINE void play_games(const Concentration *game, Runs runs, const Bound *bounds, Streams *streams, Bytes counted,
                             Totals *totals) {
    Miss misses[MAX_PAIRS + FUSED];
    Bytes taken[KERNEL_MAX_CARDS];
    Bytes lucky = game->largest_group <= SMALL_GROUP ? play_cards(game, &runs, bounds, streams, misses)
                                                     : play_cards(game, NULL, bounds, streams, misses);
    moments_add(&totals->endings.lucky, lucky & counted);
    totals->endings.first_matches += count_lanes(counted & ~misses[0].missed);
    line_up_turns(misses, game->cards / 2, taken);
    if (!game->extra_turn) split_turns(game->cards / 2, taken);
    count_games(game, taken, counted, totals);
}

static void tally_totals(const Concentration *game, const Totals *totals, Tally *tally) {
    TurnTotals turns[KERNEL_MAX_CARDS] = {0};
    for (int turn = 0; turn < game->cards; turn++) {
        const Moments *pairs = &totals->by_turn[turn];
        turns[turn] = (TurnTotals){{longs_total(pairs->sum), words_total(pairs->squares)}, totals->reached[turn]};
    }
    tally_turns(game, turns, tally);
    tally_endings(game, &totals->endings, tally);
}

void KERNEL_NAME(concentration_kernel)(const void *config, Batch batch, Tally *tally) {
    const Concentration *game = config;
    Runs runs = runs_new(game);
    Bound bounds[KERNEL_MAX_CARDS];
    for (int step = 0; step < game->cards; step++) bounds[step] = bound_of(game->cards - step);

    Totals totals;
    for (uint64_t block = batch.first / KERNEL_BLOCK; block * KERNEL_BLOCK < batch.last; block++) {
        memset(totals.by_turn, 0, game->cards * sizeof *totals.by_turn);
        memset(totals.reached, 0, sizeof totals.reached);
        endings_reset(&totals.endings);
        uint64_t end = MIN((block + 1) * KERNEL_BLOCK, batch.last);
        for (int slice = 0; slice < ROW_SLICES; slice++) {
            Streams streams = streams_open(batch.seed, block, slice);
            for (uint64_t trial = block * KERNEL_BLOCK + (uint64_t)slice * LANE_BYTES; trial < end; trial += ROW_BYTES)
                play_games(game, runs, bounds, &streams, bytes_in_batch(batch, trial), &totals);
        }
        tally_totals(game, &totals, tally);
    }
}
