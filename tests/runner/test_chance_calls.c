// Names as items and weights, t:shuffle and t:take.
#include "runner/base/items.h"
#include "tests/support/step_game.h"

static const char *exact_x(const char *body) { return solve_step_game("x = 'X'", body, ""); }

TEST(named_weights_give_the_name) {
    assert_string_equal(exact_x("t:add('x', 1, t:pick{miss = 0.5, hit = 1.5, never = 0})"), "x(hit) 3/4\nx(miss) 1/4");
    assert_string_equal(exact_x("local deck = {land = 2, spell = 3} t:add('x', 1, t:draw(deck), t:draw(deck))"),
                        "x(land, land) 1/10\nx(land, spell) 3/10\nx(spell, land) 3/10\nx(spell, spell) 3/10");
}

// Both steps must give the same value in every trial.
static void assert_same_draws(const char *body, const char *by_hand) {
    const char *yaml = "game: g.lua\ntrials: 200\nkeep: 200\n",
               *query = "SELECT value FROM trial_results ORDER BY trial";
    write_step_game("x = 'X'", body);
    run_yaml(yaml, "");
    const char *values = sql("%s", query);
    assert_true(sql_value("SELECT count(DISTINCT value) FROM trial_results") > 2);
    write_step_game("x = 'X'", by_hand);
    run_yaml(yaml, "");
    assert_string_equal(sql("%s", query), values);
}

TEST(each_call_draws_as_its_plain_lua_would) {
    assert_same_draws("t:add('x', #t:pick{ccc = 3, a = 1, bb = 2})", "t:add('x', t:pick{1, 2, 3})");
    assert_same_draws("t:add('x', t:pick{0.5, 1, 1.5})", "t:add('x', t:pick{1, 2, 3})");
    assert_same_draws("t:add('x', tonumber(table.concat(t:shuffle{1, 2, 2, 3, 4})))",
                      "local l = {1, 2, 2, 3, 4} for n = 5, 2, -1 do local k = t:roll(n) l[n], l[k] = l[k], l[n] end "
                      "t:add('x', tonumber(table.concat(l)))");
    assert_same_draws("local l = {1, 2, 1, 3} t:add('x', tonumber(t:take(l) .. table.concat(l)))",
                      "local l = {1, 2, 1, 3} t:add('x', tonumber(table.remove(l, t:roll(4)) .. table.concat(l)))");
}

TEST(roll_takes_dice_notation) {
    assert_string_equal(exact_x("t:add('x', t:roll('4d6kh3 + 2'))"), "x 18461/1296");
    assert_string_equal(exact_x("t:add('x', t:roll('2D20KL1') - t:roll('dF') + t:roll('6'))"), "x 527/40");
    assert_string_equal(exact_x("t:add('x', 1, math.type(t:roll('d2!')))"), "x(integer) 1");
    assert_same_draws("t:add('x', t:roll('2d6 - d4 + 1'))", "t:add('x', t:roll(6) + t:roll(6) - t:roll(4) + 1)");
    assert_step_fails("x = 'X'", "t:roll('2d6 + x')",
                      "g.lua:3: t:roll cannot read the text '2d6 + x', at character 7: ");
    assert_step_fails("x = 'X'", "t:roll('10001d6')", "10,000 dice");
    write_step_game("x = 'X'", "for _ = 1, 2000 do t:roll('10000d6') end");
    assert_ends(shell("oddsmith run e.yaml"), 1, "instructions");
}

TEST(a_shuffle_is_solved_by_the_orders_that_differ) {
    assert_string_equal(exact_x("t:add('x', 1, table.concat(t:shuffle{'a', 'b', 'a'}))"),
                        "x(aab) 1/3\nx(aba) 1/3\nx(baa) 1/3");
    assert_string_equal(exact_x("t:add('x', 1, math.type(t:shuffle{1, 1.0, 1}[1]))"), "x(float) 1/3\nx(integer) 2/3");
    assert_string_equal(exact_x("t:add('x', #t:shuffle{})"), "x 0");
    // The first of two aces in 40 cards comes at 41/3 on average.
    assert_string_equal(
        solve_step_game("x = 'X'",
                        "local deck = {} for at = 1, 40 do deck[at] = at % 20 == 0 and FROZEN end t:shuffle(deck)\n"
                        "for at = 1, 40 do if deck[at] then t:add('x', at) break end end",
                        "limits: {states: 780}"),
        "x 41/3");
}

TEST(a_hopeless_shuffle_is_declined_at_once) {
    write_step_game("x = 'X'", "local deck = {} for at = 1, 52 do deck[at] = at end t:add('x', t:shuffle(deck)[1])");
    write_file("e.yaml", "game: g.lua\ntrials: 10\nmethod: both\n");
    assert_ends(shell("oddsmith run e.yaml"), 0, "deal each card with t:take");
}

