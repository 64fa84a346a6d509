// Chains from steppers that are written in C, so that each part of the solver can be held against another.
#include "runner/solve/answers/visits.h"
#include "runner/solve/equations/elimination.h"
#include "runner/solve/equations/krylov.h"
#include "runner/solve/steps/explore.h"
#include "tests/support/step_game.h"

#include <math.h>

// A random game. Its positions are numbers, in steps of `step_size` whose first position alone is entered from outside.
typedef struct {
    Stepper base;
    guint32 seed;
    int size, step_size;
    bool tells_steps;
    int from, to, outcome;
    GRand *random;
    Reward reward;
} RandomGame;

enum { OUTCOMES = 3 };

static void enter(Stepper *base, const Position *position) {
    RandomGame *game = (RandomGame *)base;
    game->from = position ? *(const int *)position->bytes : 0;
    game->outcome = 0;
    g_rand_set_seed(game->random, game->seed * 1000 + (guint32)game->from);
}

static bool next(Stepper *base, Transition *transition, Halt *halt G_GNUC_UNUSED) {
    RandomGame *game = (RandomGame *)base;
    if (game->outcome++ == OUTCOMES) return false;
    int first = game->from / game->step_size * game->step_size, kind = g_rand_int_range(game->random, 0, 10);
    // The first outcome always leads on, so that the game can end.
    game->to = game->outcome == 1 ? game->from + 1
               : kind < 6         ? game->from + g_rand_int_range(game->random, 1, 3)
               : kind < 7         ? g_rand_int_range(game->random, first, game->from + 1)
                                  : g_rand_int_range(game->random, 0, game->size);
    bool within = game->to > first && game->to < first + game->step_size;
    if (!within) game->to -= game->to % game->step_size;
    game->reward = (Reward){{0, NO_ITEM, NO_ITEM}, {g_rand_int_range(game->random, 1, 3), 1}};
    *transition = (Transition){game->to >= game->size,
                               {&game->to, sizeof game->to},
                               .small_chance = {game->outcome, 6},
                               .rewards = &game->reward,
                               .reward_count = g_rand_int_range(game->random, 0, 4) == 0,
                               .within_step = within && game->tells_steps};
    return true;
}

static Chain *explore(guint32 seed, bool tells_steps, int64_t most_states) {
    g_autoptr(GRand) random = g_rand_new();
    RandomGame game = {{enter, next}, seed, 24, 8, tells_steps, .random = random};
    g_auto(Halt) halt = {0};
    return chain_explore(&game.base, most_states, &(Monitor){0}, &halt);
}

static Fraction exact_mean(const Chain *chain) {
    Monitor monitor = {0};
    g_auto(Components) components = components_find(chain);
    g_auto(Arithmetic) fractions = arithmetic_new(true, FRACTION_WORK, &monitor);
    Number *uses = g_new0(Number, interner_count(chain->rewards));
    assert_true(chain_visits(chain, &components, &fractions, NULL, uses, NULL));
    Fraction mean = fraction_of((Ratio){0, 1});
    for (int list = 1; list < interner_count(chain->rewards); list++) {
        size_t count;
        g_auto(Fraction) amount = fraction_of(chain_rewards(chain, list, &count)->amount);
        if (!uses[list].exact) continue;
        mpq_mul(amount.q, amount.q, number_fraction(&fractions, uses[list]));
        mpq_add(mean.q, mean.q, amount.q);
    }
    numbers_free(&fractions, uses, (size_t)interner_count(chain->rewards));
    return mean;
}

TEST(folding_the_positions_within_steps_changes_no_fraction) {
    int folded_away = 0;
    for (guint32 seed = 0; seed < EFFORT(300, 60); seed++) {
        // Only the three steps count against the limit.
        g_autoptr(Chain) whole = explore(seed, false, 100), folded = explore(seed, true, 3);
        g_auto(Fraction) one = exact_mean(whole), other = exact_mean(folded);
        assert_true(mpq_equal(one.q, other.q));
        folded_away += chain_states(whole) - chain_states(folded);
    }
    assert_true(folded_away > 60);
}

