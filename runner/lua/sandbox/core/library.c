#include "runner/lua/sandbox/core/library.h"

#include "runner/lua/sandbox/core/contents.h"
#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/lua_bugs.h"
#include "runner/lua/sandbox/core/pack.h"
#include "runner/table/table.h"

#include <lualib.h>

const char OUT_OF_MEMORY[] = "memory", ORIGINAL_FIND = 0;

enum { MATH_LIBRARY, STRING_LIBRARY, TABLE_LIBRARY, UTF8_LIBRARY };
static const char *const libraries[] = {"math", "string", "table", "utf8"};

// A script's globals and libraries are views: empty tables that read through to shared ones. The registry has their
// metatables under these keys, and each of those has the shared table in the slot SHARED.
static const char GLOBALS_VIEW, LIBRARY_VIEWS[G_N_ELEMENTS(libraries)], SHARED;

static const char STRING_METATABLE; // in the registry

int library_call_original(lua_State *lua) {
    // lua_call would add a frame in C, and the function's errors would then lose the script's line.
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

// Numbers objects in the order in which a step asks for their text.
static lua_Integer number_for_this_step(Sandbox *sandbox, const void *key) {
    if (sandbox->objects_named == 0) g_hash_table_remove_all(sandbox->names);
    if (!g_hash_table_contains(sandbox->names, key))
        g_hash_table_insert(sandbox->names, (gpointer)key, GUINT_TO_POINTER(++sandbox->objects_named));
    return GPOINTER_TO_UINT(g_hash_table_lookup(sandbox->names, key));
}

// A constant, or any object of a bot, keeps one text: its number among those that the script made ("table: 7"), or
// among the earlier ones ("function: -7"). The solver makes a state's tables anew for each step, so their text, and
// that of whatever a step makes, is good for one step only ("table: #1").
const char *library_tostring(lua_State *lua, int index) {
    if (lua_type(lua, index) < LUA_TTABLE && lua_type(lua, index) != LUA_TLIGHTUSERDATA)
        return luaL_tolstring(lua, index, NULL);
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        return luaL_tolstring(lua, index, NULL);
    }
    Sandbox *sandbox = sandbox_of(lua);
    const char *type = luaL_typename(lua, index);
    uint64_t number = sandbox_object_number(lua, index), before = sandbox->objects_before;
    if (number && number <= sandbox->last_constant)
        return lua_pushfstring(lua, "%s: %I", type, (lua_Integer)(number > before ? number - before : -number));
    // An object's address may be used again within a step, but its number is not.
    const void *key = number ? GSIZE_TO_POINTER(number) : lua_topointer(lua, index);
    return lua_pushfstring(lua, "%s: #%I", type, number_for_this_step(sandbox, key));
}

void library_copy_missing(lua_State *lua, int from, int to) {
    int key = lua_gettop(lua) + 1, value = key + 1;
    for (lua_pushnil(lua); lua_next(lua, from); lua_settop(lua, key)) {
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, to) != LUA_TNIL) continue;
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, value);
        lua_rawset(lua, to);
    }
}

void library_fill_view(lua_State *lua, int index) {
    int top = lua_gettop(lua), view = lua_absindex(lua, index);
    if (lua_getmetatable(lua, view) && lua_rawgetp(lua, -1, &SHARED) == LUA_TTABLE) {
        library_copy_missing(lua, top + 2, view);
        lua_pushnil(lua);
        lua_setmetatable(lua, view);
    }
    lua_settop(lua, top);
}

void library_look_through(lua_State *lua, int index) {
    if (!lua_getmetatable(lua, index)) return;
    lua_pop(lua, 1);
    library_fill_view(lua, index);
    freeze_look_through(lua, index);
}

static int tostring(lua_State *lua) {
    luaL_checkany(lua, 1);
    library_tostring(lua, 1);
    return 1;
}

