// `find`: the race among a sweep's points, and the view `found`.
#include "tests/support/harness.h"

// The chance of a hit is `top` at x = peak, and falls away by `slope` for each step. With `apart`, each point skips its
// own number of draws, so that sharing deals is no help.
static void write_hill(void) {
    write_file("hill.lua", "return {params = {x = 0, peak = 3, top = 0.6, slope = 0.02, apart = false},\n"
                           "  metrics = {hit = {chance = true}, seen = {}, damage = {}},\n"
                           "  step = function(_, t)\n"
                           "    local p = t.params\n"
                           "    for _ = 1, p.apart and p.x or 0 do t:roll(2) end\n"
                           "    if t:chance(p.top - p.slope * math.abs(p.x - p.peak)) then t:add('hit', 1) end\n"
                           "    if p.x > 1 then t:add('seen', p.x, 'Dragon') t:observe('damage', p.x + t:roll(2)) end\n"
                           "    return true\n"
                           "  end}\n");
}

#define HILL "game: hill.lua\nsweep: {x: 1..8}\ntrials: 4000\n"
#define HIGHEST "find: {metric: hit, aim: max}\n"
#define FOUND "SELECT params, rank, tied, value, ci_low, ci_high, trials FROM found"

TEST(exact_points_are_simply_ranked) {
    write_hill();
    run_yaml(HILL HIGHEST "method: exact\n", "");
    assert_string_equal(
        sql("SELECT params ->> 'x', tied, round(value, 9), value = ci_low, trials IS NULL FROM found WHERE rank < 4"),
        "3|1|0.6|1|1\n2|0|0.58|1|1\n4|0|0.58|1|1");
    run_yaml(HILL "find: {metric: hit, aim: 0.58}\nmethod: exact\n", "");
    assert_string_equal(sql("SELECT params ->> 'x' FROM found WHERE tied"), "2\n4");
    assert_contains(output_of("oddsmith run e.yaml"),
                    "\n\nfound: The best point is x=2. It brings hit nearest to 0.58");
    const char *whole = sql(FOUND);
    output_of("rm results.db; oddsmith run e.yaml --shard 1/2 && oddsmith run e.yaml --shard 2/2 && oddsmith merge");
    assert_string_equal(sql(FOUND), whole);
}

TEST(without_an_item_the_farthest_one_counts) {
    run_yaml("game: concentration\nparams: {players: 3}\nsweep: {ranks: 3..8}\nmethod: exact\nfind: {metric: win, aim: "
             "1/3}\n",
             "");
    const char *fairest =
        sql("SELECT ranks FROM e WHERE metric = 'win' GROUP BY ranks ORDER BY max(abs(value - 1 / 3.0)) LIMIT 1");
    assert_string_equal(sql("SELECT params ->> 'ranks' FROM found WHERE rank = 1"), fairest);
    output_of("oddsmith run e.yaml --method simulate --trials 200000");
    assert_string_equal(sql("SELECT tied FROM found WHERE params ->> 'ranks' = %s", fairest), "1");
    assert_true(sql_value("SELECT sum(tied) FROM found") < 4);
}

TEST(the_winner_is_measured_on_fresh_trials_and_the_others_keep_theirs) {
    write_hill();
    run_yaml(HILL HIGHEST "method: both\n", "");
    assert_string_equal(sql("SELECT params ->> 'x', tied FROM found WHERE rank = 1"), "3|1");
    assert_string_equal(sql("SELECT count(*) FROM found JOIN results USING (params, value, ci_low, ci_high, trials) "
                            "WHERE metric = 'hit'"),
                        "8");
    double fresh = sql_value("SELECT trials FROM found WHERE rank = 1"),
           hits = sql_value("SELECT value * trials FROM found WHERE rank = 1"),
           few = sql_value("SELECT trials FROM found WHERE rank = 8"),
           last = sql_value("SELECT value FROM found WHERE rank = 8");
    assert_true(fresh >= 2000 && fresh < 4000 && few < 2000);
    const char *plain = "SELECT value * trials FROM e WHERE metric = 'hit' AND x = 3";
    run_yaml(HILL, text("--trials %g", few));
    assert_near(sql_value("SELECT value FROM e WHERE metric = 'hit' AND x = 8"), last, 0);
    run_yaml(HILL, "");
    double all = sql_value("%s", plain);
    run_yaml(HILL, text("--trials %g", 4000 - fresh));
    assert_near(all - sql_value("%s", plain), hits, 1e-6);
}

