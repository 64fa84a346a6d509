// What is particular to Concentration. The conformance test holds its rules, kernels and solver against each other.
#include "tests/support/sampling.h"

#include <math.h>

extern const Game concentration_game;

static const char *with(const char *params) { return text("name: e\ngame: concentration\nparams: {%s}\n", params); }

static const char *exact(const char *params, const char *metric) {
    run_yaml(with(params), "--method exact");
    return sql("SELECT fraction FROM e WHERE metric = '%s' ORDER BY item", metric);
}

TEST(a_deck_that_cannot_be_cleared_is_refused_where_it_is_set) {
    assert_refused(with("jokers: 1"), "e.yaml:3:18: jokers must be even");
    assert_refused(with("copies: 3"), "e.yaml:3:18: copies must be even");
    assert_refused(with("copies: 2, match: colour"), "e.yaml:3:28: with 13 ranks and 2 copies");
    assert_refused(with("copies: 6, match: rank_and_colour"), "groups of 3 cards");
    assert_refused(with("ranks: 5000"), "e.yaml:3:17: the deck has 20002 cards");
    assert_refused(with("ranks: 20000, copies: 20000"), "400000002 cards");
}

TEST(the_smallest_decks_come_out_as_worked_by_hand) {
    assert_string_equal(exact("ranks: 1, copies: 2, jokers: 0", "win"), "1\n0");
    // The first move matches one time in three. After a miss the second player takes both pairs.
    assert_string_equal(exact("ranks: 2, copies: 2, jokers: 0", "lead"), "-2/3");
    assert_string_equal(exact("ranks: 2, copies: 2, jokers: 0, extra_turn: false", "win"), "1/2\n1/2");
    assert_string_equal(exact("ranks: 2, copies: 2, jokers: 0, extra_turn: false, ties: last_seat", "win"), "0\n1");
    assert_string_equal(exact("ranks: 2, copies: 2, jokers: 0, shuffle: naive_swap", "first_move_match"), "85/256");
}

TEST(the_usual_deck_is_solved_for_any_table_and_match) {
    const char *metrics =
        "metrics: [pairs, turns]\nsweep: {players: [1, 4, 64], match: [rank, rank_and_colour, colour]}";
    run_yaml(text("%s%s\n", with(""), metrics), "--method exact");
    assert_string_equal(sql("SELECT count(*) FROM (SELECT sum(value) AS pairs FROM e WHERE metric = 'pairs' "
                            "GROUP BY players, \"match\") WHERE abs(pairs - 27) < 1e-9"),
                        "9");
}

TEST(what_is_too_large_to_solve_is_declined_with_a_reason) {
    const char *decks[] = {"ranks: 9999, copies: 2", "ranks: 100, copies: 200, jokers: 0", "ranks: 1, copies: 19998"};
    for (size_t at = 0; at < G_N_ELEMENTS(decks); at++) {
        write_file("e.yaml", with(decks[at]));
        assert_ends(shell("oddsmith run e.yaml --method exact"), 2, "more states than `limits: states` allows");
    }
    write_file("e.yaml", text("%smetrics: [win]\n", with("players: 6")));
    assert_ends(shell("oddsmith run e.yaml --method exact"), 2, "following every player's score");
    write_file("e.yaml", with("seats: [optimal, perfect]"));
    assert_ends(shell("oddsmith run e.yaml --method exact"), 2, "perfect in every seat, or optimal in both");
}

TEST(the_largest_deck_is_played_out) {
    run_yaml(with("ranks: 5000, jokers: 0, players: 64"), "--trials 3");
    assert_near(sql_value("SELECT sum(value) FROM e WHERE metric = 'pairs'"), 10000, 1e-6);
    assert_near(sql_value("SELECT sum(value) FROM e WHERE metric = 'pairs_by_turn'"), 10000, 1e-6);
}

static void assert_kernel_follows_rules(const char *params, uint64_t trials) {
    const Point *point = load_point(&concentration_game, params);
    assert_non_null(point->plan->kernel);
    const ResultSet *rules = sample(point, NULL, ISA_PORTABLE, (const uint64_t[]){trials, 0});
    const ResultSet *kernel = sample(point, point->plan->kernel, ISA_PORTABLE, (const uint64_t[]){3 * trials, 0});
    for (guint at = 0; at < rules->rows->len; at++) {
        const Row *row = results_row(rules, at), *other = results_find(kernel, row->key);
        if (fabs(row->value) < 10 * row->error) continue;
        assert_non_null(other);
        assert_near(other->value, row->value, 5 * hypot(row->error, other->error) + 1e-9);
    }
}

// Small decks allow far more trials than the conformance test spends on a point.
TEST(the_kernels_follow_the_rules_closely_where_there_is_no_solver) {
    uint64_t trials = EFFORT(150000, 1000);
    assert_kernel_follows_rules("{ranks: 3, players: 4, seats: [forgetful, random, random, perfect], "
                                "forgetful.recall: 0.5}",
                                trials);
    assert_kernel_follows_rules("{ranks: 5, copies: 2, seats: forgetful, forgetful.recall: 0.30001}", trials);
    assert_kernel_follows_rules("{ranks: 2, shuffle: naive_swap, extra_turn: false}", trials);
    assert_kernel_follows_rules("{ranks: 2, copies: 8, players: 5, seats: [forgetful, random, random, perfect], "
                                "forgetful.recall: 0.5, extra_turn: false}",
                                trials);
    assert_kernel_follows_rules("{ranks: 3, match: colour, seats: [forgetful, random], shuffle: naive_swap}",
                                trials / 2);
}

