// Lua games are solved as they were written: with locals, loops, calls and bots.
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/answers/answers.h"
#include "runner/solve/steps/explore.h"
#include "tests/support/sampling.h"
#include "tests/support/small_games.h"
#include "tests/support/step_game.h"

#include <math.h>

static int64_t count_positions(const Point *point) {
    g_autoptr(Stepper) stepper = script_stepper_new(point->plan, &(StepperOptions){0});
    Monitor monitor = {0};
    g_auto(Halt) halt = {0};
    g_autoptr(Chain) chain = chain_explore(stepper, 1000000, &monitor, &halt);
    if (!chain) fail_msg("%s in\n%s", halt.message, read_file("game.lua"));
    return monitor.positions;
}

TEST(random_games_equal_plain_enumeration_of_their_paths) {
    enum { GAMES = EFFORT(200, 60) };
    int compared = 0, merged = 0;
    for (uint32_t seed = 0; seed < GAMES; seed++) {
        small_game_write(seed, ONE_SEAT_WINS);
        double means[SMALL_GAME_ITEMS] = {0};
        int paths = small_game_try_every_path(means);
        if (!paths) continue;
        const Point *point = load_setting("game: game.lua\nparams: {seats: bot.lua}\nmethod: exact\nmetrics: [x]\n");
        merged += count_positions(point) < paths / 10;
        const ResultSet *results = solve(point);
        for (guint at = 0; at < results->rows->len; at++)
            means[results_row(results, at)->key.item] -= results_row(results, at)->value;
        for (int item = 0; item < SMALL_GAME_ITEMS; item++)
            if (ABS(means[item]) > 1e-11)
                fail_msg("x(%d) is off by %g in\n%s%s", item, means[item], read_file("game.lua"), read_file("bot.lua"));
        compared++;
    }
    assert_true(compared > GAMES / 2 && merged > GAMES / 10);
}

// The run's own check holds the simulation against the exact answer.
TEST(a_best_response_in_random_games_plays_as_solved_and_beats_other_bots) {
    int gains = 0;
    // In few of these games do the choices matter.
    for (uint32_t seed = 0; seed < (gains ? 40 : EFFORT(400, 8)); seed++) {
        small_game_write(seed, ONE_SEAT_WINS);
        if (!small_game_try_every_path((double[SMALL_GAME_ITEMS]){0})) continue;
        run_yaml("game: game.lua\nmethod: both\ntrials: 300\nmetrics: [win]\n"
                 "sweep: {seats: [[bot.lua, bot.lua], [random, bot.lua], [best_response, bot.lua]]}",
                 "");
        const char *from = "FROM e WHERE metric = 'win' AND item = 1 AND method = 'exact' AND seats ->> 0";
        double gain = sql_value("SELECT value %s = 'best_response'", from) -
                      sql_value("SELECT max(value) %s != 'best_response'", from);
        assert_true(gain > -1e-12);
        gains += gain > 0.01;
    }
    if (EFFORT(true, false)) assert_true(gains > 0);
}

// What seat 1 gets by its best response, in the terms of a query on the exact rows. `unwon` where nobody ever wins, and
// NAN where endless play makes a loop in a game whose secrets matter.
static double best_response_gets(uint32_t seed, SmallEnding ending, const char *worth, double unwon) {
    small_game_write(seed, ending);
    write_file("e.yaml", "game: game.lua\nmethod: exact\nparams: {seats: [best_response, bot.lua]}");
    Result result = shell("oddsmith run e.yaml");
    if (strstr(result.err, "has no aim")) return unwon;
    if (ending == ENDLESS_DRAWS && strstr(result.err, "hidden information matters")) return NAN;
    if (result.status != 0) fail_msg("%s in\n%s", result.err, read_file("game.lua"));
    return sql_value("SELECT %s FROM e", worth);
}

