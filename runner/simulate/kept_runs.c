#include "runner/simulate/kept_runs.h"

#include "runner/base/text.h"

#include <math.h>

enum { FIELD = 4096, LONGEST_RUN = 4096 };

static bool fits_a_run(const Row *row) {
    return row->key.item2 == NO_ITEM && fabs(row->value) <= INT32_MAX && row->value == (int32_t)row->value &&
           (row->key.item == NO_ITEM || (uint64_t)row->key.item < FIELD - 1);
}

static void extend_run(KeptRun *run, const Row *row) {
    int64_t item = row->key.item == NO_ITEM ? FIELD - 1 : row->key.item,
            entry = ((int64_t)row->value * FIELD + row->trial - run->first_trial) * FIELD + item;
    g_string_append(g_string_append_c(run->entries, run->count++ ? ',' : '['), digits_whole(entry).text);
}

static void end_run(KeptRun *run, ResultSet *results) {
    if (run->count > 1)
        results_row(results, run->first)->fraction =
            g_string_chunk_insert(results->texts, g_string_append_c(run->entries, ']')->str);
    if (run->count) g_string_truncate(run->entries, 0);
    run->count = 0;
}

void kept_runs_add(KeptRun *runs, const MetricUse *uses, const ResultSet *trial, ResultSet *results) {
    for (guint at = 0; at < trial->rows->len; at++) {
        const Row *row = results_row(trial, at);
        KeptRun *run = &runs[row->key.series];
        bool fits = fits_a_run(row), is_unused = uses[row->key.series] == USE_NONE;
        if (!fits || run->count == LONGEST_RUN || row->trial - run->first_trial >= FIELD || is_unused != run->is_unused)
            end_run(run, results);
        if (run->count == 0) {
            *run = (KeptRun){results->rows->len, 0, row->trial, is_unused,
                             run->entries ? run->entries : g_string_new(NULL)};
            g_array_append_vals(results->rows, row, 1);
        }
        if (fits) extend_run(run, row);
    }
}

void kept_runs_finish(KeptRun *runs, ResultSet *results, int metrics) {
    for (KeptRun *run = runs; run < runs + metrics; run++) {
        end_run(run, results);
        if (run->entries) g_string_free(run->entries, true);
    }
    g_free(runs);
}
