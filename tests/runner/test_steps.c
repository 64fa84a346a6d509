// Games are solved by the starts of their steps, which share what work they can.
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/answers/answers.h"
#include "runner/solve/steps/explore.h"
#include "runner/solve/strategy/listing.h"
#include "runner/solve/strategy/solve.h"
#include "runner/table/endings.h"
#include "tests/support/sampling.h"
#include "tests/support/small_games.h"
#include "tests/support/stateful_games.h"

#include <math.h>

static const char *scripts(void) { return text("%s%s", read_file("game.lua"), read_file("bot.lua")); }

static Steps *explore(Stepper *stepper, Sharing sharing, Monitor *monitor) {
    g_auto(Halt) halt = {0};
    Steps *steps = steps_explore(&(Walk){stepper, 1000000, monitor, &halt, "", true}, sharing, true);
    if (!steps) fail_msg("%s in\n%s", halt.message, scripts());
    return steps;
}

static int shared_games;

static void solve_shared(const Plan *plan, Answers *answers) {
    g_autoptr(Stepper) stepper = script_stepper_new(plan, &(StepperOptions){answers->wanted});
    g_autoptr(Steps) shared = explore(stepper, SHARE_ALWAYS, answers->monitor),
                     plain = explore(stepper, SHARE_NEVER, answers->monitor);
    shared_games += shared->is_shared;
    assert_int_equal(steps_count(shared), steps_count(plain));
    for (int at = 0; at < interner_count(shared->starts); at++) {
        Position start = position_at(shared->starts, at);
        assert_true(interner_find(plain->starts, start.bytes, start.size) >= 0);
    }
    g_autoptr(Chain) chain = chain_of_steps(shared);
    g_auto(Components) components = components_find(chain);
    answers_from_chain(answers, chain, &components);
}

TEST(the_shared_graph_of_random_games_equals_trying_every_path) {
    enum { GAMES = EFFORT(300, 40) };
    int compared = 0;
    for (uint32_t seed = 0; seed < GAMES; seed++) {
        stateful_game_write(seed);
        double means[SMALL_GAME_ITEMS] = {0};
        if (!small_game_try_every_path(means)) continue;
        const Point *point = load_setting("game: game.lua\nparams: {seats: bot.lua}\nmethod: exact\nmetrics: [x]\n");
        const ResultSet *results =
            keep_results(exact_solve_with(solve_shared, point->plan, point->experiment->wanted, NULL));
        for (guint at = 0; at < results->rows->len; at++)
            means[results_row(results, at)->key.item] -= results_row(results, at)->value;
        if (fabs(means[1]) + fabs(means[2]) > 1e-11)
            fail_msg("x is off by %g and %g in\n%s", means[1], means[2], scripts());
        compared++;
    }
    assert_in_range(compared, GAMES * 2 / 3, GAMES);
    assert_in_range(shared_games, compared * 4 / 5, compared);
}

static Stepper *open_stepper(const Plan *plan) {
    return script_stepper_new(plan, &(StepperOptions){NULL, plan_every_seat(plan)});
}

static Strategy *solve_for(Request request) {
    g_autoptr(Stepper) stepper = open_stepper(request.plan);
    g_auto(Halt) halt = {0};
    request.stepper = stepper;
    request.monitor = &(Monitor){0};
    Strategy *strategy = strategy_solve(&request, &halt);
    if (!strategy) fail_msg("%s in\n%s", halt.message, scripts());
    return keep_until_end(strategy, (GDestroyNotify)strategy_free);
}

static void assert_same_values(const Strategy *whole, const Strategy *strategy, const Plan *plan) {
    Oracle *oracle = oracle_new(strategy->solution, plan, open_stepper(plan));
    for (int node = 1; node < graph_size(whole->graph); node++) {
        if (!graph_node(whole->graph, node)->seat) continue;
        const Situation *situation = oracle_find(oracle, graph_game_position(whole->graph, node));
        assert_non_null(situation);
        assert_int_equal(situation->action_count, graph_edge_count(whole->graph, node));
        for (int action = 0; action < situation->action_count; action++) {
            double value = best_play_edge_value(&whole->play, chain_edges(whole->graph->chain, node) + action,
                                                whole->gains.side_of[situation->seat]);
            if (fabs(situation->own_options[action].value - value) > 1e-11)
                fail_msg("%g should be %g in\n%s", situation->own_options[action].value, value, scripts());
        }
    }
    oracle_free(oracle);
}

