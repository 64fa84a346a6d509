#include "runner/cli/running.h"

#include "runner/base/text.h"
#include "runner/cli/progress.h"
#include "runner/cli/summary.h"
#include "runner/engine/isa.h"
#include "runner/store/views.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static atomic_int stop_signal;

static void note_signal(int signal) { stop_signal = signal; }

// A second signal ends the process at once; the store is whole either way.
static void handle_signals(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

// GLib's count is of the cores online, whatever taskset or a cluster allows.
int default_threads(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : (int)g_get_num_processors();
}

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
    if (result->trials_reused > 0)
        g_string_append_printf(line, "%s trial%s", count_text(result->trials_reused).text,
                               result->trials_reused > 1 ? "s" : "");
    if (result->answers_reused)
        g_string_append_printf(line, "%sthe exact answers of %s point%s", line->len ? " and " : "",
                               count_text(result->answers_reused).text, plural(result->answers_reused));
    if (line->len && result->trials_played > 0)
        say("note: reused %s from the store, and played %s more", line->str, count_text(result->trials_played).text);
    else if (line->len)
        say("note: reused %s from the store", line->str);
}

static void tell_findings(const Running *running, const RunResult *result) {
    static const char *const leads[] = {"note: ", "warning: ", "missed: ", ""};
    const GArray *findings = result->summary.findings;
    if (result->trials_damaged > 0)
        say("warning: the store's tally of %s trials was damaged, so they were played again",
            count_text(result->trials_damaged).text);
    if (!running->quiet && !running->finishing_shards) tell_reuse(result);
    for (guint at = 0; findings && at < findings->len; at++) {
        const Finding *finding = &g_array_index(findings, Finding, at);
        if (finding->kind != FINDING_NOTE || !running->quiet) say("%s%s", leads[finding->kind], finding->text);
    }
}

static int run_one(Invocation *call, const Running *running, Store *store, const Experiment *experiment, GArray *runs) {
    g_auto(RunResult) result;
    for (guint note = 0; note < experiment->notes->len && !running->quiet; note++)
        say("note: %s", g_array_index(experiment->notes, char *, note));
    handle_signals(note_signal);
    bool done = run_experiment(experiment, store, &running->options, &result, &call->error);
    handle_signals(SIG_DFL);
    progress_clear();
    if (!done) {
        say("%s", call->error->message);
        end_process(store, call->error->code);
    }
    if (stop_signal) {
        tell_findings(running, &result);
        say("stopped; the work so far is saved, and the same command carries on");
        end_process(store, EXIT_SIGNALLED + stop_signal);
    }
    Shard shard = running->options.shard;
    if (running->format == FORMAT_TABLE && !shard.count) {
        if (runs->len) putchar('\n');
        summary_print(experiment, &result, running->options.isa, store, running->db, &call->error);
    }
    g_array_append_val(runs, result.id);
    tell_findings(running, &result);
    if (result.summary.status == STATUS_PARTIAL && !running->quiet)
        say("note: shard %d of %d is stored; `oddsmith merge` finishes the run once it has them all", shard.index,
            shard.count);
    return result.summary.status == STATUS_FAILED ? ERROR_FAILED : result.summary.missed ? EXIT_MISSED : 0;
}

int run_experiments(Invocation *call, Running *running, Store *store, const GPtrArray *experiments) {
    if (!isa_choose(&running->options.isa, &call->error)) return 0;
    for (guint at = 0; at < experiments->len; at++) {
        const Experiment *experiment = experiments->pdata[at];
        if (!store_accepts_name(store, experiment->name, experiment->file, &call->error)) return 0;
    }
    // A reader that stops early, such as head, must not cost the later files their run.
    signal(SIGPIPE, SIG_IGN);
    running->options.stop = &stop_signal;
    if (!running->quiet && isatty(STDERR_FILENO)) running->options.show = progress_show;

    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(int64_t));
    int status = 0;
    for (guint at = 0; at < experiments->len && !call->error; at++) {
        int own = run_one(call, running, store, experiments->pdata[at], runs);
        if (own && status != ERROR_FAILED) status = own;
    }
    if (running->format != FORMAT_TABLE && !call->error) {
        g_autofree char *sql = store_rows_sql(store, &g_array_index(runs, int64_t, 0), (int)runs->len);
        listing_print_query(store, sql, running->format, &call->error);
    }
    return status;
}
