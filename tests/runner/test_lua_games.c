// Games written in Lua, simulated and solved.
#include "tests/support/harness.h"

#include <gmp.h>

// The body of `step` starts on line 5.
static void write_game(const char *outside, const char *body) {
    write_file("g.lua",
               text("local game = {params = {p = 0.5}, metrics = {x = 'X', capped = {min = 0, max = 3}, hit = {chance "
                    "= true}}}\n%s\n"
                    "function game.start() return {n = 0} end\nfunction game.step(state, t)\n%s\nend\nreturn game\n",
                    outside, body));
}

static const char *exact_x(const char *outside, const char *body, const char *more) {
    write_game(outside, body);
    run_yaml(text("game: g.lua\nmethod: both\ntrials: 500\n%s", more), "");
    return sql("SELECT fraction FROM e WHERE metric = 'x' AND method = 'exact'");
}

TEST(the_template_runs_everywhere) {
    output_of("oddsmith new lua >mygame.lua && oddsmith new mygame.lua >e.yaml && oddsmith run e.yaml --trials 100 "
              "--set goal=1 --set seats=optimal --method both");
    assert_string_equal(sql("SELECT fraction FROM e WHERE metric = 'turns' AND method = 'exact'"), "6");
    assert_contains(output_of("oddsmith review mygame.lua --set goal=1"), "The game was solved");
    assert_contains(
        output_of(
            "oddsmith new mygame.lua --bot >b.lua && oddsmith play mygame.lua --against b.lua --seat 2 </dev/null"),
        "Seat 1 chooses ");
    assert_contains(output_of("oddsmith games mygame.lua"), "The total to reach");
    assert_contains(output_of("oddsmith replay e.yaml"), "Seat 1 has ");
    assert_ends(shell("oddsmith run e.yaml --set goal=0"), 2, "goal must be a whole number of at least 1");
}

TEST(each_kind_of_chance_is_exact) {
    assert_string_equal(exact_x("", "t:add('x', t:pick{3, 0, 2}) return true", ""), "9/5");
    assert_string_equal(exact_x("", "t:add('x', t:chance(1 - 0.7) and 0.1 or 0) return true", ""), "3/100");
    assert_string_equal(exact_x("", "t:add('x', t:chance(2, 7) and 1 or 0) return true", ""), "2/7");
    assert_string_equal(exact_x("", "t:add('x', t:chance(t.params.p) and 1 or 0) return true", "params: {p: 1/3}"),
                        "1/3");
    assert_string_equal(
        exact_x("", "local deck = {2, 3} t:add('x', t:draw(deck) == 1 and t:draw(deck) == 1 and 1 or 0) return true",
                ""),
        "1/10");
    assert_string_equal(exact_x("", "t:add('x', t:dice(2, 20)[1]) return true", ""), "553/40");
    // More orders than 64 bits can count.
    assert_string_equal(exact_x("", "t:add('x', t:dice(70, 2)[70] - 1) return true", ""), "1/1180591620717411303424");
}

TEST(loops_are_solved_however_rarely_they_end) {
    assert_string_equal(
        exact_x("", "t:add('x', 1) state.n = t:roll(2) == 1 and state.n + 1 or 0 return state.n == 3", ""), "14");
    write_game("", "t:add('x', 1) return t:chance(1, 100000000000000000)");
    run_yaml("game: g.lua\nmethod: exact\nmetrics: [x]\n", "");
    assert_string_equal(sql("SELECT fraction FROM e"), "100000000000000000");
}

TEST(outside_data_can_be_read_and_kept_in_the_state) {
    const char *outside = "local CARDS, Die = {{worth = 2}, {worth = 5}}, {sides = 2} Die.__index = Die function "
                          "Die:roll(t) return t:roll(self.sides) end";
    assert_string_equal(
        exact_x(outside,
                "if state.card then t:add('x', state.card == CARDS[#CARDS] and state.card.worth or 0) return true end\n"
                "for _ in pairs(CARDS) do state.card = CARDS[setmetatable({}, Die):roll(t)] end",
                ""),
        "5/2");
}

