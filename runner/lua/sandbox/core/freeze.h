// Holds a game to its promise that a step changes nothing but `state`. Every table that the script can reach from
// outside the state is made read-only, and every outer local is noted so that a change to it is seen.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

// Why a value may not change. It decides only the wording of errors.
typedef enum {
    FROZEN_OUTSIDE_STATE,
    FROZEN_IN_FIRST_STATE, // `start` put it in the state, but it is not plain data
    FROZEN_IN_MODULE,
} FreezeReason;

// Freezes all that can be reached from a value, which errors call by this name.
void freeze(lua_State *lua, int index, const char *name, FreezeReason reason);

// Makes every frozen table an ordinary one again, in a sandbox that will play no game.
void freeze_undo(lua_State *lua);

// Pushes the name of a table's entry, such as "deck[2]" or "deck.top". The table of globals has the empty name.
const char *freeze_push_entry_name(lua_State *lua, const char *table, int key);

// Pushes the list of watched locals, for freeze_check_locals.
void freeze_push_locals(lua_State *lua);

// Raises an error if one of them has changed.
void freeze_check_locals(lua_State *lua, int locals);

bool freeze_is_frozen(lua_State *lua, int index);
bool freeze_watches(lua_State *lua, const void *upvalue_id);

// Replaces a frozen table on the stack with the one that holds its entries, which no script may get hold of.
void freeze_look_through(lua_State *lua, int index);

// lua_getmetatable and lua_rawlen, with the answers that they would give if nothing had been frozen.
bool freeze_push_metatable(lua_State *lua, int index);
lua_Integer freeze_raw_length(lua_State *lua, int index);

// Frozen tables are numbered from 1, the same in every sandbox of a point. 0 for any other value.
lua_Integer freeze_number(lua_State *lua, int index);
void freeze_push_numbered(lua_State *lua, lua_Integer number);
