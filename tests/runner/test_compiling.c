// What a user sees of the compiler: the heading, the notes, and the same rows and errors with it as without.
#include "tests/support/harness.h"

#include <string.h>

static const char INTERPRETER[] = "none", FAILING[] = "false";

// Runs e.yaml into an empty store, once the compiler is done.
static Result run_with(const char *compiler, const char *options) {
    return shell("rm -f results.db*; ODDSMITH_CC='%s' ODDSMITH_CC_WAIT=1 oddsmith run e.yaml %s", compiler, options);
}

// One game with many ways to go wrong, so that they share one compile. The way is taken in about one trial of `odds`.
static void write_ways(const char *ways, const char *settings) {
    write_file("ways.lua", text("local ways = {}\n"
                                "%s"
                                "local game = {params = {way = '', odds = 1}, metrics = {total = 'The total'}}\n"
                                "function game.step(state, t)\n"
                                "  t:add('total', t:roll(6))\n"
                                "  state.takes = state.takes or t:chance(1, t.params.odds)\n"
                                "  return not (state.takes and ways[t.params.way] and ways[t.params.way](t))\n"
                                "end\n"
                                "return game\n",
                                ways));
    write_file("e.yaml", text("game: ways.lua\ntrials: 400\n%s", settings));
}

TEST(the_heading_and_the_notes_say_how_scripts_ran) {
    write_ways("function ways.gap(t) local list = {1, 2, 3}; list[2] = nil; t:add('total', #list) end\n"
               "function ways.pack(t) t:add('total', #string.pack('i4', 1)) end\n"
               "function ways.catch() pcall(function() return 1 + {} end) end\n",
               "");
    Result compiled = run_with(CHECKING_COMPILER, ""), interpreted = run_with(INTERPRETER, "");
    assert_contains(compiled.out, ", compiled, ");
    assert_contains(interpreted.out, ", interpreted, ");
    assert_string_equal(compiled.err, "");
    assert_string_equal(interpreted.err, "");

    Result failing = run_with(FAILING, "");
    assert_contains(failing.out, ", interpreted, ");
    assert_ends(failing, 0, "note: the scripts were not compiled, so they ran more slowly: the C compiler failed");
    assert_ends(run_with("./absent", ""), 0, "no C compiler was found as './absent'; install one");

    static const char *const notes[][2] = {
        {"gap", "ways.lua:2: it takes the length of a table that has a gap"},
        {"pack", "ways.lua:3: it calls string.pack, which only Lua's interpreter has"},
        {"catch", "ways.lua:4: it catches one of Lua's own errors"}};
    for (size_t at = 0; at < G_N_ELEMENTS(notes); at++) {
        Result slow = run_with(CHECKING_COMPILER, text("--set way=%s", notes[at][0]));
        assert_contains(slow.out, ", interpreted, ");
        assert_ends(slow, 0, text("note: 400 of 400 trials were interpreted, which is slow: %s", notes[at][1]));
    }

    Result some = run_with(CHECKING_COMPILER, "--set way=gap --set odds=5");
    assert_contains(some.out, ", compiled, ");
    assert_ends(some, 0, " of 400 trials were interpreted, which is slow: ways.lua:2: ");
    assert_lacks(run_with(CHECKING_COMPILER, "--set way=gap --set odds=200").err, "interpreted");

    const char *mixed = "--set way=gap --set odds=5 --format csv", *rows = run_with(INTERPRETER, mixed).out;
    assert_contains(rows, "total");
    assert_string_equal(run_with(CHECKING_COMPILER, mixed).out, rows);
    assert_string_equal(run_with(FAILING, mixed).out, rows);

    write_file("e.yaml", "game: lottery\ntrials: 10\n");
    const char *built_in = run_with(CHECKING_COMPILER, "").out;
    assert_lacks(built_in, "compiled");
    assert_lacks(built_in, "interpreted");
}

