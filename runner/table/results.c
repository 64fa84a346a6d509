#include "runner/table/results.h"

#include "runner/base/items.h"
#include "runner/base/text.h"
#include "runner/table/plan.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

ResultSet *results_new(const Game *game) {
    ResultSet *results = g_rc_box_new(ResultSet);
    int series_count = series_of(game, NOTED_KINDS, 0);
    *results = (ResultSet){g_array_new(false, false, sizeof(Row)),
                           g_string_chunk_new(1024),
                           series_count,
                           g_new(SeriesNote, series_count),
                           .caveats = g_array_new(false, false, sizeof(Caveat)),
                           g_array_new(false, false, sizeof(StrategyRow)),
                           g_array_new(false, false, sizeof(MistakeRow))};
    for (int series = 0; series < series_count; series++)
        results->notes[series] = (SeriesNote){NULL, -INFINITY, INFINITY};
    return results;
}

static void results_clear(gpointer data) {
    ResultSet *results = data;
    for (int series = 0; series < results->series_count; series++) g_free(results->notes[series].reason);
    g_free(results->notes);
    g_free(results->fault);
    g_array_unref(results->rows);
    g_array_unref(results->caveats);
    g_array_unref(results->strategies);
    g_array_unref(results->mistakes);
    g_string_chunk_free(results->texts);
}

ResultSet *results_share(ResultSet *results) { return g_rc_box_acquire(results); }

void results_free(ResultSet *results) { g_rc_box_release_full(results, results_clear); }

void results_add_caveat(ResultSet *results, Caveat caveat, const char *format, ...) {
    g_autofree char *text = format_arguments(format);
    caveat.topic = g_string_chunk_insert(results->texts, caveat.topic);
    caveat.text = g_string_chunk_insert(results->texts, text);
    g_array_append_val(results->caveats, caveat);
}

static int compare_rows(const void *a, const void *b) {
    return key_compare(&((const Row *)a)->key, &((const Row *)b)->key);
}

void results_sort(ResultSet *results, guint from) {
    for (guint at = from + 1; at < results->rows->len; at++)
        if (compare_rows(results_row(results, at - 1), results_row(results, at)) > 0) {
            qsort(results_row(results, from), results->rows->len - from, sizeof(Row), compare_rows);
            return;
        }
}

static guint seek_between(const ResultSet *results, guint from, guint to, Key key) {
    return from < to ? keys_seek(&results_row(results, 0)->key, sizeof(Row), from, to, key) : from;
}

guint results_seek(const ResultSet *results, Key key) { return seek_between(results, 0, results->rows->len, key); }

const Row *results_find(const ResultSet *results, Key key) {
    guint at = results_seek(results, key);
    return at < results->rows->len && key_compare(&results_row(results, at)->key, &key) == 0 ? results_row(results, at)
                                                                                             : NULL;
}

bool results_has_series(const ResultSet *results, int series) {
    guint at = results_seek(results, (Key){series, NO_ITEM, NO_ITEM});
    return at < results->rows->len && results_row(results, at)->key.series == series;
}

static SeriesNote *count_note(const ResultSet *results, int metric) {
    return &results->notes[series_among(results->series_count / NOTED_KINDS, SERIES_COUNT, metric)];
}

SeriesNote *results_values(const ResultSet *results, int metric) {
    return &results->notes[series_among(results->series_count / NOTED_KINDS, SERIES_DISTRIBUTION, metric)];
}

MetricUse results_use(const ResultSet *results, int metric) {
    double most = count_note(results, metric)->most;
    return isinf(most) ? USE_ADDED : most > 0 ? USE_OBSERVED : USE_NONE;
}

double results_most_observations(const ResultSet *results, int metric) {
    double most = count_note(results, metric)->most;
    return most < DBL_MAX ? most : INFINITY;
}

void results_note_observations(ResultSet *results, int metric, double most) {
    *count_note(results, metric) = (SeriesNote){NULL, 0, MIN(most, DBL_MAX)};
}

void results_fill(ResultSet *results, guint from, guint to, const Plan *plan, Row zero) {
    int metric = (int)zero.key.series;
    const Metric *about = &plan->game->metrics[metric];
    zero.key.item = zero.key.item2 = NO_ITEM;
    guint at = seek_between(results, from, to, zero.key);
    if (about->open) {
        bool came_up = at < to && results_row(results, at)->key.series == metric;
        if (!came_up && plan->shapes[metric].items.count == 0) g_array_append_val(results->rows, zero);
        return;
    }
    for (int64_t nth = 0, rows = plan_rows(plan, metric); nth < rows; nth++) {
        plan_item(plan, metric, nth, &zero.key.item, &zero.key.item2);
        if (at < to && key_compare(&results_row(results, at)->key, &zero.key) == 0)
            at++;
        else
            g_array_append_val(results->rows, zero);
    }
}

char *key_name(const Game *game, Key key) {
    GString *name = g_string_new(NULL);
    g_autofree char *series = series_name(game, key.series);
    if (key.item != NO_ITEM) item_append(name, key.item);
    if (key.item2 != NO_ITEM) item_append(g_string_append(name, name->len ? ", " : ""), key.item2);
    if (name->len) g_string_append_c(g_string_prepend_c(name, '('), ')');
    return g_string_free(g_string_prepend(name, series), false);
}

char *key_in_words(const Game *game, Key key) {
    Series series = series_at(game, key.series);
    g_autofree char *name = series_name(game, key.series);
    return name_with_items(name, (const char *const[]){series.about->item, series.item2}, key);
}

char *name_with_items(const char *name, const char *const kinds[2], Key key) {
    GString *words = g_string_new(name);
    int written = 0;
    for (int nth = 0; nth < 2; nth++) {
        int64_t item = nth ? key.item2 : key.item;
        if (item == NO_ITEM) continue;
        g_string_append(words, written++ ? ", " : " (");
        // A name speaks for itself.
        if (kinds[nth] && !item_is_name(item)) g_string_append_printf(words, "%s ", kinds[nth]);
        item_append(words, item);
    }
    return g_string_free(g_string_append(words, written ? ")" : ""), false);
}