TEST(the_rows_depend_on_neither_threads_nor_what_the_store_held) {
    write_hill();
    const char *rows = run_yaml(HILL HIGHEST, "--threads 1"), *found = sql(FOUND);
    assert_lacks(shell("oddsmith run e.yaml").err, "played");
    // What an interruption leaves: some of the spans, and no rows.
    sql("PRAGMA foreign_keys = ON; DELETE FROM _spans WHERE (first + last) %% 3 = 0;"
        " DELETE FROM _point_sheets; DELETE FROM _rows; DELETE FROM _sheets");
    assert_contains(shell("oddsmith run e.yaml").err, "from the store, and played");
    assert_string_equal(sql(FOUND), found);
    assert_lacks(shell("rm results.db; oddsmith run e.yaml --threads 3").err, "reused");
    assert_string_equal(run_yaml(HILL HIGHEST, ""), rows);
    assert_string_equal(sql(FOUND), found);
}

TEST(a_thousand_points_take_under_a_tenth_of_the_trials) {
    write_hill();
    int points = EFFORT(1000, 300);
    run_yaml(text("game: hill.lua\nsweep: {x: 1..%d}\nparams: {peak: 220, top: 0.9, slope: 0.001}\nmetrics: "
                  "[hit]\ntrials: 4000\n" HIGHEST,
                  points),
             "");
    assert_true(sql_value("SELECT sum(last - first) FROM _spans") < points * 4000 / 10.0);
    assert_string_equal(sql("SELECT tied FROM found WHERE params ->> 'x' = 220"), "1");
    assert_true(sql_value("SELECT sum(tied) FROM found") < 150);
}

// The points are close, so that the race often picks another than the best, and its own values would flatter that one.
TEST(the_best_point_is_first_or_tied_and_the_winners_interval_covers_its_value) {
    enum { SEEDS = EFFORT(200, 10) };
    write_hill();
    output_of("for seed in $(seq %d); do echo \"{game: hill.lua, sweep: {x: 1..6}, params: {apart: true, slope: 0.01}, "
              "metrics: [hit],"
              " trials: 250, seed: $seed, find: {metric: hit, aim: max}}\" >s$seed.yaml; done; "
              "ODDSMITH_CC=none oddsmith run s*.yaml --quiet --threads 1",
              SEEDS);
    assert_true(sql_value("SELECT avg(tied) FROM found WHERE params ->> 'x' = 3") >= EFFORT(0.95, 0.7));
    assert_true(
        sql_value(
            "SELECT avg(0.6 - 0.01 * abs(params ->> 'x' - 3) BETWEEN ci_low AND ci_high) FROM found WHERE rank = 1") >=
        EFFORT(0.92, 0.7));
}

TEST(a_rare_prize_within_a_declared_range_is_waited_for) {
    write_file("g.lua", "return {params = {gamble = false}, metrics = {prize = {min = 0, max = 3000}},\n"
                        "  step = function(_, t) t:add('prize', not t.params.gamble and 1 or t:chance(0.001) and 3000 "
                        "or 0) return true end}\n");
    for (int seed = 1; seed <= 3; seed++) {
        run_yaml("game: g.lua\nsweep: {gamble: [false, true]}\ntrials: 16000\nfind: {metric: prize, aim: max}\n",
                 text("--seed %d", seed));
        assert_string_equal(sql("SELECT tied FROM found WHERE params ->> 'gamble'"), "1");
    }
}

TEST(an_item_that_is_not_added_to_is_zero_and_one_that_is_not_observed_has_no_rank) {
    write_hill();
    for (const char *const *method = (const char *const[]){"--method simulate", "--method exact", NULL}; *method;
         method++) {
        run_yaml(HILL "find: {metric: seen, item: Dragon, aim: min}\n", *method);
        assert_string_equal(sql("SELECT params ->> 'x', value FROM found WHERE tied"), "1|0.0");
        run_yaml(HILL "find: {metric: damage, aim: min}\n", *method);
        assert_string_equal(sql("SELECT count(*), min(rank), params ->> 'x' FROM found"), "7|1|2");
    }
}

TEST(the_default_report_leads_with_the_answer) {
    write_hill();
    run_yaml(HILL HIGHEST, "");
    output_of("oddsmith report");
    assert_contains(read_file("reports/e.md"), " each point\n\n## The best point is x=3\n\nIt has the highest hit, ");
    assert_contains(read_file("reports/index.md"), "The best point is x=3");
    run_yaml(HILL "find: {metric: hit, aim: 1}\nmethod: exact\n", "");
    output_of("oddsmith report");
    assert_contains(read_file("reports/e.md"), "## No point reaches the aim; the nearest is x=3\n");
    assert_contains(strstr(read_file("reports/e.md"), "\n| 1 | 3 | "), " | best |\n| 2 | ");
}