TEST(a_large_loop_is_solved_in_floating_point) {
    write_game("", "t:add('x', 1) state.n = state.n + (t:chance(0.499) and 1 or -1) return math.abs(state.n) == 3000");
    run_yaml("game: g.lua\nmethod: exact\nmetrics: [x]\n", "");
    assert_near(sql_value("SELECT value FROM e WHERE fraction IS NULL"),
                sql_value("SELECT 3000 / 0.002 * tanh(1500 * ln(501.0 / 499))"), 1e-3);
}

TEST(an_exact_distribution_follows_a_loop_to_the_end) {
    exact_x("", "t:add('x', 1) return t:roll(4) == 1", "distribution: [x]\n");
    const char *from = "FROM e WHERE metric = 'x.distribution' AND method = 'exact'";
    assert_near(sql_value("SELECT max(abs(value - 0.25 * pow(0.75, item2 - 1))) %s", from), 0, 1e-15);
    assert_near(sql_value("SELECT sum(value) %s", from), 1, 1e-12);
}

TEST(a_loop_without_a_declared_range_is_still_cross_checked) {
    write_game("", "t:add('x', 1) return t:roll(4) == 1");
    write_file("e.yaml", "game: g.lua\nmethod: both\nmetrics: [x]\ntrials: 20000\n");
    assert_contains(output_of("oddsmith run e.yaml"), "checks: 1 passed\n");
    write_file("e.yaml", "game: g.lua\nexpect: {metric: x, value: 4}\ntrials: 100\n");
    assert_ends(shell("oddsmith run e.yaml --quiet"), 0, "warning: x has no known range");
}

enum { STATES = 6 };

// Gauss-Jordan on dense fractions, backwards from the end, where the runner counts visits forwards.
static const char *mean_by_elimination(int weights[STATES][STATES + 1], int gains[STATES][STATES + 1]) {
    mpq_t rows[STATES][STATES + 1], factor, product;
    mpq_inits(factor, product, NULL);
    for (int from = 0; from < STATES; from++) {
        long total = 0, gain = 0;
        for (int to = 0; to <= STATES; to++)
            total += weights[from][to], gain += (long)weights[from][to] * gains[from][to];
        for (int to = 0; to <= STATES; to++) {
            mpq_init(rows[from][to]);
            mpq_set_si(rows[from][to], to == STATES ? gain : (to == from) * total - weights[from][to], 1);
        }
    }
    for (int pivot = 0; pivot < STATES; pivot++)
        for (int row = 0; row < STATES; row++) {
            mpq_div(factor, rows[row][pivot], rows[pivot][pivot]);
            for (int column = 0; column <= STATES && row != pivot; column++) {
                mpq_mul(product, factor, rows[pivot][column]);
                mpq_sub(rows[row][column], rows[row][column], product);
            }
        }
    mpq_div(factor, rows[0][STATES], rows[0][0]);
    const char *mean = keep_until_end(mpq_get_str(NULL, 10, factor), free);
    for (int at = 0; at < STATES * (STATES + 1); at++) mpq_clear(rows[at / (STATES + 1)][at % (STATES + 1)]);
    mpq_clears(factor, product, NULL);
    return mean;
}

TEST(random_chains_equal_an_independent_calculation) {
    GRand *random = keep_until_end(g_rand_new_with_seed(6), (GDestroyNotify)g_rand_free);
    for (int round = 0; round < EFFORT(60, 10); round++) {
        int weights[STATES][STATES + 1], gains[STATES][STATES + 1];
        const char *tables = "local W, G = {}, {}";
        for (int from = 0; from < STATES; from++) {
            tables = text("%s W[%d], G[%d] = {}, {}", tables, from, from);
            for (int to = 0; to <= STATES; to++) {
                weights[from][to] =
                    to == from + 1 || g_rand_int_range(random, 0, 4) == 0 ? g_rand_int_range(random, 1, 9) : 0;
                gains[from][to] = g_rand_int_range(random, -3, 6);
                tables = text("%s W[%d][%d], G[%d][%d] = %d, %d", tables, from, to + 1, from, to + 1, weights[from][to],
                              gains[from][to]);
            }
        }
        assert_string_equal(
            exact_x(
                tables,
                text("local to = t:pick(W[state.n]) t:add('x', G[state.n][to]) state.n = to - 1 return state.n == %d",
                     STATES),
                ""),
            mean_by_elimination(weights, gains));
    }
}

