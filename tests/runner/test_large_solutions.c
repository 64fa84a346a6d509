// Trials, `strategy` and `mistakes` of an open game come from its solution, in ways that depend on its size.
#include "tests/support/harness.h"

static void write_pig(const char *keys) {
    write_file("e.yaml", text("game: %s\nparams: {goal: 24, seats: [optimal, random]}\n%s",
                              project_file("scripts/games/pig.lua"), keys));
}

static const char *simulated_rows(void) {
    return text("%s%s", sql("SELECT metric, item, value FROM e ORDER BY 1, 2"),
                sql("SELECT seat, view, chose, best, round(loss, 9), round(per_game, 9) FROM mistakes"));
}

// So few trials go by an oracle, and so many by a playbook. A merge has played none, and must find the views.
TEST(trials_are_the_same_by_an_oracle_and_by_a_playbook) {
    write_pig("trials: 1000\nmistakes: true");
    output_of("oddsmith run e.yaml");
    const char *expected = simulated_rows();
    assert_string_equal(sql("SELECT seat, count(*) FROM mistakes GROUP BY 1"), "2|100");
    output_of("rm results.db*; for n in 100 200 1000; do oddsmith run e.yaml --trials $n; done");
    assert_string_equal(simulated_rows(), expected);
    output_of("rm results.db*; oddsmith run e.yaml --trials 100");
    expected = simulated_rows();
    output_of("rm results.db*; for n in 1 2; do oddsmith run e.yaml --trials 100 --shard $n/2 --db $n.db; done; "
              "oddsmith merge 1.db 2.db");
    assert_string_equal(simulated_rows(), expected);
}

// One position in ten hides which action is right. It is so rare that the other views are still worth a playbook.
TEST(a_view_that_says_too_little_is_not_taken_for_the_position) {
    write_file("g.lua", "return {players = 1, open = true, metrics = {x = {aim = 'max'}}, step = function(_, t)\n"
                        "local shown = t:roll(10) local right = shown < 10 and shown % 2 or t:roll(2) - 1\n"
                        "t:add('x', t:ask(1, {0, 1}, {shown = shown}) == right) return true end}");
    run_yaml("game: g.lua\nparams: {seats: optimal}\ntrials: 2000", "");
    assert_string_equal(sql("SELECT value FROM e WHERE metric = 'x'"), "1.0");
}

// An ask within a loop of chance is in no tape, so the survey cannot go by a log, and plays the steps again.
TEST(a_strategy_is_the_same_from_a_log_of_decisions_and_from_playing_again) {
    write_file("g.lua", "return {players = 1, open = true, params = {stalls = false}, metrics = {x = {aim = 'max'}},\n"
                        "start = function() return {n = 0} end, step = function(s, t)\n"
                        "  while t.params.stalls and t:roll(3) == 1 do t:ask(1, {'wait'}) end\n"
                        "  local sum = t:roll(2) + t:roll(3)\n"
                        "  while sum < 9 and t:ask(1, {0, 1}, {n = s.n, sum = sum}) == 1 do sum = sum + t:roll(4) end\n"
                        "  t:add('x', sum < 9 and sum or -s.n) s.n = s.n + 1 + sum % 2\n"
                        "  return s.n > 5\n"
                        "end}");
    const char *rows[2];
    for (int stalls = 0; stalls < 2; stalls++) {
        output_of("rm -f results.db*");
        run_yaml(text("game: g.lua\nparams: {seats: optimal, stalls: %s}\nmethod: both\ntrials: 500\nstrategy: true",
                      stalls ? "true" : "false"),
                 "");
        rows[stalls] = sql("SELECT view, action, chance, round(value, 9), round(reached, 9) FROM strategies "
                           "WHERE action != 'wait' ORDER BY 1, 2");
        assert_int_equal(sql_value("SELECT count(*) FROM strategies WHERE action != 'wait'"), 6 * 7 * 2);
        assert_int_equal(sql_value("SELECT count(*) > 0 FROM strategies WHERE action = 'wait'"), stalls);
    }
    assert_string_equal(rows[0], rows[1]);
}

TEST(a_strategy_that_is_far_too_large_is_listed_by_view_from_its_commonest_steps) {
    const char *const opening = "SELECT round(value, 10), round(reached, 10), history FROM strategies WHERE "
                                "view ->> 'mine' = 0 AND view ->> 'theirs' = 0 AND view ->> 'points' = 6";
    write_pig("method: exact\nstrategy: true");
    output_of("oddsmith run e.yaml");
    const char *expected = sql("%s", opening);
    assert_true(sql_value("SELECT count(*) FROM strategies") > 10000);
    write_pig("method: exact\nstrategy: true\nlimits: {states: 1200, strategy_rows: 500}");
    assert_ends(shell("oddsmith run e.yaml"), 0, "too large for the limit of 500 rows");
    assert_string_equal(sql("%s", opening), expected);
    assert_string_equal(sql("SELECT count(*), count(history) FROM strategies"), "500|0");
}

