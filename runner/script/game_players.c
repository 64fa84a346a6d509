// t:ask, t:show and t:say, and how a person sees a Lua game.
#include "runner/script/game.h"

#include "runner/base/order.h"
#include "runner/base/text.h"
#include "runner/script/freeze.h"
#include "runner/script/library.h"
#include "runner/script/messages.h"

#include <stdlib.h>

static int list_legal(const View *view, int *actions) {
    Ints legal = ((const ScriptView *)view)->legal;
    memcpy(actions, legal.at, legal.count * sizeof *actions);
    return legal.count;
}

const Ask script_asks[] = {
    {"any", "The game names each decision, and chooses the other fields of the view", NULL, list_legal}, {0}};

static void draw(const Seat *seat, const View *view, GString *out) {
    (void)seat;
    g_string_append(out, ((const ScriptView *)view)->picture);
}

static bool read_action(const Seat *seat, const View *base, const char *line, int *action, GString *reply) {
    (void)seat;
    const ScriptView *view = (const ScriptView *)base;
    gint64 number;
    bool is_number = g_ascii_string_to_signed(line, 10, INT_MIN, INT_MAX, &number, NULL);
    for (int at = 0; at < view->legal.count; at++) {
        *action = view->legal.at[at];
        if (is_number ? number == *action : view->labels[at] && text_same(view->labels[at], line)) return true;
    }
    g_string_append(reply, "That is not one of the actions.");
    return false;
}

const Screen script_screen = {"Type the number or the name of an action.", draw, read_action};

static void append_printable(GString *out, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_string_append(out, printable);
}

// Takes the value at the top, which has been packed and so is plain data.
static void append_data(lua_State *lua, GString *out, bool outermost) {
    if (!lua_istable(lua, -1)) {
        append_printable(out, library_tostring(lua, -1));
        lua_pop(lua, 2);
        return;
    }
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    freeze_look_through(lua, -1);
    g_string_append(out, outermost ? "" : "{");
    gsize start = out->len;
    for (lua_Integer at = 1, count = library_sorted_keys(lua, -1); at <= count; at++, lua_pop(lua, 1)) {
        const char *name = lua_rawgeti(lua, -1, at) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
        if (outermost && (strcmp(name, "ask") == 0 || strcmp(name, "labels") == 0)) continue;
        g_string_append(out, out->len > start ? ", " : "");
        if (!lua_isinteger(lua, -1) || lua_tointeger(lua, -1) != at) {
            lua_pushvalue(lua, -1);
            append_data(lua, out, false);
            g_string_append(out, ": ");
        }
        lua_pushvalue(lua, -1);
        lua_rawget(lua, -4);
        append_data(lua, out, false);
    }
    g_string_append(out, outermost ? "" : "}");
    lua_pop(lua, 2);
}

enum { SEAT = 2, LEGAL, FIELDS, LABELS };

// Labels either run beside the legal actions as the game listed them, or are keyed by action.
static bool labels_run_beside(lua_State *lua, int count) {
    bool beside = lua_istable(lua, LABELS) && luaL_len(lua, LABELS) == count && lua_geti(lua, LABELS, 0) == LUA_TNIL;
    lua_settop(lua, LABELS);
    return beside;
}

static char *find_label(lua_State *lua, int action, int count) {
    if (!lua_istable(lua, LABELS)) return NULL;
    lua_Integer key = action;
    bool beside = labels_run_beside(lua, count);
    for (int at = 1; beside && at <= count; at++, lua_pop(lua, 1))
        if (lua_geti(lua, LEGAL, at) && lua_tointeger(lua, -1) == action) key = at;
    char *label = lua_geti(lua, LABELS, key) == LUA_TSTRING ? text_printable(lua_tostring(lua, -1)) : NULL;
    lua_settop(lua, LABELS);
    return label;
}

// Where the actions are 1 to n in another order, a list of n labels fits both readings. The person is told so once.
static void note_ambiguous_labels(lua_State *lua, Ints legal) {
    GameInstance *instance = instance_of(lua);
    if (instance->noted_labels || legal.at[0] != 1 || legal.at[legal.count - 1] != legal.count ||
        !labels_run_beside(lua, legal.count))
        return;
    for (int at = 1; at <= legal.count && !instance->noted_labels; at++, lua_settop(lua, LABELS)) {
        lua_geti(lua, LEGAL, at);
        int action = (int)lua_tointeger(lua, -1);
        g_autofree char *label = action != at ? find_label(lua, action, legal.count) : NULL;
        if (!label) continue;
        instance->noted_labels = true;
        table_say(instance->table,
                  "note: %s:%d: the labels could be keyed by action, or in the order of the legal actions; they are "
                  "taken in that order, so %s is action %d, not %d",
                  instance->game->script->path, sandbox_current_line(lua), label, action, at);
    }
}

