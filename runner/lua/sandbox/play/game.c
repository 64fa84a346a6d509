// Reads what a Lua game declares.
#include "runner/lua/sandbox/play/game.h"

#include "runner/base/limits.h"
#include "runner/base/text.h"
#include "runner/lua/sandbox/loading/declare.h"
#include "runner/lua/sandbox/loading/modules.h"
#include "runner/lua/sandbox/loading/params.h"

#include <math.h>

typedef struct {
    Arena *arena;
    ScriptGame *loaded;
} Inspection;

static bool prepare(Plan *plan) {
    const ScriptGame *game = plan->config = (const ScriptGame *)plan->game;
    memcpy(plan->shapes, game->ranges, metric_count(plan->game->metrics) * sizeof *plan->shapes);
    if (game->win < 0) return true;
    Ratio players = game->players_param < 0 ? (Ratio){game->players, 1} : plan->params[game->players_param].number;
    if (players.den != 1 || players.num < 1 || players.num > MAX_PLAYERS)
        return plan_refuse(plan, game->players_param, WHOLE_VALUE, "players must be a whole number from 1 to %d",
                           MAX_PLAYERS);
    plan->shapes[game->win].items = (Items){1, players.num};
    plan->actions = MOST_ACTIONS;
    return plan_seat(plan, (int)players.num);
}

static void read_players(lua_State *lua, ScriptGame *loaded) {
    static const char *const columns[] = {"label",  "method",  "metric", "item",   "item2",    "value",
                                          "ci_low", "ci_high", "stderr", "trials", "fraction", "experiment",
                                          "run",    "game",    "params", "trial",  "seats",    NULL};
    const Param *params = loaded->game.params;
    loaded->players_param = -1;
    for (int at = 0; params[at].name; at++) {
        for (const char *const *column = columns; *column; column++)
            if (text_same(params[at].name, *column))
                declared_fail(lua, params[at].name, "a parameter cannot be named %s, which is a column of the results",
                              params[at].name);
        if (strcmp(params[at].name, "players") == 0) loaded->players_param = at;
    }
    double players = declared_number(lua, "players", "players", 0);
    if (players != floor(players) || players < 0 || players > MAX_PLAYERS)
        declared_fail(lua, "players", "players must be a whole number from 1 to %d", MAX_PLAYERS);
    if (players > 0 && loaded->players_param >= 0)
        declared_fail(lua, "players", "players is both a field and a parameter; keep one");
    loaded->players = (int)players;
}

// Pops the metric's declaration. A script does not declare a metric's items, so every metric is open to any.
static void read_metric(lua_State *lua, Arena *arena, const char *name, Metric *metric, Shape *range) {
    *metric = (Metric){name, name, METRIC_REAL, "item", "item2", .open = true};
    *range = (Shape){.least = -INFINITY, .most = INFINITY};
    if (lua_type(lua, -1) == LUA_TSTRING) {
        metric->help = arena_own(arena, g_utf8_make_valid(lua_tostring(lua, -1), -1));
    } else if (lua_istable(lua, -1)) {
        declared_check_keys(lua, arena, name,
                            (const char *const[]){"help", "min", "max", "chance", "item", "item2", "aim", NULL});
        bool chance = declared_flag(lua, "chance");
        *metric = (Metric){name,
                           declared_text(lua, arena, name, "help", name),
                           chance ? METRIC_SHARE : METRIC_REAL,
                           declared_text(lua, arena, name, "item", "item"),
                           declared_text(lua, arena, name, "item2", "item2"),
                           true};
        range->least = fmax(declared_number(lua, name, "min", -INFINITY), chance ? 0 : -INFINITY);
        range->most = fmin(declared_number(lua, name, "max", INFINITY), chance ? 1 : INFINITY);
        if (range->least > range->most) declared_fail(lua, name, "the min of %s is above its max", name);
    } else {
        declared_fail(lua, name,
                      "the metric %s needs a description, or a table such as {help = \"...\", chance = true}", name);
    }
    lua_pop(lua, 1);
}

// Takes the declaration at the top.
static void read_aim(lua_State *lua, Arena *arena, const char *const *names, int metric, Aim *aim) {
    const char *name = names[metric], *way = lua_istable(lua, -1) ? declared_text(lua, arena, name, "aim", NULL) : NULL;
    if (!way) return;
    if (strcmp(way, "max") != 0 && strcmp(way, "min") != 0)
        declared_fail(lua, name, "the aim of %s must be \"max\" or \"min\"", name);
    if (aim->is_declared)
        declared_fail(lua, name,
                      "both %s and %s have an aim, and players can follow only one; keep one, or add a metric that "
                      "weighs them together",
                      names[aim->metric], name);
    *aim = (Aim){metric, strcmp(way, "max") == 0 ? 1 : -1, .is_declared = true};
}

static void read_metrics(lua_State *lua, Arena *arena, ScriptGame *loaded) {
    lua_getfield(lua, -1, "metrics");
    const char *const *names = declared_names(lua, arena, "metrics");
    int count = (int)g_strv_length((char **)names), win = count;
    Metric *metrics = arena_zeros(arena, Metric, count + 2);
    Shape *ranges = arena_zeros(arena, Shape, count + 1);
    for (int at = 0; at < count; at++) {
        lua_getfield(lua, -1, names[at]);
        read_aim(lua, arena, names, at, &loaded->game.aim);
        read_metric(lua, arena, names[at], &metrics[at], &ranges[at]);
        if (text_same(names[at], "win")) win = at;
    }
    lua_pop(lua, 1);
    loaded->win = loaded->players || loaded->players_param >= 0 ? win : -1;
    if (loaded->win >= 0) {
        if (!loaded->game.aim.is_declared) loaded->game.aim = (Aim){win, 1};
        metrics[win] = (Metric)WIN_METRIC;
        ranges[win] = (Shape){.least = 0, .most = 1};
    }
    if (!metrics->name)
        declared_fail(lua, "metrics", "the game needs `metrics`, such as metrics = {throws = \"Throws in a game\"}");
    declared_mark_observed(sandbox_of(lua)->script, metrics);
    loaded->game.metrics = metrics;
    loaded->ranges = ranges;
}

