#include "games/gomoku/position.h"
#include "runner/solve/answers/answers.h"
#include "tests/support/sampling.h"

#include <math.h>

extern const Game gomoku_position_game;

static const char *const usual_chances[] = {"0.9", "0.1", "0.7", "0.3"};

static GRand *seeded(guint32 seed) { return keep_until_end(g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free); }

// Stones on random cells, with chances picked from a list.
static const char *scatter(GRand *random, int size, int stones, const char *const *chances, int chance_count) {
    const char *moves = "";
    for (int cell = 0; cell < size * size; cell++) {
        if (g_rand_int_range(random, 0, size * size - cell) >= stones) continue;
        moves = text("%s[%d, %d, %s],", moves, cell % size, cell / size,
                     chances[g_rand_int_range(random, 0, chance_count)]);
        stones--;
    }
    return text("size: %d, moves: [%s]", size, moves);
}

static const Row *row_of(const ResultSet *results, int metric) {
    const Row *row = results_find(results, (Key){metric, NO_ITEM, NO_ITEM});
    assert_non_null(row);
    return row;
}

static void assert_position_refused(const char *params, const char *fragment) {
    assert_refused(text("game: gomoku_position\nparams:\n%s\n", params), fragment);
}

TEST(a_bad_move_is_named_with_its_place) {
    const char *two_moves = "  moves:\n    - [1, 1, 0.5]\n    - [2, 1, 0.5]\n    - ";
    assert_position_refused(text("%s[1, 1, 0.9]", two_moves), ":6:7: move 3 is on (1, 1), which is occupied by move 1");
    assert_position_refused(text("%s[3, 15, 0.9]", two_moves), ":6:7: move 3 is off the board at (3, 15)");
    assert_position_refused(text("%s[15, 3, 0.9]\n  upto: 1", two_moves), "move 3 is off the board at (15, 3)");
    assert_position_refused(text("%s[-1, 3, 0.9]", two_moves), ":6:8: x of move 3 must be");
    assert_position_refused(text("%s[3, 3, 1.2]", two_moves), ":6:14: chance of move 3 must be");
    assert_position_refused(text("%s[3, 3]", two_moves), "move 3 must be [x, y, chance]");
}

TEST(parameters_that_do_not_go_together_are_refused) {
    assert_position_refused("  size: 9", "move 11 is off the board at (9, 7)");
    assert_position_refused("  upto: 26", "upto is 26, but `moves` has only 25");
    assert_position_refused("  line: 16", "a line of 16 does not fit on a board of size 15");
}

TEST(an_empty_board_has_no_line) {
    run_yaml("game: gomoku_position\nparams: {moves: []}\nmethod: both\n", "");
    assert_string_equal(sql("SELECT metric, value FROM e WHERE value != 0"), "neither|1.0\nneither|1.0");
}

TEST(a_line_does_not_wrap_around_the_edge) {
    const char *params = "{size: 3, line: 3, moves: [[1, 0, 1], [2, 0, 1], [0, 1, 1], [0, 2, 1], [1, 2, 1]]}";
    const Point *point = load_point(&gomoku_position_game, params);
    assert_string_equal(row_of(solve(point), NEITHER)->fraction, "1");
    assert_near(row_of(sample(point, NULL, ISA_PORTABLE, (const uint64_t[]){1, 0}), NEITHER)->value, 1, 0);
}

TEST(the_solver_equals_the_enumerated_rules_on_random_boards) {
    static const char *const chances[] = {"0.9", "0.3", "1/2", "2/7", "0.999999999999999999", "0", "1"};
    GRand *random = seeded(1);
    for (int board = 0; board < EFFORT(80, 10); board++) {
        const char *stones = scatter(random, 4, g_rand_int_range(random, 8, 13), chances, G_N_ELEMENTS(chances));
        const Point *point = load_point(&gomoku_position_game, text("{line: %d, %s}", 2 + board % 3, stones));
        assert_same_rows(solve(point), keep_results(exact_enumerate(point->plan, point->experiment->wanted, NULL)));
    }
}

// Turning the board changes the order of the lines and of the solver's choices, and leaving out the `_first` metrics
// changes how it finds the others.
TEST(sixty_stones_give_the_same_fractions_turned_and_with_colours_swapped) {
    output_of("oddsmith run '%s' --method exact --set upto=60", project_file("experiments/gomoku_long_game.yaml"));
    const char *turned = sql("SELECT json_group_array(json_array(value ->> 1, 14 - (value ->> 0), "
                             "round(1 - (value ->> 2), 1))) FROM json_each((SELECT moves FROM gomoku_long_game))");
    run_yaml(
        text("game: gomoku_position\nmethod: exact\nmetrics: [black_only, white_only, both]\nparams: {moves: %s}\n",
             turned),
        "");
    const char *const pairs[][2] = {{"black_only", "white_only"}, {"white_only", "black_only"}, {"both", "both"}};
    for (size_t at = 0; at < G_N_ELEMENTS(pairs); at++) {
        const char *fraction = sql("SELECT fraction FROM gomoku_long_game WHERE metric = '%s'", pairs[at][0]);
        assert_true(strlen(fraction) > 80);
        assert_string_equal(fraction, sql("SELECT fraction FROM e WHERE metric = '%s'", pairs[at][1]));
    }
}

