// An object is first copied empty, so that others can refer to it, and is filled when its turn in a queue comes. Keys
// are taken in the order of `pairs`, so the image is the same in every runtime of a point.
#include "runner/lua/sandbox/image/import.h"

#include "runner/lua/runtime/machine.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"
#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/play/game.h"

static RtValue remember(Import *import, const void *address, RtValue copy) {
    g_hash_table_insert(import->copies, (gpointer)address, g_memdup2(&copy, sizeof copy));
    if (copy.tag != TAG_BUILTIN) g_array_append_val(host_of(import->rt)->image, copy);
    return copy;
}

static RtValue unknown_function(Import *import, const char *name) {
    const RtHost *host = host_of(import->rt);
    const char *reason = arena_format(host->owned, "it calls %s, which only Lua's interpreter has", name);
    return rt_value(TAG_BUILTIN, BUILTIN_COUNT + g_array_append_val(host->unknown_functions, reason)->len - 1);
}

// The globals are new, so each view reads through to all of its library.
static void learn_library(Import *import, int globals, RtHome home) {
    lua_State *lua = import->lua;
    lua_getfield(lua, globals, rt_home_names[home]);
    luaL_getmetafield(lua, -1, "__index");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!lua_iscfunction(lua, -1)) continue;
        int builtin = rt_find_builtin(home, lua_tostring(lua, -2));
        // Some functions have two names, as math.atan has.
        if (builtin == NO_BUILTIN && g_hash_table_contains(import->copies, lua_topointer(lua, -1))) continue;
        g_autofree char *name =
            builtin == NO_BUILTIN ? g_strconcat(rt_home_names[home], ".", lua_tostring(lua, -2), NULL) : NULL;
        remember(import, lua_topointer(lua, -1),
                 name ? unknown_function(import, name) : rt_value(TAG_BUILTIN, (uint64_t)builtin));
    }
    lua_pop(lua, 2);
}

void import_begin(Import *import, lua_State *lua) {
    import->lua = lua;
    import->copies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    import->first_number = import->rt->objects;
    import->rt->side = import->unit->side;
    // The copying is not the script's to pay for.
    sandbox_of(lua)->heap.limit = SIZE_MAX;
    sandbox_of(lua)->limits.instructions = import->rt->fuel = INT64_MAX / 2;
    sandbox_renew_budget(lua);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    library_push_globals(lua);
    for (RtHome home = HOME_GLOBALS; home < HOME_HANDLE; home++) learn_library(import, lua_gettop(lua), home);
    lua_newtable(lua);
    import->queue = lua_gettop(lua);
}

void import_end(Import *import) {
    uint64_t objects = import->first_number + sandbox_of(import->lua)->heap.objects;
    if (objects > INT32_MAX / 2) luaL_error(import->lua, "it makes too many tables as it loads");
    import->rt->objects = MAX(import->rt->objects, (uint32_t)objects);
    import->rt->side = SIDE_GAME;
}

static RtAccess access_for(const Import *import, bool is_frozen) {
    return (RtAccess){is_frozen ? SIDE_NONE : SIDE_UNTOUCHED, (uint8_t)import->unit->side, 0};
}

// Counts the entries of the table at the top, so that its copy can be made in one piece.
static RtValue empty_table(Import *import, bool is_frozen) {
    enum { FIRST_CAPACITY = 4, BOARD = 512, FEW_OBJECTS = 100 };
    lua_State *lua = import->lua;
    g_autoptr(GArray) names = g_array_new(false, false, sizeof(uint32_t));
    lua_Integer entries = 0, capacity = 0, listed = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) entries++;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        lua_Integer position = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        bool is_listed = position > 0 && position <= MAX(SHORT_ARRAY, SPARSEST_ARRAY * entries);
        listed += is_listed;
        if (is_listed) capacity = MAX(capacity, position);
        if (lua_type(lua, -2) != LUA_TSTRING) continue;
        uint32_t name = (uint32_t)rt_intern(import->rt, lua_tostring(lua, -2), lua_rawlen(lua, -2)).bits;
        g_array_append_val(names, name);
    }
    // An empty table that may change is likely to be filled in every game.
    if (!is_frozen && entries == 0 && host_of(import->rt)->image->len < FEW_OBJECTS)
        capacity = import->unit->side == SIDE_BOT ? BOARD : FIRST_CAPACITY;
    return rt_object(TAG_TABLE, rt_table_for_names(import->rt, (uint32_t)capacity, (uint32_t)(entries - listed),
                                                   (const uint32_t *)(void *)names->data, names->len));
}

static RtValue empty_closure(Import *import) {
    GBytes *dump = sandbox_dump(import->lua, false);
    const Function *function = unit_find_function(import->unit, dump);
    g_bytes_unref(dump);
    if (!function) return unknown_function(import, "a function that was not found in its files");
    return rt_object(TAG_CLOSURE, rt_new_closure(import->rt, machine_enter, function->index,
                                                 (uint32_t)function->upvalue_count, import->rt->side));
}

