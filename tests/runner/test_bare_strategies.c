// A strategy that was found on a whole graph is kept without that, and plays just the same.
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/strategy/bare_strategy.h"
#include "runner/solve/strategy/solve.h"
#include "runner/table/endings.h"
#include "tests/support/sampling.h"
#include "tests/support/small_games.h"

static void assert_same_strings(const Interner *one, const Interner *other) {
    assert_int_equal(one ? interner_count(one) : -1, other ? interner_count(other) : -1);
    for (int at = 0; one && at < interner_count(one); at++)
        assert_int_equal(interner_find(other, position_at(one, at).bytes, position_at(one, at).size), at);
}

static void assert_same_numbers(const GArray *one, const GArray *other) {
    assert_int_equal(one->len, other->len);
    if (one->len) assert_memory_equal(one->data, other->data, one->len * sizeof(int));
}

static void assert_same_situation(const Strategy *whole, const Strategy *bare, int at, bool has_values) {
    const Situation *own = strategy_situation(whole, at), *read = strategy_situation(bare, at);
    assert_true(own->seat == read->seat && own->history == read->history && own->view_says_all == read->view_says_all);
    assert_int_equal(own->action_count, read->action_count);
    for (int action = 0; action < own->action_count; action++) {
        const Option *one = &strategy_options(whole, own)[action], *other = &strategy_options(bare, read)[action];
        assert_int_equal(one->weight, other->weight);
        if (has_values) assert_memory_equal(&one->value, &other->value, 2 * sizeof(double));
    }
}

static Strategy *read_first(const Plan *plan, const GString *bytes, size_t size) {
    g_autoptr(GBytes) first = g_bytes_new(bytes->str, size);
    return bare_strategy_read(plan, first);
}

static void assert_read_alike(const Plan *plan, const Strategy *whole, bool has_values) {
    g_autoptr(GString) bytes = g_string_new(NULL);
    bare_strategy_write(whole, has_values, bytes);
    g_autoptr(Strategy) bare = read_first(plan, bytes, bytes->len);
    assert_non_null(bare);
    assert_same_strings(whole->graph->views, bare->graph->views);
    assert_same_strings(whole->graph->events, bare->graph->events);
    assert_same_strings(whole->places, bare->places);
    assert_same_strings(whole->histories, bare->histories);
    assert_same_numbers(whole->by_place, bare->by_place);
    assert_same_numbers(whole->by_history, bare->by_history);
    assert_int_equal(strategy_needs_recall(whole), strategy_needs_recall(bare));
    for (size_t look = 0; whole->by_view && look < strategy_look_count(whole); look++)
        assert_int_equal(whole->by_view[look], bare->by_view[look]);
    assert_int_equal(whole->situations->len, bare->situations->len);
    for (int at = 0; at < (int)whole->situations->len; at++) assert_same_situation(whole, bare, at, has_values);
    assert_memory_equal(whole->gaps, bare->gaps, sizeof whole->gaps);
    assert_int_equal(g_strcmp0(whole->endless_at, bare->endless_at), 0);
    for (size_t size = 0; size < bytes->len; size += 1 + bytes->len / 20) assert_null(read_first(plan, bytes, size));
}

TEST(random_games_are_read_as_they_were_written) {
    int with_recall = 0, with_places = 0, endless = 0;
    for (uint32_t seed = 0; seed < 120; seed++) {
        small_game_write(seed, (SmallEnding)(seed % (ENDLESS_DRAWS + 1)));
        if (seed % 3 == 0) output_of("sed -i 's/players = 2/open = true, &/' game.lua");
        const Plan *plan = load_setting("game: game.lua\nmethod: exact\n")->plan;
        g_autoptr(Stepper) stepper = script_stepper_new(plan, &(StepperOptions){NULL, plan_every_seat(plan)});
        g_auto(Halt) halt = {0};
        bool has_hints = seed % 5 < 2;
        Request request = {plan, stepper, 0.01, has_hints, &(Monitor){0}, has_hints, .needs_whole_graph = true};
        g_autoptr(Strategy) whole = strategy_solve(&request, &halt);
        if (!whole) continue;
        assert_read_alike(plan, whole, has_hints);
        with_recall += strategy_needs_recall(whole);
        with_places += whole->by_place->len > 0;
        endless += whole->endless_at != NULL;
    }
    assert_true(with_recall > 0 && with_places > 0 && endless > 0);
}

TESTS(CASE(random_games_are_read_as_they_were_written))
