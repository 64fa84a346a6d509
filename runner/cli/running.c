#include "runner/cli/cli.h"

#include "runner/base/separator.h"
#include "runner/present/terminal/summary.h"
#include "runner/simulate/isa.h"
#include "runner/store/prepared.h"
#include "runner/store/read_runs.h"
#include "runner/store/views.h"

#include <signal.h>
#include <unistd.h>

// Workers may still be busy with the experiment, so nothing is freed.
static G_NORETURN void end_process(Store *store, int status) {
    store_close(store);
    fflush(stdout);
    _exit(status);
}

static Digits count_text(double count) {
    return count < 9e18 ? digits_grouped((int64_t)count) : digits_shortest(count);
}

static void tell_reuse(const RunResult *result) {
    g_autoptr(GString) line = g_string_new(NULL);
    int told = 0, kinds = (result->trials_reused > 0) + (result->practices_reused > 0) + (result->answers_reused > 0);
    if (result->trials_reused > 0)
        g_string_append_printf(line, "%s%s trial%s", list_separator(told++, kinds, " and "),
                               count_text(result->trials_reused).text, result->trials_reused > 1 ? "s" : "");
    if (result->practices_reused)
        g_string_append_printf(line, "%s%d practice%s", list_separator(told++, kinds, " and "),
                               result->practices_reused, plural(result->practices_reused));
    if (result->answers_reused)
        g_string_append_printf(line, "%sthe exact answers of %s point%s", list_separator(told, kinds, " and "),
                               count_text(result->answers_reused).text, plural(result->answers_reused));
    if (line->len && result->trials_played > 0)
        say("note: reused %s from the store, and played %s %s", line->str, count_text(result->trials_played).text,
            result->trials_reused > 0   ? "more"
            : result->trials_played > 1 ? "trials"
                                        : "trial");
    else if (line->len)
        say("note: reused %s from the store", line->str);
}

// That finishing shards reuses their work is no news, but that it had to play trials is.
static void tell_effort(const RunOptions *options, const RunResult *result) {
    if (result->slowness) say("note: %s", result->slowness);
    if (result->started_over)
        say("note: `forget` removed work that this run was using, so that work was done again");
    else if (!options->origin)
        tell_reuse(result);
    else if (result->trials_played > result->trials_damaged)
        say("note: played %s trials that the shards lacked",
            count_text(result->trials_played - result->trials_damaged).text);
}

static void tell_findings(const Invocation *call, const RunOptions *options, const RunResult *result) {
    static const char *const leads[] = {"note: ", "warning: ", "missed: ", ""};
    const GArray *findings = result->summary.findings;
    if (result->trials_damaged > 0)
        say("warning: the store's tally of %s trials was damaged, so they were played again",
            count_text(result->trials_damaged).text);
    if (!call->quiet) tell_effort(options, result);
    for (guint at = 0; findings && at < findings->len; at++) {
        const Finding *finding = &g_array_index(findings, Finding, at);
        if (finding->kind != FINDING_NOTE || !call->quiet) say("%s%s", leads[finding->kind], finding->text);
    }
}

// What someone who goes on to query the experiment's view would not expect.
static void tell_view(Store *store, int64_t run) {
    if (!store_shows_run(store, run))
        say("note: the views keep a newer result of this experiment; this one is run %" G_GINT64_FORMAT
            " in all_results",
            run);
    g_auto(GStrv) settings = store_settings(store, run, false);
    for (char **name = settings; *name; name++) {
        g_autofree char *column = store_setting_column(*name, settings);
        if (strcmp(column, *name) != 0)
            say("note: %s has a meaning of its own in SQL, so the view calls that parameter %s", *name, column);
    }
}

bool ready_to_run(Invocation *call, RunOptions *options) {
    options->stop = &stop_signal;
    if (!call->quiet && isatty(STDERR_FILENO)) options->show = progress_show;
    return isa_choose(&options->isa, &call->error);
}

void run_or_end(Invocation *call, const RunOptions *options, Store *store, Experiment *experiment, RunResult *result) {
    shelving_open(call, experiment, experiment->name);
    stopping_catch();
    bool done = run_experiment(experiment, store, options, result, &call->error);
    stopping_release();
    progress_clear();
    shelving_tell(experiment);
    if (!done) {
        say("%s", call->error->message);
        if (call->advise) call->advise(call->error);
        if (stop_signal) say("stopped; the latest work could not be saved, and the same command does it again");
        end_process(store, stop_signal ? EXIT_SIGNALLED + stop_signal : call->error->code);
    }
    if (stop_signal) {
        tell_findings(call, options, result);
        say(result->saved_work || store_shelf_has_saved(experiment->shelf)
                ? "stopped; the work so far is saved, and the same command carries on"
                : "stopped; this run had stored nothing yet");
        end_process(store, EXIT_SIGNALLED + stop_signal);
    }
}

static int run_one(Invocation *call, const RunOptions *options, Store *store, Experiment *experiment, GArray *runs) {
    g_auto(RunResult) result;
    for (guint note = 0; note < experiment->notes->len && !call->quiet; note++)
        say("note: %s", g_array_index(experiment->notes, char *, note));
    run_or_end(call, options, store, experiment, &result);
    if (options->only_practises) return 0;
    Shard shard = options->shard;
    if (call->format == FORMAT_TABLE && !shard.count) {
        if (runs->len) putchar('\n');
        summary_print(experiment, &result, options->isa, store, call->db, &call->error);
    }
    g_array_append_val(runs, result.id);
    tell_findings(call, options, &result);
    if (result.summary.status == STATUS_FINISHED && !call->quiet) tell_view(store, result.id);
    if (result.summary.status == STATUS_PARTIAL && !call->quiet)
        say("note: shard %d of %d is stored; `oddsmith merge` finishes the run once it has them all", shard.index,
            shard.count);
    return result.summary.status == STATUS_FAILED ? ERROR_FAILED : result.summary.missed ? EXIT_MISSED : 0;
}

int run_experiments(Invocation *call, RunOptions options, Store *store, const GPtrArray *experiments,
                    const GArray *origins) {
    if (!ready_to_run(call, &options)) return 0;
    for (guint at = 0; at < experiments->len; at++) {
        const Experiment *experiment = experiments->pdata[at];
        if (!store_accepts_name(store, experiment->name, experiment->file, &call->error)) return 0;
    }
    // A reader that stops early, such as head, must not cost the later files their run.
    signal(SIGPIPE, SIG_IGN);

    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(int64_t));
    int status = 0;
    for (guint at = 0; at < experiments->len && !call->error; at++) {
        options.origin = origins ? &g_array_index(origins, Origin, at) : NULL;
        int own = run_one(call, &options, store, experiments->pdata[at], runs);
        if (own && status != ERROR_FAILED) status = own;
    }
    if (call->format != FORMAT_TABLE && runs->len && !call->error) {
        g_autofree char *sql = store_rows_sql(store, &g_array_index(runs, int64_t, 0), (int)runs->len);
        listing_print_query(store, sql, call->format, &call->error);
    }
    return status;
}
