// Draws, endless play, traps and co-operative wins, as a user meets them.
#include "tests/support/harness.h"

// Three in a row. With `moves`, a seat that has three pieces moves one, and diagonals do not count.
static void write_board_game(const char *fields, bool moves) {
    write_file("g.lua",
               text("local lines = {{1,2,3},{4,5,6},{7,8,9},{1,4,7},{2,5,8},{3,6,9}%s}\n"
                    "return {players = 2, open = true, metrics = {turns = 'Turns', placed = 'Pieces'}, %s\n"
                    "start = function() return {b = {0,0,0,0,0,0,0,0,0}, turn = 1} end,\n"
                    "step = function(s, t)\n"
                    "  local mine, free, legal = {}, {}, {}\n"
                    "  for i, owner in ipairs(s.b) do\n"
                    "    if owner == 0 then free[#free + 1] = i elseif owner == s.turn then mine[#mine + 1] = i end\n"
                    "  end\n"
                    "  if #free == 0 then return true end\n"
                    "  for _, from in ipairs(#mine < %d and {0} or mine) do\n"
                    "    for _, to in ipairs(free) do legal[#legal + 1] = 10 * from + to end\n"
                    "  end\n"
                    "  local move = t:ask(s.turn, legal, {board = s.b})\n"
                    "  t:add('turns', 1)\n"
                    "  if move > 10 then s.b[move // 10] = 0 else t:add('placed', 1) end\n"
                    "  s.b[move %% 10] = s.turn\n"
                    "  for _, l in ipairs(lines) do\n"
                    "    if s.b[l[1]] == s.turn and s.b[l[2]] == s.turn and s.b[l[3]] == s.turn then\n"
                    "      t:win(s.turn) return true\n"
                    "    end\n"
                    "  end\n"
                    "  s.turn = 3 - s.turn\n"
                    "  return false\n"
                    "end}",
                    moves ? "" : ",{1,5,9},{3,5,7}", fields, moves ? 3 : 9));
}

// The body of the step ends the game unless it returns.
static void write_game(const char *fields, const char *body) {
    write_file("g.lua", text("return {%s, step = function(s, t) do\n%s\nend return true end}", fields, body));
}

static Result run(const char *keys) {
    write_file("e.yaml", text("game: g.lua\n%s", keys));
    return shell("oddsmith run e.yaml");
}

static Result solve(const char *more) {
    Result result = run(text("params: {seats: optimal}\nmethod: exact\n%s", more));
    assert_ends(result, 0, "");
    return result;
}

static const char *exact(const char *metric) {
    return sql("SELECT fraction FROM e WHERE metric = '%s' AND method = 'exact'", metric);
}

TEST(nobody_wins_tic_tac_toe_unless_a_draw_is_declared_a_loss) {
    write_board_game("", false);
    assert_contains(solve("strategy: true").out, "no winner: Share of the games that nobody won\n  exact\n  1\n");
    assert_string_equal(exact("win"), "0\n0");
    assert_string_equal(exact("win.gap"), "0\n0");
    assert_string_equal(sql("SELECT DISTINCT value FROM strategies ORDER BY 1"), "0.0\n0.5\n1.0");
    assert_contains(output_of("printf 'hint\\nquit\\n' | oddsmith play g.lua"), "with a draw as 1/2\n  1       0.5 ");
    write_board_game("no_winner = 'loss',", false);
    solve("");
    assert_string_equal(exact("win"), "1\n0");
}

TEST(a_best_response_holds_the_draw_and_mistakes_are_priced_from_it) {
    write_board_game("", false);
    Result result = run("sweep: {seats: [[optimal, best_response], [random, optimal]]}\nmethod: exact\nmistakes: true");
    assert_string_equal(exact("win"), "0\n0\n0\n254/315");
    assert_contains(result.out, "= 61/315");
    assert_near(sql_value("SELECT max(value) FROM e WHERE metric = 'win.loss'"), 254.0 / 315 / 2, 1e-9);
}

