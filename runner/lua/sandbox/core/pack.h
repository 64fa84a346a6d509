// Plain Lua data as bytes. Equal data gives equal bytes. They are how each trial gets a copy of the first state, and
// how a game's views and events cross to a bot's sandbox.
#pragma once

#include "runner/base/packed.h"
#include "runner/lua/sandbox/core/sandbox.h"

typedef struct {
    GString *bytes;
    GArray *keys;       // scratch
    GHashTable *tables; // likewise
} Packer;

void packer_init(Packer *packer);
void packer_clear(Packer *packer);

typedef enum {
    PACK_STATE,   // for a sandbox of the same point: frozen tables and classes go by number, and sharing is kept
    PACK_MESSAGE, // everything goes by value, and without its metatable
} PackKind;

// Replaces the packer's bytes. Anything but plain data is an error at the given line, which calls the value by `name`.
void pack(lua_State *lua, int index, Packer *packer, PackKind kind, const char *name, int line);

// Pushes a message. A table that has a gap in its numbered entries gets the length guard: a hidden metatable that makes
// # an error for as long as there is a gap.
void unpack(lua_State *lua, const void *bytes);

// Likewise for a state. An object has its class in the guard's place.
void unpack_state(lua_State *lua, const void *bytes);

// pack_graph.c, for data that has no limits of shape: tables may be shared, linked in cycles to any depth, and used as
// keys. Functions and metatables are left out. Packing appends to the bytes.
void pack_graph(lua_State *lua, int index, GString *bytes);
void unpack_graph(lua_State *lua, const void *bytes);

bool pack_read_scalar(lua_State *lua, int index, Scalar *scalar); // false for a table, a function or the like
void pack_push_scalar(lua_State *lua, const Scalar *scalar);

void pack_open(lua_State *lua); // once for a sandbox

bool pack_guards_length(lua_State *lua, int index); // whether a value has the length guard
bool pack_has_metatable(lua_State *lua, int index); // whether it has any other
