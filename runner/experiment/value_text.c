// Parameters and values in words.
#include "runner/experiment/value.h"

#include "runner/base/card_list.h"
#include "runner/base/separator.h"
#include "runner/base/text.h"
#include "runner/experiment/number.h"
#include "runner/lua/calls/bans.h"

#include <math.h>
#include <string.h>

const char **param_names(const Param *table) {
    const char **names = g_new0(const char *, param_count(table) + 1);
    for (int at = 0; at < param_count(table); at++) names[at] = table[at].name;
    return names;
}

char *param_word(const Param *param, int word) {
    return g_strndup(param->words[word], strcspn(param->words[word], "|"));
}

static void append_words(GString *out, const Param *param) {
    for (int word = 0, count = (int)g_strv_length((char **)param->words); word < count; word++) {
        g_autofree char *text = param_word(param, word);
        g_string_append_printf(out, "%s%s", list_separator(word, count, " or "), text);
    }
}

static Digits bound_text(double bound) {
    if (bound == (double)INT64_MAX) return digits_grouped(INT64_MAX);
    return bound == floor(bound) && fabs(bound) < 1e10 ? digits_grouped((int64_t)bound) : digits_shortest(bound);
}

static void append_range(GString *out, const Param *param) {
    bool has_min = isfinite(param->min), has_max = isfinite(param->max);
    if (has_min) g_string_append_printf(out, has_max ? " from %s" : " of at least %s", bound_text(param->min).text);
    if (has_max) g_string_append_printf(out, has_min ? " to %s" : " of at most %s", bound_text(param->max).text);
}

char *param_describe(const Param *param) {
    GString *out = g_string_new(param->arity == ARITY_LIST ? "a list, each " : "");
    switch (param->kind) {
    case PARAM_COUNT:
    case PARAM_NUMBER:
        append_range(g_string_append(out, param->kind == PARAM_COUNT ? "a whole number" : "a number"), param);
        if (param->words) append_words(g_string_append(out, ", or "), param);
        break;
    case PARAM_MEASURE: append_words(g_string_append(out, "a number followed by "), param); break;
    case PARAM_CHANCE: g_string_append(out, "a chance from 0 to 1"); break;
    case PARAM_FLAG: g_string_append(out, "true or false"); break;
    case PARAM_CHOICE: append_words(out, param); break;
    case PARAM_TEXT: g_string_append(out, "text"); break;
    case PARAM_BANS: g_string_append(out, "an action, or {ask, action}"); break;
    case PARAM_CARDS:
        g_string_append(out, "a CSV file or a list of cards, with the columns ");
        for (const Param *column = param->parts; column->name; column++)
            g_string_append_printf(out, "%s%s", column == param->parts ? "" : ", ", column->name);
        break;
    case PARAM_RECORD:
        for (const Param *part = param->parts; part->name; part++)
            g_string_append_printf(out, "%s%s", part == param->parts ? "[" : ", ", part->name);
        g_string_append_c(out, ']');
        break;
    }
    return g_string_free(g_string_append(out, param->arity == ARITY_ONE_OR_LIST ? "; or a list" : ""), false);
}

// A decimal where one of up to 15 digits is exact, and else a fraction.
static void append_exact(GString *out, Ratio number) {
    static const int64_t SCALE = 1000000000000000;
    if (number.den == 1)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, number.num);
    else if (SCALE % number.den == 0 && (Wide)ABS(number.num) * (SCALE / number.den) % 1000000 == 0 &&
             fabs(ratio_real(number)) < 1e6)
        g_string_append(out, digits_shortest(ratio_real(number)).text);
    else
        g_string_append_printf(out, "%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT, number.num, number.den);
}

