// The group game, and the circle that both janken games share.
#include "games/janken/janken.h"
#include "tests/support/sampling.h"

#include <math.h>

extern const Game janken_game;

static void solve_for(const char *params, const char *metrics) {
    run_yaml(text("game: janken\nmethod: exact\nmetrics: [%s]\nparams: {%s}\n", metrics, params), "");
}

static const Circle *circle_of(int hands, const char *step) {
    const Point *point = try_point(&janken_game, text("{hands: %d, step: %s}", hands, step));
    return point ? &((const Janken *)point->plan->config)->circle : NULL;
}

static void assert_unbeatable(const Circle *circle) {
    Mix mix = circle_equilibrium(circle);
    double shares[MAX_HANDS + 1], total = 0;
    for (int hand = 1; hand <= circle->hands; hand++) total += shares[hand] = ratio_real(mix_share(mix, circle, hand));
    assert_near(total, 1, 1e-12);
    for (int hand = 1; hand <= circle->hands; hand++) {
        double gain = 0;
        int beaten = 0;
        for (int other = 1; other <= circle->hands; other++) {
            gain += shares[other] * circle_result(circle, hand, other);
            beaten += circle_result(circle, hand, other) > 0;
        }
        assert_true(gain < 1e-12);
        assert_int_equal(circle->beaten[hand], beaten);
    }
}

// Multiples of these steps either tie exactly or miss by far more than a sine's rounding.
TEST(every_circle_follows_the_sine_and_has_an_unbeatable_mix) {
    GRand *random = keep_until_end(g_rand_new_with_seed(7), (GDestroyNotify)g_rand_free);
    for (int tries = 0; tries < EFFORT(3000, 200); tries++) {
        int hands = g_rand_int_range(random, 2, tries % 4 ? 25 : MAX_HANDS + 1);
        int num = g_rand_int_range(random, -800, 800), den = g_rand_int_range(random, 1, tries % 3 ? 3 : 100);
        bool degrees = g_rand_boolean(random);
        num *= tries % 5 ? 1 : 15;
        const Circle *circle = circle_of(hands, text("%d/%d%s", num, den, degrees ? "deg" : "rad"));
        assert_int_equal(circle == NULL, degrees ? num % (180 * den) == 0 : num == 0);
        if (!circle) continue;
        for (int other = 1; other <= hands; other++) {
            double sine = sin((other - 1.0) * num / den * (degrees ? G_PI / 180 : 1));
            assert_int_equal(circle_result(circle, 1, other), (sine > 1e-10) - (sine < -1e-10));
            assert_int_equal(circle_result(circle, other, 1), -circle_result(circle, 1, other));
        }
        assert_unbeatable(circle);
    }
}

TEST(angles_that_a_double_cannot_tell_apart_are_decided_exactly) {
    assert_int_equal(circle_result(circle_of(4, "120°"), 1, 4), 0);
    assert_int_equal(circle_result(circle_of(4, "120.000000000000001deg"), 1, 4), 1);
    assert_int_equal(circle_result(circle_of(4, "119.999999999999999deg"), 1, 4), -1);
    assert_int_equal(circle_result(circle_of(201, "0.9deg"), 1, 201), 0);
    assert_int_equal(circle_result(circle_of(2, "3.14159265358979323rad"), 1, 2), 1);
    assert_int_equal(circle_result(circle_of(2, "3.14159265358979324rad"), 1, 2), -1);
}

TEST(cycles_are_the_rings_in_the_win_table) {
    const char *const steps[] = {"2rad", "120deg", "90deg", "-37deg", "5deg"};
    for (size_t at = 0; at < G_N_ELEMENTS(steps); at++) {
        solve_for(text("hands: 13, step: %s", steps[at]), "beats, cycles");
        assert_near(sql_value("SELECT value FROM e WHERE metric = 'cycles'"),
                    sql_value("WITH wins AS MATERIALIZED (SELECT * FROM e WHERE metric = 'beats' AND value = 1) "
                              "SELECT count(*) / 3.0 FROM wins a, wins b, wins c "
                              "WHERE a.item2 = b.item AND b.item2 = c.item AND c.item2 = a.item"),
                    0);
    }
}

TEST(the_equilibrium_is_in_fractions_and_twins_share_alike) {
    const char *shares = "SELECT group_concat(fraction, ' ') FROM (SELECT fraction FROM e ORDER BY item)";
    solve_for("hands: 4, step: 120deg", "equilibrium");
    assert_string_equal(sql("%s", shares), "1/6 1/3 1/3 1/6");
    solve_for("hands: 4, step: 90deg", "equilibrium");
    assert_string_equal(sql("%s", shares), "1/4 1/4 1/4 1/4");
    solve_for("hands: 4, step: -10deg", "equilibrium");
    assert_string_equal(sql("%s", shares), "0 0 0 1");
    solve_for("hands: 101", "equilibrium");
    assert_string_equal(sql("SELECT fraction, count(*) FROM e GROUP BY 1"), "0|10\n1/91|91");
    assert_unbeatable(circle_of(101, "2rad"));
}

// With three hands, k of n players go on in 3 C(n, k) of the 3^n rounds.
static double plain_rounds(int players) {
    double rounds[MAX_GROUP + 1] = {0};
    for (int size = 2; size <= players; size++) {
        double chance = ldexp(1, -size), decisive = 1 - 2 * chance, sum = pow(1.5, size) / 3;
        for (int winners = 1; winners < size; winners++) {
            chance *= (size - winners + 1.0) / winners;
            sum += chance * rounds[winners];
        }
        rounds[size] = sum / decisive;
    }
    return rounds[players];
}

