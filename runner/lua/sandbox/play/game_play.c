// Plays a Lua game in the interpreter.
#include "runner/lua/sandbox/play/game.h"

#include "runner/lua/sandbox/core/contents.h"
#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/loading/modules.h"
#include "runner/lua/sandbox/loading/params.h"

static const char STEP_FUNCTION, IMAGINE_FUNCTION, DISPLAY_FUNCTION, HANDLE; // in the registry

void *script_game_open(Table *table) {
    GameInstance *instance = g_new(GameInstance, 1);
    const ScriptGame *game = table->plan->config;
    *instance = (GameInstance){game,
                               table,
                               .calls = {game->win},
                               .action_names = g_ptr_array_new(),
                               .labels = g_ptr_array_new_with_free_func(g_free),
                               .add_lines = g_new0(int, metric_count(game->game.metrics))};
    packer_init(&instance->packer);
    return instance;
}

static void stop_sandbox(GameInstance *instance) {
    g_clear_pointer(&instance->sandbox, sandbox_free);
    g_clear_pointer(&instance->first_state, g_bytes_unref);
}

void script_game_close(void *opened) {
    GameInstance *instance = opened;
    stop_sandbox(instance);
    packer_clear(&instance->packer);
    g_free(instance->display);
    g_ptr_array_unref(instance->action_names);
    g_ptr_array_unref(instance->labels);
    g_free(instance->add_lines);
    call_state_clear(&instance->calls);
    g_free(instance);
}

static int refuse_write(lua_State *lua) {
    return luaL_error(lua, "this changes t.%s, which is outside `state`; a step may change only `state`",
                      luaL_tolstring(lua, 2, NULL));
}

// A name that t lacks is nil, as in any table. It is kept in case that leads to an error.
static int note_missed_name(lua_State *lua) {
    Sandbox *sandbox = sandbox_of(lua);
    if (lua_type(lua, 2) == LUA_TSTRING) g_strlcpy(sandbox->missed, lua_tostring(lua, 2), sizeof sandbox->missed);
    return 0;
}

// For the table of t's fields, which is at the top.
static void watch_for_missed_names(lua_State *lua) {
    lua_Integer count = library_sorted_keys(lua, -1);
    GStrv names = sandbox_of(lua)->handle_names = g_new0(char *, count + 1);
    for (lua_Integer at = 0; at < count; at++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, at + 1);
        names[at] = g_strdup(lua_tostring(lua, -1));
    }
    lua_pop(lua, 1);
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, note_missed_name);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

// Makes the `t` that steps are given, and keeps it in the registry. Pops the table that becomes t.params.
static void make_handle(lua_State *lua) {
    lua_newuserdatauv(lua, 0, 0);
    lua_createtable(lua, 0, 3);
    lua_newtable(lua);
    const Metric *metrics = instance_of(lua)->game->game.metrics;
    lua_newtable(lua);
    for (int metric = 0; metrics[metric].name; metric++) {
        if (!script_has_metric(&instance_of(lua)->game->game, metric)) continue;
        lua_pushinteger(lua, metric);
        lua_setfield(lua, -2, metrics[metric].name);
    }
    luaL_setfuncs(lua, handle_methods, 1);
    lua_pushvalue(lua, -4);
    lua_setfield(lua, -2, "params");
    watch_for_missed_names(lua);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, refuse_write);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    registry_set(lua, &HANDLE);
    lua_pop(lua, 1);
}

