// A game that is too large is refused long before its limit, with a rough size, the cause and the cure.
#include "games/core/stream.h"
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/steps/explore.h"
#include "runner/solve/walk/meetings.h"
#include "runner/solve/walk/recapture.h"
#include "tests/support/sampling.h"
#include "tests/support/step_game.h"

#include <math.h>

#define DECK "local deck = {} for card = 1, 52 do deck[card] = card end\n"

static const char *refusal_of(const char *yaml) {
    write_file("e.yaml", text("game: g.lua\nmethod: exact\n%s\n", yaml));
    Result result = shell("oddsmith run e.yaml");
    assert_int_equal(result.status, 2);
    return result.err;
}

static const char *refusal_of_step(const char *body, int states) {
    write_step_game("x = 'X'", body);
    return refusal_of(text("limits: {states: %d}", states));
}

static double size_in(const char *refusal) {
    assert_contains(refusal, "with roughly ");
    double size = 0;
    for (const char *at = strstr(refusal, "with roughly ") + strlen("with roughly "); *at != ' '; at++)
        if (*at != ',') size = 10 * size + (*at - '0');
    return size;
}

TEST(cards_that_are_taken_one_by_one_point_to_deal) {
    const char *const takes[] = {"t:take(deck)", "table.remove(deck, t:roll(#deck))"};
    for (size_t at = 0; at < G_N_ELEMENTS(takes); at++) {
        const char *refusal = refusal_of_step(
            text(DECK "local hand = {}\nfor nth = 1, 5 do hand[nth] = %s end t:add('x', hand[1])", takes[at]), 250000);
        assert_contains(refusal, "within one step");
        assert_contains(refusal, "the local `hand` (g.lua:5), in the loop of chance at g.lua:5");
        assert_contains(refusal, "take them together with t:deal");
        assert_near(size_in(refusal) / (52 * 51 * 50 * 49), 1, 0.7);
    }
}

TEST(a_deal_that_is_too_large_is_counted) {
    assert_contains(refusal_of_step(DECK "t:add('x', t:deal(deck, 13)[1])", 6000000), "namely 635,013,559,600");
    const char *const twice[] = {DECK "local hole = t:deal(deck, 2) t:add('x', hole[1] + t:deal(deck, 5)[1])",
                                 "if state.deck then t:add('x', t:deal(state.deck, 5)[1]) return true end\n" DECK
                                 "t:deal(deck, 2) state.deck = deck return false"};
    for (size_t at = 0; at < G_N_ELEMENTS(twice); at++)
        assert_contains(refusal_of_step(twice[at], 6000000), "1,326 positions that have some 2,000,000 outcomes each");
}

TEST(a_counter_without_bound_is_told_from_a_large_game) {
    const char *refusal = refusal_of_step("state.n = state.n + 1 return t:roll(6) == 1", 100000);
    assert_contains(refusal, "no end of its positions in sight");
    assert_contains(refusal, "mostly through `state.n`; a counter belongs in t:add");
}

TEST(steps_that_would_take_too_long_are_refused) {
    const char *refusal = refusal_of_step("local sum = 0\n"
                                          "for nth = 1, 8 do sum = (sum + t:roll(6) * (state.n + nth)) % 199 end\n"
                                          "state.n = state.n * 199 + sum return state.n > 150000",
                                          250000);
    assert_contains(refusal, "moves to try from each");
    assert_contains(refusal, "the local `sum` (g.lua:4), in the loop of chance at g.lua:4");
}

