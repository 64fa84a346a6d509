// Library functions whose loops run in C, where the budget's hook cannot see them. Each pays before it starts.
#include "runner/lua/sandbox/core/library.h"

#include <math.h>
#include <string.h>

// Moving an entry in C takes about this part of an instruction's budget.
static const double ENTRY_COST = 0.125;

// Moves the entries from `first` to `last` of the first argument one place up or down.
static void shift(lua_State *lua, lua_Integer first, lua_Integer last, int by) {
    sandbox_charge(lua, ((double)last - (double)first) * ENTRY_COST);
    for (lua_Integer done = 0; done <= last - first; done++) {
        lua_Integer at = by > 0 ? last - done : first + done;
        lua_geti(lua, 1, at);
        lua_seti(lua, 1, at + by);
    }
}

// The length is asked for once, because __len need not give the same answer twice.
static lua_Integer length_of_list(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < LUA_MAXINTEGER, 1, "length out of bounds");
    return length;
}

static int insert(lua_State *lua) {
    lua_Integer length = length_of_list(lua), place = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : length + 1;
    if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3) return luaL_error(lua, "wrong number of arguments to 'insert'");
    luaL_argcheck(lua, place >= 1 && place <= length + 1, 2, "position out of bounds");
    shift(lua, place, length, 1);
    lua_seti(lua, 1, place);
    return 0;
}

static int remove_entry(lua_State *lua) {
    lua_Integer length = length_of_list(lua), place = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, place == length || (place >= 1 && place <= length + 1), 2, "position out of bounds");
    lua_geti(lua, 1, place);
    if (place < length) shift(lua, place + 1, length, -1);
    lua_pushnil(lua);
    lua_seti(lua, 1, MAX(place, length));
    return 1;
}

static int move(lua_State *lua) {
    sandbox_charge(lua, ((double)luaL_checkinteger(lua, 3) - (double)luaL_checkinteger(lua, 2)) * ENTRY_COST);
    return library_call_original(lua);
}

static int concat(lua_State *lua) {
    lua_Integer last = lua_isnoneornil(lua, 4) ? length_of_list(lua) : luaL_checkinteger(lua, 4);
    sandbox_charge(lua, ((double)last - (double)luaL_optinteger(lua, 3, 1)) * ENTRY_COST);
    lua_settop(lua, 3);
    lua_pushinteger(lua, last);
    return library_call_original(lua);
}

const luaL_Reg guarded_table[] = {
    {"insert", insert}, {"remove", remove_entry}, {"move", move}, {"concat", concat}, {NULL, NULL}};

static int repeat(lua_State *lua) {
    size_t length, separator;
    luaL_checklstring(lua, 1, &length);
    luaL_optlstring(lua, 3, "", &separator);
    double count = (double)luaL_checkinteger(lua, 2);
    if (count * (double)(length + separator) > (double)(sandbox_of(lua)->limits.memory << 20))
        sandbox_abort(lua, OUT_OF_MEMORY);
    sandbox_charge(lua, count * ENTRY_COST);
    return library_call_original(lua);
}

// In gmatch a leading ^ is no anchor.
typedef enum { SEARCH_PLAIN, SEARCH_PATTERN, SEARCH_EVERY } Search;

// Where a class such as [^%]a-z] ends.
static size_t skip_class(const char *pattern, size_t at, size_t length) {
    at += at + 1 < length && pattern[at + 1] == '^';
    do at += at + 1 < length && pattern[at + 1] == '%' ? 2 : 1;
    while (at + 1 < length && pattern[at + 1] != ']');
    return at + 1;
}

// The longest stretch of the text that one item of a pattern, such as %d, matches. Finding it takes a single pass.
static double longest_run(lua_State *lua, const char *item, size_t length) {
    lua_Integer longest = 0;
    lua_pushlstring(lua, item, length);
    lua_pushliteral(lua, "+");
    lua_concat(lua, 2);
    for (lua_Integer from = 1; from; lua_pop(lua, 2)) {
        registry_get(lua, &ORIGINAL_FIND);
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, -3);
        lua_pushinteger(lua, from);
        lua_call(lua, 3, 2);
        from = lua_isnil(lua, -2) ? 0 : lua_tointeger(lua, -1) + 1;
        if (from) longest = MAX(longest, from - lua_tointeger(lua, -2));
        sandbox_charge(lua, 1);
    }
    lua_pop(lua, 1);
    return (double)longest;
}

