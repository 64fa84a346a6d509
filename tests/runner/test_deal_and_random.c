// t:deal and t:random.
#include "runner/solve/outcomes/hands.h"
#include "tests/support/step_game.h"

static const char *exact_x(const char *body) { return solve_step_game("x = 'X'", body, ""); }

static void assert_declined(const char *body, const char *keys, const char *fragment) {
    write_step_game("x = 'X'", body);
    write_file("e.yaml", text("game: g.lua\ntrials: 10\nmethod: both\n%s", keys));
    assert_ends(shell("oddsmith run e.yaml"), 0, fragment);
}

TEST(a_hand_and_the_rest_keep_the_order_of_the_list) {
    assert_string_equal(
        exact_x("local list = {'a', 'a', 'b', 'a'} t:add('x', 1, table.concat(t:deal(list, 2)), table.concat(list))"),
        "x(aa, ab) 1/3\nx(aa, ba) 1/6\nx(ab, aa) 1/3\nx(ba, aa) 1/6");
    assert_string_equal(exact_x("local l = {1, 2, 3} t:add('x', #t:deal(l, 0) + #t:deal({}, 0), #t:deal(l, 3), #l)"),
                        "x(3, 0) 0");
    assert_string_equal(exact_x("t:add('x', 1, math.type(t:deal({1, 1.0, 1}, 1)[1]))"), "x(float) 1/3\nx(integer) 2/3");
}

static const char *lands_among(int hand, int lands, int deck) {
    return text("local deck, lands = {}, 0 for at = 1, %d do deck[at] = at <= %d and 1 or 0 end\n"
                "for _, land in ipairs(t:deal(deck, %d)) do lands = lands + land end t:add('x', lands)",
                deck, lands, hand);
}

TEST(the_solver_tries_each_hand_once) {
    const char *distinct = "local deck = {} for at = 1, 10 do deck[at] = at end t:add('x', t:deal(deck, 4)[1])";
    assert_string_equal(solve_step_game("x = 'X'", distinct, "limits: {states: 210}"), "x 11/5");
    assert_declined(distinct, "limits: {states: 209}", "more than 209 outcomes");
    assert_string_equal(solve_step_game("x = 'X'", lands_among(7, 24, 60), "limits: {states: 8}"), "x 14/5");
    // The ways to deal these are far past 2^64.
    assert_string_equal(solve_step_game("x = 'X'", lands_among(90, 70, 200), "limits: {states: 71}"), "x 63/2");
    assert_declined("local deck = {} for at = 1, 9000 do deck[at] = at end t:add('x', t:deal(deck, 4500)[1])", "",
                    "outcomes to try at once");
}

