// A file of tests is run once by itself, to list them, and then again for each, in a fresh sandbox of its game.
#include "runner/lua/testing/host.h"

#include "runner/base/file.h"
#include "runner/base/limits.h"
#include "runner/lua/sandbox/play/game.h"

extern const char testing_expect[], testing_chance[], testing_game[], testing_file[];

static const Script *read_module(Host *host, const char *neighbour, const char *name, GError **error) {
    const char *path = arena_own(host->arena, file_beside(neighbour, name));
    const char *text = arena_own(host->arena, file_read_module(path, neighbour, error));
    return text ? arena_copy(host->arena, Script, name, path, text) : NULL;
}

// The game's folder comes first, since the modules that it has loaded do.
static const Script *find_module(void *context, const Script *script G_GNUC_UNUSED, ModuleFolder folder,
                                 const char *name, GError **error) {
    Host *host = context;
    const char *own = host->suite->file.path;
    if (folder != FOLDER_OF_SCRIPT) return NULL;
    g_autofree char *game = host->game_path ? file_beside(own, host->game_path) : NULL;
    const Script *found = game ? read_module(host, game, name, error) : NULL;
    return found || *error ? found : read_module(host, own, name, error);
}

static void host_init(Host *host, Arena *arena, const Suite *suite, const Script *script) {
    *host = (Host){.arena = arena, suite, .script = *script, script_file_count(script)};
    host->result.narration =
        arena_keep(arena, g_ptr_array_new_with_free_func(g_free), (GDestroyNotify)g_ptr_array_unref);
    host->script.modules = modules_new(arena, find_module, host);
    GArray *list = host->script.modules->list;
    if (script->modules) g_array_append_vals(list, script->modules->list->data, script->modules->list->len);
    g_array_append_vals(list, &(Module){"", FOLDER_OF_SCRIPT, &suite->file}, 1);
}

// Pushes the host's table, and then the list of tests. That has only the wanted one, from 1, unless this is 0.
static void run_file(lua_State *lua, Host *host, guint wanted) {
    host_push(lua, host);
    if (wanted) {
        lua_pushinteger(lua, wanted);
        lua_setfield(lua, -2, "wanted");
    }
    host_run_part(lua, host, testing_expect);
    host_run_part(lua, host, testing_file);
    lua_getfield(lua, -1, "tests");
}

static const char *text_field(lua_State *lua, Arena *arena, const char *name) {
    lua_getfield(lua, -1, name);
    const char *text = arena_own(arena, g_utf8_make_valid(lua_tostring(lua, -1), -1));
    lua_pop(lua, 1);
    return text;
}

static int line_field(lua_State *lua, const char *name) {
    lua_getfield(lua, -1, name);
    int line = (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return line;
}

typedef struct {
    Host host;
    Packer packer;
    guint nth;
} Job;

static int list_tests(lua_State *lua) {
    Job *job = lua_touserdata(lua, 1);
    Arena *arena = job->host.arena;
    int before = line_in_file(job->host.file, 0);
    run_file(lua, &job->host, 0);
    for (lua_Integer at = 1; lua_rawgeti(lua, -1, at) == LUA_TTABLE; at++, lua_pop(lua, 2)) {
        RuleTest test = {text_field(lua, arena, "name"), line_field(lua, "line") - before,
                         text_field(lua, arena, "game"), NULL, line_field(lua, "params_line") - before};
        lua_getfield(lua, -1, "params");
        pack(lua, -1, &job->packer, PACK_MESSAGE, "params", test.params_line + before);
        test.params = arena_own(arena, script_fields_json(job->packer.bytes->str));
        g_array_append_val(job->host.suite->tests, test);
    }
    return 0;
}

Suite *suite_read(Arena *arena, const char *path, GError **error) {
    const char *text = arena_own(arena, file_read_text(path, MAX_FILE_BYTES, error));
    if (!text) return NULL;
    path = arena_text(arena, path);
    Suite *suite = arena_copy(arena, Suite, {path, path, text}, arena_array(arena, sizeof(RuleTest)),
                              arena_table(arena, g_str_hash, g_str_equal), arena_table(arena, NULL, NULL), arena);
    Job job;
    host_init(&job.host, arena, suite, &suite->file);
    packer_init(&job.packer);
    g_autoptr(Sandbox) sandbox = sandbox_new(&job.host.script, DEFAULT_LIMITS);
    g_autofree char *fault = sandbox_call(sandbox, list_tests, &job);
    packer_clear(&job.packer);
    if (fault) fail(error, ERROR_INPUT, "%s", job.host.result.message ? job.host.result.message : fault);
    return fault ? NULL : suite;
}

static int play_test(lua_State *lua) {
    enum { JOB = 1, HOST, TESTS };
    Job *job = lua_touserdata(lua, JOB);
    run_file(lua, &job->host, job->nth + 1);
    lua_pushvalue(lua, HOST);
    host_run_part(lua, &job->host, testing_chance);
    host_run_part(lua, &job->host, testing_game);
    lua_rawgeti(lua, TESTS, job->nth + 1);
    lua_getfield(lua, -1, "body");
    lua_getfield(lua, HOST, "g");
    sandbox_renew_budget(lua);
    lua_call(lua, 1, 0);
    lua_getfield(lua, HOST, "check_all_used");
    lua_call(lua, 0, 0);
    return 0;
}

// A file's number is part of its bytecode. All the tests of one game list the same files, so they can share it.
static GPtrArray *bytecode_for(const Suite *suite, const char *game) {
    if (!g_hash_table_contains(suite->bytecode, game))
        g_hash_table_insert(suite->bytecode, (gpointer)game, modules_new(suite->arena, NULL, NULL)->bytecode);
    return g_hash_table_lookup(suite->bytecode, game);
}

TestResult suite_run(Arena *arena, const Suite *suite, guint nth, const Plan *plan) {
    Job job = {.nth = nth};
    Host *host = &job.host;
    g_autoptr(Table) table = table_new(plan);
    GameInstance *instance = table->instance;
    host_init(host, arena, suite, instance->game->script);
    host->script.modules->bytecode = bytecode_for(suite, g_array_index(suite->tests, RuleTest, nth).game);
    host_take_table(host, table);
    table_begin(table, 0, 0);
    char *fault = script_game_start(instance);
    if (!fault) {
        instance->sandbox->script = &host->script;
        fault = sandbox_call(instance->sandbox, play_test, &job);
    }
    arena_own(arena, fault);
    if (fault && !host->result.message) {
        host->result.verdict = TEST_FAILED;
        host->result.message = fault;
    }
    return host->result;
}
