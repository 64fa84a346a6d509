#include "runner/lua/sandbox/loading/declare.h"

#include "runner/base/text.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/source.h"

#include <math.h>
#include <string.h>

enum { MOST_NAMES = 500 };

int declared_line(const Script *script, const char *name) {
    for (int file = 0; file < script_file_count(script); file++) {
        g_autofree char *code = source_code(script_file(script, file)->text);
        const char *found = source_find_assignment(code, name);
        if (*found) return line_in_file(file, source_line_at(code, found));
    }
    return 0;
}

static gint compare_places(gconstpointer a, gconstpointer b, gpointer places) {
    const char *one = g_hash_table_lookup(places, *(char *const *)a),
               *other = g_hash_table_lookup(places, *(char *const *)b);
    return (one > other) - (one < other);
}

// A Lua table forgets the order of its keys, so that is read from the text. Names that are not found there come last.
static void sort_as_written(GArray *names, const Script *script, const char *table) {
    g_autoptr(GString) code = g_string_new(NULL);
    for (int file = 0; file < script_file_count(script); file++) {
        g_autofree char *part = source_code(script_file(script, file)->text);
        g_string_append_c(g_string_append(code, part), '\n');
    }
    const char *keys = source_narrow_to_table(code->str, table);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    FOR_EACH (const gpointer, name, names)
        g_hash_table_insert(places, *name, (gpointer)source_find_assignment(keys, *name));
    g_array_sort_with_data(names, compare_places, places);
}

// In the order of `pairs`.
static GArray *read_names(lua_State *lua, Arena *arena, const char *what) {
    GArray *names = arena_array(arena, sizeof(char *));
    if (lua_isnil(lua, -1)) return names;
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
    return names;
}

const char *const *declared_names(lua_State *lua, Arena *arena, const char *what) {
    GArray *names = read_names(lua, arena, what);
    sort_as_written(names, sandbox_of(lua)->script, what);
    return (const char *const *)(void *)names->data;
}

void declared_check_keys(lua_State *lua, Arena *arena, const char *name, const char *const *keys) {
    for (char **key = (char **)(void *)read_names(lua, arena, name)->data; *key; key++)
        if (!g_strv_contains(keys, *key))
            declared_fail(lua, name, "%s has the unknown field '%s'; %s", name, *key,
                          (char *)arena_own(arena, text_suggest(*key, keys)));
}

// Whether the script reads a field of this name, or looks up fields of its table by a computed one.
static bool may_use_field(const Script *script, const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1), *escaped = g_regex_escape_string(valid, -1);
    g_autofree char *pattern = g_strdup_printf(
        "\\bfunction\\s+[\\w.:]+(*SKIP)(*FAIL)|[.:]%s\\b(?!\\s*=[^=])|\\b(bot|game|self)\\s*\\[", escaped);
    return script_find_line(script, "", pattern);
}

void declared_refuse_slips(lua_State *lua, const Member *members) {
    const Script *script = sandbox_of(lua)->script;
    int table = lua_gettop(lua);
    for (lua_Integer at = 1, count = library_sorted_keys(lua, table); at <= count; at++, lua_settop(lua, table + 1)) {
        if (lua_rawgeti(lua, table + 1, at) != LUA_TSTRING) continue;
        const char *name = lua_tostring(lua, -1);
        int type = lua_getfield(lua, table, name);
        for (const Member *member = members; member->name; member++) {
            if (type != member->type || !text_is_slip(name, member->name) ||
                lua_getfield(lua, table, member->name) != LUA_TNIL || may_use_field(script, name))
                continue;
            int line = type == LUA_TFUNCTION ? sandbox_function_line(lua, table + 3) : declared_line(script, name);
            sandbox_fail_at(lua, MAX(line, 1), "nothing uses the field '%s'; did you mean '%s'?", name, member->name);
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
        otherwise = arena_own(arena, g_utf8_make_valid(lua_tostring(lua, -1), -1));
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

static Calls find_calls(const Script *script, char **codes, const char *method, const char *name) {
    Calls surest = CALLS_NEVER;
    for (int file = 0; codes[file]; file++) {
        Calls calls = source_calls(script_file(script, file)->text, codes[file], method, name);
        surest = MAX(surest, calls);
    }
    return surest;
}

// Where the text leaves it open, no row is safer than a row of 0.
void declared_mark_observed(const Script *script, Metric *metrics) {
    g_auto(GStrv) codes = g_new0(char *, script_file_count(script) + 1);
    for (int file = 0; file < script_file_count(script); file++)
        codes[file] = source_code(script_file(script, file)->text);
    for (Metric *metric = metrics; metric->name; metric++) {
        Calls observes = metric->open ? find_calls(script, codes, "observe", metric->name) : CALLS_NEVER;
        Calls adds = find_calls(script, codes, "add", metric->name);
        metric->looks_observed = observes != CALLS_NEVER && observes >= adds;
        metric->looks_added = adds == CALLS_WITH_THIS_NAME && !metric->looks_observed;
    }
}

const char *script_digest(Arena *arena, const Script *script) {
    g_autoptr(GString) identity = g_string_new(NULL);
    g_string_printf(identity, "revision %d on %s ", SCRIPT_REVISION, script_lua_release());
    text_append_json(identity, script->text);
    for (int file = 1; file < script_file_count(script); file++) {
        const Module *module = script_module(script, file);
        g_string_append_printf(identity, "module %d ", module->folder);
        text_append_json(identity, module->name);
        text_append_json(identity, module->file->text);
    }
    return arena_own(arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1));
}
