// Repeatable `pairs`, `next` and `table.sort`. Lua's own follow addresses and a seed that differ on every run.
#include "runner/lua/sandbox/core/library.h"

typedef bool Before(lua_State *lua); // of the two values at the top, which it pops

// Numbers, then text, then false and true, then tables and functions in the order in which they were made.
static bool key_before(lua_State *lua) {
    static const int ranks[LUA_NUMTYPES] = {[LUA_TNUMBER] = -3, [LUA_TSTRING] = -2, [LUA_TBOOLEAN] = -1};
    int type = lua_type(lua, -2), difference = ranks[type] - ranks[lua_type(lua, -1)];
    bool before;
    if (difference) {
        before = difference < 0;
    } else if (type == LUA_TNUMBER || type == LUA_TSTRING) {
        before = lua_compare(lua, -2, -1, LUA_OPLT);
    } else if (type == LUA_TBOOLEAN) {
        before = lua_toboolean(lua, -2) < lua_toboolean(lua, -1);
    } else {
        uint64_t one = sandbox_object_number(lua, -2), other = sandbox_object_number(lua, -1);
        before = one != other ? one < other : (uintptr_t)lua_topointer(lua, -2) < (uintptr_t)lua_topointer(lua, -1);
    }
    lua_pop(lua, 2);
    return before;
}

// Compares by the function that table.sort was given, or else by <.
static bool value_before(lua_State *lua) {
    bool given = !lua_isnil(lua, 2);
    if (given) {
        lua_pushvalue(lua, 2);
        lua_insert(lua, -3);
        lua_call(lua, 2, 1);
    }
    bool before = given ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
    lua_pop(lua, given ? 1 : 2);
    return before;
}

static bool entry_before(lua_State *lua, int list, lua_Integer one, lua_Integer other, Before *before) {
    lua_rawgeti(lua, list, one);
    lua_rawgeti(lua, list, other);
    return before(lua);
}

// A merge sort of the list at the top, which keeps ties in their order.
static void sort_list(lua_State *lua, lua_Integer count, Before *before) {
    lua_createtable(lua, (int)count, 0);
    int from = lua_gettop(lua) - 1, to = from + 1;
    for (lua_Integer width = 1; width < count; width *= 2) {
        for (lua_Integer start = 1; start <= count; start += 2 * width) {
            lua_Integer middle = MIN(start + width, count + 1), end = MIN(middle + width, count + 1), left = start,
                        right = middle;
            for (lua_Integer at = start; at < end; at++) {
                bool take_right = left == middle || (right < end && entry_before(lua, from, right, left, before));
                lua_rawgeti(lua, from, take_right ? right++ : left++);
                lua_rawseti(lua, to, at);
            }
        }
        lua_insert(lua, from);
    }
    lua_pop(lua, 1);
}

static int sort(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_settop(lua, 2);
    lua_Integer count = luaL_len(lua, 1);
    luaL_argcheck(lua, count < INT_MAX, 1, "array too big");
    if (count < 2) return 0;
    sandbox_charge(lua, (double)count * g_bit_storage((gulong)count) / 2);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer at = 1; at <= count; at++) {
        lua_geti(lua, 1, at);
        lua_rawseti(lua, 3, at);
    }
    sort_list(lua, count, value_before);
    for (lua_Integer at = 1; at <= count; at++) {
        lua_rawgeti(lua, 3, at);
        lua_seti(lua, 1, at);
    }
    return 0;
}

// Whether the keys happen to come sorted differs from run to run, so it may change neither the charge nor the numbers
// of later objects.
lua_Integer library_sorted_keys(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    lua_createtable(lua, 4, 0);
    lua_Integer count = 0;
    bool sorted = true;
    for (lua_pushnil(lua); lua_next(lua, index);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -3, ++count);
        sorted = sorted && (count == 1 || entry_before(lua, lua_gettop(lua) - 1, count - 1, count, key_before));
    }
    sandbox_charge(lua, (double)count);
    uint64_t objects = sandbox_of(lua)->heap.objects;
    if (!sorted) sort_list(lua, count, key_before);
    sandbox_of(lua)->heap.objects = objects;
    return count;
}

lua_Integer library_list_length(lua_State *lua) {
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) count++;
    return (lua_Unsigned)count == lua_rawlen(lua, -1) ? count : -1;
}

// The iterator that `pairs` returns. Its upvalues are the table, its sorted keys, and how many of those are done.
static int next_pair(lua_State *lua) {
    for (lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
         lua_rawgeti(lua, lua_upvalueindex(2), ++done) != LUA_TNIL; lua_pop(lua, 2)) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) continue;
        lua_pushinteger(lua, done);
        lua_replace(lua, lua_upvalueindex(3));
        return 2;
    }
    return 1;
}

static int pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    library_look_through(lua, 2);
    library_sorted_keys(lua, 2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    lua_insert(lua, 1);
    return 2;
}

static bool slot_before(lua_State *lua, int one, int other) {
    lua_pushvalue(lua, one);
    lua_pushvalue(lua, other);
    return key_before(lua);
}

// Gives the least key above the given one, which takes a pass over the whole table.
static int next(lua_State *lua) {
    enum { TABLE = 1, GIVEN, BEST, KEY };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    library_look_through(lua, TABLE);
    lua_settop(lua, GIVEN);
    lua_settop(lua, KEY);
    double seen = 0;
    for (; lua_next(lua, TABLE); seen++) {
        lua_pop(lua, 1);
        if ((lua_isnil(lua, GIVEN) || slot_before(lua, GIVEN, KEY)) &&
            (lua_isnil(lua, BEST) || slot_before(lua, KEY, BEST)))
            lua_copy(lua, KEY, BEST);
    }
    sandbox_charge(lua, seen / 4);
    if (lua_isnil(lua, BEST)) return 1;
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, TABLE);
    return 2;
}

const luaL_Reg ordered_base[] = {{"pairs", pairs}, {"next", next}, {NULL, NULL}};
const luaL_Reg ordered_table[] = {{"sort", sort}, {NULL, NULL}};
