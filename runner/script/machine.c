#include "runner/script/machine.h"

#include "runner/base/text.h"
#include "runner/script/library.h"

#include <string.h>
#include <time.h>

// Lua cuts a long chunk name short, so its messages get this one, and the path is put in afterwards.
#define CHUNK "script"

enum { HOOK_PERIOD = 100, GC_PAUSE = 400, DEEP_CALLS = 1000, WATCH_AFTER = 100000, SHORTEST_PATIENCE = 3000000 };

static const char TOO_MANY_INSTRUCTIONS[] = "instructions", TOO_SLOW_A_CALL[] = "time";

uint64_t machine_object_number(lua_State *lua, int index) {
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
static bool overdue(Machine *machine) {
    int64_t now = read_clock(CLOCK_MONOTONIC_COARSE);
    if (!machine->watched_since) machine->watched_since = now;
    if (now - machine->watched_since < WATCH_AFTER) return false;
    machine->watched_since = now;
    int64_t used = read_clock(CLOCK_THREAD_CPUTIME_ID);
    if (!machine->processor_time) machine->processor_time = used;
    return used - machine->processor_time > MAX(SHORTEST_PATIENCE, machine->limits.instructions / 10 * 3);
}

int machine_abort(lua_State *lua, const char *reason) {
    Machine *machine = machine_of(lua);
    if (!machine->doom) machine->doom = reason;
    lua_pushnil(lua);
    return lua_error(lua);
}

void machine_charge(lua_State *lua, double instructions) {
    Machine *machine = machine_of(lua);
    if (instructions > (double)machine->instructions_left || machine->doom) machine_abort(lua, TOO_MANY_INSTRUCTIONS);
    machine->instructions_left -= (int64_t)MAX(instructions, 0);
    if (instructions >= HOOK_PERIOD && overdue(machine)) machine_abort(lua, TOO_SLOW_A_CALL);
}

static void count_instructions(lua_State *lua, lua_Debug *event) {
    (void)event;
    lua_Debug frame;
    Machine *machine = machine_of(lua);
    // Noted ahead, since pcall unwinds the calls before a lack of memory is seen; and only near the limit, being slow.
    machine->deep = machine->heap.used > machine->heap.limit / 4 && lua_getstack(lua, DEEP_CALLS, &frame);
    machine_charge(lua, HOOK_PERIOD);
}

void machine_renew_budget(lua_State *lua) {
    Machine *machine = machine_of(lua);
    machine->instructions_left = machine->limits.instructions;
    machine->watched_since = machine->processor_time = 0;
    machine->deep = false;
    lua_sethook(lua, count_instructions, LUA_MASKCOUNT, HOOK_PERIOD);
}

Machine *machine_new(const Script *script, Limits limits) {
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){script, limits, .chunk = LUA_NOREF, .heap.limit = (size_t)limits.memory << 20};
    machine->state = lua_newstate(heap_allocate, &machine->heap);
    *(Machine **)lua_getextraspace(machine->state) = machine;
    // A small script would otherwise spend its time marking the library again and again.
    lua_gc(machine->state, LUA_GCINC, GC_PAUSE, 0, 0);
    library_open(machine->state);
    // heap_object_number needs more than Lua promises.
    lua_newtable(machine->state);
    g_assert(machine_object_number(machine->state, -1) == machine->heap.objects);
    machine->thread = lua_newthread(machine->state);
    return machine;
}

void machine_free(Machine *machine) {
    lua_close(machine->state);
    heap_clear(&machine->heap);
    g_free(machine);
}

int machine_current_line(lua_State *lua) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0) return frame.currentline;
    return 0;
}

int machine_function_line(lua_State *lua, int index) {
    if (!lua_isfunction(lua, index)) return 0;
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    return MAX(function.linedefined, 0);
}

int machine_fail_at(lua_State *lua, int line, const char *format, ...) {
    lua_pushfstring(lua, line ? CHUNK ":%d: " : "", line);
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(lua, format, arguments);
    va_end(arguments);
    lua_concat(lua, 2);
    return lua_error(lua);
}

