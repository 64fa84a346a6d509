#include "runner/script/freeze.h"

#include "runner/script/library.h"

#include <string.h>

// In the registry. LOCALS has these entries for each; the slots of a frozen table's metatable follow.
static const char FROZEN, LOCALS, VISITED;
enum { LOCAL_FUNCTION = 1, LOCAL_INDEX, LOCAL_VALUE, LOCAL_SLOTS = LOCAL_VALUE };
static const char ENTRIES, NUMBER;

#define OUTSIDE "which is outside `state`; a step may change only `state`"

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

lua_Integer freeze_number(lua_State *lua, int index) {
    if (!push_slot(lua, index, &NUMBER)) return 0;
    lua_Integer number = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return number;
}

bool freeze_is_frozen(lua_State *lua, int index) { return freeze_number(lua, index) > 0; }

void freeze_push_numbered(lua_State *lua, lua_Integer number) {
    registry_get(lua, &FROZEN);
    lua_rawgeti(lua, -1, number);
    lua_remove(lua, -2);
}

// Globals have the empty name.
static const char *push_entry_name(lua_State *lua, const char *table, int key) {
    if (lua_type(lua, key) == LUA_TSTRING)
        return lua_pushfstring(lua, "%s%s%s", table, *table ? "." : "", lua_tostring(lua, key));
    lua_pushfstring(lua, "%s[%s]", table, library_tostring(lua, key));
    lua_remove(lua, -2);
    return lua_tostring(lua, -1);
}

// Lua keeps a pointer to text good only while the text is on the stack, so the message is copied.
static int refuse_write(lua_State *lua) {
    const char *table = lua_tostring(lua, lua_upvalueindex(1));
    const char *message = lua_pushfstring(lua, "this changes %s%s, " OUTSIDE "%s", *table ? "" : "the global ",
                                          push_entry_name(lua, table, 2), *table ? "" : " (is `local` missing?)");
    return sandbox_abort(lua, g_intern_string(message));
}

static int frozen_length(lua_State *lua) {
    freeze_look_through(lua, 1);
    lua_len(lua, 1);
    return 1;
}

// The library's own closures hold only the function that they replace.
static bool is_iterator(lua_State *lua, int value) {
    if (!lua_iscfunction(lua, value) || !lua_getupvalue(lua, value, 1)) return false;
    bool holds_data = !lua_isfunction(lua, -1);
    lua_pop(lua, 1);
    return holds_data;
}

static void enqueue(lua_State *lua, int queue, int value, const char *name) {
    if (is_iterator(lua, value))
        sandbox_fail_at(lua, 0, "each call of the iterator %s would change it, " OUTSIDE, name);
    if (!lua_istable(lua, value) && !(lua_isfunction(lua, value) && !lua_iscfunction(lua, value))) return;
    lua_Integer length = (lua_Integer)lua_rawlen(lua, queue);
    lua_pushvalue(lua, value);
    lua_rawseti(lua, queue, length + 1);
    lua_pushstring(lua, name);
    lua_rawseti(lua, queue, length + 2);
}

static void copy_entries(lua_State *lua, int from, int to) {
    for (lua_pushnil(lua); lua_next(lua, from);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, to);
    }
}

// Pushes the metatable for a frozen table, keeping what its own metatable did.
static void push_guard(lua_State *lua, int table, int entries, const char *name, int queue) {
    lua_newtable(lua);
    int guard = lua_gettop(lua);
    if (lua_getmetatable(lua, table)) {
        lua_pushvalue(lua, -1);
        lua_setmetatable(lua, entries);
        lua_pushvalue(lua, -1);
        freeze_look_through(lua, -1);
        copy_entries(lua, guard + 2, guard);
        lua_pop(lua, 1);
    } else {
        lua_pushboolean(lua, false);
    }
    // The libraries' own metatables are hidden already, and shared.
    if (lua_getfield(lua, guard, "__metatable") == LUA_TNIL) {
        enqueue(lua, queue, guard + 1, name);
        lua_pushvalue(lua, guard + 1);
        lua_setfield(lua, guard, "__metatable");
    }
    lua_settop(lua, guard);
    lua_pushvalue(lua, entries);
    lua_setfield(lua, guard, "__index");
    lua_pushvalue(lua, entries);
    lua_rawsetp(lua, guard, &ENTRIES);
    lua_pushcfunction(lua, frozen_length);
    lua_setfield(lua, guard, "__len");
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, refuse_write, 1);
    lua_setfield(lua, guard, "__newindex");
}

