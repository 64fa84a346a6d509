#include "runner/lua/sandbox/core/lua_bugs.h"

#include "runner/lua/program/repair.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/source.h"

const char *script_lua_release(void) { return lua_ident; }

// --- Compiling

static void refuse_unsafe_lines(lua_State *lua, int file, const char *text) {
    static const struct {
        const char *word, *pattern, *message;
    } unsafe[] = {
        {"_ENV", "\\b_ENV\\s*<\\s*const\\s*>", "some releases of Lua miscompile _ENV <const>; leave out <const>"},
        // setmetatable refuses a weak metatable, but does not see one that is made weak later.
        {"__mode", "\\.\\s*__mode\\s*=(?!=)", "scripts cannot use __mode; keep an ordinary table"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(unsafe); at++) {
        int line = source_find_line(text, unsafe[at].word, unsafe[at].pattern);
        if (line) sandbox_fail_at(lua, line_in_file(file, line), "%s", unsafe[at].message);
    }
}

// Gives the repaired bytecode.
static GBytes *compile(lua_State *lua, int file, const char *text, const char *chunk_name) {
    // A first line such as #!/usr/bin/lua is skipped, as the lua command does.
    if (*text == '#') text += strcspn(text, "\n");
    refuse_unsafe_lines(lua, file, text);
    if (luaL_loadbufferx(lua, text, strlen(text), chunk_name, "t") != LUA_OK) lua_error(lua);
    GBytes *dump = sandbox_dump(lua, false);
    lua_pop(lua, 1);
    Repair repair = repair_dump(dump);
    if (repair.dump) {
        g_bytes_unref(dump);
        dump = repair.dump;
    }
    if (!repair.long_chain_line) return dump;
    g_bytes_unref(dump);
    sandbox_fail_at(lua, line_in_file(file, repair.long_chain_line),
                    "this follows more than the limit of %d fields in a row; keep a part of it in a local",
                    LONGEST_FIELD_CHAIN);
    return NULL;
}

static GBytes *bytecode_of(lua_State *lua, int file, const char *chunk_name) {
    const char *text = script_file(sandbox_of(lua)->script, file)->text;
    const Modules *modules = sandbox_of(lua)->script->modules;
    GPtrArray *kept = modules ? modules->bytecode : NULL;
    if (kept && (guint)file < kept->len && kept->pdata[file]) return g_bytes_ref(kept->pdata[file]);
    // `tostring` shows the numbers of objects, so those that the parser makes must not count.
    uint64_t objects = sandbox_of(lua)->heap.objects;
    GBytes *bytecode = compile(lua, file, text, chunk_name);
    sandbox_of(lua)->heap.objects = objects;
    // Once its modules are listed, threads share the script.
    if (!kept || !modules->find) return bytecode;
    if ((guint)file >= kept->len) g_ptr_array_set_size(kept, file + 1);
    return kept->pdata[file] = g_bytes_ref(bytecode);
}

void bugs_load_file(lua_State *lua, int file, const char *chunk_name) {
    GBytes *bytecode = bytecode_of(lua, file, chunk_name);
    int status = luaL_loadbufferx(lua, g_bytes_get_data(bytecode, NULL), g_bytes_get_size(bytecode), chunk_name, "b");
    g_bytes_unref(bytecode);
    if (status != LUA_OK) lua_error(lua);
}

// --- The stack
//
// Lua 5.4.4 with the fix for CVE-2022-33099, as distributions ship it, goes on using the old stack if the stack moves
// while a __concat runs. Deep calls move it, and so does the collector once they have returned. A stack that has Lua's
// greatest size, with most of it promised to its first frame, neither grows nor shrinks. That takes 16 MB, so only a
// script that names __concat gets it.

enum { CONCAT_NEEDS_FIXED_STACK = LUA_VERSION_RELEASE_NUM == 50404, USUAL_STACK = 4000 };

static bool may_define_concat(const Sandbox *sandbox) {
    const Script *script = sandbox->script;
    bool has_unknown_modules = sandbox->mentions_require && script->modules && script->modules->find;
    return has_unknown_modules || script_find_line(script, "__concat", NULL);
}

void bugs_reserve_stack(Sandbox *sandbox, lua_State *lua) {
    sandbox->has_fixed_stack = CONCAT_NEEDS_FIXED_STACK && may_define_concat(sandbox);
    lua_checkstack(lua, USUAL_STACK);
    if (!sandbox->has_fixed_stack) return;
    Heap before = sandbox->heap;
    sandbox->heap.limit = SIZE_MAX;
    // A stack doubles, as far as the greatest size.
    lua_checkstack(lua, LUAI_MAXSTACK / 2);
    lua_checkstack(lua, LUAI_MAXSTACK / 4 * 3);
    // The script does not pay for it. The collector counts it, and must still run well before the script's limit.
    size_t reserved = MAX(sandbox->heap.used - before.used, 1);
    lua_gc(lua, LUA_GCINC, (int)MIN(100 + 25 * before.limit / reserved, GC_PAUSE), 0, 0);
    sandbox->heap.used = before.used;
    sandbox->heap.limit = before.limit;
}

// Even a fixed stack moves to report that it is full.
bool bugs_forbid_catching(lua_State *lua) {
    return sandbox_of(lua)->has_fixed_stack && lua_type(lua, -1) == LUA_TSTRING &&
           g_str_has_suffix(lua_tostring(lua, -1), ": stack overflow");
}

void bugs_check_metatable(lua_State *lua, int metatable) {
    if (!CONCAT_NEEDS_FIXED_STACK || sandbox_of(lua)->has_fixed_stack) return;
    lua_pushliteral(lua, "__concat");
    if (lua_rawget(lua, metatable) != LUA_TNIL)
        luaL_error(lua, "this Lua can run __concat safely only in a script that spells the name out; write __concat");
    lua_pop(lua, 1);
}

// --- utf8.codes, which in Lua 5.4.4 passes over stray continuation bytes

static const char INVALID_UTF8[] = "invalid UTF-8 code";

static bool is_continuation(const char *byte) { return (*byte & 0xc0) == 0x80; }

static int next_code(lua_State *lua) {
    int results = library_call_original(lua);
    if (results && is_continuation(g_utf8_next_char(lua_tostring(lua, 1) + lua_tointeger(lua, -2) - 1)))
        return luaL_error(lua, INVALID_UTF8);
    return results;
}

static int codes(lua_State *lua) {
    luaL_argcheck(lua, !is_continuation(luaL_checkstring(lua, 1)), 1, INVALID_UTF8);
    int results = library_call_original(lua);
    lua_pushvalue(lua, -results);
    lua_pushcclosure(lua, next_code, 1);
    lua_replace(lua, -results - 1);
    return results;
}

const luaL_Reg strict_utf8[] = {{"codes", codes}, {NULL, NULL}};
