// The part of Lua's library that scripts get. Whatever could differ between runs, outlast a game, or run long
// unseen by the budget is left out or replaced.
#pragma once

#include "runner/script/sandbox.h"

extern const char OUT_OF_MEMORY[]; // a sandbox's reason to abort

extern const char ORIGINAL_FIND; // in the registry: Lua's own string.find

void library_open(lua_State *lua);

// New globals. They and their libraries read through to shared ones, which no script can reach to change.
void library_push_globals(lua_State *lua);

// Replacements. Each has the function that it replaces as its upvalue.
extern const luaL_Reg ordered_base[], ordered_table[], guarded_table[], guarded_string[];

// Calls that upvalue with the arguments as they now stand.
int library_call_original(lua_State *lua);

// Pushes text for a value, with no address in it.
const char *library_tostring(lua_State *lua, int index);

// Of the table at the top; or -1 if it has more or fewer entries than that. So a caller that finds no nil from 1 to
// the length has read them all.
lua_Integer library_list_length(lua_State *lua);

// Pushes a list of a table's keys in the order of `pairs`, and returns how many there are.
lua_Integer library_sorted_keys(lua_State *lua, int index);