// Its dice are far too many to play out for each start. The run holds the simulated loss against the exact one.
TEST(a_game_with_heavy_steps_has_a_strategy_and_mistakes_by_view) {
    write_file("g.lua", text("%s", output_of("sed 's/legal) do/legal, {score = s.score}) do/' %s",
                                             project_file("bench/games/hog.lua"))));
    write_file("two.lua", "return {choose = function() return 2 end}");
    const char *rows = "SELECT seat, view, history, action, chance, quote(value), quote(reached) FROM strategies",
               *yaml = "game: g.lua\nparams: {goal: 20, seats: [two.lua, optimal]}\nmethod: both\ntrials: 300\n"
                       "strategy: true\nmistakes: true";
    run_yaml(yaml, "--threads 1");
    const char *alone = sql("%s", rows);
    assert_string_equal(sql("SELECT count(DISTINCT view), count(*), count(history) FROM strategies"), "361|9386|0");
    assert_string_equal(sql("SELECT view, chose FROM mistakes WHERE method = 'exact' LIMIT 1"), "{\"score\":[0,0]}|2");
    output_of("rm results.db*");
    run_yaml(yaml, "--threads 3");
    assert_string_equal(sql("%s", rows), alone);
}

TEST(the_mistakes_of_a_game_with_very_many_are_those_of_the_first_trials) {
    write_file("g.lua", "local legal = {} for n = 1, 100 do legal[n] = n end\n"
                        "return {players = 1, open = true, metrics = {x = {aim = 'max'}}, step = function(s, t)\n"
                        "if not s.a then s.a = t:roll(210) elseif not s.b then s.b = t:roll(210) else\n"
                        "t:add('x', t:ask(1, legal)) return true end end}");
    write_file("first.lua", "return {choose = function() return 1 end}");
    write_file("e.yaml", "game: g.lua\nparams: {seats: first.lua}\ntrials: 12000\nmistakes: true");
    assert_ends(shell("oddsmith run e.yaml"), 0, "those of the first 10,000 trials");
    assert_string_equal(sql("SELECT chose, best, round(loss, 9), round(per_game, 9) FROM mistakes"), "1|100|99.0|99.0");
}

TEST(a_game_with_too_many_decisions_to_price_keeps_its_other_exact_answers) {
    write_file("e.yaml", text("game: %s\nparams: {goal: 24, seats: random}\nmethod: both\ntrials: 50\nmistakes: true\n"
                              "limits: {states: 1200}",
                              project_file("scripts/games/pig.lua")));
    assert_ends(shell("oddsmith run e.yaml"), 0, "no exact answer for win.loss: the game has too many decisions");
    assert_string_equal(sql("SELECT DISTINCT metric FROM e WHERE method = 'exact' ORDER BY 1"), "turns\nwin");
    assert_string_equal(sql("SELECT DISTINCT method FROM mistakes"), "simulate");
}

TEST(a_response_to_optimal_counts_only_the_starts_of_steps) {
    run_yaml(text("game: %s\nparams: {goal: 24}\nsweep: {seats: [optimal, [best_response, optimal]]}\nmethod: both\n"
                  "trials: 50\nlimits: {states: 1200}",
                  project_file("scripts/games/pig.lua")),
             "");
    assert_string_equal(sql("SELECT count(*), max(value) - min(value) < 1e-12 FROM e WHERE metric = 'win' AND item = 1 "
                            "AND method = 'exact'"),
                        "2|1");
}

TEST(a_game_that_ends_a_step_after_its_win_counts_only_the_starts_of_steps) {
    const char *yaml =
                   "game: g.lua\nparams: {goal: 20, seats: optimal}\nmethod: both\ntrials: 50\nlimits: {states: 1500}",
               *pig = project_file("scripts/games/pig.lua"),
               *win = "SELECT value FROM e WHERE metric = 'win' AND method = 'exact' LIMIT 1";
    output_of("cp %s g.lua", pig);
    run_yaml(yaml, "");
    double expected = sql_value("%s", win);
    output_of("sed 's/return true/state.over = true/; s/^function game.step.*/& if state.over then return true end/; "
              "s/state.over = true/& state.banked = {0, 0}/' %s >g.lua",
              pig);
    run_yaml(yaml, "");
    assert_near(sql_value("%s", win), expected, 1e-12);
}

TESTS(CASE(a_game_with_too_many_decisions_to_price_keeps_its_other_exact_answers),
      CASE(a_game_that_ends_a_step_after_its_win_counts_only_the_starts_of_steps),
      CASE(trials_are_the_same_by_an_oracle_and_by_a_playbook),
      CASE(a_strategy_is_the_same_from_a_log_of_decisions_and_from_playing_again),
      CASE(a_view_that_says_too_little_is_not_taken_for_the_position),
      CASE(a_strategy_that_is_far_too_large_is_listed_by_view_from_its_commonest_steps),
      CASE(a_game_with_heavy_steps_has_a_strategy_and_mistakes_by_view),
      CASE(the_mistakes_of_a_game_with_very_many_are_those_of_the_first_trials),
      CASE(a_response_to_optimal_counts_only_the_starts_of_steps))
