// Small Lua games of one step function, for tests of the calls of `t`.
#pragma once

#include "tests/support/harness.h"

// Writes g.lua. It has these metrics, a parameter `p` and a state {n = 0}. The body of its step starts on line 3, and
// the game ends where the body does not return.
static inline void write_step_game(const char *metrics, const char *body) {
    write_file("g.lua", text("local FROZEN = {1, 2}\n"
                             "local function step(state, t) do\n%s\nend return true end\n"
                             "return {params = {p = 0.5}, metrics = {%s}, start = function() return {n = 0} end, "
                             "step = step}\n",
                             body, metrics));
}

// Runs such a game by both methods, whose check must pass, with more keys for the file. Gives its exact rows in lines
// such as "x 7/2" or "seen(Bear) 1/3", with "-" for a row that has no fraction.
static inline const char *solve_step_game(const char *metrics, const char *body, const char *more) {
    write_step_game(metrics, body);
    run_yaml(text("game: g.lua\nmethod: both\ntrials: 2000\n%s", more), "");
    return sql("SELECT metric || coalesce('(' || item || coalesce(', ' || item2, '') || ')', '(' || item2 || ')', '')"
               " || ' ' || coalesce(fraction, '-') FROM e WHERE method = 'exact' ORDER BY metric, item, item2");
}

// The step must fail by both methods, with a message that holds the fragment.
static inline void assert_step_fails(const char *metrics, const char *body, const char *fragment) {
    write_step_game(metrics, body);
    write_file("e.yaml", "game: g.lua\ntrials: 50\n");
    assert_ends(shell("oddsmith run e.yaml"), 1, fragment);
    Result solved = shell("oddsmith run e.yaml --method exact");
    assert_int_not_equal(solved.status, 0);
    assert_contains(solved.err, fragment);
}
