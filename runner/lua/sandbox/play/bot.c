// Each seat has a sandbox of its own, and the script runs afresh for every game.
#include "runner/lua/sandbox/play/bot.h"

#include "runner/lua/calls/messages.h"
#include "runner/lua/sandbox/core/pack.h"
#include "runner/lua/sandbox/loading/declare.h"
#include "runner/lua/sandbox/loading/modules.h"
#include "runner/lua/sandbox/loading/params.h"
#include "runner/lua/sandbox/play/game.h"
#include "runner/table/table.h"

typedef struct {
    Bot bot;
    const Script *script;
    Defaults defaults;
} ScriptBot;

static const char BOT, SEE; // in the registry: the table that the script returned, and the text "see"

typedef struct {
    Seat *seat;
    const void *subject; // a view or an event
    int action;
} Call;

static void push_field(lua_State *lua, const Field *field, const void *owner) {
    const void *place = (const char *)owner + field->offset;
    const Ints *ints = place;
    const Reals *reals = place;
    switch (field->type) {
    case FIELD_INT: lua_pushinteger(lua, *(const int *)place); break;
    case FIELD_REAL: lua_pushnumber(lua, *(const double *)place); break;
    case FIELD_INTS: sandbox_push_ints(lua, ints->at, ints->count); break;
    case FIELD_REALS:
    case FIELD_SQUARE:
        lua_createtable(lua, ints->count, 0);
        for (int at = 0; at < ints->count; at++) {
            if (field->type == FIELD_REALS)
                lua_pushnumber(lua, reals->at[at]);
            else
                sandbox_push_ints(lua, ints->at + (size_t)at * ints->count, ints->count);
            lua_rawseti(lua, -2, at + 1);
        }
        break;
    }
}

// Tables are made anew for each call, so nothing that a script writes to one can reach a later call.
static void push_fields(lua_State *lua, const Field *fields, const void *owner, int more) {
    for (const Field *field = fields; field && field->name; field++) more++;
    lua_createtable(lua, 0, more);
    for (const Field *field = fields; field && field->name; field++) {
        push_field(lua, field, owner);
        lua_setfield(lua, -2, field->name);
    }
}

static void set_text(lua_State *lua, const char *name, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, name);
}

// Pushes one of the bot's functions, and says whether it has it.
static bool push_hook(lua_State *lua, const char *name) {
    registry_get(lua, &BOT);
    return lua_getfield(lua, -1, name) != LUA_TNIL;
}

// The hook and its one argument are at the top.
static void call_hook(lua_State *lua, int results) {
    lua_call(lua, 1, results);
    modules_check_locals(lua);
}

const Script *bot_script(const Bot *bot) { return ((const ScriptBot *)bot)->script; }

const Defaults *bot_defaults(const Bot *bot) { return &((const ScriptBot *)bot)->defaults; }

// What a Lua game's `start` adds is known only by running it, which a bot that never reads it is spared.
static void push_params(lua_State *lua, const Plan *plan) {
    Sandbox *sandbox = sandbox_of(lua);
    if (!sandbox->game_params && plan->game->kind == GAME_SCRIPT && script_find_line(sandbox->script, "params", NULL))
        sandbox->game_params = params_pack_for_bots(plan);
    if (sandbox->game_params && sandbox->game_params->len)
        unpack_graph(lua, sandbox->game_params->str);
    else
        push_values(lua, plan->game->params, plan->params);
}

void bot_load(lua_State *lua, const Player *player) {
    modules_run_script(lua, "bot");
    defaults_replace(lua, lua_gettop(lua), bot_defaults(player->bot), player->options);
}

void bot_push_setup(lua_State *lua, const Plan *plan, int seat) {
    const Player *player = &plan->seats[seat - 1];
    push_fields(lua, plan->game->setup, plan->config, 3);
    lua_pushinteger(lua, seat);
    lua_setfield(lua, -2, "seat");
    push_params(lua, plan);
    lua_setfield(lua, -2, "params");
    push_values(lua, player->bot->options, player->options);
    lua_setfield(lua, -2, "options");
}

