// A built-in solver that can take long stops once it is cancelled. exact_solve gives nothing then, whatever the solver
// did, so these tests stand between the two and count the rows that the solver went on to give.
#include "games/concentration/solver.h"
#include "runner/solve/answers/answers.h"
#include "tests/support/sampling.h"

typedef void Solver(const Plan *plan, Answers *answers);

static Solver *watched;
static guint rows_given;

static void solve_and_count(const Plan *plan, Answers *answers) {
    watched(plan, answers);
    rows_given = answers->results->rows->len;
}

static guint rows_from(const Point *point, Solver *solver, bool cancelled) {
    Game game = *point->plan->game;
    Plan plan = *point->plan;
    watched = solver;
    game.solve = solve_and_count;
    plan.game = &game;
    Monitor monitor = {.cancelled = cancelled};
    keep_results(exact_solve(&plan, point->experiment->wanted, &monitor));
    return rows_given;
}

TEST(a_cancelled_solver_gives_no_rows) {
    const char *const settings[] = {
        "game: concentration\nparams: {ranks: 4}\n",
        "game: gomoku_position\n",
        "game: quantum_gomoku\nparams: {size: 2, line: 2}\n",
        "game: dice_lottery\nmetrics: [win, ways, ways_by_last_face, spread]\n",
        "game: dice_lottery\nmetrics: [win]\nparams: {encoding: fair}\n",
    };
    for (size_t at = 0; at < G_N_ELEMENTS(settings); at++) {
        const Point *point = load_setting(text("%smethod: exact\n", settings[at]));
        assert_true(rows_from(point, point->plan->game->solve, false) > 0);
        if (rows_from(point, point->plan->game->solve, true) > 0) fail_msg("it went on with %s", settings[at]);
    }
}

// Concentration's solver first builds a graph, and then spends most of its time counting along it.
static void cancel_between_graph_and_counting(const Plan *plan, Answers *answers) {
    g_autoptr(Reveals) reveals = reveals_new(plan->config, plan->limits.states, answers);
    assert_non_null(reveals);
    answers->monitor->cancelled = true;
    assert_null(reveals_new(plan->config, plan->limits.states, answers));
    mpz_t orders;
    mpz_init_set_ui(orders, 1);
    solve_turns(plan, reveals, orders, answers);
    solve_wins(plan, reveals, orders, answers);
    mpz_clear(orders);
}

TEST(concentration_stops_in_either_phase) {
    const Point *point = load_setting("game: concentration\nparams: {ranks: 4}\nmethod: exact\n");
    assert_int_equal(rows_from(point, cancel_between_graph_and_counting, false), 0);
}

TESTS(CASE(a_cancelled_solver_gives_no_rows), CASE(concentration_stops_in_either_phase))
