// Scripts often read game.params.goal where they mean t.params.goal, or bot.options.greed for setup.options.greed.
// Such a read must never give the default while the point has another value.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

typedef struct {
    const char *owner, *field; // "game" and "params", or "bot" and "options"
    const char *cure;          // where the values are to be read
    const Param *params;
    int *early_lines; // by parameter: a line that reads its plain default while the files load, or 0
    bool is_read_early;
} Defaults;

// Finds the early lines, by loading the script twice more. It is an error if the script takes a whole declaration, such
// as {default = 3}, for its value. For use while the script's table is at the top of its inspection.
void defaults_inspect(lua_State *lua, Arena *arena, Defaults *defaults);

// Puts the point's values in place of the plain defaults of the script's table, which has just loaded. It is an error
// if the script has already read one that differs.
void defaults_replace(lua_State *lua, int script, const Defaults *defaults, const Value *values);