static int print(lua_State *lua) {
    Table *table = sandbox_of(lua)->table;
    int count = lua_gettop(lua);
    luaL_checkstack(lua, 2 * count + 1, NULL);
    // The plain text is made and paid for even when nobody listens, since __tostring could change the game.
    for (int at = 1; at <= count; at++) {
        lua_pushstring(lua, at > 1 ? "\t" : "");
        library_tostring(lua, at);
        sandbox_charge(lua, (double)lua_rawlen(lua, -1) + (at > 1));
        if (table && table_narrating(table) && contents_are_shown(lua, at)) {
            lua_pop(lua, 1);
            contents_push(lua, at);
        }
    }
    if (!table || !table_narrating(table)) return 0;
    lua_concat(lua, 2 * count);
    table_narrate(table, "%s", lua_tostring(lua, -1));
    return 0;
}

// Leaves true and the results, or false and the error. A blown budget is passed on, and so is the error of a module
// that is left half loaded.
static bool call_protected(lua_State *lua) {
    const Sandbox *sandbox = sandbox_of(lua);
    int unfinished_modules = sandbox->unfinished_modules;
    int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
    if (status == LUA_ERRMEM || sandbox->abort_reason) sandbox_abort(lua, OUT_OF_MEMORY);
    if (sandbox->unfinished_modules > unfinished_modules || (status != LUA_OK && bugs_forbid_catching(lua)))
        lua_error(lua);
    luaL_checkstack(lua, 2, NULL);
    lua_pushboolean(lua, status == LUA_OK);
    lua_insert(lua, 1);
    return status == LUA_OK;
}

static int pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    call_protected(lua);
    return lua_gettop(lua);
}

// Lua's own xpcall runs the handler inside the failed call, which may be inside the budget's hook, where nothing counts
// instructions. This one runs it after the stack has unwound.
static int xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_remove(lua, 2);
    int handler = luaL_ref(lua, LUA_REGISTRYINDEX);
    bool succeeded = call_protected(lua);
    if (!succeeded) lua_rawgeti(lua, LUA_REGISTRYINDEX, handler);
    luaL_unref(lua, LUA_REGISTRYINDEX, handler);
    if (succeeded) return lua_gettop(lua);
    lua_insert(lua, 2);
    lua_call(lua, 1, 1);
    return 2;
}

// Pushes the metatable that the script gave the first argument, if it gave one.
static bool push_own_metatable(lua_State *lua) {
    library_fill_view(lua, 1);
    return !pack_guards_length(lua, 1) && freeze_push_metatable(lua, 1);
}

static int getmetatable(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (!push_own_metatable(lua)) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushvalue(lua, -1);
    freeze_look_through(lua, -1);
    lua_pushliteral(lua, "__metatable");
    if (lua_rawget(lua, -2) == LUA_TNIL) lua_pop(lua, 2);
    return 1;
}

// Finalisers would run outside the budget, and weak tables would show when the collector ran.
void library_check_metatable(lua_State *lua, int metatable) {
    for (const char *const *name = (const char *const[]){"__gc", "__mode", NULL}; *name; name++, lua_pop(lua, 1)) {
        lua_pushstring(lua, *name);
        if (lua_rawget(lua, metatable) != LUA_TNIL) luaL_error(lua, "scripts cannot use %s", *name);
    }
    bugs_check_metatable(lua, metatable);
}

static int setmetatable(lua_State *lua) {
    lua_settop(lua, 2);
    if (freeze_is_frozen(lua, 1)) sandbox_abort(lua, "this changes the metatable of a table that is read-only");
    library_fill_view(lua, 1);
    freeze_look_through(lua, 2);
    if (lua_istable(lua, 2)) library_check_metatable(lua, 2);
    return library_call_original(lua);
}

static int rawget(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    library_look_through(lua, 1);
    return library_call_original(lua);
}

static int rawlen(lua_State *lua) {
    if (!lua_istable(lua, 1)) return library_call_original(lua);
    lua_pushinteger(lua, pack_guards_length(lua, 1) ? luaL_len(lua, 1) : freeze_raw_length(lua, 1));
    return 1;
}

static int rawset(lua_State *lua) {
    library_fill_view(lua, 1);
    if (!freeze_is_frozen(lua, 1)) return library_call_original(lua);
    lua_settop(lua, 3);
    lua_settable(lua, 1);
    return 1;
}

