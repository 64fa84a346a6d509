// Perfect bots, a game in each byte lane.
//
// No deck is dealt. A perfect bot only ever turns a new card or takes a pair it knows, so a game is the order in
// which new cards appear, and all that matters of a new card is how many of its group are still unseen. Each step
// shows one card in every lane, drawn from the unseen cards sorted by that count.
#include "games/concentration/concentration.h"
#include "games/core/lanes.h"

enum { MAX_PAIRS = KERNEL_MAX_CARDS / 2, FUSED = 4 };

// Added to draws and to the places that they are compared with, because lanes compare as signed.
enum { BIAS = -128 };

typedef struct {
    // The unseen cards stand in the order of their groups' unseen counts: 1, 3, 2, 4. A card from an odd group has a
    // known mate. These are the places where the first three runs end.
    Bytes ones_end, threes_end, twos_end;
    Bytes second;            // mask: the next card is the second of a move
    Bytes mates_from, mates; // then, the places of the first card's unseen mates; otherwise no places
    Bytes pairs, lucky;
} Games;

// Two cards end at most one turn, so turn ends are noted once for each two.
typedef struct {
    Bytes missed; // mask
    Bytes pairs;  // taken before the miss
} TurnEnd;

typedef struct {
    Moments pairs[MAX_PLAYERS], by_turn[MAX_PAIRS], turns, lucky, gap;
    Longs reached[MAX_PAIRS];
    uint64_t games, ties, first_matches;
    int most_sharing;
    uint32_t wins[MAX_PLAYERS][MAX_PLAYERS]; // by the number of other winners, then by seat
} Totals;

LANES_INLINE TurnEnd show_card(Games *games, Bytes draw) {
    Bytes place = draw ^ bytes_all(BIAS);
    Bytes one = games->ones_end > place, odd = games->threes_end > place, not_four = games->twos_end > place;
    Bytes lucky = games->mates > place - games->mates_from;
    Bytes missed = games->second & ~lucky;
    TurnEnd end = {missed, games->pairs & missed};
    // A card with a known mate makes a pair at once, for the mover or, after a miss, for the next player.
    games->pairs -= odd;
    games->lucky -= lucky;

    // The card's group moves to the run of its new count.
    Bytes one_or_three = not_four + not_four + 3, three_step = odd + odd - one;
    games->ones_end += one + odd - not_four;
    games->threes_end += one_or_three + three_step + three_step;
    games->twos_end += one_or_three + not_four + not_four;

    // Groups of one count are alike, so a first card's mates can be the last of the ones or the first of the threes.
    games->second = ~(games->second | odd);
    games->mates_from = games->ones_end + not_four - bytes_all(BIAS);
    games->mates = (games->second & one_or_three) ^ bytes_all(BIAS);
    return end;
}

