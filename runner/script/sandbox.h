// One script in a Lua state of its own, on a budget, with no way to reach a file, a process or a clock.
#pragma once

#include "games/core/stream.h"
#include "runner/script/heap.h"
#include "runner/script/script.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct {
    const Script *script;
    Limits limits;
    lua_State *state, *thread;
    int chunk; // in the registry

    Table *table;   // hears `print`; NULL while the script is only being read
    Stream *random; // behind math.random; NULL where the script may not use it
    void *owner;

    Heap heap;
    int64_t instructions_left;
    int64_t watched_since, processor_time; // in microseconds; 0 until a call has run for a while
    const char *abort_reason;              // why the call must end, whatever pcall says
    bool deep;                             // memory is running short amid deep recursion

    // Marks among the numbers of objects, in ascending order.
    uint64_t objects_before; // the last that was made before the script began to run
    uint64_t last_constant;  // the last that was made before a game's first trial; UINT64_MAX until then, and for a bot
    uint64_t last_restored;  // the last table of the state that the solver has unpacked for this step; else 0

    GHashTable *names;   // the numbers that `tostring` has given out in this step, by object
    guint objects_named; // how many; setting it to 0 forgets them
} Sandbox;

Sandbox *sandbox_new(const Script *script, Limits limits);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

static inline Sandbox *sandbox_of(lua_State *lua) { return *(Sandbox **)lua_getextraspace(lua); }

// Runs a function that may use Lua freely; it finds `context` as its one argument. Returns NULL, or an error to free
// that starts with the script's path and line. Nothing jumps past this call. After an error the sandbox can only be
// freed.
char *sandbox_call(Sandbox *sandbox, lua_CFunction body, void *context);

// The rest are for use inside sandbox_call.

// Runs the script from the top with globals of its own, and pushes the table that it returns.
void sandbox_run_script(lua_State *lua, const char *example);

// Gives the next call of the script a full budget.
void sandbox_renew_budget(lua_State *lua);

// Counts work done in C against the budget.
void sandbox_charge(lua_State *lua, double instructions);

// Raises an error that pcall cannot swallow. The reason must outlast the call.
int sandbox_abort(lua_State *lua, const char *reason);

// Raises an error at a line of the script, for a fault that is found after the line has run.
int sandbox_fail_at(lua_State *lua, int line, const char *format, ...); // the format is lua_pushfstring's

int sandbox_current_line(lua_State *lua);             // of the script's innermost function; 0 if none is running
int sandbox_function_line(lua_State *lua, int index); // where a function starts

// The number of a table or function, in the order in which they were made. Addresses differ from run to run.
uint64_t sandbox_object_number(lua_State *lua, int index);

// A value for an error message, such as 'a string ("x")'. It is left on the stack.
const char *sandbox_describe(lua_State *lua, int index);

// Reads a number that is whole, such as 3 or 3.0. Unlike lua_tointegerx it takes no text.
static inline bool sandbox_read_whole(lua_State *lua, int index, lua_Integer *whole) {
    int is_whole = 0;
    *whole = lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
    return is_whole;
}

static inline void sandbox_push_ints(lua_State *lua, const int *numbers, int count) {
    lua_createtable(lua, count, 0);
    for (int at = 0; at < count; at++) {
        lua_pushinteger(lua, numbers[at]);
        lua_rawseti(lua, -2, at + 1);
    }
}

// Sets the registry's entry for a key, an address, to the top value, or pushes the entry.
#define registry_set(lua, key) lua_rawsetp(lua, LUA_REGISTRYINDEX, key)
#define registry_get(lua, key) lua_rawgetp(lua, LUA_REGISTRYINDEX, key)