static int draw_random(lua_State *lua) {
    Stream *stream = sandbox_of(lua)->random;
    if (sandbox_of(lua)->unfinished_modules)
        return luaL_error(lua, "a module loads once for many games, so it cannot use math.random while it does");
    if (!stream)
        return luaL_error(
            lua, "a game takes its chance from t, as in t:roll(6), so that it can be solved; not from math.random");
    int count = lua_gettop(lua);
    Table *table = sandbox_of(lua)->table;
    bool is_guided = table && table_enumerating(table); // along the solver's way to an error
    if (count == 0) {
        lua_pushnumber(lua, is_guided ? (table_below(table, INT_MAX) + 0.5) / INT_MAX
                                      : (double)(stream_next(stream) >> 11) * 0x1p-53);
        return 1;
    }
    if (count > 2) return luaL_error(lua, "wrong number of arguments to 'random'");
    lua_Integer low = count == 2 ? luaL_checkinteger(lua, 1) : 1, high = luaL_checkinteger(lua, count);
    bool any_integer = count == 1 && high == 0;
    luaL_argcheck(lua, low <= high || any_integer, count, "interval is empty");
    uint64_t values = (uint64_t)high - (uint64_t)low + 1;
    bool is_enumerated = is_guided && values - 1 < INT_MAX;
    uint64_t drawn = (uint64_t)low + (is_enumerated ? (uint64_t)table_below(table, (int)values)
                                      : values      ? stream_below(stream, values)
                                                    : stream_next(stream));
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

// math.randomseed does nothing, since the experiment's seed decides every draw.
static int ignore_seed(lua_State *lua G_GNUC_UNUSED) { return 0; }

static const luaL_Reg guarded_base[] = {{"tostring", tostring},
                                        {"print", print},
                                        {"pcall", pcall},
                                        {"xpcall", xpcall},
                                        {"setmetatable", setmetatable},
                                        {"getmetatable", getmetatable},
                                        {"rawget", rawget},
                                        {"rawlen", rawlen},
                                        {"rawset", rawset},
                                        {NULL, NULL}};
static const luaL_Reg guarded_math[] = {{"random", draw_random}, {"randomseed", ignore_seed}, {NULL, NULL}};

// Replaces these functions in the library at the top. Each gets the original as its upvalue.
static void replace(lua_State *lua, const luaL_Reg *functions) {
    for (; functions->name; functions++) {
        lua_getfield(lua, -1, functions->name);
        lua_pushcclosure(lua, functions->func, 1);
        lua_setfield(lua, -2, functions->name);
    }
}

static void remove_all(lua_State *lua, const char *const *names) {
    for (; *names; names++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, *names);
    }
}

// A view's __newindex. Once a script has taken one of the shared names for itself, nil must not bring the old value
// back.
static int write_to_view(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_gettable(lua, 1) != LUA_TNIL) library_fill_view(lua, 1);
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    return 0;
}

// Takes the shared table at the top.
static void make_view(lua_State *lua, const void *key) {
    lua_createtable(lua, 0, 3);
    lua_pushcfunction(lua, write_to_view);
    lua_setfield(lua, -2, "__newindex");
    lua_insert(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, -3, &SHARED);
    lua_setfield(lua, -2, "__index");
    registry_set(lua, key);
}

void library_open(lua_State *lua) {
    luaL_requiref(lua, LUA_GNAME, luaopen_base, false);
    remove_all(lua, (const char *const[]){"collectgarbage", "dofile", "load", "loadfile", "warn", "_G", NULL});
    replace(lua, guarded_base);
    replace(lua, ordered_base);
    make_view(lua, &GLOBALS_VIEW);

    luaL_requiref(lua, "math", luaopen_math, false);
    // Only some builds of Lua 5.4 have these, and its manual does not.
    remove_all(lua, (const char *const[]){"cosh", "frexp", "ldexp", "log10", "pow", "sinh", "tanh", NULL});
    replace(lua, guarded_math);
    make_view(lua, &LIBRARY_VIEWS[MATH_LIBRARY]);
    luaL_requiref(lua, "string", luaopen_string, false);
    lua_getfield(lua, -1, "find");
    registry_set(lua, &ORIGINAL_FIND);
    remove_all(lua, (const char *const[]){"dump", NULL});
    replace(lua, guarded_string);
    make_view(lua, &LIBRARY_VIEWS[STRING_LIBRARY]);
    luaL_requiref(lua, "table", luaopen_table, false);
    replace(lua, guarded_table);
    replace(lua, ordered_table);
    make_view(lua, &LIBRARY_VIEWS[TABLE_LIBRARY]);
    luaL_requiref(lua, "utf8", luaopen_utf8, false);
    replace(lua, strict_utf8);
    make_view(lua, &LIBRARY_VIEWS[UTF8_LIBRARY]);

    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    registry_set(lua, &STRING_METATABLE);
    lua_settop(lua, 0);
}