// Counts the lands among seven cards. The condition says which places of the deck hold one.
static const char *opening_hand(const char *is_land) {
    return text("local deck, lands = {}, 0 for at = 1, 60 do deck[at] = %s and 'land' or 'spell' end\n"
                "for _ = 1, 7 do lands = lands + (t:take(deck) == 'land' and 1 or 0) end t:add('x', lands)",
                is_land);
}

TEST(equal_neighbours_are_one_outcome_of_take) {
    assert_string_equal(solve_step_game("x = 'X'", opening_hand("at <= 24"), "limits: {states: 128}"), "x 14/5");
    write_step_game("x = 'X'", opening_hand("at % 2 == 0"));
    assert_ends(shell("oddsmith run e.yaml"), 0, "put equal cards side by side");
}

TEST(take_leaves_the_rest_in_order_by_both_methods) {
    assert_string_equal(exact_x("local list = {'a', 'a', 'b', 'a'} t:add('x', 1, t:take(list), table.concat(list))"),
                        "x(a, aab) 1/4\nx(a, aba) 1/2\nx(b, aaa) 1/4");
    assert_string_equal(exact_x("state.bag = state.bag or {1, 1, 1, 2} t:add('x', 1) return t:take(state.bag) == 2"),
                        "x 5/2");
}

TEST(a_bad_list_or_name_is_an_error_with_its_line) {
    const char *const steps[][2] = {
        {"t:shuffle(FROZEN)", "g.lua:3: t:shuffle changes its list, but this one is outside `state`"},
        {"t:take(FROZEN)", "g.lua:3: t:take changes its list"},
        {"t:take{}", "g.lua:3: the list is empty"},
        {"t:take()", "t:take needs a list, not nothing"},
        {"t:take({1, 2}, 2)", "take only a list"},
        {"t:shuffle{1, nil, 3}", "t:shuffle needs a list with no names or gaps"},
        {"t:take{1, nil, 3, top = 1}", "t:take needs a list with no names or gaps"},
        {"t:take{land = 24}", "t:take needs a list with no names or gaps"},
        {"t:pick{hit = 1, miss = 'no'}", "g.lua:3: the weight of 'miss' is the text 'no'"},
        {"t:pick{hit = 0}", "the weights are all zero"},
        {"t:draw{2, land = 1}", "or else all have names"},
        {"t:add('x', 1, '')", "g.lua:3: this item's name is empty"},
        {"t:add('x', 1, ('a'):rep(201))", "longer than the limit of 200 bytes"},
        {"t:add('x', 1, '\\255')", "is not UTF-8 text"},
        {"t:add('x', 1, 1.5)", "an item must be a whole number or text"},
        {"t:add('x', 1, -0x7a3c5e91d3f00000)", "is reserved, and cannot be an item"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(steps); at++) assert_step_fails("x = 'X'", steps[at][0], steps[at][1]);
}

TEST(long_lists_are_charged_to_the_budget) {
    write_step_game("x = 'X'", "local l = {} for at = 1, 1000 do l[at] = at end for _ = 1, 200 do t:shuffle(l) end");
    write_file("e.yaml", "game: g.lua\ntrials: 1\nlimits: {instructions: 100000}\n");
    assert_ends(shell("oddsmith run e.yaml"), 1, "limits: instructions");
}

enum { NAMES = 20000 };

static gpointer number_names(gpointer items) {
    for (int nth = 0; nth < NAMES; nth++) {
        char name[16];
        item_of_name(name, (size_t)g_snprintf(name, sizeof name, "card %d", nth), (int64_t *)items + nth);
    }
    return NULL;
}

TEST(threads_agree_on_the_item_of_each_name) {
    static int64_t own[NAMES], other[NAMES];
    GThread *thread = g_thread_new(NULL, number_names, other);
    number_names(own);
    g_thread_join(thread);
    assert_memory_equal(own, other, sizeof own);
    for (int nth = 0; nth < NAMES; nth++) assert_string_equal(item_name(own[nth]), text("card %d", nth));
}

TESTS(COMPILED_CASE(named_weights_give_the_name), COMPILED_CASE(each_call_draws_as_its_plain_lua_would),
      COMPILED_CASE(roll_takes_dice_notation), COMPILED_CASE(a_shuffle_is_solved_by_the_orders_that_differ),
      COMPILED_CASE(a_hopeless_shuffle_is_declined_at_once), COMPILED_CASE(equal_neighbours_are_one_outcome_of_take),
      COMPILED_CASE(take_leaves_the_rest_in_order_by_both_methods),
      COMPILED_CASE(a_bad_list_or_name_is_an_error_with_its_line), COMPILED_CASE(long_lists_are_charged_to_the_budget),
      COMPILED_CASE(threads_agree_on_the_item_of_each_name))
