// A plain default is replaced with the point's value once the file has loaded. That is too late for a copy that the
// file took as it loaded, so inspection finds those reads.
//
// It has to watch the table of declarations from the moment that it is made, when nothing says yet what it is for. But
// loading repeats, and objects are numbered. So one load learns the table's number, and in the next a hook waits for
// that number and gives the new table a metatable, which keeps the entries elsewhere and notes each read.
#include "runner/lua/sandbox/loading/defaults.h"

#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/loading/declare.h"
#include "runner/lua/sandbox/loading/modules.h"
#include "runner/lua/sandbox/loading/params.h"

#include <string.h>

static bool is_plain(lua_State *lua, int declaration) {
    if (!lua_istable(lua, declaration)) return true;
    bool plain = lua_getfield(lua, declaration, "default") == LUA_TNIL;
    lua_pop(lua, 1);
    return plain;
}

// --- Reads while the files load

typedef struct {
    Defaults *defaults;
    uint64_t number; // of the table of declarations
} Watch;

static const char ENTRIES; // in the registry: what the watched table would hold

// A NULL name stands for all. Leaves the entries at the top.
static void note_read(lua_State *lua, const char *name) {
    registry_get(lua, &ENTRIES);
    Defaults *defaults = ((Watch *)sandbox_of(lua)->owner)->defaults;
    for (int at = 0; defaults->params[at].name; at++) {
        if (defaults->early_lines[at] || (name && strcmp(name, defaults->params[at].name) != 0)) continue;
        if (lua_getfield(lua, -1, defaults->params[at].name) != LUA_TNIL && is_plain(lua, -1)) {
            defaults->early_lines[at] = sandbox_current_line(lua);
            defaults->is_read_early = true;
        }
        lua_pop(lua, 1);
    }
}

static int read_entry(lua_State *lua) {
    note_read(lua, lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "");
    lua_pushvalue(lua, 2);
    lua_rawget(lua, -2);
    return 1;
}

static int write_entry(lua_State *lua) {
    registry_get(lua, &ENTRIES);
    lua_replace(lua, 1);
    lua_rawset(lua, 1);
    return 0;
}

// Nothing is left to learn, so this ends the load.
static int read_all_entries(lua_State *lua) {
    note_read(lua, NULL);
    return sandbox_abort(lua, "every default was read");
}

static void await_declarations(lua_State *lua, lua_Debug *frame) {
    static const luaL_Reg metamethods[] = {
        {"__index", read_entry}, {"__newindex", write_entry}, {"__pairs", read_all_entries}, {NULL, NULL}};
    Sandbox *sandbox = sandbox_of(lua);
    uint64_t number = ((Watch *)sandbox->owner)->number;
    sandbox_charge(lua, 1);
    if (sandbox->heap.objects < number) return;
    for (int slot = 1; lua_getlocal(lua, frame, slot); slot++, lua_pop(lua, 1)) {
        if (!lua_istable(lua, -1) || sandbox_object_number(lua, -1) != number) continue;
        lua_newtable(lua);
        registry_set(lua, &ENTRIES);
        lua_newtable(lua);
        luaL_setfuncs(lua, metamethods, 0);
        lua_setmetatable(lua, -2);
    }
    sandbox->at_each_instruction = NULL;
    sandbox_renew_budget(lua);
}

static int load_for_watch(lua_State *lua) {
    Watch *watch = sandbox_of(lua)->owner;
    modules_run_script(lua, watch->defaults->owner);
    lua_getfield(lua, -1, watch->defaults->field);
    watch->number = sandbox_object_number(lua, -1);
    return 0;
}

// An error only ends the watch. If it is the script's own, it is met again when the script is played.
static void load_again(const Sandbox *inspected, Watch *watch, lua_Hook hook) {
    g_autoptr(Sandbox) sandbox = sandbox_new(inspected->script, inspected->limits);
    Stream random = stream_open(0, 0, 0);
    sandbox->random = inspected->random ? &random : NULL;
    sandbox->owner = watch;
    sandbox->at_each_instruction = hook;
    g_free(sandbox_call(sandbox, load_for_watch, NULL));
}

// A declaration is always true and equals no value, so such a slip might raise no error.
static void refuse_declaration_as_value(lua_State *lua, const Defaults *defaults, const char *name) {
    const char *words = lua_pushfstring(lua, "%s.%s.%s", defaults->owner, defaults->field, name);
    char *escaped = g_regex_escape_string(words, -1);
    const char *pattern = lua_pushfstring(lua, "(?<![\\w.])%s\\b(?!\\s*(\\.(?!\\.)|=(?!=)))", escaped);
    g_free(escaped);
    int line = script_find_line(sandbox_of(lua)->script, words, pattern);
    if (line)
        sandbox_fail_at(lua, line, "%s is the declaration of %s, not its value; read %s", words, name, defaults->cure);
}

void defaults_inspect(lua_State *lua, Arena *arena, Defaults *defaults) {
    defaults->early_lines = arena_zeros(arena, int, param_count(defaults->params));
    if (!defaults->params->name) return;
    lua_getfield(lua, -1, defaults->field);
    int declarations = lua_gettop(lua);
    for (const Param *param = defaults->params; param->name; param++, lua_settop(lua, declarations)) {
        lua_getfield(lua, declarations, param->name);
        if (!is_plain(lua, -1)) refuse_declaration_as_value(lua, defaults, param->name);
    }
    lua_pop(lua, 1);
    Watch watch = {defaults};
    load_again(sandbox_of(lua), &watch, NULL);
    if (watch.number) load_again(sandbox_of(lua), &watch, await_declarations);
}

// --- Reads after that

// Each is a number, text, a boolean or a list of those.
static bool are_equal(lua_State *lua, int one, int other) {
    if (!lua_istable(lua, one) || !lua_istable(lua, other)) return lua_rawequal(lua, one, other);
    bool equal = luaL_len(lua, one) == luaL_len(lua, other);
    for (lua_Integer at = 1; equal && at <= luaL_len(lua, one); at++, lua_pop(lua, 2)) {
        lua_geti(lua, one, at);
        lua_geti(lua, other, at);
        equal = lua_rawequal(lua, -1, -2);
    }
    return equal;
}

void defaults_replace(lua_State *lua, int script, const Defaults *defaults, const Value *values) {
    if (!defaults->params->name) return;
    int top = lua_gettop(lua), declarations = top + 1, old = top + 2, new = top + 3;
    lua_getfield(lua, script, defaults->field);
    // The declarations may be a module's, and so be frozen. The values must then go in behind the guard.
    bool is_frozen = freeze_is_frozen(lua, declarations);
    freeze_look_through(lua, declarations);
    for (int at = 0; defaults->params[at].name && lua_istable(lua, declarations); at++, lua_settop(lua, declarations)) {
        const Param *param = &defaults->params[at];
        lua_getfield(lua, declarations, param->name);
        if (!is_plain(lua, old) || param->kind == PARAM_CARDS) continue;
        push_param_value(lua, param, &values[at]);
        bool is_same = are_equal(lua, old, new);
        if (!is_same && defaults->early_lines[at])
            sandbox_fail_at(lua, defaults->early_lines[at],
                            "this reads the default of %s while the file loads, and the experiment gives it another "
                            "value; read %s",
                            param->name, defaults->cure);
        if (is_same && is_frozen) continue;
        if (is_frozen) freeze(lua, new, param->name, FROZEN_IN_MODULE);
        lua_setfield(lua, declarations, param->name);
    }
    lua_settop(lua, top);
}
