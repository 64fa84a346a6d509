// The bundled Lua bots for janken_match.
#include "tests/support/harness.h"

static const char *script(const char *name) { return project_file(text("scripts/bots/janken/%s.lua", name)); }

// Runs a match with the script in seat 1, and gives its mean score.
static double score_of(const char *name, const char *opponent, const char *params, int trials) {
    run_yaml(text("game: janken_match\nbots: {one: {use: '%s'}, other: {use: '%s'}}\n"
                  "params: {seats: [one, other], %s}\ntrials: %d\n",
                  script(name), opponent, params, trials),
             "");
    return sql_value("SELECT value FROM e WHERE metric = 'score' AND item = 1");
}

TEST(second_guessing_wins_900_in_1000_against_simple_patterns) {
    const char *const opponents[] = {"constant", script("cycle"), script("beat_last")};
    for (size_t at = 0; at < G_N_ELEMENTS(opponents); at++)
        assert_true(score_of("second_guess", opponents[at], "throws: 1000", EFFORT(10, 2)) >= 900);
}

// With six hands, three lose a third of their throws to the equilibrium, so staying level takes skill.
TEST(second_guessing_is_level_with_the_equilibrium) {
    for (int hands = 3; hands <= 6; hands += 3) {
        double entry = score_of("second_guess", "equilibrium", text("hands: %d", hands), EFFORT(40, 8));
        assert_near(entry, 0, 4 * sql_value("SELECT stderr FROM e WHERE metric = 'score' AND item = 1"));
    }
}

TEST(each_predictor_beats_the_simpler_one) {
    assert_true(score_of("frequency", "constant", "throws: 300", 3) > 290);
    assert_true(score_of("markov", script("frequency"), "throws: 300", 3) > 150);
    assert_true(score_of("second_guess", script("markov"), "throws: 300", 3) > 150);
}

TEST(every_bot_plays_any_circle) {
    const char *const bots[] = {"frequency", "markov", "second_guess", "beat_last"};
    const char *const circles[] = {"hands: 2, step: -1rad", "hands: 8, step: 90deg", "hands: 201"};
    for (size_t bot = 0; bot < G_N_ELEMENTS(bots); bot++)
        for (size_t circle = 0; circle < G_N_ELEMENTS(circles); circle++)
            assert_true(score_of(bots[bot], "constant", text("throws: 200, %s", circles[circle]), 1) > 140);
}

TEST(scripts_are_told_the_table_and_their_own_side_of_each_throw) {
    write_file("told.lua", "local bot = {}\n"
                           "function bot.start(setup)\n"
                           "  print('setup', setup.beats[1][4], setup.beats[4][1], setup.equilibrium[1] == 0)\n"
                           "end\n"
                           "function bot.choose(view) return view.throw + 1 end\n"
                           "function bot.see(event) print('saw', event.mine, event.theirs, event.result) end\n"
                           "return bot\n");
    write_file("e.yaml", "game: janken_match\nparams: {hands: 4, throws: 2, seats: [constant, told.lua]}\n");
    const char *story = output_of("oddsmith replay e.yaml --trial 1 | tr -s '\\t ' ' '");
    assert_contains(story, "setup -1 1 true");
    assert_contains(story, "saw 2 1 -1");
    assert_contains(story, "saw 3 1 1");
}

TESTS(CASE(second_guessing_wins_900_in_1000_against_simple_patterns),
      CASE(second_guessing_is_level_with_the_equilibrium), CASE(each_predictor_beats_the_simpler_one),
      CASE(every_bot_plays_any_circle), CASE(scripts_are_told_the_table_and_their_own_side_of_each_throw))
