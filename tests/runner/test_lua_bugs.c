// A script gets Lua's meaning whichever release of 5.4 is installed, and no trial can leave a trace for the next.
#include "runner/lua/sandbox/loading/declare.h"
#include "tests/support/comparison.h"

#include "tests/support/harness.h"

#include <string.h>

// `outside` is on line 2 and `step` on line 3.
static void write_game(const char *outside, const char *step) {
    write_file("g.lua", text("local game = {metrics = {x = 'X'}}\n%s\nfunction game.step(s, t) %s return true end\n"
                             "return game\n",
                             outside, step));
    write_file("e.yaml", "game: g.lua\ntrials: 20\n");
}

static void assert_mean_with(const char *compiler, const char *options, double mean) {
    output_of("rm -f results.db*; ODDSMITH_CC='%s' ODDSMITH_CC_WAIT=1 oddsmith run e.yaml --threads 1 %s", compiler,
              options);
    assert_near(sql_value("SELECT value FROM e"), mean, 1e-9);
}

// In the interpreter, the machine, compiled code and the solver.
static void assert_mean_every_way(double mean) {
    assert_mean_with("none", "", mean);
    assert_mean_with(ABSENT_COMPILER, "", mean);
    assert_mean_with(CHECKING_COMPILER, "", mean);
    assert_mean_with("none", "--method exact", mean);
}

// Leaves a function no room to name another constant as an operand.
static const char *many_constants(void) {
    GString *list = g_string_new("local _ = {");
    for (int at = 0; at < 260; at++) g_string_append_printf(list, "%d.5, ", at);
    return keep_until_end(g_string_free(g_string_append(list, "} "), false), g_free);
}

TEST(a_comparison_may_be_the_key_of_an_outer_table) {
    write_game("local bonus = {[true] = 3}", "t:add('x', (bonus[t:roll(6) > 4] or 0) + 1)");
    assert_mean_with("none", "--method exact", 2);
    write_game("local bonus = {[true] = 3, [false] = 10}",
               "local seen, face = {}, t:roll(6) local function mark(n) seen[n >= 1] = 100 end mark(face) "
               "t:add('x', bonus[face > 0] + bonus[not (face > 0)] + seen[true])");
    assert_mean_every_way(113);
}

TEST(bitwise_operators_work_among_many_constants) {
    write_game("", text("%slocal wild = 2 t:add('x', 1 | (wild or 4))", many_constants()));
    assert_mean_every_way(3);
}

#define ANY(random, ...)                                                                                               \
    (const char *const[]){__VA_ARGS__}[g_rand_int_range(random, 0, G_N_ELEMENTS(((const char *const[]){__VA_ARGS__})))]

// In these, @ stands where a bug could strike.
static const char *random_expression(GRand *random, int depth) {
    if (depth == 0)
        return ANY(random, "a", "b", "no", "@1@", "@6@", "@100000@", "true", "nil", "far", "@map@[1]", "same(a)");
    const char *left = random_expression(random, g_rand_int_range(random, 0, depth)),
               *right = random_expression(random, depth - 1);
    switch (g_rand_int_range(random, 0, 8)) {
    case 0: return text("(not %s)", right);
    case 1: return text("@map@[%s %s %s]", left, ANY(random, "==", "~="), right);
    case 2: return text("(%s == %s)", left, right);
    case 3:
    case 4: return text("(%s %s %s)", ANY(random, left, "@3@", "@70000@"), ANY(random, "|", "&", "~"), right);
    default: return text("(%s %s %s)", left, ANY(random, "and", "or"), right);
    }
}

static const char *fill_marks(const char *expression, const char *with) {
    g_autoptr(GRegex) mark = g_regex_new("@(\\w+)@", 0, 0, NULL);
    return keep_until_end(g_regex_replace(mark, expression, -1, 0, with, 0, NULL), g_free);
}