TEST(in_random_games_draws_endless_play_and_joint_wins_are_worth_what_they_would_be_if_spelt_out) {
    const char *with_draws = "0.5 + total(value * (1.5 - item)) FILTER (WHERE metric = 'win')";
    int mixed = 0;
    for (uint32_t seed = 0; seed < EFFORT(120, 10); seed++) {
        small_game_write(seed, ONE_SEAT_WINS);
        if (!small_game_try_every_path((double[SMALL_GAME_ITEMS]){0})) continue;
        double spelt_out = best_response_gets(seed, SHARED_DRAWS, with_draws, NAN);
        assert_near(best_response_gets(seed, UNMARKED_DRAWS, with_draws, 0.5), spelt_out, 1e-9);
        double endless = best_response_gets(seed, ENDLESS_DRAWS, with_draws, 0.5);
        if (!isnan(endless)) assert_near(endless, spelt_out, 1e-9);
        double joint = best_response_gets(seed, JOINT_WINS, "total(value) FILTER (WHERE metric = 'win')", 0);
        assert_near(joint, best_response_gets(seed, JOINT_AIM, "total(value) FILTER (WHERE metric = 'joint')", 0),
                    1e-9);
        mixed += !isnan(endless) && joint > 0.01 && joint < 0.99;
    }
    assert_in_range(mixed, EFFORT(10, 0), INT_MAX);
}

TEST(positions_that_differ_only_in_a_local_or_a_caller_stay_apart) {
    assert_string_equal(solve_step_game("x = 'X'", "local first = t:roll(2) t:roll(2) t:add('x', first)", ""), "x 3/2");
    assert_string_equal(solve_step_game("x = 'X'",
                                        "local function throw() local face = t:roll(2) return face end\n"
                                        "if t:chance(1, 3) then t:add('x', throw()) else t:add('x', -throw()) end",
                                        ""),
                        "x -1/2");
    // Both tables hold the same, and only on one path are they one table.
    assert_string_equal(solve_step_game("x = 'X'",
                                        "local one = {0} local other = t:chance(1, 4) and one or {0}\n"
                                        "one[1] = t:roll(3) t:add('x', other[1])",
                                        ""),
                        "x 1/2");
}

TEST(loops_within_a_step_are_merged_and_solved) {
    assert_string_equal(
        solve_step_game("x = 'X'", "local sum = 0 for _ = 1, 40 do sum = sum + t:roll(6) end t:add('x', sum)", ""),
        "x 140");
    assert_string_equal(solve_step_game("x = 'X'", "repeat t:add('x', 1) until t:roll(6) == 6", ""), "x 6");
}

// The bot is shown a die, and after another throw it names a number from 0 to 9, which goes into x.
static Result solve_with_bot(const char *bot, const char *more) {
    write_file("g.lua", "return {players = 1, metrics = {x = 'X'}, step = function(_, t)\n"
                        "t:show{face = t:roll(3)} t:roll(2)\n"
                        "t:add('x', t:ask(1, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})) return true end}");
    write_file("bot.lua", bot);
    write_file("e.yaml", text("game: g.lua\nparams: {seats: bot.lua}\ntrials: 2000\n%s", more));
    return shell("oddsmith run e.yaml");
}

static const char *choosing(const char *body) { return text("return {choose = function()\n%s\nend}", body); }

static const char *mean_of_bot(const char *bot) {
    assert_ends(solve_with_bot(bot, "method: both"), 0, "");
    return sql("SELECT fraction FROM e WHERE metric = 'x' AND method = 'exact'");
}

TEST(a_bots_memory_is_part_of_the_position) {
    const char *const places[] = {"kept", "notes.face", "GLOBAL"};
    for (size_t at = 0; at < G_N_ELEMENTS(places); at++)
        assert_string_equal(mean_of_bot(text("local kept, notes = 0, {}\n"
                                             "return {see = function(event) %s = event.face end,\n"
                                             "choose = function() return %s * %s end}",
                                             places[at], places[at], places[at])),
                            "14/3");
}

