#include "runner/cli/cli.h"

#include "runner/present/report/report.h"

enum { MOST_SHARDS = 1000000 };

static bool option_shard(Invocation *call, const char *text, Shard *shard) {
    if (!text) return true;
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    int64_t index = 0, count = 0;
    if (g_strv_length(parts) != 2) return fail(&call->error, ERROR_INPUT, "--shard: write it as I/N, such as 1/16");
    if (!option_count(call, "shard", parts[1], 1, MOST_SHARDS, &count) ||
        !option_count(call, "shard", parts[0], 1, count, &index))
        return false;
    *shard = (Shard){(int)index, (int)count};
    return true;
}

static bool check_shardable(Invocation *call, const GPtrArray *experiments, Shard shard) {
    for (guint at = 0; shard.count && at < experiments->len; at++) {
        const Experiment *experiment = experiments->pdata[at];
        if (experiment->find.node && experiment_simulates(experiment))
            return node_fail(experiment->find.node, &call->error,
                             "`find` cannot be run in shards, since each round of its race needs the last one's "
                             "results at every point; run it whole, or with `method: exact`");
    }
    return true;
}

static int run(Invocation *call) {
    g_autofree char *threads_text = NULL, *shard_text = NULL;
    gboolean only_practises = false;
    const GOptionEntry options[] = {
        OVERRIDE_OPTIONS(call, SWEEP_HELP),
        THREADS_OPTION(&threads_text),
        TEXT_OPTION("shard", &shard_text, "Do only a part of the work, such as 2/8, for `merge` to finish", "I/N"),
        FLAG_OPTION("practice-only", &only_practises, "Let the `learned` bots practise, and play no trials"),
        DB_OPTION(call),
        FORMAT_OPTION(call),
        QUIET_OPTION(call),
        {0},
    };
    Shard shard = {0};
    int threads;
    if (!parse_options(call, 1, INT_MAX, options) || !option_threads(call, threads_text, &threads) ||
        !option_shard(call, shard_text, &shard))
        return 0;
    g_autoptr(GPtrArray) experiments = load_experiments(call);
    if (!experiments || !check_shardable(call, experiments, shard)) return 0;
    g_autoptr(Store) store = store_open(store_path(call), STORE_CREATE, &call->error);
    if (!store || !report_check(experiments, store, &call->error)) return 0;
    return run_experiments(call, (RunOptions){threads, .shard = shard, only_practises}, store, experiments, NULL);
}

const Command run_command = {"run", "FILE...", "Run experiments, store the results and print them", run};
