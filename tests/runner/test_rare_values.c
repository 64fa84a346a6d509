// Warnings where an interval may miss a rare value, and checks that must not be misled by one.
#include "runner/engine/doubts.h"
#include "runner/engine/row_limit.h"
#include "runner/engine/statistics.h"
#include "runner/run/precision.h"
#include "tests/support/sampling.h"
#include "tests/support/step_game.h"

static const char JACKPOT[] = "t:add('x', t:chance(1, 100000) and 199999 or t:chance(1, 2) and 0 or -1)";

// What a run says beside its rows. It must say the same when it finds all its work in the store.
static const char *remarks(const char *metrics, const char *body, const char *keys) {
    write_step_game(metrics, body);
    write_file("e.yaml", text("game: g.lua\n%s\n", keys));
    Result first = shell("oddsmith run e.yaml --quiet");
    assert_int_equal(first.status, 0);
    assert_string_equal(shell("oddsmith run e.yaml --quiet").err, first.err);
    return first.err;
}

TEST(a_range_that_the_trials_have_not_explored_draws_a_warning) {
    const char *said = remarks("x = {min = -1, max = 199999}", JACKPOT, "trials: 1000");
    assert_contains(said, "warning: x has varied too little for its range of -1 to 199999");
    assert_contains(said, "trials would do");
    assert_contains(remarks("x = {min = 0, max = 1000}", "t:add('x', t:chance(1e-9) and 1000 or 0)", "trials: 1000"),
                    "x was 0 every time, so its interval may not allow for a rare value; about 20,000 trials would do");
}

TEST(without_a_range_the_warning_asks_for_one) {
    assert_contains(
        remarks("x = 'X'", "t:add('x', 7)", "trials: 1000"),
        "x was 7 every time, so its interval may not allow for a rare value; declare the metric's `min` and `max`");
}

TEST(ordinary_metrics_draw_no_warning) {
    assert_string_equal(
        remarks("x = 'X', y = {min = 1, max = 6}, one = {min = 1, max = 1}, rare = {chance = true}",
                "t:add('x', t:roll(6)) t:add('y', t:roll(6)) t:add('one', 1) t:add('rare', t:chance(1e-9))",
                "trials: 100"),
        "");
    assert_string_equal(remarks("x = 'X'", "t:add('x', 7)", "trials: 100\nmethod: both"), "");
}

TEST(a_difference_is_warned_of_once_for_a_whole_sweep) {
    assert_string_equal(
        remarks("x = {chance = true}", "t:add('x', t:chance(0.5 + t.params.p * 1e-9))",
                "trials: 1000\nsweep: {p: 0..3}\ncompare: {p: 0}"),
        "warning: the difference in x was 0 every time, so its interval may not allow for a rare value; about "
        "20,000 trials would do for one that comes once in 1,000 (at p=1, and 2 more points)\n");
}

TEST(a_built_in_game_is_warned_of_too_but_not_for_what_its_settings_fix) {
    write_file("e.yaml", "game: gomoku_position\ntrials: 1000\nparams: {line: 2}\ncompare: {label: low}\ncases:\n"
                         "  low: {moves: [[0, 0, 1], [1, 0, 0.5]]}\n  high: {moves: [[0, 0, 1], [1, 0, 0.500001]]}\n");
    for (int run = 0; run < 2; run++) assert_ends(shell("oddsmith run e.yaml"), 0, "warning: the difference in ");
    // Two players never tie over an odd number of pairs.
    write_file("e.yaml", "game: concentration\ntrials: 1000\nparams: {ranks: 3, seats: forgetful}\n"
                         "sweep: {forgetful.recall: [0.5, 1]}\ncompare: {forgetful.recall: 1}\n");
    assert_string_equal(shell("oddsmith run e.yaml --quiet").err, "");
}

TEST(precision_goes_on_while_a_warning_stands) {
    assert_contains(
        remarks("x = {min = -1, max = 199999}", JACKPOT, "trials: 20000\nprecision: {metric: x, half_width: 0.1}"),
        "the cap of 20,000 trials came before the precision was reached");
    assert_string_equal(remarks("x = {chance = true}", "t:add('x', t:chance(0.5 + t.params.p / 1000))",
                                "sweep: {p: [0, 1]}\ncompare: {p: 0}\nprecision: {metric: x, half_width: 0.1}"),
                        "");
    assert_string_equal(sql("SELECT p, trials > 3000 FROM e"), "0|0\n1|1");
}

// The share of seeds on which the interval covers the truth, or is in doubt. With no trials given, it runs to a loose
// precision. The row is the difference between p = 1 and p = 0 if the game reads p.
static void assert_honest(const char *metric, const char *body, double truth, uint64_t trials) {
    enum { SEEDS = EFFORT(300, 10) };
    write_step_game(metric, body);
    g_autoptr(Experiment) experiment =
        experiment_load(&(Source){"e.yaml", .text = "game: g.lua\nsweep: {p: [0, 1]}"}, NULL);
    g_autoptr(Point) first = point_new(experiment, 0, false, NULL), second = point_new(experiment, 1, false, NULL);
    const Plan *plan = second->plan, *baseline = strstr(body, "params.p") ? first->plan : NULL;
    Simulation simulation = {plan, baseline, experiment->wanted};
    Precision precision = {{0, ANY_ITEM, ANY_ITEM}, 1000};
    int honest = 0;
    for (simulation.seed = 1; simulation.seed <= SEEDS; simulation.seed++) {
        Simulator simulator;
        simulator_init(&simulator, &simulation);
        const Tally *tally = simulator.tally;
        do simulator_play(&simulator, tally->trials, trials ? trials : precision_next_rung(tally->trials));
        while (!trials && !precision_reached_by_tally(&precision, &simulation, tally));
        g_autoptr(ResultSet) results = baseline ? statistics_differences(plan, baseline, tally, simulation.wanted)
                                                : statistics_means(plan, tally, simulation.wanted);
        const Row *row = results_row(results, 0);
        honest += (row->low <= truth && truth <= row->high) || doubt_of(row, plan, baseline).kind != DOUBT_NONE;
        simulator_clear(&simulator);
    }
    print_message("%s, %d trials: %.1f%%\n", metric, (int)trials, 100.0 * honest / SEEDS);
    assert_in_range(honest, SEEDS * EFFORT(0.93, 0.7), SEEDS);
}

