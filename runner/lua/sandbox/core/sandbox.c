// A sandbox is a Lua state with a heap of its own (heap.c), a reduced library (library.c) and one thread on which every
// call of the script runs.
//
// Invariants:
//   - What a script computes depends only on its text, its arguments and its random stream. Addresses, the collector,
//     the clock and the trials that the sandbox has played before never show.
//   - Every call ends. A hook charges the budget for each HOOK_PERIOD instructions, library functions pay for their
//     loops in advance, and the heap refuses to grow past its limit.
//   - Once `abort_reason` is set the call is lost: pcall passes the error on, and the next charge raises it again.
//   - No Lua error jumps past sandbox_call. After one the thread is dead, and the sandbox can only be freed.
//
// sandbox_call resumes the thread as a coroutine that never yields, because a dead coroutine keeps its stack. The
// error's line is read from there, even for lack of memory, where Lua calls no message handler. The thread is never
// reset: after an error in the hook, that would run the script's __close functions with the hook off.
#include "runner/lua/sandbox/core/sandbox.h"

#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/lua_bugs.h"
#include "runner/lua/sandbox/core/pack.h"
#include "runner/platform/system.h"

#include <time.h>

enum { HOOK_PERIOD = 100, DEEP_CALLS = 1000, WATCH_AFTER = 100000, SHORTEST_PATIENCE = 3000000 };

const char TOO_MANY_INSTRUCTIONS[] = "instructions", TOO_SLOW_A_CALL[] = "time";

uint64_t sandbox_object_number(lua_State *lua, int index) {
    // A C function with no upvalue is only an address. Lua allocates nothing for it, so it has no number.
    bool is_closure = lua_iscfunction(lua, index) && lua_getupvalue(lua, index, 1);
    if (is_closure) lua_pop(lua, 1);
    bool numbered =
        is_closure || lua_istable(lua, index) || (lua_isfunction(lua, index) && !lua_iscfunction(lua, index));
    return numbered ? heap_object_number(lua_topointer(lua, index)) : 0;
}

static int64_t thread_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

// Counting instructions does not stop a loop of slow ones, such as comparisons of huge strings. So a call also has a
// limit of time: 0.3 µs for each instruction of its budget, which is many times what they usually take. It is measured
// as the thread's processor time, so that a busy or sleeping machine fails no script.
static bool overdue(Sandbox *sandbox) {
    int64_t now = rough_time();
    if (!sandbox->watched_since) sandbox->watched_since = now;
    if (now - sandbox->watched_since < WATCH_AFTER) return false;
    sandbox->watched_since = now;
    int64_t used = thread_time();
    if (!sandbox->processor_time) sandbox->processor_time = used;
    return used - sandbox->processor_time > MAX(SHORTEST_PATIENCE, sandbox->limits.instructions / 10 * 3);
}

int sandbox_abort(lua_State *lua, const char *reason) {
    Sandbox *sandbox = sandbox_of(lua);
    if (!sandbox->abort_reason) sandbox->abort_reason = reason;
    lua_pushnil(lua);
    return lua_error(lua);
}

int sandbox_abort_with_top(lua_State *lua) {
    const char *reason = lua_tostring(lua, -1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    return sandbox_abort(lua, reason);
}

void sandbox_charge(lua_State *lua, double instructions) {
    Sandbox *sandbox = sandbox_of(lua);
    if (instructions > (double)sandbox->instructions_left || sandbox->abort_reason)
        sandbox_abort(lua, TOO_MANY_INSTRUCTIONS);
    sandbox->instructions_left -= (int64_t)MAX(instructions, 0);
    if (instructions >= HOOK_PERIOD && overdue(sandbox)) sandbox_abort(lua, TOO_SLOW_A_CALL);
}

static void count_instructions(lua_State *lua, lua_Debug *event G_GNUC_UNUSED) {
    lua_Debug frame;
    Sandbox *sandbox = sandbox_of(lua);
    // If memory runs out, the message should say whether recursion was the cause. By then pcall may have unwound the
    // calls, so the depth is noted now. Finding it is slow, so that is done only once much memory is in use.
    sandbox->deep = sandbox->heap.used > sandbox->heap.limit / 4 && lua_getstack(lua, DEEP_CALLS, &frame);
    sandbox_charge(lua, HOOK_PERIOD);
}

void sandbox_renew_budget(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    sandbox->instructions_left = sandbox->limits.instructions;
    sandbox->watched_since = sandbox->processor_time = 0;
    sandbox->deep = false;
    if (sandbox->at_each_instruction)
        lua_sethook(lua, sandbox->at_each_instruction, LUA_MASKCOUNT, 1);
    else
        lua_sethook(lua, count_instructions, LUA_MASKCOUNT, HOOK_PERIOD);
}

Sandbox *sandbox_new(const Script *script, Limits limits) {
    Sandbox *sandbox = g_new(Sandbox, 1);
    *sandbox = (Sandbox){script,
                         limits,
                         .mentions_require = strstr(script->text, "require"),
                         .loading = NO_FILE,
                         .scratch = g_string_new(NULL),
                         .heap.limit = (size_t)limits.memory << 20,
                         .last_constant = UINT64_MAX,
                         .names = g_hash_table_new(NULL, NULL)};
    sandbox->state = lua_newstate(heap_allocate, &sandbox->heap);
    *(Sandbox **)lua_getextraspace(sandbox->state) = sandbox;
    // Collect less often than usual. Each collection marks the whole library, which is most of a small script's heap.
    lua_gc(sandbox->state, LUA_GCINC, GC_PAUSE, 0, 0);
    library_open(sandbox->state);
    pack_open(sandbox->state);
    // heap_object_number relies on how Lua lays out its objects, so check that this Lua does as it expects.
    lua_newtable(sandbox->state);
    g_assert(sandbox_object_number(sandbox->state, -1) == sandbox->heap.objects);
    sandbox->thread = lua_newthread(sandbox->state);
    bugs_reserve_stack(sandbox, sandbox->thread);
    return sandbox;
}

void sandbox_free(Sandbox *sandbox) {
    lua_close(sandbox->state);
    heap_clear(&sandbox->heap);
    g_hash_table_unref(sandbox->names);
    g_strfreev(sandbox->handle_names);
    g_string_free(sandbox->scratch, true);
    if (sandbox->game_params) g_string_free(sandbox->game_params, true);
    g_free(sandbox);
}

char *sandbox_call(Sandbox *sandbox, lua_CFunction body, void *context) {
    lua_State *lua = sandbox->thread;
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, context);
    sandbox_renew_budget(lua);
    int results, status = lua_resume(lua, NULL, 1, &results);
    if (status != LUA_OK) return sandbox_explain(sandbox, status);
    lua_settop(lua, 0);
    return NULL;
}

static int append_to_bytes(lua_State *lua G_GNUC_UNUSED, const void *part, size_t size, void *bytes) {
    g_byte_array_append(bytes, part, (guint)size);
    return 0;
}

GBytes *sandbox_dump(lua_State *lua, bool without_lines) {
    GByteArray *bytes = g_byte_array_new();
    lua_dump(lua, append_to_bytes, bytes, without_lines);
    return g_byte_array_free_to_bytes(bytes);
}
