#include "runner/store/work.h"

#include "runner/store/sql.h"

#include <math.h>

Hash hash_of(const GString *identity) {
    Hash hash;
    g_autofree char *digits = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, (gssize)identity->len);
    g_strlcpy(hash.text, digits, sizeof hash.text);
    return hash;
}

static int64_t find_results(Store *store, const Hash *key) {
    return sql_ask(store, "SELECT sheet FROM _sheets WHERE key = ?", "s", key->text);
}

bool store_has_results(Store *store, const Hash *key) { return find_results(store, key); }

Row sql_result_row(Store *store, sqlite3_stmt *rows) {
    return (Row){sqlite3_column_type(rows, 7) == SQLITE_NULL ? ROW_EXACT : ROW_SIMULATED,
                 {sqlite3_column_int64(rows, 0), sql_item(store, rows, 1), sql_item(store, rows, 2)},
                 sqlite3_column_double(rows, 3),
                 sql_real(rows, 4),
                 sql_real(rows, 5),
                 sql_real(rows, 6),
                 {sqlite3_column_int64(rows, 7)}};
}

static void load_rows(Store *store, int64_t sheet, int first_series, int end_series, ResultSet *results) {
    sqlite3_stmt *rows =
        sql_bind(store,
                 "SELECT series, item, item2, value, ci_low, ci_high, stderr, trials, fraction FROM _rows"
                 " WHERE sheet = ? AND series >= ? AND series < ? ORDER BY series, position",
                 "lii", sheet, first_series, end_series);
    while (sql_row(store, rows)) {
        Row row = sql_result_row(store, rows);
        if (sql_text(rows, 8)) row.fraction = g_string_chunk_insert(results->texts, sql_text(rows, 8));
        g_array_append_val(results->rows, row);
    }
}

ResultSet *store_load_results(Store *store, const Hash *key, const Game *game) {
    int64_t id = find_results(store, key);
    if (!id) return NULL;
    ResultSet *results = results_new(game);
    load_rows(store, id, 0, results->series_count, results);
    sqlite3_stmt *notes = sql_bind(
        store, "SELECT series, reason, least, most FROM _remarks WHERE sheet = ? AND series >= 0 AND series < ?", "li",
        id, results->series_count);
    while (sql_row(store, notes))
        results->notes[sqlite3_column_int(notes, 0)] =
            (SeriesNote){g_strdup(sql_text(notes, 1)), sql_real(notes, 2), sql_real(notes, 3)};
    sqlite3_stmt *caveats =
        sql_bind(store, "SELECT warning, topic, weight, text FROM _caveats WHERE sheet = ? ORDER BY position", "l", id);
    while (sql_row(store, caveats))
        results_add_caveat(results,
                           (Caveat){sqlite3_column_int(caveats, 0) ? CAVEAT_WARNING : CAVEAT_NOTE, sql_text(caveats, 1),
                                    sql_real(caveats, 2)},
                           "%s", sql_text(caveats, 3));
    return results;
}

ResultSet *store_load_series(Store *store, int64_t run, int point, int role, int series, const Game *game) {
    ResultSet *results = results_new(game);
    int64_t sheet = sql_ask(store, "SELECT sheet FROM _point_sheets WHERE run = ? AND point = ? AND role = ?", "lii",
                            run, point, role);
    load_rows(store, sheet, series, series + 1, results);
    return results;
}

static void put_row(Store *store, int64_t sheet, const ResultSet *results, guint at) {
    const Row *row = results_row(results, at);
    bool exact = row->kind == ROW_EXACT, is_run = row->kind == ROW_KEPT && row->fraction; // see kept_runs.h
    sql_run(store, "INSERT INTO _rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "llinnddddns", sheet, row->key.series,
            (int)at, row->key.item, row->key.item2, row->value, exact ? NAN : row->low, exact ? NAN : row->high,
            exact ? NAN : row->error, exact ? NO_ITEM : row->trials, is_run ? NULL : row->fraction);
    if (is_run)
        sql_run(store, "INSERT INTO _kept_runs VALUES (?, ?, ?, ?)", "llis", sheet, row->key.series, (int)at,
                row->fraction);
}

