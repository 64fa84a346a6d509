// The part of Lua's library that scripts get. Whatever could differ between runs, outlast a game, or run long
// unseen by the budget is left out or replaced.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

extern const char OUT_OF_MEMORY[]; // a sandbox's reason to abort

extern const char ORIGINAL_FIND; // in the registry: Lua's own string.find

void library_open(lua_State *lua);

// Pushes new globals, whose `string` becomes the methods of all text. They and their libraries are views: they start
// empty, and read through to shared tables that no script can reach to change.
void library_push_globals(lua_State *lua);

// Sets a global that all scripts of the sandbox read through to, or removes it if the function is NULL.
void library_share_global(lua_State *lua, const char *name, lua_CFunction function);

// Pushes a record of what a file has set in its globals and their libraries. Other globals can then take those entries
// for which they have none of their own.
void library_push_additions(lua_State *lua, int globals);
void library_take_additions(lua_State *lua, int globals, int additions);

// The table in which ("a"):upper() finds its method. Setting takes the value at the top.
void library_push_string_methods(lua_State *lua);
void library_set_string_methods(lua_State *lua);

// Copies each entry whose key the other table lacks. Both indexes are absolute.
void library_copy_missing(lua_State *lua, int from, int to);

// Turns a view into an ordinary table that holds all that it showed. Any other value stays as it is.
void library_fill_view(lua_State *lua, int index);

// Replaces a table on the stack with one that has its entries for raw reads, even if it is a view or is frozen.
void library_look_through(lua_State *lua, int index);

// Functions that replace Lua's own. Each has the original as its upvalue.
extern const luaL_Reg ordered_base[], ordered_table[], guarded_table[], guarded_string[];

// Calls that upvalue with the arguments as they now stand.
int library_call_original(lua_State *lua);

// Pushes text for a value, with no address in it.
const char *library_tostring(lua_State *lua, int index);

// The length of the table at the top; or -1 if it has another number of entries, as it does with named keys. So a
// caller that finds no nil from 1 to the length has read every entry.
lua_Integer library_list_length(lua_State *lua);

// Pushes a list of a table's keys in the order of `pairs`, and returns how many there are.
lua_Integer library_sorted_keys(lua_State *lua, int index);

// Raises an error if this table, at an absolute index, has a metamethod that scripts may not use.
void library_check_metatable(lua_State *lua, int metatable);
