// What makes a large deal quick changes nothing: compiled finishers, the shortcut to a step's first chance, and
// threads.
#include "runner/lua/stepper/machine_stepper.h"
#include "runner/solve/walk/walk.h"
#include "tests/support/programs.h"
#include "tests/support/sampling.h"
#include "tests/support/step_game.h"

static void assert_same_transition(const Transition *one, const Transition *other) {
    assert_int_equal(one->ends_game, other->ends_game);
    assert_int_equal(one->within_step, other->within_step);
    assert_int_equal(one->chance_size, other->chance_size);
    if (one->chance_size == CHANCE_SMALL) assert_memory_equal(&one->small_chance, &other->small_chance, sizeof(Ratio));
    assert_int_equal(one->to.size, other->to.size);
    if (one->to.size) assert_memory_equal(one->to.bytes, other->to.bytes, one->to.size);
    assert_int_equal(one->reward_count, other->reward_count);
    if (one->reward_count) assert_memory_equal(one->rewards, other->rewards, one->reward_count * sizeof(Reward));
}

// Takes two walks through the game side by side, always to the newest position. Gives how many transitions they had.
static int walk_together(Walk *one, Walk *other, int most_outcomes, int most) {
    g_autoptr(Interner) positions = interner_new();
    g_autoptr(GArray) waiting = g_array_append_vals(g_array_new(false, false, sizeof(int)), &(int){GAME_START}, 1);
    int count = 0;
    while (waiting->len && count < most && walk_going(one)) {
        int number = g_array_index(waiting, int, --waiting->len);
        walk_enter(one, positions, number);
        walk_enter(other, positions, number);
        for (Transition first, second; one->outcomes < most_outcomes; count++) {
            bool has_next = walk_next(one, &first);
            assert_int_equal(walk_next(other, &second), has_next);
            if (!has_next) break;
            assert_same_transition(&first, &second);
            int known = interner_count(positions);
            if (!first.ends_game && interner_number(positions, first.to.bytes, first.to.size) == known)
                g_array_append_val(waiting, known);
        }
    }
    assert_int_equal(one->halt->kind, other->halt->kind);
    if (one->halt->message) assert_string_equal(one->halt->message, other->halt->message);
    return count;
}

// Gives how they ended. `transitions` stays 0 if the game can have no finishers.
static Finishing compare_with_the_machine(const Plan *plan, int *transitions) {
    g_autoptr(Stepper) plain = script_stepper_new(plan, &(StepperOptions){0}), quick = plain->copy(plain);
    Finishing *finishing = &((MachineStepper *)quick)->finishing;
    ((MachineStepper *)plain)->finishing.stage = FINISHING_IS_OVER;
    if (!finishing->session->obstacle) finishing_advance(finishing);
    if (finishing->build && !finishing->code) fail_msg("%s", build_failure(finishing->build));
    g_auto(Halt) halt = {0}, other_halt = {0};
    Monitor monitor = {0};
    *transitions = finishing->code ? walk_together(&(Walk){plain, 100000, &monitor, &halt},
                                                   &(Walk){quick, 100000, &monitor, &other_halt}, 40, 10000)
                                   : 0;
    return *finishing;
}

TEST(finishers_play_random_programs_as_the_machine_does) {
    int compared = 0;
    for (uint32_t seed = 0; compared < EFFORT(2, 1); seed++) {
        RandomScripts *scripts = keep_until_end(random_scripts_new(seed), (GDestroyNotify)random_scripts_free);
        if (scripts->faulty || scripts->bot || strstr(scripts->game, "random")) continue;
        random_scripts_write(scripts, ".");
        int transitions;
        compare_with_the_machine(load_setting(scripts->experiment)->plan, &transitions);
        compared += transitions > 100;
    }
}

TEST(a_finisher_that_meets_a_chance_leaves_it_to_the_machine) {
    write_step_game("x = 'X'",
                    "local function sum(...) local total = 0 for _, n in ipairs{...} do total = total + n end\n"
                    "  return total, select('#', ...) end\n"
                    "local function apply(f, n) return f(n) + 1 end\n"
                    "local deck = {} for card = 1, 9 do deck[card] = card // 2 end\n"
                    "local turn = {die = t:roll(3), hand = t:deal(deck, 3), name = 'a'}\n"
                    "table.sort(turn.hand, function(a, b) return a > b end)\n"
                    "local total, count = sum(turn.die, table.unpack(turn.hand))\n"
                    "local ways = {function(n) return n * 2 end, function(n) return n + t:roll(2) end}\n"
                    "state.n = state.n + apply(ways[total == 9 and 2 or 1], count) % 3 + 1\n"
                    "for key in pairs(turn) do t:add('x', total, key) end\n"
                    "return state.n > 5");
    int transitions;
    Finishing finishing = compare_with_the_machine(load_setting("game: g.lua\nmethod: exact\n")->plan, &transitions);
    assert_int_equal(finishing.stage, FINISHING_IS_TUNED);
    assert_in_range(finishing.setbacks, 1, transitions / 4);
}

#define DECK(cards) "local deck = {} for card = 1, " #cards " do deck[card] = card end\n"

TEST(what_a_step_does_before_its_first_chance_counts_once) {
    assert_string_equal(solve_step_game("x = 'X', y = 'Y'",
                                        DECK(60) "t:add('x', 1) state.n = state.n + 1\n"
                                                 "t:add('x', table.remove(deck, t:roll(3))) t:add('y', #deck)\n"
                                                 "return state.n == 2",
                                        ""),
                        "x 6\ny 118");
}

TEST(threads_give_the_outcomes_of_a_position_in_their_order) {
    const struct {
        const char *body;
        int least;
    } games[] = {
        {DECK(28) "local hand = t:deal(deck, 4) t:add('x', hand[2], hand[4]) state.n = state.n + 1 return hand[1] > 1 "
                  "or state.n > 1",
         20475},
        {"local dice = t:dice(8, 10) t:add('x', dice[3], dice[8])", 24310},
        // One outcome goes on to more chance where the game cannot pause, and one fails.
        {"local n = t:roll(20000) if n == 9000 then pcall(function() n = t:roll(3) end) end t:add('x', n)", 20002},
        {"local n = t:roll(20000) assert(n ~= 7000, 'unlucky') t:add('x', n)", 6999},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(games); at++) {
        write_step_game("x = 'X'", games[at].body);
        const Plan *plan = load_setting("game: g.lua\nmethod: exact\n")->plan;
        g_autoptr(Stepper) alone = script_stepper_new(plan, &(StepperOptions){0}), spread = alone->copy(alone);
        g_auto(Halt) halt = {0}, other_halt = {0};
        int transitions = walk_together(&(Walk){alone, 100000, &(Monitor){0}, &halt},
                                        &(Walk){spread, 100000, &(Monitor){.threads = 3}, &other_halt}, INT_MAX, 30000);
        assert_true(transitions > games[at].least);
        assert_non_null(spread->spread);
    }
}

TESTS(COMPILED_CASE(finishers_play_random_programs_as_the_machine_does),
      COMPILED_CASE(a_finisher_that_meets_a_chance_leaves_it_to_the_machine),
      CASE(what_a_step_does_before_its_first_chance_counts_once),
      CASE(threads_give_the_outcomes_of_a_position_in_their_order))