// The score has more values than any local, but there would be room for all the scores.
TEST(a_game_that_would_fit_if_it_were_open_says_so) {
    const char *hog = read_file(project_file("bench/games/hog.lua"));
    const char *yaml = "params: {seats: optimal, goal: 30, most: 12}\nlimits: {states: 20000}";
    write_file("g.lua", hog);
    output_of("sed -i 's/open = true, //' g.lua");
    const char *refusal = refusal_of(yaml);
    assert_contains(refusal, "mostly through the local `sum` (g.lua:9), in the loop of chance at g.lua:8");
    assert_contains(refusal, "declare `open = true`");
    write_file("g.lua", hog);
    output_of("oddsmith run e.yaml");

    output_of("sed -i 's/open = true, //' g.lua");
    refusal = refusal_of("params: {seats: optimal, goal: 3000, most: 3}\nlimits: {states: 2000}");
    assert_contains(refusal, "mostly through `state.score`");
    assert_lacks(refusal, "open = true");
}

// Throwing a 1 brings the turn back to the very same position, by way of a choice.
TEST(an_open_game_says_why_every_position_counts) {
    write_file("g.lua", "return {players = 1, open = true, metrics = {turns = {aim = 'min'}},\n"
                        "start = function() return {score = 0, pot = 0} end,\n"
                        "step = function(state, t) repeat local face = t:roll(6)\n"
                        "  if face > 1 then state.pot = face == 2 and 0 or state.pot + face end\n"
                        "  local stops = state.pot == 0 or state.score + state.pot >= 100 or t:ask(1, {1, 2}) == 1\n"
                        "  until stops\n"
                        "  t:add('turns', 1) state.score, state.pot = state.score + state.pot, 0\n"
                        "  return state.score >= 100 end}");
    const char *yaml = "params: {seats: optimal}\nlimits: {states: 7000}";
    const char *refusal = refusal_of(yaml);
    assert_contains(refusal, "every position counts, since a step has a loop");
    assert_contains(refusal, "end the step on each way round");
    assert_lacks(refusal, "t:deal");
    output_of("sed -i 's/until stops/if not stops then return false end &/' g.lua && oddsmith run e.yaml");
}

static void write_race(const char *before, const char *after) {
    write_file("g.lua", text("return {players = 2, open = true, start = function() return {0, 0, turn = 1} end,\n"
                             "step = function(s, t) local me, sum = s.turn, 0\n"
                             "  local dice = t:ask(me, {3, 4, 5}, {s[1], s[2]}) s.turn = 3 - me %s\n"
                             "  for _ = 1, dice do sum = sum + t:roll(3) end\n"
                             "  s[me] = s[me] + (sum %% 4 == 0 and 1 or sum) %s\n"
                             "  if s[me] >= 40 then t:win(me) return true end end}",
                             before, after));
}

TEST(so_does_one_with_any_other_obstacle) {
    const char *yaml = "params: {seats: optimal}\nlimits: {states: 12000}";
    write_race("if dice == 3 then return false end if s[1] > 30 then t:win(3 - me) return true end", "");
    assert_contains(refusal_of(yaml), "every position counts, since its best play could go on for ever");
    write_race("", "if s[1] == 20 and s[2] == 20 then return true end if s[1] == 13 then t:win(1) end");
    assert_contains(refusal_of(yaml), "since the game can both go on after a win and be drawn");
    write_race("", "");
    output_of("oddsmith run e.yaml");
    write_file("b.lua", "local last = 0 return {choose = function() last = 1 - last return 3 + last end}");
    assert_contains(refusal_of("params: {seats: [best_response, b.lua]}\nlimits: {states: 12000}"),
                    "since a bot at the table has a memory");
}

// No number of rolls is the last, though the way to keep rolling is a rare one.
TEST(a_counter_is_found_among_fields_with_more_values) {
    write_file("g.lua", "return {players = 1, open = true, metrics = {x = {aim = 'max'}},\n"
                        "start = function() return {total = 0, misses = 0, rolls = 0} end,\n"
                        "step = function(state, t) state.rolls = state.rolls + 1\n"
                        "  for _ = 1, 3 do local face = t:roll(4)\n"
                        "    if face == 1 then state.misses = state.misses + 1 end\n"
                        "    if face > 2 then state.total = state.total + face end end\n"
                        "  if state.misses > 5 or state.total > 200 then return true end\n"
                        "  if t:ask(1, {'stop', 'roll'}) == 'stop' then t:add('x', state.total) return true end end}");
    const char *refusal = refusal_of("params: {seats: optimal}\nlimits: {states: 200000}");
    assert_contains(refusal, "no end of its positions in sight");
    assert_contains(refusal, "mostly through `state.rolls`; a counter belongs in t:add");
    assert_contains(refusal, "or use the bot `learned` or `search`");
}

