// Decides which tables of the first state are constants. Each trial gets its own copy of the others.
//
// A copy is as good as the table itself only where no step can get at both. So these are frozen, and the state refers
// to them:
//   - all that `step` reaches through its upvalues and globals, which is frozen before this file's work begins;
//   - what `start` added to the parameters, if the script reads it from t.params;
//   - the records of a parameter that is a list of them, such as cards;
//   - the metatables of the state's objects;
//   - a table from before `start` that cannot be copied, because it is in two places or is not plain data.
//
// The table of parameters and the lists that the experiment gave are copied, so that `return {deck = params.deck}`
// gives a deck to draw from while t.params keeps the given values. If the state holds the table of parameters itself,
// what `start` added to it is copied too.
#include "runner/lua/sandbox/play/game.h"

#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"

// Of a table's name, in bytes. It ends the walk in a state that is nested far too deeply, which packing then refuses.
enum { LONGEST_PATH = 4096 };

static bool is_plain_table(lua_State *lua, int table) {
    bool plain = !pack_has_metatable(lua, table);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        plain = plain && lua_type(lua, -2) < LUA_TTABLE && lua_type(lua, -1) <= LUA_TTABLE;
    return plain;
}

// The list holds tables, each followed by its name.
static void enqueue_inner_tables(lua_State *lua, int queue, int table, const char *name) {
    lua_Integer count = library_sorted_keys(lua, table);
    int keys = lua_gettop(lua), key = keys + 1;
    for (lua_Integer at = 1; at <= count; at++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, at);
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, table) != LUA_TTABLE) continue;
        lua_rawseti(lua, queue, (lua_Integer)lua_rawlen(lua, queue) + 1);
        freeze_push_entry_name(lua, name, key);
        lua_rawseti(lua, queue, (lua_Integer)lua_rawlen(lua, queue) + 1);
    }
}

static void freeze_class(lua_State *lua, int object, const char *name) {
    if (!pack_has_metatable(lua, object) || !freeze_push_metatable(lua, object)) return;
    const char *class_name = lua_pushfstring(lua, "getmetatable(%s)", name);
    freeze(lua, -2, class_name, FROZEN_OUTSIDE_STATE);
    lua_pop(lua, 2);
}

// Walks the state, and returns whether it holds the table of parameters.
static bool freeze_uncopyable(lua_State *lua, int state, int params, uint64_t last_before_start) {
    bool holds_params = lua_rawequal(lua, state, params);
    freeze_class(lua, state, "state");
    lua_newtable(lua);
    lua_newtable(lua);
    int queue = lua_gettop(lua), seen = queue - 1, table = queue + 1;
    enqueue_inner_tables(lua, queue, state, "state");
    lua_settop(lua, queue);
    for (lua_Integer at = 1; lua_rawgeti(lua, queue, at) != LUA_TNIL; at += 2, lua_settop(lua, queue)) {
        sandbox_renew_budget(lua);
        lua_rawgeti(lua, queue, at + 1);
        const char *name = lua_tostring(lua, -1);
        bool again = lua_rawgetp(lua, seen, lua_topointer(lua, table)) != LUA_TNIL;
        lua_pushboolean(lua, true);
        lua_rawsetp(lua, seen, lua_topointer(lua, table));
        holds_params = holds_params || lua_rawequal(lua, table, params);
        if (sandbox_object_number(lua, table) <= last_before_start && (again || !is_plain_table(lua, table))) {
            freeze(lua, table, name, FROZEN_IN_FIRST_STATE);
        } else if (!again && strlen(name) < LONGEST_PATH) {
            freeze_class(lua, table, name);
            enqueue_inner_tables(lua, queue, table, name);
        }
    }
    lua_settop(lua, seen - 1);
    return holds_params;
}

static const char SPACE[] = " \t\n\v\f\r";

static bool is_in_name(char byte) { return g_ascii_isalnum(byte) || byte == '_' || byte & 0x80; }

// Whether the name at this place follows a dot or a quote.
static bool is_field(const char *text, const char *name) {
    while (name > text && strchr(SPACE, name[-1])) name--;
    return name > text && strchr(".\"'", name[-1]);
}

static bool goes_on_to_other_field(const char *rest, const char *key) {
    rest += strspn(rest, SPACE);
    if (*rest != '.') return false;
    rest += 1 + strspn(rest + 1, SPACE);
    return is_in_name(*rest) && *key && (!g_str_has_prefix(rest, key) || is_in_name(rest[strlen(key)]));
}

// False only if every `.params` in the text goes on to name another field, as in t.params.goal.
static bool may_read_from_params(const Script *script, const char *key) {
    for (int file = 0; file < script_file_count(script); file++) {
        const char *text = script_file(script, file)->text;
        for (const char *at = text; (at = strstr(at, "params")); at++) {
            const char *rest = at + strlen("params");
            if (is_field(text, at) && !is_in_name(*rest) && !goes_on_to_other_field(rest, key)) return true;
        }
    }
    return false;
}

static bool is_declared(const Game *game, const char *key) {
    const Param *param = game->params;
    while (param->name && strcmp(param->name, key) != 0) param++;
    return param->name;
}

static void freeze_records(lua_State *lua, int list, const char *name) {
    int record = lua_gettop(lua) + 1;
    for (lua_Integer at = 1; lua_rawgeti(lua, list, at) == LUA_TTABLE; at++, lua_pop(lua, 2))
        freeze(lua, record, lua_pushfstring(lua, "%s[%I]", name, at), FROZEN_OUTSIDE_STATE);
}

void freeze_constants_of_state(lua_State *lua, int state, int params, uint64_t last_before_start) {
    const ScriptGame *game = instance_of(lua)->game;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    bool holds_params = freeze_uncopyable(lua, state, params, last_before_start);
    lua_Integer count = library_sorted_keys(lua, params);
    int keys = lua_gettop(lua), key = keys + 1, value = keys + 2;
    for (lua_Integer at = 1; at <= count; at++, lua_settop(lua, keys)) {
        const char *field = lua_rawgeti(lua, keys, at) == LUA_TSTRING ? lua_tostring(lua, key) : "";
        lua_pushvalue(lua, key);
        if (lua_rawget(lua, params) < LUA_TTABLE) continue;
        const char *name = freeze_push_entry_name(lua, "t.params", key);
        if (lua_istable(lua, value) && is_declared(&game->game, field) &&
            sandbox_object_number(lua, value) <= last_before_start)
            freeze_records(lua, value, name);
        else if (!holds_params && may_read_from_params(game->script, field))
            freeze(lua, value, name, FROZEN_OUTSIDE_STATE);
    }
    lua_settop(lua, keys - 1);
}
