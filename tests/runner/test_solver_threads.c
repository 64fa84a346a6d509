// The crew, and that a solver gives the same bits on any number of threads.
#include "runner/base/crew.h"
#include "tests/support/harness.h"

enum { CALLERS = 4, JOBS = 200, THREADS = 3 };

typedef struct {
    int done[JOBS];
    atomic_int busy[THREADS];
    atomic_bool has_clashed;
} Chores;

static void do_chore(void *context, int worker, int job) {
    Chores *chores = context;
    if (worker >= THREADS || chores->busy[worker]++) chores->has_clashed = true;
    chores->done[job]++;
    g_thread_yield();
    if (worker < THREADS) chores->busy[worker]--;
}

static void hand_out_chores(void *context, int worker G_GNUC_UNUSED, int caller) {
    crew_run(THREADS, JOBS, do_chore, (Chores *)context + caller);
}

TEST(each_job_is_done_once_and_no_two_threads_are_one_worker) {
    Chores chores[CALLERS] = {0};
    crew_run(2 * CALLERS, CALLERS, hand_out_chores, chores);
    for (int caller = 0; caller < CALLERS; caller++) {
        assert_false(chores[caller].has_clashed);
        for (int job = 0; job < JOBS; job++) assert_int_equal(chores[caller].done[job], 1);
    }
}

static void meet(void *arrived, int worker G_GNUC_UNUSED, int job G_GNUC_UNUSED) {
    for (++*(atomic_int *)arrived; *(atomic_int *)arrived < THREADS;) g_thread_yield();
}

// It would never end on fewer threads.
TEST(jobs_run_side_by_side) {
    atomic_int arrived = 0;
    crew_run(THREADS, THREADS, meet, &arrived);
    assert_int_equal(arrived, THREADS);
}

static Result solve(const char *game, const char *params, int threads) {
    write_file("e.yaml", text("game: %s\nparams: %s\nmethod: exact", game, params));
    return shell("rm -f results.db* && oddsmith run e.yaml --quiet --threads %d", threads);
}

static const char *rows_of(const char *game, const char *params, int threads) {
    assert_int_equal(solve(game, params, threads).status, 0);
    return sql("SELECT metric, item, quote(value), fraction FROM e ORDER BY 1, 2");
}

// Gives the value of the metric, or of its first item.
static double solve_both_ways(const char *game, const char *params, const char *metric) {
    const char *alone = rows_of(game, params, 1);
    assert_string_equal(rows_of(game, params, THREADS), alone);
    return sql_value("SELECT value FROM e WHERE metric = '%s' AND coalesce(item, 1) = 1", metric);
}

// The values are from other solvers. Ur is drafted plainly, and has many loops of one level. Hog is shared.
TEST(famous_games_have_the_same_bits) {
    if (EFFORT(false, true)) skip(); // the games below take the same paths
    assert_near(solve_both_ways(project_file("bench/games/hog.lua"), "{seats: optimal, goal: 30}", "win"), 0.55756027,
                1e-8);
    assert_near(solve_both_ways(project_file("bench/games/ur.lua"), "{seats: optimal, pieces: 2}", "win"), 0.51857291,
                1e-8);
}

// One loop has more states than a job or a block of sums takes. Three smaller ones lie behind it, on one level.
TEST(large_tangled_loops_have_the_same_bits) {
    write_file("maze.lua",
               "return {players = 1, open = true, metrics = {gold = {help = 'Gold', aim = 'max'}, turns = 'Turns'},\n"
               "start = function() return {room = 0, x = 0} end, step = function(s, t)\n"
               "  local size = s.room == 0 and 9001 or 1009\n"
               "  local way, die = t:ask(1, {2, 3}, {room = s.room, x = s.x}), t:roll(4)\n"
               "  t:add('turns', 1) t:add('gold', (s.x + way) % 5)\n"
               "  if die == 4 and s.room > 0 then return true end\n"
               "  if die == 4 then s.room, s.x = 1 + s.x % 3, 0 else s.x = (s.x * (way + 2 * die) + die) % size end\n"
               "end}");
    assert_near(solve_both_ways("maze.lua", "{seats: optimal}", "turns"), 8, 1e-9);
    if (EFFORT(false, true)) return; // a whole graph on threads has a smaller test
    double gold = sql_value("SELECT value FROM e WHERE metric = 'gold'");
    output_of("sed 's/open = true,//' maze.lua >whole.lua");
    assert_near(solve_both_ways("whole.lua", "{seats: optimal}", "gold"), gold, 1e-9);
}