typedef void WriteGame(uint32_t seed);

static void compare_values(WriteGame *write_game, int games) {
    int shared = 0;
    for (uint32_t seed = 1000; seed < 1000 + (uint32_t)games; seed++) {
        write_game(seed);
        const Plan *plan = load_setting("game: game.lua\nmethod: exact\n")->plan;
        const Strategy *strategy = solve_for((Request){plan, .sharing = seed % 4 ? SHARE_ALWAYS : SHARE_NEVER});
        assert_null(strategy->graph);
        shared += strategy->solution->is_shared;
        g_autoptr(GString) bytes = g_string_new(NULL);
        solution_write(strategy->solution, bytes);
        g_autoptr(GBytes) whole = g_bytes_new(bytes->str, bytes->len), cut = g_bytes_new(bytes->str, bytes->len - 1);
        assert_null(solution_read(cut));
        assert_same_values(solve_for((Request){plan, .needs_whole_graph = true}),
                           solve_for((Request){plan, .known = solution_read(whole)}), plan);
    }
    assert_in_range(shared, games / 2, games);
}

TEST(every_action_of_random_games_is_worth_what_it_is_in_the_whole_graph) {
    compare_values(stateful_game_write, EFFORT(100, 15));
}

TEST(so_is_every_action_where_chance_has_loops) { compare_values(stateful_game_write_with_loops, EFFORT(40, 8)); }

static Stepper *open_for_listing(const Lineup *whole, int seat G_GNUC_UNUSED) { return open_stepper(whole->plan); }

static gint compare_rows(gconstpointer a, gconstpointer b) {
    const StrategyRow *one = a, *other = b;
    int order = one->seat != other->seat ? one->seat - other->seat : strcmp(one->view, other->view);
    if (!order) order = g_strcmp0(one->history, other->history);
    return order ? order : strcmp(one->action, other->action);
}

// The sums by seat, view, history and action, since a view need not show the legal actions.
static GArray *list_rows(Request request) {
    const Strategy *strategy = solve_for(request);
    Lineup lineup = {request.plan, &lineup, .plays = {NULL, strategy, strategy}, .open_stepper = open_for_listing};
    ResultSet *results = (ResultSet *)keep_results(results_new(request.plan->game));
    assert_true(list_strategies(&lineup, &(Monitor){0}, results));
    g_array_sort(results->strategies, compare_rows);
    guint kept = 0;
    FOR_EACH (const StrategyRow, row, results->strategies) {
        StrategyRow *last = kept ? &g_array_index(results->strategies, StrategyRow, kept - 1) : NULL;
        if (!last || compare_rows(last, row) != 0) {
            g_array_index(results->strategies, StrategyRow, kept++) = *row;
            continue;
        }
        last->chance += row->chance;
        last->value += row->value;
        last->reached += row->reached;
    }
    return g_array_set_size(results->strategies, kept);
}

static void compare_listings(WriteGame *write_game, uint32_t games) {
    for (uint32_t seed = 2000; seed < 2000 + games; seed++) {
        write_game(seed);
        const Plan *plan = load_setting("game: game.lua\nmethod: exact\n")->plan;
        const GArray *rows = list_rows((Request){plan}),
                     *expected =
                         list_rows((Request){plan, .appraises = true, .advises = true, .needs_whole_graph = true});
        assert_int_equal(rows->len, expected->len);
        for (guint at = 0; at < rows->len; at++) {
            const StrategyRow *one = &g_array_index(rows, StrategyRow, at),
                              *other = &g_array_index(expected, StrategyRow, at);
            if (compare_rows(one, other) != 0 || one->chance != other->chance ||
                fabs(one->value - other->value) + fabs(one->reached - other->reached) > 1e-10)
                fail_msg("the row of %s at %s differs in\n%s", one->action, one->view, scripts());
        }
    }
}