// A walk on a square, whose steps to the right have this chance. It can leave only at the far corner, or at the first.
static void fill_square(Loop *loop, int side, double rightward, bool leaves_at_first) {
    loop_begin(loop, side * side, 4 * (size_t)side * side);
    for (int member = 0; member < loop->size; member++) {
        int x = member % side, y = member / side;
        int left = leaves_at_first && member == 0 ? loop->size : member - (x > 0);
        loop_open_member(loop, member);
        loop_add(loop, member, member + (x < side - 1 || y == side - 1), (Number){rightward});
        loop_add(loop, member, left, (Number){0.5 - rightward});
        loop_add(loop, member, y < side - 1 ? member + side : member, (Number){0.25});
        loop_add(loop, member, y > 0 ? member - side : member, (Number){0.25});
    }
}

static void assert_krylov_matches_elimination(const Loop *loop) {
    Monitor monitor = {0};
    g_auto(Arithmetic) doubles = arithmetic_new(false, INT64_MAX, &monitor);
    g_autoptr(Elimination) elimination = elimination_new(loop, &doubles, 0);
    g_autofree Number *visits = g_new0(Number, loop->size), *true_visits = g_new0(Number, loop->size);
    g_autofree double *values = g_new(double, loop->size), *true_values = g_new(double, loop->size);
    visits[0].real = true_visits[0].real = 1;
    for (int member = 0; member < loop->size; member++) values[member] = true_values[member] = member % 7 - 2;
    assert_true(krylov_visits(loop, &monitor, visits));
    assert_true(krylov_values(loop, &monitor, values, 1));
    elimination_visits(elimination, true_visits);
    elimination_values(elimination, true_values, 1);
    double largest = 0;
    for (int member = 0; member < loop->size; member++) largest = fmax(largest, fabs(true_values[member]));
    for (int member = 0; member < loop->size; member++) {
        assert_near(visits[member].real / true_visits[member].real, 1, 1e-9);
        assert_near(values[member] / largest, true_values[member] / largest, 1e-9);
    }
}

TEST(a_krylov_solution_is_right_in_slow_loops_and_in_rare_states) {
    g_auto(Loop) loop = {0};
    fill_square(&loop, 30, 0.25, false);
    assert_krylov_matches_elimination(&loop);
    fill_square(&loop, 30, 0.02, true); // the far side has visits of 1e-40
    assert_krylov_matches_elimination(&loop);
}

TEST(a_loop_too_slow_for_a_proof_is_left_to_elimination) {
    g_auto(Loop) loop = {0};
    fill_square(&loop, 12, 0.02, false);
    Monitor monitor = {0};
    Number visits[12 * 12] = {{1}};
    assert_false(krylov_visits(&loop, &monitor, visits));
    LoopBudget budget = loop_budget_new(&monitor);
    assert_true(loop_visits(&loop, &budget, visits));
    assert_near(visits[loop.size - 1].real * 0.02, 1, 1e-12);
}

// Each position leads to two, among this many in each of the game's rounds.
typedef struct {
    Stepper base;
    uint64_t width;
    bool is_one_step;
    uint64_t from[2], to[2];
    int outcome;
} Lattice;

enum { ROUNDS = 40 };

static void enter_lattice(Stepper *base, const Position *position) {
    Lattice *lattice = (Lattice *)base;
    memcpy(lattice->from, position ? position->bytes : (uint64_t[2]){0}, sizeof lattice->from);
    lattice->outcome = 0;
}

static bool next_in_lattice(Stepper *base, Transition *transition, Halt *halt G_GNUC_UNUSED) {
    Lattice *lattice = (Lattice *)base;
    lattice->to[0] = lattice->from[0] + 1;
    lattice->to[1] = (2 * lattice->from[1] + (uint64_t)lattice->outcome) % lattice->width;
    *transition = (Transition){lattice->to[0] == ROUNDS,
                               {lattice->to, sizeof lattice->to},
                               .small_chance = {1, 2},
                               .within_step = lattice->is_one_step};
    return lattice->outcome++ < 2;
}

static Chain *explore_lattice(uint64_t width, bool is_one_step, int64_t most_states, Monitor *monitor, Halt *halt) {
    *monitor = (Monitor){0};
    return chain_explore(&(Lattice){{enter_lattice, next_in_lattice}, width, is_one_step}.base, most_states, monitor,
                         halt);
}

