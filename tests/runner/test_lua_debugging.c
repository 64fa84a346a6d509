// What a person sees of a Lua game: its errors, its narration and the names of its actions.
#include "tests/support/harness.h"

// The outside is line 2, and the step line 4.
static void write_game(const char *outside, const char *step) {
    write_file("g.lua", text("local game = {players = 2, metrics = {turns = 'Turns', seen = 'Cards'}}\n%s\n"
                             "function game.step(state, t)\n%s\nend\nreturn game\n",
                             outside, step));
    write_file("e.yaml", "game: g.lua\ntrials: 200\n");
}

TEST(an_error_lists_its_callers) {
    const char *const games[][3] = {
        {"local function inner() error('no') end\nlocal function outer() inner() end", "outer()",
         "g.lua:2: no (called from g.lua:3 in outer, from g.lua:5)"},
        {"local function blame() error('yours', 2) end\nlocal function outer() blame() end", "outer()",
         "g.lua:3: yours (called from g.lua:5)"},
        {"local function down(n) if n == 0 then error('no') end\ndown(n - 1) end", "down(30)",
         "g.lua:2: no (called from g.lua:3 in down 30 times, from g.lua:5)"},
        {"local b local function a() b() end\nfunction b() a() end", "a()", ", and more)"},
        {"", "error{code = 3}", "g.lua:4: the script raised an error with a table: {code = 3}"},
        {"", "t:rol(6)", "g.lua:4: attempt to call a nil value (method 'rol'); t has no 'rol'; did you mean 'roll'?"},
        {"", "return t.param.goal", "t has no 'param'; did you mean 'params'?"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++) {
        write_game(games[at][0], games[at][1]);
        assert_ends(shell("oddsmith run e.yaml"), 1, games[at][2]);
    }
    write_game("", "assert(t.optional == nil) state:rol()");
    assert_lacks(shell("oddsmith run e.yaml").err, "t has no");
}

TEST(print_shows_a_tables_contents_within_bounds) {
    write_game(
        "local CARD = {name = 'Be\"ar\\n', play = print}",
        "local loop, long, deep = {}, {}, {} loop.self = loop for at = 1, 500 do long[at], deep = at, {deep} end\n"
        "print('hand', {1.5, CARD, [4] = true, ['a b'] = {}}) print(loop) print(long) print(deep)\n"
        "print(setmetatable({}, {__tostring = function() return 'own' end})) return true");
    const char *shown = output_of("oddsmith replay e.yaml");
    assert_contains(shown, "hand {1.5, {name = \"Be\\\"ar\\n\", play = <function>}, [4] = true, [\"a b\"] = {}}\n");
    assert_contains(shown, "\n{self = <cycle>}\n");
    assert_contains(shown, " 99, 100, ... 400 more}\n{{{{{{{{{...}}}}}}}}}\nown\n");
}

TEST(narration_takes_nothing_from_the_budget) {
    write_game("local BIG = {} for at = 1, 100 do BIG[at] = at end", "for _ = 1, 100 do print(BIG) end return true");
    write_file("e.yaml", "game: g.lua\ntrials: 2\nlimits: {instructions: 5000}\n");
    assert_contains(output_of("oddsmith run e.yaml"), "2 trials");
    assert_string_equal(output_of("oddsmith replay e.yaml --state | grep -c '{1, 2, 3, '"), "100\n");
}

TEST(replay_shows_the_state) {
    write_game("", "state[#state + 1] = 'a' t:say('step') return #state == 2");
    assert_contains(
        output_of("oddsmith replay e.yaml --state"),
        "State at the start: {}\nstep\nState after step 1: {\"a\"}\nstep\nState after step 2: {\"a\", \"a\"}\n");
    assert_lacks(output_of("oddsmith replay e.yaml"), "State");
    write_file("e.yaml", "game: janken\n");
    assert_ends(shell("oddsmith replay e.yaml --state"), 2, "--state is for games in Lua");
}

static void write_card_game(void) {
    write_game("", "t:add('turns', t:roll(20)) t:add('seen', 1, t:roll(4) == 1 and 'Bear' or 'Elk') t:win(t:roll(2)) "
                   "return true");
}

TEST(replay_finds_the_first_trial_that_meets_a_condition) {
    write_card_game();
    run_yaml("game: g.lua\ntrials: 200\nkeep: 200\n", "");
    const char *trials = "SELECT trial FROM trial_results WHERE metric = 'turns' AND value > 12 INTERSECT "
                         "SELECT trial FROM trial_results WHERE metric = 'win' AND item = 2 AND value = 1 INTERSECT "
                         "SELECT trial FROM trial_results WHERE item = 'Bear' AND value > 0";
    const char *where = "--where 'turns > 12 and win(2) == 1 and seen(\"Bear\") > 0'";
    int first = (int)sql_value("%s ORDER BY 1 LIMIT 1", trials),
        second = (int)sql_value("%s ORDER BY 1 LIMIT 1, 1", trials);
    assert_string_equal(output_of("oddsmith replay e.yaml %s", where),
                        output_of("oddsmith replay e.yaml --trial %d", first));
    assert_contains(output_of("oddsmith replay e.yaml %s --trial %d", where, first + 1), text("Trial %d of", second));
    write_file("e.yaml", "game: janken\n");
    assert_contains(output_of("oddsmith replay e.yaml --where 'math.abs(Rounds - 3) < 1'"), "Trial 4 of janken");
}

TEST(a_condition_takes_a_metric_as_it_is_printed) {
    write_file("g.lua", "return {players = 1, step = function(_, t)\n"
                        "  if t:ask(1, {'good', 'bad'}) == 'good' then t:win(1) end return true end}");
    write_file("e.yaml", "game: g.lua\nmistakes: true\n");
    assert_contains(output_of("oddsmith replay e.yaml --where 'win.loss(1) > 0.5 and #\"win.loss\" == 8'"),
                    "chooses bad");
    assert_contains(output_of("oddsmith replay e.yaml --where 'win.loss(1) < 0.5 and win(1) == 1'"), "chooses good");
}

TEST(a_bad_condition_is_explained) {
    write_card_game();
    const char *const conditions[][2] = {
        {"turn > 1", "--where: there is no metric 'turn' (an item that is text needs quotes); did you mean 'turns'?"},
        {"turns = 1", "write it in Lua, with == and ~="},
        {"turns", "the condition must be true or false"},
        {"", "the condition must be true or false"},
        {"turns > 1, turns < 3", "join conditions with `and`"},
        {"win == 0", "win has items, so name one, as in win(1)"},
        {"seen == 0", "seen has items, so name one, as in seen(\""},
        {"win(3) == 0", "there is no win(3)"},
        {"win(1.5) == 0", "an item must be a whole number or text"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(conditions); at++)
        assert_ends(shell("oddsmith replay e.yaml --where '%s'", conditions[at][0]), 2, conditions[at][1]);
    assert_ends(shell("oddsmith replay e.yaml --where 'turns > 20'"), 1, "no trial from 1 to 200 meets the condition;");
    assert_ends(shell("oddsmith replay e.yaml --where 'seen(\"Baer\") > 0'"), 1, "none had seen(Baer)");
    write_game("", "assert(t:roll(9) > 1, 'rare') return true");
    assert_ends(shell("oddsmith replay e.yaml --where 'turns > 0'"), 1, "g.lua:4: rare");
}

TEST(a_line_may_be_for_one_seat) {
    write_game("", "t:say('first', 1) t:say('second', 2) t:say('all', 3) t:say(('text'):gsub('y', 'z')) return true");
    assert_contains(output_of("oddsmith replay e.yaml"), "To seat 1: first\nTo seat 2: second\nall\ntext\n");
    assert_contains(output_of("oddsmith play g.lua --seat 2 </dev/null"), "\n\nsecond\nall\ntext\n");
}

#define ASK(actions) "t:add('seen', 1, t:ask(1, " actions ")) return true"

TEST(actions_may_be_text) {
    write_game("", ASK("{'roll', 'hold', 'fold'}"));
    const char *by_name = "SELECT value FROM e WHERE metric = 'seen' ORDER BY item DESC";
    output_of("oddsmith run e.yaml");
    const char *random = sql("%s", by_name);
    write_game("", "t:add('seen', 1, -t:ask(1, {1, 2, 3})) return true");
    output_of("oddsmith run e.yaml");
    assert_string_equal(sql("%s", by_name), random);

    write_game("", ASK("{'roll', 'hold'}"));
    write_file("b.lua", "return {choose = function(view) return view.legal[2] end}");
    assert_contains(output_of("oddsmith replay e.yaml --set seats=b.lua"), "Seat 1 chooses hold.\n");
    for (const char *const *wrong = (const char *const[]){"1", "'Hold'", "'hold\\0'", NULL}; *wrong; wrong++) {
        write_file("b.lua", text("return {choose = function() return %s end}", *wrong));
        assert_ends(shell("oddsmith run e.yaml --set seats=b.lua"), 1, "view.legal is {\"roll\", \"hold\"}");
    }
}

TEST(bad_lists_of_actions_are_refused) {
    const char *const steps[][2] = {
        {ASK("{'roll', 2}"), "g.lua:4: the legal actions mix numbers and text"},
        {ASK("{2, 'roll'}"), "mix numbers and text"},
        {ASK("{'a', 'b', 'a'}"), "have 'a' twice"},
        {ASK("{'a', ''}"), "action 2 is no name"},
        {ASK("{('a'):rep(201)}"), "1 to 200 bytes"},
        {ASK("{'\\xff'}"), "UTF-8"},
        {ASK("{{}}"), "an action must be a whole number or text, not a table"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(steps); at++) {
        write_game("", steps[at][0]);
        assert_ends(shell("oddsmith run e.yaml"), 1, steps[at][1]);
    }
}

TEST(a_person_types_an_actions_name) {
    write_game("", "t:ask(2, {'secret'}) t:say('Took ' .. t:ask(1, {'roll', 'quit'}, {labels = {roll = 'again'}})) "
                   "return true");
    const char *screen = output_of("printf 'rol\\n1\\nROLL\\n' | oddsmith play g.lua");
    assert_contains(screen,
                    "Your action (roll: again, quit): rol\nThat is not one of the actions; did you mean 'roll'?");
    assert_contains(screen, "ROLL\nTook roll");
    assert_lacks(screen, "secret");
    assert_contains(output_of("echo quit | oddsmith play g.lua"), "Took quit");
    assert_contains(output_of("echo quit | oddsmith play g.lua --seat 2"), "The game is left unfinished");
}

TEST(the_state_shows_a_card_by_its_name) {
    write_file("g.lua", "local BEAR = {name = 'Bear', cost = 2}\n"
                        "return {metrics = {x = 'X'}, step = function(state) state.hand = {BEAR} return true end}");
    write_file("e.yaml", "game: g.lua");
    assert_contains(output_of("oddsmith replay e.yaml --state"), "{hand = {{name = \"Bear\", ...}}}");
}

TESTS(CASE(the_state_shows_a_card_by_its_name), CASE(an_error_lists_its_callers),
      CASE(print_shows_a_tables_contents_within_bounds), CASE(narration_takes_nothing_from_the_budget),
      CASE(replay_shows_the_state), CASE(replay_finds_the_first_trial_that_meets_a_condition),
      CASE(a_condition_takes_a_metric_as_it_is_printed), CASE(a_bad_condition_is_explained),
      CASE(a_line_may_be_for_one_seat), CASE(actions_may_be_text), CASE(bad_lists_of_actions_are_refused),
      CASE(a_person_types_an_actions_name))