// A call in place of each constant and outer table keeps Lua's compiler off the faulty paths.
TEST(random_expressions_mean_the_same_as_their_safe_forms) {
    enum { EXPRESSIONS = EFFORT(600, 100) };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) pairs = g_string_new("local far, map = 5, {9, [true] = 12, [false] = 17} "
                                            "local function same(v) return v end local pairs_of = {");
    for (int at = 0; at < EXPRESSIONS; at++) {
        const char *expression = random_expression(random, 1 + at % 4);
        g_string_append_printf(pairs, "{function(a, b, no) %s return %s end, function(a, b, no) return %s end},\n",
                               many_constants(), fill_marks(expression, "\\1"), fill_marks(expression, "same(\\1)"));
    }
    write_game(g_string_append(pairs, "}")->str,
               "for _, pair in ipairs(pairs_of) do "
               "local ran, value = pcall(pair[1], 2, 24, false) local should, right = pcall(pair[2], 2, 24, false) "
               "t:add('x', ran == should and (not ran or value == right)) end");
    assert_mean_with("none", "--trials 2", EXPRESSIONS);
}

TEST(a_break_closes_the_value_of_its_loop) {
    write_game("", "local closed = 0 local door = setmetatable({}, {__close = function() closed = closed + 1 end}) "
                   "for k in next, {1}, nil, door do local function f() return k end break end t:add('x', closed)");
    assert_mean_with("none", "", 1);
}

#define DEEP_CONCAT                                                                                                    \
    "local function deep(n) return n > 0 and 1 + deep(n - 1) or 0 end "                                                \
    "local class = {__concat = function(a) return tostring(deep(a.depth)) end} "                                       \
    "local function joined(depth) return 'ab' .. 'c' .. setmetatable({depth = depth}, class) .. 'd' end "

TEST(the_stack_may_grow_and_shrink_around_a_concat_metamethod) {
    write_game(DEEP_CONCAT, "t:add('x', joined(20000) == 'abc20000')");
    assert_mean_with("none", "", 1);
    write_game(DEEP_CONCAT, "deep(20000) for _ = 1, 20000 do assert(joined(1) == 'abc1') end t:add('x', 1)");
    assert_mean_with("none", "", 1);
    write_game(DEEP_CONCAT, "error(setmetatable({}, {__tostring = function() return joined(20000) end}))");
    assert_ends(shell("oddsmith run e.yaml"), 1, "g.lua:3: abc20000");

    write_file("lib.lua", DEEP_CONCAT "return joined(20000)");
    write_game("local word = require 'lib'", "t:add('x', word == 'abc20000')");
    assert_mean_with("none", "", 1);
}

TEST(a_concat_metamethod_costs_a_script_none_of_its_memory) {
    write_game(DEEP_CONCAT, "for n = 1, 2000 do assert(#(('x'):rep(5000 + n) .. joined(1)) > n) end t:add('x', 1)");
    write_file("e.yaml", "game: g.lua\ntrials: 2\nlimits: {memory: 2}\n");
    assert_mean_with("none", "", 1);
}

TEST(utf8_codes_refuses_stray_bytes) {
    write_game("local function count(s) local n = 0 for _ in utf8.codes(s) do n = n + 1 end return n end",
               "assert(not pcall(count, 'a\\x80b') and not pcall(count, '\\x80') and not pcall(count, 'é\\xbf')) "
               "t:add('x', count('aé漢😀') + count(''))");
    assert_mean_with("none", "", 4);
    assert_mean_with(ABSENT_COMPILER, "", 4);
}

TEST(an_error_of_arithmetic_names_its_own_line) {
    write_game("", "local zero = #s\n\nlocal _ = 1 // zero");
    assert_ends(shell("oddsmith run e.yaml"), 1, "g.lua:5: attempt to");
}

TEST(lines_that_cannot_be_made_safe_are_refused) {
    write_game("", "local _ENV <const> = 11 x = 1");
    assert_refused("game: g.lua\n", "g.lua:3: some releases of Lua miscompile _ENV <const>; leave out <const>");
    write_game("", "local class = {} local weak = setmetatable({}, class) class.__mode = 'v'");
    assert_refused("game: g.lua\n", "g.lua:3: scripts cannot use __mode");

    g_autoptr(GString) chain = g_string_new("s.a = s local _ = s"), unrolled = g_string_new("s.a = s local at = s ");
    for (int link = 0; link < 1001; link++) {
        g_string_append(chain, ".a");
        g_string_append(unrolled, "at = at.a ");
    }
    write_game("", chain->str);
    assert_refused("game: g.lua\n", "g.lua:3: this follows more than the limit of 1000 fields in a row");
    write_game("", text("%s t:add('x', at == s) -- class.__mode = 'v'\n", unrolled->str));
    assert_mean_with("none", "", 1);
}

