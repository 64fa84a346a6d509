// A game's parameters: the guard against a misspelt name, and their copy for bots.
#include "runner/lua/sandbox/play/game.h"

#include "runner/lua/calls/params.h"
#include "runner/lua/sandbox/core/freeze.h"

static int refuse_slip(lua_State *lua) {
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    const char *meant = params_find_slip(instance_of(lua)->game->game.params, name);
    return meant ? luaL_error(lua, "there is no parameter '%s'; did you mean '%s'?", name, meant) : 0;
}

void params_guard(lua_State *lua, int params) {
    int top = lua_gettop(lua);
    lua_pushvalue(lua, params);
    freeze_look_through(lua, -1);
    if (!lua_getmetatable(lua, -1)) {
        lua_createtable(lua, 0, 1);
        lua_pushcfunction(lua, refuse_slip);
        lua_setfield(lua, -2, "__index");
        lua_setmetatable(lua, -2);
    }
    lua_settop(lua, top);
}

bool params_are_guarded(lua_State *lua, int table) {
    if (luaL_getmetafield(lua, table, "__index") == LUA_TNIL) return false;
    bool is_guard = lua_tocfunction(lua, -1) == refuse_slip;
    lua_pop(lua, 1);
    return is_guard;
}

void params_unguard(lua_State *lua, int params) {
    if (!params_are_guarded(lua, params)) return;
    lua_pushnil(lua);
    lua_setmetatable(lua, params);
}

static int pack_params(lua_State *lua) {
    sandbox_of(lua)->heap.limit = SIZE_MAX; // the packing is not the script's to pay for
    script_game_push_params(lua);
    pack_graph(lua, -1, lua_touserdata(lua, 1));
    return 0;
}

// The bots start before the game does, and may sit at a table that has no interpreter. So this starts one of its own.
GString *params_pack_for_bots(const Plan *plan) {
    Table table = {.plan = plan};
    GameInstance *instance = script_game_open(&table);
    GString *bytes = g_string_new(NULL);
    g_autofree char *error = script_game_start(instance);
    if (!error) error = sandbox_call(instance->sandbox, pack_params, bytes);
    script_game_close(instance);
    return error ? g_string_truncate(bytes, 0) : bytes;
}