static void draw_for_person(lua_State *lua, ScriptView *view) {
    GameInstance *instance = instance_of(lua);
    GString *picture = g_string_truncate(instance->picture, 0);
    lua_pushvalue(lua, FIELDS);
    append_data(lua, picture, true);
    g_string_append(picture, picture->len ? "\n" : "");
    append_printable(picture, lua_getfield(lua, FIELDS, "ask") == LUA_TSTRING ? lua_tostring(lua, -1) : "Your action");
    lua_settop(lua, FIELDS);
    lua_getfield(lua, FIELDS, "labels");
    note_ambiguous_labels(lua, view->legal);
    g_ptr_array_set_size(instance->labels, 0);
    for (int at = 0; at < view->legal.count; at++) {
        char *label = find_label(lua, view->legal.at[at], view->legal.count);
        g_ptr_array_add(instance->labels, label);
        g_string_append_printf(picture, "%s%d%s%s", at ? ", " : " (", view->legal.at[at], label ? " " : "",
                               label ? label : "");
    }
    view->picture = g_string_append(picture, "): ")->str;
    view->labels = (const char *const *)instance->labels->pdata;
}

int check_seat(lua_State *lua, int argument) {
    int players = instance_of(lua)->table->plan->players;
    if (!players) luaL_error(lua, "the game needs `players`, as a parameter or a field, before it can ask or show");
    lua_Integer seat = luaL_checkinteger(lua, argument);
    if (seat < 1 || seat > players) luaL_error(lua, "there is no seat %I among %d players", seat, players);
    return (int)seat;
}

static Ints check_legal(lua_State *lua) {
    GArray *numbers = instance_of(lua)->numbers;
    lua_Integer count = push_list(lua, LEGAL, "the legal actions");
    if (count < 1 || count > MOST_ACTIONS) luaL_error(lua, "t:ask needs a list of 1 to %d legal actions", MOST_ACTIONS);
    if (numbers->len < count) g_array_set_size(numbers, (guint)count);
    int *actions = (int *)(void *)numbers->data;
    bool ascending = true;
    for (int at = 0; at < count; at++, lua_pop(lua, 1)) {
        lua_Integer action;
        lua_rawgeti(lua, -1, at + 1);
        if (!sandbox_read_whole(lua, -1, &action) || action != (int)action)
            luaL_error(lua, "an action must be a whole number, not %s", sandbox_describe(lua, -1));
        actions[at] = (int)action;
        ascending = ascending && (at == 0 || actions[at - 1] < actions[at]);
    }
    lua_pop(lua, 1);
    if (!ascending) qsort(actions, (size_t)count, sizeof *actions, compare_ints);
    for (int at = 1; !ascending && at < count; at++)
        if (actions[at] == actions[at - 1]) luaL_error(lua, "the legal actions have %d twice", actions[at]);
    return (Ints){actions, (int)count};
}

// A bot's time is its own.
static void resume_after_bots(lua_State *lua) {
    sandbox_of(lua)->watched_since = sandbox_of(lua)->processor_time = 0;
    check_going(lua);
}

static int ask(lua_State *lua) {
    check_call(lua, 3, "t:ask takes a seat, the legal actions and one table of fields");
    GameInstance *instance = instance_of(lua);
    int seat = check_seat(lua, SEAT);
    if (table_enumerating(instance->table)) table_decline(instance->table, "a game that asks bots is simulated only");
    lua_settop(lua, FIELDS);
    if (lua_isnil(lua, FIELDS)) {
        lua_newtable(lua);
        lua_replace(lua, FIELDS);
    }
    luaL_checktype(lua, FIELDS, LUA_TTABLE);
    ScriptView view = {.legal = check_legal(lua)};
    pack(lua, FIELDS, &instance->packer, PACK_MESSAGE, "the view", 0);
    view.fields = instance->packer.bytes->str;
    if (table_is_person(instance->table, seat)) draw_for_person(lua, &view);
    lua_pushinteger(lua, table_ask(instance->table, seat, &view.base));
    resume_after_bots(lua);
    return 1;
}

static int show(lua_State *lua) {
    check_call(lua, 2, "t:show takes an event and at most one seat");
    GameInstance *instance = instance_of(lua);
    luaL_checktype(lua, 2, LUA_TTABLE);
    int seat = lua_isnoneornil(lua, 3) ? EVERY_SEAT : check_seat(lua, 3);
    pack(lua, 2, &instance->packer, PACK_MESSAGE, "the event", 0);
    if (table_enumerating(instance->table)) return 0;
    table_show(instance->table, seat, &(ScriptEvent){.fields = instance->packer.bytes->str}.base);
    resume_after_bots(lua);

    bool person_sees = false;
    for (int other = 1; other <= instance->table->plan->players && table_narrating(instance->table); other++)
        person_sees = person_sees || ((seat == EVERY_SEAT || seat == other) && table_is_person(instance->table, other));
    if (!person_sees) return 0;
    lua_pushvalue(lua, 2);
    append_data(lua, g_string_truncate(instance->picture, 0), true);
    table_say(instance->table, "You see %s", instance->picture->str);
    return 0;
}

static int say(lua_State *lua) {
    check_receiver(lua);
    luaL_checkany(lua, 2);
    table_say(instance_of(lua)->table, "%s", library_tostring(lua, 2));
    return 0;
}

const luaL_Reg player_methods[] = {{"ask", ask}, {"show", show}, {"say", say}, {NULL, NULL}};