TEST(a_hopeless_game_is_refused_long_before_the_limit_and_one_that_just_fits_is_not) {
    for (int is_one_step = 0; is_one_step < 2; is_one_step++) {
        Monitor monitor;
        g_auto(Halt) halt = {0};
        g_autoptr(Chain) chain = explore_lattice(11001, is_one_step, 310000, &monitor, &halt);
        assert_true(chain && monitor.positions > 290000);
        assert_null(explore_lattice(1000000001, is_one_step, 5000000, &monitor, &halt));
        assert_contains(halt.message, "outgrows the limit");
        assert_true(monitor.positions < 20000);
    }
}

static Result run_neglecting(const char *body, const char *more) {
    write_step_game("x = 'X', long = {chance = true}", body);
    write_file("e.yaml", text("game: g.lua\nmethod: both\ntrials: 2000\n%s", more));
    return shell("oddsmith run e.yaml");
}

static double exact_value(const char *metric) {
    return sql_value("SELECT value FROM e WHERE method = 'exact' AND metric = '%s'", metric);
}

TEST(neglect_answers_a_game_without_bound_and_says_what_it_left_out) {
    const char *body = "state.n = state.n + 1 if t:roll(6) < 6 then return false end\n"
                       "t:add('x', state.n) t:add('long', state.n > 10 and 1 or 0)";
    const char *const keys[] = {"neglect: 1e-12", "neglect: 1e-12", "neglect: 0.05"}; // the second comes from the store
    for (size_t at = 0; at < G_N_ELEMENTS(keys); at++) {
        Result result = run_neglecting(body, keys[at]);
        assert_ends(result, 0, "leave out play with a chance of");
        assert_lacks(result.err, "no exact answer");
        assert_near(exact_value("x"), 6, 1e-9);
        assert_near(exact_value("long"), pow(5.0 / 6, 10), 1e-12);
        assert_string_equal(sql("SELECT count(fraction) FROM e"), "0");
    }
}

TEST(neglect_follows_a_walk_that_comes_back) {
    run_neglecting("t:add('x', 1) state.n = state.n + (t:chance(0.45) and 1 or -1) return state.n < 0",
                   "neglect: 1e-14");
    assert_near(exact_value("x"), 10, 1e-9);
}

// Tosses a coin until tails, counting in `n`, and then ends so.
static Result run_tossing(const char *ending, const char *more) {
    return run_neglecting(
        text("state.n = state.n + 1 if t:roll(2) == 1 then return false end local n = state.n %s", ending), more);
}

static const char *exact_rows(const char *metric) {
    return sql("SELECT count(*) FROM e WHERE method = 'exact' AND metric = '%s'", metric);
}

TEST(neglect_gives_no_row_to_a_prize_that_doubles) {
    const char *const endings[] = {"t:add('x', 2 ^ n)", "t:observe('x', 2 ^ n)", "t:add('x', n > 100 and 2 ^ n or 0)",
                                   "t:add('x', 2 ^ n, n % 2)"};
    for (size_t at = 0; at < G_N_ELEMENTS(endings); at++) {
        assert_ends(run_tossing(text("t:add('long', n > 2) %s", endings[at]), "neglect: 1e-9"), 0,
                    "no exact answer for x: it does not settle");
        assert_string_equal(exact_rows("x"), "0");
        assert_near(exact_value("long"), 0.25, 1e-9);
    }
    assert_ends(run_tossing("t:add('x', 2 ^ n)", "neglect: 1e-9\ndistribution: [x]"), 0, "it does not settle");
    assert_near(sql_value("SELECT value FROM e WHERE method = 'exact' AND metric = 'x.distribution' AND item2 = 8"),
                0.125, 1e-10);
}

TEST(neglect_follows_a_heavy_tail_until_it_settles) {
    run_tossing("t:add('x', 1.3 ^ n)", "neglect: 1e-9");
    assert_near(exact_value("x"), 0.65 / 0.35, 2e-9);
}