TEST(a_kernel_plays_only_where_the_budget_of_steps_cannot_run_out) {
    assert_non_null(load_point(&concentration_game, "{ranks: 1300, seats: [forgetful, random]}")->plan->kernel);
    assert_null(
        load_point(&concentration_game, "{ranks: 1300, seats: forgetful, forgetful.recall: 0.01}")->plan->kernel);
    assert_null(load_point(&concentration_game, "{ranks: 1300, seats: random}")->plan->kernel);
    assert_non_null(load_point(&concentration_game, "{ranks: 250, seats: random}")->plan->kernel);
    const char *games[] = {"concentration", "speed"};
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++) {
        write_file("e.yaml", text("game: %s\nlimits: {steps: 10}\n", games[at]));
        assert_ends(shell("oddsmith run e.yaml"), 1, "not over after 10 steps");
    }
}

TEST(a_bot_that_forgets_nothing_is_perfect_and_one_that_forgets_all_is_random) {
    const char *engines[] = {"--engine kernel", "--engine rules"};
    for (int engine = 0; engine < 2; engine++) {
        // Six pairs take perfect play 31748/3465 moves, and random play 11 + 9 + 7 + 5 + 3 + 1.
        run_yaml(text("%ssweep: {forgetful.recall: [0, 1]}\ntrials: %d\nexpect:\n"
                      "  - {metric: moves, where: {forgetful.recall: 1}, value: 9.16248196248}\n",
                      with("ranks: 6, copies: 2, jokers: 0, seats: forgetful"), EFFORT(20000, 500)),
                 engines[engine]);
        assert_true(sql_value("SELECT max(abs(value - iif(\"forgetful.recall\", 31748 / 3465.0, 36)) / stderr) FROM e "
                              "WHERE metric = 'moves'") < 5);
    }
}

TEST(optimal_refuses_other_tables_and_large_decks) {
    assert_refused(with("players: 3, seats: [perfect, optimal]"),
                   "e.yaml:3:39: the bot optimal is for 2 players, not 3");
    assert_refused(with("players: 1, seats: optimal"), "is for 2 players, not 1");
    assert_refused(with("ranks: 100, copies: 100, seats: optimal"), "too many positions for the bot optimal");
    assert_refused(text("%slimits: {states: 78539}\n", with("seats: optimal")), "`limits: states` is raised to 78540");
    run_yaml(text("%slimits: {states: 78540}\n", with("seats: optimal")), "--trials 1");
}

TEST(optimal_beats_every_other_bot_from_either_seat) {
    run_yaml(text("%stournament: [optimal, perfect, forgetful, random]\nmetrics: [lead, win]\ntrials: %d\n",
                  with("ranks: 8, copies: 2, jokers: 0"), EFFORT(10000, 4000)),
             "");
    assert_string_equal(sql("SELECT count(*) FROM e WHERE metric = 'lead' AND (seats ->> 0 = 'optimal' AND ci_low > 0 "
                            "OR seats ->> 1 = 'optimal' AND ci_high < 0)"),
                        "6");
}

// On one rank every move is a pair, whatever the deal.
TEST(a_person_is_asked_again_until_the_card_can_be_turned) {
    const char *out = output_of("printf '9\\nx\\n0\\n1\\n1\\n2\\n2\\n3\\n4\\n' | "
                                "oddsmith play concentration --set ranks=1 --set jokers=0 --against optimal");
    assert_contains(out, "That is not a number. Type one of: 1 to 4\n");
    assert_contains(out, "That is not allowed now. Type one of: 2 to 4\n");
    assert_contains(out, "That is not allowed now. Type one of: 3, 4\n");
    assert_contains(out, "Seat 1 wins with 2 pairs.");
    assert_contains(output_of("echo 1 | oddsmith play concentration"), "left unfinished");
}

TESTS(CASE(a_deck_that_cannot_be_cleared_is_refused_where_it_is_set),
      CASE(the_smallest_decks_come_out_as_worked_by_hand), CASE(the_usual_deck_is_solved_for_any_table_and_match),
      CASE(what_is_too_large_to_solve_is_declined_with_a_reason), CASE(the_largest_deck_is_played_out),
      CASE(the_kernels_follow_the_rules_closely_where_there_is_no_solver),
      CASE(a_kernel_plays_only_where_the_budget_of_steps_cannot_run_out),
      CASE(a_bot_that_forgets_nothing_is_perfect_and_one_that_forgets_all_is_random),
      CASE(optimal_refuses_other_tables_and_large_decks), CASE(optimal_beats_every_other_bot_from_either_seat),
      CASE(a_person_is_asked_again_until_the_card_can_be_turned))
