// A table's contents as text, for `print`, `replay --state` and errors.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

// Whether a value is a table with no __tostring of its own.
bool contents_are_shown(lua_State *lua, int index);

// Pushes text such as {3, 1, name = "Bear"}, cut short where it is long or deep. It runs none of the script's code and
// takes nothing from its budget, so a narrated game is the same game.
const char *contents_push(lua_State *lua, int index);

// Likewise, but of a constant that has a `name`, such as a card, it shows only that.
const char *contents_push_state(lua_State *lua, int index);