TEST(random_games_have_the_rows_of_their_whole_graphs) { compare_listings(stateful_game_write, EFFORT(60, 10)); }
TEST(so_have_games_with_loops_of_chance) { compare_listings(stateful_game_write_with_loops, EFFORT(30, 6)); }

// A seat takes 1 point, or makes this throw for 2.
static const Plan *load_throw(const char *throw) {
    write_file("bot.lua", "");
    write_file("game.lua", text("return {players = 1, open = true,\n"
                                "metrics = {x = {help = 'X', aim = 'max'}, throws = 'Throws'}, step = function(_, t)\n"
                                "if t:ask(1, {'take', 'throw'}) == 'take' then t:add('x', 1) return true end\n"
                                "local die %s\nif die > 2 then t:add('x', 2) end return true end}",
                                throw));
    return load_setting("game: game.lua\nmethod: exact\n")->plan;
}

TEST(a_loop_with_a_choice_or_a_win_in_it_keeps_the_whole_graph) {
    assert_non_null(solve_for((Request){load_throw("repeat die = t:roll(6) until die > 1")})->solution);
    assert_null(solve_for((Request){load_throw("repeat die = t:roll(6) until t:ask(1, {1, 2}) == 1")})->solution);
    write_file("game.lua", "return {players = 2, open = true, step = function(_, t) local seat = t:ask(1, {1, 2})\n"
                           "while t:chance(1, 2) do t:win(seat) end return true end}");
    assert_null(solve_for((Request){load_setting("game: game.lua\nmethod: exact\n")->plan})->solution);
}

// Throwing costs 1 a time until the top face, which pays just as much as that. Rounding must not break the tie.
TEST(a_fair_loop_is_as_good_as_not_playing) {
    for (int sides = 3; sides <= 13; sides++)
        for (int first = 0; first < 2; first++) {
            write_file("bot.lua", "");
            write_file("game.lua",
                       text("return {players = 1, open = true, metrics = {x = {help = 'X', aim = 'max'}},\n"
                            "step = function(_, t) if t:ask(1, {0, 1}) ~= %d then return true end\n"
                            "repeat local d = t:roll(%d) t:add('x', -1) until d == 1 t:add('x', %d) return true end}",
                            first, sides, sides));
            const Plan *plan = load_setting("game: game.lua\nmethod: exact\n")->plan;
            assert_non_null(solve_for((Request){plan})->solution);
            assert_true(g_array_index(list_rows((Request){plan}), StrategyRow, 0).chance == 1);
        }
}

TEST(a_folded_loop_keeps_its_fractions_and_what_it_counts) {
    write_file("e.yaml", "game: game.lua\nparams: {seats: optimal}\nmethod: exact");
    load_throw("repeat die = t:roll(6) until die > 1 t:add('throws', 1)");
    assert_contains(shell("oddsmith run e.yaml").out, "8/5");
    load_throw("repeat die = t:roll(6) t:add('throws', 1) until die > 1");
    assert_contains(shell("oddsmith run e.yaml").out, "6/5");
    load_throw("repeat die = t:roll(6) t:add('x', 1) until die > 1");
    assert_contains(shell("oddsmith run e.yaml").out, "14/5");
}

// The positions that are played, as a share of those that the steps have one by one.
static double share_played(const char *game, const char *params, uint64_t caller_seats) {
    const Plan *plan = load_setting(text("game: %s\nparams: %s\nmethod: exact", project_file(game), params))->plan;
    g_autoptr(Stepper) stepper = script_stepper_new(plan, &(StepperOptions){NULL, caller_seats});
    Monitor plainly = {0}, shared = {0};
    steps_free(explore(stepper, SHARE_NEVER, &plainly));
    steps_free(explore(stepper, SHARE_ALWAYS, &shared));
    return (double)shared.positions / (double)plainly.positions;
}

TEST(what_only_a_view_reads_does_not_keep_steps_apart) {
    const char *const pig = "scripts/games/pig.lua";
    assert_true(share_played(pig, "{goal: 50}", 3) < 0.25);
    assert_true(share_played(pig, text("{goal: 50, seats: %s}", project_file("scripts/bots/pig/hold_at.lua")), 0) <
                0.25);
}

