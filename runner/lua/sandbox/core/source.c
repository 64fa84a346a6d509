#include "runner/lua/sandbox/core/source.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";

// Just past the long bracket, such as [==[ ... ]==], that starts here; or NULL if none does.
static char *skip_long_bracket(char *at) {
    if (*at != '[') return NULL;
    size_t level = strspn(at + 1, "=");
    if (at[1 + level] != '[') return NULL;
    for (at += level + 2; *at; at++)
        if (*at == ']' && strspn(at + 1, "=") == level && at[1 + level] == ']') return at + level + 2;
    return at;
}

// The quote that closes the one here, or the end of the text.
static char *find_closing_quote(char *at) {
    char quote = *at++;
    while (*at && *at != quote) at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

static char *blank(char *from, char *to) {
    for (; from < to; from++)
        if (*from != '\n') *from = ' ';
    return to;
}

char *source_code(const char *text) {
    char *code = g_strdup(text), *at = *code == '#' ? blank(code, code + strcspn(code, "\n")) : code;
    while (*at) {
        bool is_comment = at[0] == '-' && at[1] == '-';
        char *bracket_end = skip_long_bracket(is_comment ? at + 2 : at);
        if (bracket_end || is_comment) {
            at = blank(at, bracket_end ? bracket_end : at + strcspn(at, "\n"));
            continue;
        }
        if (*at == '"' || *at == '\'') at = blank(at + 1, find_closing_quote(at));
        if (*at) at++;
    }
    return code;
}

// Where the value starts, if the name stands here as a whole word that is assigned to; else NULL.
static const char *assigned_value(const char *code, const char *at, const char *name) {
    if (at > code && (g_ascii_isalnum(at[-1]) || at[-1] == '_')) return NULL;
    at += strlen(name);
    at += strspn(at, SPACE);
    return at[0] == '=' && at[1] != '=' ? at + 1 + strspn(at + 1, SPACE) : NULL;
}

const char *source_find_assignment(const char *code, const char *name) {
    for (const char *at = code; *name && (at = strstr(at, name)); at++)
        if ((at == code || at[-1] != '.') && assigned_value(code, at, name)) return at;
    return code + strlen(code);
}

const char *source_narrow_to_table(char *code, const char *name) {
    for (const char *at = code; *name && (at = strstr(at, name)); at++) {
        const char *value = assigned_value(code, at, name);
        if (!value || *value != '{') continue;
        int depth = 1;
        for (char *inside = code + (value - code) + 1; *inside && depth > 0; inside++) {
            depth += (*inside == '{') - (*inside == '}');
            if (depth > 1) *inside = ' ';
        }
        return value;
    }
    return code;
}

// Takes where the method's name ends.
static Calls read_call(const char *text, const char *code, const char *at, const char *name) {
    at += strspn(at, SPACE);
    if (*at == '(') at += 1 + strspn(at + 1, SPACE);
    const char *end = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
    if (!end || end[1 + strspn(end + 1, SPACE)] != ',') return CALLS_WITH_ANY_NAME;
    size_t length = (size_t)(end - at - 1);
    return length == strlen(name) && strncmp(text + (at + 1 - code), name, length) == 0 ? CALLS_WITH_THIS_NAME
                                                                                        : CALLS_NEVER;
}

Calls source_calls(const char *text, const char *code, const char *method, const char *name) {
    Calls calls = CALLS_NEVER;
    for (const char *at = code; (at = strstr(at, method)); at++) {
        const char *end = at + strlen(method);
        if (at == code || !strchr(":.", at[-1]) || g_ascii_isalnum(*end) || *end == '_') continue;
        Calls call = read_call(text, code, end, name);
        calls = MAX(calls, call);
    }
    return calls;
}

int source_line_at(const char *code, const char *place) {
    int line = 1;
    for (; code < place; code++) line += *code == '\n';
    return line;
}

int source_find_line(const char *text, const char *word, const char *pattern) {
    if (!strstr(text, word)) return 0;
    g_autofree char *code = source_code(text);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start;
    if (!g_regex_match(regex, code, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, NULL)) return 0;
    return source_line_at(code, code + start);
}
