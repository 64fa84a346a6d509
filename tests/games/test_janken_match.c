// Matches between built-in bots, and a person at the terminal.
#include "tests/support/harness.h"

static const char *exact(const char *params, const char *metric) {
    run_yaml(text("game: janken_match\nmethod: both\ntrials: 500\nparams: {%s}\n", params), "");
    return sql("SELECT fraction FROM e WHERE method = 'exact' AND metric = '%s' ORDER BY item", metric);
}

TEST(built_in_bots_score_as_they_should) {
    assert_string_equal(exact("throws: 2", "tie"), "1/3");
    assert_string_equal(exact("throws: 30, hands: 6, seats: [equilibrium, constant]", "score"), "10\n-10");
    assert_string_equal(exact("throws: 30, hands: 6, seats: [random, equilibrium]", "score"), "-5\n5");
    assert_string_equal(exact("throws: 30, seats: constant", "win"), "1/2\n1/2");
    assert_string_equal(exact("throws: 2, first_to: 1, hands: 2, seats: [constant, random]", "score"), "3/4\n-3/4");
}

TEST(first_to_ends_the_match) {
    run_yaml("game: janken_match\nbots: {paper: {use: constant, hand: 3}}\n"
             "params: {first_to: 4, seats: [constant, paper]}\ntrials: 5\n",
             "");
    assert_string_equal(sql("SELECT value FROM e WHERE metric = 'score' ORDER BY item"), "-4.0\n4.0");
}

// These steps bring hands onto, or as close as can be to, the same and the opposite angle.
TEST(the_kernel_judges_hands_any_distance_apart) {
    run_yaml(
        text("game: janken_match\nmethod: both\ntrials: 1\nmetrics: [score]\n"
             "bots: {one: {use: constant}, two: {use: constant}}\nparams: {hands: 201, throws: 1, seats: [one, two]}\n"
             "sweep: {step: [120deg, 0.9deg, 179.55deg, 179.098deg], one.hand: [1, 201], two.hand: %s}\n",
             EFFORT("1..201", "[1, 2, 200, 201]")),
        "");
    assert_string_equal(sql("SELECT engine FROM runs"), "kernel");
    assert_string_equal(sql("SELECT DISTINCT count(*), count(DISTINCT value) FROM e "
                            "GROUP BY step, \"one.hand\", \"two.hand\", item"),
                        "2|1");
}

// Rock beats scissors in half of the throws, and ties the rest.
TEST(the_kernel_counts_past_16_bits) {
    run_yaml("game: janken_match\nparams: {hands: 2, throws: 150000, seats: [constant, random]}\n"
             "sweep: {first_to: [0, 30000, 65535, 70000]}\ntrials: 32\nmetrics: [score]\n",
             "");
    assert_near(sql_value("SELECT value FROM e WHERE item = 1 AND first_to = 0"), 75000, 200);
    assert_string_equal(sql("SELECT count(*) FROM e WHERE item = 1 AND value = first_to"), "3");
}

// With two hands the equilibrium always shows rock, which beats scissors.
TEST(a_seat_that_wins_every_throw_plays_on_past_16_bits) {
    run_yaml("game: janken_match\n"
             "params: {hands: 2, throws: 140000, seats: [equilibrium, constant], constant.hand: 2}\n"
             "sweep: {first_to: [0, 65535, 65536, 131071]}\ntrials: 32\nmetrics: [score]\n",
             "");
    assert_string_equal(sql("SELECT value FROM e WHERE item = 1 ORDER BY first_to"),
                        "140000.0\n65535.0\n65536.0\n131071.0");
}

TEST(a_match_that_passes_the_limit_on_steps_fails) {
    write_file("e.yaml", "game: janken_match\nparams: {first_to: 1, seats: constant}\nlimits: {steps: 100}\n");
    output_of("oddsmith run e.yaml --set throws=50");
    assert_ends(shell("oddsmith run e.yaml --set throws=51"), 1, "not over after 100 steps");
}

TEST(bad_input_names_its_place_and_cause) {
    assert_refused("game: janken_match\nparams:\n  seats: constant\n  constant.hand: 4\n",
                   "constant.hand is 4, but there are only 3 hands");
    assert_refused("game: janken_match\nparams:\n  first_to: 6\n  throws: 5\n", "e.yaml:3:13: nobody can win 6 of");
    assert_refused("game: janken_match\nparams:\n  throws: 500001\n", "raise `limits: steps`");
    assert_refused("game: janken_match\nparams:\n  step: 360deg\n", "never break a tie");
    write_file("e.yaml", "game: janken_match\nmethod: exact\nparams: {throws: 5001}\n");
    assert_ends(shell("oddsmith run e.yaml"), 2, "at most 5,000 throws");
}

static const char *play(const char *typed, const char *options) {
    write_file("typed", typed);
    return output_of("oddsmith play janken_match --against constant %s < typed", options);
}

TEST(a_person_types_numbers_or_names) {
    const char *screen = play("3\nPaper\ns\n１\np\n", "--set first_to=3");
    assert_contains(screen, "Hands: 1 rock, 2 scissors, 3 paper\nThrow 1, first to 3.");
    assert_contains(screen, "Throw 3: seat 1 shows scissors and seat 2 shows rock. Seat 2 takes it, 2 to 1.");
    assert_contains(screen, "Throw 4: seat 1 shows rock and seat 2 shows rock. A tie, 2 to 1.");
    assert_contains(screen, "Seat 1 wins the match, 3 to 1.\nYou win.");

    screen = play("パー\n", "--seat 2 --set throws=2 --set 'names=[グー, チョキ, パー]'");
    assert_contains(screen, "Throw 2 of 2. You have won 1 and lost 0.");
    assert_contains(screen, "left unfinished");
}

TEST(wrong_input_is_asked_again_and_costs_no_throw) {
    const char *screen =
        play("0\n6\n\nstone\ns\n?\n?6\n", "--set hands=5 --set 'names=[rock, scissors, paper, spock]'");
    assert_contains(screen, "its number, from 1 to 5.");
    assert_contains(screen, "That could be any of: 2 scissors, 4 spock");
    assert_lacks(screen, "Throw 2");
}

TEST(a_question_mark_lists_what_a_hand_beats) {
    const char *screen = play("?4\n? rock\n", "--set hands=6");
    assert_contains(screen, "Hand 4\n  beats 1 rock, 2 scissors, 5\n  loses to 3 paper, 6\n");
    assert_contains(screen, "Hand 1 rock\n  beats 2 scissors, 5\n  loses to 3 paper, 4, 6\n");
    assert_lacks(screen, "Throw 2");
    assert_contains(play("?1\n", "--set hands=19 --set step=10deg"),
                    "  beats 2 scissors, 3 paper, 4 to 18\n  loses to nothing\n  ties with 19\n");
}

TESTS(CASE(built_in_bots_score_as_they_should), CASE(first_to_ends_the_match),
      CASE(the_kernel_judges_hands_any_distance_apart), CASE(the_kernel_counts_past_16_bits),
      CASE(a_seat_that_wins_every_throw_plays_on_past_16_bits), CASE(a_match_that_passes_the_limit_on_steps_fails),
      CASE(bad_input_names_its_place_and_cause), CASE(a_person_types_numbers_or_names),
      CASE(wrong_input_is_asked_again_and_costs_no_throw), CASE(a_question_mark_lists_what_a_hand_beats))