TEST(the_ways_of_all_hands_add_up) {
    enum { RUNS = 7, LONGEST = 3 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    mpz_t ways, left;
    mpz_inits(ways, left, NULL);
    Hands hands = {0};
    for (int round = 0; round < 300; round++) {
        uint64_t runs[RUNS * LONGEST] = {0};
        int size = 0;
        for (int nth = 0; nth < RUNS; nth++, size += (int)runs[size])
            runs[size] = (uint64_t)g_rand_int_range(random, 1, LONGEST + 1);
        int count = g_rand_int_range(random, 0, size + 1), found = 1;
        mpz_bin_uiui(left, (unsigned long)size, (unsigned long)count);
        for (hands_begin(&hands, runs, size, count);; hands_next(&hands), found++) {
            hands_ways(&hands, ways);
            assert_int_equal(hands_few_ways(&hands), mpz_get_ui(ways));
            mpz_sub(left, left, ways);
            if (hands_is_last(&hands)) break;
        }
        assert_int_equal(mpz_sgn(left), 0);
        assert_int_equal(found, (int)hands_count(runs, size, count, found));
    }
    hands_clear(&hands);
    mpz_clears(ways, left, NULL);
}

TEST(random_is_solved_where_it_is_compared_or_rounded) {
    const char *const steps[][2] = {
        {"t:add('x', t:random() < 0.3)", "x 3/10"},
        {"t:add('x', math.floor(t:random() * 2.5) + 1)", "x 9/5"},
        {"local r = t:random() t:add('x', r < 0.25 and 1 or r < 0.75 and 2 or r < 0.5 and 9 or 0)", "x 5/4"},
        // It outlasts other chance, in a local or in a table.
        {"local r, d = {t:random()}, t:roll(2) local s = t:random() t:add('x', r[1] < d / 4 and t:roll(2) == 1 and s < "
         "0.5)",
         "x 3/32"},
        // Positions merge once it is spent.
        {"local n = 0 for _ = 1, 60 do if t:random() < 0.25 then n = n + 1 end end t:add('x', n)", "x 15"},
        {"t:add('x', 1) return t:random() < 0.2", "x 5"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(steps); at++) assert_string_equal(exact_x(steps[at][0]), steps[at][1]);
}

TEST(any_other_use_of_random_is_only_simulated) {
    assert_declined("t:add('x', t:random())", "", "t:random() can only be scaled");
    assert_declined("t:add('x', t:random() < t:random())", "", "t:roll(n) can be used freely");
    assert_declined("if not state.r then state.r = t:random() return false end t:add('x', state.r < 0.5)", "",
                    "it keeps what t:random() gave");
    write_step_game("x = {min = 0, max = 1}", "t:add('x', t:random() ^ 2)");
    run_yaml("game: g.lua\ntrials: 20000\n", "");
    assert_near(sql_value("SELECT value FROM e"), 1.0 / 3, 0.01);
}

TEST(errors_have_their_line_by_both_methods) {
    const char *const steps[][2] = {
        {"t:deal({1, 2}, 3)", "g.lua:3: the count of t:deal must be a whole number from 0 to 2, not 3"},
        {"t:deal{1, 2}", "from 0 to 2, not nothing"},
        {"t:deal(FROZEN, 1)", "g.lua:3: t:deal changes its list"},
        {"t:deal({1, nil, 3}, 1)", "t:deal needs a list with no names or gaps"},
        {"t:random(6)", "g.lua:3: t:random takes nothing; for a whole number use t:roll(sides)"},
        {"if table.concat(t:deal({1, 1, 2, 3}, 2)) == '13' then error('odd') end", "g.lua:3: odd"},
        {"local r = t:random() if t:roll(2) == 2 and r > 0.4 and r < 0.8 then error('odd') end", "g.lua:3: odd"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(steps); at++) assert_step_fails("x = 'X'", steps[at][0], steps[at][1]);
}

TEST(side_trials_find_a_prize_behind_either) {
    const char *const prizes[] = {"t:random() < 1e-7", "t:random() > 1 - 1e-7",
                                  "#t:deal({1, 2, 3}, 2) == 2 and t:chance(1e-7)"};
    for (size_t at = 0; at < G_N_ELEMENTS(prizes); at++) {
        write_step_game("x = 'X'", text("t:add('x', t:roll(2)) if %s then t:add('x', 1e7) end", prizes[at]));
        run_yaml("game: g.lua\ntrials: 2000\n", "");
        assert_true(sql_value("SELECT value < 1.6 AND ci_high > 2.2 FROM e"));
    }
}

// The seat must name the lowest of two hidden cards out of three, or say whether a hidden number is small.
static Result search_with(const char *hide, const char *imagine, const char *answer) {
    write_file("g.lua", text("return {players = 1, start = function() return {deck = {1, 2, 3}} end,\n"
                             "imagine = function(s, _, t) if s.hidden then %s end end, step = function(s, t)\n"
                             "if not s.hidden then s.hidden = %s return false end\n"
                             "if t:ask(1, {1, 2}) == %s then t:win(1) end return true end}",
                             imagine, hide, answer));
    write_file("e.yaml", "game: g.lua\ntrials: 600\nparams: {seats: search}\n");
    return shell("oddsmith run e.yaml");
}

TEST(search_imagines_them_anew_and_a_secret_that_stays_is_refused) {
    const char *const games[][3] = {
        {"t:deal(s.deck, 2)", "s.deck = {1, 2, 3} s.hidden = t:deal(s.deck, 2)", "s.hidden[1]"},
        {"t:random()", "s.hidden = t:random()", "(s.hidden < 2 / 3 and 1 or 2)"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++) {
        assert_ends(search_with(games[at][0], "", games[at][2]), 2, "a draw at g.lua:3");
        assert_ends(search_with(games[at][0], games[at][1], games[at][2]), 0, "");
        assert_near(sql_value("SELECT value FROM e WHERE metric = 'win'"), 2.0 / 3, 0.07);
    }
}

TEST(dealing_from_an_open_deck_is_no_shuffle) {
    write_file("g.lua", "return {players = 1, open = true, start = function() return {deck = {1, 2, 3, 4}} end,\n"
                        "step = function(s, t) local up = t:deal(s.deck, 3)\n"
                        "if t:ask(1, {1, 2, 3, 4}, {up = up}) == s.deck[1] then t:win(1) end return true end}");
    run_yaml("game: g.lua\nmethod: both\ntrials: 50\nparams: {seats: optimal}\n", "");
    assert_near(sql_value("SELECT min(value) FROM e WHERE metric = 'win'"), 1, 0);
}

TESTS(CASE(a_hand_and_the_rest_keep_the_order_of_the_list), CASE(the_solver_tries_each_hand_once),
      CASE(the_ways_of_all_hands_add_up), CASE(random_is_solved_where_it_is_compared_or_rounded),
      CASE(any_other_use_of_random_is_only_simulated), CASE(errors_have_their_line_by_both_methods),
      CASE(side_trials_find_a_prize_behind_either), CASE(search_imagines_them_anew_and_a_secret_that_stays_is_refused),
      CASE(dealing_from_an_open_deck_is_no_shuffle))