TEST(a_bots_random_numbers_are_chance) {
    const char *const cases[][2] = {
        {"return math.random(4)", "5/2"},
        {"return math.random(2, 9)", "11/2"},
        {"return math.random() < 0.3 and 1 or 0", "3/10"},
        {"return 1 - math.random() * 2 >= 0.5 and 1 or 0", "1/4"},
        {"local r = math.random() return r < 0.25 and 1 or r < 0.75 and 2 or r < 0.5 and 9 or 0", "5/4"},
        {"return math.floor(math.random() * 2.5) + 1", "9/5"},
        {"local r = math.random() * 6 for n = 1, 3 do r = r - n if r <= 0 then return n end end", "7/3"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++)
        assert_string_equal(mean_of_bot(choosing(cases[at][0])), cases[at][1]);
    assert_string_equal(mean_of_bot("local own = math.random(2) return {choose = function() return own end}"), "3/2");
}

TEST(a_bot_that_cannot_be_solved_is_named_with_the_cause_and_still_simulates) {
    const char *const cases[][2] = {
        {choosing("return math.random() < math.random() and 1 or 0"),
         "bot.lua:2: the bot bot.lua cannot be solved: math.random() can only be scaled"},
        {choosing("return math.random(0) % 2"),
         "bot.lua:2: the bot bot.lua cannot be solved: this range of math.random"},
        {"local r return {see = function() r = math.random() end, choose = function() return r < 0.5 and 1 or 0 end}",
         "the bot bot.lua cannot be solved: it keeps what math.random() gave"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) {
        assert_ends(solve_with_bot(cases[at][0], "method: exact"), 2, cases[at][1]);
        assert_ends(solve_with_bot(cases[at][0], ""), 0, "");
    }
    write_file("bot.lua", choosing("return 1"));
    write_file("e.yaml", "game: janken_match\nbots: {mine: bot.lua}\nparams: {seats: [mine, random]}\nmethod: exact");
    assert_ends(shell("oddsmith run e.yaml"), 2, "the solver knows only the built-in bots");
}

TEST(an_error_on_a_rare_path_is_told_as_the_interpreter_tells_it) {
    write_step_game("x = 'X'", "local sum = 0 for _ = 1, 20 do sum = sum + t:roll(6) end\n"
                               "if sum == 120 then t:add('x', state.missing + 1) end");
    write_file("e.yaml", "game: g.lua\nmethod: exact");
    assert_ends(shell("oddsmith run e.yaml"), 2,
                "g.lua:4: attempt to perform arithmetic on a nil value (field 'missing')");
    assert_ends(solve_with_bot(choosing("if math.random() < 1e-6 then error('unlucky') end return 0"), "method: exact"),
                2, "bot.lua:2: unlucky");
    assert_ends(solve_with_bot(choosing("return math.random(10)"), "method: exact"), 2, "10");
    write_step_game("x = 'X'", "if t:dice(2, 6)[2] == 6 then error('boxcars') end");
    write_file("e.yaml", "game: g.lua\nmethod: exact");
    assert_ends(shell("oddsmith run e.yaml"), 2, "g.lua:3: boxcars");
}

TEST(lua_that_the_solver_does_not_follow_is_refused_with_its_line_and_still_simulates) {
    const char *const cases[][2] = {
        {"string.pack('b', 1)", "it calls string.pack"},
        {"pcall(function() return state.missing + 1 end)", "it catches one of Lua's own errors"},
        {"tostring(state)", "it turns a table or a function into text"},
        {"local _ <close> = setmetatable({}, {__close = type})", "it closes a variable"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) {
        write_step_game("x = 'X'", text("%s t:add('x', t:roll(1))", cases[at][0]));
        write_file("e.yaml", "game: g.lua\ntrials: 5");
        assert_ends(shell("oddsmith run e.yaml --method exact"), 2,
                    text("g.lua:3: the solver cannot follow the game: %s", cases[at][1]));
        output_of("oddsmith run e.yaml");
        assert_near(sql_value("SELECT value FROM e"), 1, 0);
    }
}

static void assert_blamed(const char *body, const char *cause) {
    write_step_game("x = 'X'", body);
    write_file("e.yaml", "game: g.lua\nmethod: exact\nlimits: {states: 2000}");
    assert_ends(shell("oddsmith run e.yaml"), 2, text("(`limits: states`), mostly through %s", cause));
}

TEST(a_refusal_names_what_makes_the_positions_many) {
    assert_blamed("state.coin, state.n = t:roll(2), state.n + 1 return t:roll(6) == 1", "`state.n`");
    assert_blamed("local deck = {} for card = 1, 30 do deck[card] = card end\n"
                  "for top = 30, 2, -1 do local at = t:roll(top) deck[top], deck[at] = deck[at], deck[top] end\n"
                  "t:add('x', deck[1])",
                  "the local `deck` (g.lua:4)");
    assert_blamed("t:add('x', (t:roll(999) * 1000 + t:roll(999)) * t:roll(2))", "the call at g.lua:3");
    write_file("g.lua", "return {players = 1, step = function(_, t) t:show{} return t:roll(6) == 1 end}");
    write_file("bot.lua", "local seen = 0 return {see = function() seen = seen + 1 end, choose = function() end}");
    assert_ends(shell("oddsmith run e.yaml --set seats=bot.lua"), 2, "mostly through the memory of the bot bot.lua");
    write_file("e.yaml", text("game: %s\nmethod: exact", project_file("scripts/games/warbands.lua")));
    if (EFFORT(true, false)) assert_ends(shell("oddsmith run e.yaml"), 2, "mostly through `state.");
}

TEST(the_compiler_changes_no_bit) {
    write_file("e.yaml", text("game: %s\nparams: {goal: 20}\nmethod: both\ntrials: 100\nstrategy: true\n"
                              "distribution: [turns]\nsweep: {seats: [[%s, random], [optimal, random]]}",
                              project_file("scripts/games/pig.lua"), project_file("scripts/bots/pig/hold_at.lua")));
    const char *const compilers[] = {"cc", "none", "false"}, *expected = NULL;
    for (size_t at = 0; at < G_N_ELEMENTS(compilers); at++) {
        output_of("rm -f results.db*; ODDSMITH_CC=%s ODDSMITH_CC_WAIT=1 oddsmith run e.yaml", compilers[at]);
        const char *rows =
            text("%s%s", sql("SELECT quote(value), fraction FROM e ORDER BY seats, method, metric, item, item2"),
                 sql("SELECT view, action, chance, quote(value) FROM strategies"));
        if (!expected) expected = rows;
        assert_string_equal(rows, expected);
    }
    assert_true(sql_value("SELECT count(*) FROM e WHERE method = 'exact' AND fraction IS NULL") > 0);
}

// The interpreter and the runtime each write a view's bytes, and a strategy is looked up by those.
TEST(a_solved_seat_knows_a_view_whatever_its_keys) {
    const char *const tables[] = {"{[0] = 5, 6, 7}", "{[-300] = 5, 6}", "{[true] = 5, 6}", "{[0.5] = 5, 6, [3] = 7}"};
    for (size_t at = 0; at < G_N_ELEMENTS(tables); at++) {
        write_file("g.lua", text("return {players = 1, step = function(_, t)\n"
                                 "if t:ask(1, {1, 2}, {odd = %s}) == 2 then t:win(1) end return true end}",
                                 tables[at]));
        write_file("e.yaml", "game: g.lua\nparams: {seats: optimal}\ntrials: 5");
        output_of("ODDSMITH_CC=none oddsmith run e.yaml");
        assert_string_equal(sql("SELECT value FROM e WHERE metric = 'win'"), "1.0");
    }
}

TESTS(CASE(a_solved_seat_knows_a_view_whatever_its_keys), CASE(random_games_equal_plain_enumeration_of_their_paths),
      CASE(in_random_games_draws_endless_play_and_joint_wins_are_worth_what_they_would_be_if_spelt_out),
      CASE(a_best_response_in_random_games_plays_as_solved_and_beats_other_bots),
      CASE(positions_that_differ_only_in_a_local_or_a_caller_stay_apart),
      CASE(loops_within_a_step_are_merged_and_solved), CASE(a_bots_memory_is_part_of_the_position),
      CASE(a_bots_random_numbers_are_chance),
      CASE(a_bot_that_cannot_be_solved_is_named_with_the_cause_and_still_simulates),
      CASE(an_error_on_a_rare_path_is_told_as_the_interpreter_tells_it),
      CASE(lua_that_the_solver_does_not_follow_is_refused_with_its_line_and_still_simulates),
      CASE(a_refusal_names_what_makes_the_positions_many), CASE(the_compiler_changes_no_bit))