TEST(errors_and_budgets_end_a_trial_as_in_the_interpreter) {
    static const char *const ways[][3] = {
        {"index", "local card; return card.cost", "ways.lua:2: attempt to index a nil value"},
        {"raise", "error('no such card')", "ways.lua:3: no such card"},
        {"roll", "t:roll(0)", "ways.lua:4: "},
        {"assign", "ways.count = 1", "ways.lua:5: this changes"},
        {"loop", "while true do end", "ways.lua:6: one call ran past the limit of 100,000 instructions"},
        {"jump", "::again:: goto again", "ways.lua:7: one call ran past"},
        {"catch", "while true do pcall(function() repeat until false end) end", "ways.lua:8: one call ran past"},
        {"tail", "return ways.tail(t)", "ways.lua:9: one call ran past"},
        {"recurse", "return 1 + ways.recurse(t)", "ways.lua:10: calls are nested too deeply"},
        {"grow", "local text = 'x'; while true do text = text .. text end", "ways.lua:11: the script needs more than"},
        {"say", "local text = ('x'):rep(400000); t:say(text .. text .. text)", "ways.lua:12: the script needs more"},
        {"last", "return true", "500"}};
    const char *functions = "";
    for (size_t at = 0; at < G_N_ELEMENTS(ways); at++)
        functions = text("%sfunction ways.%s(t) %s end\n", functions, ways[at][0], ways[at][1]);
    write_ways(functions, "params: {odds: 30}\nlimits: {instructions: 100000, memory: 1, steps: 500}\n");
    assert_contains(run_with(CHECKING_COMPILER, "").out, ", compiled, ");
    for (size_t at = 0; at < G_N_ELEMENTS(ways); at++) {
        const char *options = text("--quiet --set way=%s", ways[at][0]);
        Result interpreted = run_with(INTERPRETER, options), compiled = run_with(CHECKING_COMPILER, options);
        assert_ends(interpreted, 1, ways[at][2]);
        assert_contains(interpreted.err, "--trial ");
        assert_int_equal(compiled.status, interpreted.status);
        assert_string_equal(compiled.err, interpreted.err);
    }
}

// The code is tuned at the first setting and then comes from the cache, so each other one breaks what it assumes.
TEST(tuned_code_gives_the_same_rows_where_it_is_surprised) {
    write_file("g.lua",
               "local game = {players = 1, params = {odds = 0, way = 0}, metrics = {total = 'The total'}}\n"
               "local ACTIONS = {1, 2}\n"
               "function game.start() return {sum = 0, counts = {0, 0, 0}, more = {}} end\n"
               "function game.step(state, t)\n"
               "  local way = t:chance(t.params.odds) and t.params.way\n"
               "  if way == 1 then state.sum = 0.5 end\n"
               "  if way == 2 then state.counts[3] = nil end\n"
               "  if way == 3 then for key in ('abcdefghij'):gmatch('.') do state[key] = 1 end end\n"
               "  local counts = way == 4 and state.more or state.counts\n"
               "  for _ = 1, 20 do\n"
               "    local face = t:roll(3)\n"
               "    counts[face] = (counts[face] or 7) + t:ask(1, way == 5 and {2, 1} or ACTIONS, {n = face})\n"
               "    state.sum = state.sum + counts[face]\n"
               "  end\n"
               "  t:add('total', state.sum)\n"
               "  return true\n"
               "end\n"
               "return game\n");
    write_file("bot.lua", "return {choose = function(view) return view.n > 1 and 2 or 1 end}");
    write_file("e.yaml", "game: g.lua\nparams: {seats: bot.lua}\nmetrics: [total]\ntrials: 300\n");
    write_file("cc.sh", "tee source.c | \"$@\"\n");
    const char *compiler = "sh cc.sh " CHECKING_COMPILER;
    assert_contains(run_with(compiler, "").out, ", compiled, ");
    assert_contains(read_file("source.c"), "r0 = rt_assume(");
    const char *options = "--set 'odds=[0, 0.02, 1]' --set way=1..5 --format csv";
    Result surprised = run_with(compiler, options);
    assert_string_equal(surprised.out, run_with(INTERPRETER, options).out);
    assert_lacks(surprised.err, "interpreted");
}

