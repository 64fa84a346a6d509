// The interpreter starts each script, just as it would for a trial, and the result is imported.
//
// A bot runs its file and its `start` afresh for every game. As long as those draw no random numbers they give the same
// each time, so the image is taken after them. Otherwise it is taken just before the first of them that draws.
#include "runner/lua/sandbox/image/image.h"

#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/image/import.h"
#include "runner/lua/sandbox/loading/modules.h"
#include "runner/lua/sandbox/loading/params.h"
#include "runner/lua/sandbox/play/bot.h"
#include "runner/lua/sandbox/play/game.h"

static int dump_files(lua_State *lua) {
    GArray *chunks = lua_touserdata(lua, 1);
    const Script *script = sandbox_of(lua)->script;
    for (int file = 0; file < script_file_count(script); file++, lua_pop(lua, 1)) {
        sandbox_push_chunk(lua, file);
        g_array_append_vals(chunks, &(Chunk){script_file(script, file)->path, sandbox_dump(lua, false)}, 1);
    }
    return 0;
}

static void clear_chunk(gpointer chunk) { g_bytes_unref(((Chunk *)chunk)->dump); }

static bool add_script(Program *program, RtSide side, const Script *script) {
    enum { AMPLE = 1 << 20 };
    if (program_find_unit(program, script)) return true;
    g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(Chunk));
    g_array_set_clear_func(chunks, clear_chunk);
    g_autoptr(Sandbox) sandbox = sandbox_new(script, (Limits){.instructions = AMPLE, .memory = AMPLE});
    g_autofree char *error = sandbox_call(sandbox, dump_files, chunks);
    return !error && program_add_unit(program, script, side, (const Chunk *)(void *)chunks->data, (int)chunks->len);
}

static void add_group(GPtrArray *groups, const char *name, const Field *fields, const char *kind, const char *more) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const Field *field = fields; field && field->name; field++) g_strv_builder_add(names, field->name);
    g_strv_builder_add_many(names, kind, more, NULL);
    g_ptr_array_add(groups, g_strdupv((char *[]){(char *)name, NULL}));
    g_ptr_array_add(groups, g_strv_builder_end(names));
}

Program *image_program(const Game *game, const Bot *const *bots, int bot_count) {
    g_autoptr(Program) program = program_new();
    if (game->kind == GAME_SCRIPT && !add_script(program, SIDE_GAME, game_script(game))) return NULL;
    for (int at = 0; at < bot_count; at++)
        if (bots[at]->kind == BOT_SCRIPT && !add_script(program, SIDE_BOT, bot_script(bots[at]))) return NULL;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (const Ask *ask = game->asks; ask && ask->name; ask++)
        add_group(groups, ask->name, ask->fields, "ask", "legal");
    for (const EventKind *event = game->events; event && event->name; event++)
        add_group(groups, event->name, event->fields, "kind", NULL);
    program_finish(program, groups);
    return g_steal_pointer(&program);
}

typedef struct {
    Import import;
    const Plan *plan;
    int seat;    // of the bot that is being loaded, from 0
    size_t held; // the most bytes that a script holds
} Loading;

static void begin_import(Loading *loading, lua_State *lua, RtValue *string_methods) {
    lua_gc(lua, LUA_GCCOLLECT);
    loading->held = MAX(loading->held, sandbox_of(lua)->heap.used);
    library_push_string_methods(lua);
    int methods = lua_gettop(lua);
    import_begin(&loading->import, lua);
    *string_methods = import_value(&loading->import, methods);
}

static char *run_loader(Loading *loading, Sandbox *sandbox, lua_CFunction loader) {
    loading->import.unit = program_find_unit(host_of(loading->import.rt)->program, sandbox->script);
    char *error = sandbox_call(sandbox, loader, loading);
    g_clear_pointer(&loading->import.copies, g_hash_table_unref);
    return error;
}

// --- The game

static RtValue name_of(Runtime *rt, const char *name) { return rt_intern(rt, name, strlen(name)); }

// Steps often add fields to the state. With their nodes there from the start, that is an ordinary store.
static void prepare_state(Runtime *rt, const Unit *unit) {
    enum { MOST_ADDED = 16 };
    RtHost *host = host_of(rt);
    RtTable *state = rt_as_table(host->state);
    const Function *step =
        host->step.tag == TAG_CLOSURE ? program_function(host->program, rt_as_closure(host->step)->function) : NULL;
    if (!step || !step->parameters || state->access.writer == SIDE_NONE) return;
    uint32_t names[MOST_ADDED];
    rt_prepare_fields(rt, state, names, unit_stored_fields(host->program, unit, step->locals->name, names, MOST_ADDED));
}

static void make_handle(Runtime *rt, const ScriptGame *game) {
    RtHost *host = host_of(rt);
    RtTable *methods = rt_table_with_room(rt, 0, BUILTIN_COUNT);
    for (int builtin = 0; builtin < BUILTIN_COUNT; builtin++)
        if (rt_builtins[builtin].home == HOME_HANDLE)
            rt_raw_set(rt, methods, name_of(rt, rt_builtins[builtin].name), rt_value(TAG_BUILTIN, (uint64_t)builtin));
    rt_raw_set(rt, methods, rt_text(TEXT_PARAMS), rt->params);
    host->methods = rt_object(TAG_TABLE, methods);
    host->metrics = rt_table_with_room(rt, 0, 4 * (uint32_t)metric_count(game->game.metrics));
    for (int metric = 0; game->game.metrics[metric].name; metric++)
        if (script_has_metric(&game->game, metric))
            rt_raw_set(rt, host->metrics, name_of(rt, game->game.metrics[metric].name), rt_integer(metric));
    host->calls.win = game->win;
}

