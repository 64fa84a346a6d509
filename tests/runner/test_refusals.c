// A game that is too large is refused long before its limit, with a rough size, the cause and the cure.
#include "games/core/stream.h"
#include "runner/solve/walk/meetings.h"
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

TEST(a_cure_fits_its_cause) {
    const char *refusal = refusal_of_step(
        DECK "for top = 52, 2, -1 do local at = t:roll(top) deck[top], deck[at] = deck[at], deck[top] end\n"
             "t:add('x', deck[1])",
        250000);
    assert_contains(refusal, "deal from it unshuffled");
    assert_lacks(refusal, "counter");
    assert_lacks(refusal, "neglect");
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
      CASE(a_game_that_would_fit_if_it_were_open_says_so), CASE(a_counter_is_found_among_fields_with_more_values),
      CASE(a_game_that_spreads_slowly_is_seen_to_be_far_past_the_limit), CASE(a_game_that_just_fits_is_solved),
      CASE(neglect_does_not_put_off_a_refusal), CASE(meetings_prove_an_excess_only_where_there_is_one),
      CASE(a_cure_fits_its_cause), CASE(an_error_that_only_a_narration_meets_is_told_although_the_steps_are_shared))