static RtValue copy_object(Import *import, int index) {
    lua_State *lua = import->lua;
    const RtValue *known = g_hash_table_lookup(import->copies, lua_topointer(lua, index));
    if (known) return *known;
    if (lua_iscfunction(lua, index))
        return remember(import, lua_topointer(lua, index),
                        unknown_function(import, "an iterator that it made as it loaded"));
    lua_pushvalue(lua, index);
    if (lua_istable(lua, index)) library_look_through(lua, lua_gettop(lua));
    RtValue copy = lua_istable(lua, index) ? empty_table(import, freeze_is_frozen(lua, index)) : empty_closure(import);
    lua_pop(lua, 1);
    uint32_t number = import->first_number + (uint32_t)sandbox_object_number(lua, index);
    if (copy.tag == TAG_BUILTIN) return remember(import, lua_topointer(lua, index), copy);
    *(copy.tag == TAG_TABLE ? &rt_as_table(copy)->number : &rt_as_closure(copy)->number) = number;
    *rt_access_of(copy) = access_for(import, copy.tag == TAG_CLOSURE || freeze_is_frozen(lua, index));
    lua_pushvalue(lua, index);
    lua_rawseti(lua, import->queue, (lua_Integer)lua_rawlen(lua, import->queue) + 1);
    return remember(import, lua_topointer(lua, index), copy);
}

// An object is only queued.
static RtValue copy_value(Import *import, int index) {
    lua_State *lua = import->lua;
    switch (lua_type(lua, index)) {
    case LUA_TNIL: return rt_nil();
    case LUA_TBOOLEAN: return rt_boolean(lua_toboolean(lua, index));
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? rt_integer(lua_tointeger(lua, index)) : rt_float(lua_tonumber(lua, index));
    case LUA_TSTRING: return rt_intern(import->rt, lua_tostring(lua, index), lua_rawlen(lua, index));
    case LUA_TTABLE:
    case LUA_TFUNCTION: return copy_object(import, lua_absindex(lua, index));
    default: return RT_HANDLE;
    }
}

static RtTable *copy_metatable(Import *import, int table, int entries) {
    lua_State *lua = import->lua;
    bool has_own = !pack_guards_length(lua, table) && freeze_push_metatable(lua, table);
    if (!params_are_guarded(lua, entries)) return has_own ? rt_as_table(copy_value(import, -1)) : NULL;
    if (has_own) luaL_error(lua, "it gives its parameters a metatable");
    RtTable *guard = rt_table_with_room(import->rt, 0, 1);
    rt_raw_set(import->rt, guard, rt_text(TEXT_INDEX), rt_value(TAG_BUILTIN, BUILTIN_hidden_guard_params));
    return guard;
}

static void fill_table(Import *import, int table, RtTable *copy) {
    lua_State *lua = import->lua;
    lua_pushvalue(lua, table);
    int entries = lua_gettop(lua), keys = entries + 1;
    library_look_through(lua, entries);
    for (lua_Integer at = 1, count = library_sorted_keys(lua, entries); at <= count; at++, lua_settop(lua, keys)) {
        lua_rawgeti(lua, keys, at);
        RtValue key = copy_value(import, -1);
        lua_rawget(lua, entries);
        rt_raw_set(import->rt, copy, key, copy_value(import, -1));
    }
    copy->meta = copy_metatable(import, table, entries);
}

static RtValue copy_box(Import *import, int closure, int nth, RtValue value) {
    const void *address = lua_upvalueid(import->lua, closure, nth);
    const RtValue *known = g_hash_table_lookup(import->copies, address);
    if (known) return *known;
    RtBox *box = rt_allocate(import->rt, sizeof *box);
    *box = (RtBox){value.bits, (uint32_t)value.tag, access_for(import, freeze_watches(import->lua, address))};
    return remember(import, address, rt_object(TAG_BOX, box));
}

static void fill_closure(Import *import, int closure, RtClosure *copy) {
    const Function *function = program_function(host_of(import->rt)->program, copy->function);
    for (int at = 0; at < function->upvalue_count; at++, lua_settop(import->lua, closure)) {
        lua_getupvalue(import->lua, closure, at + 1);
        RtValue value = copy_value(import, -1);
        copy->upvalues[at] = function->upvalues[at].boxed ? copy_box(import, closure, at + 1, value) : value;
    }
}

RtValue import_value(Import *import, int index) {
    lua_State *lua = import->lua;
    int top = lua_gettop(lua);
    lua_Integer done = (lua_Integer)lua_rawlen(lua, import->queue);
    RtValue result = copy_value(import, index);
    for (; lua_rawgeti(lua, import->queue, ++done) != LUA_TNIL; lua_settop(lua, top)) {
        RtValue copy = copy_object(import, top + 1);
        if (copy.tag == TAG_TABLE)
            fill_table(import, top + 1, rt_as_table(copy));
        else
            fill_closure(import, top + 1, rt_as_closure(copy));
    }
    lua_settop(lua, top);
    return result;
}
