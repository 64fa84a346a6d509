// t:ask, t:show and t:say.
#include "runner/lua/sandbox/play/game.h"

#include "runner/base/items.h"
#include "runner/base/order.h"
#include "runner/base/readable.h"
#include "runner/lua/calls/bans.h"
#include "runner/lua/sandbox/core/contents.h"
#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/table/offers.h"

#include <stdlib.h>

static int list_legal(const View *view, int *actions) {
    Ints legal = ((const ScriptView *)view)->legal;
    memcpy(actions, legal.at, legal.count * sizeof *actions);
    return legal.count;
}

const Ask script_asks[] = {
    {"any", "The game names each decision, and chooses the other fields of the view", NULL, list_legal}, {0}};

void script_push_view(lua_State *lua, const ScriptView *view) {
    unpack(lua, view->fields);
    lua_createtable(lua, view->legal.count, 0);
    for (int at = 0; at < view->legal.count; at++) {
        if (view->kind == ACTIONS_ARE_TEXT)
            lua_pushstring(lua, view->names[at]);
        else
            lua_pushinteger(lua, view->legal.at[at]);
        lua_rawseti(lua, -2, at + 1);
    }
    lua_setfield(lua, -2, "legal");
}

// The action is at the top.
static int refuse_action(lua_State *lua, int at, ActionKind kind) {
    if (at > 0 && lua_type(lua, -1) == (kind == ACTIONS_ARE_TEXT ? LUA_TNUMBER : LUA_TSTRING))
        return luaL_error(lua, "the legal actions mix numbers and text; make them all one or the other");
    return luaL_error(lua, "an action must be a whole number or text, not %s", sandbox_describe(lua, -1));
}

// From the list at the top.
static void read_numbers(lua_State *lua, int *actions, int count) {
    bool ascending = true;
    for (int at = 0; at < count; at++, lua_pop(lua, 1)) {
        lua_Integer action;
        lua_rawgeti(lua, -1, at + 1);
        if (!sandbox_read_whole(lua, -1, &action) || action != (int)action) refuse_action(lua, at, ACTIONS_ARE_NUMBERS);
        actions[at] = (int)action;
        ascending = ascending && (at == 0 || actions[at - 1] < actions[at]);
    }
    if (!ascending) qsort(actions, (size_t)count, sizeof *actions, compare_ints);
    for (int at = 1; !ascending && at < count; at++)
        if (actions[at] == actions[at - 1]) luaL_error(lua, "the legal actions have %d twice", actions[at]);
}

// From the list at the top, which keeps the text alive while the bot chooses.
static const char *const *read_names(lua_State *lua, int count) {
    GPtrArray *room = instance_of(lua)->action_names;
    if ((int)room->len <= 2 * count) g_ptr_array_set_size(room, 2 * count + 1);
    const char **names = (const char **)room->pdata, **sorted = names + count + 1;
    for (int at = 0; at < count; at++, lua_pop(lua, 1)) {
        if (lua_rawgeti(lua, -1, at + 1) != LUA_TSTRING) refuse_action(lua, at, ACTIONS_ARE_TEXT);
        size_t length;
        names[at] = sorted[at] = lua_tolstring(lua, -1, &length);
        if (length == 0 || length > LONGEST_NAME || !g_utf8_validate_len(names[at], length, NULL))
            luaL_error(lua, "action %d is no name; a name is 1 to %d bytes of UTF-8 text", at + 1, LONGEST_NAME);
    }
    names[count] = NULL;
    qsort((void *)sorted, (size_t)count, sizeof *sorted, compare_texts);
    for (int at = 1; at < count; at++)
        if (strcmp(sorted[at], sorted[at - 1]) == 0) luaL_error(lua, "the legal actions have '%s' twice", sorted[at]);
    return names;
}

enum { LEGAL = ASK_LEGAL, FIELDS };

// A view that has only its actions yet.
static ScriptView check_legal(lua_State *lua) {
    if (!lua_istable(lua, LEGAL))
        luaL_error(lua, "the legal actions must be a list, not %s", sandbox_describe(lua, LEGAL));
    lua_pushvalue(lua, LEGAL);
    freeze_look_through(lua, -1);
    lua_Integer count = library_list_length(lua);
    if (count < 0) luaL_error(lua, "the legal actions must be a list, such as {3, 0, 2}, with no names or gaps");
    if (count < 1 || count > MOST_ACTIONS) luaL_error(lua, "t:ask needs a list of 1 to %d legal actions", MOST_ACTIONS);
    int *actions = call_state_scratch(&instance_of(lua)->calls, count * sizeof *actions);
    ScriptView view = {.legal = {actions, (int)count}};
    view.kind = lua_rawgeti(lua, -1, 1) == LUA_TSTRING ? ACTIONS_ARE_TEXT : ACTIONS_ARE_NUMBERS;
    lua_pop(lua, 1);
    if (view.kind == ACTIONS_ARE_TEXT) {
        view.names = read_names(lua, (int)count);
        for (int at = 0; at < count; at++) actions[at] = at + 1;
    } else {
        read_numbers(lua, actions, (int)count);
    }
    lua_replace(lua, LEGAL);
    return view;
}

