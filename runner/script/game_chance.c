// t:roll, t:dice, t:pick, t:draw and t:chance.
#include "runner/script/game.h"

#include "runner/base/exact.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DICE = 1000000 };

static int check_count(lua_State *lua, int argument, const char *what, int least, int most) {
    lua_Integer count;
    if (!sandbox_read_whole(lua, argument, &count) || count < least || count > most)
        luaL_error(lua, "%s must be a whole number from %d to %d, not %s", what, least, most,
                   sandbox_describe(lua, argument));
    return (int)count;
}

static int roll(lua_State *lua) {
    check_call(lua, 1, "t:roll takes only the sides; for several dice use t:dice(count, sides)");
    lua_pushinteger(lua,
                    1 + table_below(instance_of(lua)->table, check_count(lua, 2, "the sides of t:roll", 1, INT_MAX)));
    check_going(lua);
    return 1;
}

static int dice(lua_State *lua) {
    check_call(lua, 2, "t:dice takes only the count and the sides");
    GameInstance *instance = instance_of(lua);
    int count = check_count(lua, 2, "the count of t:dice", 0, MOST_DICE),
        sides = check_count(lua, 3, "the sides of t:dice", 1, INT_MAX);
    sandbox_charge(lua, count);
    if (instance->numbers->len <= (guint)count) g_array_set_size(instance->numbers, (guint)count + 1);
    int *faces = (int *)(void *)instance->numbers->data;
    table_dice(instance->table, count, sides, faces);
    check_going(lua);
    sandbox_push_ints(lua, faces, count);
    return 1;
}

// An index from 1.
static int pick_index(lua_State *lua) {
    check_call(lua, 1, "t:pick and t:draw take only a list, such as {3, 0, 2}, and give one index");
    GameInstance *instance = instance_of(lua);
    lua_Integer count = push_list(lua, 2, "the weights");
    sandbox_charge(lua, (double)count);
    if (count > (lua_Integer)instance->numbers->len) g_array_set_size(instance->numbers, (guint)MIN(count, INT_MAX));
    uint64_t *weights = (uint64_t *)(void *)instance->numbers->data, total = 0;
    for (int at = 0; at < count; at++) {
        lua_Integer weight;
        lua_rawgeti(lua, -1, at + 1);
        if (!sandbox_read_whole(lua, -1, &weight) || weight < 0)
            luaL_error(lua, "weight %d is %s; weights must be whole numbers and not negative", at + 1,
                       sandbox_describe(lua, -1));
        if ((total += weights[at] = (uint64_t)weight) > INT64_MAX)
            luaL_error(lua, "the weights add up to more than 2^63");
        lua_pop(lua, 1);
    }
    if (total == 0) luaL_error(lua, "the weights are all zero, so there is nothing to pick");
    int picked = table_pick(instance->table, weights, (int)count);
    check_going(lua);
    return picked + 1;
}

static int pick(lua_State *lua) {
    lua_pushinteger(lua, pick_index(lua));
    return 1;
}

static int draw(lua_State *lua) {
    int index = pick_index(lua);
    lua_pushinteger(lua, (lua_Integer)g_array_index(instance_of(lua)->numbers, uint64_t, index - 1) - 1);
    lua_seti(lua, 2, index);
    lua_pushinteger(lua, index);
    return 1;
}

static int chance(lua_State *lua) {
    check_call(lua, 2, "t:chance takes a chance, or two whole numbers");
    Ratio odds;
    if (lua_gettop(lua) > 2) {
        odds = (Ratio){luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3)};
        if (odds.den < 1 || odds.num < 0 || odds.num > odds.den)
            luaL_error(lua, "%I in %I is not a chance from 0 to 1", (lua_Integer)odds.num, (lua_Integer)odds.den);
    } else {
        double real = lua_type(lua, 2) == LUA_TNUMBER ? lua_tonumber(lua, 2) : NAN;
        if (!(real >= 0 && real < 2) ||
            (exact_decimal(&instance_of(lua)->reader, instance_of(lua)->table->plan, real, &odds) &&
             odds.num > odds.den))
            luaL_error(lua, "t:chance needs a chance from 0 to 1, not %s", sandbox_describe(lua, 2));
        if (!exact_decimal(&instance_of(lua)->reader, instance_of(lua)->table->plan, real, &odds))
            luaL_error(lua, "the chance %f has too many decimal places; give two whole numbers", real);
    }
    lua_pushboolean(lua, table_chance(instance_of(lua)->table, odds));
    check_going(lua);
    return 1;
}

const luaL_Reg chance_methods[] = {{"roll", roll}, {"dice", dice},     {"pick", pick},
                                   {"draw", draw}, {"chance", chance}, {NULL, NULL}};
