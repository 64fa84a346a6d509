// `require`, and the running of a script's files.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

// Runs the script from the top with globals of its own, and pushes the table that it returns. For use in sandbox_call.
void modules_run_script(lua_State *lua, const char *example);

// Likewise for the one run in which a script's declarations are read. It settles the list of modules, and leaves their
// tables unfrozen, so that the declarations can be read raw wherever they were written.
void modules_inspect_script(lua_State *lua, const char *example);

// Runs a file of tests, which is listed after the script's modules but is none. It may require more. Its
// globals have the entries of the table at `given`.
void modules_run_tests(lua_State *lua, int file, int given);

// Raises an error if a module's local has been assigned to since the module was loaded.
void modules_check_locals(lua_State *lua);
