// `optimal`, `best_response`, `strategy`, `mistakes` and `hint`, as a user meets them.
#include "tests/support/harness.h"

// The body of the step starts with `state` as {n = 0}, and ends the game unless it returns.
static void write_game(const char *fields, const char *body) {
    write_file("g.lua", text("return {%s, start = function() return {n = 0} end,\nstep = function(state, t) "
                             "do\n%s\nend return true end}",
                             fields, body));
}

static void run_both(const char *more) { run_yaml(text("game: g.lua\nmethod: both\ntrials: 1000\n%s", more), ""); }

static const char *fractions_of(const char *metric) {
    return sql("SELECT fraction FROM e WHERE metric = '%s' AND method = 'exact'", metric);
}

static const char MONTY_HALL[] = "local car, picked = t:roll(3), t:ask(1, {1, 2, 3}, {ask = 'pick'})\n"
                                 "local weights = {1, 1, 1} weights[car], weights[picked] = 0, 0\n"
                                 "t:show{goat = t:pick(weights)}\n"
                                 "if t:ask(1, {1, 2, 3}, {ask = 'open'}) == car then t:win(1) end";

static const char JANKEN[] = "local one, other = t:ask(1, {0, 1, 2}), t:ask(2, {0, 1, 2})\n"
                             "if one == other then t:win(1, 2) else t:win((one - other) % 3) end";

TEST(a_secret_in_a_local_is_kept_unless_the_game_is_open) {
    write_game("players = 1", MONTY_HALL);
    run_both("params: {seats: optimal}\nstrategy: true\nmistakes: true");
    assert_string_equal(fractions_of("win"), "2/3");
    assert_string_equal(
        sql("SELECT history, action, round(value, 6), round(reached, 6) FROM strategies WHERE chance = 1 AND reached > "
            "0 AND (history IS NULL OR history LIKE '%%3}}]')"),
        "|1|0.666667|1.0\n[{\"view\":{\"ask\":\"pick\"},\"chose\":1},{\"saw\":{\"goat\":3}}]|2|0.666667|0.5");
    write_game("players = 1, open = true", MONTY_HALL);
    run_both("params: {seats: optimal}\nstrategy: true");
    assert_string_equal(fractions_of("win"), "1");
    assert_contains(sql("SELECT history FROM strategies WHERE view ->> 'ask' = 'open' AND action = 3 AND chance = 1"),
                    "\"car\":3");
}

TEST(a_predictable_bot_has_no_loss_and_is_beaten_by_a_best_response) {
    write_game("players = 2", JANKEN);
    write_file("rock.lua", "return {choose = function() return 0 end}");
    run_both("sweep: {seats: [[rock.lua, optimal], [rock.lua, best_response]]}\nmistakes: true");
    assert_near(sql_value("SELECT min(value) FROM e WHERE metric = 'win' AND item = 2 AND method = 'exact'"), 0.5,
                1e-4);
    assert_near(sql_value("SELECT max(value) FROM e WHERE metric = 'win' AND item = 2 AND method = 'exact'"), 1, 0);
    assert_near(sql_value("SELECT max(value) FROM e WHERE metric = 'win.loss'"), 0, 1e-4);
}

TEST(a_best_response_learns_a_bots_secret_habit_only_from_what_it_is_shown) {
    write_game("players = 2", "local hidden, guess = t:ask(1, {1, 2}), t:ask(2, {1, 2})\n"
                              "t:show({was = hidden}, 2) state.n = state.n + 1\n"
                              "if state.n < 2 then return false end t:win(hidden == guess and 2 or 1)");
    write_file("stubborn.lua",
               "local own return {start = function() own = math.random(2) end, choose = function() return own end}");
    run_both("sweep: {seats: [[stubborn.lua, best_response], [random, best_response]]}");
    assert_string_equal(fractions_of("win"), "0\n1\n1/2\n1/2");
}

static void assert_shortfall_is_loss(const char *aim, double value, double within) {
    const char *exact = "FROM e WHERE method = 'exact' AND item = 1 AND metric";
    double loss = sql_value("SELECT value %s = '%s.loss'", exact, aim);
    assert_true(loss > 0.01);
    assert_near(sql_value("SELECT value %s = '%s'", exact, aim) + loss, value, within);
    for (const char *const *method = (const char *const[]){"exact", "simulate", NULL}; *method; method++)
        assert_near(
            sql_value("SELECT sum(per_game) FROM mistakes WHERE seat = 1 AND method = '%s'", *method),
            sql_value("SELECT value FROM e WHERE method = '%s' AND item = 1 AND metric = '%s.loss'", *method, aim),
            1e-9);
}