const char *machine_describe(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushliteral(lua, "nothing");
    case LUA_TNUMBER:
    case LUA_TBOOLEAN: return luaL_tolstring(lua, index, NULL);
    case LUA_TSTRING: return lua_pushfstring(lua, "the text '%s'", lua_tostring(lua, index));
    default: return lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
    }
}

static char *explain(const Machine *machine, int status) {
    enum { LONGEST = 400 };
    if (machine->doom == TOO_MANY_INSTRUCTIONS)
        return g_strdup_printf(
            "one call ran past the limit of %s instructions; end the loop, or raise `limits: instructions`",
            digits_grouped(machine->limits.instructions).text);
    if (machine->doom == TOO_SLOW_A_CALL)
        return g_strdup("one call ran for seconds; end the loop, or raise `limits: instructions`");
    bool out_of_memory = status == LUA_ERRMEM || machine->doom == OUT_OF_MEMORY;
    if (out_of_memory && machine->deep)
        return g_strdup_printf(
            "calls are nested too deeply for the limit of %s MiB; end the recursion, or raise `limits: memory`",
            digits_grouped(machine->limits.memory).text);
    if (out_of_memory)
        return g_strdup_printf("the script needs more than the limit of %s MiB; keep less, or raise `limits: memory`",
                               digits_grouped(machine->limits.memory).text);
    if (machine->doom) return g_strdup(machine->doom);
    if (lua_type(machine->thread, -1) != LUA_TSTRING)
        return g_strdup_printf("the script raised an error with a %s", luaL_typename(machine->thread, -1));
    g_autofree char *start = g_strndup(lua_tostring(machine->thread, -1), LONGEST);
    g_autofree char *message = text_printable(start);
    bool withheld = g_regex_match_simple("\\(global '(os|io|require|load|dofile|debug|coroutine)'\\)$", message, 0, 0);
    return g_strconcat(
        message, withheld ? "; scripts have no files, clock or modules, and math.random needs no seed" : "", NULL);
}

// The body runs as a coroutine, which never yields, because a dead coroutine keeps its stack: that gives a line even
// for lack of memory, where Lua calls no message handler. It is never reset, since after an error in the hook that
// would run the script's __close functions with the hook off.
char *machine_call(Machine *machine, lua_CFunction body, void *context) {
    lua_State *lua = machine->thread;
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, context);
    machine_renew_budget(lua);
    int results, status = lua_resume(lua, NULL, 1, &results);
    if (status == LUA_OK) {
        lua_settop(lua, 0);
        return NULL;
    }
    g_autofree char *message = explain(machine, status);
    const char *path = machine->script->path;
    int line = machine_current_line(lua);
    return g_str_has_prefix(message, CHUNK ":") ? g_strconcat(path, message + strlen(CHUNK), NULL)
           : line                               ? g_strdup_printf("%s:%d: %s", path, line, message)
                                                : g_strdup_printf("%s: %s", path, message);
}

void machine_run_script(lua_State *lua, const char *example) {
    Machine *machine = machine_of(lua);
    if (machine->chunk == LUA_NOREF) {
        // A first line such as #!/usr/bin/lua is skipped, as the lua command does.
        const char *text =
            machine->script->text + (*machine->script->text == '#' ? strcspn(machine->script->text, "\n") : 0);
        if (luaL_loadbufferx(lua, text, strlen(text), "=" CHUNK, "t") != LUA_OK) lua_error(lua);
        machine->chunk = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    machine->objects_before = machine->heap.objects;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, machine->chunk);
    library_push_globals(lua);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
    if (lua_istable(lua, -1)) return;
    int lines = 1;
    for (const char *at = machine->script->text; *at; at++) lines += *at == '\n' && at[1];
    machine_fail_at(lua, lines, "the script must end by returning its table, as in `return %s`", example);
}
