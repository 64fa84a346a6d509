#include "runner/lua/sandbox/loading/params.h"

#include "runner/base/card_list.h"
#include "runner/base/exact.h"
#include "runner/base/file.h"
#include "runner/base/text.h"
#include "runner/lua/calls/numbers.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/loading/declare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The text reads back as this very double, and as exact only where the double is a simple fraction.
static void append_real(GString *yaml, double real) {
    Ratio fraction;
    g_autofree char *decimal = g_strdup_printf("%.12g", real);
    if (strtod(decimal, NULL) == real)
        g_string_append(yaml, decimal);
    else if (!simple_fraction(real, &fraction) || exact_ratio_real(fraction) != real)
        g_string_append(yaml, digits_longest(real).text);
    else if (fraction.den == 1)
        g_string_append_printf(yaml, "%" G_GINT64_FORMAT, fraction.num);
    else
        g_string_append_printf(yaml, "%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT, fraction.num, fraction.den);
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
    if (lua_isnumber(lua, -1) && !lua_isinteger(lua, -1)) {
        append_real(yaml, lua_tonumber(lua, -1));
        return PARAM_NUMBER;
    }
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
    if (declared_field(lua, param->name, "choices", LUA_TTABLE)) {
        lua_Integer count = library_list_length(lua);
        if (count < 0) declared_fail(lua, param->name, "the choices of %s must be a plain list", param->name);
        const char **words = arena_zeros(arena, const char *, lua_rawlen(lua, -1) + 1);
        for (lua_Integer at = 0; at < count; at++, lua_pop(lua, 1)) {
            if (lua_rawgeti(lua, -1, at + 1) != LUA_TSTRING || strchr(lua_tostring(lua, -1), '|'))
                declared_fail(lua, param->name, "the choices of %s must be words", param->name);
            words[at] = arena_own(arena, g_utf8_make_valid(lua_tostring(lua, -1), -1));
        }
        param->kind = PARAM_CHOICE;
        param->words = words;
    }
    lua_pop(lua, 1);
}

// Takes the value at the top.
static void read_plain_param(lua_State *lua, Arena *arena, Param *param) {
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

// Takes the value at the top.
static void read_column(lua_State *lua, Arena *arena, Param *column) {
    read_plain_param(lua, arena, column);
    if (column->arity != ARITY_ONE)
        declared_fail(lua, column->name, "the column %s must hold text, a number or a flag, not a list", column->name);
}

static const Param *read_params(lua_State *lua, Arena *arena, const char *field,
                                void (*read_one)(lua_State *lua, Arena *arena, Param *param)) {
    lua_getfield(lua, -1, field);
    const char *const *names = declared_names(lua, arena, field);
    Param *params = arena_zeros(arena, Param, g_strv_length((char **)names) + 1);
    for (int at = 0; names[at]; at++) {
        params[at] = (Param){names[at], "", .min = -INFINITY, .max = INFINITY, .takes_reals = true};
        lua_getfield(lua, -1, names[at]);
        read_one(lua, arena, &params[at]);
    }
    lua_pop(lua, 1);
    return params;
}

// Appends the table at the top as YAML.
static void append_card(lua_State *lua, GString *yaml, const char *name) {
    int card = lua_gettop(lua), keys = card + 1;
    lua_Integer count = lua_istable(lua, card) ? library_sorted_keys(lua, card) : 0;
    g_string_append_c(yaml, '{');
    for (lua_Integer at = 1; at <= MAX(count, 1); at++, lua_settop(lua, keys)) {
        if (count == 0 || lua_rawgeti(lua, keys, at) != LUA_TSTRING)
            declared_fail(lua, name, "each card in the default of %s must be a table such as {name = \"Bear\"}", name);
        text_append_json(g_string_append(yaml, at > 1 ? ", " : ""), lua_tostring(lua, -1));
        lua_gettable(lua, card);
        append_scalar(lua, g_string_append(yaml, ": "), name);
    }
    g_string_append_c(yaml, '}');
    lua_settop(lua, card);
}

// Appends the list at the top as YAML.
static void append_cards(lua_State *lua, GString *yaml, const char *name) {
    lua_Integer count = lua_istable(lua, -1) ? library_list_length(lua) : -1;
    if (count < 0)
        declared_fail(lua, name, "%s needs a `default`: a file, such as \"deck.csv\", or a list of cards", name);
    g_string_append_c(yaml, '[');
    for (lua_Integer card = 1; card <= count; card++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, card);
        append_card(lua, g_string_append(yaml, card > 1 ? ", " : ""), name);
    }
    g_string_append_c(yaml, ']');
}

// Reads the file's name at the top. Its preset is the path that an experiment would give for the same file.
static void read_default_file(lua_State *lua, Arena *arena, GString *yaml, Param *param) {
    const Script *script = sandbox_of(lua)->script;
    const char *file = lua_tostring(lua, -1);
    if (!*file || g_path_is_absolute(file) || strstr(arena_format(arena, "/%s/", file), "/../"))
        declared_fail(lua, param->name, "the default of %s must be a file in the script's folder or below it",
                      param->name);
    text_append_json(yaml, arena_own(arena, file_beside(script->name, file)));
    param->preset_path = arena_own(arena, file_beside(script->path, file));
    param->folder = arena_own(arena, g_path_get_dirname(script->path));
}

// Reads the declaration at the top.
static void read_card_list(lua_State *lua, Arena *arena, Param *param) {
    const Script *script = sandbox_of(lua)->script;
    declared_check_keys(lua, arena, param->name, (const char *const[]){"default", "columns", "help", NULL});
    param->kind = PARAM_CARDS;
    param->help = declared_text(lua, arena, param->name, "help", param->help);
    param->declared_at = arena_format(arena, "%s:%d", script->path, MAX(declared_line(script, param->name), 1));
    param->parts = read_params(lua, arena, "columns", read_column);
    if (!param->parts->name)
        declared_fail(lua, param->name, "%s needs some columns, such as {name = \"\", cost = 0}", param->name);

    GString *yaml = arena_string(arena);
    if (lua_getfield(lua, -1, "default") == LUA_TSTRING)
        read_default_file(lua, arena, yaml, param);
    else
        append_cards(lua, yaml, param->name);
    param->preset = yaml->str;
    lua_pop(lua, 1);
}

// Takes the value at the top.
static void read_param(lua_State *lua, Arena *arena, Param *param) {
    int declaration = lua_gettop(lua);
    bool has_columns = lua_istable(lua, -1) && lua_getfield(lua, -1, "columns") != LUA_TNIL;
    lua_settop(lua, declaration);
    (has_columns ? read_card_list : read_plain_param)(lua, arena, param);
    lua_settop(lua, declaration - 1);
}

const Param *declared_params(lua_State *lua, Arena *arena, const char *field) {
    return read_params(lua, arena, field, read_param);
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
    } else if (value->is_rounded) {
        lua_pushnumber(lua, value->real);
    } else if (value->number.den == 1) {
        lua_pushinteger(lua, value->number.num);
    } else {
        lua_pushnumber(lua, exact_ratio_real(value->number));
    }
}

static void push_cards(lua_State *lua, const Param *columns, const CardList *list) {
    const CardChange *change = list->changes, *end = change + list->change_count;
    lua_createtable(lua, list->count, 0);
    for (int card = 0; card < list->count; card++) {
        lua_createtable(lua, 0, list->columns);
        for (int column = 0; column < list->columns; column++) {
            bool changed = change < end && change->card == card && change->column == column;
            push_value(lua, &columns[column], false, changed ? change++->value : card_cell(list, card, column));
            lua_setfield(lua, -2, columns[column].name);
        }
        lua_rawseti(lua, -2, card + 1);
    }
}

void push_param_value(lua_State *lua, const Param *param, const Value *value) {
    if (param->kind == PARAM_CARDS)
        push_cards(lua, param->parts, value->cards);
    else
        push_value(lua, param, false, value);
}

void push_values(lua_State *lua, const Param *table, const Value *values) {
    int count = param_count(table);
    lua_createtable(lua, 0, count);
    for (int at = 0; at < count; at++) {
        push_param_value(lua, &table[at], &values[at]);
        lua_setfield(lua, -2, table[at].name);
    }
}
