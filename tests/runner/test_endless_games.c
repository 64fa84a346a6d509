// The solver against trying every strategy, on random games with draws, endless play, joint wins and traps.
#include "tests/support/harness.h"
#include "tests/support/table_game.h"

#include <math.h>

enum { SPOTS = 9 };

// Every spot has two ways and a view of its own. A pure strategy has a bit for each spot.
typedef struct {
    Spot spots[SPOTS];
    int players;
    bool is_for_wins;
    double draw; // what no winner is worth
} SmallGame;

static double chance_of(const SmallGame *game, unsigned picks, int at, int nth) {
    return game->spots[at].seat ? (int)(picks >> at & 1) == nth : ratio_real(game->spots[at].ways[nth].chance);
}

static int count_winners(const SmallGame *game, const TableWay *way) {
    int count = 0;
    for (int seat = 0; seat < game->players; seat++) count += way->gains[seat] != 0;
    return count;
}

static double worth_of(const SmallGame *game, const TableWay *way, int seat) {
    if (!game->is_for_wins || way->to != TABLE_END) return way->gains[seat - 1];
    return count_winners(game, way) ? (double)way->gains[seat - 1] / count_winners(game, way) : game->draw;
}

// By spot, a bit for each that play can come to from there, and bit SPOTS for the end.
static void find_futures(const SmallGame *game, unsigned picks, unsigned *futures) {
    for (int at = 0; at < SPOTS; at++) futures[at] = 1U << at;
    for (int pass = 0; pass < SPOTS; pass++)
        for (int at = 0; at < SPOTS; at++)
            for (int nth = 0; nth < 2; nth++) {
                int to = game->spots[at].ways[nth].to;
                if (chance_of(game, picks, at, nth) > 0) futures[at] |= to == TABLE_END ? 1U << SPOTS : futures[to];
            }
}

static bool recurs(const unsigned *futures, int at) {
    for (int other = 0; other < SPOTS; other++)
        if (futures[at] >> other & 1 && !(futures[other] >> at & 1)) return false;
    return !(futures[at] >> SPOTS);
}

static bool is_endless(const SmallGame *game, unsigned picks) {
    unsigned futures[SPOTS];
    find_futures(game, picks, futures);
    for (int at = 0; at < SPOTS; at++)
        if (futures[0] >> at & 1 && recurs(futures, at)) return true;
    return false;
}

// By Gaussian elimination. A round that is never left is a draw, or -INFINITY if it costs something.
static double value_of(const SmallGame *game, unsigned picks, int seat) {
    unsigned futures[SPOTS];
    find_futures(game, picks, futures);
    double rows[SPOTS][SPOTS + 1] = {0};
    for (int at = 0; at < SPOTS; at++) {
        rows[at][at] = 1;
        bool is_round = recurs(futures, at);
        if (is_round) rows[at][SPOTS] = game->draw;
        for (int nth = 0; nth < 2; nth++) {
            const TableWay *way = &game->spots[at].ways[nth];
            double chance = chance_of(game, picks, at, nth), gain = chance * worth_of(game, way, seat);
            if (is_round && gain < 0 && futures[0] >> at & 1) return -INFINITY;
            if (is_round) continue;
            rows[at][SPOTS] += gain;
            if (way->to != TABLE_END) rows[at][way->to] -= chance;
        }
    }
    for (int pivot = SPOTS - 1; pivot > 0; pivot--)
        for (int row = 0; row < pivot; row++) {
            double factor = rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column <= SPOTS; column++) rows[row][column] -= factor * rows[pivot][column];
        }
    return rows[0][SPOTS] / rows[0][0];
}

// The most that a seat gets if the deciders of `seats`, a bit for each, play for it. With `must_end`, it counts only
// play that is sure to end.
static double best_of(const SmallGame *game, unsigned picks, uint64_t seats, int seat, bool must_end) {
    unsigned own = 0, part = 0;
    for (int at = 0; at < SPOTS; at++)
        if (game->spots[at].seat && seats & seat_bit(game->spots[at].seat)) own |= 1U << at;
    double best = -INFINITY;
    do
        if (!must_end || !is_endless(game, (picks & ~own) | part))
            best = fmax(best, value_of(game, (picks & ~own) | part, seat));
    while ((part = (part - own) & own));
    return best;
}

static unsigned picks_of(const SmallGame *game, const Strategy *strategy) {
    unsigned picks = 0;
    for (int at = 0; at < SPOTS; at++) {
        const Situation *situation = game->spots[at].seat ? table_game_situation(strategy, game->spots, at) : NULL;
        if (situation && strategy_options(strategy, situation)[1].weight) picks |= 1U << at;
    }
    return picks;
}

// The first way of a spot leads to the next, so all are reached. Any may be unable to end.
static SmallGame random_game(GRand *random, int players) {
    SmallGame game = {.players = players};
    for (int at = 0; at < SPOTS; at++) {
        Spot *spot = &game.spots[at];
        *spot = (Spot){g_rand_int_range(random, 0, 4) ? g_rand_int_range(random, 1, players + 1) : NO_SEAT, at, 2};
        for (int nth = 0; nth < 2; nth++) {
            int to = nth == 0 && at + 1 < SPOTS ? at + 1 : g_rand_int_range(random, at / 2, SPOTS + 3);
            if (nth && g_rand_int_range(random, 0, 4) == 0) to = g_rand_int_range(random, 0, at + 1);
            spot->ways[nth] = (TableWay){to < SPOTS ? to : TABLE_END, {nth + 1, 3}};
        }
    }
    return game;
}

