// The expression runs in a sandbox whose globals are the metrics. A metric is a function of its items if the expression
// calls it anywhere, as in win(2), and is otherwise its value. Values are those that `replay` prints.
#include "runner/lua/sandbox/play/condition.h"

#include "runner/base/items.h"
#include "runner/base/limits.h"
#include "runner/base/text.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/source.h"
#include "runner/simulate/simulation.h"

#include <string.h>

#define EXAMPLE "as in 'turns > 12 and win(1) ~= 0'"

enum { MOST_REMEMBERED = 100 };

typedef struct {
    Key key;
    bool seen; // some trial had it
} Asked;

struct Condition {
    Arena *arena;
    Script script;
    const Game *game;
    const Table *table; // of the trial
    Sandbox *sandbox;
    const char **names; // of the metrics; ends with NULL
    bool *is_called;    // by metric
    bool *wanted;       // by series: the metrics that have been asked for
    ResultSet *trial;   // their rows
    bool is_listed;     // those are of this trial
    GArray *asked;
    bool holds;
};

static const char EXPRESSION; // in the registry

static Condition *condition_of(lua_State *lua) { return sandbox_of(lua)->owner; }

static const ResultSet *list_trial(Condition *condition, int64_t metric) {
    if (condition->is_listed && condition->wanted[metric]) return condition->trial;
    condition->is_listed = condition->wanted[metric] = true;
    g_array_set_size(condition->trial->rows, 0);
    simulation_list_trial(condition->table, condition->wanted, condition->trial);
    return condition->trial;
}

static void remember(Condition *condition, Key key, bool seen) {
    FOR_EACH (Asked, asked, condition->asked) {
        if (memcmp(&asked->key, &key, sizeof key) != 0) continue;
        asked->seen = asked->seen || seen;
        return;
    }
    if (condition->asked->len < MOST_REMEMBERED) g_array_append_vals(condition->asked, &(Asked){key, seen}, 1);
}

// As a condition must write it, with names in quotes.
static char *spell_key(const Game *game, Key key) {
    GString *text = g_string_new(game->metrics[key.series].name);
    const int64_t items[] = {key.item, key.item2};
    for (int nth = 0; nth < 2 && items[nth] != NO_ITEM; nth++) {
        g_string_append(text, nth ? ", " : "(");
        if (item_is_name(items[nth]))
            text_append_json(text, item_name(items[nth]));
        else
            item_append(text, items[nth]);
    }
    return g_string_free(g_string_append(text, key.item != NO_ITEM ? ")" : ""), false);
}

// An item that did not come up is 0, unless the trial's rows show that the metric can have no such item.
static void check_missing(lua_State *lua, const ResultSet *trial, Key key, bool is_bare) {
    const Game *game = condition_of(lua)->game;
    guint first = results_seek(trial, (Key){key.series, NO_ITEM, NO_ITEM});
    if (first == trial->rows->len || results_row(trial, first)->key.series != key.series) return;
    if (game->metrics[key.series].open && !is_bare) return;
    char *asked = key_name(game, key), *example = spell_key(game, results_row(trial, first)->key);
    GString *fault = sandbox_of(lua)->scratch;
    g_string_printf(fault,
                    is_bare ? "%s has items, so name one, as in %s" : "there is no %s; did you mean one like %s?",
                    asked, example);
    g_free(asked);
    g_free(example);
    sandbox_abort(lua, fault->str);
}

static int push_value(lua_State *lua, Key key, bool is_bare) {
    const ResultSet *trial = list_trial(condition_of(lua), key.series);
    const Row *row = results_find(trial, key);
    if (!row) check_missing(lua, trial, key, is_bare);
    remember(condition_of(lua), key, row);
    lua_pushnumber(lua, row ? row->value : 0);
    return 1;
}

static int64_t check_item(lua_State *lua, int argument) {
    if (lua_isnone(lua, argument)) return NO_ITEM;
    lua_Integer number;
    if (sandbox_read_whole(lua, argument, &number)) return number;
    if (lua_type(lua, argument) != LUA_TSTRING)
        luaL_error(lua, "an item must be a whole number or text, not %s", sandbox_describe(lua, argument));
    int64_t item;
    const char *fault = item_of_name(lua_tostring(lua, argument), lua_rawlen(lua, argument), &item);
    if (fault) luaL_error(lua, "an item %s", fault);
    return item;
}

// Its upvalue is the metric's number.
static int value_at_items(lua_State *lua) {
    if (lua_gettop(lua) > 2) return luaL_error(lua, "a metric has at most two items");
    return push_value(lua, (Key){lua_tointeger(lua, lua_upvalueindex(1)), check_item(lua, 1), check_item(lua, 2)},
                      false);
}

