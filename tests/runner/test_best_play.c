// The solvers against trying every strategy, on small random games, and against the known traps.
#include "tests/support/harness.h"
#include "tests/support/table_game.h"

#include <math.h>

enum { MOST_SPOTS = 64 };

typedef struct {
    Spot spots[MOST_SPOTS];
    int size, views; // every decision has two actions, and a pure strategy has a bit for each view
} SmallGame;

// A seat's mean gain if the action at each view is its bit of `picks`, by Gauss-Jordan elimination. NAN if some spot
// cannot end.
static double value_of(const SmallGame *game, unsigned picks, int seat) {
    int size = game->size;
    double rows[MOST_SPOTS][MOST_SPOTS + 1];
    if (size < 1 || size > MOST_SPOTS) return NAN;
    for (int at = 0; at < size; at++) {
        const Spot *spot = &game->spots[at];
        memset(rows[at], 0, (size + 1) * sizeof(double));
        rows[at][at] = 1;
        for (int nth = 0; nth < spot->way_count; nth++) {
            const TableWay *way = &spot->ways[nth];
            double chance = spot->seat ? (int)(picks >> spot->view & 1) == nth : ratio_real(way->chance);
            rows[at][size] += chance * way->gains[seat - 1];
            if (way->to != TABLE_END) rows[at][way->to] -= chance;
        }
    }
    for (int pivot = size - 1; pivot >= 0; pivot--) {
        if (rows[pivot][pivot] < 1e-9) return NAN;
        for (int row = 0; row < pivot; row++) {
            double factor = rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; factor != 0 && column <= size; column++)
                rows[row][column] -= factor * rows[pivot][column];
        }
    }
    return rows[0][size] / rows[0][0];
}

static unsigned views_of(const SmallGame *game, int seat) {
    unsigned views = 0;
    for (int at = 0; at < game->size; at++)
        if (game->spots[at].seat == seat) views |= 1U << game->spots[at].view;
    return views;
}

// The most that a seat can get by any strategy of its own that ends the game.
static double best_reply(const SmallGame *game, unsigned picks, int seat) {
    unsigned own = views_of(game, seat), part = 0;
    double best = -INFINITY;
    do best = fmax(best, value_of(game, (picks & ~own) | part, seat));
    while ((part = (part - own) & own));
    return best;
}

// Spots that the game never comes to take the action that leads on.
static unsigned picks_of(const SmallGame *game, const Strategy *strategy) {
    unsigned picks = 0;
    for (int at = 0; at < game->size; at++) {
        const Situation *situation = game->spots[at].seat ? table_game_situation(strategy, game->spots, at) : NULL;
        if (situation && strategy_options(strategy, situation)[1].weight) picks |= 1U << game->spots[at].view;
    }
    return picks;
}

// Each spot has a view of its own, and its first way leads to the next spot, so that all are reached and can end. Only
// the end pays, so any circle is free, and its gains are never below 0, so that no seat would rather circle.
static SmallGame random_looping_game(GRand *random, int players, bool opposed) {
    SmallGame game = {.size = 9, .views = 9};
    for (int at = 0; at < game.size; at++) {
        Spot *spot = &game.spots[at];
        *spot = (Spot){g_rand_int_range(random, 0, 3) ? g_rand_int_range(random, 1, players + 1) : NO_SEAT, at, 2};
        for (int nth = 0; nth < 2; nth++) {
            int to = nth ? g_rand_int_range(random, 0, game.size + 4) : at + 1;
            TableWay *way = &spot->ways[nth];
            *way = (TableWay){to < game.size ? to : TABLE_END, {nth + 1, 3}};
            for (int seat = 0; way->to == TABLE_END && seat < players; seat++)
                way->gains[seat] = g_rand_int_range(random, 0, 5);
            if (opposed && way->to == TABLE_END) way->gains[1] = 4 - way->gains[0];
        }
    }
    return game;
}

TEST(no_strategy_beats_the_solved_one_by_more_than_its_gap_in_games_with_loops) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < EFFORT(1500, 200); round++) {
        int players = 1 + round % 3;
        SmallGame game = random_looping_game(random, players, players == 2);
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve(game.spots, players, false, 0, &halt);
        assert_non_null(strategy);
        unsigned picks = picks_of(&game, strategy);
        for (int seat = 1; seat <= players; seat++) {
            assert_near(best_reply(&game, picks, seat) - value_of(&game, picks, seat), strategy->gaps[seat], 1e-9);
            if (players < 3) assert_true(strategy->gaps[seat] == 0);
        }
    }
}