TEST(against_optimal_a_bot_falls_short_by_its_loss) {
    const char *keys = "seats: [random, optimal]}\nmethod: both\ntrials: 1000\nmistakes: true";
    run_yaml(text("game: %s\nparams: {%s", project_file("scripts/games/kuhn_poker.lua"), keys), "");
    assert_shortfall_is_loss("chips", -1.0 / 18, 1e-4);
    // The stake is hidden. It changes what a mistake costs, but not what is best.
    write_game("players = 2, metrics = {pay = {aim = 'min', min = 0, max = 3}}",
               "local stake = t:roll(3) if t:ask(1, {'pay', 'leave'}) == 'pay' then t:add('pay', stake, 1) end");
    run_yaml(text("game: g.lua\nparams: {%s", keys), "");
    assert_string_equal(sql("SELECT chose, best, loss, per_game FROM mistakes WHERE method = 'exact'"),
                        "pay|leave|2.0|1.0");
    assert_true(sql_value("SELECT stderr FROM e WHERE metric = 'pay.loss' AND method = 'simulate' AND item = 1") >
                0.034);
    run_yaml(text("game: %s\nparams: {goal: 8, %s", project_file("scripts/games/pig.lua"), keys), "");
    double first =
        sql_value("SELECT sum(value) FROM e WHERE method = 'exact' AND item = 1 AND metric IN ('win', 'win.loss')");
    run_yaml(text("game: %s\nparams: {goal: 8, seats: optimal}\nmethod: exact", project_file("scripts/games/pig.lua")),
             "");
    assert_near(sql_value("SELECT value FROM e WHERE item = 1 AND metric = 'win'"), first, 1e-9);
}

static const char *everything(void) {
    return text("%s%s%s", sql("SELECT params, method, metric, item, value FROM results ORDER BY 1, 2, 3, 4"),
                sql("SELECT params, seat, view, action, chance, value, reached FROM strategies"),
                sql("SELECT params, method, seat, view, chose, best, loss, per_game FROM mistakes"));
}

TEST(threads_shards_and_the_store_change_nothing) {
    write_file(
        "e.yaml",
        text("game: %s\ntournament: [optimal, random, best_response]\ntrials: 500\nstrategy: true\nmistakes: true",
             project_file("scripts/games/kuhn_poker.lua")));
    output_of("oddsmith run e.yaml --threads 1");
    const char *expected = everything();
    assert_contains(expected, "chips.gap");
    assert_lacks(output_of("oddsmith run e.yaml"), "solved,");
    assert_string_equal(everything(), expected);
    output_of("rm results.db*; oddsmith run e.yaml --threads 4");
    assert_string_equal(everything(), expected);
    output_of(
        "rm results.db*; for n in 1 2; do oddsmith run e.yaml --shard $n/2 --db $n.db; done; oddsmith merge 1.db 2.db");
    assert_string_equal(everything(), expected);
    assert_lacks(sql("SELECT metric FROM metrics"), "mistakes");
}

static int64_t positions_of(const char *keys) {
    write_file("e.yaml", text("game: %s\ntrials: 100\n%s", project_file("scripts/games/secretary.lua"), keys));
    return g_ascii_strtoll(output_of("rm -f results.db*; oddsmith run e.yaml --threads 3 | grep -o '[0-9]* positions'"),
                           NULL, 10);
}

TEST(a_game_is_solved_once_for_all_points_that_share_its_parameters) {
    assert_int_equal(
        positions_of(
            "bots: {other: {use: optimal, gap: 0.1}}\nsweep: {seats: [optimal, other, random]}\nmistakes: true"),
        positions_of("params: {seats: optimal}"));
}

TEST(a_gap_limits_the_digits_and_one_out_of_reach_is_told) {
    write_file("e.yaml",
               text("game: %s\nmethod: exact\nparams: {seats: optimal}", project_file("scripts/games/kuhn_poker.lua")));
    assert_contains(output_of("oddsmith run e.yaml --set optimal.gap=0.01"), "  -0.06\n");
    if (EFFORT(true, false))
        assert_ends(shell("oddsmith run e.yaml --set optimal.gap=1e-12"), 0,
                    "warning: the solver could not reach a gap of 1e-12");
}

