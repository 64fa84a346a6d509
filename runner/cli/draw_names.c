#include "runner/cli/draw_names.h"

#include "runner/base/error.h"
#include "runner/base/file.h"
#include "runner/base/text.h"

enum { MAX_NAMES_BYTES = 64 << 20 };

static char *read_text(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, MAX_NAMES_BYTES, error);
    if (!bytes) return NULL;
    gsize size = g_bytes_get_size(bytes), length = 0;
    const char *data = size ? g_bytes_get_data(bytes, NULL) : "";
    bool wide = size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0);
    g_autofree char *text = g_convert(data, (gssize)size, "UTF-8", wide ? "UTF-16" : "UTF-8", NULL, &length, NULL);
    if (text && g_utf8_validate_len(text, length, NULL)) return g_steal_pointer(&text);
    fail(error, ERROR_INPUT, "%s: this is not UTF-8 text; save it as plain text in UTF-8, with one name a line", path);
    return NULL;
}

// Byte-order marks and other unseen characters count too, or a line that looks empty would hold a ticket.
static bool is_blank(const char *at) {
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || g_unichar_iscntrl(character) ||
           g_unichar_type(character) == G_UNICODE_FORMAT;
}

static char *trim(char *line) {
    char *end = line + strlen(line);
    while (line < end && is_blank(line)) line = g_utf8_next_char(line);
    while (line < end && is_blank(g_utf8_prev_char(end))) end = g_utf8_prev_char(end);
    *end = '\0';
    return line;
}

GPtrArray *names_read(const char *path, int most, GError **error) {
    g_autofree char *text = read_text(path, error);
    if (!text) return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (char *rest = text, *line; (int)names->len <= most && (line = strsep(&rest, "\r\n"));)
        if (*(line = trim(line))) g_ptr_array_add(names, text_printable(g_strdelimit(line, "\t", ' ')));
    if (names->len == 0)
        fail(error, ERROR_INPUT, "%s: there are no names in it; put one on each line", path);
    else if ((int)names->len > most)
        fail(error, ERROR_INPUT, "%s: there are more names than the limit of %s", path, digits_grouped(most).text);
    else
        return g_steal_pointer(&names);
    return NULL;
}

int names_find_twin(const GPtrArray *names, int *earlier) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL); // plus 1
    for (int at = 0; at < (int)names->len; at++) {
        g_autofree char *folded = text_fold(names->pdata[at]);
        if ((*earlier = GPOINTER_TO_INT(g_hash_table_lookup(places, folded)) - 1) >= 0) return at;
        g_hash_table_insert(places, g_steal_pointer(&folded), GINT_TO_POINTER(at + 1));
    }
    return -1;
}
