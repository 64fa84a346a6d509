#include "runner/cli/running.h"

#include "runner/store/merge.h"
#include "runner/store/read_runs.h"

// Such as "2, 5 to 9".
static char *list_missing(const ShardSet *set) {
    GString *list = g_string_new(NULL);
    int next = 1;
    for (guint at = 0; at <= set->present->len; at++) {
        int present = at < set->present->len ? g_array_index(set->present, int, at) : set->shards + 1;
        if (next < present) g_string_append_printf(list, "%s%d", list->len ? ", " : "", next);
        if (next < present - 1) g_string_append_printf(list, "%s%d", next == present - 2 ? ", " : " to ", present - 1);
        next = present + 1;
    }
    return g_string_free(list, false);
}

// A run whose shards are all in is run once more from its stored files, and finds all of its work done.
static int finish_runs(Invocation *call, Running *running, Store *store) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) complete = g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);
    const GArray *sets = store_open_shard_sets(store, arena);
    for (guint at = 0; at < sets->len; at++) {
        const ShardSet *set = &g_array_index(sets, ShardSet, at);
        const StoredRun *run = store_read_run(store, arena, set->run);
        if (!store_check(store, &call->error)) return 0;
        int missing = set->shards - (int)set->present->len;
        g_autofree char *list = list_missing(set);
        if (missing) {
            say("%s is not finished: shard%s %s of %d %s missing%s", run->name, missing > 1 ? "s" : "", list,
                set->shards, missing > 1 ? "are" : "is",
                set->has_rival ? " (other shards of that name come from a different file, script or command line)"
                               : "");
            continue;
        }
        Experiment *experiment =
            experiment_load(&(Source){run->file, run->arguments, run->source, run->scripts, call->games}, &call->error);
        if (!experiment) return 0;
        g_ptr_array_add(complete, experiment);
    }
    running->finishing_shards = true;
    return store_check(store, &call->error) && complete->len ? run_experiments(call, running, store, complete) : 0;
}

static int merge(Invocation *call) {
    g_autofree char *db = NULL;
    gboolean quiet = false;
    if (!parse_options(
            call, 0, INT_MAX,
            (const GOptionEntry[]){DB_OPTION(&db), FLAG_OPTION("quiet", &quiet, "No progress or notes"), {0}}))
        return 0;
    g_autoptr(Store) store = store_open(store_path(db), *call->operands ? STORE_CREATE : STORE_CHANGE, &call->error);
    // Every store is looked at before the first is copied, so that a wrong one stops the merge with nothing stored.
    for (int copying = 0; copying < 2; copying++)
        for (char **path = call->operands; *path && !call->error; path++) {
            g_autoptr(Store) other = store_open(*path, STORE_READ, &call->error);
            if (other) (copying ? store_absorb : store_can_absorb)(store, other, &call->error);
        }
    Running running = {{.threads = default_threads()}, db, FORMAT_TABLE, quiet};
    return call->error ? 0 : finish_runs(call, &running, store);
}

const Command merge_command = {"merge", "DB...", "Add other stores to this one, and finish runs whose shards are in",
                               merge};
