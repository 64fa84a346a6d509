#include "runner/cli/cli.h"

#include "runner/base/file.h"
#include "runner/store/history.h"

static void add_argument(GStrvBuilder *arguments, const char *name, const char *value) {
    g_autofree char *argument = value ? g_strconcat("--", name, "=", value, NULL) : NULL;
    if (argument) g_strv_builder_add(arguments, argument);
}

Experiment *load_experiment(Invocation *call, const char *file, const char *text) {
    static const char *const names[OVERRIDES] = {"trials", "seed", "method", "engine"};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (int at = 0; at < OVERRIDES; at++) add_argument(builder, names[at], call->overrides[at]);
    for (char **set = call->sets; set && *set; set++) add_argument(builder, "set", *set);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return experiment_load(&(Source){file, (const char *const *)arguments, text, .games = call->games}, &call->error);
}

void replace_place(GError *error, const char *file, int line) {
    g_autofree char *escaped = g_regex_escape_string(file, -1), *pattern = g_strconcat("^", escaped, ":1:[0-9]+", NULL);
    g_autoptr(GRegex) place = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *message = error->message, *own = line ? g_strdup_printf("%s:%d", file, line) : g_strdup(file);
    error->message = g_regex_replace_literal(place, message, -1, 0, own, 0, NULL);
}

Experiment *load_game(Invocation *call, const char *game) {
    static const char ORIGIN[] = "oddsmith";
    g_autofree char *valid = g_utf8_make_valid(game, -1), *shown = text_printable(valid);
    if (file_is_yaml(valid))
        return fail_null(&call->error, ERROR_INPUT,
                         "oddsmith %s: %s is an experiment file; give the game that it names: its .lua file, or the "
                         "name of a built-in one",
                         call->command->name, shown);
    g_autoptr(GString) text = g_string_new("game: ");
    text_append_json(text, valid);
    Experiment *experiment = load_experiment(call, ORIGIN, text->str);
    if (!experiment) replace_place(call->error, ORIGIN, 0);
    return experiment;
}

const char *stored_experiment(Store *store, Arena *arena, const char *const *names, const char *given) {
    int found = text_find(given, names);
    return found >= 0 ? names[found] : store_experiment_of_file(store, arena, given);
}

bool check_not_a_game(Invocation *call, const char *file) {
    bool is_game = g_str_has_suffix(file, ".lua");
    for (const Game *const *game = registered_games; *game; game++)
        is_game = is_game || (strcmp(file, (*game)->name) == 0 && !g_file_test(file, G_FILE_TEST_IS_REGULAR));
    return !is_game || fail(&call->error, ERROR_INPUT,
                            "%s: this is not an experiment file; for a game, `oddsmith new %s` prints one", file, file);
}

// `files` has the file of each name so far, folded.
static bool check_name_is_new(Invocation *call, const Experiment *experiment, GHashTable *files) {
    g_autofree char *name = text_fold(experiment->name), *shown = text_excerpt(experiment->name);
    const char *other = g_hash_table_lookup(files, name);
    if (!other) g_hash_table_insert(files, g_steal_pointer(&name), (gpointer)experiment->file);
    return !other ||
           fail(&call->error, ERROR_INPUT, "%s:1:1: the name '%s' is also that of %s; give one another `name:`",
                experiment->file, shown, other);
}

// A mistake in a script or an option that several files share is told once. `told` has the lines so far.
static void append_new_lines(GString *out, const char *message, GHashTable *told) {
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_hash_table_add(told, g_strdup(*line))) g_string_append_printf(out, "%s%s", out->len ? "\n" : "", *line);
}

GPtrArray *load_experiments(Invocation *call) {
    g_autoptr(GPtrArray) experiments = g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) mistakes = g_string_new(NULL);
    for (char **file = call->operands; *file; file++) {
        Experiment *experiment = check_not_a_game(call, *file) ? load_experiment(call, *file, NULL) : NULL;
        if (experiment) g_ptr_array_add(experiments, experiment);
        if (experiment && check_name_is_new(call, experiment, files)) continue;
        append_new_lines(mistakes, call->error->message, told);
        g_clear_error(&call->error);
    }
    if (mistakes->len == 0) return g_steal_pointer(&experiments);
    return fail_null(&call->error, ERROR_INPUT, "%s", mistakes->str);
}
