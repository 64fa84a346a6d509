// Stock Lua's adapter for the calls of `t`; runner/lua/calls/adapter.h has the contract.
#include "runner/lua/sandbox/play/game.h"

#include "runner/lua/calls/calls.h"
#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"

typedef struct {
    const char *name;
    int cost, count;
    Table *table;
    CallState *state;
    lua_State *lua;
    int entries, names; // on the stack: the weights for raw reads, and their names, or 0 where they are a list
    int size;           // of the list
    int64_t item;
} Call;

typedef int Result; // how many values it has pushed

enum { FIRST = 2 }; // argument, on the stack

G_GNUC_PRINTF(2, 3) G_GNUC_NORETURN static void refuse(lua_State *lua, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_string_vprintf(sandbox_of(lua)->scratch, format, values);
    va_end(values);
    luaL_error(lua, "%s", sandbox_of(lua)->scratch->str);
    g_assert_not_reached();
}

#define REFUSE(call, ...) refuse((call)->lua, __VA_ARGS__)

#include "runner/lua/calls/logic.h"

CALL_INLINE Plain plain_at(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? (Plain){PLAIN_INTEGER, .integer = lua_tointeger(lua, index)}
                                         : (Plain){PLAIN_FLOAT, .real = lua_tonumber(lua, index)};
    case LUA_TNIL: return (Plain){PLAIN_NIL};
    case LUA_TBOOLEAN: return (Plain){lua_toboolean(lua, index) ? PLAIN_TRUE : PLAIN_FALSE};
    case LUA_TSTRING: return (Plain){PLAIN_TEXT};
    case LUA_TTABLE: return (Plain){PLAIN_TABLE};
    default: return (Plain){PLAIN_TABLE + 1};
    }
}

CALL_INLINE void spend(Call *call, int64_t instructions) { sandbox_charge(call->lua, (double)instructions); }
CALL_INLINE void refuse_past_pcall(Call *call, const char *format, const char *word) {
    lua_pushfstring(call->lua, format, word);
    sandbox_abort_with_top(call->lua);
}

// --- Arguments and results

CALL_INLINE Plain argument(Call *call, int nth) {
    return nth <= call->count ? plain_at(call->lua, 1 + nth) : (Plain){PLAIN_NIL};
}

CALL_INLINE const char *argument_text(Call *call, int nth, size_t *length) {
    return lua_tolstring(call->lua, 1 + nth, length);
}

CALL_INLINE const char *describe_argument(Call *call, int nth) {
    lua_settop(call->lua, 1 + call->count);
    return sandbox_describe(call->lua, 1 + nth);
}

CALL_INLINE int64_t expect_integer(Call *call, int nth) { return luaL_checkinteger(call->lua, 1 + nth); }
CALL_INLINE void expect_table(Call *call, int nth) { luaL_checktype(call->lua, 1 + nth, LUA_TTABLE); }
CALL_INLINE Result give_nothing(Call *call G_GNUC_UNUSED) { return 0; }

CALL_INLINE Result give_plain(Call *call, Plain value) {
    switch (value.kind) {
    case PLAIN_INTEGER: lua_pushinteger(call->lua, value.integer); break;
    case PLAIN_FLOAT: lua_pushnumber(call->lua, value.real); break;
    default: lua_pushboolean(call->lua, value.kind == PLAIN_TRUE);
    }
    return 1;
}

CALL_INLINE Result give_integers(Call *call, const int *numbers, int count) {
    sandbox_push_ints(call->lua, numbers, count);
    return 1;
}

// The interpreter only follows the solver's way to an error, which gives it a number from the right range.
CALL_INLINE Result give_undecided(Call *call) {
    return give_plain(call, (Plain){PLAIN_FLOAT, .real = (table_below(call->table, INT_MAX) + 0.5) / INT_MAX});
}

// --- Weights

CALL_INLINE int open_weights(Call *call) {
    lua_State *lua = call->lua;
    lua_pushvalue(lua, FIRST);
    freeze_look_through(lua, -1);
    call->entries = lua_gettop(lua);
    lua_Integer count = library_list_length(lua);
    call->names = count < 0 ? call->entries + 1 : 0;
    return (int)(count < 0 ? library_sorted_keys(lua, call->entries) : count);
}

CALL_INLINE Result give_weight_key(Call *call, int at) {
    if (!call->names) return give_integer(call, at + 1);
    lua_rawgeti(call->lua, call->names, at + 1);
    return 1;
}

CALL_INLINE bool get_weight(Call *call, int at, Plain *value) {
    give_weight_key(call, at);
    bool has_key = !call->names || lua_type(call->lua, -1) == LUA_TSTRING;
    lua_rawget(call->lua, call->entries);
    *value = plain_at(call->lua, -1);
    lua_pop(call->lua, 1);
    return has_key;
}

CALL_INLINE void set_weight(Call *call, int at, int64_t value) {
    give_weight_key(call, at);
    lua_pushinteger(call->lua, value);
    lua_settable(call->lua, FIRST);
}

CALL_INLINE const char *describe_weight(Call *call, int at) {
    lua_State *lua = call->lua;
    give_weight_key(call, at);
    lua_rawget(lua, call->entries);
    const char *weight = sandbox_describe(lua, lua_gettop(lua));
    give_weight_key(call, at);
    return lua_pushfstring(lua, call->names ? "the weight of '%s' is %s" : "weight %s is %s", lua_tostring(lua, -1),
                           weight);
}