TEST(one_seat_whose_moves_cost_something_finds_the_cheapest_way) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < EFFORT(300, 50); round++) {
        SmallGame game = random_looping_game(random, 1, false);
        for (int at = 0; at < 2 * game.size; at++)
            game.spots[at / 2].ways[at % 2].gains[0] -= g_rand_int_range(random, 1, 4);
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve(game.spots, 1, false, 0, &halt);
        assert_near(value_of(&game, picks_of(&game, strategy), 1), best_reply(&game, 0, 1), 1e-9);
    }
}

// A secret of four kinds is dealt. The first seat sees one bit of it and acts. Then `second` sees the other bit and
// acts. A second seat does not see that action, and the first remembers it, and its own bit.
static SmallGame random_hidden_game(GRand *random, int second) {
    SmallGame game = {{{NO_SEAT, 0, 4}}, 13, second == 1 ? 10 : 4};
    for (int secret = 0; secret < 4; secret++) {
        game.spots[0].ways[secret] = (TableWay){1 + secret, {secret + 1, 10}};
        game.spots[1 + secret] = (Spot){1, secret & 1, 2, {{5 + 2 * secret}, {6 + 2 * secret}}};
        for (int action = 0; action < 2; action++) {
            Spot *spot = &game.spots[5 + 2 * secret + action];
            *spot = (Spot){second, 2 + (second == 1 ? 2 * secret + action : secret / 2), 2};
            for (int reply = 0; reply < 2; reply++) {
                int gain = g_rand_int_range(random, -5, 6);
                spot->ways[reply] = (TableWay){TABLE_END, .gains = {gain, -gain}};
            }
        }
    }
    return game;
}

static double chance_of_picks(const SmallGame *game, const Strategy *strategy, unsigned picks, int seat) {
    double chance = 1;
    for (int at = 0; at < (int)strategy->situations->len; at++) {
        const Situation *situation = strategy_situation(strategy, at);
        int view = game->spots[*(const int *)graph_game_position(strategy->graph, situation->example).bytes].view;
        if (situation->seat == seat)
            chance *= (double)strategy_options(strategy, situation)[picks >> view & 1].weight / WHOLE_WEIGHT;
    }
    return chance;
}

TEST(one_seat_does_as_well_as_it_can_without_the_secret_and_no_better) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < EFFORT(60, 10); round++) {
        SmallGame game = random_hidden_game(random, 1);
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve(game.spots, 1, false, 0, &halt);
        unsigned picks = 0;
        while (chance_of_picks(&game, strategy, picks, 1) == 0) picks++;
        assert_near(value_of(&game, picks, 1), best_reply(&game, 0, 1), 1e-9);
    }
}

// In the matrix game of all pure strategies, what each seat's mix guarantees must meet within the gap.
TEST(two_opposed_seats_come_within_the_gap_of_the_matrix_game) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int mixed = 0;
    for (int round = 0; round < EFFORT(200, 30); round++) {
        SmallGame game = random_hidden_game(random, 2);
        g_auto(Halt) halt = {0};
        g_autoptr(Strategy) strategy = table_game_solve(game.spots, 2, false, 1e-4, &halt);
        double floor = INFINITY, ceiling = -INFINITY;
        for (unsigned pure = 0; pure < 4; pure++) {
            double against_first = 0, against_second = 0;
            for (unsigned own = 0; own < 4; own++) {
                against_first += chance_of_picks(&game, strategy, own, 1) * value_of(&game, own | pure << 2, 1);
                against_second += chance_of_picks(&game, strategy, own << 2, 2) * value_of(&game, pure | own << 2, 1);
            }
            floor = fmin(floor, against_first);
            ceiling = fmax(ceiling, against_second);
        }
        assert_near(ceiling - floor, strategy_total_gap(strategy), 1e-9);
        assert_true(ceiling - floor <= 1e-4);
        mixed += strategy->wanted_gap > 0;
    }
    assert_true(mixed > 10);
}

static int first_action(const Spot *spots, int players, int spot) {
    g_auto(Halt) halt = {0};
    g_autoptr(Strategy) strategy = table_game_solve(spots, players, false, 0, &halt);
    assert_non_null(strategy);
    assert_true(strategy_total_gap(strategy) == 0);
    return strategy_options(strategy, table_game_situation(strategy, spots, spot))[0].weight ? 0 : 1;
}