// Only a look ahead can see more than the limit.
TEST(a_game_that_spreads_slowly_is_seen_to_be_far_past_the_limit) {
    const char *refusal =
        refusal_of_step("local sum = 0\nfor _ = 1, 3000 do sum = sum + t:roll(6) end t:add('x', sum)", 250000);
    assert_contains(refusal, "mostly through the local `sum` (g.lua:4), in the loop of chance at g.lua:4");
    assert_in_range(size_in(refusal), 2 * 250000, 3000 * 3000 * 5 / 2);
    write_file("g.lua", read_file(project_file("bench/games/hog.lua")));
    refusal = refusal_of("params: {seats: optimal, goal: 100000, most: 8}\nlimits: {states: 200000}");
    assert_contains(refusal, "mostly through `state.score`; make the game smaller");
    assert_true(size_in(refusal) >= 2 * 200000);
}

// Each has over 115,000 positions, which a look ahead must not take for more.
TEST(a_game_that_just_fits_is_solved) {
    const char *const games[] = {
        "if state.dice then return true end state.dice = t:dice(5, 25) return false",
        ("if state.hand then return true end local deck = {} for card = 1, 44 do deck[card] = card end\n"
         "state.hand = t:deal(deck, 4) return false"),
        "state.n = state.n + t:roll(3) return state.n >= 130000",
        "state.n, state.m = state.n + t:roll(2) - 1, (state.m or 0) + 1 return state.m == 510",
    };
    write_file("e.yaml", "game: g.lua\nmethod: exact\nlimits: {states: 140000}");
    for (size_t at = 0; at < EFFORT(G_N_ELEMENTS(games), 1); at++) {
        write_step_game("x = 'X'", text("t:add('x', 1) %s", games[at]));
        output_of("oddsmith run e.yaml");
    }
}

// The second has as many positions, but nearly all of them are very unlikely.
TEST(neglect_does_not_put_off_a_refusal) {
    const char *yaml = "neglect: 1e-3\nlimits: {states: 1000000}",
               *body = "state.n = state.n * 100 + t:pick(WEIGHTS) if state.n > 1e12 then t:add('x', state.n % 2) "
                       "return true end return false";
    write_step_game("x = 'X'", text("local WEIGHTS = {} for at = 1, 99 do WEIGHTS[at] = 1 end %s", body));
    assert_true(size_in(refusal_of(yaml)) >= 10 * 1000000);
    write_step_game("x = {chance = true}",
                    text("local WEIGHTS = {3e5} for at = 2, 99 do WEIGHTS[at] = 1 end %s", body));
    assert_contains(output_of("oddsmith run e.yaml 2>&1"), "leave out play");
}

// Each game runs in one of many lanes, and draws a new lane after so many states. All lanes are equally likely, which
// makes the meetings as few as they can be.
static bool proves_excess(int seed, int lanes, int stay, int64_t limit) {
    enum { LENGTH = 32 };
    Stream stream = stream_open((uint64_t)seed, 0, STREAM_RULES);
    g_autoptr(Interner) met = interner_new();
    g_autoptr(Meetings) meetings = meetings_new(met, LENGTH, limit);
    for (int game = 0; game < 1000 && meetings_wanted_length(meetings); game++) {
        for (uint64_t state[2] = {0}; state[0] < LENGTH; state[0]++) {
            if (state[0] % (uint64_t)stay == 0) state[1] = stream_below(&stream, (uint64_t)lanes);
            meetings_note(meetings, (Position){state, sizeof state}, (int)state[0], game);
        }
        if (game % 8 == 0 && meetings_prove_excess(meetings, INFINITY, false)) return true;
    }
    return false;
}