void store_put_results(Store *store, const Hash *key, const ResultSet *results) {
    sql_run(store, "INSERT OR IGNORE INTO _sheets (key) VALUES (?)", "s", key->text);
    if (store->fault || sqlite3_changes(store->db) == 0) return;
    int64_t id = sqlite3_last_insert_rowid(store->db);
    for (guint at = 0; at < results->rows->len && !store->fault; at++) put_row(store, id, results, at);
    for (int series = 0; series < results->series_count; series++) {
        const SeriesNote *note = &results->notes[series];
        if (note->reason || isfinite(note->least) || isfinite(note->most))
            sql_run(store, "INSERT INTO _remarks VALUES (?, ?, ?, ?, ?)", "lisdd", id, series, note->reason,
                    note->least, note->most);
    }
    for (int at = 0; at < (int)results->caveats->len; at++) {
        const Caveat *caveat = &g_array_index(results->caveats, Caveat, at);
        sql_run(store, "INSERT INTO _caveats VALUES (?, ?, ?, ?, ?, ?)", "liisds", id, at,
                caveat->kind == CAVEAT_WARNING, caveat->topic, caveat->weight, caveat->text);
    }
    sql_put_strategies(store, id, results->strategies);
    for (int at = 0; at < (int)results->mistakes->len; at++) {
        const MistakeRow *row = &g_array_index(results->mistakes, MistakeRow, at);
        sql_run(store, "INSERT INTO _mistake_rows VALUES (?, ?, ?, ?, ? ->> '$', ? ->> '$', ?, ?)", "liisssdd", id, at,
                row->seat, row->view, row->chose, row->best, row->loss, row->per_game);
    }
}

char *checksum_of(const char *place, GBytes *bytes) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)place, -1);
    g_checksum_update(checksum, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    return g_strdup(g_checksum_get_string(checksum));
}

// It covers the key too, so that a sound tally cannot pass for that of other trials.
static char *checksum_of_span(const Hash *work, Span span, GBytes *tally) {
    g_autofree char *key =
        g_strdup_printf("%s %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " ", work->text, span.first, span.last);
    return checksum_of(key, tally);
}

Span store_find_span(Store *store, const Hash *work, Span wanted) {
    sqlite3_stmt *found = sql_bind(store,
                                   "SELECT first, last FROM _spans"
                                   " WHERE work = ?1 AND first >= ?2 AND first < ?3 AND last <= ?3 AND last > first"
                                   " ORDER BY first, last DESC LIMIT 1",
                                   "sll", work->text, (int64_t)wanted.first, (int64_t)wanted.last);
    if (!sql_row(store, found)) return (Span){wanted.last, wanted.last};
    Span span = {(uint64_t)sqlite3_column_int64(found, 0), (uint64_t)sqlite3_column_int64(found, 1)};
    sqlite3_reset(found);
    return span;
}

GBytes *store_load_span(Store *store, const Hash *work, Span span) {
    sqlite3_stmt *found =
        sql_bind(store, "SELECT tally, checksum FROM _spans WHERE work = ? AND first = ? AND last = ?", "sll",
                 work->text, (int64_t)span.first, (int64_t)span.last);
    if (!sql_row(store, found)) return NULL;
    const void *bytes = sqlite3_column_blob(found, 0);
    g_autoptr(GBytes) tally = g_bytes_new(bytes, (gsize)sqlite3_column_bytes(found, 0));
    g_autofree char *checksum = checksum_of_span(work, span, tally);
    bool sound = !sql_text(found, 1) || strcmp(sql_text(found, 1), checksum) == 0;
    sqlite3_reset(found);
    return sound ? g_steal_pointer(&tally) : NULL;
}

void store_put_span(Store *store, const Hash *work, Span span, GBytes *tally) {
    g_autofree char *checksum = checksum_of_span(work, span, tally);
    sql_run(store, "INSERT OR REPLACE INTO _spans VALUES (?, ?, ?, ?, ?)", "sllbs", work->text, (int64_t)span.first,
            (int64_t)span.last, tally, checksum);
}

void store_drop_span(Store *store, const Hash *work, Span span) {
    sql_run(store, "DELETE FROM _spans WHERE work = ? AND first = ? AND last = ?", "sll", work->text,
            (int64_t)span.first, (int64_t)span.last);
}
