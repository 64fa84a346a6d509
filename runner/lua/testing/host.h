// What suite.c shares with host.c.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"
#include "runner/lua/testing/suite.h"
#include "runner/table/table.h"

// A file of tests while it runs.
typedef struct {
    ChanceSource source;
    Narrator narrator;
    Arena *arena;
    const Suite *suite;
    TestResult result;
    const char *game_path; // as the file has last named it

    // The game's script and its modules, if a test is being played, and then the file and the modules that it adds.
    Script script;
    int file;

    Table *table; // NULL while the tests are only listed
    lua_State *game_thread;
    Stream stream;
} Host;

// Pushes the table of what the parts in Lua may call, and that they add to.
void host_push(lua_State *lua, Host *host);

// Runs one of those parts. The table is at the top.
void host_run_part(lua_State *lua, const Host *host, const char *text);

// Makes the host the source of chance and the narrator of a table.
void host_take_table(Host *host, Table *table);