TEST(the_limit_on_a_strategys_rows_keeps_the_commonest_decisions_and_says_so) {
    write_file("e.yaml",
               text("game: %s\nparams: {seats: optimal}\ntrials: 1\nstrategy: true\nlimits: {strategy_rows: 7}",
                    project_file("scripts/games/secretary.lua")));
    assert_ends(shell("oddsmith run e.yaml"), 0, "the strategies have 200 rows, past the limit of 7");
    assert_string_equal(sql("SELECT group_concat(view ->> 'candidate') FROM strategies"), "1,1,2,2,3,3");
    write_file("g.lua", "return {players = 1, open = true, step = function(_, t)\n"
                        "if t:ask(1, {1, 2}) == 1 then t:win(1) else t:ask(1, {3, 4}) end return true end}");
    write_file("e.yaml",
               "game: g.lua\nparams: {seats: optimal}\ntrials: 1\nstrategy: true\nlimits: {strategy_rows: 2}");
    assert_ends(shell("oddsmith run e.yaml"), 0, "that are left out do not come up in the best play");
}

static void assert_unsolved(const char *fields, const char *body, const char *keys, const char *fragment) {
    write_game(fields, body);
    write_file("e.yaml", text("game: g.lua\ntrials: 10\n%s", keys));
    assert_ends(shell("oddsmith run e.yaml --method exact"), 2, fragment);
    Result simulated = shell("oddsmith run e.yaml");
    assert_int_not_equal(simulated.status, 0);
    assert_contains(simulated.err, fragment);
    assert_lacks(simulated.err, "to watch it");
}

TEST(a_game_without_a_best_play_is_refused_with_advice) {
    const char *optimal = "params: {seats: optimal}";
    assert_unsolved("players = 1, metrics = {x = 'X'}", "t:add('x', t:ask(1, {1, 2}))", optimal, "the game has no aim");
    assert_unsolved("players = 1, metrics = {x = 'X'}", "t:add('x', t:ask(1, {1, 2}))", "mistakes: true",
                    "the game has no aim");
    assert_unsolved("players = 1, metrics = {x = {aim = 'max'}, y = {aim = 'min'}}", "", optimal,
                    "both x and y have an aim");
    assert_unsolved("players = 1, metrics = {x = {aim = 'most'}}", "", optimal, "must be \"max\" or \"min\"");
    assert_unsolved("players = 1, metrics = {x = {aim = 'max'}}", "t:add('x', 1, 'gold')", optimal,
                    "the item of an aim must be a seat");
    assert_unsolved("players = 1, metrics = {x = {aim = 'max'}}", "t:add('x', 1) return t:ask(1, {0, 1}) == 0", optimal,
                    "has no bound");
    assert_unsolved("players = 1, metrics = {x = {aim = 'min'}}",
                    "if t:ask(1, {0, 1}) == 0 then return false end t:add('x', 1)", optimal, "by never ending");
    assert_unsolved(
        "players = 2, no_winner = 'loss'",
        "if t:ask(1, {0, 1}) ~= t:ask(2, {0, 1}) then t:win(t:roll(2)) elseif t:roll(2) == 1 then t:win(1) end",
        optimal, "not two opposed ones");
    assert_unsolved("players = 1",
                    "local coin = t:roll(2) if t:ask(1, {1, 2}) == coin then t:win(1) else return t:roll(2) == 1 end",
                    optimal, "in two positions that need different actions");
    assert_unsolved("players = 2", JANKEN, "params: {seats: best_response}", "can have only one seat");
    assert_unsolved("players = 1", "state.n = state.n + t:ask(1, {1, 2}) return false",
                    text("%s\nlimits: {states: 500}", optimal), "`search`");
    assert_refused("game: janken\nmistakes: true", "needs a Lua game with players");
    assert_refused("game: speed\nmistakes: 0.1", "indented under `params:`");
}

TEST(three_seats_that_are_shown_everything_need_nothing_in_their_views) {
    write_game("players = 3",
               "local coin = t:roll(2) t:show{coin = coin}\n"
               "for seat = 1, 3 do if t:ask(seat, {1, 2}) == coin then t:win(seat) return true end end t:win(3)");
    run_both("params: {seats: optimal}");
    assert_string_equal(fractions_of("win"), "1\n0\n0");
}