TEST(meetings_prove_an_excess_only_where_there_is_one) {
    for (int seed = 0; seed < EFFORT(30, 3); seed++) {
        int stay = (int[]){1, 4, 32}[seed % 3];
        assert_false(proves_excess(seed, 2000, stay, 32 * 2000));
        assert_true(proves_excess(seed, 8000, stay, 32 * 2000));
    }
}

// Each game runs in one of many lanes, of which the first tenth come up in half of all games.
static double count_surely(int seed, int lanes, int stay) {
    enum { LENGTH = 16 };
    Stream stream = stream_open((uint64_t)seed, 0, STREAM_RULES);
    g_autoptr(Interner) met = interner_new();
    g_autoptr(Recapture) recapture = recapture_new(met);
    for (int game = 0; game < lanes; game++)
        for (uint64_t state[2] = {0}; state[0] < LENGTH; state[0]++) {
            if (state[0] % (uint64_t)stay == 0)
                state[1] = stream_below(&stream, (uint64_t)(seed % 2 && game % 2 ? lanes / 10 : lanes));
            recapture_note(recapture, (Position){state, sizeof state}, (int)state[0]);
        }
    double sure = recapture_end_round(recapture).sure;
    assert_true(sure > interner_count(met));
    return sure / LENGTH;
}

TEST(a_recapture_counts_more_states_than_it_met_and_no_more_than_there_are) {
    for (int seed = 0; seed < EFFORT(12, 2); seed++)
        assert_in_range(count_surely(seed, 10000, (int[]){1, 4, 16}[seed % 3]), 5000, 10000);
}

typedef struct {
    const char *message;
    int64_t positions; // that the walk entered first
} Verdict;

static Verdict verdict_on(const char *yaml, int threads) {
    g_autoptr(Experiment) experiment =
        experiment_load(&(Source){"e.yaml", .text = text("game: g.lua\n%s", yaml)}, NULL);
    g_autoptr(Point) point = point_new(experiment, 0, false, NULL);
    g_autoptr(Stepper) stepper = script_stepper_new(point->plan, &(StepperOptions){0});
    g_auto(Halt) halt = {0};
    Monitor monitor = {.threads = threads};
    assert_null(chain_explore(stepper, point->plan->limits.states, &monitor, &halt));
    assert_int_equal(halt.kind, HALT_DECLINED);
    return (Verdict){text("%s", halt.message), monitor.positions};
}

// A call of `toil` counts as a million instructions, and takes no time.
#define TOIL                                                                                                           \
    "local HAY, NEEDLE = ('.'):rep(10000), ('.'):rep(12784)\n"                                                         \
    "local function toil() assert(not HAY:find(NEEDLE, 1, true)) end\n"

static void write_toiling_game(const char *body) {
    write_file("g.lua", text(TOIL "return {players = 1, metrics = {x = 'X'}, start = function() return {n = 1} end,\n"
                                  "step = function(state, t) t:add('x', 1) %s end}",
                             body));
}

// With 300,000 starts, it is well within the limit on states.
TEST(heavy_moves_are_refused_early_and_alike_on_any_threads) {
    write_file("bot.lua", TOIL "return {choose = function() toil() return 1 end}");
    const char *const toils[] = {"toil()", "t:ask(1, {1, 2})"};
    for (size_t at = 0; at < G_N_ELEMENTS(toils); at++) {
        write_toiling_game(text("state.n = state.n * 8 + t:roll(8) - 1 %s return state.n >= 8 ^ 7", toils[at]));
        Verdict verdict = verdict_on("params: {seats: bot.lua}", 1);
        assert_contains(verdict.message, "some 8,000,000 Lua instructions to run for each, the game outgrows the work");
        assert_contains(verdict.message, "do less for each move; or raise the limit");
        assert_in_range(verdict.positions, 1, 1000);
        assert_string_equal(verdict_on("params: {seats: bot.lua}", 3).message, verdict.message);
    }
}