// `start` has no chance, so it runs once, and each trial gets a copy of its state.
static int start_script(lua_State *lua) {
    enum { GAME = 2, PARAMS, STATE };
    GameInstance *instance = instance_of(lua);
    const Plan *plan = instance->table->plan;
    modules_run_script(lua, "game");
    defaults_replace(lua, GAME, &instance->game->defaults, plan->params);
    push_values(lua, plan->game->params, plan->params);
    uint64_t last_before_start = instance->sandbox->heap.objects;
    int start_line = 0;
    if (lua_getfield(lua, GAME, "start") == LUA_TFUNCTION) {
        start_line = sandbox_function_line(lua, -1);
        lua_pushvalue(lua, PARAMS);
        sandbox_renew_budget(lua);
        params_guard(lua, PARAMS);
        lua_call(lua, 1, 1);
        params_unguard(lua, PARAMS);
        if (!lua_istable(lua, STATE))
            sandbox_fail_at(lua, start_line, "start must return the first state as a table, not %s",
                            sandbox_describe(lua, STATE));
    } else {
        lua_newtable(lua);
        lua_replace(lua, STATE);
    }
    lua_getfield(lua, GAME, "imagine");
    registry_set(lua, &IMAGINE_FUNCTION);
    lua_getfield(lua, GAME, "display");
    registry_set(lua, &DISPLAY_FUNCTION);
    lua_getfield(lua, GAME, "step");
    instance->step_line = sandbox_function_line(lua, -1);
    freeze(lua, -1, "step", FROZEN_OUTSIDE_STATE);
    registry_set(lua, &STEP_FUNCTION);
    library_push_string_methods(lua);
    freeze(lua, -1, "string", FROZEN_OUTSIDE_STATE);
    freeze_constants_of_state(lua, STATE, PARAMS, last_before_start);
    pack(lua, STATE, &instance->packer, PACK_STATE, "state", start_line);
    instance->first_state = g_bytes_new(instance->packer.bytes->str, instance->packer.bytes->len);
    // The parameters are frozen after the state is packed, so that `return {deck = params.deck}` packs a copy of the
    // list, which steps may change, and not a reference to a constant.
    lua_pushvalue(lua, PARAMS);
    freeze(lua, -1, "t.params", FROZEN_OUTSIDE_STATE);
    params_guard(lua, PARAMS);
    make_handle(lua);
    instance->sandbox->last_constant = instance->sandbox->heap.objects;
    return 0;
}

char *script_game_start(GameInstance *instance) {
    instance->sandbox = sandbox_new(instance->game->script, instance->table->plan->limits);
    instance->sandbox->owner = instance;
    char *error = sandbox_call(instance->sandbox, start_script, NULL);
    instance->sandbox->table = instance->table;
    return error;
}

void script_game_push_handle(lua_State *lua) { registry_get(lua, &HANDLE); }

void script_game_push_params(lua_State *lua) {
    registry_get(lua, &HANDLE);
    lua_getfield(lua, -1, "params");
    lua_remove(lua, -2);
}

void script_game_push_start(lua_State *lua) {
    registry_get(lua, &STEP_FUNCTION);
    script_game_push_params(lua);
    unpack_state(lua, g_bytes_get_data(instance_of(lua)->first_state, NULL));
}

bool script_game_push_display(lua_State *lua) { return registry_get(lua, &DISPLAY_FUNCTION) == LUA_TFUNCTION; }

void script_game_push_imagine(lua_State *lua) {
    registry_get(lua, &IMAGINE_FUNCTION);
    freeze(lua, -1, "imagine", FROZEN_OUTSIDE_STATE);
}

static void imagine(lua_State *lua, int state, int seat) {
    script_game_push_imagine(lua);
    int line = sandbox_function_line(lua, -1);
    lua_pushvalue(lua, state);
    lua_pushinteger(lua, seat);
    registry_get(lua, &HANDLE);
    sandbox_renew_budget(lua);
    lua_call(lua, 3, 1);
    if (lua_istable(lua, -1) && !lua_rawequal(lua, -1, state))
        sandbox_fail_at(lua, line, "imagine must change the state that it is given, and not return another");
    freeze_push_locals(lua);
    freeze_check_locals(lua, lua_gettop(lua));
    pack(lua, state, &instance_of(lua)->packer, PACK_STATE, "state", line);
    lua_pop(lua, 2);
}

void script_narrate_state(Table *table) { ((GameInstance *)table->instance)->narrates_state = true; }

static void narrate_state(lua_State *lua, int state, int64_t steps) {
    Table *table = instance_of(lua)->table;
    const char *contents = contents_push_state(lua, state);
    if (steps)
        table_say(table, "State after step %" G_GINT64_FORMAT ": %s", steps, contents);
    else
        table_say(table, "State at the start: %s", contents);
    lua_pop(lua, 1);
}

