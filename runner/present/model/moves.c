// Pairs the points of two runs, and then their rows, and keeps those that moved by more than chance.
#include "runner/present/model/changes.h"

#include "runner/base/estimate.h"
#include "runner/present/model/margin.h"
#include "runner/store/views.h"

#include <math.h>

enum { BEFORE, AFTER, RUNS, MOST_NAMED = 5 };

// Two rows that would differ if they were the only ones compared.
typedef struct {
    StoredRow rows[RUNS];
    bool is_missing[RUNS];
    const char *point, *metric, *name;
} Suspect;

typedef struct {
    Arena *arena;
    Store *store;
    const StoredRun *runs[RUNS];
    GPtrArray *settings; // those that either run sweeps
    GArray *points[RUNS];
    GArray *suspects;
    double least_errors;
    int64_t numbers, by_chance; // compared; and those of them that chance has a part in
    int64_t unpaired[RUNS];     // points
} Pairing;

static const StoredPoint *point_of(const Pairing *pairing, int run, guint at) {
    return &g_array_index(pairing->points[run], StoredPoint, at);
}

static void list_points(Pairing *pairing) {
    for (int run = AFTER; run >= BEFORE; run--) {
        g_auto(GStrv) swept = store_settings(pairing->store, pairing->runs[run]->id, true);
        for (char **name = swept; *name; name++)
            if (!g_ptr_array_find_with_equal_func(pairing->settings, *name, g_str_equal, NULL))
                g_ptr_array_add(pairing->settings, arena_text(pairing->arena, *name));
    }
    for (int run = BEFORE; run < RUNS; run++)
        pairing->points[run] = store_points(pairing->store, pairing->arena, pairing->runs[run]->id,
                                            (const char *const *)pairing->settings->pdata);
}

// Points are paired by their case and their swept values, as far as both runs have those.
static GHashTable *group_points(const Pairing *pairing, int run) {
    GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    const StoredPoint *other = point_of(pairing, !run, 0);
    for (guint at = 0; at < pairing->points[run]->len; at++) {
        const StoredPoint *point = point_of(pairing, run, at);
        g_autoptr(GString) key = g_string_new(NULL);
        if (point->label && other->label) text_append_json(key, point->label);
        for (guint setting = 0; setting < pairing->settings->len; setting++)
            if (point->values[setting] && other->values[setting])
                g_string_append_printf(key, " %s", point->values[setting]);
        if (!g_hash_table_contains(groups, key->str))
            g_hash_table_insert(groups, g_strdup(key->str), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, key->str), (gpointer)point);
    }
    return groups;
}

static const char *describe(const Pairing *pairing, const StoredPoint *const points[RUNS]) {
    const char *label = points[AFTER]->label ? points[AFTER]->label : points[BEFORE]->label;
    GString *text = g_string_append(arena_string(pairing->arena), label ? label : "");
    for (guint at = 0; at < pairing->settings->len; at++) {
        const char *json = points[AFTER]->values[at] ? points[AFTER]->values[at] : points[BEFORE]->values[at];
        g_autoptr(GString) value = g_string_new(json);
        g_string_replace(value, "\"", "", 0);
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", (char *)pairing->settings->pdata[at],
                               value->str);
    }
    return text->str;
}

static bool is_apart(const Suspect *suspect, double errors) {
    const StoredRow *rows = suspect->rows;
    bool rose = rows[AFTER].row.value > rows[BEFORE].row.value;
    return fabs(rows[AFTER].row.value - rows[BEFORE].row.value) > margin_between(&rows[!rose], &rows[rose], errors);
}

// The rows of one series at a point.
typedef struct {
    const StoredRow *next, *end;
} Rows;

static Rows series_from(const StoredRow *first, const StoredRow *end) {
    Rows rows = {first, first};
    while (rows.end < end && rows.end->metric == first->metric) rows.end++;
    return rows;
}

