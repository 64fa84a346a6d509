// What scripts declare about themselves.
#pragma once

#include "runner/lua/sandbox/core/sandbox.h"

// The names in the table at the top, in the order in which the script's text has them. Ends with NULL.
const char *const *declared_names(lua_State *lua, Arena *arena, const char *what);

// The line where a name is declared, for errors; or 0.
int declared_line(const Script *script, const char *name);

// Raises an error at the line of a name.
#define declared_fail(lua, name, ...) sandbox_fail_at(lua, declared_line(sandbox_of(lua)->script, name), __VA_ARGS__)

// Refuses a table at the top that has a key outside these, which end with NULL.
void declared_check_keys(lua_State *lua, Arena *arena, const char *name, const char *const *keys);

// A field that the runner looks for in the table that a script returns.
typedef struct {
    const char *name;
    int type;
} Member;

// Refuses a field of the table at the top that has the type and nearly the name of a missing member, unless the script
// uses it itself. The members end with a NULL name.
void declared_refuse_slips(lua_State *lua, const Member *members);

// Optional fields of the table at the top, which is declared under this name.
bool declared_field(lua_State *lua, const char *name, const char *field, int type); // pushes it, or nil
const char *declared_text(lua_State *lua, Arena *arena, const char *name, const char *field, const char *otherwise);
double declared_number(lua_State *lua, const char *name, const char *field, double otherwise);
bool declared_flag(lua_State *lua, const char *field);

// Sets `looks_observed` of each metric that the script's text gives to t:observe at least as surely as to t:add,
// and `looks_added`.
void declared_mark_observed(const Script *script, Metric *metrics);

// Raised whenever an unchanged script, game or bot, may give another number, so that its stored work is not reused.
enum { SCRIPT_REVISION = 3 };

// Of the revision, the script's text and its modules, which must have been listed.
const char *script_digest(Arena *arena, const Script *script);
