// The parameters and options that scripts declare, and the values that they are given for them.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

// Reads a field such as `params = {goal = 30}` of the table at the top.
const Param *declared_params(lua_State *lua, Arena *arena, const char *field);

void push_param_value(lua_State *lua, const Param *param, const Value *value);

// Pushes a table of values by name.
void push_values(lua_State *lua, const Param *table, const Value *values);
