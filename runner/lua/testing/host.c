// A test runs in its game's own sandbox, so that it can hold the very objects and constants of the state. What it calls
// is written in Lua, in the files beside this one. They are loaded without their lines, so every error is placed in the
// test or in the game. This file has what they cannot do for themselves.
#include "runner/lua/testing/host.h"

#include "runner/base/items.h"
#include "runner/base/text.h"
#include "runner/lua/sandbox/core/contents.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/lua_bugs.h"
#include "runner/lua/sandbox/loading/modules.h"
#include "runner/lua/sandbox/play/game.h"
#include "runner/simulate/simulation.h"

enum { KEPT_LINES = 40 };

static const char STEERER, GAME_THREAD; // in the registry

static Host *host_of(lua_State *lua) { return lua_touserdata(lua, lua_upvalueindex(1)); }

// --- Verdicts

static const char *source_line(Host *host, int line) {
    g_auto(GStrv) lines = g_strsplit(script_file(&host->script, file_of_line(line))->text, "\n", -1);
    guint number = (guint)(line - line_in_file(file_of_line(line), 0));
    return number && number <= g_strv_length(lines) ? arena_text(host->arena, g_strstrip(lines[number - 1])) : NULL;
}

// Ends the test, whatever pcall says.
static int give_verdict(lua_State *lua, Host *host, Verdict verdict, int line, const char *message) {
    if (!line) line = line_in_file(host->file, 0);
    const char *place = arena_own(host->arena, script_place(&host->script, line));
    host->result.verdict = verdict;
    host->result.message = arena_format(host->arena, "%s: %s", place, message);
    host->result.source = source_line(host, line);
    return sandbox_abort(lua, host->result.message);
}

static int fail_test(lua_State *lua) {
    return give_verdict(lua, host_of(lua), TEST_FAILED, (int)lua_tointeger(lua, 1), lua_tostring(lua, 2));
}

static int refuse_test(lua_State *lua) {
    return give_verdict(lua, host_of(lua), TEST_REFUSED, (int)lua_tointeger(lua, 1), lua_tostring(lua, 2));
}

static int refuse_name(lua_State *lua, const char *lead, int name, const char *const *names) {
    Host *host = host_of(lua);
    const char *wrong = arena_own(host->arena, text_excerpt(library_tostring(lua, name)));
    const char *help = arena_own(host->arena, text_suggest(wrong, names));
    return give_verdict(lua, host, TEST_REFUSED, sandbox_current_line(lua),
                        arena_format(host->arena, "%s '%s'; %s", lead, wrong, help));
}

// Of the list at the top. They end with NULL.
static const char *const *read_names(lua_State *lua) {
    size_t count = lua_rawlen(lua, -1);
    const char **names = arena_zeros(host_of(lua)->arena, const char *, count + 1);
    for (size_t at = 0; at < count; at++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)at + 1);
        names[at] = arena_text(host_of(lua)->arena, lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "");
    }
    return names;
}

static int refuse_field(lua_State *lua) {
    library_sorted_keys(lua, 1);
    return refuse_name(lua, lua_tostring(lua, lua_upvalueindex(2)), 2, read_names(lua));
}

// Takes a table's name, and gives it an __index.
static int unknown_field(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushfstring(lua, "%s has no", lua_tostring(lua, 1));
    lua_pushcclosure(lua, refuse_field, 2);
    return 1;
}

// --- Words

static int suggest(lua_State *lua) {
    lua_pushstring(lua, arena_own(host_of(lua)->arena, text_suggest(lua_tostring(lua, 1), read_names(lua))));
    return 1;
}

static int current_line(lua_State *lua) {
    lua_pushinteger(lua, sandbox_current_line(lua));
    return 1;
}

static int place(lua_State *lua) {
    Host *host = host_of(lua);
    lua_pushstring(lua, arena_own(host->arena, script_place(&host->script, (int)lua_tointeger(lua, 1))));
    return 1;
}

static int show(lua_State *lua) {
    lua_settop(lua, 1);
    contents_push_state(lua, 1);
    return 1;
}

static void hear(Narrator *narrator, const char *line) {
    TestResult *result = &((Host *)(void *)((char *)narrator - offsetof(Host, narrator)))->result;
    if (result->lines++ >= KEPT_LINES) g_ptr_array_remove_index(result->narration, 0);
    g_ptr_array_add(result->narration, g_strdup(line));
}

static int note(lua_State *lua) {
    hear(&host_of(lua)->narrator, lua_pushfstring(lua, "[%s]", lua_tostring(lua, 1)));
    return 0;
}