// library_tostring numbers tables anew in each step, so text that is kept could come to stand for another table.
static void refuse_kept_names(lua_State *lua, int state) {
    GameInstance *instance = instance_of(lua);
    pack(lua, state, &instance->packer, PACK_STATE, "state", instance->step_line);
    const GString *bytes = instance->packer.bytes;
    for (const char *const *name = (const char *const[]){"table: #", "function: #", NULL}; *name; name++)
        if (memmem(bytes->str, bytes->len, *name, strlen(*name)))
            sandbox_fail_at(lua, instance->step_line,
                            "the state keeps the tostring of a table or a function, which is good for one step only; "
                            "give it a name or a number of its own, and keep that");
}

// Pops what a step returned, and says whether the game is over.
static bool take_result(lua_State *lua) {
    if (lua_type(lua, -1) > LUA_TBOOLEAN)
        sandbox_fail_at(lua, instance_of(lua)->step_line,
                        "step must return true when the game is over, and else false or nothing; it returned %s",
                        sandbox_describe(lua, -1));
    bool over = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return over;
}

bool script_game_end_step(lua_State *lua, int state) {
    GameInstance *instance = instance_of(lua);
    bool over = take_result(lua);
    freeze_push_locals(lua);
    freeze_check_locals(lua, lua_gettop(lua));
    pack(lua, state, &instance->packer, PACK_STATE, "state", instance->step_line);
    return over;
}

static int play_steps(lua_State *lua) {
    enum { STEP = 2, T, LOCALS, STATE };
    GameInstance *instance = instance_of(lua);
    Table *table = instance->table;
    Sandbox *sandbox = instance->sandbox;
    registry_get(lua, &STEP_FUNCTION);
    registry_get(lua, &HANDLE);
    freeze_push_locals(lua);
    unpack_state(lua, g_bytes_get_data(instance->first_state, NULL));
    bool watching = lua_rawlen(lua, LOCALS) > 0;
    if (instance->narrates_state) narrate_state(lua, STATE, 0);
    for (int64_t steps = 0; table_step(table); steps++) {
        for (int seat; instance->before_step && (seat = instance->before_step(table));) imagine(lua, STATE, seat);
        if (steps) sandbox_renew_budget(lua);
        sandbox->objects_named = 0;
        lua_pushvalue(lua, STEP);
        lua_pushvalue(lua, STATE);
        lua_pushvalue(lua, T);
        lua_call(lua, 2, 1);
        bool over = take_result(lua);
        if (instance->narrates_state) narrate_state(lua, STATE, steps + 1);
        if (watching) freeze_check_locals(lua, LOCALS);
        if (sandbox->objects_named && !over) refuse_kept_names(lua, STATE);
        // The solver checks every state, so the way to its error does too.
        if (table_enumerating(table) ? !over : table->trial < CHECKED_TRIALS && steps < CHECKED_STEPS)
            pack(lua, STATE, &instance->packer, PACK_STATE, "state", instance->step_line);
        if (over) break;
    }
    return 0;
}

// The table reports a total outside its range, or too many steps, with no place. This puts a line in front.
static void place_failure(GameInstance *instance, int line) {
    Table *table = instance->table;
    g_autofree char *plain = table->failure;
    g_autofree char *place = script_place(instance->game->script, line ? line : instance->step_line);
    table->failure = g_strdup_printf("%s: %s", place, plain);
}

void script_game_play(const void *config G_GNUC_UNUSED, Table *table) {
    GameInstance *instance = table->instance;
    g_autofree char *error = NULL;
    if (!table_going(table)) return;
    if (!instance->sandbox) error = script_game_start(instance);
    if (!error) error = sandbox_call(instance->sandbox, play_steps, NULL);
    if (error) {
        table_fail(table, "%s", error);
        stop_sandbox(instance);
        return;
    }
    int stray = table_check_ranges(table);
    if (table->failure) place_failure(instance, stray < 0 ? 0 : instance->add_lines[stray]);
}
