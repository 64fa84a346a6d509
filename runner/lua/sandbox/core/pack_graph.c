// The bytes are the tables in the order in which a breadth-first walk meets them. Each is its keys and values in turn,
// and then NIL. A table within another is AGAIN and its number, from 1.
#include "runner/lua/sandbox/core/pack.h"

#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"

// `tables` has each table by its number, and each number by its table.
static void put_value(lua_State *lua, int index, int tables, GString *bytes) {
    Scalar scalar;
    if (pack_read_scalar(lua, index, &scalar)) {
        packed_put_scalar(bytes, &scalar);
        return;
    }
    lua_pushvalue(lua, index);
    lua_Integer number = lua_rawget(lua, tables) == LUA_TNIL ? 0 : lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    if (!number) {
        number = (lua_Integer)lua_rawlen(lua, tables) + 1;
        lua_pushvalue(lua, index);
        lua_rawseti(lua, tables, number);
        lua_pushvalue(lua, index);
        lua_pushinteger(lua, number);
        lua_rawset(lua, tables);
    }
    packed_put_tag(bytes, PACKED_AGAIN);
    packed_put_integer(bytes, number);
}

void pack_graph(lua_State *lua, int index, GString *bytes) {
    index = lua_absindex(lua, index);
    lua_newtable(lua);
    int tables = lua_gettop(lua), table = tables + 1, keys = tables + 2, key = tables + 3, value = tables + 4;
    put_value(lua, index, tables, bytes);
    for (lua_Integer number = 1; lua_rawgeti(lua, tables, number) != LUA_TNIL; number++, lua_settop(lua, tables)) {
        sandbox_renew_budget(lua);
        freeze_look_through(lua, table);
        for (lua_Integer at = 1, count = library_sorted_keys(lua, table); at <= count; at++, lua_settop(lua, keys)) {
            if (lua_rawgeti(lua, keys, at) > LUA_TTABLE) continue;
            lua_pushvalue(lua, key);
            if (lua_rawget(lua, table) > LUA_TTABLE) continue;
            put_value(lua, key, tables, bytes);
            put_value(lua, value, tables, bytes);
        }
        packed_put_tag(bytes, PACKED_NIL);
    }
    lua_settop(lua, tables - 1);
}

// Returns its type.
static int take_value(lua_State *lua, const uint8_t **at, int tables) {
    if (**at != PACKED_AGAIN) {
        pack_push_scalar(lua, (Scalar[]){packed_take_scalar(at)});
        return lua_type(lua, -1);
    }
    ++*at;
    lua_Integer number = packed_take_integer(at);
    if (lua_rawgeti(lua, tables, number) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, tables, number);
    }
    return LUA_TTABLE;
}

void unpack_graph(lua_State *lua, const void *bytes) {
    const uint8_t *at = bytes;
    lua_newtable(lua);
    int tables = lua_gettop(lua), root = tables + 1, table = tables + 2;
    take_value(lua, &at, tables);
    for (lua_Integer number = 1; lua_rawgeti(lua, tables, number) != LUA_TNIL; number++, lua_settop(lua, root))
        while (take_value(lua, &at, tables) != LUA_TNIL) {
            take_value(lua, &at, tables);
            lua_rawset(lua, table);
        }
    lua_settop(lua, root);
    lua_remove(lua, tables);
}