// Likewise for what is assumed of metatables, gaps, calls and constant lists.
TEST(tuned_code_gives_the_same_rows_where_a_manner_changes) {
    write_file("g.lua",
               "local game = {players = 1, params = {way = 0}, metrics = {total = 'The total'}}\n"
               "local STEPS, NAMES = {{1, by = 2}, {3, by = -1}, {2, by = 5}}, {'a', 'b', 'c'}\n"
               "local Class = {get = function(self) return self.value end}\n"
               "Class.__index = Class\n"
               "local function walker(steps) return function(list, t, sum)\n"
               "  for at, step in ipairs(steps) do\n"
               "    for _ = 1, t:roll(3) do sum = sum + (list[step[1] + t:roll(2)] or at) * step.by end\n"
               "    if sum % 7 == 0 then break end\n"
               "  end\n"
               "  return sum\n"
               "end end\n"
               "local walks = {walker(STEPS), walker{{1, by = 2}, {3, by = -1.0}, {2, by = 6}}, walker{{1, by = 2}}}\n"
               "function game.step(_, t)\n"
               "  local way, sum = t.params.way, 0\n"
               "  local list, counts, object = {4, 5, 6}, {}, setmetatable({value = 3}, Class)\n"
               "  if way == 1 then setmetatable(list, {__index = {[4] = 9}}) end\n"
               "  if way == 2 then list[2] = nil end\n"
               "  if way == 3 then list[3] = '6' end\n"
               "  if way == 4 then setmetatable(counts, {__index = {a = 100}}) end\n"
               "  if way == 5 then setmetatable(counts, {__newindex = {}}) end\n"
               "  if way == 6 then object.get = function() return 8 end end\n"
               "  if way == 7 then setmetatable(object, {__index = {get = function() return 9 end}}) end\n"
               "  for _ = 1, 10 do\n"
               "    local name = NAMES[t:roll(3)]\n"
               "    counts[name] = (counts[name] or 0) + object:get()\n"
               "    for _, entry in ipairs(list) do sum = sum + entry / 2 // 1 end\n"
               "    sum = walks[math.max(way - 6, 1)](list, t, sum) + (counts.a or 0)\n"
               "  end\n"
               "  t:add('total', sum)\n"
               "  return true\n"
               "end\n"
               "return game\n");
    write_file("e.yaml", "game: g.lua\nmetrics: [total]\ntrials: 50\n");
    write_file("cc.sh", "tee source.c | \"$@\"\n");
    const char *compiler = "sh cc.sh " CHECKING_COMPILER;
    assert_contains(run_with(compiler, "").out, ", compiled, ");
    static const char *const assumptions[] = {"rt_assume_constant(rt, r", "= rt_assume_method(", "= rt_next_in_list(",
                                              "= rt_get_plain_index(", "= rt_get_plain_field("};
    for (size_t at = 0; at < G_N_ELEMENTS(assumptions); at++) assert_contains(read_file("source.c"), assumptions[at]);
    const char *options = "--set way=0..9 --format csv";
    Result surprised = run_with(compiler, options);
    assert_string_equal(surprised.out, run_with(INTERPRETER, options).out);
    assert_lacks(surprised.err, "interpreted");
}

// Practice seats no script, but the trials do.
TEST(practice_and_trials_share_one_compilation) {
    write_file("g.lua", "return {players = 2, step = function(_, t)\n"
                        "  t:win(t:ask(1, {1, 2}) == t:ask(2, {1, 2}) and 1 or t:roll(2)) return true end}\n");
    write_file("bot.lua", "return {choose = function() return 1 end}");
    write_file("e.yaml", "game: g.lua\nparams: {seats: [learned, bot.lua], learned.practice: 2000}\ntrials: 50\n");
    write_file("cc.sh", "echo started >> starts; \"$@\"\n");
    assert_contains(run_with("sh cc.sh " CHECKING_COMPILER, "").out, ", compiled, ");
    assert_string_equal(read_file("starts"), "started\n");
}

// A loop that just fits the budget in the interpreter ends well, and one that is just too long does not.
TEST(the_budget_has_the_same_edge) {
    write_file("edge.lua", "local game = {params = {turns = 1}, metrics = {total = 'The total'}}\n"
                           "function game.step(_, t)\n"
                           "  local total = 0\n"
                           "  for turn = 1, t.params.turns do total = total + turn end\n"
                           "  t:add('total', total)\n"
                           "  return true\n"
                           "end\n"
                           "return game\n");
    write_file("e.yaml", "game: edge.lua\ntrials: 2\nlimits: {instructions: 2000}\n"
                         "sweep: {turns: {from: 500, to: 1200, step: 20}}\n");
    const char *options = "--quiet --threads 1 --format csv";
    Result interpreted = run_with(INTERPRETER, options), compiled = run_with(CHECKING_COMPILER, options);
    assert_contains(interpreted.out, "125250");
    assert_ends(interpreted, 1, "ran past the limit");
    assert_string_equal(compiled.out, interpreted.out);
    assert_string_equal(compiled.err, interpreted.err);
}