TEST(a_users_own_names_keep_their_meaning) {
    write_game("players = 1, open = function() end", "if t:ask(1, {1, 2}) == 2 then t:win(1) end");
    write_file("first.lua", "return {choose = function() return 1 end}");
    run_both("bots: {optimal: first.lua}\nparams: {seats: optimal}");
    assert_string_equal(sql("SELECT metric, value FROM e WHERE method = 'exact'"), "win|0.0");
}

// Compiled code remembers an answer by its view, and the interpreter asks every time.
TEST(optimal_plays_the_same_when_it_answers_from_its_memo) {
    write_file("g.lua", "return {players = 1, metrics = {x = {help = 'X', aim = 'max'}}, step = function(_, t)\n"
                        "for _ = 1, 3 do\n"
                        "  local dice, word = {t:roll(3), t:roll(3)}, 'w' .. t:roll(2)\n"
                        "  local right = (dice[1] + 2 * dice[2] + (word == 'w1' and 1 or 0)) % 3\n"
                        "  t:add('x', t:ask(1, {0, 1, 2}, {dice = dice, word = word}) == right)\n"
                        "  local view = {dice, word}\n"
                        "  t:add('x', t:ask(1, {2, 1, 0}, view) == right)\n"
                        "end return true end}");
    write_file("e.yaml", "game: g.lua\nparams: {seats: optimal}\ntrials: 500");
    assert_contains(output_of("ODDSMITH_CC_WAIT=1 oddsmith run e.yaml"), ", compiled, ");
    assert_string_equal(sql("SELECT value FROM e WHERE metric = 'x'"), "6.0");
}

// Without the round in its view, a seat must tell the two mixes apart by its history, and so can learn neither.
TEST(a_mix_that_is_memoized_takes_the_same_draws) {
    const char *views[] = {"{round = round, mine = mine[seat]}", "{}"};
    for (size_t at = 0; at < G_N_ELEMENTS(views); at++) {
        write_game("players = 2, metrics = {x = {help = 'X', item = 'seat', aim = 'max'}, picks = 'Picks'}",
                   text("local mine = {0, 0}\n"
                        "for round = 1, 2 do\n"
                        "  for seat = 1, 2 do mine[seat] = t:ask(seat, {1, 2}, %s) end\n"
                        "  local gain = mine[1] ~= mine[2] and 0 or mine[1] == 1 and 1 or 3 * round\n"
                        "  t:add('x', gain, 1) t:add('x', -gain, 2) t:add('picks', mine[1] + 10 * mine[2])\n"
                        "end",
                        views[at]));
        write_file("e.yaml", "game: g.lua\nparams: {seats: optimal}\ntrials: 2000");
        const char *rows = "SELECT metric, item, value FROM e WHERE method = 'simulate' ORDER BY 1, 2";
        output_of("rm -f results.db* && ODDSMITH_CC=none oddsmith run e.yaml");
        const char *interpreted = sql("%s", rows);
        assert_contains(interpreted, "picks||2");
        assert_contains(output_of("rm results.db* && ODDSMITH_CC_WAIT=1 oddsmith run e.yaml"), ", compiled, ");
        assert_string_equal(sql("%s", rows), interpreted);
    }
}

TEST(a_hint_knows_how_many_rounds_are_left) {
    for (int is_open = 0; is_open < 2; is_open++) {
        write_file("g.lua",
                   text("return {players = 1, open = %s, metrics = {gold = {help = 'Gold', aim = 'max'}},\n"
                        "step = function(_, t) for _ = 1, 3 do\n"
                        "if t:ask(1, {'take', 'pass'}) == 'take' then t:add('gold', 10) end end return true end}",
                        is_open ? "true" : "false"));
        assert_string_equal(output_of("printf 'hint\\ntake\\nhint\\ntake\\nhint\\ntake\\n' | oddsmith play g.lua | "
                                      "awk '$1 == \"take\" { printf \"%%s \", $2 }'"),
                            "30 20 10 ");
    }
}