static int start_script(lua_State *lua) {
    const Seat *seat = ((Call *)lua_touserdata(lua, 1))->seat;
    // Drop the last game's table first, so that its memory can be collected and does not count against this game.
    lua_pushnil(lua);
    registry_set(lua, &BOT);
    bot_load(lua, &seat->plan->seats[seat->number - 1]);
    registry_set(lua, &BOT);
    if (!push_hook(lua, "start")) return 0;
    bot_push_setup(lua, seat->plan, seat->number);
    sandbox_renew_budget(lua);
    call_hook(lua, 0);
    return 0;
}

static int show_event(lua_State *lua) {
    const Call *call = lua_touserdata(lua, 1);
    const Game *game = call->seat->plan->game;
    const Event *event = call->subject;
    if (!push_hook(lua, "see")) return 0;
    if (game->kind == GAME_SCRIPT) {
        unpack(lua, ((const ScriptEvent *)event)->fields);
    } else {
        push_fields(lua, game->events[event->kind].fields, event, 1);
        set_text(lua, "kind", game->events[event->kind].name);
    }
    call_hook(lua, 0);
    return 0;
}

// The place of the value at the top among the legal actions, or -1.
static int find_action(lua_State *lua, Ints legal, const char *const *names) {
    lua_Integer number = 0;
    if (names ? lua_type(lua, -1) != LUA_TSTRING : !sandbox_read_whole(lua, -1, &number)) return -1;
    size_t length = 0;
    const char *text = names ? lua_tolstring(lua, -1, &length) : NULL;
    for (int at = 0; at < legal.count; at++)
        if (names ? strcmp(names[at], text) == 0 && strlen(text) == length : legal.at[at] == number) return at;
    return -1;
}

static int refuse_action(lua_State *lua, int choose, Ints legal, const char *const *names) {
    enum { MOST_LISTED = 12 };
    const char *given = sandbox_describe(lua, -1);
    luaL_checkstack(lua, MOST_LISTED + 4, NULL);
    int listed = MIN(legal.count, MOST_LISTED);
    for (int at = 0; at < listed; at++) {
        if (names)
            lua_pushfstring(lua, "%s\"%s\"", at ? ", " : "", names[at]);
        else
            lua_pushfstring(lua, "%s%d", at ? ", " : "", legal.at[at]);
    }
    lua_pushstring(lua, listed < legal.count ? ", ..." : "");
    lua_concat(lua, listed + 1);
    return sandbox_fail_at(lua, sandbox_function_line(lua, choose),
                           "choose returned %s, an illegal action; view.legal is {%s}", given, lua_tostring(lua, -1));
}

static int ask_action(lua_State *lua) {
    Call *call = lua_touserdata(lua, 1);
    const Game *game = call->seat->plan->game;
    const View *view = call->subject;
    push_hook(lua, "choose");
    int choose = lua_gettop(lua);
    lua_pushvalue(lua, choose);
    const char *const *names = NULL;
    Ints legal = seat_legal(call->seat, view);
    if (game->kind == GAME_SCRIPT) {
        script_push_view(lua, (const ScriptView *)view);
        names = ((const ScriptView *)view)->names;
    } else {
        push_fields(lua, game->asks[view->ask].fields, view, 2);
        set_text(lua, "ask", game->asks[view->ask].name);
        sandbox_push_ints(lua, legal.at, legal.count);
        lua_setfield(lua, -2, "legal");
    }
    call_hook(lua, 1);

    int place = find_action(lua, legal, names);
    if (place < 0) return refuse_action(lua, choose, legal, names);
    call->action = legal.at[place];
    return 0;
}

static void open_seat(Seat *seat) {
    Sandbox *sandbox = seat->memory = sandbox_new(bot_script(seat->bot), seat->plan->limits);
    sandbox->table = seat->table;
    // Like sandbox_new's own work, this is far within any limit on memory.
    lua_pushliteral(sandbox->state, "see");
    registry_set(sandbox->state, &SEE);
}

