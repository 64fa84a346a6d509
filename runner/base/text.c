#include "runner/base/text.h"

char *text_narrow(const char *text) {
    enum { FULL_WIDTH_FIRST = 0xff01, FULL_WIDTH_LAST = 0xff5e, MINUS_SIGN = 0x2212 };
    GString *narrow = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (character >= FULL_WIDTH_FIRST && character <= FULL_WIDTH_LAST) character -= FULL_WIDTH_FIRST - '!';
        g_string_append_unichar(narrow, g_unichar_isspace(character) ? ' ' : character == MINUS_SIGN ? '-' : character);
    }
    return g_strstrip(g_string_free(narrow, false));
}

char *text_fold(const char *text) {
    if (g_str_is_ascii(text)) return g_strstrip(g_ascii_strdown(text, -1));
    g_autofree char *narrow = text_narrow(text), *composed = g_utf8_normalize(narrow, -1, G_NORMALIZE_NFC);
    return g_utf8_casefold(composed, -1);
}

bool text_same(const char *a, const char *b) {
    g_autofree char *one = text_fold(a), *other = text_fold(b);
    return strcmp(one, other) == 0;
}

int text_find(const char *name, const char *const *names) {
    for (int at = 0; names[at]; at++)
        if (strcmp(name, names[at]) == 0) return at;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    for (int at = 0; names[at]; at++)
        if (text_same(valid, names[at])) return at;
    return -1;
}

enum { MOST_COMPARED = 64 };

// Edits between two short strings, where swapping neighbours is one edit.
static int distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, MOST_COMPARED), columns = (int)strnlen(b, MOST_COMPARED);
    int edits[MOST_COMPARED + 1][MOST_COMPARED + 1];
    for (int i = 0; i <= rows; i++)
        for (int j = 0; j <= columns; j++) {
            int best = i + j;
            if (i && j)
                best = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[rows][columns];
}

bool text_is_slip(const char *text, const char *name) {
    g_autofree char *valid = g_utf8_make_valid(text, -1), *folded = text_fold(valid);
    return distance(folded, name) <= 1;
}

int text_nearest(const char *wrong, const char *const *names) {
    enum { SHORTEST_PART = 3 };
    g_autofree char *folded = text_fold(wrong);
    int fewest = 2 + (int)strnlen(folded, MOST_COMPARED) / 4, nearest = -1;
    for (int at = 0; names[at]; at++) {
        g_autofree char *name = text_fold(names[at]);
        int edits = distance(folded, name);
        bool part =
            MIN(strlen(folded), strlen(name)) >= SHORTEST_PART && (strstr(name, folded) || strstr(folded, name));
        if (part && nearest < 0) edits = MIN(edits, fewest - 1);
        if (edits >= fewest) continue;
        fewest = edits;
        nearest = at;
    }
    return nearest;
}

char *text_suggest(const char *wrong, const char *const *names) {
    enum { MOST_LISTED = 24 };
    int nearest = text_nearest(wrong, names), count = (int)g_strv_length((char **)names);
    if (nearest >= 0) return g_strdup_printf("did you mean '%s'?", names[nearest]);
    if (count == 0) return g_strdup("there are none");

    GString *list = g_string_new(count == 1 ? "the only one is " : "choose from ");
    for (int at = 0; at < MIN(count, MOST_LISTED); at++)
        g_string_append_printf(list, "%s%s", at ? ", " : "", names[at]);
    if (count > MOST_LISTED) g_string_append(list, ", ...");
    return g_string_free(list, false);
}

// The bytes at its start that are printable ASCII, which is all of most texts.
static size_t plain_length(const char *text) {
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~') length++;
    return length;
}

char *text_printable(const char *text) {
    if (!text[plain_length(text)]) return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\n' || character == '\t')
            g_string_append(out, character == '\n' ? "\\n" : "\\t");
        else if (g_unichar_iscntrl(character))
            g_string_append_printf(out, "\\x%02x", character);
        else
            g_string_append_unichar(out, character);
    }
    return g_string_free(out, false);
}

char *text_excerpt(const char *text) {
    enum { LONGEST = 60 };
    g_autofree char *start = g_strndup(text, (size_t)8 * LONGEST), *printable = text_printable(start);
    if (g_utf8_strlen(printable, -1) <= LONGEST) return g_steal_pointer(&printable);
    *g_utf8_offset_to_pointer(printable, LONGEST) = '\0';
    return g_strconcat(printable, "...", NULL);
}

int text_width(const char *text) {
    int width = (int)plain_length(text);
    for (text += width; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

void text_append_json(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') g_string_append_c(out, '\\');
        if ((unsigned char)*text < ' ')
            g_string_append_printf(out, "\\u%04x", (unsigned)*text);
        else
            g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

void text_append_shell(GString *out, const char *option, const char *word) {
    bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./-=,%+")];
    g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(out, "%s%s %s", option ? " " : "", option ? option : "", quoted);
}

GString *command_line(const char *command, const char *file, const char *const *arguments) {
    GString *out = g_string_new("oddsmith ");
    text_append_shell(g_string_append(out, command), NULL, file);
    for (; *arguments; arguments++) {
        g_autofree char *option = g_strndup(*arguments, strcspn(*arguments, "="));
        text_append_shell(out, option, *arguments + strlen(option) + 1);
    }
    return out;
}
