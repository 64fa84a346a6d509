// A module runs once in a sandbox, with globals of its own, and is then frozen. So a bot's modules can serve all its
// games, though its own file runs afresh for each. `require` gives the module's value. It also hands on what the module
// added to its globals and libraries, such as string.split, except where the requiring file has its own.
//
// Files are read only while a script is inspected, which lists its modules. Every later sandbox loads that whole list
// before it first runs the script, so that its first game is like any other. A module's error is never caught.
#include "runner/lua/sandbox/loading/modules.h"

#include "runner/base/items.h"
#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/source.h"

#include <string.h>

enum { MOST_MODULES = 100 };

// In the registry: the script's compiled text; the globals of the file that is loading; and the modules by number.
static const char CHUNK, GLOBALS, LOADED;

enum { MODULE_VALUE = 1, MODULE_ADDITIONS }; // an entry of LOADED, which is false until its module has finished

Modules *modules_new(Arena *arena, FindModule *find, void *context) {
    GPtrArray *bytecode = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return arena_copy(arena, Modules, arena_array(arena, sizeof(Module)), find, context,
                      arena_keep(arena, bytecode, (GDestroyNotify)g_ptr_array_unref));
}

// Pushes the path that the first argument stands for: "lib/rules.lua" for "lib.rules" or "lib/rules".
static const char *push_file_name(lua_State *lua) {
    size_t length;
    const char *name = luaL_checklstring(lua, 1, &length);
    if (length == 0 || length > LONGEST_NAME || !g_utf8_validate_len(name, length, NULL))
        luaL_error(lua, "require needs a name of 1 to %d bytes of UTF-8, such as \"rules\"", LONGEST_NAME);
    if (*name == '/' || strstr(name, ".."))
        luaL_error(lua, "the module '%s' is outside the script's folder; require reads only from there and below",
                   name);
    const char *path = luaL_gsub(lua, name + (g_str_has_prefix(name, "./") ? 2 : 0), ".", "/");
    if (*path == '/' || strstr(path, "//"))
        luaL_error(lua, "'%s' is not the name of a module, as \"lib.rules\" is", name);
    return lua_pushfstring(lua, "%s.lua", path);
}

// The number of the module, which is read and listed if the script is being inspected; or 0.
static int find_in_folder(lua_State *lua, ModuleFolder folder, const char *name) {
    const Script *script = sandbox_of(lua)->script;
    int count = script_file_count(script);
    for (int file = 1; file < count; file++)
        if (script_module(script, file)->folder == folder && strcmp(script_module(script, file)->name, name) == 0)
            return file;
    Modules *modules = script->modules;
    if (!modules || !modules->find) return 0;
    GError *error = NULL;
    const Script *found = modules->find(modules->context, script, folder, name, &error);
    if (error) {
        const char *reason = g_intern_string(error->message);
        g_error_free(error);
        sandbox_abort(lua, reason);
    }
    if (!found) return 0;
    if (count > MOST_MODULES) sandbox_abort(lua, "the script requires more than the limit of 100 modules");
    g_array_append_vals(modules->list, &(Module){g_intern_string(name), folder, found}, 1);
    return count;
}

static int find_module(lua_State *lua, const char *name) {
    const Sandbox *sandbox = sandbox_of(lua);
    int file = 0, from = sandbox->loading;
    for (int folder = from > 0 ? (int)script_module(sandbox->script, from)->folder : FOLDER_OF_SCRIPT;
         folder < MODULE_FOLDERS && !file; folder++)
        file = find_in_folder(lua, (ModuleFolder)folder, name);
    if (file) return file;
    return luaL_error(lua, "there is no module %s; %s", name,
                      g_str_has_suffix(name, "/lua.lua")
                          ? "leave .lua out of its name"
                          : "require looks in the script's folder, and for a bot also in its game's");
}

// Calls the chunk at the top with new globals, and replaces it with its result. GLOBALS is left with those. They have
// the entries of the table at `given` too, unless that is 0.
static void run_with_new_globals(lua_State *lua, int file, int given) {
    Sandbox *sandbox = sandbox_of(lua);
    int outer = sandbox->loading;
    library_push_globals(lua);
    if (given) library_copy_missing(lua, given, lua_gettop(lua));
    lua_pushvalue(lua, -1);
    registry_set(lua, &GLOBALS);
    lua_setupvalue(lua, -2, 1);
    sandbox->loading = file;
    lua_call(lua, 0, 1);
    sandbox->loading = outer;
}