static void read_no_winner(lua_State *lua, Arena *arena, ScriptGame *loaded) {
    const char *worth = declared_text(lua, arena, "no_winner", "no_winner", NULL);
    if (!worth) return;
    if (strcmp(worth, "draw") != 0 && strcmp(worth, "loss") != 0)
        declared_fail(lua, "no_winner", "no_winner must be \"draw\" or \"loss\"");
    if (loaded->win < 0 || loaded->game.aim.metric != loaded->win)
        declared_fail(lua, "no_winner", "no_winner is for seats that play to win, and this game %s; leave it out",
                      loaded->win < 0 ? "has no `players`" : "has another aim");
    loaded->game.aim.no_winner = strcmp(worth, "draw") == 0 ? NO_WINNER_DRAW : NO_WINNER_LOSS;
}

static int inspect(lua_State *lua) {
    static const Member optional[] = {{"start", LUA_TFUNCTION},     {"params", LUA_TTABLE},
                                      {"metrics", LUA_TTABLE},      {"players", LUA_TNUMBER},
                                      {"description", LUA_TSTRING}, {"imagine", LUA_TFUNCTION},
                                      {"no_winner", LUA_TSTRING},   {"public", LUA_TTABLE},
                                      {"display", LUA_TFUNCTION},   {0}};
    Inspection *inspection = lua_touserdata(lua, 1);
    Game *game = &inspection->loaded->game;
    modules_inspect_script(lua, "game");
    if (lua_getfield(lua, -1, "step") != LUA_TFUNCTION)
        sandbox_fail_at(lua, 1, "the game needs a function step(state, t)");
    if (lua_getfield(lua, -2, "start") != LUA_TFUNCTION && !lua_isnil(lua, -1))
        declared_fail(lua, "start", "start must be a function");
    lua_pop(lua, 2);
    declared_refuse_slips(lua, optional);
    game->help = declared_text(lua, inspection->arena, "description", "description", "");
    game->params = declared_params(lua, inspection->arena, "params");
    inspection->loaded->defaults =
        (Defaults){"game", "params", "t.params in a step, or the argument of `start`", game->params};
    defaults_inspect(lua, inspection->arena, &inspection->loaded->defaults);
    read_players(lua, inspection->loaded);
    read_metrics(lua, inspection->arena, inspection->loaded);
    read_no_winner(lua, inspection->arena, inspection->loaded);
    game->aim.public_names = declared_public(lua, inspection->arena);
    // Fields of these names that have another type are the script's own.
    game->aim.can_imagine = lua_getfield(lua, -1, "imagine") == LUA_TFUNCTION;
    lua_pop(lua, 1);
    game->aim.is_open = lua_getfield(lua, -1, "open") == LUA_TBOOLEAN && lua_toboolean(lua, -1);
    return 0;
}

Game *script_load_game(Arena *arena, const Script *script, const Bot *const *bots, Limits limits, GError **error) {
    ScriptGame *loaded = arena_zeros(arena, ScriptGame, 1);
    *loaded = (ScriptGame){{.kind = GAME_SCRIPT,
                            .name = script->name,
                            .revision = SCRIPT_REVISION,
                            .prepare = prepare,
                            .play = script_game_play,
                            .asks = script_asks,
                            .screen = &script_screen,
                            .open = script_game_open,
                            .close = script_game_close},
                           script};
    arena_keep(arena, &loaded->data, (GDestroyNotify)g_datalist_clear);
    g_autoptr(Sandbox) sandbox = sandbox_new(script, limits);
    g_autofree char *fault = sandbox_call(sandbox, inspect, &(Inspection){arena, loaded});
    loaded->game.digest = script_digest(arena, script);
    if (loaded->win >= 0) loaded->game.bots = bots;
    return !fault || fail(error, ERROR_INPUT, "%s", fault) ? &loaded->game : NULL;
}

GData **script_game_data(const Game *game) { return &((ScriptGame *)game)->data; }

int script_add_metric(Arena *arena, const Game *game, Metric metric, Shape range) {
    ScriptGame *loaded = (ScriptGame *)game;
    int count = metric_count(game->metrics);
    Metric *metrics = memcpy(arena_zeros(arena, Metric, count + 2), game->metrics, count * sizeof(Metric));
    Shape *ranges = memcpy(arena_zeros(arena, Shape, count + 1), loaded->ranges, count * sizeof(Shape));
    metrics[count] = metric;
    ranges[count] = range;
    loaded->game.metrics = metrics;
    loaded->ranges = ranges;
    return count;
}

int script_add_aim_metric(Arena *arena, const Game *game, Metric metric) {
    metric.name = arena_format(arena, "%s.%s", game->metrics[game->aim.metric].name, metric.name);
    return script_add_metric(arena, game, metric, (Shape){.least = -INFINITY, .most = INFINITY});
}

const Script *game_script(const Game *game) { return ((const ScriptGame *)game)->script; }
