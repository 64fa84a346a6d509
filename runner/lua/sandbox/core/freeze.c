// Lua calls __newindex only for a key that a table lacks. So a table is frozen by emptying it, which keeps every
// reference to it good. It then has three parts:
//
//   the shell    The table itself, now empty. It is the only part that a script can reach.
//   the entries  A new table with all that the shell held. If the script's metatable had a table as its __index, so
//                has the metatable of the entries.
//   the guard    The shell's new metatable. Its __index reads the entries, its __newindex ends the call with an error,
//                and its __len gives the length that the table had. Its other metamethods are the script's own, and
//                its slots hold the entries, the length, the table's number and the script's metatable.
//
// Invariants:
//   - The script's metamethods are always given the shell, so they cannot write either.
//   - An empty shell cannot serve as a metatable. So setmetatable installs its entries, and getmetatable gives the
//     shell back. The library's raw functions and `pairs` likewise look through to the entries.
//   - All that a frozen table leads to is frozen: its keys, its values, its metatable, and the upvalues of functions.
//   - Tables are numbered as a breadth-first walk meets them, with keys in the order of `pairs`. That depends on no
//     address, so a packed state can name a frozen table by its number in any sandbox of the same point.
//
// An assignment to an upvalue cannot be trapped. So the value of each is noted, and compared after every step.
#include "runner/lua/sandbox/core/freeze.h"

#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/source.h"

#include <math.h>
#include <string.h>

// In the registry: the shells by number and by their entries, the watched locals, and all that the walk has met.
static const char SHELLS, LOCALS, VISITED;

static const char ENTRIES, LENGTH, NUMBER, OWN_METATABLE; // a guard's slots

enum { LOCAL_FUNCTION = 1, LOCAL_INDEX, LOCAL_VALUE, LOCAL_REASON, LOCAL_SLOTS = LOCAL_REASON }; // a watched local's

static const char *const reasons[] = {
    [FROZEN_OUTSIDE_STATE] = "which is outside `state`; a step may change only `state`",
    [FROZEN_IN_FIRST_STATE] = "which is a constant, as it is in two places or is not plain data; let `start` copy it",
    [FROZEN_IN_MODULE] = "which belongs to a module; a module is read-only once it has loaded",
};

typedef struct {
    lua_State *lua;
    int queue; // on the stack: a list of values, each followed by its name
    FreezeReason reason;
} Walk;

static void push_registry_table(lua_State *lua, const void *key) {
    if (registry_get(lua, key) == LUA_TTABLE) return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    registry_set(lua, key);
}

// Pushes a slot of a frozen table's metatable, or nothing.
static bool push_slot(lua_State *lua, int index, const void *slot) {
    if (!lua_istable(lua, index) || !lua_getmetatable(lua, index)) return false;
    bool found = lua_rawgetp(lua, -1, slot) != LUA_TNIL;
    lua_remove(lua, -2);
    if (!found) lua_pop(lua, 1);
    return found;
}

void freeze_look_through(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    if (push_slot(lua, index, &ENTRIES)) lua_replace(lua, index);
}

static lua_Integer integer_slot(lua_State *lua, int index, const void *slot, lua_Integer otherwise) {
    if (!push_slot(lua, index, slot)) return otherwise;
    lua_Integer number = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return number;
}

lua_Integer freeze_number(lua_State *lua, int index) { return integer_slot(lua, index, &NUMBER, 0); }

bool freeze_is_frozen(lua_State *lua, int index) { return freeze_number(lua, index) > 0; }

void freeze_push_numbered(lua_State *lua, lua_Integer number) {
    registry_get(lua, &SHELLS);
    lua_rawgeti(lua, -1, number);
    lua_remove(lua, -2);
}

bool freeze_push_metatable(lua_State *lua, int index) {
    if (freeze_is_frozen(lua, index)) return push_slot(lua, index, &OWN_METATABLE);
    if (!lua_getmetatable(lua, index)) return false;
    int metatable = lua_gettop(lua);
    if (registry_get(lua, &SHELLS) == LUA_TTABLE) {
        lua_pushvalue(lua, metatable);
        if (lua_rawget(lua, -2) != LUA_TNIL) lua_replace(lua, metatable);
    }
    lua_settop(lua, metatable);
    return true;
}

