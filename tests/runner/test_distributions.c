// The views `distributions` and `summaries`, and what the terminal shows of them.
#include "tests/support/harness.h"

#include <math.h>

#define SUMMARY "min, p5, p25, median, p75, p95, max"

static void write_game(const char *step) {
    write_file("g.lua", text("return {metrics = {x = {help = 'Points', item = 'card'}},\n"
                             "step = function(_, t) %s return true end}",
                             step));
}

TEST(two_dice_have_their_known_chances_and_spread) {
    run_yaml("game: dice\nparams: {roll: 2d6}\ndistribution: [total]\nmethod: exact\n", "");
    assert_string_equal(sql("SELECT experiment, run, label, params, method, metric, item, value, round(chance * 36, 9),"
                            " round(at_least * 36, 9), round(at_most * 36, 9) FROM distributions WHERE value = 9"),
                        "e|1||{\"roll\":\"2d6\"}|exact|total||9|4.0|10.0|30.0");
    assert_string_equal(sql("SELECT group_concat(value) FROM distributions"), "2,3,4,5,6,7,8,9,10,11,12");
    assert_string_equal(sql("SELECT metric, " SUMMARY " FROM summaries"), "total|2|3|5|7|9|11|12");
    assert_near(sql_value("SELECT mean FROM summaries"), 7, 1e-14);
    assert_near(sql_value("SELECT sd FROM summaries"), sqrt(35.0 / 6), 1e-14);
    assert_string_equal(sql("SELECT group_concat(name) FROM pragma_table_info('distributions')"),
                        "experiment,run,label,params,method,metric,item,value,chance,at_least,at_most");
    assert_string_equal(sql("SELECT group_concat(name) FROM pragma_table_info('summaries')"),
                        "experiment,run,label,params,method,metric,item,mean,sd,min,p5,p25,median,p75,p95,max");
}

// The chances of a die with 20, 40, ... sides add up to each percentile exactly, but not in floating point.
TEST(a_percentile_is_the_smallest_value_that_reaches_it) {
    write_file("g.lua", "return {params = {n = 1}, metrics = {x = ''},\n"
                        "step = function(_, t) t:add('x', t:roll(t.params.n)) return true end}");
    run_yaml("game: g.lua\nsweep: {n: 1..120}\ndistribution: [x]\nmethod: exact\n", "");
    assert_string_equal(sql("SELECT count(*) FROM (SELECT *, params ->> 'n' AS n FROM summaries) WHERE (" SUMMARY ") ="
                            " (1, (n + 19) / 20, (n + 3) / 4, (n + 1) / 2, (3 * n + 3) / 4, (19 * n + 19) / 20, n)"
                            " AND abs(sd - sqrt((n * n - 1) / 12.0)) < 1e-12"),
                        "120");
    assert_string_equal(sql("SELECT sum(at_least = 1), sum(at_most = 1) FROM distributions"), "120|120");
    run_yaml("game: dice\nparams: {roll: d100000}\ndistribution: [total]\nmethod: exact\n", "");
    assert_string_equal(sql("SELECT " SUMMARY " FROM summaries"), "1|5000|25000|50000|75000|95000|100000");
    assert_string_equal(sql("SELECT sum(at_least = 0.95), sum(at_most = 0.95) FROM distributions"), "1|1");
}

TEST(a_simulated_summary_is_that_of_the_trials) {
    write_game("t:add('x', t:roll(9) - 4, 'Bear') t:add('x', t:roll(3) // 3 * 1000000000, 2) t:add('x', 5, 'Ant')");
    run_yaml("game: g.lua\ntrials: 200\nkeep: 200\ndistribution: [x]\n", "");
    assert_string_equal(sql("SELECT group_concat(item) FROM summaries"), "2,Ant,Bear");
    assert_string_equal(sql("SELECT mean, sd FROM summaries WHERE item = 'Ant'"), "5.0|0.0");
    const char *bear = "(SELECT value FROM trial_results WHERE item = 'Bear' ORDER BY value)";
    const char *seen = sql("SELECT group_concat(CAST(value AS INT), '|') FROM (SELECT value, row_number() OVER () AS n"
                           " FROM %s) WHERE n IN (1, 10, 50, 100, 150, 190, 200)",
                           bear);
    assert_string_equal(sql("SELECT " SUMMARY " FROM summaries WHERE item = 'Bear'"), seen);
    assert_near(sql_value("SELECT mean FROM summaries WHERE item = 'Bear'"),
                sql_value("SELECT avg(value) FROM %s", bear), 1e-12);
    assert_near(sql_value("SELECT sd * sd FROM summaries WHERE item = 'Bear'"),
                sql_value("SELECT avg(value * value) - avg(value) * avg(value) FROM %s", bear), 1e-12);
}

