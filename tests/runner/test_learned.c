// What the bot `learned` can know and learn, and that it is the same everywhere.
#include "runner/bots/learned/practice/practice.h"
#include "runner/experiment/point.h"
#include "runner/simulate/isa.h"

#include "tests/support/harness.h"

// A game of one step.
static void write_game(const char *declarations, const char *step) {
    write_file("g.lua", text("local game = {%s}\nfunction game.step(s, t)\n%s\nreturn true\nend\nreturn game\n",
                             declarations, step));
}

static const char *experiment(int practice, const char *more) {
    return text("game: g.lua\nbots: {me: {use: learned, practice: %d}}\nparams: {seats: me}\ntrials: 2000\n%s\n",
                practice, more);
}

static double first_value(const char *metric) {
    return sql_value("SELECT value FROM results WHERE metric = '%s' AND (item = 1 OR item IS NULL)", metric);
}

// The first seat's share of the wins.
static double wins(const char *declarations, const char *step, int practice) {
    write_game(declarations, step);
    run_yaml(experiment(practice, ""), "--threads 1");
    return first_value("win");
}

#define GUESS "t:win(t:ask(1, {1, 2}) == coin and 1 or 2)"

// Seat 1 wins by calling a coin, which each of these keeps from it.
TEST(it_cannot_peek) {
    static const char *const games[][2] = {
        {"", "s.coin = t:roll(2); t:win(t:ask(1, {1, 2}) == s.coin and 1 or 2)"},
        {"", "local coin = t:roll(2); " GUESS},
        {"", "local coin = t:roll(2); t:show({coin = coin}, 2); " GUESS},
        {"", "local coin = t:roll(2); t:ask(2, {1, 2}, {coin = coin}); " GUESS},
        {"", "local call, coin = t:ask(1, {1, 2}), t:roll(2); t:show({coin = coin}); t:win(call == coin and 1 or 2)"},
        {"open = true", "t:win(t:ask(1, {1, 2}) == t:roll(2) and 1 or 2)"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++)
        assert_near(wins(text("players = 2, %s", games[at][0]), games[at][1], 20000), 0.5, 0.05);
}

// The same practice is enough where the seat may know.
TEST(it_uses_all_that_its_seat_may_know) {
    static const char *const games[][2] = {
        {"", "local coin = t:roll(2); t:win(t:ask(1, {1, 2}, {deep = {{coin = coin}}}) == coin and 1 or 2)"},
        {"", "local coin = t:roll(2); t:show({coin = coin}, 1); for _ = 1, 5 do t:show({die = t:roll(6)}) end; " GUESS},
        {"", "local coin = t:roll(2); t:ask(1, {'look'}, {coin = coin}); " GUESS},
        {"open = true", "s.coin = t:roll(2); t:win(t:ask(1, {1, 2}) == s.coin and 1 or 2)"},
        {"open = true", "local coin = t:roll(2); " GUESS},
        {"open = true", "local coin = t:roll(2); t:win(select(2, pcall(t.ask, t, 1, {1, 2})) == coin and 1 or 2)"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++)
        assert_true(wins(text("players = 2, %s", games[at][0]), games[at][1], 20000) > 0.99);
}

// No name comes up often enough to be learnt for itself.
TEST(an_action_is_judged_by_what_the_view_has_under_its_name) {
    assert_true(wins("players = 1",
                     "local names, worth, best = {}, {}, t:roll(4)\n"
                     "for at = 1, 4 do\n"
                     "  names[at] = 'lot' .. t:roll(100000) * 4 + at\n"
                     "  worth[names[at]] = at == best and 1 or 0\n"
                     "end\n"
                     "if t:ask(1, names, {worth = worth}) == names[best] then t:win(1) end",
                     20000) > 0.99);
}

TEST(it_follows_an_aim_of_either_sign_and_is_told_the_swept_values) {
    write_game("players = 1, params = {mark = 1}, metrics = {miss = {help = 'Miss', aim = 'min'}}",
               "t:add('miss', math.abs(t:ask(1, {1, 2, 3, 4, 5}) - t.params.mark))");
    run_yaml(experiment(20000, "sweep: {mark: [1, 3, 4]}"), "--threads 1");
    assert_string_equal(sql("SELECT count(*), max(value) FROM results WHERE metric = 'miss'"), "3|0.0");
}

// The other bot plays what it was last shown, so only the events tell what beats it.
TEST(it_exploits_the_bots_at_its_table) {
    write_game("players = 2, open = true", "t:show({sign = t:roll(3)})\n"
                                           "local mine, theirs = t:ask(1, {1, 2, 3}), t:ask(2, {1, 2, 3})\n"
                                           "t:win(mine == theirs % 3 + 1 and 1 or 2)");
    write_file("echo.lua",
               "local sign; return {see = function(e) sign = e.sign end, choose = function() return sign end}");
    run_yaml("game: g.lua\nbots: {me: {use: learned, practice: 20000, exploit: true}, echo: echo.lua}\n"
             "params: {seats: [me, echo]}\ntrials: 500\n",
             "--threads 1");
    assert_true(first_value("win") > 0.99);
}

TEST(it_bluffs_in_kuhn_poker) {
    run_yaml(text("game: %s\nbots: {me: {use: learned, practice: %d}}\nmethod: exact\n"
                  "cases: {first: {seats: [me, best_response]}, second: {seats: [best_response, me]}}\n",
                  project_file("scripts/games/kuhn_poker.lua"), EFFORT(600000, 100000)),
             "--threads 1");
    // Any play without chance leaves the two seats' gaps at 1/3 or more.
    assert_true(sql_value("SELECT sum(value) FROM results WHERE metric = 'chips' AND item = 1 + (label = 'first')") <
                EFFORT(0.12, 0.3));
}

// The solver must tell apart positions that differ only in what the bot remembers.
TEST(the_solver_follows_its_memory) {
    write_game("players = 2", "t:show({coin = t:roll(2)}, 1)\n"
                              "local coin = t:roll(2); t:show({again = coin}, 1); t:roll(3); " GUESS);
    run_yaml(experiment(12000, "method: exact"), "--threads 1");
    assert_string_equal(sql("SELECT value FROM results WHERE metric = 'win' AND item = 1"), "1.0");
}

TEST(firm_play_does_not_go_round_for_ever) {
    write_game(
        "players = 1, metrics = {laps = {help = 'Laps', aim = 'max'}}",
        "if t:ask(1, {'again', 'stop'}) == 'again' then t:add('laps', s.ran and 0 or 1); s.ran = true; return end");
    run_yaml(experiment(3000, ""), "--threads 1");
    assert_true(first_value("laps") > 0.99);
}

// --- The same bits

// It has hands, a board, events, fractions, and keys whose order differs between the runtime and the interpreter.
static const char MEDLEY[] =
    "local scores, board = {0, 0}, {{'.', '.', '.'}, {'.', '.', '.'}, {'.', '.', '.'}}\n"
    "for turn = 1, 6 do\n"
    "  local seat, hand, legal, odds = 2 - turn % 2, {}, {}, {[0] = turn, [true] = 'yes', [2.5] = 1e300}\n"
    "  for at = 1, 3 do hand[at] = ({'QH', '7S', '10H', 'ace'})[t:roll(4)]; odds['k' .. t:roll(9)] = t:roll(7) / 3 "
    "end\n"
    "  for row = 1, 3 do for column = 1, 3 do\n"
    "    if board[row][column] == '.' then legal[#legal + 1] = row .. ' ' .. column end\n"
    "  end end\n"
    "  local view = {hand = hand, board = board, odds = odds, trump = 'H', scores = turn > 2 and scores or nil}\n"
    "  local row, column = t:ask(seat, legal, view):match('(.) (.)')\n"
    "  board[tonumber(row)][tonumber(column)] = seat == 1 and 'x' or 'o'\n"
    "  s.luck = t:roll(3)\n"
    "  scores[seat] = scores[seat] + tonumber(row) * s.luck + t:ask(seat, {0, 1, 2, 3, 4, 5, 6, 7}, {dice = t:dice(3, "
    "4)}) % 3\n"
    "  t:show({kind = 'scored', seat = seat, scores = scores})\n"
    "end\n"
    "t:win(scores[1] > scores[2] and 1 or 2)";

// With `stops`, it is saved after so many batches, again and again, and goes on as a new practice.
static GBytes *learn(int threads, int stops) {
    g_autoptr(GError) error = NULL;
    Source source = {"e.yaml", (const char *const[]){NULL}, "game: g.lua", .games = registered_games};
    g_autoptr(Experiment) loaded = experiment_load(&source, &error);
    g_autoptr(Point) point = point_new(loaded, 0, false, &error);
    PracticePoint where = {point->plan, 3};
    PracticeOptions options = {4000, .seed = 5};
    g_autoptr(Practice) practice = practice_new(&where, 1, options, threads);
    g_auto(Halt) halt = {0};
    for (int batch = 1; practice_advance(practice, &halt); batch++) {
        if (!stops || batch % stops) continue;
        g_autoptr(GBytes) saved = practice_save(practice),
                          cut = g_bytes_new_from_bytes(saved, 0, g_bytes_get_size(saved) / 2);
        practice_free(practice);
        practice = practice_new(&where, 1, options, threads);
        assert_false(practice_restore(practice, cut));
        assert_true(practice_restore(practice, saved));
    }
    assert_null(halt.message);
    g_autoptr(Policy) policy = practice_policy(practice);
    assert_true(policy->settings.row_count > 300);
    return keep_until_end(policy_save(policy), (GDestroyNotify)g_bytes_unref);
}

TEST(weights_are_the_same_on_any_threads_and_after_any_stop) {
    write_game("players = 2", MEDLEY);
    g_setenv("ODDSMITH_CC", "none", true);
    GBytes *usual = learn(1, 0);
    assert_true(g_bytes_equal(learn(3, 0), usual));
    assert_true(g_bytes_equal(learn(2, 5), usual));
    for (Isa isa = ISA_PORTABLE; isa < ISA_COUNT && isa_supported(isa); isa++) {
        g_setenv("ODDSMITH_ISA", isa_name(isa), true);
        assert_true(g_bytes_equal(learn(1, 0), usual));
    }
    g_unsetenv("ODDSMITH_ISA");
    g_unsetenv("ODDSMITH_CC");
}

TEST(rows_are_the_same_compiled_and_interpreted) {
    for (int is_open = 0; is_open <= 1; is_open++) {
        write_game(is_open ? "players = 2, open = true" : "players = 2", MEDLEY);
        write_file("e.yaml", "game: g.lua\nparams: {seats: learned, learned.practice: 3000}\ntrials: 300\n");
        assert_string_equal(output_of("oddsmith run e.yaml --format csv --db %d.db", is_open),
                            output_of("ODDSMITH_CC=none oddsmith run e.yaml --format csv --db %dn.db", is_open));
    }
}

// --- Limits

static void assert_declines(const char *step, const char *fragment) {
    write_game("players = 1", text("%s; t:win(1)", step));
    write_file("e.yaml", experiment(4000000, ""));
    assert_ends(shell("oddsmith run e.yaml"), 2, fragment);
}

TEST(what_is_past_a_limit_is_refused_by_name) {
    static const char LONG[] = "local log = {}; for at = 1, 5000 do log[at] = at end";
    assert_declines(text("%s; t:ask(1, {1, 2}, {a = {1}, log = log})", LONG), "4,096 values in a view");
    assert_declines(text("%s; t:show({log = log}); t:ask(1, {1, 2})", LONG),
                    "an event, and this one has more, most of them in the field `log`");
    assert_declines(text("%s; t:ask(1, log)", LONG), "at most 4,096 legal actions");
    assert_declines(
        "local noise = {}; for at = 1, 3000 do noise[at] = t:roll(50) end; t:ask(1, {1, 2}, {a = 1, noise = noise})",
        "65,536 different inputs apart, and the game has more, most of them from the field `noise`");
}

TEST(what_is_new_in_every_game_is_passed_over) {
    assert_true(
        wins("players = 1",
             "local coin, id = t:roll(2), ''\n"
             "for _ = 1, 12 do id = id .. string.char(96 + t:roll(26)) end\n"
             "local view = {coin = coin, id = id, [id] = 1, serial = t:roll(1000000000), odd = 0 / 0, far = 1e308}\n"
             "if t:ask(1, {1, 2}, view) == coin then t:win(1) end",
             60000) > 0.99);
    assert_true(sql_value("SELECT sum(size) FROM _prepared") < 100000);
}

TESTS(CASE(it_cannot_peek), CASE(it_uses_all_that_its_seat_may_know),
      CASE(an_action_is_judged_by_what_the_view_has_under_its_name),
      CASE(it_follows_an_aim_of_either_sign_and_is_told_the_swept_values), CASE(it_exploits_the_bots_at_its_table),
      CASE(it_bluffs_in_kuhn_poker), CASE(the_solver_follows_its_memory), CASE(firm_play_does_not_go_round_for_ever),
      CASE(weights_are_the_same_on_any_threads_and_after_any_stop),
      COMPILED_CASE(rows_are_the_same_compiled_and_interpreted), CASE(what_is_past_a_limit_is_refused_by_name),
      CASE(what_is_new_in_every_game_is_passed_over))