// Fills `taken` with the pairs taken by the end of each turn. Going backwards, each miss pushes its count onto the
// front of its lane's list; several are pushed in one sweep to save loads and stores.
LANES_INLINE void line_up_turns(const TurnEnd *ends, int pairs, Bytes *taken) {
    int sweeps = (pairs + FUSED - 1) / FUSED;
    for (int turn = 0; turn <= sweeps * FUSED; turn++) taken[turn] = bytes_all(pairs);
    for (int sweep = sweeps - 1; sweep >= 0; sweep--) {
        Bytes missed[FUSED], carried[FUSED];
#pragma GCC unroll 4
        for (int push = 0; push < FUSED; push++) {
            missed[push] = ends[sweep * FUSED + push].missed;
            carried[push] = ends[sweep * FUSED + push].pairs;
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

LANES_INLINE uint32_t count_lanes(Bytes mask) { return (uint32_t)__builtin_popcountll(bytes_bits(mask)); }

LANES_INLINE void count_wins(const Concentration *game, int seats, const Bytes *scores, Bytes counted, Totals *totals) {
    Bytes best = {0}, others = bytes_all(-1), leads[MAX_PLAYERS];
    for (int seat = 0; seat < seats; seat++) {
        moments_add(&totals->pairs[seat], scores[seat]);
        best = bytes_max(best, scores[seat]);
    }
    for (int seat = 0; seat < seats; seat++) {
        leads[seat] = scores[seat] == best;
        others -= leads[seat];
    }
    totals->ties += count_lanes(counted & (others > 0));

    Bytes open = counted;
    if (game->ties == TIES_LAST_SEAT) {
        for (int seat = seats - 1; seat >= 0; seat--) {
            totals->wins[0][seat] += count_lanes(open & leads[seat]);
            open &= ~leads[seat];
        }
        return;
    }
    for (int sharing = 0; bytes_any(open); sharing++) {
        Bytes these = open & (others == bytes_all(sharing));
        for (; totals->most_sharing < sharing; totals->most_sharing++)
            memset(totals->wins[totals->most_sharing + 1], 0, sizeof totals->wins[0]);
        for (int seat = 0; seat < seats; seat++) totals->wins[sharing][seat] += count_lanes(these & leads[seat]);
        open &= ~these;
    }
}

LANES_INLINE void count_games(const Concentration *game, const Bytes *taken, Bytes counted, Totals *totals) {
    int pairs = game->cards / 2, seats = MIN(game->players, pairs);
    Bytes scores[MAX_PLAYERS], before = {0}, turns = {0}, reached = counted;
    scores[1] = before;
    for (int seat = 0; seat < seats; seat++) scores[seat] = before;
    for (int turn = 0, seat = 0; bytes_any(reached); turn++, seat = seat + 1 == seats ? 0 : seat + 1) {
        Bytes gained = (taken[turn] - before) & counted;
        moments_add(&totals->by_turn[turn], gained);
        totals->reached[turn] += bytes_sums(reached & 1);
        scores[seat] += gained;
        turns -= reached;
        before = taken[turn];
        reached &= bytes_all(pairs) > before;
    }
    moments_add(&totals->turns, turns);
    moments_add(&totals->gap, bytes_max(scores[0], scores[1]) * 2 - scores[0] - scores[1]);
    totals->games += count_lanes(counted);
    count_wins(game, seats, scores, counted, totals);
}

// One vector of games. `bounds` holds the number of unseen cards at each step.
LANES_INLINE void play_games(const Concentration *game, Games games, const Bound *bounds, Streams *streams,
                             Bytes counted, Totals *totals) {
    int pairs = game->cards / 2;
    TurnEnd ends[MAX_PAIRS + FUSED];
    Bytes taken[MAX_PAIRS + FUSED];
    for (int step = 0; step < pairs; step++, bounds += 2) {
        TurnEnd early = show_card(&games, streams_below(streams, &bounds[0]));
        TurnEnd late = show_card(&games, streams_below(streams, &bounds[1]));
        ends[step] = (TurnEnd){early.missed | late.missed, early.pairs | late.pairs};
    }
    for (int spare = 0; spare < FUSED; spare++) ends[pairs + spare] = (TurnEnd){0};

    line_up_turns(ends, pairs, taken);
    moments_add(&totals->lucky, games.lucky & counted);
    totals->first_matches += count_lanes(counted & ~ends[0].missed);
    count_games(game, taken, counted, totals);
}

static void tally_totals(const Concentration *game, const Totals *totals, Tally *tally) {
    int pairs = game->cards / 2, seats = MIN(game->players, pairs);
    for (int seat = 0; seat < seats; seat++) {
        moments_tally(&totals->pairs[seat], tally, PAIRS, seat + 1);
        for (int sharing = 0; sharing <= totals->most_sharing; sharing++)
            tally_repeat(tally, WIN, seat + 1, fine_parts(1, sharing + 1), totals->wins[sharing][seat]);
    }
    for (int turn = 0; turn < pairs && longs_total(totals->reached[turn]); turn++) {
        moments_tally(&totals->by_turn[turn], tally, PAIRS_BY_TURN, turn + 1);
        tally_repeat(tally, TURN_REACHED, turn + 1, 1, longs_total(totals->reached[turn]));
    }
    if (game->players > 1) {
        Wide lead = (Wide)longs_total(totals->pairs[0].sum) - longs_total(totals->pairs[1].sum);
        tally_moments(tally, LEAD, NO_ITEM, lead, words_total(totals->gap.squares));
    }
    tally_repeat(tally, TIE, NO_ITEM, 1, totals->ties);
    tally_repeat(tally, FIRST_MOVE_MATCH, NO_ITEM, 1, totals->first_matches);
    moments_tally(&totals->lucky, tally, LUCKY, NO_ITEM);
    moments_tally(&totals->turns, tally, TURNS, NO_ITEM);

    // Every move takes a pair or ends a turn, and the last turn ends with a pair.
    uint64_t turns = longs_total(totals->turns.sum), extra = (uint64_t)pairs - 1;
    tally_moments(tally, MOVES, NO_ITEM, turns + extra * totals->games,
                  words_total(totals->turns.squares) + 2 * extra * turns + extra * extra * totals->games);
}

static Games new_games(const Concentration *game) {
    int in_twos = 0;
    for (int group = 1; group <= game->groups; group++) in_twos += game->group_size[group] == 2 ? 2 : 0;
    Bytes none = bytes_all(BIAS);
    return (Games){.ones_end = none, .threes_end = none, .twos_end = bytes_all(in_twos + BIAS), .mates = none};
}

void KERNEL_NAME(concentration_kernel)(const void *config, Batch batch, Tally *tally) {
    const Concentration *game = config;
    Games games = new_games(game);
    Bound bounds[KERNEL_MAX_CARDS];
    for (int step = 0; step < game->cards; step++) bounds[step] = bound_of(game->cards - step);

    Totals totals;
    for (uint64_t block = batch.first / KERNEL_BLOCK; block * KERNEL_BLOCK < batch.last; block++) {
        memset(&totals, 0, offsetof(Totals, wins) + sizeof totals.wins[0]);
        uint64_t end = MIN((block + 1) * KERNEL_BLOCK, batch.last);
        for (int slice = 0; slice < ROW_SLICES; slice++) {
            Streams streams = streams_open(batch.seed, block, slice);
            for (uint64_t trial = block * KERNEL_BLOCK + (uint64_t)slice * LANE_BYTES; trial < end; trial += ROW_BYTES)
                play_games(game, games, bounds, &streams, bytes_in_batch(batch, trial), &totals);
        }
        tally_totals(game, &totals, tally);
    }
}