TEST(a_small_tail_keeps_its_digits) {
    run_yaml("game: dice\nparams: {roll: 40d6}\ndistribution: [total]\nmethod: exact\n", "");
    assert_near(sql_value("SELECT at_least FROM distributions WHERE value = 239") * pow(6, 40), 41, 1e-10);
    assert_near(sql_value("SELECT at_most FROM distributions WHERE value = 41") * pow(6, 40), 41, 1e-10);
}

TEST(the_views_hold_the_latest_finished_runs) {
    const char *yaml = "game: dice\ndistribution: [total]\nmethod: both\ntrials: 100\n";
    run_yaml(yaml, "--set roll=d4");
    run_yaml(yaml, "--set roll=d2");
    output_of("oddsmith run e.yaml --set roll=d8 --shard 1/2");
    assert_string_equal(sql("SELECT run, method, max FROM summaries"), "2|simulate|2\n2|exact|2");
    assert_string_equal(sql("SELECT count(*) FROM distributions"), "4");
}

// With single spaces, so that a test need not count the padding.
static const char *shown(const char *yaml) {
    write_file("e.yaml", yaml);
    return output_of("set -o pipefail; oddsmith run e.yaml | tr -s ' '");
}

TEST(the_terminal_charts_a_distribution) {
    const char *out = shown("game: dice\nparams: {roll: 2d6}\ndistribution: [total]\nmethod: exact\n");
    assert_contains(out, " mean sd 5% 25% median 75% 95%\n 7 2.415 3 5 7 9 11\n");
    assert_contains(out, " total exact at least\n 2 0.02777778 = 1/36 100% ████\n");
    assert_contains(out, " 10 0.08333333 = 1/12 16.67% ████████████\n");
}

TEST(a_long_chart_has_groups_and_tails) {
    assert_contains(shown("game: dice\nparams: {roll: d100}\ndistribution: [total]\nmethod: exact\n"),
                    " up to 4 0.04 100% ███████████████████▎\n 5 to 9 0.05 96.00% █");
    write_file("g.lua", "return {metrics = {x = ''}, step = function(_, t) t:add('x', -1) return t:chance(1, 2) end}");
    const char *out = shown("game: g.lua\ndistribution: [x]\nmethod: both\ntrials: 100\n");
    assert_contains(out, " -2 1.414 -5 -3 -2 -1 -1 exact\n");
    assert_contains(out, " x simulated exact at least\n up to -10 0.001953 100% ▏\n -9 ");
}

TEST(many_distributions_share_a_table) {
    const char *out = shown("game: dice\nsweep: {roll: [d2, d4, 2d2, '3']}\ndistribution: [total]\nmethod: exact\n");
    assert_contains(out, " roll at least 2 ≥ 3 ≥ 4 chart of 1 to 4\n"
                         " d2 50.00% 0% 0% ██\n"
                         " d4 75.00% 50.00% 25.00% ████\n"
                         " 2d2 100% 75.00% 25.00% ▄█▄\n"
                         " 3 100% 100% 0% █\n");
}

TEST(the_terminal_and_the_view_agree_on_percentiles) {
    write_file("g.lua", "return {params = {n = 1}, metrics = {x = ''},\n"
                        "step = function(_, t) t:add('x', t:roll(t.params.n)) return true end}");
    for (const char *const *method = (const char *const[]){"exact", "simulate", NULL}; *method; method++) {
        const char *out = shown(text("game: g.lua\nsweep: {n: 6..60}\ndistribution: [x]\nmetrics: [x.distribution]\n"
                                     "method: %s\ntrials: 100\n",
                                     *method));
        assert_contains(out, sql("SELECT printf(' %%d %%.4g %%.4g %%d %%d %%d %%d %%d', params ->> 'n',"
                                 " mean + 1e-9, sd, p5, p25, median, p75, p95) FROM summaries"));
    }
}

TEST(an_item_that_only_the_solver_found_is_shown_too) {
    write_game("t:add('x', t:roll(2), 'Bear') if t:chance(1, 1000000) then t:add('x', 3, 'Ant') end");
    const char *out = shown("game: g.lua\ndistribution: [x]\nmethod: both\ntrials: 100\n");
    assert_contains(out, " card = Ant\n x exact at least\n 0 ");
    assert_contains(out, " card = Bear\n x simulated exact at least\n 1 ");
}

TESTS(CASE(two_dice_have_their_known_chances_and_spread), CASE(a_percentile_is_the_smallest_value_that_reaches_it),
      CASE(a_simulated_summary_is_that_of_the_trials), CASE(a_small_tail_keeps_its_digits),
      CASE(the_views_hold_the_latest_finished_runs), CASE(the_terminal_charts_a_distribution),
      CASE(a_long_chart_has_groups_and_tails), CASE(many_distributions_share_a_table),
      CASE(the_terminal_and_the_view_agree_on_percentiles), CASE(an_item_that_only_the_solver_found_is_shown_too))