static void append_number(GString *out, const Value *value, ValueStyle style) {
    if (value->is_rounded) {
        Digits shortest = digits_shortest(value->real);
        bool passes_for_exact = style == STYLE_YAML && number_fits_ratio(shortest.text);
        g_string_append(out, passes_for_exact ? digits_longest(value->real).text : shortest.text);
    } else if (style == STYLE_YAML || value->number.den == 1) {
        append_exact(out, value->number);
    } else {
        g_string_append(out, digits_shortest(exact_ratio_real(value->number)).text);
    }
}

static void append_text(GString *out, const char *text, ValueStyle style) {
    bool bare = style == STYLE_YAML && *text && *text != '-' &&
                !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./-")];
    if (bare)
        g_string_append(out, text);
    else
        text_append_json(out, text);
}

static void append_cards(GString *out, const Param *param, const CardList *list, ValueStyle style) {
    if (list->file) {
        append_text(out, list->file, style);
        return;
    }
    if (style == STYLE_JSON) {
        g_string_append_printf(out, "\"%d card%s #%.8s\"", list->count, plural(list->count), list->digest);
        return;
    }
    g_string_append_c(out, '[');
    for (int card = 0; card < list->count; card++) {
        for (int column = 0; column < list->columns; column++) {
            append_text(g_string_append(out, column ? ", " : card ? ", {" : "{"), param->parts[column].name, style);
            value_append(g_string_append(out, ": "), &param->parts[column], card_cell(list, card, column), style);
        }
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static void append_action(GString *out, const Value *name, ValueStyle style) {
    if (name->number.den && strcmp(digits_shortest((double)name->number.num).text, name->text) == 0)
        g_string_append(out, name->text);
    else
        append_text(out, name->text, style);
}

// A list of one is shown as its entry.
static void append_bans(GString *out, const Value *bans, ValueStyle style) {
    bool is_json = style == STYLE_JSON;
    g_string_append(out, bans->count == 1 ? "" : "[");
    for (int at = 0; at < bans->count; at++) {
        const Value *ban = &bans->items[at];
        if (at) g_string_append(out, is_json ? "," : ", ");
        if (ban_ask(ban)) {
            append_action(g_string_append(out, is_json ? "{\"ask\":" : "{ask: "), ban_ask(ban), style);
            g_string_append(out, is_json ? ",\"action\":" : ", action: ");
        }
        append_action(out, ban, style);
        g_string_append(out, ban_ask(ban) ? "}" : "");
    }
    g_string_append(out, bans->count == 1 ? "" : "]");
}

void value_append(GString *out, const Param *param, const Value *value, ValueStyle style) {
    if (param->kind == PARAM_CARDS) {
        append_cards(out, param, value->cards, style);
    } else if (param->kind == PARAM_BANS) {
        append_bans(out, value, style);
    } else if (value->is_list) {
        bool is_record = param->kind == PARAM_RECORD && param->arity == ARITY_ONE;
        Param entry = *param;
        entry.arity = ARITY_ONE;
        g_string_append_c(out, '[');
        for (int at = 0; at < value->count; at++) {
            if (at) g_string_append(out, style == STYLE_JSON ? "," : ", ");
            value_append(out, is_record ? &param->parts[at] : &entry, &value->items[at], style);
        }
        g_string_append_c(out, ']');
    } else if (param->kind == PARAM_TEXT) {
        append_text(out, value->text, style);
    } else if (value->word != NO_WORD) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autofree char *word = param_word(param, value->word);
        if (param->kind == PARAM_MEASURE) append_number(text, value, STYLE_YAML);
        append_text(out, g_string_append(text, word)->str, style);
    } else if (param->kind == PARAM_FLAG) {
        g_string_append(out, value->number.num ? "true" : "false");
    } else {
        append_number(out, value, style);
    }
}

char *value_text(const Param *param, const Value *value, ValueStyle style) {
    GString *out = g_string_new(NULL);
    value_append(out, param, value, style);
    return g_string_free(out, false);
}

char *text_as_yaml(const char *text) {
    return value_text(&(Param){.kind = PARAM_TEXT}, &(Value){.text = text}, STYLE_YAML);
}