TEST(a_slip_with_parameters_is_no_wrong_answer) {
    assert_string_equal(exact_x("", "t:add('x', game.params.p) return true", "params: {p: 0.25}\n"), "1/4");
    write_file("e.yaml", "game: g.lua\nmethod: exact\n");
    const char *slips[][3] = {
        {"{n = params.gaol}", "true", "g.lua:2: there is no parameter 'gaol'; did you mean 'goal'?"},
        {"params", "t.params.Goal == 3", "g.lua:3: there is no parameter 'Goal'"},
        {"{params = params}", "t.params.hard or t.params.goal2", NULL}};
    for (size_t at = 0; at < G_N_ELEMENTS(slips); at++) {
        write_file("g.lua",
                   text("return {params = {goal = 3}, metrics = {x = 'X'},\nstart = function(params) return %s end,\n"
                        "step = function(_, t) t:add('x', %s and 1 or 0) return true end}",
                        slips[at][0], slips[at][1]));
        assert_ends(shell("oddsmith run e.yaml"), slips[at][2] ? 2 : 0, slips[at][2] ? slips[at][2] : "");
    }
}

TEST(a_broken_game_is_an_error_by_either_method) {
    const char *const games[][3] = {
        {"local count = 0", "count = count + 1 return true",
         "g.lua:5: this changes the local count, which is outside `state`"},
        {"local n = 0 local function bump()\nn = n + 1 end", "bump() return true", "g.lua:3: this changes the local n"},
        {"", "total = 1 return true", "g.lua:5: this changes the global total"},
        {"local seen = {a = {1}}", "pcall(function() seen.a[1] = 2 end) return true",
         "g.lua:5: this changes seen.a[1]"},
        {"local seen = {}", "table.insert(seen, 1) return true", "g.lua:5: this changes seen[1]"},
        {"local seen = {}", "rawset(seen, 'k', 1) return true", "this changes seen.k"},
        {"local DECK = {4, 4}", "t:draw(DECK) return true", "g.lua:5: this changes DECK["},
        {"local seen = {}",
         "pcall(function() local _ <close> = setmetatable({}, {__close = function() seen.b = 1 end}) seen.a = 1 end)",
         "g.lua:5: this changes seen.a,"},
        {"", "game.extra = 1 return true", "this changes game.extra"},
        {"", "t.params.p = 1 return true", "this changes t.params.p"},
        {"", "t.memo = 1 return true", "this changes t.memo"},
        {"", "math.pi = 3 return true", "this changes math.pi"},
        {"", "math.random() return true", "g.lua:5: a game takes its chance from t"},
        {"", "return math.pow(2, 3) > 0", "g.lua:5: attempt to call a nil value (field 'pow')"},
        {"", "state.f = print return t:roll(2) == 1", "g.lua:4: state.f is a function"},
        {"", "state.a = setmetatable({}, {}) return t:roll(2) == 1", "state.a has a metatable that was made during"},
        {"", "t:add('y', 1) return true", "g.lua:5: the metric 'y' is not declared"},
        {"", "t:add('x', 0 / 0) return true", "g.lua:5: the amount for x must be a finite number"},
        {"", "t:add('x', math.huge) return true", "must be a finite number"},
        {"", "t:add('capped', 4) return true", "outside its range of 0 to 3"},
        {"", "t:add('hit', 1, 5) state.n = state.n + 1 return state.n == 2", "outside its range of 0 to 1"},
        {"", "t:pick{1, -1} return true", "g.lua:5: weight 2 is -1"},
        {"", "t:pick{0, 0} return true", "g.lua:5: the weights are all zero"},
        {"", "t:pick{1, 2, rare = 3} return true", "g.lua:5: the weights must be a list, such as {3, 0, 2}, with no"},
        {"local W = {[0] = 1, 2}", "t:pick(W) return true", "with no names or gaps"},
        {"", "t:draw{1, [5] = 2} return true", "with no names or gaps"},
        {"", "t:pick{1, nil, 2, rare = 3} return true", "g.lua:5: weight 2 is nothing"},
        {"", "t:draw({4, 4}, 2) return true", "g.lua:5: t:pick and t:draw take only a list"},
        {"", "t:add('x', 1, 2, 3, 4) return true", "at most two items"},
        {"", "t:chance(1.5) return true", "g.lua:5: t:chance needs a chance from 0 to 1"},
        {"", "t:roll(0) return true", "g.lua:5: the sides of t:roll"},
        {"", "t:roll(2, 6) return true", "use t:dice(count, sides)"},
        {"", "t:add('hit', 1) return t:roll(2) == 1", "outside its range of 0 to 1"},
        {"local digit = ('12'):gmatch('%d')", "digit() return true", "the iterator digit"},
        {"", "t.roll(6) return true", "with a colon"},
        {"", "return 0", "step must return true when the game is over"},
        {"", "state.n = state.n == 0 and t:roll(2) or state.n return state.n == 1", "may never end"},
    };
    write_file("e.yaml", "game: g.lua\ntrials: 50\nlimits: {steps: 1000}\n");
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++) {
        write_game(games[at][0], games[at][1]);
        assert_ends(shell("oddsmith run e.yaml"), 1, games[at][2]);
        assert_ends(shell("oddsmith run e.yaml --method exact"), 2, games[at][2]);
    }
    write_game("game.players = 2", "t:ask(1, {1, 2, pass = 0}) return true");
    assert_ends(shell("oddsmith run e.yaml"), 1, "g.lua:5: the legal actions must be a list");
    assert_string_equal(sql("SELECT count(*) FROM all_results"), "0");
}

