// Packs Lua's values into the bytes of runner/base/packed.h, and back.
//
// The bytes lose a table's history, on which # depends where the numbered entries have a gap. So that is an error.
#include "runner/lua/sandbox/core/pack.h"

#include "runner/base/limits.h"
#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"

#include <stdlib.h>

enum { TABLE_SLOTS = 8 }; // of the stack, to pack one entry or to refuse it

static const char LENGTH_GUARD; // in the registry: a metatable that scripts do not see

typedef struct Trail {
    const struct Trail *outer;
    Scalar key;
    const void *table;
    int depth;
} Trail;

typedef struct {
    lua_State *lua;
    Packer *packer;
    PackKind kind;
    const char *name;
    int line;
} Packing;

void packer_init(Packer *packer) {
    *packer = (Packer){g_string_new(NULL), g_array_new(false, false, sizeof(Scalar)), g_hash_table_new(NULL, NULL)};
}

void packer_clear(Packer *packer) {
    g_string_free(packer->bytes, true);
    g_array_unref(packer->keys);
    g_hash_table_unref(packer->tables);
}

static const char *push_trail(const Packing *packing, const Trail *trail) {
    if (!trail) return lua_pushstring(packing->lua, packing->name);
    const char *outer = push_trail(packing, trail->outer);
    if (trail->key.tag == PACKED_TEXT)
        lua_pushfstring(packing->lua, "%s.%s", outer, trail->key.text);
    else if (trail->key.tag == PACKED_INTEGER)
        lua_pushfstring(packing->lua, "%s[%I]", outer, trail->key.integer);
    else
        lua_pushfstring(packing->lua, "%s[...]", outer);
    lua_remove(packing->lua, -2);
    return lua_tostring(packing->lua, -1);
}

static void refuse(const Packing *packing, const Trail *trail, const char *fault) {
    sandbox_fail_at(packing->lua, packing->line,
                    "%s %s; %s must be plain data: numbers, text, booleans, and tables of those",
                    push_trail(packing, trail), fault, packing->name);
}

// Pushes the metatable of the object at the top, which must be a constant.
static void push_class(const Packing *packing, const Trail *trail) {
    lua_State *lua = packing->lua;
    freeze_push_metatable(lua, -1);
    if (!freeze_is_frozen(lua, -1))
        sandbox_fail_at(lua, packing->line,
                        "%s has a metatable that was made during the game; make its class once, at the top of the file",
                        push_trail(packing, trail));
}

bool pack_read_scalar(lua_State *lua, int index, Scalar *scalar) {
    switch (lua_type(lua, index)) {
    case LUA_TNIL: *scalar = (Scalar){PACKED_NIL}; return true;
    case LUA_TBOOLEAN: *scalar = (Scalar){lua_toboolean(lua, index) ? PACKED_YES : PACKED_NO}; return true;
    case LUA_TSTRING:
        scalar->tag = PACKED_TEXT;
        scalar->text = lua_tolstring(lua, index, &scalar->length);
        return true;
    case LUA_TNUMBER:
        *scalar = lua_isinteger(lua, index) ? (Scalar){PACKED_INTEGER, .integer = lua_tointeger(lua, index)}
                                            : (Scalar){PACKED_REAL, .real = lua_tonumber(lua, index)};
        return true;
    default: return false;
    }
}

void pack_push_scalar(lua_State *lua, const Scalar *scalar) {
    if (scalar->tag == PACKED_TEXT)
        lua_pushlstring(lua, scalar->text, scalar->length);
    else if (scalar->tag == PACKED_INTEGER)
        lua_pushinteger(lua, scalar->integer);
    else if (scalar->tag == PACKED_REAL)
        lua_pushnumber(lua, scalar->real);
    else if (scalar->tag == PACKED_NIL)
        lua_pushnil(lua);
    else
        lua_pushboolean(lua, scalar->tag == PACKED_YES);
}

static void pack_value(const Packing *packing, const Trail *trail);

