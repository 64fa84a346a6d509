#include "runner/cli/running.h"

enum { MOST_THREADS = 1024 };

static int run(Invocation *call) {
    g_auto(Overrides) overrides = {0};
    g_autofree char *db = NULL, *format_name = NULL, *threads_text = NULL;
    gboolean quiet = false;
    const GOptionEntry options[] = {
        OVERRIDE_OPTIONS(overrides),
        TEXT_OPTION("threads", &threads_text, "Threads (default: the cores this process may use)", "N"),
        DB_OPTION(&db),
        FORMAT_OPTION(&format_name),
        FLAG_OPTION("quiet", &quiet, "No progress or notes"),
        {0},
    };
    int format = FORMAT_TABLE;
    int64_t threads = default_threads();
    if (!parse_options(call, 1, INT_MAX, options) ||
        !option_choice(call, "format", format_name, format_names, &format) ||
        !option_count(call, "threads", threads_text, 1, MOST_THREADS, &threads))
        return 0;
    g_autoptr(GPtrArray) experiments = load_experiments(call, &overrides);
    g_autoptr(Store) store = experiments ? store_open(store_path(db), STORE_CREATE, &call->error) : NULL;
    Running running = {{.threads = (int)threads}, db, (Format)format, quiet};
    return store ? run_experiments(call, &running, store, experiments) : 0;
}

const Command run_command = {"run", "FILE...", "Run experiments, store the results and print them", run};