TEST(a_fault_that_only_the_solver_meets_fails_the_point) {
    write_game("", "if t:chance(1, 1000000000) then error('rare') end return true");
    write_file("e.yaml", "game: g.lua\ntrials: 50\nmethod: both\n");
    assert_ends(shell("oddsmith run e.yaml"), 1, "g.lua:5: rare");
}

TEST(a_table_with_gaps_serves_as_a_set_but_has_no_length) {
    const char *mark = "state.seen = state.seen or {} local face = t:roll(3) if not state.seen[face] then "
                       "state.seen[face] = true return end";
    assert_string_equal(exact_x("", text("%s t:add('x', face) return true", mark), ""), "2");
    write_game("", text("%s t:add('x', #state.seen) return true", mark));
    assert_ends(shell("oddsmith run e.yaml --method exact"), 2,
                "g.lua:5: the solver cannot follow the game: it takes the length of a table that has a gap");
}

TEST(start_may_add_to_the_parameters_or_return_them) {
    write_file("g.lua", "return {params = {n = 2}, metrics = {x = {min = 7, max = 7}}, start = function(params) "
                        "params.more = 4 return params end,\n"
                        "step = function(state, t) state.n = state.n + 1 if t:roll(2) == 1 then t:add('x', state.n + "
                        "t.params.more) end return true end}");
    run_yaml("game: g.lua\nmethod: both\ntrials: 1000\n", "");
    assert_string_equal(sql("SELECT fraction FROM e WHERE method = 'exact'"), "7/2");
}

TEST(a_game_without_bound_is_declined_and_still_simulates) {
    const char *const games[][2] = {
        {"state.n = state.n + 1 return t:roll(2) == 1", "a counter belongs in t:add"},
        {"state.n = state.n + 1 return t:roll(2) == 1", "mostly through `state.n`"},
        {"local n = 0 while t:roll(6) < 6 do n = n + 1 end return n > 0", "mostly through the local `n` (g.lua:"},
        {"t:dice(30, 100) return true", "more than 10,000 outcomes"},
    };
    write_file("e.yaml", "game: g.lua\ntrials: 50\nlimits: {states: 10000}\n");
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++) {
        write_game("", games[at][0]);
        assert_ends(shell("oddsmith run e.yaml --method exact"), 2, games[at][1]);
        assert_ends(shell("oddsmith run e.yaml --method both"), 0, games[at][1]);
    }
}

