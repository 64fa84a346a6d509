#include "runner/experiment/node.h"

#include <string.h>

enum { NO_BREAK_SPACE = 0xa0, FULL_WIDTH_SPACE = 0x3000, FULL_WIDTH_COLON = 0xff1a };

const char *typo_in_indent(const char *text, int *column) {
    *column = (int)strspn(text, " ");
    gunichar character = g_utf8_get_char(text + *column);
    if (g_unichar_type(character) != G_UNICODE_SPACE_SEPARATOR && character != '\t') return NULL;
    switch (character) {
    case '\t': return "the line is indented with a tab; YAML needs plain spaces";
    case FULL_WIDTH_SPACE: return "the line is indented with a full-width space (U+3000); YAML needs plain spaces";
    case NO_BREAK_SPACE: return "the line is indented with a no-break space (U+00A0); YAML needs plain spaces";
    default: return "the line is indented with an unusual space character; YAML needs plain spaces";
    }
}

const char *typo_in_pair(const char *text) {
    if (g_str_has_prefix(text, "```")) return "this is a code fence, which was copied along with the file; remove it";
    for (; *text && *text != '\n' && *text != '#'; text = g_utf8_next_char(text)) {
        if (g_utf8_get_char(text) == FULL_WIDTH_COLON)
            return "this has a full-width colon (：, U+FF1A); YAML needs a plain colon and a space";
        if (*text == '=') return "YAML joins a key to its value with a colon and a space, not with =";
        if (*text != ':') continue;
        gunichar next = g_utf8_get_char(text + 1);
        if (next == FULL_WIDTH_SPACE) return "a full-width space (U+3000) follows the colon; YAML needs a plain space";
        if (next == NO_BREAK_SPACE) return "a no-break space (U+00A0) follows the colon; YAML needs a plain space";
        return next && !g_ascii_isspace(text[1]) ? "YAML needs a space after the colon" : NULL;
    }
    return NULL;
}

static bool starts_with_digit(const Node *node) {
    return node->kind == NODE_SCALAR && g_ascii_isdigit(node->text[node->text[0] == '-']);
}

static size_t leading_digits(const Node *node) { return strspn(node->text + (node->text[0] == '-'), G_CSET_DIGITS); }

// A run is entries with no space after their commas. [2,3,4] and [100,200] are taken as lists.
static bool could_be_one_number(const Node *const *run, int length, bool among_others) {
    bool grouped = leading_digits(run[0]) <= 3 && !strchr(run[0]->text, '.'), padded = false;
    for (int at = 1; at < length; at++) {
        grouped = grouped && leading_digits(run[at]) == 3;
        padded = padded || (run[at]->text[0] == '0' && leading_digits(run[at]) > 1);
    }
    bool decimal = length == 2 && among_others && !strchr(run[0]->text, '.') && !strchr(run[1]->text, '.');
    return padded || decimal || (grouped && (among_others || leading_digits(run[0]) < 3));
}

bool typo_check_commas(const Node *list, GError **error) {
    for (int first = 0, end; list->kind == NODE_LIST && first < list->count; first = end) {
        const Node *const *run = list->children + first;
        end = first + 1;
        while (end < list->count && starts_with_digit(*run) && list->children[end]->after_comma &&
               g_ascii_isdigit(list->children[end]->text[0]))
            end++;
        if (end - first > 1 && could_be_one_number(run, end - first, end - first < list->count))
            return node_fail(*run, error,
                             "'%.20s,%.20s' in a list could be one number or two; put a space after a comma between "
                             "values, and write a number as 1000 or 0.5",
                             run[0]->text, run[1]->text);
    }
    return true;
}
