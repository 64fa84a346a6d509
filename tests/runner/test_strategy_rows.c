// Decisions whose values differ have rows of their own in `strategies`.
#include "tests/support/harness.h"

static void list_game(const char *fields, const char *body) {
    write_file("g.lua", text("return {players = 1, metrics = {pts = {aim = 'max'}}, %s\n"
                             "step = function(_, t)\n%s\nreturn true end}",
                             fields, body));
    run_yaml("game: g.lua\nparams: {seats: optimal}\nmethod: exact\nstrategy: true", "");
    assert_string_equal(sql("SELECT count(*) FROM (SELECT 1 FROM strategies GROUP BY view, history, action "
                            "HAVING count(*) > 1)"),
                        "0");
}

// In each round a coin of 1 or 2 may be thrown once more, or else until it is kept, for a quarter of a point each time.
static const char *rounds(int count, bool loops) {
    return text("for round = 1, %d do local d = t:roll(2)\n"
                "%s t:ask(1, {'keep', 'reroll'}, {die = d}) == 'reroll' %s d = t:roll(2) end\n"
                "t:add('pts', d) end",
                count, loops ? "while" : "if", loops ? "do t:add('pts', -0.25)" : "then");
}

// The values of keeping a 2, each with how often a game comes there.
static const char *values_of_a_two(void) {
    return sql("SELECT round(value, 9), round(sum(reached), 9) FROM strategies WHERE action = 'keep' AND "
               "view ->> 'die' = 2 AND history NOT NULL GROUP BY 1 ORDER BY 1 LIMIT 3");
}

TEST(each_round_has_its_own_rows) {
    list_game("", rounds(3, false));
    assert_string_equal(values_of_a_two(), "2.0|0.5\n3.75|0.5\n5.5|0.5");
    assert_string_equal(sql("SELECT DISTINCT json_array_length(history) FROM strategies WHERE value = 2"), "2");
    assert_string_equal(sql("SELECT DISTINCT view, action FROM strategies WHERE chance = 1 ORDER BY 1"),
                        "{\"die\":1}|reroll\n{\"die\":2}|keep");
}

TEST(positions_tell_rounds_apart_in_a_game_that_is_open_or_long_or_loops) {
    for (int nth = 0; nth < 3; nth++) {
        int count = nth == 1 ? 30 : 3;
        list_game(nth == 0 ? "open = true," : "", rounds(count, nth == 2));
        assert_string_equal(values_of_a_two(), nth == 2 ? "2.0|1.0\n3.75|1.0\n5.5|1.0" : "2.0|0.5\n3.75|0.5\n5.5|0.5");
        assert_near(sql_value("SELECT count(*) FROM strategies"), 4 * count, 0);
        assert_near(sql_value("SELECT count(DISTINCT history ->> '$.locals.round') FROM strategies"), count, 0);
    }
}

TEST(positions_that_differ_only_in_their_line_are_told_apart) {
    list_game("open = true,", "t:add('pts', t:ask(1, {0, 1}))\nt:add('pts', t:ask(1, {0, 1}))");
    assert_string_equal(sql("SELECT history -> 'lines', value FROM strategies WHERE chance = 1"), "[3]|2.0\n[4]|1.0");
}

TEST(a_value_is_a_mean_over_what_is_hidden_and_needs_no_history_for_that) {
    list_game("", "t:show{noise = t:roll(2)} local stake = t:roll(3) t:add('pts', stake * t:ask(1, {0, 1}))");
    assert_string_equal(sql("SELECT history, action, round(value, 9) FROM strategies"), "|0|0.0\n|1|2.0");
}

TEST(a_view_that_labels_many_actions_is_stored_once) {
    list_game("", "local legal, labels = {}, {} for n = 1, 1000 do legal[n], labels[n] = n, 'bid ' .. n end\n"
                  "t:add('pts', t:ask(1, legal, {labels = labels, die = t:roll(2)}))");
    assert_string_equal(sql("SELECT view ->> 'die', count(*) FROM strategies "
                            "WHERE view ->> format('$.labels[%%d]', action - 1) = format('bid %%d', value) GROUP BY 1"),
                        "1|1000\n2|1000");
    assert_true(sql_value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") < 1e6);
}

TEST(actions_are_stored_as_the_numbers_and_the_names_that_they_are) {
    list_game("open = true,",
              "t:add('pts', #t:ask(1, {'7', 'say \"b\\\\\\n', 'é'}, {['a b'] = 'x\"', a = {[0] = 1}}))\n"
              "t:add('pts', t:ask(1, {-3, 0}))");
    assert_string_equal(sql("SELECT quote(action) FROM strategies"), "'7'\n'say \"b\\\n'\n'é'\n-3\n0");
    assert_string_equal(sql("SELECT view FROM strategies LIMIT 1"), "{\"a b\":\"x\\\"\",\"a\":{\"0\":1}}");
}

TESTS(CASE(actions_are_stored_as_the_numbers_and_the_names_that_they_are),
      CASE(a_view_that_labels_many_actions_is_stored_once), CASE(each_round_has_its_own_rows),
      CASE(positions_tell_rounds_apart_in_a_game_that_is_open_or_long_or_loops),
      CASE(positions_that_differ_only_in_their_line_are_told_apart),
      CASE(a_value_is_a_mean_over_what_is_hidden_and_needs_no_history_for_that))
