// The best play of well-known games has its published value. The bundled experiments expect those of blackjack, Shut
// the Box, the secretary problem and the wheel.
#include "tests/support/harness.h"

static void solve(const char *game, const char *more) { run_yaml(text("game: %s\nmethod: exact\n%s", game, more), ""); }

static double value_of(const char *metric, int seat) {
    return sql_value("SELECT value FROM e WHERE metric = '%s' AND coalesce(item, 1) = %d", metric, seat);
}

static void solve_pig(int goal) {
    solve(project_file("tests/released/pig.lua"), text("params: {seats: optimal, goal: %d}", goal));
    assert_string_equal(sql("SELECT fraction FROM e WHERE metric = 'win.gap'"), "0\n0");
}

TEST(pig_for_two) {
    solve_pig(10);
    assert_string_equal(sql("SELECT fraction FROM e WHERE metric = 'win' AND item = 1"), "7776/10961");
    if (EFFORT(false, true)) return;
    solve_pig(50);
    assert_near(value_of("win", 1), 0.546150844166788, 1e-12);
    solve_pig(100);
    assert_near(value_of("win", 1), 0.530592725273747, 1e-12);
}

TEST(pig_alone_in_the_fewest_turns) {
    write_file("g.lua",
               "return {players = 1, metrics = {turns = {aim = 'min'}}, start = function() return {banked = 0} end,\n"
               "step = function(state, t)\n"
               "  t:add('turns', 1)\n"
               "  local points = 0\n"
               "  repeat\n"
               "    local face = t:roll(6)\n"
               "    if face == 1 then return false end\n"
               "    points = points + face\n"
               "  until state.banked + points >= 100 or t:ask(1, {'hold', 'roll'}, {state.banked, points}) == 'hold'\n"
               "  state.banked = state.banked + points\n"
               "  return state.banked >= 100\n"
               "end}");
    solve("g.lua", "params: {seats: optimal}");
    assert_near(value_of("turns", 1), 12.545232351955, 1e-11);
}

TEST(the_secretary_passes_over_37) {
    solve(project_file("scripts/games/secretary.lua"), "params: {seats: optimal}\nstrategy: true");
    assert_near(value_of("win", 1), 0.371042778713, 1e-12);
    assert_string_equal(
        sql("SELECT count(*), max(view ->> 'candidate') FROM strategies WHERE action = 'pass' AND chance = 1"),
        "37|37");
}

// Of its 5,478 positions, 958 end the game.
TEST(tic_tac_toe_is_a_draw) {
    write_file(
        "g.lua",
        "local LINES = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7}}\n"
        "return {players = 2, start = function() return {0, 0, 0, 0, 0, 0, 0, 0, 0} end,\n"
        "step = function(board, t)\n"
        "  local free = {}\n"
        "  for cell = 1, 9 do if board[cell] == 0 then free[#free + 1] = cell end end\n"
        "  local seat = 2 - #free % 2\n"
        "  board[t:ask(seat, free, {board = board})] = seat\n"
        "  for _, line in ipairs(LINES) do\n"
        "    if board[line[1]] == seat and board[line[2]] == seat and board[line[3]] == seat then t:win(seat) return "
        "true end\n"
        "  end\n"
        "  if #free == 1 then t:win(1, 2) return true end\n"
        "end}");
    solve("g.lua", "params: {seats: optimal}\nstrategy: true");
    assert_string_equal(sql("SELECT fraction FROM e WHERE metric = 'win'"), "1/2\n1/2");
    assert_int_equal(sql_value("SELECT count(DISTINCT view) FROM strategies"), 5478 - 958);
}

static void check_poker(const char *script, double value, int information_sets, double gaps_of_random) {
    solve(project_file(script), "params: {seats: optimal}\nstrategy: true");
    double gap = value_of("chips.gap", 1) + value_of("chips.gap", 2);
    assert_true(gap > 0 && gap <= 1e-4);
    assert_near(value_of("chips", 1), value, gap);
    assert_int_equal(sql_value("SELECT count(*) FROM (SELECT DISTINCT seat, view, history FROM strategies)"),
                     information_sets);
    solve(project_file(script), "sweep: {seats: [[best_response, random], [random, best_response]]}");
    assert_near(sql_value("SELECT sum(value) FROM e WHERE metric = 'chips' AND seats ->> (item - 1) = 'best_response'"),
                gaps_of_random, 1e-11);
}

TEST(kuhn_poker) { check_poker("scripts/games/kuhn_poker.lua", -1.0 / 18, 12, 11.0 / 12); }
TEST(leduc_poker) { check_poker("scripts/games/leduc_poker.lua", -0.085606424078, 288, 4.747222222222); }

TESTS(CASE(pig_for_two), CASE(pig_alone_in_the_fewest_turns), CASE(the_secretary_passes_over_37),
      CASE(tic_tac_toe_is_a_draw), CASE(kuhn_poker), CASE(leduc_poker))
