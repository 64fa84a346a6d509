// Exact answers at the edges of what doubles and memory can hold.
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/steps/explore.h"
#include "tests/support/sampling.h"
#include "tests/support/step_game.h"

#include <math.h>

static const char *heads_in_a_row(int heads) {
    return text("t:add('x', 1) state.n = t:roll(2) == 1 and state.n + 1 or 0 return state.n == %d", heads);
}

TEST(an_answer_past_the_largest_double_is_an_error) {
    write_file("e.yaml", "game: g.lua\nmethod: exact\n");
    const char *const bodies[] = {heads_in_a_row(1030), heads_in_a_row(1200),
                                  "t:add('x', 1) return t:chance(1e-200) and t:chance(1e-200)"};
    for (size_t at = 0; at < G_N_ELEMENTS(bodies); at++) {
        write_step_game("x = 'X'", bodies[at]);
        Result result = shell("oddsmith run e.yaml");
        assert_int_not_equal(result.status, 0);
        assert_contains(result.err, "past 1e308");
    }
    write_step_game("x = 'X'", heads_in_a_row(1020));
    output_of("oddsmith run e.yaml");
    assert_near(sql_value("SELECT value FROM e") / ldexp(1, 1021), 1, 1e-9);
}

// The score is the heads before the first tail. In the second game most throws count for nothing, so
// each score is reached after any number of steps.
TEST(every_digit_in_the_tail_of_a_distribution_is_right) {
    const char *const bodies[] = {"if t:roll(2) == 1 then t:add('x', 1) return false end",
                                  "local face = t:roll(6) if face == 1 then t:add('x', 1) end return face == 2"};
    for (size_t at = 0; at < G_N_ELEMENTS(bodies); at++) {
        solve_step_game("x = 'X'", bodies[at], "distribution: [x]");
        const char *from = "FROM e WHERE metric = 'x.distribution' AND method = 'exact'";
        assert_near(sql_value("SELECT max(abs(value * pow(2, item2 + 1) - 1)) %s", from), 0, 1e-9);
        assert_true(sql_value("SELECT min(value) %s", from) < 1e-15);
    }
}

static guint edges_of(const char *body) {
    write_step_game("x = 'X', y = 'Y'", body);
    g_autoptr(Experiment) experiment = experiment_load(&(Source){"e.yaml", .text = "game: g.lua"}, NULL);
    g_autoptr(Point) point = point_new(experiment, 0, false, NULL);
    g_autoptr(Stepper) stepper = script_stepper_new(point->plan, &(StepperOptions){0});
    g_auto(Halt) halt = {0};
    g_autoptr(Chain) chain = chain_explore(stepper, 100000, &(Monitor){0}, &halt);
    return chain->edges->len;
}

TEST(adding_each_die_makes_no_more_edges_than_adding_their_sum) {
    guint of_sum = edges_of("t:add('x', t:roll('10d6'))");
    assert_int_equal(edges_of("for _, face in ipairs(t:dice(10, 6)) do t:add('x', face) end"), of_sum);
    assert_int_equal(edges_of("for _, face in ipairs(t:dice(10, 6)) do t:add('y', face / 6) t:add('x', face) end"),
                     of_sum);
}

TESTS(CASE(an_answer_past_the_largest_double_is_an_error), CASE(every_digit_in_the_tail_of_a_distribution_is_right),
      CASE(adding_each_die_makes_no_more_edges_than_adding_their_sum))