static int import_game(lua_State *lua) {
    enum { STEP = 2, PARAMS, STATE, IMAGINE };
    Loading *loading = lua_touserdata(lua, 1);
    Runtime *rt = loading->import.rt;
    RtHost *host = host_of(rt);
    script_game_push_start(lua);
    if (host->imagines) script_game_push_imagine(lua);
    begin_import(loading, lua, &rt->string_methods);
    host->step = import_value(&loading->import, STEP);
    rt->params = import_value(&loading->import, PARAMS);
    host->state = import_value(&loading->import, STATE);
    if (host->imagines) host->imagine = import_value(&loading->import, IMAGINE);
    import_end(&loading->import);
    make_handle(rt, instance_of(lua)->game);
    host->game_asks = unit_mentions(host->program, loading->import.unit, "ask");
    prepare_state(rt, loading->import.unit);
    for (const RtValue *object = &g_array_index(host->image, RtValue, 0), *end = object + host->image->len;
         object < end; object++)
        if (object->tag == TAG_TABLE) rt_inspect_loaded(rt, rt_as_table(*object));
    return 0;
}

static char *load_game(Loading *loading) {
    GameInstance *instance = script_game_open(host_of(loading->import.rt)->table);
    char *error = script_game_start(instance);
    if (!error) error = run_loader(loading, instance->sandbox, import_game);
    script_game_close(instance);
    return error;
}

// --- Bots

static int import_bot(lua_State *lua) {
    enum { ROOT = 2, SETUP, OPTIONS };
    Loading *loading = lua_touserdata(lua, 1);
    Runtime *rt = loading->import.rt;
    BotImage *image = &host_of(rt)->bots[loading->seat];
    const Player *player = &loading->plan->seats[loading->seat];
    const Stream *random = sandbox_of(lua)->random, unused = *random;
    if (image->stage == BOT_MUST_LOAD) {
        if (script_file_count(sandbox_of(lua)->script) > 1 || bot_defaults(player->bot)->is_read_early)
            luaL_error(lua, "it draws a random number as its file loads; do that in `start`");
        sandbox_push_chunk(lua, 0);
        library_push_globals(lua);
        lua_setupvalue(lua, ROOT, 1);
    } else {
        bot_load(lua, player);
    }
    bot_push_setup(lua, loading->plan, loading->seat + 1);
    if (random->counter != unused.counter) {
        image->stage = BOT_MUST_LOAD;
        return 0;
    }
    if (image->stage == BOT_IS_READY && lua_getfield(lua, ROOT, "start") != LUA_TNIL) {
        lua_pushvalue(lua, SETUP);
        sandbox_renew_budget(lua);
        lua_call(lua, 1, 0);
        modules_check_locals(lua);
    }
    if (random->counter != unused.counter) return 0;
    if (image->stage == BOT_MUST_LOAD) push_values(lua, player->bot->options, player->options);
    begin_import(loading, lua, &rt->seats[loading->seat].string_methods);
    image->root = import_value(&loading->import, ROOT);
    if (image->stage != BOT_IS_READY) image->setup = import_value(&loading->import, SETUP);
    if (image->stage == BOT_MUST_LOAD) image->options = import_value(&loading->import, OPTIONS);
    import_end(&loading->import);
    for (uint32_t hook = TEXT_CHOOSE; hook <= TEXT_SEE && image->stage != BOT_MUST_LOAD; hook++)
        rt->seats[loading->seat].hooks[hook - TEXT_CHOOSE] = rt_raw_get(rt_as_table(image->root), rt_text(hook));
    return 0;
}

// An attempt that draws is dropped, even if it failed, and the next stops earlier.
static char *load_bot(Loading *loading, const Script *script) {
    BotImage *image = &host_of(loading->import.rt)->bots[loading->seat];
    for (;;) {
        BotStage stage = image->stage;
        Stream unused = stream_open(0, 0, 0), random = unused;
        g_autoptr(Sandbox) sandbox = sandbox_new(script, loading->plan->limits);
        sandbox->random = &random;
        g_autofree char *error = run_loader(loading, sandbox, import_bot);
        if (random.counter == unused.counter) return g_steal_pointer(&error);
        if (image->stage == stage) image->stage++;
    }
}

char *image_load(Runtime *rt, const Plan *plan, uint64_t bot_seats) {
    Loading loading = {{.rt = rt}, plan};
    char *error = plan->game->kind == GAME_SCRIPT ? load_game(&loading) : NULL;
    for (; !error && loading.seat < plan->players; loading.seat++) {
        const Bot *bot = bot_seats >> loading.seat & 1 ? plan->seats[loading.seat].bot : &random_bot;
        RtSeat *seat = &rt->seats[loading.seat];
        seat->kind = bot->kind == BOT_SCRIPT ? SEAT_SCRIPT : bot == &random_bot ? SEAT_RANDOM : SEAT_NATIVE;
        seat->borrows = seat->kind == SEAT_SCRIPT;
        if (seat->kind == SEAT_SCRIPT) error = load_bot(&loading, bot_script(bot));
    }
    if (error || rt_seal_image(rt, loading.held)) return error;
    return g_strdup("the scripts hold nearly all of their memory from the start; raise `limits: memory`");
}