TEST(an_item_is_named_in_words) {
    write_file("g.lua", "return {players = 2, params = {x = 0}, step = function(_, t)\n"
                        "  t:win(t:chance(t.params.x, 4) and 1 or 2) return true end}");
    write_file("e.yaml", "game: g.lua\nsweep: {x: 1..3}\nmethod: exact\nfind: {metric: win, item: 2, aim: max}\n");
    assert_contains(output_of("oddsmith run e.yaml"), "It has the highest win (seat 2), 0.75");
    output_of("oddsmith report && ! grep -r 'win(2)' reports");
    assert_contains(read_file("reports/e-1.svg"), ">Share of the games won (seat 2)<");
}

TEST(a_script_that_fails_ends_the_race) {
    write_hill();
    write_file("e.yaml", HILL HIGHEST "params: {slope: 0.2}\n");
    assert_ends(shell("oddsmith run e.yaml"), 1, "hill.lua:6");
    assert_string_equal(sql("SELECT status, (SELECT count(*) FROM found) FROM runs"), "failed|0");
}

TEST(mistakes_get_their_place_and_cause) {
    write_hill();
#define SEATS "game: concentration\nsweep: {players: 2..3}\n"
    const char *const mistakes[][2] = {
        {"game: hill.lua\n" HIGHEST, "e.yaml:2:7: `find` needs a `sweep` or `cases`"},
        {HILL "find: {metric: hti, aim: max}\n", "e.yaml:4:16: unknown metric 'hti'; did you mean 'hit'?"},
        {HILL "find: {metric: hit}\n", "find needs an `aim`"},
        {HILL "find: {metric: hit, aim: most}\n", "e.yaml:4:26: aim is max, min, or a number"},
        {SEATS "find: {metric: win, aim: 50}\n", "the aim must be from 0 to 1"},
        {SEATS "find: {metric: win, aim: max}\n",
         "e.yaml:3:7: win has items, so `item` must say which one to make highest"},
        {SEATS "find: {metric: win, item: 3, aim: max}\n", "e.yaml:3:27: there is no win(3) at players=2"},
        {SEATS "find: {metric: turns, item: 1, aim: min}\n", "this metric has no item"},
        {HILL HIGHEST "precision: {metric: hit, half_width: 0.1}\n", "cannot be combined with `precision`"},
        {HILL HIGHEST "compare: {x: 1}\n", "cannot be combined with `compare`"},
        {HILL HIGHEST "keep: 1\n", "cannot be combined with `keep`"},
        {SEATS "tournament: [perfect, random]\nfind: {metric: turns, aim: min}\n",
         "cannot be combined with `tournament`"},
        {SEATS "trials: 1\nfind: {metric: turns, aim: min}\n", "at least 2 trials"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(mistakes); at++) assert_refused(mistakes[at][0], mistakes[at][1]);
    write_file("e.yaml", HILL HIGHEST);
    assert_ends(shell("oddsmith run e.yaml --shard 1/2"), 2, "e.yaml:4:7: `find` cannot be run in shards");

    // A script's items are known only once it is played.
    for (const char *const *method = (const char *const[]){"simulate", "exact", NULL}; *method; method++) {
        write_file("e.yaml", HILL "find: {metric: seen, item: Dargon, aim: max}\n");
        assert_ends(shell("oddsmith run e.yaml --method %s", *method), 2,
                    "e.yaml:4:28: no point has seen(Dargon), so `find` cannot rank them; did you mean 'Dragon'?");
        write_file("e.yaml", HILL "find: {metric: seen, aim: max}\n");
        assert_ends(shell("oddsmith run e.yaml --method %s", *method), 2, "e.yaml:4:7: seen has items");
    }
}

TESTS(CASE(exact_points_are_simply_ranked), CASE(without_an_item_the_farthest_one_counts),
      CASE(the_winner_is_measured_on_fresh_trials_and_the_others_keep_theirs),
      CASE(the_rows_depend_on_neither_threads_nor_what_the_store_held),
      CASE(a_thousand_points_take_under_a_tenth_of_the_trials),
      CASE(the_best_point_is_first_or_tied_and_the_winners_interval_covers_its_value),
      CASE(a_rare_prize_within_a_declared_range_is_waited_for),
      CASE(an_item_that_is_not_added_to_is_zero_and_one_that_is_not_observed_has_no_rank),
      CASE(the_default_report_leads_with_the_answer), CASE(an_item_is_named_in_words),
      CASE(a_script_that_fails_ends_the_race), CASE(mistakes_get_their_place_and_cause))
