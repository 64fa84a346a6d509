#include "runner/present/report/section.h"

// A number that the query has rounded keeps its digits, and any other gets four.
static char *fact_text(const Datum *datum) {
    enum { LONGEST_ROUNDED = 10 };
    Digits digits = datum_digits(datum);
    return datum->type == DATUM_REAL && strlen(digits.text) <= LONGEST_ROUNDED ? g_strdup(digits.text)
                                                                               : datum_display(datum, 4);
}

// `row` is NULL if the query gave none.
static bool fill(Arena *arena, const char **text, const Cursor *cursor, const Datum *row, Wording *wording,
                 GError **error) {
    if (!*text) return true;
    GString *filled = arena_string(arena);
    for (const char *at = *text; *at; at++) {
        if (*at != '{' || at[1] == '{') {
            g_string_append_c(filled, *at);
            at += (*at == '{' || *at == '}') && at[1] == *at;
            continue;
        }
        const char *end = strchr(at, '}');
        if (!end) return fail(error, ERROR_INPUT, "a { is never closed; write {{ for a brace");
        const char *name = arena_format(arena, "%.*s", (int)(end - at - 1), at + 1);
        int column = text_find(name, cursor_names(cursor));
        if (column < 0) {
            g_autofree char *shown = text_excerpt(name), *help = text_suggest(name, cursor_names(cursor));
            return fail(error, ERROR_INPUT, "{%s} names a column that `facts` lacks; %s", shown, help);
        }
        g_autofree char *fact = row && row[column].type != DATUM_NULL ? fact_text(&row[column]) : NULL;
        if (!fact) wording->missing = name;
        g_string_append(filled, fact ? fact : "?");
        at = end;
    }
    *text = filled->str;
    return true;
}

static const char *stripped(Arena *arena, const char *text) {
    return text ? g_strstrip(arena_text(arena, text)) : NULL;
}

static bool name_facts(GError **error) {
    g_prefix_error(error, "facts: ");
    return false;
}

bool facts_open(Store *store, const Section *section, Cursor **cursor, GError **error) {
    if (!section->facts) return true;
    if (!(*cursor = store_query(store, section->facts, error))) return name_facts(error);
    cursor_remember(*cursor);
    return true;
}

bool facts_fill(Arena *arena, Cursor *cursor, const Section *section, bool run, Wording *wording, GError **error) {
    *wording = (Wording){stripped(arena, section->title), stripped(arena, section->text)};
    if (!cursor) return true;
    const Datum *row = run ? cursor_next(cursor, error) : NULL;
    if (run && *error) return name_facts(error);
    return fill(arena, &wording->title, cursor, row, wording, error) &&
           fill(arena, &wording->text, cursor, row, wording, error);
}