// Adds the keys of the table at the top to the packer's, sorted, and returns how many of the first are 1, 2, 3, ...
// Those that are text stay on the stack, which alone keeps their pointers good.
static guint gather_keys(const Packing *packing, const Trail *trail) {
    lua_State *lua = packing->lua;
    GArray *keys = packing->packer->keys;
    guint first = keys->len, listed = 0;
    bool sorted = true;
    int table = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        Scalar key = {0};
        if (!pack_read_scalar(lua, -2, &key)) refuse(packing, trail, "has a table or a function as a key");
        sorted =
            sorted && (keys->len == first || scalar_compare(&g_array_index(keys, Scalar, keys->len - 1), &key) < 0);
        g_array_append_val(keys, key);
        lua_pop(lua, 1);
        if (key.tag != PACKED_TEXT) continue;
        lua_pushvalue(lua, -1);
        luaL_checkstack(lua, TABLE_SLOTS, "a table has too many names");
    }
    if (keys->len == first) return 0;
    Scalar *own = &g_array_index(keys, Scalar, first);
    if (!sorted) qsort(own, keys->len - first, sizeof *own, scalar_compare);
    while (first + listed < keys->len && own[listed].tag == PACKED_INTEGER && own[listed].integer == listed + 1)
        listed++;
    return listed;
}

static void pack_table(const Packing *packing, const Trail *trail) {
    lua_State *lua = packing->lua;
    Packer *packer = packing->packer;
    Trail inner = {trail, .table = lua_topointer(lua, -1), .depth = trail ? trail->depth + 1 : 1};
    for (const Trail *outer = trail; outer; outer = outer->outer)
        if (outer->table == inner.table) refuse(packing, trail, "makes a cycle");
    if (inner.depth > MAX_DEPTH) refuse(packing, trail, "is nested too deeply");
    if (packer->bytes->len > (size_t)sandbox_of(lua)->limits.memory << 20) refuse(packing, NULL, "is too large");
    luaL_checkstack(lua, TABLE_SLOTS, NULL);

    int table = lua_gettop(lua);
    guint first = packer->keys->len, listed = gather_keys(packing, trail), count = packer->keys->len - first;
    packed_put_table(packer->bytes, listed, count - listed);
    for (guint at = 0; at < count; at++) {
        inner.key = g_array_index(packer->keys, Scalar, first + at);
        if (at >= listed) packed_put_scalar(packer->bytes, &inner.key);
        pack_push_scalar(lua, &inner.key);
        lua_rawget(lua, table);
        pack_value(packing, &inner);
    }
    packer->keys->len = first;
    lua_settop(lua, table);
}

static bool has_metatable(lua_State *lua, int index, bool is_guard) {
    if (!lua_getmetatable(lua, index)) return false;
    registry_get(lua, &LENGTH_GUARD);
    bool fits = lua_rawequal(lua, -1, -2) == is_guard;
    lua_pop(lua, 2);
    return fits;
}

bool pack_guards_length(lua_State *lua, int index) { return has_metatable(lua, index, true); }
bool pack_has_metatable(lua_State *lua, int index) { return has_metatable(lua, index, false); }

// The table at the top is no constant.
static void pack_own_table(const Packing *packing, const Trail *trail) {
    lua_State *lua = packing->lua;
    Packer *packer = packing->packer;
    if (packing->kind == PACK_STATE) {
        gpointer table = (gpointer)lua_topointer(lua, -1);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(packer->tables, table));
        if (number) {
            packed_put_tag(packer->bytes, PACKED_AGAIN);
            packed_put_integer(packer->bytes, number);
            return;
        }
        g_hash_table_insert(packer->tables, table, GUINT_TO_POINTER(g_hash_table_size(packer->tables) + 1));
    }
    if (packing->kind == PACK_STATE && pack_has_metatable(lua, -1)) {
        push_class(packing, trail);
        packed_put_tag(packer->bytes, PACKED_OBJECT);
        packed_put_integer(packer->bytes, freeze_number(lua, -1));
        lua_pop(lua, 1);
    }
    pack_table(packing, trail);
}

