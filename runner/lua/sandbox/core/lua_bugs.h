// Keeps the bugs of the installed Lua away from scripts. docs/lua-bugs.md lists them.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

// Pushes one of the script's files, compiled and with its code repaired. A line that cannot be made safe is an error.
// A file must always be given the same name, since its bytecode is kept.
void bugs_load_file(lua_State *lua, int file, const char *chunk_name);

// Gives a thread that is running nothing all the stack that its script could need to stay where it is.
void bugs_reserve_stack(Sandbox *sandbox, lua_State *lua);

// Whether a script must not catch the error at the top.
bool bugs_forbid_catching(lua_State *lua);

// Raises an error if this metatable, at an absolute index, has a __concat for which no stack was reserved.
void bugs_check_metatable(lua_State *lua, int metatable);

extern const luaL_Reg strict_utf8[]; // as those of library.h
