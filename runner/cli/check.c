#include "runner/cli/cli.h"

#include "runner/base/text.h"

#include <stdio.h>

static int check(Invocation *call) {
    g_auto(Overrides) overrides = {0};
    if (!parse_options(call, 1, INT_MAX, (const GOptionEntry[]){OVERRIDE_OPTIONS(overrides), {0}})) return 0;
    g_autoptr(GPtrArray) experiments = load_experiments(call, &overrides);
    for (guint at = 0; experiments && at < experiments->len; at++) {
        const Experiment *experiment = experiments->pdata[at];
        for (guint note = 0; note < experiment->notes->len; note++)
            say("note: %s", g_array_index(experiment->notes, char *, note));
        printf("%s: ok, %s point%s", experiment->file, digits_grouped(experiment->points).text,
               plural(experiment->points));
        if (experiment_simulates(experiment))
            printf(" of %s%s trial%s", experiment->precision.half_width > 0 ? "up to " : "",
                   digits_grouped(experiment->trials).text, plural(experiment->trials));
        puts(experiment_solves(experiment) ? ", solved exactly where possible" : "");
    }
    return 0;
}

const Command check_command = {"check", "FILE...", "Validate experiments without running them", check};
