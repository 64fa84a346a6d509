#include "runner/present/report/report.h"

#include "runner/base/file.h"
#include "runner/base/text.h"
#include "runner/present/model/outline.h"
#include "runner/present/report/index.h"
#include "runner/present/report/section.h"
#include "runner/store/runs.h"

static const char *checks_outcome(Page *page, const StoredRun *run) {
    if (run->passed + run->missed + run->unchecked == 0) return "No checks were asked for.";
    const char *unchecked =
        run->unchecked ? arena_format(page->arena, ", %s unchecked", digits_grouped(run->unchecked).text) : "";
    return arena_format(page->arena, "Checks: %s passed, %s missed%s.", digits_grouped(run->passed).text,
                        digits_grouped(run->missed).text, unchecked);
}

static const char *language_of(const char *file) {
    g_autofree char *lower = g_ascii_strdown(file, -1);
    return g_str_has_suffix(lower, ".lua") ? "lua" : file_is_yaml(file) ? "yaml" : "text";
}

static const char *commands_for(const Writer *writer) {
    const StoredRun *run = writer->run;
    // A leading - would make a name an option.
    g_autofree char *file = g_strconcat(*run->file == '-' ? "./" : "", run->file, NULL);
    g_autoptr(GString) commands = command_line("run", file, run->arguments);
    if (writer->db) text_append_shell(commands, "--db", writer->db);
    g_string_append(commands, "\noddsmith report");
    if (writer->db) text_append_shell(commands, "--db", writer->db);
    text_append_shell(commands, *run->name == '-' ? "--" : NULL, run->name);
    return arena_text(writer->page->arena, commands->str);
}

// Times are left out, so that running a file again gives the same page.
static void add_provenance(const Writer *writer) {
    Page *page = writer->page;
    const StoredRun *run = writer->run;
    page_add(page, (Block){BLOCK_HEADING, writer->without_sources ? "About this page" : "How to get this again"});
    page_add(page,
             (Block){BLOCK_TEXT, arena_format(page->arena, "Made by oddsmith %s with seed %" G_GINT64_FORMAT ". %s",
                                              run->version, run->seed, checks_outcome(page, run))});
    if (writer->without_sources) {
        if (run->findings->len)
            page_note(page, "The run had %u note%s or warning%s, left out here with the sources.", run->findings->len,
                      plural(run->findings->len), plural(run->findings->len));
        return;
    }
    FOR_EACH (const Finding, finding, run->findings)
        page_note(page, "%s: %s", finding_kinds[finding->kind], finding->text);
    page_add(page, (Block){BLOCK_CODE, commands_for(writer), NULL, "sh"});
    page_add(page, (Block){BLOCK_CODE, run->source, run->file, "yaml"});
    FOR_EACH (const Script, script, run->scripts)
        page_add(page, (Block){BLOCK_CODE, script->text, script->name, language_of(script->name)});
}

static bool add_defaults(Writer *writer, GError **error) {
    const GArray *sections = outline_sections(writer->page->arena, writer->store, writer->run,
                                              (Audience){writer->sections == 0, writer->without_sources}, error);
    for (guint at = 0; sections && at < sections->len; at++)
        if (!section_add(writer, &g_array_index(sections, Section, at), (int)at + 1, error)) return false;
    return sections;
}

static bool add_sections(Writer *writer, GError **error) {
    const GArray *sections = writer->run->sections;
    for (guint at = 0; at < sections->len; at++) {
        const Section *section = &g_array_index(sections, Section, at);
        if (!(section->chart == CHART_DEFAULTS ? add_defaults(writer, error)
                                               : section_add(writer, section, (int)at + 1, error)))
            return false;
    }
    return sections->len || add_defaults(writer, error);
}

// A game in Lua goes by the name of its file, from whichever folder an experiment reaches it. So does each version.
static const char *game_title(Arena *arena, const char *game) {
    g_auto(GStrv) paths = g_regex_split_simple("(?<=[^/])[.]lua(?:, |$)", game, 0, 0);
    GString *title = arena_string(arena);
    for (char **path = paths; *path && **path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        g_string_append_printf(title, "%s%s", title->len ? ", " : "", name);
    }
    return title->str;
}

static Page *make_page(Arena *arena, Store *store, Plotter *plotter, const ReportOptions *options, const StoredRun *run,
                       GError **error) {
    Page *page = page_new(arena, run->name, run->description ? run->description : run->name, NULL);
    const char *method = strcmp(run->method, "both") == 0    ? "simulated and solved"
                         : strcmp(run->method, "exact") == 0 ? "solved exactly"
                                                             : "simulated";
    page->subtitle = arena_format(page->arena, "%s · %s · %s point%s, %s", run->name,
                                  options->without_sources ? game_title(arena, run->game) : run->game,
                                  digits_grouped(run->points).text, plural(run->points), method);
    const char *setup = outline_setup(arena, store, run, !options->without_sources, error);
    if (!setup) return NULL;
    if (*setup) page_note(page, "%s", setup);
    if (run->missed)
        page_add(page, (Block){BLOCK_TEXT, options->without_sources
                                               ? "This run missed some of its checks."
                                               : "This run missed some of its checks. They are listed at the end."});
    Writer writer = {page, store, run, options->db, options->without_sources, plotter};
    if (!add_sections(&writer, error)) return NULL;
    add_provenance(&writer);
    const char *question = arena_format(arena, "%s%s", page->title, run->missed ? " (missed checks)" : "");
    page->label = index_label(
        arena, &(Entry){run->name, game_title(arena, run->game), question, writer.first_title, writer.first_text});
    return page;
}

static bool stage_run(Files *files, Index *index, Store *store, Plotter *plotter, const ReportOptions *options,
                      int64_t id, GError **error) {
    g_autoptr(Arena) arena = arena_new();
    const StoredRun *run = store_read_run(store, arena, id);
    Page *page = store_check(store, error) ? make_page(arena, store, plotter, options, run, error) : NULL;
    if (!page || !store_check(store, error)) return false;
    index_enter(index, page);
    return files_stage_page(files, page, error);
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

GPtrArray *report_write(Store *store, const char *const *names, const ReportOptions *options, GError **error) {
    const char *folder = options->folder;
    g_autoptr(Arena) arena = arena_new();
    Files *files = files_new(arena, folder);
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    store_hold_still(store);
    const GArray *finished = store_list_finished(store, arena);
    bool *chosen = arena_zeros(arena, bool, finished->len);
    if (!store_check(store, error) || !choose(finished, names, chosen, error)) return NULL;

    Index *index = index_read(arena, folder);
    Plotter *plotter = plotter_new(arena);
    for (guint at = 0; at < finished->len; at++) {
        const Listed *listed = &g_array_index(finished, Listed, at);
        if (!chosen[at]) continue;
        if (!stage_run(files, index, store, plotter, options, listed->run, error)) return NULL;
        g_ptr_array_add(pages, g_build_filename(folder, arena_format(arena, "%s.html", listed->name), NULL));
    }
    g_ptr_array_add(pages, g_build_filename(folder, "index.html", NULL));
    if (!store_check(store, error)) return NULL;
    return index_stage(index, files, error) && files_commit(files, error) ? g_steal_pointer(&pages) : NULL;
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