// --- Lists

CALL_INLINE int open_list(Call *call) {
    lua_State *lua = call->lua;
    if (freeze_is_frozen(lua, FIRST)) return LIST_IS_READ_ONLY;
    lua_pushvalue(lua, FIRST);
    call->size = (int)library_list_length(lua);
    for (int at = 1; at <= call->size; at++, lua_pop(lua, 1))
        if (lua_rawgeti(lua, FIRST, at) == LUA_TNIL) return LIST_IS_NO_LIST;
    return call->size;
}

CALL_INLINE bool are_alike(Call *call, int one, int other) {
    lua_State *lua = call->lua;
    give_entry(call, one);
    give_entry(call, other);
    Plain a = plain_at(lua, -2), b = plain_at(lua, -1);
    bool is_alike = a.kind == b.kind && (a.kind == PLAIN_FLOAT ? a.integer == b.integer : lua_rawequal(lua, -2, -1));
    lua_pop(lua, 2);
    return is_alike;
}

CALL_INLINE void swap_entries(Call *call, int one, int other) {
    give_entry(call, one);
    give_entry(call, other);
    lua_rawseti(call->lua, FIRST, one + 1);
    lua_rawseti(call->lua, FIRST, other + 1);
}

// Entries past the end are nil, and so clear the last places.
CALL_INLINE void remove_entries(Call *call, const int *places, int count) {
    for (int to = count ? places[0] : call->size, passed = 0; to < call->size; to++) {
        while (passed < count && places[passed] == to + passed) passed++;
        give_entry(call, to + passed);
        lua_rawseti(call->lua, FIRST, to + 1);
    }
}

CALL_INLINE Result give_entry(Call *call, int at) {
    lua_rawgeti(call->lua, FIRST, at + 1);
    return 1;
}

CALL_INLINE Result give_entries(Call *call, const int *places, int count) {
    lua_createtable(call->lua, count, 0);
    for (int nth = 0; nth < count; nth++) {
        give_entry(call, places[nth]);
        lua_rawseti(call->lua, -2, nth + 1);
    }
    return 1;
}

CALL_INLINE Result give_list(Call *call) {
    lua_settop(call->lua, FIRST);
    return 1;
}

// --- Metrics and seats

CALL_INLINE int expect_metric(Call *call) {
    lua_State *lua = call->lua;
    lua_settop(lua, 1 + ITEM2_ARGUMENT);
    lua_pushvalue(lua, FIRST);
    if (G_LIKELY(lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNUMBER)) return (int)lua_tointeger(lua, -1);
    if (lua_type(lua, FIRST) != LUA_TSTRING)
        refuse(lua, "t:%s needs a metric's name first, not %s", call->name, sandbox_describe(lua, FIRST));
    const Metric *metrics = instance_of(lua)->game->game.metrics;
    const char **names = call_state_scratch(call->state, (metric_count(metrics) + 1) * sizeof *names);
    int count = 0;
    for (int metric = 0; metrics[metric].name; metric++)
        if (script_has_metric(&instance_of(lua)->game->game, metric)) names[count++] = metrics[metric].name;
    names[count] = NULL;
    char *shown = text_excerpt(lua_tostring(lua, FIRST)), *help = text_suggest(shown, names);
    g_string_printf(sandbox_of(lua)->scratch, "the metric '%s' is not declared in `metrics`; %s", shown, help);
    g_free(shown);
    g_free(help);
    return luaL_error(lua, "%s", sandbox_of(lua)->scratch->str);
}

CALL_INLINE int64_t *cached_item(Call *call, int nth G_GNUC_UNUSED) {
    call->item = NO_ITEM;
    return &call->item;
}

// Finding the line is slow, so it is done only where the total has strayed, which it may yet make good.
CALL_INLINE void note_added(Call *call, Key key) {
    if (table_strays(call->table, key)) instance_of(call->lua)->add_lines[key.series] = sandbox_current_line(call->lua);
}

CALL_INLINE Result ask(Call *call, int seat) { return script_ask(call->lua, seat); }
CALL_INLINE Result show(Call *call, int seat) { return script_show(call->lua, seat); }
CALL_INLINE Result call_say(Call *call) { return script_say(call->lua); }

// --- The methods

void check_going(lua_State *lua) {
    if (!table_going(instance_of(lua)->table)) sandbox_abort(lua, "the game was stopped");
}

CALL_INLINE Call begin(lua_State *lua, const char *name, int most, int cost, const char *usage) {
    Call call = {name, cost, lua_gettop(lua) - 1, instance_of(lua)->table, &instance_of(lua)->calls, lua};
    if (lua_type(lua, 1) != LUA_TUSERDATA) refuse(lua, "call t's methods with a colon, as in t:roll(6)");
    if (call.count > most) refuse(lua, "%s", usage);
    return call;
}

#define METHOD(name, role, results, most, cost, usage)                                                                 \
    static int method_##name(lua_State *lua) {                                                                         \
        Call call = begin(lua, #name, most, cost, usage);                                                              \
        Result pushed = call_##name(&call);                                                                            \
        if ((role) >= ROLE_DRAWS) check_going(lua);                                                                    \
        return pushed;                                                                                                 \
    }
CALLS(METHOD)

#define METHOD_ROW(name, ...) {#name, method_##name},
const luaL_Reg handle_methods[] = {CALLS(METHOD_ROW){NULL, NULL}};
