// Guards against two slips with a game's parameters that Lua would let pass.
#include "runner/script/game.h"

#include "runner/base/text.h"
#include "runner/script/freeze.h"
#include "runner/script/params.h"

#include <string.h>

// Scripts may ask for a field that `start` did not add, or count through numbered ones, so other names are nil.
static int refuse_slip(lua_State *lua) {
    enum { SHORTEST = 3 };
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    if (strlen(name) < SHORTEST || strpbrk(name, "0123456789")) return 0;
    for (const Param *param = instance_of(lua)->game->game.params; param->name; param++)
        if (strcmp(name, param->name) != 0 && text_is_slip(name, param->name))
            return luaL_error(lua, "there is no parameter '%s'; did you mean '%s'?", name, param->name);
    return 0;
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

void params_unguard(lua_State *lua, int params) {
    int top = lua_gettop(lua);
    if (luaL_getmetafield(lua, params, "__index") != LUA_TNIL && lua_tocfunction(lua, -1) == refuse_slip) {
        lua_pushnil(lua);
        lua_setmetatable(lua, params);
    }
    lua_settop(lua, top);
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
