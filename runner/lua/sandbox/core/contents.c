#include "runner/lua/sandbox/core/contents.h"

#include "runner/lua/sandbox/core/freeze.h"
#include "runner/lua/sandbox/core/library.h"

#include <string.h>

enum { DEEPEST = 8, MOST_ENTRIES = 100, LONGEST_TEXT = 200, MOST_BYTES = 4000 };

typedef struct {
    lua_State *lua;
    GString *out;
    const void *open[DEEPEST]; // the tables that the value at hand lies in
    int depth;
    bool abridges_constants;
} Writer;

static void write_value(Writer *writer, int index);

static void write_text(GString *out, const char *text, size_t length) {
    g_string_append_c(out, '"');
    for (size_t at = 0; at < MIN(length, LONGEST_TEXT); at++) {
        if (text[at] == '"' || text[at] == '\\') g_string_append_c(out, '\\');
        if (g_ascii_iscntrl(text[at]))
            g_string_append_printf(out, text[at] == '\n' ? "\\n" : "\\%03d", text[at]);
        else
            g_string_append_c(out, text[at]);
    }
    g_string_append(out, length > LONGEST_TEXT ? "...\"" : "\"");
}

static bool is_identifier(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TSTRING) return false;
    size_t length;
    const char *text = lua_tolstring(lua, index, &length);
    return length > 0 && length <= LONGEST_TEXT && !g_ascii_isdigit(*text) &&
           strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_") == length;
}

static void write_key(Writer *writer, int key) {
    if (is_identifier(writer->lua, key)) {
        g_string_append(writer->out, lua_tostring(writer->lua, key));
    } else {
        g_string_append_c(writer->out, '[');
        write_value(writer, key);
        g_string_append_c(writer->out, ']');
    }
    g_string_append(writer->out, " = ");
}

static void write_entries(Writer *writer, int index) {
    lua_State *lua = writer->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_pushvalue(lua, index);
    int table = lua_gettop(lua), keys = table + 1, key = table + 2;
    library_look_through(lua, table);
    lua_Integer count = library_sorted_keys(lua, table), at = 1, listed = 0;
    for (; at <= MIN(count, MOST_ENTRIES) && writer->out->len < MOST_BYTES; at++, lua_settop(lua, keys)) {
        g_string_append(writer->out, at > 1 ? ", " : "");
        lua_rawgeti(lua, keys, at);
        if (lua_isinteger(lua, key) && lua_tointeger(lua, key) == listed + 1)
            listed++;
        else
            write_key(writer, key);
        lua_rawget(lua, table);
        write_value(writer, key);
    }
    if (at <= count) g_string_append_printf(writer->out, "%s... %lld more", at > 1 ? ", " : "", count - at + 1);
    lua_settop(lua, table - 1);
}

// A constant that has a name, such as a card, is the same in every state.
static bool write_abridged(Writer *writer, int index) {
    lua_State *lua = writer->lua;
    if (!writer->abridges_constants || !freeze_is_frozen(lua, index)) return false;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_pushvalue(lua, index);
    freeze_look_through(lua, -1);
    lua_pushliteral(lua, "name");
    bool is_named = lua_rawget(lua, -2) == LUA_TSTRING;
    if (is_named) {
        write_text(g_string_append(writer->out, "{name = "), lua_tostring(lua, -1), lua_rawlen(lua, -1));
        g_string_append(writer->out, ", ...}");
    }
    lua_pop(lua, 2);
    return is_named;
}

static void write_table(Writer *writer, int index) {
    if (write_abridged(writer, index)) return;
    const void *table = lua_topointer(writer->lua, index);
    bool is_cycle = false;
    for (int outer = 0; outer < writer->depth; outer++) is_cycle = is_cycle || writer->open[outer] == table;
    if (is_cycle || writer->depth == DEEPEST) {
        g_string_append(writer->out, is_cycle ? "<cycle>" : "{...}");
        return;
    }
    writer->open[writer->depth++] = table;
    g_string_append_c(writer->out, '{');
    write_entries(writer, index);
    g_string_append_c(writer->out, '}');
    writer->depth--;
}

static void write_value(Writer *writer, int index) {
    lua_State *lua = writer->lua;
    int type = lua_type(lua, index);
    if (type == LUA_TTABLE) {
        write_table(writer, index);
    } else if (type == LUA_TSTRING) {
        write_text(writer->out, lua_tostring(lua, index), lua_rawlen(lua, index));
    } else if (type > LUA_TTABLE) {
        g_string_append_printf(writer->out, "<%s>", lua_typename(lua, type));
    } else {
        g_string_append(writer->out, luaL_tolstring(lua, index, NULL));
        lua_pop(lua, 1);
    }
}

bool contents_are_shown(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return false;
    if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) return true;
    lua_pop(lua, 1);
    return false;
}

static const char *push_text(lua_State *lua, int index, bool abridges_constants) {
    Sandbox *sandbox = sandbox_of(lua);
    int64_t instructions_left = sandbox->instructions_left;
    uint64_t objects = sandbox->heap.objects;
    sandbox->instructions_left = INT64_MAX;
    write_value(&(Writer){lua, g_string_truncate(sandbox->scratch, 0), .abridges_constants = abridges_constants},
                lua_absindex(lua, index));
    sandbox->instructions_left = instructions_left;
    sandbox->heap.objects = objects;
    return lua_pushstring(lua, sandbox->scratch->str);
}

const char *contents_push(lua_State *lua, int index) { return push_text(lua, index, false); }
const char *contents_push_state(lua_State *lua, int index) { return push_text(lua, index, true); }