lua_Integer freeze_raw_length(lua_State *lua, int index) {
    return integer_slot(lua, index, &LENGTH, (lua_Integer)lua_rawlen(lua, index));
}

const char *freeze_push_entry_name(lua_State *lua, const char *table, int key) {
    if (lua_type(lua, key) == LUA_TSTRING)
        return lua_pushfstring(lua, "%s%s%s", table, *table ? "." : "", lua_tostring(lua, key));
    if (lua_type(lua, key) >= LUA_TTABLE) return lua_pushfstring(lua, "%s[...]", table);
    lua_pushfstring(lua, "%s[%s]", table, luaL_tolstring(lua, key, NULL));
    lua_remove(lua, -2);
    return lua_tostring(lua, -1);
}

// A guard's __newindex. Its upvalues are the table's name and the reason.
static int refuse_write(lua_State *lua) {
    const char *table = lua_tostring(lua, lua_upvalueindex(1));
    lua_pushfstring(lua, "this changes %s%s, %s%s", *table ? "" : "the global ", freeze_push_entry_name(lua, table, 2),
                    reasons[lua_tointeger(lua, lua_upvalueindex(2))], *table ? "" : " (is `local` missing?)");
    return sandbox_abort_with_top(lua);
}

// A guard's __len, unless the script has its own.
static int give_length(lua_State *lua) {
    lua_pushinteger(lua, freeze_raw_length(lua, 1));
    return 1;
}

// A guard's __index where the script's own is a function. Its upvalues are the entries and that function.
static int read_or_call(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 1;
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 1);
    return 1;
}

// What `pairs` and `gmatch` return keeps its place in its upvalues. The library's own closures hold only the function
// that they replace.
static bool is_iterator(lua_State *lua, int value) {
    if (!lua_iscfunction(lua, value) || !lua_getupvalue(lua, value, 1)) return false;
    bool holds_data = !lua_isfunction(lua, -1);
    lua_pop(lua, 1);
    return holds_data;
}

static void enqueue(const Walk *walk, int value, const char *name) {
    lua_State *lua = walk->lua;
    if (is_iterator(lua, value))
        sandbox_fail_at(lua, 0, "each call of the iterator %s would change it, %s", name, reasons[walk->reason]);
    if (!lua_istable(lua, value) && !(lua_isfunction(lua, value) && !lua_iscfunction(lua, value))) return;
    lua_Integer length = (lua_Integer)lua_rawlen(lua, walk->queue);
    lua_pushvalue(lua, value);
    lua_rawseti(lua, walk->queue, length + 1);
    lua_pushstring(lua, name);
    lua_rawseti(lua, walk->queue, length + 2);
}

// Pushes a new guard, with the metamethods that the table has.
static void push_guard(const Walk *walk, int table, const char *name) {
    lua_State *lua = walk->lua;
    lua_newtable(lua);
    int guard = lua_gettop(lua), own = guard + 1;
    if (!freeze_push_metatable(lua, table)) return;
    enqueue(walk, own, name);
    lua_pushvalue(lua, own);
    lua_rawsetp(lua, guard, &OWN_METATABLE);
    freeze_look_through(lua, own);
    library_check_metatable(lua, own);
    for (lua_pushnil(lua); lua_next(lua, own); lua_settop(lua, own + 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING || !g_str_has_prefix(lua_tostring(lua, -2), "__")) continue;
        lua_setfield(lua, guard, lua_tostring(lua, -2));
    }
    lua_settop(lua, guard);
}

// Makes the guard read the entries first, and then go on to the script's own __index.
static void guard_reads(lua_State *lua, int guard, int entries) {
    lua_pushvalue(lua, entries);
    int own = lua_getfield(lua, guard, "__index");
    if (own == LUA_TFUNCTION) {
        lua_pushcclosure(lua, read_or_call, 2);
    } else if (own == LUA_TNIL) {
        lua_pop(lua, 1);
    } else {
        lua_createtable(lua, 0, 1);
        lua_insert(lua, -2);
        lua_setfield(lua, -2, "__index");
        lua_setmetatable(lua, entries);
    }
    lua_setfield(lua, guard, "__index");
}

