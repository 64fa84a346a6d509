#include "runner/engine/sheet.h"

#include "runner/engine/plan.h"

#include <math.h>
#include <stdlib.h>

Sheet *sheet_new(const Game *game) {
    Sheet *sheet = g_rc_box_new(Sheet);
    int series_count = series_of(game, SERIES_DIFFERENCE, 0);
    *sheet = (Sheet){g_array_new(false, false, sizeof(Row)), g_string_chunk_new(1024), series_count,
                     g_new(Remark, series_count), NULL};
    for (int series = 0; series < series_count; series++) sheet->remarks[series] = (Remark){NULL, -INFINITY, INFINITY};
    return sheet;
}

static void sheet_clear(gpointer data) {
    Sheet *sheet = data;
    for (int series = 0; series < sheet->series_count; series++) g_free(sheet->remarks[series].reason);
    g_free(sheet->remarks);
    g_free(sheet->fault);
    g_array_unref(sheet->rows);
    g_string_chunk_free(sheet->fractions);
}

Sheet *sheet_share(Sheet *sheet) { return g_rc_box_acquire(sheet); }

void sheet_free(Sheet *sheet) { g_rc_box_release_full(sheet, sheet_clear); }

static int compare_rows(const void *a, const void *b) {
    return key_compare(&((const Row *)a)->key, &((const Row *)b)->key);
}

void sheet_sort(Sheet *sheet, guint from) {
    for (guint at = from + 1; at < sheet->rows->len; at++)
        if (compare_rows(sheet_row(sheet, at - 1), sheet_row(sheet, at)) > 0) {
            qsort(sheet_row(sheet, from), sheet->rows->len - from, sizeof(Row), compare_rows);
            return;
        }
}

static guint seek_between(const Sheet *sheet, guint from, guint to, Key key) {
    while (from < to) {
        guint middle = from + (to - from) / 2;
        if (key_compare(&sheet_row(sheet, middle)->key, &key) < 0)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

guint sheet_seek(const Sheet *sheet, Key key) { return seek_between(sheet, 0, sheet->rows->len, key); }

const Row *sheet_find(const Sheet *sheet, Key key) {
    guint at = sheet_seek(sheet, key);
    return at < sheet->rows->len && key_compare(&sheet_row(sheet, at)->key, &key) == 0 ? sheet_row(sheet, at) : NULL;
}

bool sheet_has_series(const Sheet *sheet, int series) {
    guint at = sheet_seek(sheet, (Key){series, NO_ITEM, NO_ITEM});
    return at < sheet->rows->len && sheet_row(sheet, at)->key.series == series;
}

void sheet_fill(Sheet *sheet, guint from, guint to, const Plan *plan, Row zero) {
    int metric = (int)zero.key.series;
    const Metric *about = &plan->game->metrics[metric];
    zero.key.item = zero.key.item2 = NO_ITEM;
    guint at = seek_between(sheet, from, to, zero.key);
    if (about->open) {
        bool came_up = at < to && sheet_row(sheet, at)->key.series == metric;
        if (!came_up && plan->shapes[metric].items.count == 0) g_array_append_val(sheet->rows, zero);
        return;
    }
    for (int64_t nth = 0, rows = plan_rows(plan, metric); nth < rows; nth++) {
        plan_item(plan, metric, nth, &zero.key.item, &zero.key.item2);
        if (at < to && key_compare(&sheet_row(sheet, at)->key, &zero.key) == 0)
            at++;
        else
            g_array_append_val(sheet->rows, zero);
    }
}

char *series_name(const Game *game, int series) {
    int metrics = metric_count(game->metrics);
    return g_strconcat(game->metrics[series % metrics].name, series >= metrics ? ".distribution" : "", NULL);
}

char *key_name(const Game *game, Key key) {
    GString *name = g_string_new(NULL);
    g_autofree char *series = series_name(game, (int)key.series);
    if (key.item != NO_ITEM) g_string_append_printf(name, "%" G_GINT64_FORMAT, key.item);
    if (key.item2 != NO_ITEM) g_string_append_printf(name, "%s%" G_GINT64_FORMAT, name->len ? ", " : "", key.item2);
    if (name->len) g_string_append_c(g_string_prepend_c(name, '('), ')');
    return g_string_free(g_string_prepend(name, series), false);
}