// Replaces the legal actions with those that the bans leave, if there are any.
static void apply_bans(lua_State *lua, ScriptView *view, const Value *bans) {
    Scalar ask = script_view_ask(view);
    int left = 0;
    lua_createtable(lua, view->legal.count, 0);
    for (int at = 0; at < view->legal.count; at++) {
        Scalar action = script_view_action(view, at);
        if (bans_cover(bans, &ask, &action)) continue;
        if (view->kind == ACTIONS_ARE_TEXT)
            lua_rawgeti(lua, LEGAL, at + 1);
        else
            lua_pushinteger(lua, action.integer);
        lua_rawseti(lua, -2, ++left);
    }
    if (left) lua_copy(lua, -1, LEGAL);
    lua_pop(lua, 1);
    ScriptView rest = check_legal(lua);
    view->legal = rest.legal;
    view->names = rest.names;
}

// Whether a person sits at this seat, or at any for EVERY_SEAT.
static bool has_person(const Table *table, int seat) {
    for (int other = 1; other <= table->plan->players; other++)
        if ((seat == EVERY_SEAT || seat == other) && table_is_person(table, other)) return true;
    return false;
}

// The watchdog must not count the time that the bots took against the game.
static void resume_after_bots(lua_State *lua) {
    sandbox_of(lua)->watched_since = sandbox_of(lua)->processor_time = 0;
    check_going(lua);
}

static bool bots_take_part(const Table *table) { return !table_enumerating(table) || table->source->plays_whole_games; }

// Counts all the view's actions as offered; or, given one, that as taken.
static void count_choice(lua_State *lua, const ScriptView *view, const int *chosen) {
    Table *table = instance_of(lua)->table;
    int top = lua_gettop(lua);
    int64_t ask = NO_ITEM;
    lua_pushvalue(lua, FIELDS);
    freeze_look_through(lua, -1);
    lua_pushliteral(lua, "ask");
    bool is_named =
        lua_rawget(lua, -2) != LUA_TSTRING || offers_name_ask(lua_tostring(lua, -1), lua_rawlen(lua, -1), &ask);
    lua_settop(lua, top);
    for (int at = 0; at < view->legal.count && is_named; at++) {
        int64_t action = view->legal.at[at];
        if (chosen && action != *chosen) continue;
        if (view->kind == ACTIONS_ARE_TEXT) is_named = !item_of_name(view->names[at], strlen(view->names[at]), &action);
        offers_count(table->offers, ask, action, !chosen, chosen != NULL);
    }
    if (!is_named)
        sandbox_abort(lua, "`choices` has met more than the limit of 1,000,000 names of actions and decisions");
}

int script_ask(lua_State *lua, int seat) {
    GameInstance *instance = instance_of(lua);
    if (!bots_take_part(instance->table))
        table_decline(instance->table, "the interpreter cannot solve a game that asks bots");
    lua_settop(lua, FIELDS);
    if (lua_isnil(lua, FIELDS)) {
        lua_newtable(lua);
        lua_replace(lua, FIELDS);
    }
    luaL_checktype(lua, FIELDS, LUA_TTABLE);
    ScriptView view = check_legal(lua);
    pack(lua, FIELDS, &instance->packer, PACK_MESSAGE, "the view", 0);
    view.fields = instance->packer.bytes->str;
    view.size = instance->packer.bytes->len;
    const Value *bans = plan_bans(instance->table->plan, seat);
    if (instance->table->offers) count_choice(lua, &view, NULL);
    if (bans) apply_bans(lua, &view, bans);
    if (table_is_person(instance->table, seat)) screen_prepare_view(lua, &view, seat);
    int action = table_ask(instance->table, seat, &view.base);
    if (table_notes_choices(instance->table))
        table_note_choice(instance->table, seat, &view.base, script_view_place(&view, action));
    resume_after_bots(lua);
    if (instance->table->offers) count_choice(lua, &view, &action);
    if (view.kind == ACTIONS_ARE_NUMBERS) {
        lua_pushinteger(lua, action);
        return 1;
    }
    lua_rawgeti(lua, LEGAL, action);
    // A choice may be secret, so a person at the table learns it only if the game says so, or is open.
    bool is_open = instance->table->plan->game->aim.is_open;
    if (table_narrating(instance->table) && !has_person(instance->table, is_open ? seat : EVERY_SEAT))
        table_narrate(instance->table, "Seat %d chooses %s.", seat, lua_tostring(lua, -1));
    return 1;
}

int script_show(lua_State *lua, int seat) {
    GameInstance *instance = instance_of(lua);
    pack(lua, 2, &instance->packer, PACK_MESSAGE, "the event", 0);
    if (!bots_take_part(instance->table)) return 0;
    ScriptEvent event = {.fields = instance->packer.bytes->str, instance->packer.bytes->len};
    if (instance->table->onlooker) instance->table->onlooker->see(instance->table->onlooker, seat, &event.base);
    table_show(instance->table, seat, &event.base);
    resume_after_bots(lua);

    if (!table_narrating(instance->table) || !has_person(instance->table, seat)) return 0;
    g_autoptr(Arena) arena = arena_new();
    const char *line = readable_line(arena, readable_unpack(arena, event.fields));
    table_confide(instance->table, seat, arena_format(arena, "You see %s", line));
    return 0;
}

int script_say(lua_State *lua) {
    luaL_checkany(lua, 2);
    Table *table = instance_of(lua)->table;
    if (!table_narrating(table)) return 0;
    lua_Integer seat;
    bool to_one = sandbox_read_whole(lua, 3, &seat) && seat >= 1 && seat <= table->plan->players;
    const char *line = contents_are_shown(lua, 2) ? contents_push(lua, 2) : library_tostring(lua, 2);
    if (!to_one || table_is_person(table, (int)seat))
        table_confide(table, to_one ? (int)seat : EVERY_SEAT, line);
    else if (!has_person(table, EVERY_SEAT))
        table_narrate(table, "To seat %d: %s", (int)seat, line);
    return 0;
}
