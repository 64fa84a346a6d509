#include "tests/support/stateful_games.h"

#include "tests/support/harness.h"

// In these, @ stands for a number from 0 to 2, and $ for a statement. They are given the state `s`, its list once more
// as `alias`, and the locals `u` and `v`.
static const char *const PLAIN_NUMBERS[] = {"0", "1", "2", "u", "v", "u", "s.a", "s.b", "s.box.n", "alias[2]"};

static const char *const NUMBERS[] = {
    "(@ + @) % 3",
    "s.list[@ + 1]",
    "alias[@ + 1.0]",
    "s.box.inner[1]",
    "(s.set[KEYS[@ + 1]] and 1 or 0)",
    "(s.late or @)",
    "#s.bag % 3",
    "(s.bag[1] or 0)",
    "(@ == 0 and s.a or @)",
    "(next(s.set) == nil and 1 or 0)",
    "sum(ipairs(s.list))",
    "sum(pairs(s.list))",
    "sum(pairs(s.set))",
    "sum(pairs(s.bag))",
    "math.max(table.unpack(alias))",
    "tonumber(table.concat(s.list)) % 3",
    "rawget(s, 'b')",
    "select(2, pcall(function() return s.a end))",
    "select(2, pcall(rawget, s.box, 'n'))",
};

static const char *const STATEMENTS[] = {
    "u = @",
    "v = @",
    "s.a = @",
    "s.b = @ u = s.b",
    "s.box.n = @",
    "s.box.inner[1] = @",
    "alias[@ + 1] = @",
    "s.set[KEYS[@ + 1]] = @ > 0 or nil",
    "s.late = @ > 0 and 1 or nil",
    "s.bag[#s.bag + 1] = @",
    "table.remove(s.bag)",
    "table.sort(s.list)",
    "table.insert(alias, 1, @) table.remove(alias)",
    "local o = {0, 1, 2} table.sort(o, function(x, y) return (x + s.a) % 3 < (y + s.a) % 3 end) u = o[1]",
    "table.sort(alias, function(x, y) s.b = 1 return (x + s.box.n) % 3 < (y + s.box.n) % 3 end)",
    "if @ == 0 then $ end",
    "if @ > @ then $ else $ end",
    "for key in pairs(s.set) do if key == KEYS[@ + 1] then $ end end",
    "t:add('x', @, @ % 2 + 1)",
    "t:say('It is ' .. @ .. (' and %d'):format(@))",
    "t:show{seen = @, unnamed = @}",
};

// Each of these upsets the first cut of the state, or is for a game with metatables.
static const char *const ODD_STATEMENTS[] = {
    "s.box = {n = @, inner = s.box.inner}",
    "s.box.inner, s.bag = {s.bag[1] or 0}, s.box.inner",
    "s.set['key' .. @] = true",
    "u = setmetatable({}, {__index = s.box}).n",
    "u = setmetatable({}, {__index = function() return s.b end}).n",
    "s.again = s.box.inner",
};

static const char *const CHANCES[] = {
    "u = t:roll(2)",
    "s.a = t:roll(2)",
    "if t:chance(1 + @ % 2, 3) then $ end",
    "v = t:pick{1, @ % 2} - 1",
    "t:roll(1) table.sort({1, 2}, function() s.b = t:roll(2) return false end)",
    "s.box.inner[1] = t:roll(2) alias[1] = @",
};

static const char *const LOOPS[] = {
    "repeat u = t:roll(3) - 1 t:add('x', u - 1 + @, 1) t:add('x', 1 - u, 2) until u == 2",
    "while t:chance(2, 3) do v = (v + 1) % 3 t:add('x', v - 1, 1) t:add('x', 1 - v, 2) end",
    "repeat u = t:roll(3) - 1 until u ~= @ % 2 + 1 or t:chance(1, 3)",
    "repeat u, v = t:roll(2), t:roll(2) until u ~= v",
    "repeat s.a = t:roll(2) t:add('laps', 1) until s.a == 1",
    "while t:chance(1 + @ % 2, 3) do s.b = (s.b + @) % 3 end",
    "repeat repeat u = t:roll(3) - 1 until u ~= v v = (v + u) % 3 until t:chance(1, 4)",
    "while t:chance(1, 2) do u = t:ask(2, {(u + 1) % 3}, {seen = u}) end",
    "while t:chance(1, 2) do if t:chance(1, 5) then t:add('x', 1, 1) t:add('x', -1, 2) return true end end",
};