// Whatever the depth at which the solver stops, a row is right or absent.
TEST(a_mean_over_rare_observations_is_right_or_has_no_row) {
    for (int states = 45; states < 130; states += 21) {
        int given = 0;
        for (int least = 2; least < states + 12; least += 12) {
            Result result =
                run_tossing(text("if n > %d then t:observe('long', n > %d) t:observe('x', n) end", least, least + 2),
                            text("neglect: 1e-12\ndistribution: [x]\nlimits: {states: %d}", states));
            assert_int_equal(result.status, 0);
            if (*exact_rows("long") == '0') assert_contains(result.err, "no exact answer");
            given += *exact_rows("long") == '1';
            assert_string_equal(sql("SELECT count(*) FROM e WHERE method = 'exact' AND CASE metric "
                                    "WHEN 'long' THEN abs(value - 0.25) WHEN 'x' THEN abs(value / (%d + 2) - 1) "
                                    "ELSE abs(value - 1.0 / (1 << min(item2 - %d, 62))) END > 1e-9",
                                    least, least),
                                "0");
        }
        assert_true(given > 0);
    }
    run_tossing("if n > 38 then t:observe('long', n > 40) end", "neglect: 1e-12");
    assert_near(exact_value("long"), 0.25, 1e-12);
    assert_ends(run_tossing("if n > 999 then t:observe('long', true) end", "neglect: 1e-12"), 0,
                "nothing comes to it in the play that was followed");
    assert_string_equal(exact_rows("long"), "0");
}

TEST(neglect_gives_the_rare_values_and_items_their_digits) {
    run_tossing("t:add('x', n) t:add('long', 1, n)", "neglect: 1e-6\ndistribution: [x]");
    assert_string_equal(sql("SELECT count(*), max(abs(value * (1 << ifnull(item, item2)) - 1)) < 1e-9 FROM e WHERE "
                            "method = 'exact' AND ifnull(item, item2) <= 50"),
                        "100|1");
}

TEST(an_error_in_play_that_may_be_neglected_is_none) {
    assert_ends(run_tossing("t:add('x', n) t:add('long', 0) assert(n < 60)", "neglect: 1e-12"), 0, "leave out");
    assert_near(exact_value("x"), 2, 1e-9);
}

TEST(neglect_keeps_fractions_where_nothing_is_left_out) {
    Result result = run_neglecting("t:add('x', t:roll(6))", "neglect: 1e-9");
    assert_lacks(result.err, "leave out");
    assert_contains(result.out, " solved, ");
    assert_string_equal(sql("SELECT fraction FROM e WHERE method = 'exact' AND metric = 'x'"), "7/2");
    assert_ends(run_neglecting("", "neglect: 2"), 2, "neglect is a small chance");
}

TEST(a_total_that_a_loop_adds_to_is_held_to_its_range) {
    const char *const rolls = "t:add('x', 1) return t:roll(6) == 6";
    const char *const cases[][4] = {
        {"max = 20", rolls, "", "x can come to 21 in one trial"},
        {"max = 20", "t:add('x', 1.5) return t:roll(6) == 6", "", "x can come to 21 in one trial"},
        {"min = -3", "t:add('x', t:roll(3) - 2) return t:roll(6) == 6", "", "x can come to -4 in one trial"},
        {"max = 20", "state.n = state.n + 1 if t:roll(6) < 6 then return false end t:add('x', state.n)",
         "neglect: 1e-12", "x can come to 21 in one trial"},
        {"min = 1, max = 200", rolls, "", NULL}, // it is all but never passed
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) {
        write_step_game(text("x = {%s}", cases[at][0]), cases[at][1]);
        write_file("e.yaml", text("game: g.lua\nmethod: exact\n%s", cases[at][2]));
        assert_ends(shell("oddsmith run e.yaml"), cases[at][3] ? 2 : 0, cases[at][3] ? cases[at][3] : "");
    }
}

TESTS(CASE(a_total_that_a_loop_adds_to_is_held_to_its_range),
      CASE(a_hopeless_game_is_refused_long_before_the_limit_and_one_that_just_fits_is_not),
      CASE(folding_the_positions_within_steps_changes_no_fraction),
      CASE(a_krylov_solution_is_right_in_slow_loops_and_in_rare_states),
      CASE(a_loop_too_slow_for_a_proof_is_left_to_elimination),
      CASE(neglect_answers_a_game_without_bound_and_says_what_it_left_out),
      CASE(neglect_follows_a_walk_that_comes_back), CASE(neglect_gives_no_row_to_a_prize_that_doubles),
      CASE(neglect_follows_a_heavy_tail_until_it_settles), CASE(a_mean_over_rare_observations_is_right_or_has_no_row),
      CASE(neglect_gives_the_rare_values_and_items_their_digits), CASE(an_error_in_play_that_may_be_neglected_is_none),
      CASE(neglect_keeps_fractions_where_nothing_is_left_out))
