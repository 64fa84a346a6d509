// How a person sees a Lua game, and answers it.
#include "runner/lua/sandbox/play/game.h"

#include "runner/base/text.h"

static bool read_action(const Seat *seat G_GNUC_UNUSED, const View *base, const char *line, int *action,
                        GString *reply) {
    const ScriptView *view = (const ScriptView *)base;
    bool are_text = view->kind == ACTIONS_ARE_TEXT;
    if (are_text && (*action = 1 + text_find(line, view->names))) return true;
    gint64 number;
    bool is_number = !are_text && g_ascii_string_to_signed(line, 10, INT_MIN, INT_MAX, &number, NULL);
    for (int at = 0; at < view->legal.count; at++) {
        *action = view->legal.at[at];
        if (is_number ? number == *action : view->labels[at] && text_same(view->labels[at], line)) return true;
    }
    g_autofree char *help = are_text ? text_suggest(line, view->names) : NULL;
    g_string_append(reply, "That is not one of the actions");
    if (help)
        g_string_append_printf(reply, "; %s", help);
    else
        g_string_append_c(reply, '.');
    return false;
}

const Screen script_screen = {"Type the name of an action, or its number if it has one.", NULL, read_action};

enum { LEGAL = ASK_LEGAL, FIELDS, LABELS };

// Labels either run beside the legal actions as the game listed them, or are keyed by action.
static bool labels_run_beside(lua_State *lua, int count) {
    bool beside = lua_istable(lua, LABELS) && luaL_len(lua, LABELS) == count && lua_geti(lua, LABELS, 0) == LUA_TNIL;
    lua_settop(lua, LABELS);
    return beside;
}

static char *find_label(lua_State *lua, const ScriptView *view, int action) {
    if (!lua_istable(lua, LABELS)) return NULL;
    bool beside = labels_run_beside(lua, view->legal.count), are_text = view->kind == ACTIONS_ARE_TEXT;
    lua_Integer key = action;
    for (int at = 1; beside && !are_text && at <= view->legal.count; at++, lua_pop(lua, 1))
        if (lua_geti(lua, LEGAL, at) && lua_tointeger(lua, -1) == action) key = at;
    int type = are_text && !beside ? lua_getfield(lua, LABELS, view->names[action - 1]) : lua_geti(lua, LABELS, key);
    char *label = type == LUA_TSTRING ? text_printable(lua_tostring(lua, -1)) : NULL;
    lua_settop(lua, LABELS);
    return label;
}

// Where the actions are 1 to n in another order, a list of n labels fits both readings, and one of them would have the
// person choose what they did not mean.
static void refuse_ambiguous_labels(lua_State *lua, const ScriptView *view) {
    Ints legal = view->legal;
    if (legal.at[0] != 1 || legal.at[legal.count - 1] != legal.count || !labels_run_beside(lua, legal.count)) return;
    for (int at = 1; at <= legal.count; at++, lua_settop(lua, LABELS)) {
        lua_geti(lua, LEGAL, at);
        int action = (int)lua_tointeger(lua, -1);
        lua_geti(lua, LABELS, action);
        if (lua_geti(lua, LABELS, at) == LUA_TSTRING && !lua_rawequal(lua, -1, -2))
            luaL_error(lua,
                       "the label '%s' could be for action %d, by its key, or for action %d, by its place among the "
                       "legal actions; list those in ascending order, or use names as the actions",
                       lua_tostring(lua, -1), at, action);
    }
}

// It is given a copy of the view, and costs the step nothing, so that a game with a person is the same game.
static const char *call_display(lua_State *lua, const ScriptView *view, int seat) {
    Sandbox *sandbox = sandbox_of(lua);
    if (!script_game_push_display(lua)) return NULL;
    int line = sandbox_function_line(lua, -1);
    int64_t instructions_left = sandbox->instructions_left;
    script_push_view(lua, view);
    lua_pushinteger(lua, seat);
    sandbox_renew_budget(lua);
    lua_call(lua, 2, 1);
    sandbox->instructions_left = instructions_left;
    if (lua_isnil(lua, -1)) return NULL;
    if (lua_type(lua, -1) != LUA_TSTRING)
        sandbox_fail_at(lua, line, "display must return text, or nothing for the usual layout; it returned %s",
                        sandbox_describe(lua, -1));
    g_free(instance_of(lua)->display);
    return instance_of(lua)->display = g_utf8_make_valid(lua_tostring(lua, -1), -1);
}

void screen_prepare_view(lua_State *lua, ScriptView *view, int seat) {
    GPtrArray *labels = instance_of(lua)->labels;
    lua_settop(lua, FIELDS);
    lua_getfield(lua, FIELDS, "labels");
    if (view->kind == ACTIONS_ARE_NUMBERS) refuse_ambiguous_labels(lua, view);
    g_ptr_array_set_size(labels, 0);
    for (int at = 0; at < view->legal.count; at++) g_ptr_array_add(labels, find_label(lua, view, view->legal.at[at]));
    view->labels = (const char *const *)labels->pdata;
    view->display = call_display(lua, view, seat);
}