static void push_view(lua_State *lua, const void *key, int fields) {
    lua_createtable(lua, 0, fields);
    registry_get(lua, key);
    lua_setmetatable(lua, -2);
}

void library_push_globals(lua_State *lua) {
    push_view(lua, &GLOBALS_VIEW, 8);
    for (size_t at = 0; at < G_N_ELEMENTS(libraries); at++) {
        push_view(lua, &LIBRARY_VIEWS[at], 0);
        if (at == STRING_LIBRARY) {
            lua_pushvalue(lua, -1);
            library_set_string_methods(lua);
        }
        lua_setfield(lua, -2, libraries[at]);
    }
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "_G");
}

void library_share_global(lua_State *lua, const char *name, lua_CFunction function) {
    registry_get(lua, &GLOBALS_VIEW);
    lua_rawgetp(lua, -1, &SHARED);
    if (function)
        lua_pushcfunction(lua, function);
    else
        lua_pushnil(lua);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 2);
}

// Pushes a library of these globals, or the globals themselves for the number after the last library.
static bool push_part(lua_State *lua, int globals, size_t part) {
    if (part == G_N_ELEMENTS(libraries)) {
        lua_pushvalue(lua, globals);
        return true;
    }
    lua_pushstring(lua, libraries[part]);
    return lua_rawget(lua, globals) == LUA_TTABLE && !freeze_is_frozen(lua, -1);
}

// A view that has been filled holds the shared entries too, and those are no additions.
static void drop_shared(lua_State *lua, int table, size_t part) {
    registry_get(lua, part < G_N_ELEMENTS(libraries) ? &LIBRARY_VIEWS[part] : &GLOBALS_VIEW);
    lua_rawgetp(lua, -1, &SHARED);
    int shared = lua_gettop(lua), key = shared + 1, value = shared + 2;
    for (lua_pushnil(lua); lua_next(lua, shared); lua_settop(lua, key)) {
        lua_getfield(lua, table, lua_tostring(lua, key));
        if (!lua_rawequal(lua, -1, value)) continue;
        lua_pushnil(lua);
        lua_setfield(lua, table, lua_tostring(lua, key));
    }
    lua_pop(lua, 2);
}

void library_push_additions(lua_State *lua, int globals) {
    lua_newtable(lua);
    int additions = lua_gettop(lua);
    for (size_t part = 0; part <= G_N_ELEMENTS(libraries); part++, lua_settop(lua, additions)) {
        if (!push_part(lua, globals, part)) continue;
        lua_newtable(lua);
        library_copy_missing(lua, additions + 1, additions + 2);
        drop_shared(lua, additions + 2, part);
        lua_rawseti(lua, additions, (lua_Integer)part);
    }
}

void library_take_additions(lua_State *lua, int globals, int additions) {
    int top = lua_gettop(lua);
    for (size_t part = 0; part <= G_N_ELEMENTS(libraries); part++, lua_settop(lua, top))
        if (lua_rawgeti(lua, additions, (lua_Integer)part) == LUA_TTABLE && push_part(lua, globals, part))
            library_copy_missing(lua, top + 1, top + 2);
}

void library_push_string_methods(lua_State *lua) {
    registry_get(lua, &STRING_METATABLE);
    lua_getfield(lua, -1, "__index");
    lua_remove(lua, -2);
}

void library_set_string_methods(lua_State *lua) {
    registry_get(lua, &STRING_METATABLE);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}
