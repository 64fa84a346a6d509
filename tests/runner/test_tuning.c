// `find` with `across`, `goals` and `budget`. bench/balancing measures its search at full size.
#include "games/core/stream.h"
#include "runner/run/climb.h"
#include "tests/support/harness.h"

// `hit` is highest at x = 2 * players. `size` is about x + y.
static void write_game(void) {
    write_file("g.lua",
               "return {params = {players = 2, x = 0, y = 0}, metrics = {hit = {chance = true}, size = 'Size'},\n"
               "  step = function(_, t)\n"
               "    local p = t.params\n"
               "    if t:chance(math.max(90 - 10 * math.abs(p.x - 2 * p.players), 0), 100) then t:add('hit', 1) end\n"
               "    t:add('size', p.x + p.y + t:roll(3) - 2)\n"
               "    t:win(t:chance(p.y, 100) and 1 or t:roll(p.players))\n"
               "    return true\n"
               "  end}\n");
}

#define FOUND "SELECT params, rank, tied, value, ci_low, ci_high, trials FROM found"

static double trials_played(void) { return sql_value("SELECT sum(last - first) FROM _spans"); }

TEST(across_judges_a_setting_by_its_worst_result) {
    write_game();
    const char *file = "game: g.lua\nsweep: {players: 2..4, x: 3..9}\ntrials: 4000\n"
                       "find: {metric: hit, aim: max, across: players}\n";
    run_yaml(file, "--method exact");
    assert_string_equal(
        sql("SELECT params ->> 'x', params ->> 'players', round(value, 9), tied FROM found WHERE rank < 4"),
        "6|2|0.7|1\n5|4|0.6|0\n7|2|0.6|0");
    assert_contains(output_of("oddsmith run e.yaml"), "found: The best setting is x=6.");
    assert_string_equal(sql("SELECT count(*), sum(tied) FROM found"), "7|1");
    assert_string_equal(
        sql("SELECT count(*), count(DISTINCT trials), min(trials) >= 2000 FROM e WHERE x = 6 AND metric = 'hit'"),
        "3|1|1");
    assert_contains(output_of("oddsmith replay e.yaml --set x=6 --set players=3"), "Trial 1");
    run_yaml("game: g.lua\ncases: {two: {players: 2}, four: {players: 4}}\nsweep: {y: [20, 0, 10]}\nmethod: exact\n"
             "find: {metric: win, aim: fair, across: label}\n",
             "");
    assert_string_equal(sql("SELECT params ->> 'y', iif(rank > 1, label, '') FROM found"), "0|\n10|four\n20|four");
}

TEST(goals_are_weighed_by_their_worst_miss) {
    write_game();
    const char *head = "game: g.lua\nsweep: {x: 1..8}\ntrials: 20000\n"
                       "find: {goals: [{metric: hit, aim: 0.9, within: 0.1}, {metric: size, aim: 8, within: ",
               *tail = "}]}\n";
    run_yaml(text("%s1%s", head, tail), "--method exact");
    assert_string_equal(sql("SELECT params ->> 'x', round(value, 9) FROM found WHERE rank < 3"), "6|2.0\n5|3.0");
    assert_contains(output_of("oddsmith run e.yaml"),
                    "found: No point meets every goal; the nearest is x=6. It misses both goals: hit is 0.");
    assert_near(sql_value("SELECT value FROM found WHERE rank = 1"), 2, 0.15);
    assert_true(sql_value("SELECT ci_low < value AND value < ci_high FROM found WHERE rank = 1"));
    write_file("e.yaml", text("%s10%s", head, tail));
    assert_contains(output_of("oddsmith run e.yaml"), "found: The best point is x=4. It meets both goals");
}

TEST(a_race_keeps_within_its_budget) {
    write_game();
    run_yaml("game: g.lua\nsweep: {x: [3, 4], y: 0..5, players: 2..3}\nfind: {metric: hit, aim: max, across: players, "
             "budget: 20000}\n",
             "");
    assert_in_range(trials_played(), 8000, 20000);
    assert_string_equal(sql("SELECT params ->> 'x' FROM found WHERE rank = 1"), "4");
    assert_string_equal(sql("SELECT count(*) FROM found WHERE params ->> 'x' = 4 AND tied"), "6");
}

static void write_hill(const char *sweep, const char *budget) {
    write_file("e.yaml", text("game: %s\nparams: {top: 2917364, shape: peak, e: 3, f: 6, g: 4}\nsweep: {%s}\n"
                              "find: {metric: hit, aim: max, budget: %s}\n",
                              project_file("bench/games/hill.lua"), sweep, budget));
}