// Pushes its entry of LOADED.
static void load_module(lua_State *lua, int file) {
    Sandbox *sandbox = sandbox_of(lua);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_createtable(lua, 2, 0);
    int entry = lua_gettop(lua), value = entry + 3, globals = entry + 4;
    registry_get(lua, &GLOBALS);
    library_push_string_methods(lua);
    sandbox->unfinished_modules++;
    sandbox_push_chunk(lua, file);
    run_with_new_globals(lua, file, 0);
    sandbox->unfinished_modules--;

    registry_get(lua, &GLOBALS);
    library_push_additions(lua, globals);
    lua_rawseti(lua, entry, MODULE_ADDITIONS);
    const char *name = script_module(sandbox->script, file)->name;
    freeze(lua, value, lua_pushlstring(lua, name, strlen(name) - strlen(".lua")), FROZEN_IN_MODULE);
    freeze(lua, globals, "", FROZEN_IN_MODULE);
    lua_settop(lua, value);
    lua_rawseti(lua, entry, MODULE_VALUE);
    library_set_string_methods(lua);
    registry_set(lua, &GLOBALS);
}

// Pushes its entry of LOADED, and loads it if need be.
static void push_module(lua_State *lua, int file) {
    registry_get(lua, &LOADED);
    int type = lua_rawgeti(lua, -1, file);
    if (type == LUA_TBOOLEAN)
        luaL_error(lua, "%s is required again while it loads; modules may not require each other in a cycle",
                   script_file(sandbox_of(lua)->script, file)->path);
    if (type == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_pushboolean(lua, false);
        lua_rawseti(lua, -2, file);
        load_module(lua, file);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, file);
    }
    lua_remove(lua, -2);
}

static int require(lua_State *lua) {
    if (sandbox_of(lua)->loading == NO_FILE) return luaL_error(lua, "%s", REQUIRE_AT_THE_TOP);
    push_module(lua, find_module(lua, push_file_name(lua)));
    int entry = lua_gettop(lua);
    lua_rawgeti(lua, entry, MODULE_ADDITIONS);
    registry_get(lua, &GLOBALS);
    library_take_additions(lua, entry + 2, entry + 1);
    if (lua_rawgeti(lua, entry, MODULE_VALUE) == LUA_TNIL) lua_pushboolean(lua, true);
    return 1;
}

// Once for a sandbox.
static void prepare(lua_State *lua) {
    sandbox_push_chunk(lua, 0);
    registry_set(lua, &CHUNK);
    lua_newtable(lua);
    registry_set(lua, &LOADED);
    sandbox_of(lua)->objects_before = UINT64_MAX;
    for (int file = 1; file < script_file_count(sandbox_of(lua)->script); file++, lua_pop(lua, 1))
        push_module(lua, file);
    modules_check_locals(lua);
    sandbox_renew_budget(lua);
}

void modules_run_script(lua_State *lua, const char *example) {
    Sandbox *sandbox = sandbox_of(lua);
    // It is a global only while files load, so that afterwards the name is the script's to use.
    if (sandbox->mentions_require) library_share_global(lua, "require", require);
    if (registry_get(lua, &CHUNK) == LUA_TNIL) {
        prepare(lua);
        registry_get(lua, &CHUNK);
        lua_remove(lua, -2);
    }
    sandbox->objects_before = sandbox->heap.objects;
    sandbox->objects_named = 0;
    run_with_new_globals(lua, 0, 0);
    if (sandbox->mentions_require) library_share_global(lua, "require", NULL);
    modules_check_locals(lua);
    if (lua_istable(lua, -1)) return;
    const char *text = sandbox->script->text;
    sandbox_fail_at(lua, source_line_at(text, text + MAX(strlen(text), 1) - 1),
                    "the script must end by returning its table, as in `return %s`", example);
}

void modules_inspect_script(lua_State *lua, const char *example) {
    modules_run_script(lua, example);
    if (sandbox_of(lua)->script->modules) sandbox_of(lua)->script->modules->find = NULL;
    freeze_undo(lua);
}

void modules_run_tests(lua_State *lua, int file, int given) {
    if (registry_get(lua, &LOADED) == LUA_TNIL) {
        lua_newtable(lua);
        registry_set(lua, &LOADED);
    }
    lua_pop(lua, 1);
    library_share_global(lua, "require", require);
    library_push_string_methods(lua);
    sandbox_push_chunk(lua, file);
    run_with_new_globals(lua, file, given);
    lua_pop(lua, 1);
    library_set_string_methods(lua);
    library_share_global(lua, "require", NULL);
}

void modules_check_locals(lua_State *lua) {
    if (script_file_count(sandbox_of(lua)->script) == 1) return;
    freeze_push_locals(lua);
    freeze_check_locals(lua, lua_gettop(lua));
    lua_pop(lua, 1);
}