TEST(search_nearly_always_draws_tic_tac_toe_on_any_threads) {
    write_board_game("", false);
    const char *yaml = "game: g.lua\nparams: {seats: search}\ntrials: 30\nmetrics: [win]";
    const char *rows = run_yaml(yaml, "--threads 1");
    assert_true(sql_value("SELECT sum(value) FROM e") < 0.15);
    assert_contains(run("params: {seats: optimal}\ntrials: 100").out,
                    "nobody won\n  simulated\n  1.000 (0.963 to 1.000)");
    output_of("rm results.db*");
    assert_string_equal(run_yaml(yaml, "--threads 3"), rows);
}

// Random play all but never gets past the gate, so no rehearsal sees a win.
TEST(search_learns_of_rivals_from_its_playouts_too) {
    write_game("players = 2, open = true",
               "if not s.inside then\n"
               "  for _ = 1, 30 do if t:ask(1, {0, 1}) == 0 then return true end end\n"
               "  s.inside = true return false\n"
               "end\n"
               "if t:ask(2, {'gamble', 'draw'}) == 'gamble' then t:win(t:chance(1, 5) and 2 or 1) end");
    write_file("on.lua", "return {choose = function() return 1 end}");
    run_yaml("game: g.lua\nparams: {seats: [on.lua, search]}\ntrials: 20", "");
    assert_near(sql_value("SELECT sum(value) FROM e"), 0, 0);
}

TEST(no_seat_gives_way_to_end_a_game_that_it_would_lose) {
    write_board_game("", true);
    for (int neglects = 0; neglects < 2; neglects++) {
        Result result = solve(neglects ? "neglect: 1e-9" : "mistakes: true\nstrategy: true");
        assert_contains(result.err, "play goes on for ever in 100% of the games");
        assert_contains(result.err, "no exact answer for turns: it has no bound");
        assert_string_equal(exact("win"), "0\n0");
        assert_string_equal(exact("win.gap"), "0\n0");
        assert_string_equal(exact("turns"), "");
        assert_string_equal(exact("placed"), "6");
    }
    assert_ends(run("params: {seats: optimal}\ntrials: 5"), 1, "best play goes on for ever, as at {\"state\"");
    assert_ends(run("params: {seats: [best_response, optimal]}\ntrials: 5"), 1, "cannot be simulated");
    assert_ends(run("params: {seats: [optimal, random]}\ntrials: 50\nmethod: both"), 0, "");
    assert_string_equal(exact("win"), "1\n0");
}

// Pong Hau K'i: a draw, with rounds in which the other seat never has a choice.
static void write_blocking_game(const char *fields) {
    write_game(text("players = 2, %s start = function() return {b = {1, 1, 0, 2, 2}, turn = 1} end", fields),
               "local free, legal = table.concat(s.b):find('0'), {}\n"
               "for _, from in ipairs(({{3,4}, {3,5}, {1,2,4,5}, {1,3,5}, {2,3,4}})[free]) do\n"
               "  if s.b[from] == s.turn then legal[#legal + 1] = from end\n"
               "end\n"
               "if #legal == 0 then t:win(3 - s.turn) return true end\n"
               "s.b[t:ask(s.turn, legal, {board = table.concat(s.b)})] = 0\n"
               "s.b[free], s.turn = s.turn, 3 - s.turn\n"
               "return false");
}

TEST(in_an_endless_draw_best_play_gives_the_other_seat_room_to_err) {
    for (int is_open = 0; is_open < 2; is_open++) {
        write_blocking_game(is_open ? "open = true," : "");
        assert_ends(run("sweep: {seats: [[optimal, random], [random, optimal]]}\nmethod: both\ntrials: 50"), 0, "");
        assert_string_equal(exact("win"), "1\n0\n0\n1");
        assert_contains(solve("").err, "play goes on for ever in 100%");
        assert_string_equal(exact("win.gap"), "0\n0");
    }
}