// The second would be five times too much work if each of its starts were played.
TEST(heavy_moves_are_solved_where_they_are_few_or_shared) {
    write_file("e.yaml", "game: g.lua\nmethod: exact\nparams: {seats: random}");
    write_toiling_game("state.n = state.n * 8 + t:roll(8) - 1 toil() return state.n >= 8 ^ 5");
    output_of("oddsmith run e.yaml");
    write_toiling_game("local face = t:roll(40) toil() face = face + t:roll(2) // 2 * 40\n"
                       "state.n, state.m = state.n + face // 20, (state.m or 0) + 1 return state.m == 70");
    output_of("oddsmith run e.yaml");
}

// The first has nothing beside its counter, and the second has much.
TEST(a_counter_with_heavy_moves_is_followed_only_as_far_as_there_is_room) {
    write_toiling_game("toil() state.n = state.n + 1 return t:roll(6) == 1");
    Verdict verdict = verdict_on("params: {seats: random}", 1);
    assert_contains(verdict.message, "mostly through `state.n`; a counter belongs in t:add");
    assert_in_range(verdict.positions, 72000 - 100, 72000 + 2000);
    write_toiling_game("state.n, state.m = state.n + 1, t:roll(100) toil() return state.m == 1");
    verdict = verdict_on("params: {seats: random}", 1);
    assert_contains(verdict.message, "no end of its positions in sight");
    assert_in_range(verdict.positions, 1, 3000);
    assert_contains(verdict.message, "mostly through `state.n`");
}

TEST(a_wide_call_is_refused_at_once_if_its_outcomes_are_slow) {
    write_toiling_game(DECK "t:deal(deck, 5) toil() return true");
    assert_contains(verdict_on("params: {seats: random}", 2).message,
                    "2,598,960 outcomes of one call, and some 1,000,000 Lua instructions");
}

// Either has few enough starts, but no room for what is kept with them.
TEST(a_game_that_would_fill_the_memory_is_refused_before_it_does) {
    const char *yaml = "params: {seats: random}\nlimits: {states: 250000}";
    write_toiling_game("state.n = (state.n * 31 + t:roll(2000)) % 100000 return state.n == 0");
    Verdict verdict = verdict_on(yaml, 1);
    assert_contains(verdict.message, "some 2,000 outcomes to keep for each, the game outgrows the memory");
    assert_in_range(verdict.positions, 1, 200);
    write_toiling_game(
        "state.n = state.n * 10 + t:roll(10) - 1 state.map = NEEDLE .. HAY .. state.n return state.n >= 1e6");
    verdict = verdict_on(yaml, 1);
    assert_contains(verdict.message, "some 20,000 bytes to keep for each");
    assert_in_range(verdict.positions, 1, 1000);
}

TEST(a_bot_that_draws_too_much_for_one_move_is_refused_at_once) {
    write_file("g.lua", "return {players = 1, step = function(_, t) t:ask(1, {1, 2}) t:win(1) return true end}");
    static const char bot[] = "return {choose = function() local sum = 0\n"
                              "for _ = 1, %d do sum = sum + math.random(6) end return 1 + sum %% 2 end}";
    write_file("bot.lua", text(bot, 14));
    assert_contains(refusal_of("params: {seats: bot.lua}"),
                    "g.lua:1: from here, chance events follow each other with nowhere to stop in between, and have "
                    "over 1,000,000,000 outcomes together");
    write_file("bot.lua", text(bot, 5));
    write_file("e.yaml", "game: g.lua\nmethod: exact\nparams: {seats: bot.lua}\nlimits: {states: 7776}");
    output_of("oddsmith run e.yaml");
}

