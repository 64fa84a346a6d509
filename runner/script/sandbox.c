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
#include "runner/script/sandbox.h"

#include "runner/base/text.h"
#include "runner/script/library.h"
#include "runner/script/pack.h"

#include <string.h>
#include <time.h>

// Lua cuts a long chunk name short, so its messages get this one, and the path is put in afterwards.
#define CHUNK "script"

enum { HOOK_PERIOD = 100, GC_PAUSE = 400, DEEP_CALLS = 1000, WATCH_AFTER = 100000, SHORTEST_PATIENCE = 3000000 };

static const char TOO_MANY_INSTRUCTIONS[] = "instructions", TOO_SLOW_A_CALL[] = "time";

uint64_t sandbox_object_number(lua_State *lua, int index) {
    // A C function with no upvalue is a bare address, with no block.
    bool is_closure = lua_iscfunction(lua, index) && lua_getupvalue(lua, index, 1);
    if (is_closure) lua_pop(lua, 1);
    bool numbered =
        is_closure || lua_istable(lua, index) || (lua_isfunction(lua, index) && !lua_iscfunction(lua, index));
    return numbered ? heap_object_number(lua_topointer(lua, index)) : 0;
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

// The watchdog is for instructions that are slow, such as comparing huge strings. It allows 0.3 µs for each of the
// budget, many times the usual, and counts the thread's own time so that a busy or sleeping machine fails nobody.
static bool overdue(Sandbox *sandbox) {
    int64_t now = read_clock(CLOCK_MONOTONIC_COARSE);
    if (!sandbox->watched_since) sandbox->watched_since = now;
    if (now - sandbox->watched_since < WATCH_AFTER) return false;
    sandbox->watched_since = now;
    int64_t used = read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (!sandbox->processor_time) sandbox->processor_time = used;
    return used - sandbox->processor_time > MAX(SHORTEST_PATIENCE, sandbox->limits.instructions / 10 * 3);
}

int sandbox_abort(lua_State *lua, const char *reason) {
    Sandbox *sandbox = sandbox_of(lua);
    if (!sandbox->abort_reason) sandbox->abort_reason = reason;
    lua_pushnil(lua);
    return lua_error(lua);
}

void sandbox_charge(lua_State *lua, double instructions) {
    Sandbox *sandbox = sandbox_of(lua);
    if (instructions > (double)sandbox->instructions_left || sandbox->abort_reason)
        sandbox_abort(lua, TOO_MANY_INSTRUCTIONS);
    sandbox->instructions_left -= (int64_t)MAX(instructions, 0);
    if (instructions >= HOOK_PERIOD && overdue(sandbox)) sandbox_abort(lua, TOO_SLOW_A_CALL);
}

static void count_instructions(lua_State *lua, lua_Debug *event) {
    (void)event;
    lua_Debug frame;
    Sandbox *sandbox = sandbox_of(lua);
    // Noted ahead, since pcall unwinds the calls before a lack of memory is seen; and only near the limit, being slow.
    sandbox->deep = sandbox->heap.used > sandbox->heap.limit / 4 && lua_getstack(lua, DEEP_CALLS, &frame);
    sandbox_charge(lua, HOOK_PERIOD);
}

void sandbox_renew_budget(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    sandbox->instructions_left = sandbox->limits.instructions;
    sandbox->watched_since = sandbox->processor_time = 0;
    sandbox->deep = false;
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, HOOK_PERIOD);
}

Sandbox *sandbox_new(const Script *script, Limits limits) {
    Sandbox *sandbox = g_new(Sandbox, 1);
    *sandbox = (Sandbox){script,
                         limits,
                         .chunk = LUA_NOREF,
                         .heap.limit = (size_t)limits.memory << 20,
                         .last_constant = UINT64_MAX,
                         .names = g_hash_table_new(NULL, NULL)};
    sandbox->state = lua_newstate(heap_allocate, &sandbox->heap);
    *(Sandbox **)lua_getextraspace(sandbox->state) = sandbox;
    // A small script would otherwise spend its time marking the library again and again.
    lua_gc(sandbox->state, LUA_GCINC, GC_PAUSE, 0, 0);
    library_open(sandbox->state);
    pack_open(sandbox->state);
    // heap_object_number needs more than Lua promises.
    lua_newtable(sandbox->state);
    g_assert(sandbox_object_number(sandbox->state, -1) == sandbox->heap.objects);
    sandbox->thread = lua_newthread(sandbox->state);
    return sandbox;
}

void sandbox_free(Sandbox *sandbox) {
    lua_close(sandbox->state);
    heap_clear(&sandbox->heap);
    g_hash_table_unref(sandbox->names);
    g_free(sandbox);
}

int sandbox_current_line(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0) return frame.currentline;
    return 0;
}