TEST(search_refuses_to_go_round_for_ever_but_plays_a_long_game) {
    write_blocking_game("open = true,");
    assert_ends(run("params: {seats: search, search.playouts: 200}\ntrials: 1"), 1, "play seems to go round for ever");
    write_game("players = 2, open = true",
               "s.round = (s.round or 0) + 1 t:ask(1, {1, 2}) if s.round < 700 then return false end t:win(1)");
    assert_ends(run("params: {seats: search, search.playouts: 2}\ntrials: 2"), 0, "");
}

TEST(play_that_is_endless_by_chance_leaves_the_other_games_their_winners) {
    write_game("players = 2, metrics = {seen = 'Seen'}",
               "if s.stuck then t:observe('seen', t:roll(2)) return false end\n"
               "local face = t:roll(4)\n"
               "if face == 4 then s.stuck = true return false end\n"
               "t:win(t:ask(face == 3 and 2 or 1, {1, 2}))");
    assert_contains(solve("").err, "in 25% of the games");
    assert_string_equal(exact("win"), "1/2\n1/4");
    assert_string_equal(exact("seen"), "");
    assert_ends(run("method: exact"), 2, "may never end");
}

static void write_pit(const char *aim, const char *road) {
    write_game(text("players = 1, metrics = {throws = {aim = '%s'}}", aim),
               text("t:add('throws', 1)\n"
                    "if s.pit then t:ask(1, {'sit'}, {pit = true}) return false end\n"
                    "if t:ask(1, {'pit', 'road'}) == 'road' then %s end\n"
                    "s.pit = t:chance(1, 2) return not s.pit",
                    road));
}

TEST(best_play_keeps_out_of_a_trap_and_one_that_it_cannot_is_named) {
    write_pit("min", "return t:roll(6) == 6");
    assert_ends(run("params: {seats: optimal}\nmethod: both\ntrials: 200\nstrategy: true"), 0, "");
    assert_string_equal(exact("throws"), "6");
    assert_string_equal(sql("SELECT action, chance, value FROM strategies WHERE reached > 0"),
                        "pit|0.0|\nroad|1.0|5.0");
    assert_ends(run("mistakes: true\ntrials: 20"), 1, "a mistake whose price has no bound");
    const char *trap = "a trap that it never gets out of, as at {\"state\":{\"pit\":true}";
    write_pit("min", "");
    assert_ends(run("params: {seats: optimal}\nmethod: exact"), 2, trap);
    write_pit("max", "return t:roll(6) == 6");
    assert_ends(run("params: {seats: optimal}\nmethod: exact"), 2, trap);
}

TEST(seats_that_win_together_go_on_trying) {
    const char *body = "for seat = 1, 2 do\n"
                       "  local move = t:ask(seat, {'wait', 'quit', 'try'})\n"
                       "  if move ~= 'try' then return move == 'quit' end\n"
                       "end\n"
                       "if t:chance(1, 4) then ";
    for (int at_once = 0; at_once < 2; at_once++) {
        write_game("players = 2, open = true",
                   text("%s%s end", body, at_once ? "t:win(1, 2)" : "t:win(1) t:roll(2) t:win(2)"));
        const char *out = solve("").out;
        assert_string_equal(exact("win"), at_once ? "1/8\n1/8" : "1/4\n1/4");
        check_contains(out, at_once ? "= 3/4" : "no winner", at_once, __FILE__, __LINE__);
        run_yaml("game: g.lua\nparams: {seats: search}\ntrials: 200", "");
        assert_true(sql_value("SELECT min(value) FROM e") > (at_once ? 0.06 : 0.12));
    }
}

