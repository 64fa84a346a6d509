// One script in a Lua state of its own, on a budget, with no way to reach a file, a process or a clock.
#pragma once

#include "games/core/stream.h"
#include "runner/lua/sandbox/core/heap.h"
#include "runner/lua/sandbox/script.h"

#include <lauxlib.h>
#include <lua.h>

enum { NO_FILE = -1, GC_PAUSE = 400 };

typedef struct {
    const Script *script;
    Limits limits;
    lua_State *state, *thread;
    bool mentions_require;  // if not, a bot is spared setting it up for each game
    bool has_fixed_stack;   // lua_bugs.c says why
    int loading;            // the number of the file whose top level is running, or NO_FILE
    int unfinished_modules; // how many have begun to load, and not finished

    Table *table;   // hears `print`; NULL while the script is only being read
    Stream *random; // behind math.random; NULL where the script may not use it
    void *owner;
    lua_Hook at_each_instruction; // optional: takes the place of the hook that charges the budget
    GString *game_params;         // of a bot in a Lua game: t.params, packed once it is needed

    Heap heap;
    int64_t instructions_left;
    int64_t watched_since, processor_time; // in microseconds; 0 until a call has run for a while
    const char *abort_reason;              // why the call must end, whatever pcall says
    bool deep;                             // memory is running short amid deep recursion

    // Marks among the numbers of objects, in ascending order.
    uint64_t objects_before; // the last that was made before the script began to run
    uint64_t last_constant;  // the last that was made before a game's first trial; UINT64_MAX until then, and for a bot

    GHashTable *names;   // the numbers that `tostring` has given out in this step, by object
    guint objects_named; // how many; setting it to 0 forgets them

    // For errors.
    GStrv handle_names; // what a game's `t` has
    char missed[32];    // the name that it was last asked for and does not have
    bool follows_error; // it took the place of one in which a bot failed

    GString *scratch;
} Sandbox;

extern const char TOO_MANY_INSTRUCTIONS[], TOO_SLOW_A_CALL[]; // reasons to abort
extern const char REQUIRE_AT_THE_TOP[];                       // a message

// A line is one int that also says which of the script's files it is in. So a line of the script's own file is just its
// number, and 0 is no line.
enum { LINE_BITS = 23 };
static inline int line_in_file(int file, int number) { return file << LINE_BITS | number; }
static inline int file_of_line(int line) { return line >> LINE_BITS; }

// Such as "rules.lua:12", to free.
char *script_place(const Script *script, int line);

// As source_find_line, in all of a script's files. With no pattern, whether any has the word at all.
int script_find_line(const Script *script, const char *word, const char *pattern);

Sandbox *sandbox_new(const Script *script, Limits limits);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

static inline Sandbox *sandbox_of(lua_State *lua) { return *(Sandbox **)lua_getextraspace(lua); }

// Runs a function that may use Lua freely; it finds `context` as its one argument. Returns NULL, or an error to free
// that starts with a file and a line, and ends with the callers. Nothing jumps past this call. After an error the
// sandbox can only be freed.
char *sandbox_call(Sandbox *sandbox, lua_CFunction body, void *context);

// That error, from the status with which the thread died. For sandbox.c.
char *sandbox_explain(Sandbox *sandbox, int status);

// The rest are for use inside sandbox_call.

// Compiles one of the script's files, and pushes it as a function.
void sandbox_push_chunk(lua_State *lua, int file);

// The bytecode of the Lua function at the top.
GBytes *sandbox_dump(lua_State *lua, bool without_lines);

// Gives the next call of the script a full budget.
void sandbox_renew_budget(lua_State *lua);

// Counts work done in C against the budget.
void sandbox_charge(lua_State *lua, double instructions);

// Raises an error that pcall cannot swallow. The reason must outlast the call.
int sandbox_abort(lua_State *lua, const char *reason);
int sandbox_abort_with_top(lua_State *lua); // the reason is the text at the top, which the sandbox then keeps

// Raises an error at a line of the script, for a fault that is found after the line has run.
int sandbox_fail_at(lua_State *lua, int line, const char *format, ...); // the format is lua_pushfstring's

int sandbox_current_line(lua_State *lua);             // of the script's innermost function; 0 if none is running
int sandbox_function_line(lua_State *lua, int index); // where a function starts

// The number of a table or function, in the order in which they were made. Addresses differ from run to run.
uint64_t sandbox_object_number(lua_State *lua, int index);

// Pushes a value's description for an error message, such as "a table" or "the text 'x'".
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
