// Finds the scripts that an experiment names, on disk or among those that the store kept.
#include "runner/experiment/reader.h"

#include "runner/base/file.h"
#include "runner/base/limits.h"

bool names_script(const char *text) {
    size_t length = strlen(text);
    return strchr(text, '/') || (length > 4 && g_ascii_strcasecmp(text + length - 4, ".lua") == 0);
}

static const Script *find_among(const GArray *scripts, const char *name) {
    for (guint at = 0; scripts && at < scripts->len; at++)
        if (strcmp(g_array_index(scripts, Script, at).name, name) == 0) return &g_array_index(scripts, Script, at);
    return NULL;
}

// A path is relative to the file. One from the command line may be relative to the working folder instead.
static char *locate(const Reading *reading, const Node *node) {
    g_autofree char *folder = g_path_get_dirname(reading->experiment->file);
    if (g_path_is_absolute(node->text) || strcmp(folder, ".") == 0) return g_strdup(node->text);
    g_autofree char *beside = g_build_filename(folder, node->text, NULL);
    bool from_here = node->line == 0 && !g_file_test(beside, G_FILE_TEST_EXISTS);
    return from_here ? g_strdup(node->text) : g_steal_pointer(&beside);
}

static const char *read_text(Reading *reading, const Node *node, const char *path) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = file_read(path, MAX_FILE_BYTES, &cause);
    if (!bytes) {
        node_fail(node, reading->error, "%s", cause->message);
        return NULL;
    }
    gsize size = g_bytes_get_size(bytes);
    const char *data = size ? g_bytes_get_data(bytes, NULL) : "", *invalid;
    if (g_utf8_validate_len(data, size, &invalid)) {
        const char *text = arena_keep(reading->arena, g_strndup(data, size), g_free);
        return text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0);
    }
    int line = 1;
    for (const char *at = data; at < invalid; at++) line += *at == '\n';
    fail(reading->error, ERROR_INPUT, "%s:%d: the script is not UTF-8 text; save it as UTF-8", path, line);
    return NULL;
}

const char *find_attached(const Reading *reading, const char *name) {
    const Script *found = find_among(reading->experiment->scripts, name);
    if (!found) found = find_among(reading->source->scripts, name);
    return found ? found->text : NULL;
}

const Script *attach(Reading *reading, const char *name, const char *path, const char *text) {
    Arena *arena = reading->arena;
    Script *script = arena_zeros(arena, Script, 1);
    const Script *known = find_among(reading->experiment->scripts, name);
    *script = known ? *known : (Script){arena_text(arena, name), arena_text(arena, path), arena_text(arena, text)};
    if (!known) g_array_append_val(reading->experiment->scripts, *script);
    return script;
}

const Script *read_script(Reading *reading, const Node *node) {
    g_autofree char *path = locate(reading, node);
    const char *text = find_attached(reading, node->text);
    if (!text) text = read_text(reading, node, path);
    return text ? attach(reading, node->text, path, text) : NULL;
}