// Once the first seat has won, the second has nothing to hope for from a draw.
TEST(only_the_first_of_several_wins_takes_the_place_of_the_draw) {
    for (int is_open = 0; is_open < 2; is_open++) {
        write_game(is_open ? "players = 3, open = true" : "players = 3",
                   "local won = t:chance(1, 2) t:show{won = won} if won then t:win(1) end\n"
                   "if t:ask(2, {'stop', 'try'}) == 'try' then t:win(t:chance(1, 4) and 2 or 3) end");
        solve("");
        assert_string_equal(exact("win"), "1/2\n1/8\n3/8");
    }
}

TEST(hidden_moves_with_unmarked_draws_are_opposed) {
    write_game("players = 2", "local one, other = t:ask(1, {0, 1, 2}), t:ask(2, {0, 1, 2})\n"
                              "if one ~= other then t:win((one - other) % 3) end");
    assert_string_equal(solve("strategy: true").err, "");
    assert_near(sql_value("SELECT max(abs(value - 1.0 / 3)) FROM e WHERE metric = 'win'"), 0, 1e-3);
    assert_near(sql_value("SELECT max(abs(value - 0.5)) FROM strategies"), 0, 1e-3);
}

// One action is as good as any for seat 3 in both positions that it sees alike, but seat 1 counts on the other.
TEST(a_choice_that_matters_only_to_others_does_not_upset_their_best_play) {
    write_game("players = 3, open = true, metrics = {x = {aim = 'max'}}",
               "s.left = t:ask(1, {0, 1}) == 0\n"
               "if t:ask(3, {0, 1}) == 0 then t:add('x', s.left and 3 or 0, 1)\n"
               "else t:add('x', s.left and 0 or 2, 1) t:add('x', s.left and 0 or 1, 3) end");
    solve("");
    assert_string_equal(exact("x.gap"), "0\n0\n0");
}

TEST(a_game_that_its_bots_never_let_anyone_win_still_has_an_aim) {
    write_game("players = 2", "if t:ask(1, {0, 1}) + t:ask(2, {0, 1}) == 2 then t:win(t:roll(2)) end");
    write_file("shy.lua", "return {choose = function() return 0 end}");
    assert_ends(run("params: {seats: [best_response, shy.lua]}\nmethod: exact"), 0, "");
    assert_string_equal(exact("win"), "0\n0");
    assert_contains(output_of("echo 1 | oddsmith play g.lua --against shy.lua"), "Nobody wins.");
}

TEST(no_winner_is_checked) {
    write_game("players = 2, no_winner = 'tie'", "");
    assert_refused("game: g.lua", "no_winner must be \"draw\" or \"loss\"");
    write_game("players = 2, no_winner = 'draw', metrics = {x = {aim = 'max'}}", "");
    assert_refused("game: g.lua", "has another aim");
}

TESTS(CASE(nobody_wins_tic_tac_toe_unless_a_draw_is_declared_a_loss),
      CASE(a_best_response_holds_the_draw_and_mistakes_are_priced_from_it),
      CASE(search_nearly_always_draws_tic_tac_toe_on_any_threads), CASE(search_learns_of_rivals_from_its_playouts_too),
      CASE(no_seat_gives_way_to_end_a_game_that_it_would_lose),
      CASE(in_an_endless_draw_best_play_gives_the_other_seat_room_to_err),
      CASE(search_refuses_to_go_round_for_ever_but_plays_a_long_game),
      CASE(play_that_is_endless_by_chance_leaves_the_other_games_their_winners),
      CASE(best_play_keeps_out_of_a_trap_and_one_that_it_cannot_is_named), CASE(seats_that_win_together_go_on_trying),
      CASE(only_the_first_of_several_wins_takes_the_place_of_the_draw),
      CASE(hidden_moves_with_unmarked_draws_are_opposed),
      CASE(a_choice_that_matters_only_to_others_does_not_upset_their_best_play),
      CASE(a_game_that_its_bots_never_let_anyone_win_still_has_an_aim), CASE(no_winner_is_checked))
