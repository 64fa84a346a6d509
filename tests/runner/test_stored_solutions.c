// A solution that took long is kept in the store, and used only for the very same game.
#include "tests/support/harness.h"

#include <sqlite3.h>

// Its steps share nearly all their work, so it has many moves and is still solved at once.
static const char GAME[] = "local rules = require 'rules'\n"
                           "return {players = 2, open = true, params = {goal = 34},\n"
                           "start = function() return {score = {0, 0}, turn = 1} end,\n"
                           "step = function(state, t)\n"
                           "  local legal, sum = {}, 0\n"
                           "  for dice = 1, 14 do legal[dice] = dice end\n"
                           "  for _ = 1, t:ask(state.turn, legal) do\n"
                           "    local face = t:roll(6)\n"
                           "    if face == rules.bad then sum = 0 break end\n"
                           "    sum = sum + face\n"
                           "  end\n"
                           "  state.score[state.turn] = state.score[state.turn] + sum\n"
                           "  if state.score[state.turn] >= t.params.goal then t:win(state.turn) return true end\n"
                           "  state.turn = 3 - state.turn\n"
                           "end}";

static void write_game(void) {
    write_file("g.lua", GAME);
    write_file("rules.lua", "return {bad = 1}");
    write_file("e.yaml", "game: g.lua\nparams: {seats: optimal}\ntrials: 20\n");
}

static int count_solutions(void) { return (int)sql_value("SELECT count(*) FROM _prepared"); }

static void change_store(const char *statement) {
    sqlite3 *db;
    sqlite3_open("results.db", &db);
    assert_int_equal(sqlite3_exec(db, statement, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static const char *const commands[] = {
    "oddsmith run e.yaml --format csv --trials 40", "oddsmith run e.yaml --format csv --method exact",
    "oddsmith replay e.yaml --trial 3", "(echo hint; echo 3; echo quit) | oddsmith play g.lua --seed 1"};

TEST(every_command_plays_alike_from_a_stored_solution) {
    write_game();
    assert_contains(output_of("oddsmith run e.yaml"), "positions solved");
    assert_lacks(output_of("oddsmith run e.yaml --trials 30"), "positions solved");
    for (size_t at = 0; at < G_N_ELEMENTS(commands); at++)
        assert_string_equal(output_of("%s", commands[at]), output_of("%s --db fresh%zu.db", commands[at], at));
    assert_int_equal(count_solutions(), 1);
}

// It is saved by one thread while others play it.
TEST(a_solution_is_saved_whole_beside_other_threads) {
    write_game();
    const char *rows = output_of("oddsmith run e.yaml --format csv --threads 3");
    assert_int_equal(count_solutions(), 1);
    assert_lacks(output_of("oddsmith run e.yaml --seed 2"), "positions solved");
    if (EFFORT(true, false))
        assert_string_equal(output_of("oddsmith run e.yaml --format csv --threads 1 --db alone.db"), rows);
}

static bool solves_again(const char *options) {
    return strstr(output_of("oddsmith run e.yaml %s", options), "positions solved") != NULL;
}

// Such a game is solved on its whole graph, of which only what play needs is kept.
TEST(a_game_that_is_not_open_is_kept_for_play_and_solved_again_for_the_rest) {
    if (EFFORT(false, true)) skip();
    write_game();
    output_of("sed -i 's/open = true, //; s/goal = 34/goal = 10/; s/turn, legal/&, state.score/' g.lua");
    assert_true(solves_again("--method exact"));
    assert_int_equal(count_solutions(), 0);
    assert_true(solves_again(""));
    assert_false(solves_again("--trials 30"));
    for (size_t at = 0; at < G_N_ELEMENTS(commands); at++) {
        const char *fresh = output_of("%s --db fresh%zu.db", commands[at], at);
        assert_string_equal(output_of("%s", commands[at]), fresh);
        assert_string_equal(output_of("%s --db fresh%zu.db", commands[at], at), fresh);
    }
    assert_int_equal(count_solutions(), 2); // the second is for hints
    output_of("echo 'mistakes: true' >>e.yaml");
    assert_true(solves_again(""));
    assert_true(solves_again("--trials 30"));
    assert_int_equal(count_solutions(), 2);
}

// That each one meets the damage also shows that it looks for the solution.
TEST(a_damaged_solution_is_found_again) {
    write_game();
    output_of("oddsmith run e.yaml");
    for (size_t at = 0; at < G_N_ELEMENTS(commands); at++) {
        const char *expected = output_of("cp results.db sound.db && %s --db sound.db", commands[at]);
        change_store("UPDATE _prepared_pieces SET bytes = zeroblob(length(bytes))");
        Result result = shell("%s", commands[at]);
        assert_ends(result, 0, "damaged");
        assert_string_equal(result.out, expected);
        assert_int_equal(count_solutions(), 1);
    }
}

TEST(only_a_change_that_bears_on_the_solution_makes_another) {
    write_game();
    output_of("oddsmith run e.yaml && oddsmith run e.yaml --seed 5 --set 'seats=[random, optimal]'");
    assert_int_equal(count_solutions(), 1);
    const char *const changes[] = {
        "echo 'return {bad = 2}' >rules.lua", "sed -i 's/sum + face/sum + 1 + face/' g.lua",
        "sed -i 's/seats: optimal/&, goal: 35/' e.yaml",
        "echo 'bots: {me: {use: optimal, never: [3]}}' >>e.yaml; sed -i 's/seats: optimal/seats: me/' e.yaml",
        "echo 'limits: {states: 900000}' >>e.yaml"};
    for (size_t at = 0; at < G_N_ELEMENTS(changes); at++) {
        output_of("%s; oddsmith run e.yaml", changes[at]);
        assert_int_equal(count_solutions(), 2 + at);
    }
    assert_ends(shell("sed -i s/900000/100/ e.yaml; oddsmith run e.yaml"), 1, "outgrows the limit");
}

TESTS(CASE(every_command_plays_alike_from_a_stored_solution), CASE(a_solution_is_saved_whole_beside_other_threads),
      CASE(a_game_that_is_not_open_is_kept_for_play_and_solved_again_for_the_rest),
      CASE(a_damaged_solution_is_found_again), CASE(only_a_change_that_bears_on_the_solution_makes_another))