// Takes the value at the top.
static void pack_value(const Packing *packing, const Trail *trail) {
    lua_State *lua = packing->lua;
    Scalar scalar;
    if (pack_read_scalar(lua, -1, &scalar)) {
        packed_put_scalar(packing->packer->bytes, &scalar);
    } else if (!lua_istable(lua, -1)) {
        refuse(packing, trail, lua_isfunction(lua, -1) ? "is a function (keep its name there)" : "is t itself");
    } else if (!freeze_is_frozen(lua, -1)) {
        pack_own_table(packing, trail);
    } else if (packing->kind == PACK_MESSAGE) {
        freeze_look_through(lua, -1);
        pack_table(packing, trail);
    } else {
        packed_put_tag(packing->packer->bytes, PACKED_FROZEN);
        packed_put_integer(packing->packer->bytes, freeze_number(lua, -1));
    }
    lua_pop(lua, 1);
}

void pack(lua_State *lua, int index, Packer *packer, PackKind kind, const char *name, int line) {
    Packing packing = {lua, packer, kind, name, line};
    packer->bytes->len = packer->keys->len = 0;
    if (kind == PACK_STATE) g_hash_table_remove_all(packer->tables);
    lua_pushvalue(lua, index);
    pack_value(&packing, NULL);
}

static int length_without_gaps(lua_State *lua) {
    lua_Integer count = 0, highest = 0;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        count += key > 0;
        highest = MAX(highest, key);
    }
    if (count != highest)
        sandbox_abort(lua, "this table has a gap in its numbered entries, so Lua does not define its length; take "
                           "entries out with table.remove, or count them");
    lua_pushinteger(lua, count);
    return 1;
}

void pack_open(lua_State *lua) {
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, length_without_gaps);
    lua_setfield(lua, -2, "__len");
    registry_set(lua, &LENGTH_GUARD);
}

typedef struct {
    lua_State *lua;
    const uint8_t *at;
    int tables; // on the stack: a list of those of a state so far. 0 for a message.
} Unpacking;

static void unpack_value(Unpacking *unpacking);

static void unpack_table(Unpacking *unpacking) {
    lua_State *lua = unpacking->lua;
    int listed = (int)packed_take_integer(&unpacking->at), keyed = (int)packed_take_integer(&unpacking->at);
    luaL_checkstack(lua, TABLE_SLOTS, NULL);
    lua_createtable(lua, listed, keyed);
    if (unpacking->tables) {
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, unpacking->tables, (lua_Integer)lua_rawlen(lua, unpacking->tables) + 1);
    }
    for (int nth = 1; nth <= listed; nth++) {
        unpack_value(unpacking);
        lua_rawseti(lua, -2, nth);
    }
    bool gaps = false;
    for (int nth = 0; nth < keyed; nth++) {
        unpack_value(unpacking);
        gaps = gaps || (lua_isinteger(lua, -1) && lua_tointeger(lua, -1) > 0);
        unpack_value(unpacking);
        lua_rawset(lua, -3);
    }
    if (!gaps) return;
    registry_get(lua, &LENGTH_GUARD);
    lua_setmetatable(lua, -2);
}

static void unpack_object(Unpacking *unpacking) {
    lua_Integer class = packed_take_integer(&unpacking->at);
    unpack_value(unpacking);
    freeze_push_numbered(unpacking->lua, class);
    freeze_look_through(unpacking->lua, -1);
    library_check_metatable(unpacking->lua, lua_gettop(unpacking->lua));
    lua_setmetatable(unpacking->lua, -2);
}

static void unpack_value(Unpacking *unpacking) {
    lua_State *lua = unpacking->lua;
    if (*unpacking->at < PACKED_TABLE) {
        pack_push_scalar(lua, (Scalar[]){packed_take_scalar(&unpacking->at)});
        return;
    }
    switch (*unpacking->at++) {
    case PACKED_FROZEN: freeze_push_numbered(lua, packed_take_integer(&unpacking->at)); break;
    case PACKED_AGAIN: lua_rawgeti(lua, unpacking->tables, packed_take_integer(&unpacking->at)); break;
    case PACKED_OBJECT: unpack_object(unpacking); break;
    default: unpack_table(unpacking);
    }
}

void unpack(lua_State *lua, const void *bytes) { unpack_value(&(Unpacking){lua, bytes}); }

void unpack_state(lua_State *lua, const void *bytes) {
    lua_newtable(lua);
    unpack_value(&(Unpacking){lua, bytes, lua_gettop(lua)});
    lua_remove(lua, -2);
}