// Any seats may win an ending, or with `jointly` all or none. Gives whether some win leaves a seat out.
static bool deal_wins(GRand *random, SmallGame *game, bool jointly) {
    bool has_rivals = false;
    game->is_for_wins = true;
    for (int at = 0; at < 2 * SPOTS; at++) {
        TableWay *way = &game->spots[at / 2].ways[at % 2];
        for (int seat = 0; way->to == TABLE_END && seat < game->players; seat++)
            way->gains[seat] = jointly && seat ? way->gains[0] : g_rand_boolean(random);
        has_rivals |= count_winners(game, way) % game->players != 0;
    }
    return has_rivals;
}

TEST(no_seat_can_do_better_where_games_are_drawn_or_endless) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int endless = 0, unsettled = 0, rounds = EFFORT(6000, 600);
    for (int round = 0; round < rounds; round++) {
        SmallGame game = random_game(random, 2 + round % 2);
        NoWinner declared = round % 10 < 2 ? NO_WINNER_LOSS : NO_WINNER_UNDECLARED;
        if (deal_wins(random, &game, false) && declared != NO_WINNER_LOSS) game.draw = 1.0 / game.players;
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve_to_win(game.spots, game.players, declared, &halt);
        if (!strategy) g_error("round %d: %s", round, halt.message);
        unsigned picks = picks_of(&game, strategy);
        for (int seat = 1; seat <= game.players; seat++)
            assert_near(best_of(&game, picks, seat_bit(seat), seat, false) - value_of(&game, picks, seat),
                        strategy->gaps[seat], 1e-9);
        if (game.players == 2 && game.draw > 0) assert_true(strategy_total_gap(strategy) == 0);
        assert_int_equal(strategy->endless_at != NULL, is_endless(&game, picks));
        endless += strategy->endless_at != NULL;
        unsettled += strategy_total_gap(strategy) > 0;
    }
    assert_true(endless > rounds / 10 && unsettled < rounds / 100);
}

TEST(seats_that_win_together_win_most_and_end_the_game_where_that_costs_nothing) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < EFFORT(1000, 100); round++) {
        SmallGame game = random_game(random, 1 + round % 3);
        deal_wins(random, &game, true);
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve_to_win(game.spots, game.players, NO_WINNER_UNDECLARED, &halt);
        assert_non_null(strategy);
        double best = best_of(&game, 0, UINT64_MAX, 1, false);
        assert_near(value_of(&game, picks_of(&game, strategy), 1), best, 1e-9);
        assert_int_equal(strategy->endless_at != NULL, best_of(&game, 0, UINT64_MAX, 1, true) < best - 1e-9);
    }
}

TEST(one_seat_finds_the_cheapest_way_past_traps_or_is_told_why_there_is_none) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int solved = 0, trapped = 0;
    for (int round = 0; round < EFFORT(1500, 600); round++) {
        SmallGame game = random_game(random, 1);
        for (int at = 0; at < 2 * SPOTS; at++)
            game.spots[at / 2].ways[at % 2].gains[0] = -g_rand_int_range(random, 0, 3);
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve(game.spots, 1, true, 0, &halt);
        double best = best_of(&game, 0, 1, 1, false);
        if (isinf(best)) {
            assert_contains(halt.message, "a trap that it never gets out of, as at {\"spot\":");
            trapped++;
        } else if (best_of(&game, 0, 1, 1, true) < best - 1e-9) {
            assert_contains(halt.message, "never end");
        } else {
            if (!strategy) fail_msg("round %d: %s", round, halt.message);
            assert_near(value_of(&game, picks_of(&game, strategy), 1), best, 1e-9);
            solved += strategy->graph && !components_can_end(&strategy->graph->components, strategy->graph->chain);
        }
    }
    assert_true(solved > EFFORT(50, 5) && trapped > EFFORT(50, 5));
}

TEST(seats_that_pay_their_own_costs_can_do_no_better_or_are_refused_at_a_position) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int solved = 0, rounds = EFFORT(3000, 300);
    for (int round = 0; round < rounds; round++) {
        SmallGame game = random_game(random, 2);
        for (int at = 0; at < 4 * SPOTS; at++)
            game.spots[at / 4].ways[at / 2 % 2].gains[at % 2] = -g_rand_int_range(random, round % 2, 3);
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve(game.spots, 2, true, 0, &halt);
        if (!strategy) {
            assert_contains(halt.message, "as at {\"spot\":");
            continue;
        }
        unsigned picks = picks_of(&game, strategy);
        for (int seat = 1; seat <= 2; seat++)
            assert_near(best_of(&game, picks, seat_bit(seat), seat, true) - value_of(&game, picks, seat),
                        strategy->gaps[seat], 1e-9);
        solved++;
    }
    assert_true(solved > rounds / 2);
}

TESTS(CASE(seats_that_pay_their_own_costs_can_do_no_better_or_are_refused_at_a_position),
      CASE(no_seat_can_do_better_where_games_are_drawn_or_endless),
      CASE(seats_that_win_together_win_most_and_end_the_game_where_that_costs_nothing),
      CASE(one_seat_finds_the_cheapest_way_past_traps_or_is_told_why_there_is_none))