int sandbox_function_line(lua_State *lua, int index) {
    if (!lua_isfunction(lua, index)) return 0;
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    return MAX(function.linedefined, 0);
}

int sandbox_fail_at(lua_State *lua, int line, const char *format, ...) {
    lua_pushfstring(lua, line ? CHUNK ":%d: " : "", line);
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(lua, format, arguments);
    va_end(arguments);
    lua_concat(lua, 2);
    return lua_error(lua);
}

const char *sandbox_describe(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushliteral(lua, "nothing");
    case LUA_TNUMBER:
    case LUA_TBOOLEAN: return luaL_tolstring(lua, index, NULL);
    case LUA_TSTRING: return lua_pushfstring(lua, "the text '%s'", lua_tostring(lua, index));
    default: return lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
    }
}

static int error_as_text(lua_State *lua) {
    if (lua_isstring(lua, 1) || luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL)
        luaL_tolstring(lua, 1, NULL);
    else
        lua_pushfstring(lua, "the script raised an error with %s", sandbox_describe(lua, 1));
    return 1;
}

// The value that the script raised, as the lua command would print it. The call's own thread is dead by now.
static const char *push_error_text(const Sandbox *sandbox) {
    lua_State *lua = sandbox->state;
    lua_pushcfunction(lua, error_as_text);
    lua_xmove(sandbox->thread, lua, 1);
    sandbox_renew_budget(lua);
    return lua_pcall(lua, 1, 1, 0) == LUA_OK ? lua_tostring(lua, -1) : "the script raised an error that has no text";
}

static char *explain(const Sandbox *sandbox, int status) {
    enum { LONGEST = 400 };
    if (sandbox->abort_reason == TOO_MANY_INSTRUCTIONS)
        return g_strdup_printf(
            "one call ran past the limit of %s instructions; end the loop, or raise `limits: instructions`",
            digits_grouped(sandbox->limits.instructions).text);
    if (sandbox->abort_reason == TOO_SLOW_A_CALL)
        return g_strdup("one call ran for seconds; end the loop, or raise `limits: instructions`");
    bool out_of_memory = status == LUA_ERRMEM || sandbox->abort_reason == OUT_OF_MEMORY;
    if (out_of_memory && sandbox->deep)
        return g_strdup_printf(
            "calls are nested too deeply for the limit of %s MiB; end the recursion, or raise `limits: memory`",
            digits_grouped(sandbox->limits.memory).text);
    if (out_of_memory)
        return g_strdup_printf("the script needs more than the limit of %s MiB; keep less, or raise `limits: memory`",
                               digits_grouped(sandbox->limits.memory).text);
    if (sandbox->abort_reason) return g_strdup(sandbox->abort_reason);
    g_autofree char *start = g_strndup(push_error_text(sandbox), LONGEST);
    g_autofree char *message = text_printable(start);
    bool withheld = g_regex_match_simple("\\(global '(os|io|require|load|dofile|debug|coroutine)'\\)$", message, 0, 0);
    return g_strconcat(
        message, withheld ? "; scripts have no files, clock or modules, and math.random needs no seed" : "", NULL);
}

char *sandbox_call(Sandbox *sandbox, lua_CFunction body, void *context) {
    lua_State *lua = sandbox->thread;
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, context);
    sandbox_renew_budget(lua);
    int results, status = lua_resume(lua, NULL, 1, &results);
    if (status == LUA_OK) {
        lua_settop(lua, 0);
        return NULL;
    }
    g_autofree char *message = explain(sandbox, status);
    const char *path = sandbox->script->path;
    int line = sandbox_current_line(lua);
    return g_str_has_prefix(message, CHUNK ":") ? g_strconcat(path, message + strlen(CHUNK), NULL)
           : line                               ? g_strdup_printf("%s:%d: %s", path, line, message)
                                                : g_strdup_printf("%s: %s", path, message);
}

void sandbox_run_script(lua_State *lua, const char *example) {
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->chunk == LUA_NOREF) {
        // A first line such as #!/usr/bin/lua is skipped, as the lua command does.
        const char *text =
            sandbox->script->text + (*sandbox->script->text == '#' ? strcspn(sandbox->script->text, "\n") : 0);
        if (luaL_loadbufferx(lua, text, strlen(text), "=" CHUNK, "t") != LUA_OK) lua_error(lua);
        sandbox->chunk = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    sandbox->objects_before = sandbox->heap.objects;
    sandbox->objects_named = 0;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, sandbox->chunk);
    library_push_globals(lua);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
    if (lua_istable(lua, -1)) return;
    int lines = 1;
    for (const char *at = sandbox->script->text; *at; at++) lines += *at == '\n' && at[1];
    sandbox_fail_at(lua, lines, "the script must end by returning its table, as in `return %s`", example);
}