// A probe meets the fault long before its path has its turn.
TEST(probing_changes_neither_an_answer_nor_a_fault) {
    static const char body[] =
        "local sum = 0 pcall(function() for _, face in ipairs(t:dice(3, 6)) do sum = sum + face end\n"
        "for _ = 1, 2 do sum = sum + t:roll(6) end end) t:add('x', sum + (sum < %d and 0 or {}))";
    solve_step_game("x = 'X'", text(body, 31), "");
    assert_near(sql_value("SELECT value FROM e WHERE method = 'exact'"), 17.5, 1e-12);
    assert_contains(refusal_of_step(text(body, 27), 6000000), "attempt to perform arithmetic on a table value");
}

TEST(a_cure_fits_its_cause) {
    const char *refusal = refusal_of_step(
        DECK "for top = 52, 2, -1 do local at = t:roll(top) deck[top], deck[at] = deck[at], deck[top] end\n"
             "t:add('x', deck[1])",
        250000);
    assert_contains(refusal, "deal from it unshuffled");
    assert_lacks(refusal, "counter");
    assert_lacks(refusal, "neglect");
    assert_contains(
        refusal_of_step("state.have = state.have or {} state.have[t:roll(40)] = true return t:roll(99) == 1", 250000),
        "mostly through `state.have`; where its entries are alike, keep how many");
}

TEST(an_error_that_only_a_narration_meets_is_told_although_the_steps_are_shared) {
    write_file("g.lua", "local NAMES = {} for n = 0, 40 do NAMES[n] = 'a round' end NAMES[35] = nil\n"
                        "return {metrics = {x = 'X'}, start = function() return {round = 0, score = 0} end,\n"
                        "step = function(state, t) t:say('It is ' .. NAMES[state.round])\n"
                        "  local sum = 0 for _ = 1, 3 do sum = sum + t:roll(6) end\n"
                        "  state.score, state.round = (state.score + sum) % 20, state.round + 1\n"
                        "  if state.round == 40 then t:add('x', state.score) return true end end}");
    assert_contains(refusal_of(""), "g.lua:3: attempt to concatenate a nil value");
}

TESTS(CASE(cards_that_are_taken_one_by_one_point_to_deal), CASE(a_deal_that_is_too_large_is_counted),
      CASE(a_counter_without_bound_is_told_from_a_large_game), CASE(steps_that_would_take_too_long_are_refused),
      CASE(a_game_that_would_fit_if_it_were_open_says_so), CASE(an_open_game_says_why_every_position_counts),
      CASE(so_does_one_with_any_other_obstacle), CASE(a_counter_is_found_among_fields_with_more_values),
      CASE(a_game_that_spreads_slowly_is_seen_to_be_far_past_the_limit), CASE(a_game_that_just_fits_is_solved),
      CASE(neglect_does_not_put_off_a_refusal), CASE(meetings_prove_an_excess_only_where_there_is_one),
      CASE(a_recapture_counts_more_states_than_it_met_and_no_more_than_there_are),
      CASE(heavy_moves_are_refused_early_and_alike_on_any_threads),
      CASE(heavy_moves_are_solved_where_they_are_few_or_shared),
      CASE(a_counter_with_heavy_moves_is_followed_only_as_far_as_there_is_room),
      CASE(a_wide_call_is_refused_at_once_if_its_outcomes_are_slow),
      CASE(a_game_that_would_fill_the_memory_is_refused_before_it_does),
      CASE(a_bot_that_draws_too_much_for_one_move_is_refused_at_once),
      CASE(probing_changes_neither_an_answer_nor_a_fault), CASE(a_cure_fits_its_cause),
      CASE(an_error_that_only_a_narration_meets_is_told_although_the_steps_are_shared))
