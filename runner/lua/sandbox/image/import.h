// Copies values from a sandbox into a runtime's image. For use in one sandbox_call, after which the sandbox can only be
// freed. What cannot be copied is an error.
#pragma once

#include "runner/lua/runtime/runtime.h"
#include "runner/lua/sandbox/core/sandbox.h"

typedef struct {
    lua_State *lua;
    Runtime *rt;
    const Unit *unit;
    GHashTable *copies;    // of RtValue, by address in Lua
    uint32_t first_number; // the objects of each sandbox are numbered after those of the one before
    int queue;             // on the stack: the objects whose copies are still empty
} Import;

// The caller sets `rt` and `unit`, and unrefs `copies` in the end. This changes the methods of text.
void import_begin(Import *import, lua_State *lua);

// The copy has all that the value leads to.
RtValue import_value(Import *import, int index);

void import_end(Import *import);