// From the middle, 20 heads in a row reach the end of either arm, and a tail goes back. That is worth 7, but value
// iteration has hardly moved from 0 when its changes are tiny. The seat may take 6 instead.
TEST(a_slow_exit_is_seen_through) {
    enum { ARM = 20 };
    Spot spots[2 + 2 * ARM] = {{1, 0, 2, {{TABLE_END, .gains = {6}}, {1}}},
                               {NO_SEAT, 0, 2, {{2, {7, 10}}, {2 + ARM, {3, 10}}}}};
    for (int at = 0; at < 2 * ARM; at++)
        spots[2 + at] = (Spot){
            NO_SEAT, 0, 2, {{0, {1, 2}}, {at % ARM == ARM - 1 ? TABLE_END : 3 + at, {1, 2}, {10 * (at == ARM - 1)}}}};
    assert_int_equal(first_action(spots, 1, 0), 1);
}

TEST(a_gain_or_a_loss_that_no_single_move_shows_still_counts) {
    const int64_t tries = 1000000000000000;
    Spot spots[] = {{1, 0, 2, {{TABLE_END, .gains = {1}}, {1}}},
                    {NO_SEAT, 0, 2, {{0, {tries - 1, tries}}, {TABLE_END, {1, tries}, {2}}}}};
    assert_int_equal(first_action(spots, 1, 0), 1);
    spots[0] = (Spot){1, 0, 2, {{1}, {TABLE_END, .gains = {3}}}};
    assert_int_equal(first_action(spots, 1, 0), 1);
}

TEST(a_best_move_that_only_circles_is_not_taken) {
    assert_int_equal(first_action((Spot[]){{1, 0, 2, {{0}, {TABLE_END, .gains = {1}}}}}, 1, 0), 1);
    // The winner must end the game itself, though the loser's first move would too.
    const Spot spots[] = {{1, 0, 2, {{1}, {2}}},
                          {2, 1, 2, {{TABLE_END, .gains = {1}}, {0}}},
                          {NO_SEAT, 0, 1, {{3, {1, 1}}}},
                          {NO_SEAT, 0, 2, {{TABLE_END, {1, 2}, {1}}, {0, {1, 2}}}}};
    assert_int_equal(first_action(spots, 2, 0), 1);
}

static void assert_declined(const Spot *spots, int players, const char *fragment) {
    g_auto(Halt) halt = {0};
    assert_null(table_game_solve(spots, players, false, 1e-4, &halt));
    assert_contains(halt.message, fragment);
}

TEST(a_game_that_is_better_not_ended_is_refused) {
    assert_declined((Spot[]){{1, 0, 2, {{0}, {TABLE_END, .gains = {-1}}}}}, 1,
                    "seat 1 does better for gain by never ending");
    assert_declined((Spot[]){{1, 0, 2, {{TABLE_END}, {0, .gains = {1}}}}}, 1, "has no bound");
    // Here the other seat can break the round that pays.
    const Spot spots[] = {{1, 0, 2, {{TABLE_END, .gains = {5, 5}}, {1, .gains = {1, -1}}}},
                          {2, 1, 2, {{0}, {TABLE_END, .gains = {8, 2}}}}};
    assert_int_equal(first_action(spots, 2, 0), 1);
}

TEST(a_secret_that_matters_in_a_loop_is_shown_unless_the_game_is_open) {
    const Spot spots[] = {{NO_SEAT, 0, 3, {{0, {1, 3}}, {1, {1, 3}}, {2, {1, 3}}}},
                          {1, 7, 2, {{TABLE_END, .gains = {1}}, {TABLE_END}}},
                          {1, 7, 2, {{TABLE_END}, {TABLE_END, .gains = {1}}}}};
    assert_declined(spots, 1,
                    "sees {\"view\":7} in two positions that need different actions:\n    0 is best at {\"spot\":1}\n  "
                    "  1 is best at {\"spot\":2}");
    g_auto(Halt) halt = {0};
    g_autoptr(Strategy) strategy = table_game_solve(spots, 1, true, 0, &halt);
    for (int spot = 1; spot <= 2; spot++)
        assert_int_equal(strategy_options(strategy, table_game_situation(strategy, spots, spot))[spot - 1].weight,
                         WHOLE_WEIGHT);
}

TESTS(CASE(no_strategy_beats_the_solved_one_by_more_than_its_gap_in_games_with_loops),
      CASE(one_seat_whose_moves_cost_something_finds_the_cheapest_way),
      CASE(one_seat_does_as_well_as_it_can_without_the_secret_and_no_better),
      CASE(two_opposed_seats_come_within_the_gap_of_the_matrix_game), CASE(a_slow_exit_is_seen_through),
      CASE(a_gain_or_a_loss_that_no_single_move_shows_still_counts), CASE(a_best_move_that_only_circles_is_not_taken),
      CASE(a_game_that_is_better_not_ended_is_refused),
      CASE(a_secret_that_matters_in_a_loop_is_shown_unless_the_game_is_open))
