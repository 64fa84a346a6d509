// Items that are names stay text in every output, and have one order however they were met.
#include "tests/support/harness.h"

#define ITEMS "SELECT item, item2 FROM e WHERE method = 'exact'"

static void run_odd_names(void) {
    write_file("g.lua", "local names = {'Zebra', '=1+1', 'Bär 熊', '007', 7, 10, 'a,\"b\"\\n\\27', \"it's\"}\n"
                        "return {metrics = {x = {help = 'Seen', item = 'card', item2 = 'place'}},\n"
                        "step = function(_, t) t:add('x', 1, names[t:roll(#names)], '-top') return true end}");
    run_yaml("game: g.lua\nmethod: both\ntrials: 1000\n", "");
}

TEST(sql_has_numbers_first_and_then_names_as_text) {
    run_odd_names();
    for (const char *const *method = (const char *const[]){"simulate", "exact", NULL}; *method; method++)
        assert_string_equal(sql("SELECT group_concat(quote(item), ' ') FROM e WHERE method = '%s'", *method),
                            "7 10 '007' '=1+1' 'Bär 熊' 'Zebra' 'a,\"b\"\n\x1b' 'it''s'");
}

TEST(csv_and_json_keep_names_apart_from_numbers_and_formulas) {
    run_odd_names();
    assert_string_equal(output_of("oddsmith query \"" ITEMS "\" --format csv"),
                        "item,item2\n7,'-top\n10,'-top\n\"007\",'-top\n'=1+1,'-top\nBär 熊,'-top\nZebra,'-top\n"
                        "\"a,\"\"b\"\"\n\x1b\",'-top\nit's,'-top\n");
    write_file("rows.json", output_of("oddsmith query \"" ITEMS "\" --format json"));
    assert_contains(read_file("rows.json"), "{\"item\": \"007\", \"item2\": \"-top\"}");
    g_autoptr(GString) json = g_string_new(read_file("rows.json"));
    g_string_replace(json, "'", "''", 0);
    assert_string_equal(sql("SELECT quote(value ->> 'item') FROM json_each('%s')", json->str),
                        sql("SELECT quote(item) FROM (" ITEMS ")"));
}

TEST(the_terminal_escapes_names_and_lines_them_up) {
    run_odd_names();
    const char *out = output_of("oddsmith run e.yaml");
    assert_lacks(out, "\x1b");
    assert_contains(out, "\n       Bär 熊  -top ");
    assert_contains(out, "\n  a,\"b\"\\n\\x1b  -top ");
}

TEST(rows_are_the_same_on_any_threads_and_shards) {
    write_file("g.lua",
               "return {params = {n = 1}, metrics = {x = {help = '', item = 'card'}, y = {help = '', item = 'card'}},\n"
               "step = function(_, t) t:add('x', t:roll(3), 'card ' .. t:roll(200 + t.params.n))\n"
               "t:observe('y', t:roll(6), t:pick{b = 1, a = 2, C = 3}) return true end}");
    const char *rows =
        run_yaml("game: g.lua\nsweep: {n: [1, 2]}\ncompare: {n: 1}\ndistribution: [x]\nkeep: 5\ntrials: 5000\n",
                 "--threads 1 --db one.db");
    assert_string_equal(output_of("oddsmith run e.yaml --threads 4 --format csv --db four.db"), rows);
    output_of("for i in 3 1 2; do oddsmith run e.yaml --shard $i/3 --db $i.db; done; oddsmith merge 2.db 3.db 1.db");
    const char *views = "for view in e differences trial_results summaries; do"
                        " oddsmith query \"SELECT * FROM $view\" --format csv --db $db | cut -d, -f3- || exit; done";
    assert_string_equal(output_of("db=results.db; %s", views), output_of("db=one.db; %s", views));
}

TESTS(CASE(sql_has_numbers_first_and_then_names_as_text), CASE(csv_and_json_keep_names_apart_from_numbers_and_formulas),
      CASE(the_terminal_escapes_names_and_lines_them_up), CASE(rows_are_the_same_on_any_threads_and_shards))