TEST(hundreds_of_stones_are_solved_where_few_lines_overlap) {
    const char *stones = scatter(seeded(2), 25, 320, usual_chances, G_N_ELEMENTS(usual_chances));
    const char *yaml = text("game: gomoku_position\nmethod: both\nparams: {%s}\n", stones);
    run_yaml(yaml, EFFORT("--trials 2e7", "--trials 2e4"));
    assert_string_equal(sql("SELECT count(*) FROM e WHERE method = 'exact' AND value > 0.01"), "6");
    run_yaml(yaml, EFFORT("--engine rules --trials 2e4", "--engine rules --trials 200"));
}

// Each budget is too small for the order that suits the other position.
TEST(the_solver_finds_the_order_that_suits_a_position) {
    const char *cluster = read_file(project_file("experiments/gomoku_long_game.yaml"));
    run_yaml(text("%sname: gomoku_long_game\nlimits: {states: 45000}\n", cluster), "--method exact --set upto=60");
    const char *stones = scatter(seeded(2), 25, 350, usual_chances, G_N_ELEMENTS(usual_chances));
    run_yaml(text("game: gomoku_position\nmethod: exact\nlimits: {states: 100000}\nparams: {%s}\n", stones), "");
    assert_near(sql_value("SELECT sum(value) FROM e WHERE metric IN ('black_only', 'white_only', 'both', 'neither')"),
                1, 1e-12);
}

TEST(a_tangled_position_is_refused_and_still_simulates) {
    const char *stones = scatter(seeded(3), 15, 225, usual_chances, G_N_ELEMENTS(usual_chances));
    write_file("e.yaml", text("game: gomoku_position\nlimits: {states: 20000}\nparams: {%s}\n", stones));
    assert_ends(shell("oddsmith run e.yaml --method exact"), 2, "its 572 possible lines are too tangled");
    output_of("oddsmith run e.yaml --method both");
    assert_string_equal(sql("SELECT DISTINCT method FROM e"), "simulate");
    assert_true(sql_value("SELECT value FROM e WHERE metric = 'both'") > 0.99);
}

// A bit escapes n corrections with the chance (1 - 1 / SAMPLER_BITS)^n.
static double chance_of(const BitSampler *sampler) {
    double corrected = 0, rough = ldexp(sampler->rough, -sampler->digits);
    for (int count = 0; count < MAX_CORRECTIONS; count++)
        corrected += ldexp((double)sampler->more_than[count], -63) * pow(1 - 1.0 / SAMPLER_BITS, count) / SAMPLER_BITS;
    return rough + corrected * (sampler->raises - rough);
}

TEST(a_bit_sampler_gives_its_chance_to_the_last_digits) {
    Plan *plan = load_point(&gomoku_position_game, "{}")->plan;
    const int64_t huge = INT64_C(1000000000000000000);
    for (int64_t num = 0, den = EFFORT(2560, 160); num <= den; num++) {
        const Ratio chances[] = {{num, den}, {num, huge}, {huge - num, huge}, {huge / 7 + num * (huge / 9999), huge}};
        for (size_t at = 0; at < G_N_ELEMENTS(chances); at++) {
            const BitSampler *sampler = bit_sampler_for(plan, chances[at]);
            assert_near(chance_of(sampler), ratio_real(chances[at]), 1e-15);
            assert_true(sampler->digits == 0 || sampler->rough % 2 == 1);
        }
    }
}

TEST(the_kernel_draws_any_chance_independently) {
    const char *points = "";
    for (int part = 0; part <= 37; part++) points = text("%s[[0, 0, %d/37], [1, 0, %d/37]],", points, part, part);
    run_yaml(text("game: gomoku_position\nmethod: both\nparams: {line: 2}\nsweep: {moves: [%s]}\n", points),
             EFFORT("--trials 3e7", "--trials 3e4"));
    assert_string_equal(sql("SELECT fraction FROM e WHERE metric = 'black_only' AND method = 'exact' "
                            "ORDER BY value LIMIT 1 OFFSET 2"),
                        "4/1369");
}

TESTS(CASE(a_bad_move_is_named_with_its_place), CASE(parameters_that_do_not_go_together_are_refused),
      CASE(an_empty_board_has_no_line), CASE(a_line_does_not_wrap_around_the_edge),
      CASE(the_solver_equals_the_enumerated_rules_on_random_boards),
      CASE(sixty_stones_give_the_same_fractions_turned_and_with_colours_swapped),
      CASE(hundreds_of_stones_are_solved_where_few_lines_overlap),
      CASE(the_solver_finds_the_order_that_suits_a_position), CASE(a_tangled_position_is_refused_and_still_simulates),
      CASE(a_bit_sampler_gives_its_chance_to_the_last_digits), CASE(the_kernel_draws_any_chance_independently))