static int order_of_next(const Rows rows[RUNS]) {
    if (rows[BEFORE].next == rows[BEFORE].end || rows[AFTER].next == rows[AFTER].end)
        return rows[BEFORE].next == rows[BEFORE].end ? 1 : -1;
    Key before = rows[BEFORE].next->row.key, after = rows[AFTER].next->row.key;
    after.series = before.series;
    return key_compare(&before, &after);
}

// An item that a run lacks was 0 in all its trials. A mean over observations has no value there, so nothing to compare.
static void compare_series(Pairing *pairing, Rows rows[RUNS]) {
    const StoredRow *siblings[RUNS] = {rows[BEFORE].next, rows[AFTER].next};
    while (rows[BEFORE].next < rows[BEFORE].end || rows[AFTER].next < rows[AFTER].end) {
        int order = order_of_next(rows);
        Suspect suspect = {.is_missing = {order > 0, order < 0}};
        Key key = rows[order > 0 ? AFTER : BEFORE].next->row.key;
        for (int run = BEFORE; run < RUNS; run++) {
            const Row *sibling = &siblings[run]->row;
            Row zero = {sibling->kind, key, 0, NAN, NAN, 0, {sibling->trials}};
            suspect.rows[run] = suspect.is_missing[run] ? (StoredRow){zero, .is_added = true} : *rows[run].next++;
        }
        if (order && !(siblings[BEFORE]->is_added && siblings[AFTER]->is_added)) continue;
        pairing->numbers++;
        pairing->by_chance += siblings[BEFORE]->row.kind != ROW_EXACT || siblings[AFTER]->row.kind != ROW_EXACT;
        if (!is_apart(&suspect, pairing->least_errors)) continue;
        suspect.metric = arena_text(pairing->arena, siblings[AFTER]->metric);
        suspect.name = arena_own(pairing->arena, name_with_items(suspect.metric, siblings[AFTER]->kinds, key));
        g_array_append_val(pairing->suspects, suspect);
    }
}

static void compare_points(Pairing *pairing, const StoredPoint *const points[RUNS]) {
    g_autoptr(Arena) arena = arena_new();
    Rows all[RUNS];
    for (int run = BEFORE; run < RUNS; run++) {
        const GArray *rows = store_point_rows(pairing->store, arena, pairing->runs[run]->id, points[run]->point, true);
        all[run] = (Rows){(StoredRow *)(void *)rows->data, (StoredRow *)(void *)rows->data + rows->len};
    }
    g_autoptr(GHashTable) earlier = g_hash_table_new(g_str_hash, g_str_equal);
    for (const StoredRow *row = all[BEFORE].next; row < all[BEFORE].end; row = series_from(row, all[BEFORE].end).end)
        g_hash_table_insert(earlier, (gpointer)row->metric, (gpointer)row);
    guint first = pairing->suspects->len;
    for (const StoredRow *row = all[AFTER].next; row < all[AFTER].end; row = series_from(row, all[AFTER].end).end) {
        const StoredRow *match = g_hash_table_lookup(earlier, row->metric);
        if (match)
            compare_series(pairing, (Rows[]){series_from(match, all[BEFORE].end), series_from(row, all[AFTER].end)});
    }
    const char *point = first < pairing->suspects->len ? describe(pairing, points) : NULL;
    for (guint at = first; at < pairing->suspects->len; at++)
        g_array_index(pairing->suspects, Suspect, at).point = point;
}

// One point may stand against several, as where a new parameter is swept. Several against several have no pairs.
static void compare_runs(Pairing *pairing) {
    g_autoptr(GHashTable) earlier = group_points(pairing, BEFORE), later = group_points(pairing, AFTER);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(later), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next) {
        const GPtrArray *before = g_hash_table_lookup(earlier, key->data),
                        *after = g_hash_table_lookup(later, key->data);
        if (!before || (before->len > 1 && after->len > 1)) continue;
        for (guint at = 0; at < MAX(before->len, after->len); at++)
            compare_points(pairing,
                           (const StoredPoint *[]){before->pdata[at % before->len], after->pdata[at % after->len]});
        pairing->unpaired[BEFORE] -= before->len;
        pairing->unpaired[AFTER] -= after->len;
    }
}