// Its dice are shared among some thousand starts, many of which have one tape. `late` is played in its last round but
// one.
static const char *write_long_game(const char *late) {
    write_file("long.lua",
               text("return {players = 1, open = true, metrics = {x = {help = 'X', aim = 'max'}, rounds = 'Rounds'},\n"
                    "start = function() return {a = 0, b = 0, round = 1} end, step = function(s, t)\n"
                    "  local sum = 0\n"
                    "  for _ = 1, 4 do sum = sum + t:roll(t:ask(1, {2, 4, 6})) end\n"
                    "  t:add('x', (sum + s.a) %% 7) t:add('rounds', 1)\n"
                    "  s.a, s.b = (s.b + sum) %% 23, (s.a + 1) %% 23\n"
                    "  if s.round == 5 then %s end\n"
                    "  s.round = s.round + 1\n"
                    "  return s.round > 6\n"
                    "end}",
                    late));
    return "long.lua";
}

TEST(shared_steps_have_the_same_bits_even_where_the_state_outgrows_its_cells) {
    double plain = solve_both_ways(write_long_game(""), "{seats: optimal}", "x");
    assert_near(sql_value("SELECT value FROM e WHERE metric = 'rounds'"), 6, 1e-12);
    assert_near(solve_both_ways(write_long_game("s.new = 1"), "{seats: optimal}", "x"), plain, 1e-12);
}

// Each seat's tree of regrets is large enough for several parts, and the cuts fall within the bids on one die.
TEST(an_equilibrium_has_the_same_bits) {
    write_file("g.lua",
               text("return {players = 2, step = function(_, t)\n"
                    "  local dice, seat, bid = {t:roll(%d), t:roll(%d)}, 1, 0\n"
                    "  while true do\n"
                    "    local bids = {}\n"
                    "    for higher = bid + 1, bid == 0 and 10 or 11 do bids[#bids + 1] = higher end\n"
                    "    local raised = t:ask(seat, bids, {die = dice[seat], bid = bid})\n"
                    "    if raised == 11 then t:win(dice[1] + dice[2] >= bid and 3 - seat or seat) return true end\n"
                    "    seat, bid = 3 - seat, raised\n"
                    "  end\n"
                    "end}",
                    EFFORT(7, 5), EFFORT(7, 5)));
    solve_both_ways("g.lua", "{seats: me}\nbots: {me: {use: optimal, gap: 0.01}}", "win");
    assert_true(sql_value("SELECT sum(value) BETWEEN 1e-9 AND 0.01 FROM e WHERE metric = 'win.gap'"));
}

// Without `open` it needs its whole graph, which has many loops on a level. The bundled one is solved by its steps.
TEST(a_whole_graph_and_its_strategy_have_the_same_bits) {
    const char *params = text("{seats: optimal, goal: %d}\nstrategy: true", EFFORT(20, 14)), *listed[2];
    for (int nth = 0; nth < 2; nth++) {
        listed[nth] = rows_of(project_file("tests/released/pig.lua"), params, nth ? THREADS : 1);
        listed[nth] =
            text("%s%s", listed[nth], sql("SELECT view, action, chance, quote(value), quote(reached) FROM strategies"));
    }
    assert_string_equal(listed[0], listed[1]);
    double won = sql_value("SELECT value FROM e WHERE metric = 'win' AND item = 1");
    assert_near(solve_both_ways(project_file("scripts/games/pig.lua"), params, "win"), won, 1e-12);
}