// A bound on the steps that matching could take. Lua backtracks, so it may try the pattern once for each way to split
// the text among the starting place and the repeats (*, + and -). With `measured`, the text is scanned first, and a
// repeat such as %d+ counts only as long as the text's longest run of digits.
static double worst_steps(lua_State *lua, Search search, bool measured) {
    size_t text_length, length;
    lua_tolstring(lua, 1, &text_length);
    const char *pattern = lua_tolstring(lua, 2, &length);
    bool anchored = *pattern == '^' && search != SEARCH_EVERY;
    double stretches = !anchored, ways = anchored ? 1 : (double)text_length + 1;
    for (size_t at = anchored, item = at; at < length; at++) {
        size_t start = at;
        bool escaped = pattern[at] == '%' && at + 1 < length;
        at = escaped ? at + 1 : pattern[at] == '[' ? skip_class(pattern, at, length) : at;
        if (at >= length) break;
        if (escaped ? pattern[at] == 'b' || g_ascii_isdigit(pattern[at]) : pattern[at] && strchr("*+-", pattern[at])) {
            bool plain_item = !escaped && item < start && !strchr("()^", pattern[item]) &&
                              (pattern[item] != '%' || !strchr("bf0123456789", pattern[item + 1]));
            stretches++;
            ways *= !measured ? ((double)text_length + stretches) / stretches
                              : 1 + (plain_item ? longest_run(lua, pattern + item, start - item) : (double)text_length);
        }
        if (!escaped && pattern[at] == '?') ways *= 2;
        item = start;
    }
    return ways * (double)(length + 1);
}

// Matching cannot be interrupted, so one that could take more than a few seconds is refused.
static void admit_pattern(lua_State *lua, Search search) {
    bool plain = search == SEARCH_PLAIN;
    enum { STEPS_FOR_AN_INSTRUCTION = 200, WATCHED_STEPS = 100000, WATCHED_COST = 100 };
    size_t text_length, length;
    luaL_checklstring(lua, 1, &text_length);
    luaL_checklstring(lua, 2, &length);
    double most = (double)sandbox_of(lua)->limits.instructions * STEPS_FOR_AN_INSTRUCTION;
    double steps = plain ? (double)text_length * (double)(length + 16) / 16 : worst_steps(lua, search, false);
    if (steps > most && (plain || worst_steps(lua, search, true) > most))
        sandbox_abort(
            lua,
            "this pattern could take too long on text of this length; simplify it, or raise `limits: instructions`");
    sandbox_charge(lua, steps > WATCHED_STEPS ? WATCHED_COST : 0);
}

static int find(lua_State *lua) {
    admit_pattern(lua, lua_toboolean(lua, 4) ? SEARCH_PLAIN : SEARCH_PATTERN);
    return library_call_original(lua);
}

static int match(lua_State *lua) {
    admit_pattern(lua, SEARCH_PATTERN);
    return library_call_original(lua);
}

static int match_every(lua_State *lua) {
    admit_pattern(lua, SEARCH_EVERY);
    return library_call_original(lua);
}

// %s of a table and %p of anything would show an address.
static int format(lua_State *lua) {
    for (const char *at = luaL_checkstring(lua, 1); (at = strchr(at, '%')) && *++at; at += *at != '\0') {
        at += strspn(at, "-+ #0123456789.");
        if (*at == 'p') return luaL_error(lua, "scripts cannot use %%p, since addresses differ from run to run");
    }
    for (int at = 2; at <= lua_gettop(lua); at++) {
        if (lua_type(lua, at) < LUA_TTABLE) continue;
        library_tostring(lua, at);
        lua_replace(lua, at);
    }
    return library_call_original(lua);
}

const luaL_Reg guarded_string[] = {{"rep", repeat}, {"find", find},     {"match", match}, {"gmatch", match_every},
                                   {"gsub", match}, {"format", format}, {NULL, NULL}};