// The entries move to another table, so that every write reaches __newindex while references stay good. Metamethods
// also stay behind, in case the table serves as a metatable.
static void freeze_table(lua_State *lua, int table, const char *name, int queue) {
    lua_Integer count = library_sorted_keys(lua, table);
    lua_createtable(lua, (int)MIN(lua_rawlen(lua, table), (lua_Unsigned)count), 0);
    int entries = lua_gettop(lua), keys = entries - 1, key = entries + 1, value = entries + 2;
    copy_entries(lua, table, entries);
    for (lua_Integer at = 1; at <= count; at++, lua_settop(lua, entries)) {
        lua_rawgeti(lua, keys, at);
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, entries) >= LUA_TTABLE) enqueue(lua, queue, value, push_entry_name(lua, name, key));
        enqueue(lua, queue, key, name);
        if (lua_type(lua, key) == LUA_TSTRING && g_str_has_prefix(lua_tostring(lua, key), "__")) continue;
        lua_pushvalue(lua, key);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    push_guard(lua, table, entries, name, queue);
    push_registry_table(lua, &FROZEN);
    lua_Integer number = (lua_Integer)lua_rawlen(lua, -1) + 1;
    lua_pushvalue(lua, table);
    lua_rawseti(lua, -2, number);
    lua_pushinteger(lua, number);
    lua_rawsetp(lua, entries + 1, &NUMBER);
    lua_settop(lua, entries + 1);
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

static void watch_locals(lua_State *lua, int function, int queue) {
    push_registry_table(lua, &LOCALS);
    int locals = lua_gettop(lua);
    const char *name;
    for (int index = 1; (name = lua_getupvalue(lua, function, index)); index++, lua_settop(lua, locals)) {
        bool is_globals = strcmp(name, "_ENV") == 0;
        enqueue(lua, queue, locals + 1, is_globals ? "" : name);
        lua_pushlightuserdata(lua, lua_upvalueid(lua, function, index));
        if (seen_before(lua) || is_globals) continue;
        lua_createtable(lua, LOCAL_SLOTS, 0);
        lua_pushvalue(lua, function);
        lua_rawseti(lua, -2, LOCAL_FUNCTION);
        lua_pushinteger(lua, index);
        lua_rawseti(lua, -2, LOCAL_INDEX);
        lua_pushvalue(lua, locals + 1);
        lua_rawseti(lua, -2, LOCAL_VALUE);
        lua_rawseti(lua, locals, (lua_Integer)lua_rawlen(lua, locals) + 1);
    }
}

void freeze(lua_State *lua, int index, const char *name) {
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    lua_newtable(lua);
    int queue = lua_gettop(lua);
    enqueue(lua, queue, index, name);
    for (lua_Integer at = 1; lua_rawgeti(lua, queue, at) != LUA_TNIL; at += 2, lua_settop(lua, queue)) {
        lua_pushvalue(lua, -1);
        if (seen_before(lua)) continue;
        sandbox_renew_budget(lua);
        lua_rawgeti(lua, queue, at + 1);
        if (lua_istable(lua, queue + 1))
            freeze_table(lua, queue + 1, lua_tostring(lua, -1), queue);
        else
            watch_locals(lua, queue + 1, queue);
    }
    lua_settop(lua, queue - 1);
}

void freeze_push_locals(lua_State *lua) { push_registry_table(lua, &LOCALS); }

// Lua keeps no record of which line assigned a local, so this takes the first that looks as if it does.
static int line_that_assigns(const Script *script, const char *name) {
    g_autofree char *pattern = g_strdup_printf("^(?!\\s*(local|--))(.*[^\\w.])?%s(\\s*,\\s*[\\w.]+)*\\s*=[^=]", name);
    g_autoptr(GRegex) assignment = g_regex_new(pattern, 0, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(script->text, "\n", -1);
    for (int at = 0; assignment && lines[at]; at++)
        if (g_regex_match(assignment, lines[at], 0, NULL)) return at + 1;
    return 0;
}

void freeze_check_locals(lua_State *lua, int locals) {
    int top = lua_gettop(lua);
    for (lua_Integer at = 1, count = (lua_Integer)lua_rawlen(lua, locals); at <= count; at++, lua_settop(lua, top)) {
        lua_rawgeti(lua, locals, at);
        lua_rawgeti(lua, top + 1, LOCAL_FUNCTION);
        lua_rawgeti(lua, top + 1, LOCAL_INDEX);
        lua_rawgeti(lua, top + 1, LOCAL_VALUE);
        const char *name = lua_getupvalue(lua, top + 2, (int)lua_tointeger(lua, top + 3));
        if (lua_rawequal(lua, -1, -2)) continue;
        int line = line_that_assigns(sandbox_of(lua)->script, name);
        sandbox_fail_at(lua, line ? line : sandbox_function_line(lua, top + 2), "this changes the local %s, " OUTSIDE,
                        name);
    }
}
