// The key `suspense`.
#include "tests/support/harness.h"

#define TENTHS "SELECT group_concat(round(value, 6), ' ') FROM e WHERE metric = 'suspense'"
#define AT "SELECT value FROM e WHERE metric = 'suspense' AND item = %d"
#define OPENING "SELECT value FROM e WHERE metric = 'suspense.opening'"

// Ten decisions that change nothing. A die names the winner, and is thrown before the decision `early`.
static void write_game(const char *more) {
    write_file("g.lua", text("return {open = true, params = {players = 2, early = 4, edge = 0}, %s\n"
                             "step = function(s, t)\n"
                             "  s.n = (s.n or 0) + 1\n"
                             "  if s.n == t.params.early then\n"
                             "    s.winner = t:chance(t.params.edge) and 2 or t:roll(t.params.players) end\n"
                             "  local seat = s.n %% t.params.players + 1\n"
                             "  t:ask(seat, {1, 2}, {n = s.n, known = s.winner ~= nil, mine = s.winner == seat})\n"
                             "  if s.n == 10 then t:win(s.winner) return true end end}",
                             more));
    write_file("first.lua", "return {choose = function(view) return view.legal[1] end}");
}

TEST(the_solved_game_judges_whoever_plays) {
    write_game("");
    run_yaml("game: g.lua\nsuspense: true\ntrials: 300\nsweep: {seats: [random, optimal, [first.lua, best_response]]}",
             "");
    assert_string_equal(sql("SELECT DISTINCT * FROM (" TENTHS " GROUP BY seats)"),
                        "0.5 0.5 0.5 1.0 1.0 1.0 1.0 1.0 1.0 1.0");
    assert_string_equal(sql(OPENING), "0.5\n0.5\n0.5");
}

TEST(the_opening_tells_an_unfair_seat) {
    write_game("");
    run_yaml("game: g.lua\nsuspense: true\ntrials: 2000\nparams: {edge: 0.6, early: 9}", "");
    double second = sql_value("SELECT value FROM e WHERE metric = 'win' AND item = 2");
    assert_near(second, 0.8, 0.04);
    assert_near(sql_value(OPENING), second, 1e-9);
    assert_near(sql_value(AT, 8), second, 1e-9);
    assert_near(sql_value(AT, 9), 1, 1e-9);
}

TEST(the_solved_game_knows_the_chance_of_every_seat) {
    write_game("");
    run_yaml("game: g.lua\nsuspense: true\ntrials: 200\nparams: {players: 3}", "");
    assert_near(sql_value(AT, 3), 1.0 / 3, 1e-9);
    assert_near(sql_value(AT, 4), 1, 1e-9);
}

// Nobody is told anything, and the last seat wins 7 games in 10. Only an open game shows an early throw.
static void assert_favourite_is_known(bool is_open, bool is_early, const char *more) {
    write_file("g.lua", text("return {players = 4, open = %s, step = function(s, t)\n"
                             "  local winner = %s and t:pick{1, 1, 1, 7}\n"
                             "  for turn = 0, 7 do t:ask(turn %% 4 + 1, {'a', 'b'}, {turn = turn}) end\n"
                             "  t:win(winner or t:pick{1, 1, 1, 7}) return true end}",
                             is_open ? "true" : "false", is_early ? "true" : "false"));
    run_yaml(text("game: g.lua\nsuspense: true\ntrials: 300\n%s", more), "");
    double right = is_open && is_early ? 1 : sql_value("SELECT value FROM e WHERE metric = 'win' AND item = 4");
    assert_near(sql_value(OPENING), right, 1e-9);
    for (int tenth = 1; tenth <= 10; tenth++) assert_near(sql_value(AT, tenth), right, 1e-9);
}

TEST(a_favourite_is_known_before_it_is_asked) {
    assert_favourite_is_known(true, false, "");
    assert_favourite_is_known(true, true, "");
    assert_favourite_is_known(false, true, "");
    assert_favourite_is_known(false, false, "limits: {states: 3}\nparams: {seats: learned, learned.practice: 20000}");
    assert_lacks(output_of("oddsmith run e.yaml --seed 5"), "solved");
}

TEST(a_short_game_has_every_tenth) {
    write_file("g.lua",
               "return {players = 2, open = true, step = function(s, t) t:ask(1, {1}) local winner = t:roll(2)\n"
               "t:ask(2, {1}, {winner = winner}) t:ask(1, {1}, {winner = winner}) t:win(winner) return true end}");
    run_yaml("game: g.lua\nsuspense: true\ntrials: 50", "");
    assert_string_equal(sql(TENTHS), "0.5 0.5 0.5 0.75 1.0 1.0 1.0 1.0 1.0 1.0");
}

