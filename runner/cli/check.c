#include "runner/cli/cli.h"

#include "runner/experiment/courses.h"
#include "runner/present/report/report.h"
#include "runner/run/scripts.h"

static int print_c(Invocation *call, const Experiment *experiment, bool is_tuned) {
    if (experiment->versions->len > 1)
        return fail(&call->error, ERROR_INPUT,
                    "%s: --emit-c takes one version of the game; pick it with --set game=FILE", experiment->file);
    g_autofree char *source = scripts_as_c(experiment, is_tuned);
    if (!source)
        return fail(&call->error, ERROR_INPUT, "%s: it has no scripts, or they are too long to compile",
                    experiment->file);
    fputs(source, stdout);
    return 0;
}

static int check(Invocation *call) {
    g_autofree char *emitted = NULL;
    int code = 0;
    const GOptionEntry entries[] = {
        OVERRIDE_OPTIONS(call, SWEEP_HELP),
        DB_OPTION(call),
        TEXT_OPTION("emit-c", &emitted, "Print the C that the scripts become, tuned or general", "CODE"),
        {0}};
    if (!parse_options(call, 1, INT_MAX, entries) ||
        !option_choice(call, "emit-c", emitted, (const char *const[]){"tuned", "general", NULL}, &code))
        return 0;
    if (emitted && call->operands[1]) return fail(&call->error, ERROR_INPUT, "oddsmith check: --emit-c takes one file");
    g_autoptr(GPtrArray) experiments = load_experiments(call);
    if (experiments && emitted) return print_c(call, experiments->pdata[0], code == 0);
    // The store matters only where a report reads other experiments.
    g_autoptr(Store) store = experiments ? store_open(store_path(call), STORE_READ, NULL) : NULL;
    if (!experiments || !report_check(experiments, store, &call->error)) return 0;
    for (guint at = 0; at < experiments->len; at++) {
        const Experiment *experiment = experiments->pdata[at];
        for (guint note = 0; note < experiment->notes->len; note++)
            say("note: %s", g_array_index(experiment->notes, char *, note));
        printf("%s: ok, %s point%s", experiment->file, digits_grouped(experiment->sweep_size).text,
               plural(experiment->sweep_size));
        if (experiment_simulates(experiment) && experiment->find.budget)
            printf(", %s within %s trials", experiment_searches(experiment) ? "searched" : "raced",
                   digits_grouped(experiment->find.budget).text);
        else if (experiment_simulates(experiment))
            printf(" of %s%s trial%s", experiment->precision.half_width > 0 ? "up to " : "",
                   digits_grouped(experiment->trials).text, plural(experiment->trials));
        fputs(experiment_solves(experiment) ? ", solved exactly where possible" : "", stdout);
        guint practices = experiment_courses(experiment)->len;
        if (practices) printf(", after %u practice%s", practices, plural(practices));
        putchar('\n');
    }
    return 0;
}

const Command check_command = {"check", "FILE...", "Validate experiments without running them", check};