TEST(large_groups_are_solved_in_fractions_and_then_in_reals) {
    const int sizes[] = {100, 101, 1000};
    for (size_t at = 0; at < G_N_ELEMENTS(sizes); at++) {
        solve_for(text("players: %d", sizes[at]), "rounds");
        assert_near(sql_value("SELECT value FROM e") / plain_rounds(sizes[at]), 1, 1e-11);
        assert_near(sql_value("SELECT fraction IS NOT NULL FROM e"), sizes[at] == 100, 0);
    }
    // With two hands about half go on each round, so every smaller group counts towards the answer.
    solve_for("hands: 2, players: 100", "rounds");
    double in_fractions = sql_value("SELECT value FROM e");
    solve_for("hands: 2, players: 101", "rounds");
    assert_near(sql_value("SELECT value FROM e") - in_fractions, log2(1.01), 1e-3);
}

TEST(the_solver_says_why_it_declines) {
    write_file("e.yaml", "game: janken\nmethod: exact\nmetrics: [rounds]\nlimits: {states: 1000}\n");
    assert_ends(shell("oddsmith run e.yaml --set players=1000 --set hands=201 --set step=120deg"), 2, "over 10^308");
    assert_ends(shell("sed -i s/1000/9/ e.yaml && oddsmith run e.yaml --set players=10"), 2, "`limits: states`");
}

// Far more trials than the conformance test plays, on each path through the kernel.
TEST(the_kernel_meets_the_solver_closely) {
    const char *const points[] = {"players: 10",
                                  "players: 16, step: -2rad",
                                  "players: 6, step: 80deg",
                                  "players: 7, hands: 30",
                                  "players: 13, hands: 5",
                                  "players: 4, hands: 201",
                                  "players: 4, hands: 200, step: 90deg",
                                  "players: 3, hands: 201, step: 3.6deg"};
    for (size_t at = 0; at < G_N_ELEMENTS(points); at++) {
        run_yaml(text("game: janken\nmethod: both\nmetrics: [rounds, first_round_tie]\nparams: {%s}\ntrials: %d\n",
                      points[at], EFFORT(1000000, 5000)),
                 "");
        assert_near(sql_value("SELECT max(abs(a.value - b.value) / a.stderr) FROM e a JOIN e b USING (metric) "
                              "WHERE a.method = 'simulate' AND b.method = 'exact'"),
                    0, 4.5);
    }
}

// Hands 1 and 3 stand opposite and tie, so 4 of the 9 rounds have a winner. In the usual ring 6 do.
TEST(three_hands_a_quarter_turn_apart_are_no_ring) {
    run_yaml("game: janken\nparams: {step: 90deg}\nmethod: both\nmetrics: [rounds]\n", "");
    assert_string_equal(sql("SELECT fraction FROM e WHERE method = 'exact'"), "9/4");
    assert_near(sql_value("SELECT value FROM e WHERE method = 'simulate'"), 2.25, 0.03);
}

TEST(bad_input_names_its_place_and_cause) {
    assert_refused("game: janken\nparams:\n  step: 120\n", "e.yaml:3:9: step needs a unit");
    assert_refused("game: janken\nparams:\n  step: 2grad\n", "rad or deg");
    assert_refused("game: janken\nparams:\n  step: 180deg\n", "e.yaml:3:9: these hands can never break a tie");
    assert_refused("game: janken\nparams: {step: 0rad}\n", "never break a tie");
    assert_refused("game: janken\nparams: {step: -720°}\nmethod: exact\n", "never break a tie");
    assert_refused("game: janken\nparams: {hands: 1}\n", "2 to 201");
    assert_refused("game: janken\nparams: {players: 1}\n", "players must be");
    assert_refused("game: janken\nparams:\n  names: [gu, choki, GU]\n", "e.yaml:3:22: name 3 is taken");
    assert_refused("game: janken\nparams:\n  names: [gu, ' ']\n", "name 2 is blank");
}

TEST(a_group_that_would_take_years_is_pointed_to_the_solver) {
    assert_refused("game: janken\nparams:\n  players: 100\n", "e.yaml:3:12: 100 players need about 10^17 rounds");
    assert_refused("game: janken\nparams: {players: 54}\nmethod: both\n", "use `method: exact`");
    assert_refused("game: janken\nparams: {players: 1000, hands: 201, step: 120deg}\n", "about 10^468 rounds");
    assert_non_null(try_point(&janken_game, "{players: 53}"));
    assert_non_null(try_point(&janken_game, "{players: 1000, step: 10deg}"));
}

TEST(a_replay_calls_hands_by_their_names) {
    write_file("e.yaml", "game: janken\nparams: {players: 30, hands: 3, step: 10deg, names: [グー, チョキ]}\n");
    const char *story = output_of("oddsmith replay e.yaml --trial 1");
    assert_contains(story, "Round 1: グー × ");
    assert_contains(story, ", hand 3 × ");
    assert_contains(story, " players with グー go on.");
}

TESTS(CASE(every_circle_follows_the_sine_and_has_an_unbeatable_mix),
      CASE(angles_that_a_double_cannot_tell_apart_are_decided_exactly), CASE(cycles_are_the_rings_in_the_win_table),
      CASE(the_equilibrium_is_in_fractions_and_twins_share_alike),
      CASE(large_groups_are_solved_in_fractions_and_then_in_reals), CASE(the_solver_says_why_it_declines),
      CASE(the_kernel_meets_the_solver_closely), CASE(three_hands_a_quarter_turn_apart_are_no_ring),
      CASE(bad_input_names_its_place_and_cause), CASE(a_group_that_would_take_years_is_pointed_to_the_solver),
      CASE(a_replay_calls_hands_by_their_names))