static int call_quietly(lua_State *lua) {
    Host *host = host_of(lua);
    host->table->narrator = NULL;
    int status = lua_pcall(lua, lua_gettop(lua) - 1, 0, 0);
    host->table->narrator = &host->narrator;
    return status == LUA_OK ? 0 : lua_error(lua);
}

// --- Chance

static int draw_from_stream(Host *host, int count, const uint64_t *weights) {
    Table unrigged = {.chance = host->stream};
    int drawn = weights ? table_pick(&unrigged, weights, count) : table_below(&unrigged, count);
    host->stream = unrigged.chance;
    return drawn;
}

// With no steerer it is the bot `random` that draws, whose choice nobody takes.
static int pick(ChanceSource *source, int count, const uint64_t *weights) {
    Host *host = (Host *)source;
    lua_State *lua = host->game_thread;
    int top = lua_gettop(lua), steered = 1;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (registry_get(lua, &STEERER) == LUA_TFUNCTION) {
        lua_pushinteger(lua, count);
        lua_newtable(lua);
        for (int at = 0; weights && at < count; at++) {
            lua_pushnumber(lua, (double)weights[at]);
            lua_rawseti(lua, -2, at + 1);
        }
        lua_call(lua, 2, 1);
        steered = (int)lua_tointeger(lua, -1);
    }
    lua_settop(lua, top);
    return steered ? steered - 1 : draw_from_stream(host, count, weights);
}

static int steer(lua_State *lua) {
    registry_set(lua, &STEERER);
    return 0;
}

static int seed(lua_State *lua) {
    host_of(lua)->stream = stream_open((uint64_t)lua_tointeger(lua, 1), 0, STREAM_RULES);
    return 0;
}

static int roll(lua_State *lua) {
    lua_pushinteger(lua, 1 + draw_from_stream(host_of(lua), (int)lua_tointeger(lua, 1), NULL));
    return 1;
}

void host_take_table(Host *host, Table *table) {
    host->table = table;
    host->source = (ChanceSource){SOURCE_REAL_DICE, pick};
    host->narrator = (Narrator){hear};
    host->stream = stream_open(0, 0, STREAM_RULES);
    table->source = &host->source;
    table->narrator = &host->narrator;
}

// --- The game

static int start(lua_State *lua) {
    script_game_push_start(lua);
    script_game_push_handle(lua);
    lua_pushinteger(lua, host_of(lua)->table->plan->players);
    return 5;
}

// Takes the function that the game's thread runs.
static int set_game(lua_State *lua) {
    Host *host = host_of(lua);
    host->game_thread = lua_newthread(lua);
    registry_set(lua, &GAME_THREAD);
    if (sandbox_of(lua)->has_fixed_stack) bugs_reserve_stack(sandbox_of(lua), host->game_thread);
    lua_xmove(lua, host->game_thread, 1);
    return 0;
}

static int resume(lua_State *lua) {
    Host *host = host_of(lua);
    Sandbox *sandbox = sandbox_of(lua);
    sandbox_renew_budget(host->game_thread);
    int results, status = lua_resume(host->game_thread, lua, 0, &results);
    if (status == LUA_YIELD) {
        sandbox_renew_budget(lua);
        return 0;
    }
    if (host->result.message) return sandbox_abort(lua, host->result.message);
    sandbox->thread = host->game_thread;
    const char *fault = host->table->failure;
    if (!fault) fault = arena_own(host->arena, sandbox_explain(sandbox, status));
    sandbox->thread = lua;
    return give_verdict(lua, host, TEST_FAILED, sandbox_current_line(lua),
                        arena_format(host->arena, "the game fails: %s", fault));
}

static int go_on(lua_State *lua, int status G_GNUC_UNUSED, lua_KContext context G_GNUC_UNUSED) {
    lua_pushboolean(lua, true);
    return 1;
}

// Gives true once the game is resumed, or nothing if it cannot pause here.
static int pause_game(lua_State *lua) { return lua_isyieldable(lua) ? lua_yieldk(lua, 0, 0, go_on) : 0; }

// Takes the state and what the step returned.
static int end_step(lua_State *lua) {
    Table *table = host_of(lua)->table;
    bool is_over = script_game_end_step(lua, 1);
    if (is_over) table_check_ranges(table);
    if (!is_over) table_step(table);
    check_going(lua);
    lua_pushboolean(lua, is_over);
    return 1;
}

// As a bot would get it.
static int copy(lua_State *lua) {
    Packer *packer = &instance_of(lua)->packer;
    pack(lua, 1, packer, PACK_MESSAGE, "the view", 0);
    unpack(lua, packer->bytes->str);
    return 1;
}

static void push_item(lua_State *lua, int64_t item) {
    if (item_is_name(item))
        lua_pushstring(lua, item_name(item));
    else
        lua_pushinteger(lua, item);
}

