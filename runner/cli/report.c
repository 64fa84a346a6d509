#include "runner/cli/cli.h"

#include "runner/present/report/report.h"
#include "runner/review/review.h"
#include "runner/store/read_runs.h"

// A review has its own page, so the experiments behind it get theirs only by name. NULL if the store has no others.
static const char *const *names_unasked(Store *store, Arena *arena, GError **error) {
    const GArray *finished = store_list_finished(store, arena);
    GArray *names = arena_array(arena, sizeof(char *));
    FOR_EACH (const Listed, listed, finished) {
        g_autoptr(Arena) scratch = arena_new();
        const StoredRun *run = store_read_run(store, scratch, listed->run);
        if (!run || !review_wrote(run->source)) g_array_append_val(names, listed->name);
    }
    if (names->len || finished->len == 0) return (const char *const *)(void *)names->data;
    g_autofree char *name = text_excerpt(g_array_index(finished, Listed, 0).name);
    fail(error, ERROR_INPUT,
         "report: the store has only the experiments behind a review, which wrote its own page; for theirs, name them, "
         "as '%s'",
         name);
    return NULL;
}

static int report(Invocation *call) {
    g_autofree char *folder = NULL;
    gboolean without_sources = false;
    const GOptionEntry options[] = {TEXT_OPTION("out", &folder, "The folder for the pages (default: reports)", "DIR"),
                                    FLAG_OPTION("without-sources", &without_sources,
                                                "Leave out the scripts, card lists, experiment files and queries"),
                                    DB_OPTION(call),
                                    {0}};
    if (!parse_options(call, 0, INT_MAX, options)) return 0;
    g_autoptr(Store) store = store_open(store_path(call), STORE_READ, &call->error);
    g_autoptr(Arena) arena = arena_new();
    const char *const *stored = store && *call->operands ? store_list_names(store, arena) : NULL;
    for (char **given = call->operands; stored && *given; given++) {
        const char *name = stored_experiment(store, arena, stored, *given);
        if (!name) continue;
        g_free(*given);
        *given = g_strdup(name);
    }
    ReportOptions asked = {folder ? folder : "reports", call->db, without_sources};
    const char *const *names =
        store && !*call->operands ? names_unasked(store, arena, &call->error) : (const char *const *)call->operands;
    g_autoptr(GPtrArray) pages = store && names ? report_write(store, names, &asked, &call->error) : NULL;
    g_autofree char *named = *call->operands ? g_strjoinv(" ", call->operands) : NULL;
    if (pages) note_unfinished(store, named);
    for (guint at = 0; pages && at < pages->len; at++) {
        g_autofree char *path = text_printable(pages->pdata[at]);
        puts(path);
    }
    return 0;
}

const Command report_command = {"report", "[EXPERIMENT...]", "Write HTML and Markdown pages with charts", report};