// Nearly all the work is in a short function, which is called straight, through `pcall`, or from a deep recursion.
TEST(inlined_functions_pay_for_their_instructions_and_their_stack) {
    write_file("short.lua",
               "local game = {params = {way = '', size = 1}, metrics = {total = 'The total'}}\n"
               "local function sum(last) local all = 0; for n = 1, last do all = all + n end; return all end\n"
               "local descend\n"
               "local function relay(depth) local a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t\n"
               "  return 1 + descend(depth - 1) end\n"
               "function descend(depth)\n"
               "  if depth < 0 then return " // too long to be inlined itself
               "sum(1) + sum(2) + sum(3) + sum(4) + sum(5) + sum(6) + sum(7) + sum(8) + sum(9) + sum(10) end\n"
               "  return 1 + relay(depth)\n"
               "end\n"
               "function game.step(_, t)\n"
               "  local way, size, total = t.params.way, t.params.size, 0\n"
               "  if way == 'straight' then for _ = 1, size do total = total + sum(100) end end\n"
               "  if way == 'entry' then for _ = 1, size do total = total + select(2, pcall(sum, 100)) end end\n"
               "  if way == 'deep' then total = descend(size) end\n"
               "  t:add('total', total)\n"
               "  return true\n"
               "end\n"
               "return game\n");
    write_file("cc.sh", "tee source.c | \"$@\"\n");
    static const char *const ways[][3] = {{"straight", "20000", "ran past the limit"},
                                          {"entry", "20000", "ran past the limit"},
                                          {"deep", "10000000", "stack overflow"}};
    for (size_t at = 0; at < G_N_ELEMENTS(ways); at++) {
        write_file("e.yaml", text("game: short.lua\ntrials: 2\nlimits: {instructions: %s}\nparams: {way: %s}\n"
                                  "sweep: {size: [10, 80, 100, 120, 100000]}\n",
                                  ways[at][1], ways[at][0]));
        const char *options = "--quiet --threads 1 --format csv";
        // Another command has its own entry in the cache, so the code is tuned to each way.
        const char *compiler = text("sh cc.sh %s -DWAY=%zu", CHECKING_COMPILER, at);
        Result interpreted = run_with(INTERPRETER, options), compiled = run_with(compiler, options);
        assert_contains(read_file("source.c"), "*lent = credit");
        assert_ends(interpreted, 1, ways[at][2]);
        assert_string_equal(compiled.out, interpreted.out);
        assert_string_equal(compiled.err, interpreted.err);
    }
    // Tuned code has no room for this depth, but general code has.
    Result deep = run_with(CHECKING_COMPILER, "--trials 400 --set size=350");
    assert_contains(deep.out, ", compiled, ");
    assert_lacks(deep.err, "interpreted");
    // There is room for this many calls of `descend` alone, but not for `relay` too, which is inlined into it.
    assert_ends(run_with(CHECKING_COMPILER, "--trials 400 --set size=600"), 0, "its calls are nested too deeply");
}