TEST(nothing_leaks_from_one_trial_to_the_next) {
    static const char *const leaks[][3] = {
        {"", "local c = n or 0 _ENV = {n = c + 1} t:add('x', c)", "g.lua:3: this changes _ENV, which is outside"},
        {"local function bump() _ENV = {n = (n or 0) + 1} end", "bump()", "g.lua:2: this changes _ENV"},
        {"local _ENV = {n = 0}", "_ENV = {n = n + 1}", "g.lua:3: this changes _ENV"},
        {"local bump = require 'lib'", "bump()", "lib.lua:1: this changes _ENV, which belongs to a module"},
        {"local zero = 0.0", "zero = -zero t:add('x', 1 / zero > 0)", "g.lua:3: this changes the local zero"},
        {"local nan = 0 / 0", "nan = -nan", "g.lua:3: this changes the local nan"},
        {"", "rawset(_ENV, 'n', 1)", "g.lua:3: this changes the global n"},
        {"", "setmetatable(_ENV, {})", "g.lua:3: this changes the metatable"},
        {"", "math.n = 1", "g.lua:3: this changes"},
        {"local list = {2, 1}", "table.sort(list)", "g.lua:3: this changes list["},
        {"local list = {2, 1}", "table.move({5}, 1, 1, 1, list)", "g.lua:3: this changes list[1]"},
        {"local list = {2, 1}", "pcall(table.remove, list)", "g.lua:3: this changes list[2]"},
    };
    write_file("lib.lua", "return function() _ENV = {n = (n or 0) + 1} end");
    for (size_t at = 0; at < G_N_ELEMENTS(leaks); at++) {
        write_game(leaks[at][0], leaks[at][1]);
        assert_ends(shell("ODDSMITH_CC=none oddsmith run e.yaml"), 1, leaks[at][2]);
        assert_ends(shell("ODDSMITH_CC=%s oddsmith run e.yaml", ABSENT_COMPILER), 1, leaks[at][2]);
        Result solved = shell("oddsmith run e.yaml --method exact");
        assert_int_not_equal(solved.status, 0);
        assert_contains(solved.err, leaks[at][2]);
    }
    write_game(leaks[0][0], leaks[0][1]);
    assert_ends(shell("ODDSMITH_CC_WAIT=1 oddsmith run e.yaml"), 1, leaks[0][2]);
}

TEST(a_file_or_a_block_may_choose_its_globals) {
    write_game("_ENV = {n = 3}", "local sum = n do local _ENV = {n = 4} sum = sum + n end t:add('x', sum)");
    assert_mean_every_way(7);
}

TEST(stored_work_depends_on_the_release_of_lua) {
    assert_contains(script_lua_release(), LUA_VERSION ".");
    g_autoptr(Arena) arena = arena_new();
    const char *identity = text("revision %d on %s \"return {}\"", SCRIPT_REVISION, script_lua_release());
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    assert_string_equal(script_digest(arena, &(Script){.text = "return {}"}), digest);
}

TESTS(CASE(a_comparison_may_be_the_key_of_an_outer_table), CASE(bitwise_operators_work_among_many_constants),
      CASE(random_expressions_mean_the_same_as_their_safe_forms), CASE(a_break_closes_the_value_of_its_loop),
      CASE(the_stack_may_grow_and_shrink_around_a_concat_metamethod),
      CASE(a_concat_metamethod_costs_a_script_none_of_its_memory), CASE(utf8_codes_refuses_stray_bytes),
      CASE(an_error_of_arithmetic_names_its_own_line), CASE(lines_that_cannot_be_made_safe_are_refused),
      CASE(nothing_leaks_from_one_trial_to_the_next), CASE(a_file_or_a_block_may_choose_its_globals),
      CASE(stored_work_depends_on_the_release_of_lua))