// No best play spends everything on the first of three sealed bids, so an equilibrium could answer that in any way.
TEST(optimal_punishes_a_blunder_that_the_best_play_never_makes) {
    write_file("g.lua", "return {players = 2, step = function(_, t)\n"
                        "local coins, lead = {4, 4}, 0\n"
                        "for lot = 1, 3 do\n"
                        "  local bids = {}\n"
                        "  for seat = 1, 2 do\n"
                        "    local legal = {} for bid = 0, coins[seat] do legal[bid + 1] = bid end\n"
                        "    bids[seat] = t:ask(seat, legal)\n"
                        "  end\n"
                        "  t:show(bids)\n"
                        "  coins = {coins[1] - bids[1], coins[2] - bids[2]}\n"
                        "  lead = lead + (bids[1] > bids[2] and lot or bids[1] < bids[2] and -lot or 0)\n"
                        "end\n"
                        "if lead == 0 then t:win(1, 2) else t:win(lead > 0 and 1 or 2) end return true end}");
    write_file("rash.lua", "return {choose = function(view) return view.legal[#view.legal] end}");
    run_yaml("game: g.lua\nsweep: {seats: [[rash.lua, optimal], [optimal, rash.lua]]}\nmethod: exact", "");
    assert_true(sql_value("SELECT min(value) FROM e WHERE metric = 'win' AND seats ->> (item - 1) = 'optimal'") > 0.99);
    assert_true(sql_value("SELECT max(value) FROM e WHERE metric = 'win.gap'") <= 1e-4);
}

TEST(play_gives_hints_and_lists_mistakes_without_telling_secrets) {
    write_game("players = 1", MONTY_HALL);
    const char *out = output_of("printf '1\\nhint\\n1\\n' | oddsmith play g.lua --seed 1");
    assert_true(g_regex_match_simple("  1 +0.3333\\n(  2 +0\\n)?  [23] +0.6667 +best\\n", out, 0, 0));
    assert_contains(out, "You made 1 mistake in 2 decisions, at a cost of 0.3333 in win");
    write_game("players = 2", JANKEN);
    out = output_of("printf 'hint\\n0\\n' | oddsmith play g.lua --against optimal");
    assert_contains(out, "play it 33.3% of the time");
    assert_contains(out, "You made no mistakes.");
    assert_ends(shell("oddsmith play g.lua --against best_response"), 2, "use optimal");
    write_game("players = 1, metrics = {x = 'X'}", "t:add('x', t:ask(1, {1, 2}))");
    assert_contains(output_of("printf 'hint\\n1\\n' | oddsmith play g.lua"), "There is no hint.");
}

TEST(a_replay_shows_the_trial_that_the_run_counted) {
    write_game("players = 2", JANKEN);
    run_yaml("game: g.lua\nparams: {seats: optimal}\ntrials: 6\nkeep: 6", "");
    for (int trial = 1; trial <= 6; trial++) {
        const char *share = output_of("oddsmith replay e.yaml --trial %d | awk '$1 == \"win(1)\" { print $2 }'", trial);
        assert_near(g_ascii_strtod(share, NULL),
                    sql_value("SELECT value FROM trial_results WHERE item = 1 AND trial = %d", trial), 0);
    }
}

TESTS(CASE(optimal_plays_the_same_when_it_answers_from_its_memo), CASE(a_mix_that_is_memoized_takes_the_same_draws),
      CASE(a_hint_knows_how_many_rounds_are_left), CASE(optimal_punishes_a_blunder_that_the_best_play_never_makes),
      CASE(a_secret_in_a_local_is_kept_unless_the_game_is_open),
      CASE(a_predictable_bot_has_no_loss_and_is_beaten_by_a_best_response),
      CASE(a_best_response_learns_a_bots_secret_habit_only_from_what_it_is_shown),
      CASE(against_optimal_a_bot_falls_short_by_its_loss), CASE(threads_shards_and_the_store_change_nothing),
      CASE(a_game_is_solved_once_for_all_points_that_share_its_parameters),
      CASE(a_gap_limits_the_digits_and_one_out_of_reach_is_told),
      CASE(the_limit_on_a_strategys_rows_keeps_the_commonest_decisions_and_says_so),
      CASE(a_game_without_a_best_play_is_refused_with_advice),
      CASE(three_seats_that_are_shown_everything_need_nothing_in_their_views),
      CASE(a_users_own_names_keep_their_meaning), CASE(play_gives_hints_and_lists_mistakes_without_telling_secrets),
      CASE(a_replay_shows_the_trial_that_the_run_counted))
