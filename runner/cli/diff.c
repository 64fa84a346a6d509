#include "runner/cli/cli.h"

#include "runner/base/file.h"
#include "runner/base/line_diff.h"
#include "runner/present/report/changes.h"
#include "runner/present/terminal/changes.h"

static const char *find_experiment(Invocation *call, Store *store, Arena *arena) {
    const char *const *names = store_list_names(store, arena), *given = call->operands[0];
    const char *name = stored_experiment(store, arena, names, given);
    if (!store_check(store, &call->error) || name) return name;
    g_autofree char *shown = text_excerpt(given), *help = text_suggest(shown, names);
    fail(&call->error, ERROR_INPUT, "diff: the store has no experiment '%s'; %s", shown, help);
    return NULL;
}

static char *list_finished(const GArray *history) {
    enum { MOST_LISTED = 10 };
    GString *list = g_string_new(NULL);
    for (guint at = history->len, count = 0; at-- > 0 && count <= MOST_LISTED;) {
        const PastRun *run = &g_array_index(history, PastRun, at);
        if (run->is_finished && count++ == MOST_LISTED)
            g_string_append(list, ", ...");
        else if (run->is_finished)
            g_string_append_printf(list, "%s%" G_GINT64_FORMAT, list->len ? ", " : "", run->id);
    }
    return g_string_free(list->len ? list : g_string_append(list, "none"), false);
}

static bool pick_named(Invocation *call, const GArray *history, const char *name, const char *text,
                       const PastRun **run) {
    gint64 id = 0;
    g_autofree char *narrow = text_narrow(text), *shown = text_excerpt(text), *finished = list_finished(history);
    g_ascii_string_to_signed(narrow, 10, 1, INT64_MAX, &id, NULL);
    for (guint at = 0; at < history->len; at++)
        if (g_array_index(history, PastRun, at).id == id) *run = &g_array_index(history, PastRun, at);
    if (*run && (*run)->is_finished) return true;
    return *run ? fail(&call->error, ERROR_INPUT,
                       "diff: run %s of %s did not finish, and is '%s'; its finished runs: %s", shown, name,
                       (*run)->status, finished)
                : fail(&call->error, ERROR_INPUT, "diff: %s has no run '%s'; its finished runs: %s", name, shown,
                       finished);
}

static bool pick_runs(Invocation *call, const GArray *history, const char *experiment, const PastRun **runs) {
    g_autofree char *name = text_excerpt(experiment), *finished = list_finished(history);
    if (call->operands[1] && !call->operands[2])
        return fail(&call->error, ERROR_INPUT,
                    "diff: give two runs, or none for the last two; the finished runs of %s: %s", name, finished);
    if (call->operands[1])
        return pick_named(call, history, name, call->operands[1], &runs[0]) &&
               pick_named(call, history, name, call->operands[2], &runs[1]) &&
               (runs[0] != runs[1] ||
                fail(&call->error, ERROR_INPUT, "diff: both runs are the same; give two that differ"));
    int wanted = 2;
    for (guint at = history->len; at-- > 0 && wanted;)
        if (g_array_index(history, PastRun, at).is_finished) runs[--wanted] = &g_array_index(history, PastRun, at);
    if (wanted)
        return fail(&call->error, ERROR_INPUT,
                    "diff: %s has %s finished run, and it takes two; edit it, and run it again", name,
                    wanted == 1 ? "only one" : "no");
    const PastRun *latest = &g_array_index(history, PastRun, history->len - 1);
    if (latest != runs[1])
        say("note: the latest run, %" G_GINT64_FORMAT ", did not finish, and is left out", latest->id);
    return true;
}

// The store may be far from its files, so one that cannot be read is passed over.
static void tell_if_edited(const char *path, const char *stored, int64_t run) {
    enum { LARGEST_FILE = 64 << 20 };
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read_text(path, LARGEST_FILE, NULL) : NULL,
                    *edits = text ? line_diff(stored, text) : NULL, *shown = text_printable(path);
    if (edits && *edits)
        say("note: %s has been edited since run %" G_GINT64_FORMAT "; run the experiment again to see what that does",
            shown, run);
}

// `given` is what named the experiment, which may be its file.
static void tell_later_edits(const StoredRun *run, const char *given) {
    g_autofree char *name = g_path_get_basename(run->file), *given_name = g_path_get_basename(given);
    const char *file = strcmp(name, given_name) == 0 && g_file_test(given, G_FILE_TEST_EXISTS) ? given : run->file;
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR)) return;
    tell_if_edited(file, run->source, run->id);
    FOR_EACH (const Script, script, run->scripts) {
        g_autofree char *path = file_beside(file, script->name);
        tell_if_edited(path, script->text, run->id);
    }
}

static int diff(Invocation *call) {
    g_autofree char *folder = NULL;
    gboolean whole = false;
    const GOptionEntry options[] = {FLAG_OPTION("all", &whole, "Print every edited line, and every number that moved"),
                                    TEXT_OPTION("out", &folder, "Also write a page in this folder", "DIR"),
                                    DB_OPTION(call),
                                    FORMAT_OPTION(call),
                                    {0}};
    if (!parse_options(call, 1, 3, options)) return 0;
    g_autoptr(Store) store = store_open(store_path(call), STORE_READ, &call->error);
    if (!store) return 0;
    g_autoptr(Arena) arena = arena_new();
    store_hold_still(store);
    const char *name = find_experiment(call, store, arena);
    const GArray *history = name ? store_history(store, arena, name) : NULL;
    const PastRun *runs[2] = {0};
    if (!history || !store_check(store, &call->error) || !pick_runs(call, history, name, runs)) return 0;
    const Changes *changes = changes_between(arena, store, runs[0], runs[1], &call->error);
    g_autofree char *page = changes && folder ? changes_write(changes, name, folder, &call->error) : NULL;
    const StoredRun *latest = runs[1] && !call->operands[1] ? store_read_run(store, arena, runs[1]->id) : NULL;
    if (call->error || !store_check(store, &call->error)) return 0;
    changes_print(changes, call->format, whole);
    if (latest) tell_later_edits(latest, call->operands[0]);
    g_autofree char *shown = page ? text_printable(page) : NULL;
    if (shown) say("note: the page is %s", shown);
    return 0;
}

const Command diff_command = {"diff", "EXPERIMENT [RUN RUN]",
                              "Show the edits between two runs, and the numbers that moved", diff};