TEST(a_sweep_compiles_once_and_no_text_of_a_script_reaches_the_compiler) {
    write_file("cc.sh", "echo \"$@\" >> calls\ntee -a source.c | \"$@\"\n");
    write_file(
        "secret_game.lua",
        "local secret_rules = require 'secret_rules'\n"
        "local game = {players = 2, params = {secret_param = 1}, metrics = {secret_metric = 'secret_help'}}\n"
        "function game.step(secret_state, t)\n"
        "  ::secret_label:: -- secret_comment\n"
        "  secret_state.secret_field = t:ask(1, {'secret_action', 'secret */ \\\"'}, {ask = 'secret_ask'})\n"
        "  t:say(('secret_format %d\\n#include <secret>'):format(t:roll('2d6')))\n"
        "  t:add('secret_metric', secret_rules.secret_function(secret_state) * t.params.secret_param, 'secret')\n"
        "  if t:chance(0.5) then goto secret_label end\n"
        "  return assert(true, 'secret_error')\n"
        "end\n"
        "return game\n");
    write_file("secret_rules.lua", "return {secret_function = function(state) return #state.secret_field end}\n");
    write_file("secret_bot.lua", "return {options = {secret_option = 1}, choose = function(secret_view)\n"
                                 "  return secret_view.legal[secret_view.ask == 'secret_ask' and 1 or 2]\n"
                                 "end}\n");
    write_file("e.yaml", "game: secret_game.lua\nbots: {secret: secret_bot.lua}\ntrials: 100\n"
                         "sweep: {secret_param: 1..3, secret.secret_option: [1, 2], seats: [[secret, random], [random, "
                         "secret]]}\n");
    for (int run = 0; run < 2; run++) assert_contains(run_with("sh cc.sh " CHECKING_COMPILER, "").out, ", compiled, ");
    assert_string_equal(output_of("wc -l < calls"), "1\n");
    assert_contains(read_file("source.c"), "RtCompiled");
    assert_lacks(read_file("source.c"), "secret");
    assert_lacks(read_file("calls"), "secret");
}

TEST(the_listing_is_the_compiled_source_with_the_lines_of_the_script) {
    write_ways("", "");
    write_file("cc.sh", "tee source.c | \"$@\"\n");
    assert_contains(run_with("sh cc.sh cc", "").out, ", compiled, ");
    output_of("oddsmith check e.yaml --emit-c tuned > listing.c; diff -B <(grep -v '^// .*ways.lua:' listing.c) "
              "source.c >&2");
    assert_contains(output_of("sed -n '/ways.lua:4$/,/ways.lua:5$/p' listing.c"), "rt_quick_roll(");
    assert_contains(read_file("listing.c"), "= rt_assume(rt, r");
    assert_lacks(output_of("oddsmith check e.yaml --emit-c general"), "= rt_assume(rt, r");
    assert_ends(shell("oddsmith check e.yaml e.yaml --emit-c tuned"), 2, "takes one file");
    assert_ends(shell("echo 'game: janken' > e.yaml; oddsmith check e.yaml --emit-c tuned"), 2, "has no scripts");
}

// Had the run waited, it would have a note on the compiler's time limit.
TEST(a_run_does_not_wait_for_the_compiler) {
    write_ways("", "");
    Result result = shell("ODDSMITH_CC=\"sh -c 'sleep 1000'\" oddsmith run e.yaml --trials 1000");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "1,000 trials");
    assert_string_equal(result.err, "");
}

TEST(a_cache_that_others_can_write_is_passed_over_with_a_note) {
    write_ways("", "");
    static const char RUN[] = "rm -f results.db*; XDG_CACHE_HOME=$PWD ODDSMITH_CC_WAIT=1 oddsmith run e.yaml";
    Result shared = shell("mkdir -m 775 oddsmith; %s", RUN);
    assert_ends(shared, 0, "note: the cache of compiled scripts was passed over, since other users can write to ");
    assert_contains(shared.err, "; run chmod go-w '");
    assert_string_equal(output_of("stat -c %%a oddsmith; ls oddsmith"), "775\n");
    assert_string_equal(shell("chmod go-w oddsmith; %s", RUN).err, "");
    assert_string_equal(output_of("stat -c %%a oddsmith oddsmith/*"), "755\n600\n");
    assert_ends(shell("rm -r oddsmith; touch oddsmith; %s", RUN), 0, "cannot be written (Not a directory); set XDG_");
}

TESTS(CASE(a_cache_that_others_can_write_is_passed_over_with_a_note),
      CASE(tuned_code_gives_the_same_rows_where_it_is_surprised),
      CASE(tuned_code_gives_the_same_rows_where_a_manner_changes), CASE(practice_and_trials_share_one_compilation),
      CASE(the_heading_and_the_notes_say_how_scripts_ran), CASE(errors_and_budgets_end_a_trial_as_in_the_interpreter),
      CASE(the_budget_has_the_same_edge), CASE(inlined_functions_pay_for_their_instructions_and_their_stack),
      CASE(a_sweep_compiles_once_and_no_text_of_a_script_reaches_the_compiler),
      CASE(the_listing_is_the_compiled_source_with_the_lines_of_the_script), CASE(a_run_does_not_wait_for_the_compiler))
