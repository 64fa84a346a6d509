#include "runner/report/report.h"

#include "runner/base/text.h"
#include "runner/report/files.h"
#include "runner/report/section.h"
#include "runner/store/runs.h"

static const char *checks_outcome(Page *page, const StoredRun *run) {
    if (run->passed + run->missed + run->unchecked == 0) return "No checks were asked for.";
    const char *unchecked =
        run->unchecked ? arena_format(page->arena, ", %s unchecked", digits_grouped(run->unchecked).text) : "";
    return arena_format(page->arena, "Checks: %s passed, %s missed%s.", digits_grouped(run->passed).text,
                        digits_grouped(run->missed).text, unchecked);
}

// Times are left out, so that running a file again gives the same page.
static void add_provenance(Page *page, const StoredRun *run) {
    page_add(page, (Block){BLOCK_HEADING, "How to get this again"});
    page_add(page,
             (Block){BLOCK_TEXT, arena_format(page->arena, "Made by oddsmith %s with seed %" G_GINT64_FORMAT ". %s",
                                              run->version, run->seed, checks_outcome(page, run))});
    for (guint at = 0; at < run->findings->len; at++) {
        const Finding *finding = &g_array_index(run->findings, Finding, at);
        page_add(page,
                 (Block){BLOCK_NOTE, arena_format(page->arena, "%s: %s", finding_kinds[finding->kind], finding->text)});
    }
    g_autoptr(GString) command = command_line("run", run->file, run->arguments);
    text_append_shell(g_string_append(command, "\noddsmith report"), NULL, run->name);
    page_add(page, (Block){BLOCK_CODE, arena_text(page->arena, command->str), NULL, "sh"});
    page_add(page, (Block){BLOCK_CODE, run->source, run->file, "yaml"});
    for (guint at = 0; at < run->scripts->len; at++) {
        const Script *script = &g_array_index(run->scripts, Script, at);
        page_add(page, (Block){BLOCK_CODE, script->text, script->name, "lua"});
    }
}

static Page *make_page(Arena *arena, Store *store, const StoredRun *run, GError **error) {
    Page *page = page_new(arena, run->name, run->description ? run->description : run->name, NULL);
    const char *method = strcmp(run->method, "both") == 0    ? "simulated and solved"
                         : strcmp(run->method, "exact") == 0 ? "solved exactly"
                                                             : "simulated";
    page->subtitle = arena_format(page->arena, "%s · %s · %s point%s, %s", run->name, run->game,
                                  digits_grouped(run->points).text, plural(run->points), method);
    if (run->missed)
        page_add(page, (Block){BLOCK_TEXT, "This run missed some of its checks. They are listed at the end."});
    const GArray *sections = run->sections->len ? run->sections : default_sections(arena, store, run);
    for (guint at = 0; at < sections->len; at++)
        if (!section_add(page, store, &g_array_index(sections, Section, at), (int)at + 1, error)) return NULL;
    add_provenance(page, run);
    return page;
}

static bool stage_page(Files *files, Page *page, GError **error) {
    g_autofree char *html = page_html(page), *markdown = page_markdown(page);
    int charts = 0;
    for (guint at = 0; at < page->blocks->len; at++) {
        const char *svg = g_array_index(page->blocks, Block, at).svg;
        if (svg && !files_stage(files, arena_keep(page->arena, chart_file_name(page->name, ++charts), g_free),
                                arena_format(page->arena, "%s\n", svg), error))
            return false;
    }
    while (files_retire(files, arena_keep(page->arena, chart_file_name(page->name, ++charts), g_free))) {
    }
    return files_stage(files, arena_format(page->arena, "%s.html", page->name), html, error) &&
           files_stage(files, arena_format(page->arena, "%s.md", page->name), markdown, error);
}

static bool stage_run(Files *files, Store *store, int64_t id, GError **error) {
    g_autoptr(Arena) arena = arena_new();
    const StoredRun *run = store_read_run(store, arena, id);
    Page *page = store_check(store, error) ? make_page(arena, store, run, error) : NULL;
    return page && store_check(store, error) && stage_page(files, page, error);
}

// Marks the experiments that the names ask for.
static bool choose(const GArray *finished, const char *const *names, bool *chosen, GError **error) {
    g_autofree const char **known = g_new0(const char *, finished->len + 1);
    for (guint at = 0; at < finished->len; at++) {
        known[at] = g_array_index(finished, Listed, at).name;
        chosen[at] = !*names;
    }
    if (finished->len == 0) return fail(error, ERROR_INPUT, "report: the store has no finished run");
    for (; *names; names++) {
        int at = text_find(*names, known);
        g_autofree char *shown = text_excerpt(*names), *help = at < 0 ? text_suggest(shown, known) : NULL;
        if (at < 0) return fail(error, ERROR_INPUT, "report: the store has no finished run of '%s'; %s", shown, help);
        chosen[at] = true;
    }
    return true;
}

GPtrArray *report_write(Store *store, const char *const *names, const char *folder, GError **error) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Files) files = files_new(folder);
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    store_hold_still(store);
    const GArray *finished = store_list_finished(store, arena);
    bool *chosen = arena_zeros(arena, bool, finished->len);
    if (!store_check(store, error) || !choose(finished, names, chosen, error)) return NULL;

    Page *index = page_new(arena, "index", "Experiments", "Questions about games of chance, answered by oddsmith.");
    Tabular *list = tabular_new(arena, (const char *const[]){"experiment", "question", NULL});
    list->links = arena_array(arena, sizeof(char *));
    for (guint at = 0; at < finished->len; at++) {
        const Listed *listed = &g_array_index(finished, Listed, at);
        const char *path = arena_keep(
            arena, g_build_filename(folder, arena_format(index->arena, "%s.html", listed->name), NULL), g_free);
        if (chosen[at] && !stage_run(files, store, listed->run, error)) return NULL;
        if (chosen[at]) g_ptr_array_add(pages, g_strdup(path));
        if (!chosen[at] && !g_file_test(path, G_FILE_TEST_EXISTS)) continue;
        g_array_append_val(list->links, listed->name);
        tabular_add(list, listed->name);
        tabular_add(list, arena_format(index->arena, "%s%s", listed->description ? listed->description : listed->game,
                                       listed->missed ? " (missed checks)" : ""));
    }
    page_add(index, (Block){BLOCK_TABLE, .table = list});
    g_ptr_array_add(pages, g_build_filename(folder, "index.html", NULL));
    return stage_page(files, index, error) && files_commit(files, error) ? g_steal_pointer(&pages) : NULL;
}

static bool check_sections(const GPtrArray *experiments, Store *scratch, GError **error) {
    for (guint nth = 0; nth < experiments->len; nth++) {
        const GArray *sections = ((const Experiment *)experiments->pdata[nth])->sections;
        for (guint at = 0; at < sections->len; at++)
            if (!section_check(scratch, &g_array_index(sections, Section, at), (int)at + 1, error)) return false;
    }
    return true;
}

bool report_check(const GPtrArray *experiments, Store *store, GError **error) {
    bool any = false;
    for (guint at = 0; at < experiments->len; at++)
        any = any || ((const Experiment *)experiments->pdata[at])->sections->len;
    if (!any) return true;
    g_autoptr(Store) scratch = store_scratch();
    for (guint at = 0; at < experiments->len; at++)
        store_end_run(scratch, store_start_run(scratch, experiments->pdata[at], &(Origin){0}),
                      &(RunSummary){STATUS_FINISHED});
    if (store && check_sections(experiments, scratch, NULL)) return true;
    if (store) store_mimic(scratch, store);
    return check_sections(experiments, scratch, error);
}