TEST(a_payout_that_comes_once_in_a_thousand_is_covered_or_warned_of) {
    for (uint64_t trials = 1000; trials <= 3000; trials += 2000) {
        assert_honest("x = {min = 0, max = 1000}", "if t:chance(1, 1000) then t:add('x', 1000) end", 1, trials);
        assert_honest("x = 'X'", "if t:chance(1, 1000) then t:add('x', 1000) end", 1, trials);
        assert_honest("x = {min = -1, max = 999}", "t:add('x', t:chance(1, 1000) and 999 or t:roll(3) - 2)", 0.999,
                      trials);
    }
}

TEST(so_is_a_difference_that_comes_once_in_a_thousand) {
    for (uint64_t trials = 1000; trials <= 3000; trials += 2000) {
        assert_honest("x = {chance = true}", "t:add('x', t:roll(1000) <= 500 + t.params.p)", 0.001, trials);
        assert_honest("x = 'X'", "t:add('x', t:roll(1000) <= 500 + t.params.p)", 0.001, trials);
    }
}

TEST(an_interval_covers_where_precision_stops_waiting_for_rare_values) {
    assert_honest("x = {min = 0, max = 100}", "if t:chance(1, 300) then t:add('x', 100) end", 1.0 / 3, 0);
}

TEST(an_item_that_never_came_up_was_zero_in_every_trial) {
    const char *rare_item = "t:add('x', 1, t:chance(1, 1000000) and 1 or 2)";
    solve_step_game("x = 'X'", rare_item,
                    "distribution: [x]\nexpect: {metric: x.distribution, item: 3, item2: 0, value: 1}");
    assert_contains(output_of("oddsmith run e.yaml"), "checks: 8 passed\n");
    solve_step_game("x = 'X'", "if t:chance(1, 1000000) then t:add('x', 1, 5) end", "distribution: [x]");
}

TEST(a_metric_that_nothing_came_to_is_noted) {
    write_step_game("idle = 'I', zero = 'Z', seen = 'O', some = 'S'",
                    "t:add('zero', 0) t:observe('seen', 0) if t.params.p == 1 then t:add('some', 1) end");
    write_file("e.yaml", "game: g.lua\ntrials: 10\nsweep: {p: [0, 1]}\n");
    for (const char *const *method = (const char *const[]){"simulate", "simulate", "exact", "exact", NULL}; *method;
         method++)
        assert_string_equal(output_of("oddsmith run e.yaml --method %s 2>&1 | grep 'nothing added'", *method),
                            "note: the metric idle is declared, but nothing added to it or observed it\n");
}

static bool row_limit_is_foreseen(const char *body, uint64_t trials) {
    write_step_game("x = 'X'", body);
    g_autoptr(Experiment) experiment = experiment_load(&(Source){"e.yaml", .text = "game: g.lua"}, NULL);
    g_autoptr(Point) point = point_new(experiment, 0, false, NULL);
    return row_limit_foreseen(&(Simulation){point->plan, .sure_trials = trials});
}

TEST(the_row_limit_is_foreseen_only_where_it_will_be_passed) {
    const char *ever_new = "for _ = 1, 10000 do t:add('x', 1, t:roll(2000000000)) end";
    assert_false(row_limit_is_foreseen(ever_new, 30));
    assert_false(row_limit_is_foreseen("for _ = 1, 10000 do t:add('x', 1, t:roll(100000)) end", 1000000000));
    if (EFFORT(false, true)) return;
    write_step_game("x = 'X'", ever_new);
    write_file("e.yaml", "game: g.lua\ntrials: 5000\n");
    assert_ends(shell("oddsmith run e.yaml --threads 1"), 1, "more than 10,000,000 rows");
}

TESTS(CASE(a_range_that_the_trials_have_not_explored_draws_a_warning), CASE(without_a_range_the_warning_asks_for_one),
      CASE(ordinary_metrics_draw_no_warning), CASE(a_difference_is_warned_of_once_for_a_whole_sweep),
      CASE(a_built_in_game_is_warned_of_too_but_not_for_what_its_settings_fix),
      CASE(precision_goes_on_while_a_warning_stands),
      CASE(a_payout_that_comes_once_in_a_thousand_is_covered_or_warned_of),
      CASE(so_is_a_difference_that_comes_once_in_a_thousand),
      CASE(an_interval_covers_where_precision_stops_waiting_for_rare_values),
      CASE(an_item_that_never_came_up_was_zero_in_every_trial), CASE(a_metric_that_nothing_came_to_is_noted),
      CASE(the_row_limit_is_foreseen_only_where_it_will_be_passed))
