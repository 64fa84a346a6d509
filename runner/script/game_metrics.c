// t:add and t:win. Their upvalue maps the metrics' names to their numbers.
#include "runner/script/game.h"

#include "runner/base/items.h"
#include "runner/base/limits.h"
#include "runner/base/text.h"
#include "runner/engine/plan.h"

#include <math.h>

static int refuse_metric(lua_State *lua) {
    GameInstance *instance = instance_of(lua);
    const Metric *metrics = instance->game->game.metrics;
    if (lua_type(lua, 2) != LUA_TSTRING)
        return luaL_error(lua, "t:add needs a metric's name first, not %s", sandbox_describe(lua, 2));
    const char **names = g_new0(const char *, metric_count(metrics) + 1);
    for (int metric = 0; metrics[metric].name; metric++) names[metric] = metrics[metric].name;
    char *shown = text_excerpt(lua_tostring(lua, 2)), *help = text_suggest(shown, names);
    g_string_printf(instance->picture, "the metric '%s' is not declared in `metrics`; %s", shown, help);
    g_free(names);
    g_free(shown);
    g_free(help);
    return luaL_error(lua, "%s", instance->picture->str);
}

static int64_t check_name(lua_State *lua, int argument) {
    size_t length;
    const char *name = lua_tolstring(lua, argument, &length);
    int64_t item = NO_ITEM;
    const char *fault = length ? item_of_name(name, length, &item) : "is empty";
    if (fault) luaL_error(lua, "this item's name %s: %s", fault, sandbox_describe(lua, argument));
    return item;
}

static int64_t check_item(lua_State *lua, int argument) {
    if (lua_isnoneornil(lua, argument)) return NO_ITEM;
    if (lua_type(lua, argument) == LUA_TSTRING) return check_name(lua, argument);
    lua_Integer item;
    if (!sandbox_read_whole(lua, argument, &item))
        luaL_error(lua, "an item must be a whole number or text, not %s", sandbox_describe(lua, argument));
    if (!item_can_be_number(item)) luaL_error(lua, "the number %I is reserved, and cannot be an item", item);
    return item;
}

static int add(lua_State *lua) {
    check_call(lua, 4, "t:add takes a metric, an amount and at most two items");
    GameInstance *instance = instance_of(lua);
    Table *table = instance->table;
    lua_settop(lua, 5);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNUMBER) return refuse_metric(lua);
    int metric = (int)lua_tointeger(lua, -1);
    Key key = {metric, check_item(lua, 4), check_item(lua, 5)};
    if (metric == instance->game->win && !plan_has_item(table->plan, metric, key.item, key.item2))
        return luaL_error(lua, "in a game with players, win needs a seat as its item; t:win(seat) gives it one");

    int type = lua_type(lua, 3);
    double real = type == LUA_TBOOLEAN ? lua_toboolean(lua, 3) : type == LUA_TNUMBER ? lua_tonumber(lua, 3) : NAN;
    if (!(fabs(real) <= MAX_AMOUNT))
        return luaL_error(lua, "the amount for %s must be a finite number of at most 1e12, not %s",
                          lua_tostring(lua, 2), sandbox_describe(lua, 3));
    numbers_add(&instance->reader, table, key, real);
    // Finding the line is slow, so it is done only where the total has strayed, which it may yet make good.
    if (table_strays(table, key)) instance->add_lines[metric] = sandbox_current_line(lua);
    return 0;
}

static int win(lua_State *lua) {
    check_receiver(lua);
    GameInstance *instance = instance_of(lua);
    int count = lua_gettop(lua) - 1;
    if (instance->game->win < 0) return luaL_error(lua, "t:win needs `players`, as a parameter or a field of the game");
    if (count == 0) return luaL_error(lua, "t:win needs a seat");
    uint64_t named = 0;
    for (int at = 0; at < count; at++) {
        lua_Integer seat = check_seat(lua, at + 2);
        if (named >> (seat - 1) & 1) return luaL_error(lua, "t:win names seat %I twice", seat);
        named |= UINT64_C(1) << (seat - 1);
        table_add_ratio(instance->table, instance->game->win, seat, NO_ITEM, (Ratio){1, count});
    }
    return 0;
}

const luaL_Reg metric_methods[] = {{"add", add}, {"win", win}, {NULL, NULL}};