// Pushes the entries, and leaves the table empty.
static void move_entries(const Walk *walk, int table, const char *name) {
    lua_State *lua = walk->lua;
    lua_Integer count = library_sorted_keys(lua, table);
    lua_createtable(lua, (int)MIN(lua_rawlen(lua, table), (lua_Unsigned)count), 0);
    int entries = lua_gettop(lua), keys = entries - 1, key = entries + 1, value = entries + 2;
    for (lua_Integer at = 1; at <= count; at++, lua_settop(lua, entries)) {
        lua_rawgeti(lua, keys, at);
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, table) >= LUA_TTABLE) enqueue(walk, value, freeze_push_entry_name(lua, name, key));
        enqueue(walk, key, name);
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, value);
        lua_rawset(lua, entries);
        lua_pushvalue(lua, key);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    lua_remove(lua, keys);
}

static lua_Integer number_shell(lua_State *lua, int shell, int entries) {
    push_registry_table(lua, &SHELLS);
    lua_Integer number = (lua_Integer)lua_rawlen(lua, -1) + 1;
    lua_pushvalue(lua, shell);
    lua_rawseti(lua, -2, number);
    lua_pushvalue(lua, entries);
    lua_pushvalue(lua, shell);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
    return number;
}

static void freeze_table(const Walk *walk, int table, const char *name) {
    lua_State *lua = walk->lua;
    library_fill_view(lua, table);
    push_guard(walk, table, name);
    int guard = lua_gettop(lua), entries = guard + 1;
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, table));
    lua_rawsetp(lua, guard, &LENGTH);
    move_entries(walk, table, name);
    lua_pushvalue(lua, entries);
    lua_rawsetp(lua, guard, &ENTRIES);
    lua_pushinteger(lua, number_shell(lua, table, entries));
    lua_rawsetp(lua, guard, &NUMBER);

    guard_reads(lua, guard, entries);
    lua_pushstring(lua, name);
    lua_pushinteger(lua, walk->reason);
    lua_pushcclosure(lua, refuse_write, 2);
    lua_setfield(lua, guard, "__newindex");
    if (lua_getfield(lua, guard, "__len") == LUA_TNIL) lua_pushcfunction(lua, give_length);
    lua_setfield(lua, guard, "__len");
    lua_settop(lua, guard);
    lua_setmetatable(lua, table);
}

// Takes the value at the top, and says whether it had been seen before.
static bool seen_before(lua_State *lua) {
    push_registry_table(lua, &VISITED);
    lua_pushvalue(lua, -2);
    bool seen = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pushvalue(lua, -3);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -4);
    lua_pop(lua, 3);
    return seen;
}

bool freeze_watches(lua_State *lua, const void *upvalue_id) {
    push_registry_table(lua, &VISITED);
    bool seen = lua_rawgetp(lua, -1, upvalue_id) != LUA_TNIL;
    lua_pop(lua, 2);
    return seen;
}

// Nearly every function has the globals as its upvalue _ENV, but only a file that has that name can assign to it.
static bool names_environment(lua_State *lua, int function) {
    int file = file_of_line(sandbox_function_line(lua, function));
    return strstr(script_file(sandbox_of(lua)->script, file)->text, "_ENV");
}

static void watch_locals(const Walk *walk, int function) {
    lua_State *lua = walk->lua;
    push_registry_table(lua, &LOCALS);
    int locals = lua_gettop(lua);
    const char *name;
    for (int index = 1; (name = lua_getupvalue(lua, function, index)); index++, lua_settop(lua, locals)) {
        bool is_globals = strcmp(name, "_ENV") == 0;
        enqueue(walk, locals + 1, is_globals ? "" : name);
        lua_pushlightuserdata(lua, lua_upvalueid(lua, function, index));
        if (seen_before(lua) || (is_globals && !names_environment(lua, function))) continue;
        lua_createtable(lua, LOCAL_SLOTS, 0);
        lua_pushvalue(lua, function);
        lua_rawseti(lua, -2, LOCAL_FUNCTION);
        lua_pushinteger(lua, index);
        lua_rawseti(lua, -2, LOCAL_INDEX);
        lua_pushvalue(lua, locals + 1);
        lua_rawseti(lua, -2, LOCAL_VALUE);
        lua_pushinteger(lua, walk->reason);
        lua_rawseti(lua, -2, LOCAL_REASON);
        lua_rawseti(lua, locals, (lua_Integer)lua_rawlen(lua, locals) + 1);
    }
}

