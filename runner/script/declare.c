#include "runner/script/declare.h"

#include "runner/base/exact.h"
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

static bool push_field(lua_State *lua, const char *name, const char *field, int type) {
    int found = lua_getfield(lua, -1, field);
    if (found != type && found != LUA_TNIL)
        declared_fail(lua, name, "%s of %s must be a %s, not %s", field, name, lua_typename(lua, type),
                      sandbox_describe(lua, -1));
    return found == type;
}

const char *declared_text(lua_State *lua, Arena *arena, const char *name, const char *field, const char *otherwise) {
    if (push_field(lua, name, field, LUA_TSTRING))
        otherwise = arena_keep(arena, g_utf8_make_valid(lua_tostring(lua, -1), -1), g_free);
    lua_pop(lua, 1);
    return otherwise;
}

double declared_number(lua_State *lua, const char *name, const char *field, double otherwise) {
    if (push_field(lua, name, field, LUA_TNUMBER)) otherwise = lua_tonumber(lua, -1);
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

// Appends the value at the top as YAML, and gives its kind.
static ParamKind append_scalar(lua_State *lua, GString *yaml, const char *name) {
    if (lua_type(lua, -1) == LUA_TSTRING) {
        text_append_json(yaml, lua_tostring(lua, -1));
        return PARAM_TEXT;
    }
    if (!lua_isboolean(lua, -1) && !(lua_isnumber(lua, -1) && isfinite(lua_tonumber(lua, -1))))
        declared_fail(lua, name,
                      "the default of %s must be a finite number, text, a boolean or a list of one of those, not %s",
                      name, sandbox_describe(lua, -1));
    g_string_append(yaml, luaL_tolstring(lua, -1, NULL));
    lua_pop(lua, 1);
    return lua_isboolean(lua, -1) ? PARAM_FLAG : PARAM_NUMBER;
}

// Takes the value at the top.
static void read_default(lua_State *lua, Arena *arena, Param *param) {
    GString *yaml = arena_string(arena);
    if (lua_istable(lua, -1)) {
        param->arity = ARITY_LIST;
        param->kind = PARAM_NUMBER;
        lua_Integer length = library_list_length(lua);
        if (length < 0) declared_fail(lua, param->name, "%s needs a `default`, or must be a plain list", param->name);
        for (lua_Integer at = 1; at <= length; at++, lua_pop(lua, 1)) {
            lua_rawgeti(lua, -1, at);
            ParamKind kind = append_scalar(lua, g_string_append(yaml, at > 1 ? ", " : ""), param->name);
            if (at > 1 && kind != param->kind) declared_fail(lua, param->name, "the list %s mixes types", param->name);
            param->kind = kind;
        }
        g_string_append_c(g_string_prepend_c(yaml, '['), ']');
    } else {
        param->kind = append_scalar(lua, yaml, param->name);
    }
    param->preset = yaml->str;
    lua_pop(lua, 1);
}

static void read_choices(lua_State *lua, Arena *arena, Param *param) {
    if (push_field(lua, param->name, "choices", LUA_TTABLE)) {
        lua_Integer count = library_list_length(lua);
        if (count < 0) declared_fail(lua, param->name, "the choices of %s must be a plain list", param->name);
        const char **words = arena_zeros(arena, const char *, lua_rawlen(lua, -1) + 1);
        for (lua_Integer at = 0; at < count; at++, lua_pop(lua, 1)) {
            if (lua_rawgeti(lua, -1, at + 1) != LUA_TSTRING || strchr(lua_tostring(lua, -1), '|'))
                declared_fail(lua, param->name, "the choices of %s must be words", param->name);
            words[at] = arena_keep(arena, g_utf8_make_valid(lua_tostring(lua, -1), -1), g_free);
        }
        param->kind = PARAM_CHOICE;
        param->words = words;
    }
    lua_pop(lua, 1);
}

// Takes the value at the top.
static void read_param(lua_State *lua, Arena *arena, Param *param) {
    if (!lua_istable(lua, -1) || lua_getfield(lua, -1, "default") == LUA_TNIL) {
        if (lua_isnil(lua, -1)) lua_pop(lua, 1);
        read_default(lua, arena, param);
        return;
    }
    read_default(lua, arena, param);
    declared_check_keys(lua, arena, param->name,
                        (const char *const[]){"default", "min", "max", "help", "whole", "choices", NULL});
    param->help = declared_text(lua, arena, param->name, "help", param->help);
    param->min = declared_number(lua, param->name, "min", param->min);
    param->max = declared_number(lua, param->name, "max", param->max);
    if (declared_flag(lua, "whole")) param->kind = PARAM_COUNT;
    read_choices(lua, arena, param);
    lua_pop(lua, 1);
}

const Param *declared_params(lua_State *lua, Arena *arena, const char *field) {
    lua_getfield(lua, -1, field);
    const char *const *names = declared_names(lua, arena, field);
    Param *params = arena_zeros(arena, Param, g_strv_length((char **)names) + 1);
    for (int at = 0; names[at]; at++) {
        params[at] = (Param){names[at], "", .min = -INFINITY, .max = INFINITY};
        lua_getfield(lua, -1, names[at]);
        read_param(lua, arena, &params[at]);
    }
    lua_pop(lua, 1);
    return params;
}

static void push_value(lua_State *lua, const Param *param, bool is_entry, const Value *value) {
    if (value->is_list) {
        bool is_record = param->kind == PARAM_RECORD && (is_entry || param->arity == ARITY_ONE);
        lua_createtable(lua, value->count, 0);
        for (int at = 0; at < value->count; at++) {
            push_value(lua, is_record ? &param->parts[at] : param, !is_record, &value->items[at]);
            lua_rawseti(lua, -2, at + 1);
        }
    } else if (param->kind == PARAM_TEXT) {
        lua_pushstring(lua, value->text);
    } else if (value->word != NO_WORD) {
        lua_pushstring(lua, param->kind == PARAM_MEASURE ? digits_shortest(exact_ratio_real(value->number)).text : "");
        lua_pushlstring(lua, param->words[value->word], strcspn(param->words[value->word], "|"));
        lua_concat(lua, 2);
    } else if (param->kind == PARAM_FLAG) {
        lua_pushboolean(lua, value->number.num != 0);
    } else if (value->number.den == 1) {
        lua_pushinteger(lua, value->number.num);
    } else {
        lua_pushnumber(lua, exact_ratio_real(value->number));
    }
}

void push_values(lua_State *lua, const Param *table, const Value *values) {
    int count = param_count(table);
    lua_createtable(lua, 0, count);
    for (int at = 0; at < count; at++) {
        push_value(lua, &table[at], false, &values[at]);
        lua_setfield(lua, -2, table[at].name);
    }
}

const char *script_digest(Arena *arena, const Script *script) {
    return arena_keep(arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, script->text, -1), g_free);
}
