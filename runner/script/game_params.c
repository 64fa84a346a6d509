// Guards against two slips with a game's parameters that Lua would let pass.
#include "runner/script/game.h"

#include "runner/base/text.h"
#include "runner/script/freeze.h"
#include "runner/script/params.h"

#include <string.h>

// Scripts may ask for a field that `start` did not add, or count through numbered ones, so other names are nil.
const char *script_find_slip(const Param *params, const char *name) {
    enum { SHORTEST = 3 };
    if (strlen(name) < SHORTEST || strpbrk(name, "0123456789")) return NULL;
    for (const Param *param = params; param->name; param++)
        if (strcmp(name, param->name) != 0 && text_is_slip(name, param->name)) return param->name;
    return NULL;
}

static int refuse_slip(lua_State *lua) {
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    const char *meant = script_find_slip(instance_of(lua)->game->game.params, name);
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

void params_replace_defaults(lua_State *lua, int game, const Plan *plan) {
    int top = lua_gettop(lua), declared = top + 1, values = top + 2;
    lua_getfield(lua, game, "params");
    push_values(lua, plan->game->params, plan->params);
    for (const Param *param = plan->game->params; param->name; param++, lua_settop(lua, values)) {
        if (lua_getfield(lua, declared, param->name) == LUA_TTABLE && lua_getfield(lua, -1, "default") != LUA_TNIL)
            continue;
        lua_getfield(lua, values, param->name);
        lua_setfield(lua, declared, param->name);
    }
    lua_settop(lua, top);
}
