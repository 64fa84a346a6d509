#include "runner/script/declare.h"

#include "runner/base/text.h"
#include "runner/script/library.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMES = 500 };

static bool is_name_character(char character) { return g_ascii_isalnum(character) || character == '_'; }

// Where the text first has `name =`, other than as a field of something else; or its end.
static const char *find_declaration(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name) + strspn(at + strlen(name), " \t");
        if ((at == text || (!is_name_character(at[-1]) && at[-1] != '.')) && *after == '=' && after[1] != '=')
            return at;
    }
    return text + strlen(text);
}

int declared_line(const Script *script, const char *name) {
    const char *found = find_declaration(script->text, name);
    int line = 1;
    for (const char *at = script->text; at < found; at++) line += *at == '\n';
    return *found ? line : 0;
}

static gint compare_declarations(gconstpointer a, gconstpointer b, gpointer text) {
    const char *one = find_declaration(text, *(char *const *)a), *other = find_declaration(text, *(char *const *)b);
    return (one > other) - (one < other);
}

const char *const *declared_names(lua_State *lua, Arena *arena, const char *what) {
    GArray *names = arena_array(arena, sizeof(char *));
    if (lua_isnil(lua, -1)) return (const char *const *)(void *)names->data;
    if (!lua_istable(lua, -1)) declared_fail(lua, what, "%s must be a table, not %s", what, sandbox_describe(lua, -1));
    lua_Integer count = library_sorted_keys(lua, -1);
    if (count > MOST_NAMES) declared_fail(lua, what, "%s has more than the limit of %d names", what, MOST_NAMES);
    for (lua_Integer at = 1; at <= count; at++) {
        const char *name = lua_rawgeti(lua, -1, at) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
        bool valid = *name && *name != '_' && g_utf8_validate(name, -1, NULL) && !strpbrk(name, ".\"\\\n=");
        if (!valid)
            declared_fail(lua, what, "%s needs plain names as its keys, as in {goal = ...}, not %s", what,
                          sandbox_describe(lua, -1));
        for (guint other = 0; other < names->len; other++)
            if (text_same(name, g_array_index(names, char *, other)))
                declared_fail(lua, name, "%s has both %s and %s, and names ignore letter case", what,
                              g_array_index(names, char *, other), name);
        name = arena_text(arena, name);
        g_array_append_val(names, name);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    const char *text = sandbox_of(lua)->script->text, *own = find_declaration(text, what);
    g_array_sort_with_data(names, compare_declarations, (gpointer)(*own ? own : text));
    return (const char *const *)(void *)names->data;
}

void declared_check_keys(lua_State *lua, Arena *arena, const char *name, const char *const *keys) {
    for (const char *const *key = declared_names(lua, arena, name); *key; key++)
        if (!g_strv_contains(keys, *key))
            declared_fail(lua, name, "%s has the unknown field '%s'; %s", name, *key,
                          (char *)arena_keep(arena, text_suggest(*key, keys), g_free));
}

void declared_note_slips(lua_State *lua, Arena *arena, const Member *members, GArray *notes) {
    const Script *script = sandbox_of(lua)->script;
    int table = lua_gettop(lua);
    for (lua_Integer at = 1, count = library_sorted_keys(lua, table); at <= count; at++, lua_settop(lua, table + 1)) {
        if (lua_rawgeti(lua, table + 1, at) != LUA_TSTRING) continue;
        const char *name = lua_tostring(lua, -1);
        int type = lua_getfield(lua, table, name);
        for (const Member *member = members; member->name; member++) {
            if (type != member->type || !text_is_slip(name, member->name) ||
                lua_getfield(lua, table, member->name) != LUA_TNIL)
                continue;
            int line = type == LUA_TFUNCTION ? sandbox_function_line(lua, table + 3) : declared_line(script, name);
            g_autofree char *shown = text_excerpt(name);
            const char *note = arena_format(arena, "%s:%d: oddsmith ignores the field '%s'; did you mean '%s'?",
                                            script->path, MAX(line, 1), shown, member->name);
            g_array_append_val(notes, note);
        }
    }
    lua_settop(lua, table);
}

bool declared_field(lua_State *lua, const char *name, const char *field, int type) {
    int found = lua_getfield(lua, -1, field);
    if (found != type && found != LUA_TNIL)
        declared_fail(lua, name, "%s of %s must be a %s, not %s", field, name, lua_typename(lua, type),
                      sandbox_describe(lua, -1));
    return found == type;
}

const char *declared_text(lua_State *lua, Arena *arena, const char *name, const char *field, const char *otherwise) {
    if (declared_field(lua, name, field, LUA_TSTRING))
        otherwise = arena_keep(arena, g_utf8_make_valid(lua_tostring(lua, -1), -1), g_free);
    lua_pop(lua, 1);
    return otherwise;
}

double declared_number(lua_State *lua, const char *name, const char *field, double otherwise) {
    if (declared_field(lua, name, field, LUA_TNUMBER)) otherwise = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    if (isnan(otherwise)) declared_fail(lua, name, "%s of %s is not a number", field, name);
    return otherwise;
}

bool declared_flag(lua_State *lua, const char *field) {
    lua_getfield(lua, -1, field);
    bool flag = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return flag;
}

const char *script_digest(Arena *arena, const Script *script) {
    return arena_keep(arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, script->text, -1), g_free);
}