TEST(the_same_fault_is_told_where_many_starts_have_one) {
    if (EFFORT(false, true)) skip(); // retracing the fault is slow, and the threads do as in the test before
    const char *game = write_long_game("error('at ' .. s.a .. ' and ' .. s.b)");
    Result alone = solve(game, "{seats: optimal}", 1);
    assert_ends(alone, 2, "long.lua:7: at ");
    assert_ends(solve(game, "{seats: optimal}", THREADS), 2, alone.err);
}

// One step of some thousand positions, with decisions, and chances too long for 64 bits. `late` is played near its end.
static const char *write_wide_step(const char *open, const char *late) {
    write_file("wide.lua", text("return {players = 1, open = %s, metrics = {x = {help = 'X', aim = 'max'}},\n"
                                "start = function() return {} end, step = function(_, t)\n"
                                "  local a, b = t:roll(30), t:roll(10)\n"
                                "  a = (a * b + t:ask(1, {1, 2, 3}, {a = a, b = b})) %% 97\n"
                                "  b = b + t:roll(4)\n"
                                "  %s\n"
                                "  t:add('x', (a + b + (t:chance(math.pi / 7) and 1 or 0)) %% 11)\n"
                                "  return true\n"
                                "end}",
                                open, late));
    return "wide.lua";
}

TEST(the_positions_of_one_step_or_of_a_whole_graph_give_the_same_bits) {
    double best = solve_both_ways(write_wide_step("true", ""), "{seats: optimal}", "x");
    assert_near(solve_both_ways(write_wide_step("false", "t:show({a = a, b = b})"), "{seats: optimal}", "x"), best,
                1e-12);
}

// The first step that is shared is so large that helpers play some of it, and meet its names in their own order. A name
// may be chosen half the time, and always gains 1.
TEST(a_shared_graph_that_helpers_have_grown_has_the_same_bits) {
    write_file("names.lua", "return {players = 1, open = true, metrics = {x = {help = 'X', aim = 'max'}},\n"
                            "start = function() return {round = 1, sum = 0} end, step = function(s, t)\n"
                            "  local a, b = t:roll(60), t:roll(20)\n"
                            "  local name = t:ask(1, {'pass', b > 10 and 'take ' .. a or 'wait'})\n"
                            "  s.sum = (s.sum + (a + b + t:roll(2)) % 20) % 20\n"
                            "  t:add('x', name == 'take ' .. a and 1 or 0)\n"
                            "  s.round = s.round + 1\n"
                            "  return s.round > 3\n"
                            "end}");
    assert_near(solve_both_ways("names.lua", "{seats: optimal}", "x"), 1.5, 1e-12);
}

TEST(the_same_fault_is_told_where_many_positions_of_a_step_have_one) {
    const char *game = write_wide_step("true", "t:roll(2) assert(a < 80, 'at ' .. a .. ' and ' .. b)");
    Result alone = solve(game, "{seats: optimal}", 1);
    assert_ends(alone, 2, "wide.lua:6: at ");
    assert_ends(solve(game, "{seats: optimal}", THREADS), 2, alone.err);
}

TESTS(CASE(a_shared_graph_that_helpers_have_grown_has_the_same_bits),
      CASE(the_positions_of_one_step_or_of_a_whole_graph_give_the_same_bits),
      CASE(the_same_fault_is_told_where_many_positions_of_a_step_have_one),
      CASE(each_job_is_done_once_and_no_two_threads_are_one_worker), CASE(jobs_run_side_by_side),
      CASE(famous_games_have_the_same_bits), CASE(large_tangled_loops_have_the_same_bits),
      CASE(shared_steps_have_the_same_bits_even_where_the_state_outgrows_its_cells),
      CASE(an_equilibrium_has_the_same_bits), CASE(a_whole_graph_and_its_strategy_have_the_same_bits),
      CASE(the_same_fault_is_told_where_many_starts_have_one))