static void close_seat(Seat *seat) { sandbox_free(seat->memory); }

static int run(Seat *seat, lua_CFunction body, const void *subject) {
    Call call = {seat, subject, 0};
    g_autofree char *error = sandbox_call(seat->memory, body, &call);
    if (!error) return call.action;
    table_fail(seat->table, "%s (seat %d)", error, seat->number);
    close_seat(seat);
    open_seat(seat);
    ((Sandbox *)seat->memory)->follows_error = true;
    return 0;
}

bool bot_has_failed(const Seat *seat) { return ((const Sandbox *)seat->memory)->follows_error; }

static void start(Seat *seat) {
    ((Sandbox *)seat->memory)->random = seat_stream(seat);
    run(seat, start_script, NULL);
}

// Most bots have no `see`. Looking for it with a raw read cannot raise an error, so it needs no sandbox_call. A bot
// with a metatable may inherit one, and is always called.
static void see(Seat *seat, const Event *event) {
    lua_State *lua = ((Sandbox *)seat->memory)->thread;
    registry_get(lua, &BOT);
    registry_get(lua, &SEE);
    bool listens = lua_rawget(lua, 1) != LUA_TNIL || lua_getmetatable(lua, 1);
    lua_settop(lua, 0);
    if (listens) run(seat, show_event, event);
}

static int choose(Seat *seat, const View *view) { return run(seat, ask_action, view); }

typedef struct {
    Arena *arena;
    ScriptBot *loaded;
} Inspection;

static int inspect(lua_State *lua) {
    static const Member optional[] = {{"start", LUA_TFUNCTION}, {"see", LUA_TFUNCTION}, {"options", LUA_TTABLE}, {0}};
    Inspection *inspection = lua_touserdata(lua, 1);
    modules_inspect_script(lua, "bot");
    for (const char *const *hook = (const char *const[]){"choose", "start", "see", NULL}; *hook;
         hook++, lua_pop(lua, 1)) {
        int type = lua_getfield(lua, -1, *hook);
        if (type == LUA_TNIL && strcmp(*hook, "choose") == 0)
            sandbox_fail_at(lua, 1, "the bot needs a function choose(view)");
        if (type != LUA_TNIL && type != LUA_TFUNCTION)
            declared_fail(lua, *hook, "%s must be a function, not %s", *hook, sandbox_describe(lua, -1));
    }
    lua_Debug about;
    lua_getfield(lua, -1, "choose");
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">uS", &about);
    const char *first = about.nparams > 1 ? lua_getlocal(lua, NULL, 1) : NULL;
    if (first && strcmp(first, "self") == 0)
        sandbox_fail_at(lua, about.linedefined, "define a bot's functions with a dot, as in function bot.choose(view)");
    lua_pop(lua, 1);
    declared_refuse_slips(lua, optional);
    ScriptBot *loaded = inspection->loaded;
    loaded->bot.options = declared_params(lua, inspection->arena, "options");
    loaded->defaults = (Defaults){"bot", "options", "setup.options in `start`", loaded->bot.options};
    defaults_inspect(lua, inspection->arena, &loaded->defaults);
    return 0;
}

const Bot *script_load_bot(Arena *arena, const Script *script, Limits limits, GError **error) {
    ScriptBot *loaded = arena_zeros(arena, ScriptBot, 1);
    *loaded = (ScriptBot){{script->name, "A script.", NULL, start, see, choose, .kind = BOT_SCRIPT, .open = open_seat,
                           .close = close_seat},
                          script};
    g_autoptr(Sandbox) sandbox = sandbox_new(script, limits);
    Stream random = stream_open(0, 0, 0);
    sandbox->random = &random;
    g_autofree char *fault = sandbox_call(sandbox, inspect, &(Inspection){arena, loaded});
    loaded->bot.digest = script_digest(arena, script);
    return !fault || fail(error, ERROR_INPUT, "%s", fault) ? &loaded->bot : NULL;
}