TEST(declarations_are_checked) {
    const char *const games[][2] = {
        {"return {metrics = {x = 'x'}}", "needs a function step"},
        {"return {step = print}", "needs `metrics`"},
        {"return {step = print, metrics = {x = 'x'},\nparams = {Value = 1}}",
         "g.lua:2: a parameter cannot be named Value"},
        {"return {step = print, metrics = {x = 'x'}, params = {a = 1, A = 2}}", "names ignore letter case"},
        {"return {step = print, metrics = {x = 'x'}, params = {a = {default = 'b', choices = {'b', c = 1}}}}",
         "the choices of a must be a plain list"},
        {"return {step = print, metrics = {x = {chanse = true}}}", "did you mean 'chance'?"},
        {"return {step = print, metrics = {x = 'x'}, params = {a = {default = 0, min = 1}}}",
         "a must be a number of at least 1"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++) {
        write_file("g.lua", games[at][0]);
        assert_refused("game: g.lua\n", games[at][1]);
    }
}

TEST(bots_and_people_play_a_lua_game) {
    write_file("g.lua", "return {players = 2, step = function(_, t)\n  local card = t:roll(2)\n  t:show({kind = "
                        "'card', card = card}, 1)\n"
                        "  t:win(t:ask(1, {1, 2}, {ask = 'guess', labels = {'one', 'two'}, hint = {3, 4}}) == card and "
                        "1 or 2)\n  return true\nend}");
    write_file("peek.lua", "local card\nreturn {see = function(event) card = event.card end,\n"
                           "choose = function(view) assert(view.ask == 'guess' and view.hint[2] == 4 and view.legal[1] "
                           "== 1) return card end}");
    write_file("blind.lua", "return {see = function() error('seen') end, choose = print}");
    write_file("e.yaml", "game: g.lua\ntrials: 100\nmethod: both\nparams: {seats: [peek.lua, blind.lua]}\n");
    assert_ends(shell("oddsmith run e.yaml"), 0, "");
    assert_string_equal(sql("SELECT item, value FROM e WHERE method = 'exact'"), "1|1.0\n2|0.0");
    assert_string_equal(sql("SELECT item, value FROM e WHERE method != 'exact'"), "1|1.0\n2|0.0");
    const char *screen = output_of("printf 'three\\nONE\\n' | oddsmith play g.lua --seed 1");
    assert_contains(screen,
                    "hint  (1)  (2)\n       3    4\nguess (1 one, 2 two): three\nThat is not one of the actions.");
    assert_contains(screen, strstr(screen, "You see card: 1") ? "You win." : "You do not win");
}

TEST(a_misspelt_field_is_refused) {
    write_file("g.lua", "return {step = print, metrics = {x = 'x'}, stars = 5,\nStart = function() end}");
    assert_refused("game: g.lua\n", "g.lua:2: nothing uses the field 'Start'; did you mean 'start'?");
    write_file("g.lua", "return {step = print, metrics = {x = 'x'},\nparam = {}}");
    assert_refused("game: g.lua\n", "g.lua:2: nothing uses the field 'param'; did you mean 'params'?");
}

TESTS(CASE(the_template_runs_everywhere), CASE(each_kind_of_chance_is_exact),
      CASE(loops_are_solved_however_rarely_they_end), CASE(outside_data_can_be_read_and_kept_in_the_state),
      CASE(a_large_loop_is_solved_in_floating_point), CASE(an_exact_distribution_follows_a_loop_to_the_end),
      CASE(a_loop_without_a_declared_range_is_still_cross_checked),
      CASE(random_chains_equal_an_independent_calculation), CASE(a_slip_with_parameters_is_no_wrong_answer),
      CASE(a_broken_game_is_an_error_by_either_method), CASE(a_fault_that_only_the_solver_meets_fails_the_point),
      CASE(a_game_without_bound_is_declined_and_still_simulates),
      CASE(a_table_with_gaps_serves_as_a_set_but_has_no_length), CASE(start_may_add_to_the_parameters_or_return_them),
      CASE(declarations_are_checked), CASE(bots_and_people_play_a_lua_game), CASE(a_misspelt_field_is_refused))