TEST(a_search_repeats_resumes_and_measures_its_winner_afresh) {
    write_hill("a: 1..9, b: [9, 1, 8, 2, 7, 3, 6, 4, 5], c: 1..9, d: 1..9", "1e5");
    assert_contains(output_of("oddsmith check e.yaml"), "6,561 points, searched within 100,000 trials");
    assert_contains(output_of("oddsmith run e.yaml --threads 1"), "found: The best point found is a=");
    assert_in_range(trials_played(), 60000, 100000);
    assert_true(sql_value("SELECT max(abs(a - 2), abs(b - 9), abs(c - 1), abs(d - 7)) <= 1 FROM e LIMIT 1"));
    assert_true(sql_value("SELECT (SELECT value FROM e LIMIT 1) = value AND trials >= 5000 FROM found WHERE rank = 1"));
    assert_string_equal(sql("SELECT count(*) FROM _spans AS a JOIN _spans AS b USING (work) WHERE a.first < b.first "
                            "AND b.first < a.last"),
                        "0");
    const char *whole = sql(FOUND);
    Result again = shell("oddsmith run e.yaml");
    assert_ends(again, 0, "trials from the store\n");
    sql("DELETE FROM _spans WHERE rowid %% 3 = 0");
    assert_ends(shell("oddsmith run e.yaml --threads 3"), 0, "from the store, and played");
    assert_string_equal(sql(FOUND), whole);
    output_of("rm results.db; ODDSMITH_CC=none oddsmith run e.yaml --threads 2; oddsmith report");
    assert_string_equal(sql(FOUND), whole);
}

TEST(any_case_of_a_search_can_be_replayed) {
    output_of("(echo 'game: dice_lottery'; echo 'find: {metric: throws_used, aim: min, budget: 1e5}'; echo cases:;"
              " for n in $(seq 400); do echo \"  c$n: {people: $n}\"; done) >e.yaml");
    assert_contains(output_of("oddsmith check e.yaml"), "searched");
    assert_contains(output_of("oddsmith replay e.yaml --case c7"), " × 7 + ");
    assert_contains(output_of("oddsmith replay e.yaml --case c399"), " × 399 + ");
}

TEST(the_largest_sweep_is_never_listed) {
    write_file("far.lua",
               "return {params = {a = 0, b = 0, c = 0, kind = {default = 'x', choices = {'x', 'y', 'z', 'w'}}},\n"
               "  metrics = {miss = 'Distance'}, step = function(_, t) local p = t.params\n"
               "    t:add('miss', math.abs(p.a - 20000) + math.abs(p.b - 70000) + math.abs(p.c - 500) + (p.kind == 'z' "
               "and 0 or 9000))\n"
               "    return true end}\n");
    const char *head = "game: far.lua\nsweep: {a: 1..100000, b: 1..100000, c: 1..",
               *tail = ", kind: [x, y, z, w]}\ntrials: 10\n"
                       "find: {metric: miss, aim: min, budget: 5e5}\n";
    assert_refused(text("%s25001%s", head, tail), "more than the limit of 1e15 points");
    run_yaml(text("%s25000%s", head, tail), "");
    assert_true(sql_value("SELECT value FROM found WHERE rank = 1") < 2000);
}

// Only points near the top, which no sample of the sweep has, show a seat what it must not see.
TEST(points_that_a_search_makes_are_checked) {
    write_file("g.lua", "local function off(p) return math.abs(p.a - 700) + math.abs(p.b - 300) end\n"
                        "return {players = 1, params = {a = 0, b = 0}, metrics = {off = 'Distance'},\n"
                        "  imagine = function(s, _, t) if off(t.params) > 50 then s.secret = t:roll(2) end end,\n"
                        "  step = function(s, t)\n"
                        "    if not s.secret then s.secret = t:roll(2) return end\n"
                        "    if t:ask(1, {1, 2}) == s.secret then t:win(1) end\n"
                        "    t:add('off', off(t.params))\n"
                        "    return true\n"
                        "  end}\n");
    write_file("e.yaml", "game: g.lua\nparams: {seats: search, search.playouts: 2}\nsweep: {a: 1..1000, b: 1..1000}\n"
                         "trials: 2\nfind: {metric: off, aim: min, budget: 3e4}\n");
    assert_ends(shell("oddsmith run e.yaml"), 2, "state.secret");
    assert_true(trials_played() > 0);
}