static const char *const DECISIONS[] = {
    "v = t:ask(s.round % 2 + 1, {0, 1, 2}, {seen = @, unnamed = @})",
    "v = t:ask(@ % 2 + 1, @ > 0 and {0, 2} or {1}, {seen = u, unnamed = s.list[@ + 1], list = s.list})",
    "do local view = {unnamed = s.b, box = s.box} view.seen = @ s.a = t:ask(1, {0, 1}, view) end",
    "do local shown = s.box.n v = t:ask(2, {1, 2}, {seen = 0, unnamed = shown}) u = @ == 0 and shown or u end",
};

static const char *const CHOICES[] = {
    "view.seen",
    "view.seen + memory",
    "view.seen + (view.list and view.list[3] or 0) + (view.box and view.box.inner[1] or 0)",
    "view['unn' .. string.lower('AMED')]",
    "sum(view)",
    "math.random(0, view.seen % 2)",
};

#define ANY(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

static void expand(GRand *random, GString *out, const char *pattern, int depth) {
    for (; *pattern; pattern++) {
        if (*pattern == '@') {
            g_string_append_c(out, '(');
            expand(random, out, depth > 2 || g_rand_boolean(random) ? ANY(random, PLAIN_NUMBERS) : ANY(random, NUMBERS),
                   depth + 1);
            g_string_append_c(out, ')');
        } else if (*pattern == '$') {
            bool is_odd = g_rand_int_range(random, 0, 30) == 0;
            expand(random, out,
                   depth > 2 ? "u = v"
                   : is_odd  ? ANY(random, ODD_STATEMENTS)
                             : ANY(random, STATEMENTS),
                   depth + 1);
            g_string_append(out, ";\n");
        } else {
            g_string_append_c(out, *pattern);
        }
    }
}

static const char *any_chance(GRand *random, bool has_loops) {
    return has_loops ? ANY(random, LOOPS) : ANY(random, CHANCES);
}

static void write_game(uint32_t seed, bool has_loops) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) step = g_string_new(NULL);
    const char *const first = seed % 2 ? any_chance(random, has_loops) : ANY(random, DECISIONS);
    const char *const second = seed % 2 ? ANY(random, DECISIONS) : any_chance(random, has_loops);
    expand(random, step, text("$ $ %s; $ $ %s; $ $ $ %s; $ $", first, second, ANY(random, CHANCES)), 0);
    expand(random, step, "local gain = @ + u + 2 * v\n", 0);
    write_file(
        "game.lua",
        text("local KEYS = {'p', 'q', 'r'}\n"
             "local function sum(...)\n"
             "  local total = 0\n"
             "  for _, value in ... do total = total + (value == true and 1 or value) end\n"
             "  return total %% 3\n"
             "end\n"
             "local game = {players = 2, open = true, metrics = {x = {help = 'X', item = 'seat', aim = 'max'}%s}}\n"
             "function game.start()\n"
             "  return {round = 0, a = 0, b = 1, list = {2, 0, 1}, set = {p = true, q = true}, bag = {},\n"
             "          box = {n = 2, inner = {1}}}\n"
             "end\n"
             "function game.step(s, t)\n"
             "local alias, u, v = s.list, 0, 0\n"
             "%s"
             "t:add('x', gain, 1) t:add('x', %sgain, 2)\n"
             "s.round = s.round + 1\n"
             "return s.round == 3\n"
             "end\n"
             "return game\n",
             has_loops ? ", laps = 'Laps'" : "", step->str, seed % 3 ? "-" : ""));
    const char *choice = ANY(random, CHOICES);
    write_file("bot.lua",
               text("local memory\n"
                    "local function sum(fields)\n"
                    "  local total = 0\n"
                    "  for _, value in pairs(fields) do total = total + (type(value) == 'number' and value or 0) end\n"
                    "  return total\n"
                    "end\n"
                    "return {start = function() memory = 0 end, see = function(event) %s end,\n"
                    "        choose = function(view) return view.legal[(%s) %% #view.legal + 1] end}\n",
                    strstr(choice, "memory") ? "memory = event.seen" : "", choice));
}

void stateful_game_write(uint32_t seed) { write_game(seed, false); }
void stateful_game_write_with_loops(uint32_t seed) { write_game(seed, true); }
