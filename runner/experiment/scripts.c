// Finds the scripts that an experiment names and the modules that they require, on disk or among those that the store
// kept.
#include "runner/experiment/reader.h"

#include "runner/base/file.h"

bool names_script(const char *text) {
    size_t length = strlen(text);
    return strchr(text, '/') || (length > 4 && g_ascii_strcasecmp(text + length - 4, ".lua") == 0);
}

static const Script *find_among(const GArray *scripts, const char *name) {
    for (guint at = 0; scripts && at < scripts->len; at++)
        if (strcmp(g_array_index(scripts, Script, at).name, name) == 0) return &g_array_index(scripts, Script, at);
    return NULL;
}

const char *find_attached(const Reading *reading, const char *name) {
    const Script *found = find_among(reading->experiment->scripts, name);
    if (!found) found = find_among(reading->source->scripts, name);
    return found ? found->text : NULL;
}

Script *attach(Reading *reading, const char *name, const char *path, const char *text) {
    Arena *arena = reading->arena;
    const Script *known = find_among(reading->experiment->scripts, name);
    if (known) return arena_own(arena, g_memdup2(known, sizeof *known));
    Script *script =
        arena_copy(arena, Script, arena_text(arena, name), arena_text(arena, path), arena_text(arena, text));
    g_array_append_val(reading->experiment->scripts, *script);
    return script;
}

// A stored run has all the modules that it found, so for one of those the disk has no say.
static const Script *find_module(void *context, const Script *script, ModuleFolder folder, const char *name,
                                 GError **error) {
    Reading *reading = context;
    const Game *game = reading->experiment->game;
    const Script *neighbour = folder == FOLDER_OF_SCRIPT          ? script
                              : game && game->kind == GAME_SCRIPT ? find_among(reading->experiment->scripts, game->name)
                                                                  : NULL;
    if (!neighbour) return NULL;
    g_autofree char *stored_name = file_beside(neighbour->name, name), *path = file_beside(neighbour->path, name);
    const char *attached = find_attached(reading, stored_name);
    const char *text =
        reading->source->scripts ? attached : arena_own(reading->arena, file_read_module(path, neighbour->path, error));
    if (text && attached && strcmp(text, attached) != 0)
        return fail_null(error, ERROR_INPUT,
                         "the experiment has two different files that go by the name %s; rename one", stored_name);
    return text ? attach(reading, stored_name, path, text) : NULL;
}

const Script *read_script(Reading *reading, const Node *node) {
    g_autofree char *path = locate_file(reading, node);
    const char *text = find_attached(reading, node->text);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = text ? NULL : file_read(path, MAX_FILE_BYTES, &cause);
    if (cause) return node_fail_null(node, reading->error, "%s", cause->message);
    if (bytes) text = arena_own(reading->arena, decode_text(bytes, path, NULL, NULL, reading->error));
    if (!text) return NULL;
    Script *script = attach(reading, node->text, path, text);
    script->modules = modules_new(reading->arena, find_module, reading);
    return script;
}