// Numbers have different units, so a change counts in proportion to its number. One below 1, such as a chance, counts
// as it is, or the rarest events would lead.
static double size_of(const Move *move) {
    return fabs(move->change) / fmax(1, fmax(fabs(move->before.value), fabs(move->after.value)));
}

static gint compare_sizes(gconstpointer a, gconstpointer b) {
    double one = size_of(a), other = size_of(b);
    return reals_differ(fmin(one, other), fmax(one, other)) ? (one < other) - (one > other) : 0;
}

static GArray *list_moves(const Pairing *pairing) {
    GArray *moves = arena_array(pairing->arena, sizeof(Move));
    double errors = margin_errors((double)pairing->by_chance);
    for (guint at = 0; at < pairing->suspects->len; at++) {
        const Suspect *suspect = &g_array_index(pairing->suspects, Suspect, at);
        if (!is_apart(suspect, errors)) continue;
        Move move = {suspect->point, suspect->metric, suspect->name, suspect->rows[BEFORE].row,
                     suspect->rows[AFTER].row};
        move.change = move.after.value - move.before.value;
        margin_interval(&move.before, &move.after, &move.low, &move.high);
        if (suspect->is_missing[BEFORE]) move.before.value = NAN;
        if (suspect->is_missing[AFTER]) move.after.value = NAN;
        g_array_append_val(moves, move);
    }
    g_array_sort(moves, compare_sizes);
    return moves;
}

static void note_unpaired(Changes *changes, const Pairing *pairing, int run) {
    int64_t id = pairing->runs[run]->id, points = pairing->unpaired[run];
    g_auto(GStrv) metrics = store_metrics_beyond(pairing->store, id, pairing->runs[!run]->id);
    GString *list = arena_string(pairing->arena);
    if (points) g_string_append_printf(list, "%s point%s", digits_grouped(points).text, plural(points));
    guint count = g_strv_length(metrics);
    if (count) g_string_append_printf(list, "%sthe metric%s ", points ? ", and " : "", plural(count));
    for (guint at = 0; at < MIN(count, MOST_NAMED); at++)
        g_string_append_printf(list, "%s%s", at ? ", " : "", metrics[at]);
    if (count > MOST_NAMED) g_string_append_printf(list, " and %u more", count - MOST_NAMED);
    if (list->len == 0) return;
    const char *note =
        arena_format(pairing->arena, "Only in run %" G_GINT64_FORMAT ", and not compared: %s.", id, list->str);
    g_array_append_val(changes->notes, note);
}

static const char *verdict_on(const Pairing *pairing, guint moves) {
    if (pairing->numbers == 0) return "The runs have no number in common.";
    const char *how = pairing->by_chance ? " by more than chance" : "";
    if (moves == 0)
        return arena_format(pairing->arena, "No number moved%s, of %s compared.", how,
                            digits_grouped(pairing->numbers).text);
    return arena_format(pairing->arena, "%s of %s number%s moved%s.%s%s", digits_grouped(moves).text,
                        digits_grouped(pairing->numbers).text, plural(pairing->numbers), how,
                        moves > 1 ? " The largest change is first." : "",
                        pairing->by_chance ? " ± is a 95% interval." : "");
}

void changes_add_moves(Changes *changes, Arena *arena, Store *store, const StoredRun *before, const StoredRun *after) {
    g_autoptr(GPtrArray) settings = g_ptr_array_new_null_terminated(1, NULL, true);
    Pairing pairing = {arena,
                       store,
                       {before, after},
                       settings,
                       .suspects = arena_array(arena, sizeof(Suspect)),
                       margin_errors(1),
                       .unpaired = {before->points, after->points}};
    list_points(&pairing);
    if (pairing.points[BEFORE]->len && pairing.points[AFTER]->len) compare_runs(&pairing);
    changes->moves = list_moves(&pairing);
    changes->moves_verdict = verdict_on(&pairing, changes->moves->len);
    for (int run = BEFORE; run < RUNS; run++) note_unpaired(changes, &pairing, run);
}