TEST(learned_judges_a_game_that_cannot_be_solved) {
    write_game("");
    write_file("e.yaml", "game: g.lua\nsuspense: true\ntrials: 1000\nlimits: {states: 3}\n"
                         "params: {seats: [random, learned], learned.practice: 40000}");
    assert_ends(shell("oddsmith run e.yaml"), 0, "so learned judges suspense");
    assert_near(sql_value(AT, 3), 0.5, 0.06);
    assert_near(sql_value(AT, 4), 1, 0.01);
    assert_near(sql_value(AT, 10), 1, 0.01);
}

TEST(it_goes_with_mistakes_and_choices_in_any_code_on_any_threads) {
    write_file("e.yaml", text("game: %s\nparams: {goal: 12}\nmistakes: true\ntrials: 300\n",
                              project_file("scripts/games/pig.lua")));
    const char *without = output_of("oddsmith run e.yaml --format csv");
    output_of("echo 'suspense: true\nchoices: true' >>e.yaml");
    const char *with = output_of("oddsmith run e.yaml --format csv --threads 3 | tee rows");
    assert_string_equal(output_of("grep -v 'suspense\\|choices' rows"), without);
    assert_true(sql_value(AT, 10) > sql_value(OPENING));
    assert_string_equal(output_of("ODDSMITH_CC=none oddsmith run e.yaml --format csv --threads 1 --db b.db"), with);
    assert_contains(output_of("oddsmith report >/dev/null; cat reports/e.md"), "at the opening, and");
}

// The choice is the same whoever has won. In the second game some views tell the chances, and in the third none does.
TEST(a_forecast_goes_by_the_position_where_the_view_says_too_little) {
    const char *views[] = {"{n = s.n, winner = s.winner}", "{n = s.n, winner = s.n < 9 and s.winner}", "{}"};
    for (size_t at = 0; at < 2 * G_N_ELEMENTS(views); at++) {
        write_file("g.lua", text("return {open = true, players = 2, step = function(s, t)\n"
                                 "  s.n, s.winner = (s.n or 0) + 1, s.winner or t:roll(2)\n"
                                 "  t:ask(s.n %% 2 + 1, %s, %s)\n"
                                 "  if s.n == 10 then t:win(s.winner) return true end end}",
                                 at % 2 ? "{1, 2}" : "s.n % 3 == 0 and {1} or {1, 2}", views[at / 2]));
        run_yaml("game: g.lua\nsuspense: true\nmistakes: true\ntrials: 50\nparams: {seats: optimal}", "");
        assert_string_equal(sql(TENTHS), "1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0 1.0");
    }
}

TEST(solo_and_co_operative_games_have_none) {
    write_file("g.lua", "return {params = {players = 2}, step = function(s, t) t:ask(1, {1, 2})\n"
                        "if t:chance(0.5) then t:win(table.unpack({1, 2}, 1, t.params.players)) end return true end}");
    write_file("e.yaml", "game: g.lua\nsuspense: true\ntrials: 100\nsweep: {players: [1, 2]}");
    assert_ends(shell("oddsmith run e.yaml"), 0, "suspense has no rows");
    assert_string_equal(sql("SELECT DISTINCT metric FROM e"), "win");
}

TEST(it_is_refused_where_it_has_no_meaning) {
    write_game("metrics = {suspense = 'Its own'},");
    assert_refused("game: g.lua\nsuspense: true", "e.yaml:2:11: the game has a metric suspense of its own");
    assert_refused("game: g.lua\nmethod: exact\nsuspense: true", "e.yaml:3:11: `suspense` is counted in trials");
    assert_refused("game: concentration\nsuspense: true", "e.yaml:2:11: `suspense` needs a Lua game with players");
}

TESTS(CASE(the_solved_game_judges_whoever_plays), CASE(the_opening_tells_an_unfair_seat),
      CASE(the_solved_game_knows_the_chance_of_every_seat), CASE(a_favourite_is_known_before_it_is_asked),
      CASE(a_short_game_has_every_tenth), CASE(learned_judges_a_game_that_cannot_be_solved),
      COMPILED_CASE(it_goes_with_mistakes_and_choices_in_any_code_on_any_threads),
      CASE(a_forecast_goes_by_the_position_where_the_view_says_too_little), CASE(solo_and_co_operative_games_have_none),
      CASE(it_is_refused_where_it_has_no_meaning))