// Seven numbers of nine values, with the noise of a chance in 3,500,000 trials. The second hill is a narrow ridge.
TEST(the_climb_comes_within_a_step_of_the_top) {
    enum { SIDES = 7, DRAWS = 80, SEEDS = 20 };
    GridSide sides[SIDES];
    for (int side = 0; side < SIDES; side++) sides[side] = (GridSide){9, true};
    for (int is_ridge = 0; is_ridge < 2; is_ridge++) {
        int near = 0;
        for (uint64_t seed = 1; seed <= SEEDS; seed++) {
            g_autoptr(Arena) arena = arena_new();
            Stream stream = stream_open(seed, 0, 0);
            int top[SIDES], guess[SIDES], worst = 0;
            for (int side = 0; side < SIDES; side++) top[side] = (int)stream_below(&stream, 9);
            Climb *climb = climb_new(arena, sides, SIDES, seed);
            for (int generation = 0; generation < 24; generation++) {
                const int *cell = climb_draw(climb, DRAWS);
                double badness[DRAWS];
                for (int draw = 0; draw < DRAWS; draw++) {
                    badness[draw] = 0.0083 * (stream_exponential(&stream) - stream_exponential(&stream));
                    for (int side = 0, last = *cell - top[0]; side < SIDES; side++) {
                        int off = *cell++ - top[side];
                        badness[draw] +=
                            is_ridge ? 0.005 * (off - last) * (off - last) + 0.0003 * off * off : 0.001 * off * off;
                        last = off;
                    }
                }
                climb_learn(climb, badness);
            }
            climb_guess(climb, 0, guess);
            for (int side = 0; side < SIDES; side++) worst = MAX(worst, abs(guess[side] - top[side]));
            near += worst <= 1;
        }
        assert_in_range(near, SEEDS - 1, SEEDS);
    }
}

TEST(mistakes_have_their_place) {
    write_game();
    static const char *const cases[][2] = {
        {"{metric: hit, aim: max, across: y}", "e.yaml:3:39: across names a swept parameter, and y is not swept"},
        {"{metric: hit, aim: max, across: player}", "e.yaml:3:39: unknown parameter 'player'; did you mean 'players'?"},
        {"{metric: hit, aim: max, across: [x, players]}", "e.yaml:3:39: across takes all that is swept"},
        {"{metric: hit, aim: max, budget: 100}", "e.yaml:3:39: this sweep needs a budget of at least 4,096 trials"},
        {"{metric: hit, aim: max, budget: lots}", "e.yaml:3:39: budget"},
        {"{metric: hit, aim: max, within: 1}", "e.yaml:3:26: with `within`, an aim is a number"},
        {"{metric: size, aim: fair}", "size is no chance"},
        {"{goals: []}", "e.yaml:3:15: `goals` is empty"},
        {"{metric: hit, goals: [{metric: hit, aim: 1}]}", "e.yaml:3:16: beside `goals`, this belongs in one of them"},
        {"{goals: [{metric: hit, aim: 1}, {metric: size, aim: 1, within: 1}]}",
         "e.yaml:3:16: each of several goals needs"},
        {"{goals: [{metric: hit, aim: max}, {metric: size, aim: 1, within: 1}]}",
         "e.yaml:3:35: with several goals, an aim"},
        {"{goals: [{metric: hit, aim: 1, within: 0}]}", "e.yaml:3:46: within must be above 0"},
        {"{goals: [{metric: win, item: 3, aim: 1}]}", "there is no win(3) at x=1, players=2"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++)
        assert_refused(text("game: g.lua\nsweep: {x: 1..4, players: 2..3}\nfind: %s\n", cases[at][0]), cases[at][1]);
    assert_refused("game: g.lua\nsweep: {x: 1..1000, y: 1..1000}\n",
                   "100,000 points; `find` can search a larger sweep");
    assert_refused("game: g.lua\nsweep: {x: 1..1000, y: 1..1000}\nmethod: exact\nfind: {metric: hit, aim: max}\n",
                   "e.yaml:4:7: `method: exact` solves every point");
}

TESTS(CASE(across_judges_a_setting_by_its_worst_result), CASE(goals_are_weighed_by_their_worst_miss),
      CASE(a_race_keeps_within_its_budget), CASE(a_search_repeats_resumes_and_measures_its_winner_afresh),
      CASE(any_case_of_a_search_can_be_replayed), CASE(the_largest_sweep_is_never_listed),
      CASE(points_that_a_search_makes_are_checked), CASE(the_climb_comes_within_a_step_of_the_top),
      CASE(mistakes_have_their_place))
