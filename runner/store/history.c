#include "runner/store/history.h"

#include "runner/store/sql.h"

GArray *store_history(Store *store, Arena *arena, const char *experiment) {
    GArray *runs = arena_array(arena, sizeof(PastRun));
    sqlite3_stmt *row = sql_bind(
        store, "SELECT run, started, status, status = 'finished' FROM _runs WHERE experiment = ? ORDER BY moment", "s",
        experiment);
    for (PastRun run; sql_read(store, row, arena, "lssf", &run.id, &run.started, &run.status, &run.is_finished);)
        g_array_append_val(runs, run);
    return runs;
}

const char *store_experiment_of_file(Store *store, Arena *arena, const char *file) {
    g_autofree char *name = g_filename_display_basename(file);
    g_auto(GStrv) found =
        sql_texts(store, sql_bind(store,
                                  "SELECT experiment FROM _runs WHERE substr('/' || file, -1 - length(?1)) = '/' || ?1"
                                  " ORDER BY file = ?2 DESC, moment DESC LIMIT 1",
                                  "ss", name, file));
    return arena_text(arena, *found);
}

GArray *store_points(Store *store, Arena *arena, int64_t run, const char *const *settings) {
    g_autoptr(GString) sql = g_string_new("SELECT point, label");
    int count = 0;
    for (; settings[count]; count++) sql_append(sql, ", params -> '$.\"%q\"'", settings[count]);
    sql_append(sql, " FROM _points WHERE run = %lld ORDER BY point", (long long)run);
    sqlite3_stmt *row = sql_prepare(store, sql->str);
    GArray *points = arena_array(arena, sizeof(StoredPoint));
    while (sql_row(store, row)) {
        StoredPoint point = {sqlite3_column_int(row, 0), arena_text(arena, sql_text(row, 1)),
                             arena_zeros(arena, const char *, count)};
        for (int at = 0; at < count; at++) point.values[at] = arena_text(arena, sql_text(row, 2 + at));
        g_array_append_val(points, point);
    }
    sqlite3_finalize(row);
    return points;
}

GArray *store_point_rows(Store *store, Arena *arena, int64_t run, int point, bool with_exact) {
    enum { METRIC = 8, KINDS, IS_ADDED = KINDS + 2 };
    sqlite3_stmt *row =
        sql_bind(store,
                 "SELECT v.series, v.item, v.item2, value, ci_low, ci_high, stderr, trials, metric, s.item, s.item2,"
                 " count_series NOT NULL AND NOT EXISTS (SELECT 1 FROM _remarks WHERE sheet = v.sheet AND series = "
                 "count_series AND most > 0)"
                 " FROM _series AS s CROSS JOIN _rows AS v ON v.series = s.series AND v.sheet = ("
                 "  SELECT sheet FROM _point_sheets AS l WHERE run = ?1 AND point = ?2 AND role <= ?3"
                 "  AND EXISTS (SELECT 1 FROM _rows WHERE sheet = l.sheet AND series = s.series) ORDER BY role DESC)"
                 " WHERE s.run = ?1 ORDER BY s.series, position",
                 "lii", run, point, with_exact ? RESULTS_EXACT : RESULTS_SIMULATED);
    GArray *rows = arena_array(arena, sizeof(StoredRow));
    for (StoredRow stored = {.row.key.series = -1}; sql_row(store, row);) {
        if (sqlite3_column_int64(row, 0) != stored.row.key.series) {
            stored.metric = arena_text(arena, sql_text(row, METRIC));
            for (int nth = 0; nth < 2; nth++) stored.kinds[nth] = arena_text(arena, sql_text(row, KINDS + nth));
        }
        stored.row = sql_result_row(store, row);
        stored.is_added = sqlite3_column_int(row, IS_ADDED);
        g_array_append_val(rows, stored);
    }
    return rows;
}

bool store_point_has_simulated_rows(Store *store, int64_t run, int point) {
    return sql_ask(
        store, "SELECT 1 FROM _point_sheets JOIN _rows USING (sheet) WHERE run = ? AND point = ? AND role = ? LIMIT 1",
        "lii", run, point, RESULTS_SIMULATED);
}

GStrv store_metrics_beyond(Store *store, int64_t run, int64_t other) {
    return sql_texts(store, sql_bind(store,
                                     "SELECT metric FROM _series WHERE run = ?"
                                     " AND metric NOT IN (SELECT metric FROM _series WHERE run = ?) ORDER BY series",
                                     "ll", run, other));
}

bool store_practices_differ(Store *store, int64_t run, int64_t other) {
    return sql_ask(store,
                   "SELECT 1 FROM _practices WHERE run IN (?1, ?2)"
                   " AND (SELECT count(DISTINCT run) FROM _practices WHERE run IN (?1, ?2)) = 2"
                   " GROUP BY decisions, first, value, ci_low, ci_high, gain HAVING count(DISTINCT run) = 1",
                   "ll", run, other);
}