static int refuse_name(lua_State *lua, const char *name) {
    char *help = text_suggest(name, condition_of(lua)->names);
    GString *fault = sandbox_of(lua)->scratch;
    g_string_printf(fault, "there is no metric '%s' (an item that is text needs quotes); %s", name, help);
    g_free(help);
    return sandbox_abort(lua, fault->str);
}

// The __index of the expression's globals. Its upvalue is the library, which a metric of the same name hides.
static int read_global(lua_State *lua) {
    const Condition *condition = condition_of(lua);
    const char *name = luaL_checkstring(lua, 2);
    int metric = text_find(name, condition->names);
    if (metric < 0) return lua_getfield(lua, lua_upvalueindex(1), name) != LUA_TNIL ? 1 : refuse_name(lua, name);
    if (!condition->is_called[metric]) return push_value(lua, (Key){metric, NO_ITEM, NO_ITEM}, true);
    lua_pushinteger(lua, metric);
    lua_pushcclosure(lua, value_at_items, 1);
    return 1;
}

static int compile(lua_State *lua) {
    sandbox_push_chunk(lua, 0);
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    library_push_globals(lua);
    lua_pushcclosure(lua, read_global, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setupvalue(lua, -2, 1);
    registry_set(lua, &EXPRESSION);
    return 0;
}

static int evaluate(lua_State *lua) {
    registry_get(lua, &EXPRESSION);
    lua_call(lua, 0, LUA_MULTRET);
    if (lua_gettop(lua) > 2) return luaL_error(lua, "join conditions with `and` or `or`, " EXAMPLE);
    if (!lua_isboolean(lua, 2))
        return luaL_error(lua, "the condition must be true or false, " EXAMPLE "; it is %s", sandbox_describe(lua, 2));
    condition_of(lua)->holds = lua_toboolean(lua, 2);
    return 0;
}

static bool is_called(const char *code, const char *name) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![\\w.])%s\\s*[(\"']", escaped);
    return g_regex_match_simple(pattern, code, G_REGEX_CASELESS, 0);
}

// Lua would read the metric win.loss as a field of win, so such a name is written as a key of the globals.
static const char *with_dotted_names_quoted(Arena *arena, const char *expression, const char *const *names) {
    g_autofree char *code = source_code(expression);
    GString *chunk = g_string_append(arena_string(arena), "return ");
    for (size_t at = 0; expression[at];) {
        size_t length = strspn(code + at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
        g_autofree char *word = g_strndup(expression + at, MAX(length, 1));
        bool is_dotted = length && strchr(word, '.') && text_find(word, names) >= 0;
        g_string_append_printf(chunk, is_dotted ? "_ENV['%s']" : "%s", word);
        at += MAX(length, 1);
    }
    return chunk->str;
}

// The expression is one line, so its errors go without the number.
static bool run(Condition *condition, lua_CFunction body, const char *advice, GError **error) {
    g_autofree char *fault = sandbox_call(condition->sandbox, body, NULL);
    if (!fault) return true;
    const char *origin = condition->script.path;
    return fail(error, ERROR_INPUT, "%s%s%s", origin, strstr(fault + strlen(origin), ": "), advice);
}

Condition *condition_new(const char *expression, const char *origin, const Game *game, GError **error) {
    int metrics = metric_count(game->metrics);
    g_autofree char *valid = g_utf8_make_valid(expression, -1), *code = source_code(valid);
    Arena *arena = arena_new();
    g_autoptr(Condition) condition = arena_zeros(arena, Condition, 1);
    *condition = (Condition){arena,
                             {origin, origin},
                             game,
                             .trial = results_new(game),
                             .names = arena_zeros(arena, const char *, metrics + 1),
                             .is_called = arena_zeros(arena, bool, metrics),
                             .wanted = arena_zeros(arena, bool, series_reported(game)),
                             .asked = arena_array(arena, sizeof(Asked))};
    for (int metric = 0; metric < metrics; metric++) {
        condition->names[metric] = game->metrics[metric].name;
        condition->is_called[metric] = is_called(code, game->metrics[metric].name);
    }
    condition->script.text = with_dotted_names_quoted(arena, valid, condition->names);
    condition->sandbox = sandbox_new(&condition->script, DEFAULT_LIMITS);
    condition->sandbox->owner = condition;
    return run(condition, compile, "; write it in Lua, with == and ~=, " EXAMPLE, error) ? g_steal_pointer(&condition)
                                                                                         : NULL;
}

void condition_free(Condition *condition) {
    sandbox_free(condition->sandbox);
    results_free(condition->trial);
    arena_free(condition->arena);
}

bool condition_holds(Condition *condition, const Table *table, GError **error) {
    condition->table = table;
    condition->is_listed = false;
    return run(condition, evaluate, "", error) && condition->holds;
}

char *condition_never_seen(const Condition *condition) {
    FOR_EACH (const Asked, asked, condition->asked)
        if (!asked->seen) return key_name(condition->game, asked->key);
    return NULL;
}