// A number for the start's tape and leaves, among those of `steps`; or -1 if the sharer must be cut anew.
static int number_step(SharedGraph *graph, Sharer *sharer, Position start, Interner *starts, Interner *steps) {
    CellValue cells[MOST_CELLS];
    Position root;
    if (!sharer->split(sharer, start, cells, &root)) return -1;
    g_autoptr(GArray) leaves = g_array_sized_new(false, false, sizeof(Leaf), 1);
    int tape = shared_graph_step(graph, root, cells, starts, leaves);
    g_array_append_vals(leaves, &(Leaf){tape}, 1);
    return tape == NO_TAPE ? -1 : interner_number(steps, leaves->data, leaves->len * sizeof(Leaf));
}

// Holds a graph that has had all the starts after each one against a new graph. False as above.
static bool compare_graphs(Sharer *sharer, const Interner *positions) {
    Walk walk = {.most_states = 1000000, &(Monitor){0}, .advice = ""};
    g_autoptr(Steps) room = steps_new(&walk);
    g_autoptr(Interner) steps = interner_new();
    g_autoptr(SharedGraph) used = NULL;
    for (int at = interner_count(positions) - 1; at >= 0; at--) {
        Position start = position_at(positions, at), root;
        if (!sharer->split(sharer, start, (CellValue[MOST_CELLS]){0}, &root)) return false;
        if (!used) used = shared_graph_new(sharer, room->tapes, &walk, false);
        g_autoptr(SharedGraph) fresh = shared_graph_new(sharer, room->tapes, &walk, false);
        int step = number_step(fresh, sharer, start, room->starts, steps);
        if (step < 0) return false;
        if (number_step(used, sharer, start, room->starts, steps) != step) fail_msg("start %d of\n%s", at, scripts());
    }
    return true;
}

TEST(a_tape_does_not_depend_on_the_starts_before_it) {
    enum { GAMES = EFFORT(100, 10) };
    int compared = 0;
    for (uint32_t seed = 3000; seed < 3000 + GAMES; seed++) {
        stateful_game_write(seed);
        g_autoptr(Stepper) stepper = open_stepper(load_setting("game: game.lua\nmethod: exact\n")->plan);
        g_autoptr(Steps) plain = explore(stepper, SHARE_NEVER, &(Monitor){0});
        g_autoptr(Sharer) sharer = stepper->share(stepper);
        bool is_compared = compare_graphs(sharer, plain->starts);
        while (!is_compared && sharer->recut(sharer)) is_compared = compare_graphs(sharer, plain->starts);
        compared += is_compared;
    }
    assert_in_range(compared, GAMES * 2 / 3, GAMES);
}

TEST(an_error_in_a_shared_step_is_told_with_its_line) {
    write_file("g.lua",
               "return {metrics = {x = 'X'}, start = function() return {a = 0, b = 0} end, step = function(s, t)\n"
               "local sum = 0 for _ = 1, 6 do sum = sum + t:roll(6) end\n"
               "s.a, s.b = s.b, (s.a + sum) % 40\n"
               "if s.a == 0 and s.b == 0 then t:add('x', s.missing + 1) end return sum == 6 end}");
    write_file("e.yaml", "game: g.lua\nmethod: exact");
    assert_ends(shell("oddsmith run e.yaml"), 2, "g.lua:4: attempt to perform arithmetic on a nil value");
}

TESTS(CASE(the_shared_graph_of_random_games_equals_trying_every_path),
      CASE(every_action_of_random_games_is_worth_what_it_is_in_the_whole_graph),
      CASE(so_is_every_action_where_chance_has_loops), CASE(so_have_games_with_loops_of_chance),
      CASE(a_loop_with_a_choice_or_a_win_in_it_keeps_the_whole_graph), CASE(a_fair_loop_is_as_good_as_not_playing),
      CASE(a_folded_loop_keeps_its_fractions_and_what_it_counts),
      CASE(random_games_have_the_rows_of_their_whole_graphs), CASE(what_only_a_view_reads_does_not_keep_steps_apart),
      CASE(a_tape_does_not_depend_on_the_starts_before_it), CASE(an_error_in_a_shared_step_is_told_with_its_line))