// Replaces the table at the top with its entry for an item, which is made a table if it is none.
static void enter_item(lua_State *lua, int64_t item) {
    push_item(lua, item);
    if (lua_rawget(lua, -2) != LUA_TTABLE) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        push_item(lua, item);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_remove(lua, -2);
}

static void push_amount(lua_State *lua, double amount) {
    if (amount == (double)(lua_Integer)amount)
        lua_pushinteger(lua, (lua_Integer)amount);
    else
        lua_pushnumber(lua, amount);
}

// Gives a metric's value so far, or a table of its values by item; and then the value of what has not come up.
static int metric_so_far(lua_State *lua) {
    enum { NAME = 1, HOLDER };
    Host *host = host_of(lua);
    const Game *game = host->table->plan->game;
    const char **names = arena_zeros(host->arena, const char *, metric_count(game->metrics) + 1);
    int metric = -1;
    lua_settop(lua, NAME);
    for (int at = 0; (names[at] = game->metrics[at].name); at++)
        if (g_strcmp0(names[at], lua_tostring(lua, NAME)) == 0) metric = at;
    if (metric < 0) return refuse_name(lua, "the game has no metric", NAME, names);
    bool *wanted = arena_zeros(host->arena, bool, series_reported(game));
    wanted[metric] = true;
    ResultSet *results = arena_keep(host->arena, results_new(game), (GDestroyNotify)results_free);
    simulation_list_trial(host->table, wanted, results);
    lua_newtable(lua);
    for (guint at = 0; at < results->rows->len; at++, lua_settop(lua, HOLDER)) {
        const Row *row = results_row(results, at);
        const int64_t path[] = {1, row->key.item, row->key.item2, NO_ITEM};
        const int64_t *last = path;
        lua_pushvalue(lua, HOLDER);
        while (last[1] != NO_ITEM) enter_item(lua, *last++);
        push_item(lua, *last);
        push_amount(lua, row->value);
        lua_rawset(lua, -3);
    }
    lua_rawgeti(lua, HOLDER, 1);
    if (metric_is_observed(&game->metrics[metric], host->table->uses[metric])) return 1;
    lua_pushinteger(lua, 0);
    return 2;
}

// --- The file

static int name_game(lua_State *lua) {
    host_of(lua)->game_path = arena_text(host_of(lua)->arena, lua_tostring(lua, 1));
    return 0;
}

// Takes its globals.
static int run_file(lua_State *lua) {
    modules_run_tests(lua, host_of(lua)->file, 1);
    return 0;
}

void host_push(lua_State *lua, Host *host) {
    static const luaL_Reg functions[] = {{"fail", fail_test},
                                         {"refuse", refuse_test},
                                         {"unknown_field", unknown_field},
                                         {"suggest", suggest},
                                         {"line", current_line},
                                         {"place", place},
                                         {"show", show},
                                         {"note", note},
                                         {"quietly", call_quietly},
                                         {"steer", steer},
                                         {"seed", seed},
                                         {"roll", roll},
                                         {"start", start},
                                         {"set_game", set_game},
                                         {"resume", resume},
                                         {"pause", pause_game},
                                         {"end_step", end_step},
                                         {"copy", copy},
                                         {"metric", metric_so_far},
                                         {"name_game", name_game},
                                         {"run_file", run_file},
                                         {NULL, NULL}};
    lua_newtable(lua);
    lua_pushlightuserdata(lua, host);
    luaL_setfuncs(lua, functions, 1);
    lua_newtable(lua);
    for (int at = 0; handle_methods[at].name; at++) {
        lua_pushstring(lua, handle_methods[at].name);
        lua_rawseti(lua, -2, at + 1);
    }
    lua_setfield(lua, -2, "calls");
}

static void push_part(lua_State *lua, const Suite *suite, const char *text) {
    GBytes *dump = g_hash_table_lookup(suite->parts, text);
    if (!dump) {
        if (luaL_loadstring(lua, text) != LUA_OK) lua_error(lua);
        dump = arena_keep(suite->arena, sandbox_dump(lua, true), (GDestroyNotify)g_bytes_unref);
        g_hash_table_insert(suite->parts, (gpointer)text, dump);
        lua_pop(lua, 1);
    }
    if (luaL_loadbufferx(lua, g_bytes_get_data(dump, NULL), g_bytes_get_size(dump), "=test", "b") != LUA_OK)
        lua_error(lua);
}

void host_run_part(lua_State *lua, const Host *host, const char *text) {
    push_part(lua, host->suite, text);
    library_push_string_methods(lua);
    library_push_globals(lua);
    lua_setupvalue(lua, -3, 1);
    library_set_string_methods(lua);
    lua_pushvalue(lua, -2);
    lua_call(lua, 1, 0);
}