void freeze(lua_State *lua, int index, const char *name, FreezeReason reason) {
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    lua_newtable(lua);
    int queue = lua_gettop(lua);
    Walk walk = {lua, queue, reason};
    enqueue(&walk, index, name);
    for (lua_Integer at = 1; lua_rawgeti(lua, queue, at) != LUA_TNIL; at += 2, lua_settop(lua, queue)) {
        lua_pushvalue(lua, -1);
        if (seen_before(lua)) continue;
        sandbox_renew_budget(lua);
        lua_rawgeti(lua, queue, at + 1);
        if (lua_istable(lua, queue + 1))
            freeze_table(&walk, queue + 1, lua_tostring(lua, -1));
        else
            watch_locals(&walk, queue + 1);
    }
    lua_settop(lua, queue - 1);
}

void freeze_undo(lua_State *lua) {
    push_registry_table(lua, &SHELLS);
    int shells = lua_gettop(lua), shell = shells + 1, entries = shells + 2;
    for (lua_Integer number = 1; lua_rawgeti(lua, shells, number) != LUA_TNIL; number++, lua_settop(lua, shells)) {
        push_slot(lua, shell, &ENTRIES);
        if (!push_slot(lua, shell, &OWN_METATABLE)) lua_pushnil(lua);
        lua_setmetatable(lua, shell);
        for (lua_pushnil(lua); lua_next(lua, entries);) {
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
            lua_rawset(lua, shell);
        }
    }
    lua_settop(lua, shells - 1);
}

void freeze_push_locals(lua_State *lua) { push_registry_table(lua, &LOCALS); }

// Lua keeps no record of which line assigned a local, so this takes the first that looks as if it does.
static int line_that_assigns(const Script *script, const char *name) {
    g_autofree char *pattern =
        g_strdup_printf("(?m)^(?!\\h*local\\b)(.*[^\\w.\\n])?%s(\\h*,\\h*[\\w.]+)*\\h*=[^=]", name);
    return source_find_line(script->text, name, pattern);
}

// Of the two values at the top. Unlike ==, it tells 1 from 1.0 and 0.0 from -0.0, and takes NaN for itself.
static bool is_unchanged(lua_State *lua) {
    if (lua_type(lua, -1) != LUA_TNUMBER) return lua_rawequal(lua, -1, -2);
    double now = lua_tonumber(lua, -1), before = lua_tonumber(lua, -2);
    return (lua_rawequal(lua, -1, -2) || (isnan(now) && isnan(before))) && !signbit(now) == !signbit(before) &&
           lua_isinteger(lua, -1) == lua_isinteger(lua, -2);
}

void freeze_check_locals(lua_State *lua, int locals) {
    int top = lua_gettop(lua);
    for (lua_Integer at = 1, count = (lua_Integer)lua_rawlen(lua, locals); at <= count; at++, lua_settop(lua, top)) {
        lua_rawgeti(lua, locals, at);
        lua_rawgeti(lua, top + 1, LOCAL_FUNCTION);
        lua_rawgeti(lua, top + 1, LOCAL_INDEX);
        lua_rawgeti(lua, top + 1, LOCAL_VALUE);
        const char *name = lua_getupvalue(lua, top + 2, (int)lua_tointeger(lua, top + 3));
        if (is_unchanged(lua)) continue;
        int defined = sandbox_function_line(lua, top + 2), file = file_of_line(defined);
        int line = line_that_assigns(script_file(sandbox_of(lua)->script, file), name);
        lua_rawgeti(lua, top + 1, LOCAL_REASON);
        sandbox_fail_at(lua, line ? line_in_file(file, line) : defined, "this changes %s%s, %s",
                        strcmp(name, "_ENV") ? "the local " : "", name, reasons[lua_tointeger(lua, -1)]);
    }
}
