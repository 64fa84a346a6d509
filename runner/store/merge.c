#include "runner/store/merge.h"

#include "runner/store/runs.h"
#include "runner/store/sql.h"
#include "runner/store/views.h"

bool store_can_absorb(Store *store, Store *other, GError **error) {
    sqlite3_stmt *names = sql_bind(other, "SELECT DISTINCT experiment FROM _runs", "");
    bool accepted = true;
    while (sql_row(other, names))
        accepted = accepted && store_accepts_name(store, sql_text(names, 0), other->path, error);
    return accepted && store_check(other, error);
}

// Runs `insert` for each row of the other store's query. Its first value is `own`, and the rest are the row's.
static void copy_rows(Store *store, const char *insert, int64_t own, Store *other, sqlite3_stmt *rows) {
    while (sql_row(other, rows)) {
        sqlite3_stmt *statement = sql_bind(store, insert, "l", own);
        for (int column = 1; statement && column < sqlite3_column_count(rows); column++)
            sql_ok(store, sqlite3_bind_value(statement, column + 1, sqlite3_column_value(rows, column)));
        sql_number(store, statement, 0);
    }
}

static void copy_results(Store *store, Store *other) {
    sqlite3_stmt *results = sql_bind(other, "SELECT sheet, key FROM _sheets", "");
    while (sql_row(other, results)) {
        int64_t theirs = sqlite3_column_int64(results, 0);
        int64_t own = sql_number(store,
                                 sql_bind(store, "INSERT OR IGNORE INTO _sheets (key) VALUES (?) RETURNING sheet", "s",
                                          sql_text(results, 1)),
                                 0);
        if (!own) continue;
        copy_rows(store, "INSERT INTO _rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", own, other,
                  sql_bind(other, "SELECT * FROM _rows WHERE sheet = ?", "l", theirs));
        copy_rows(store, "INSERT INTO _remarks VALUES (?, ?, ?, ?, ?)", own, other,
                  sql_bind(other, "SELECT * FROM _remarks WHERE sheet = ?", "l", theirs));
    }
}

static void copy_run(Store *store, int64_t own, Store *other, int64_t theirs) {
    static const char *const copies[][2] = {
        {"SELECT * FROM _runs WHERE run = ?",
         "INSERT INTO _runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
        {"SELECT * FROM _scripts WHERE run = ?", "INSERT INTO _scripts VALUES (?, ?, ?, ?)"},
        {"SELECT * FROM _settings WHERE run = ?", "INSERT INTO _settings VALUES (?, ?, ?, ?)"},
        {"SELECT * FROM _series WHERE run = ?", "INSERT INTO _series VALUES (?, ?, ?, ?, ?, ?)"},
        {"SELECT * FROM _sections WHERE run = ?",
         "INSERT INTO _sections VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
        {"SELECT * FROM _findings WHERE run = ?", "INSERT INTO _findings VALUES (?, ?, ?, ?)"},
        {"SELECT * FROM _points WHERE run = ?", "INSERT INTO _points VALUES (?, ?, ?, ?)"},
        {"SELECT * FROM _run_works WHERE run = ?", "INSERT INTO _run_works VALUES (?, ?)"},
        {"SELECT run, point, role, key FROM _point_sheets JOIN _sheets USING (sheet) WHERE run = ?",
         "INSERT INTO _point_sheets VALUES (?, ?, ?, (SELECT sheet FROM _sheets WHERE key = ?))"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(copies); at++)
        copy_rows(store, copies[at][1], own, other, sql_bind(other, copies[at][0], "l", theirs));
}

// A run that was still going when it was last copied is copied again.
static void copy_runs(Store *store, Store *other) {
    sqlite3_stmt *runs = sql_bind(other, "SELECT run, identity, status FROM _runs ORDER BY run", "");
    while (sql_row(other, runs)) {
        const char *identity = sql_text(runs, 1), *status = sql_text(runs, 2);
        sql_run(store,
                "DELETE FROM _runs WHERE identity = ? AND status IN ('running', 'interrupted') AND ? NOT IN "
                "('running', 'interrupted')",
                "ss", identity, status);
        if (sql_number(store, sql_bind(store, "SELECT 1 FROM _runs WHERE identity = ?", "s", identity), 0)) continue;
        int64_t own = sql_number(store, sql_bind(store, "SELECT max(run) + 1 FROM _runs", ""), 1);
        copy_run(store, own, other, sqlite3_column_int64(runs, 0));
        if (strcmp(status, "finished") == 0) store_make_view(store, own);
    }
}

bool store_absorb(Store *store, Store *other, GError **error) {
    store_begin(store);
    store_hold_still(other);
    g_autoptr(GError) clash = NULL;
    if (!store_can_absorb(store, other, &clash)) store->fault = g_steal_pointer(&clash);
    copy_rows(store, "INSERT OR IGNORE INTO _spans SELECT ?2, ?3, ?4, ?5 WHERE ?1", 1, other,
              sql_bind(other, "SELECT 0, * FROM _spans", ""));
    copy_results(store, other);
    copy_runs(store, other);
    if (!store->fault) store_check(other, &store->fault);
    return store_commit(store, error);
}

GArray *store_open_shard_sets(Store *store, Arena *arena) {
    GArray *sets = arena_array(arena, sizeof(ShardSet));
    sqlite3_stmt *open =
        sql_bind(store,
                 "SELECT run, shards, fingerprint, count(*) OVER (PARTITION BY experiment) > 1 FROM"
                 " (SELECT max(run) AS run, shards, fingerprint, experiment, max(moment) AS moment FROM _runs WHERE "
                 "shards GROUP BY fingerprint, shards) AS s"
                 " WHERE NOT EXISTS (SELECT 1 FROM _runs WHERE fingerprint = s.fingerprint AND shards IS NULL"
                 " AND status IN ('finished', 'failed') AND run > s.run) ORDER BY moment",
                 "");
    while (sql_row(store, open)) {
        ShardSet set = {sqlite3_column_int64(open, 0), sqlite3_column_int(open, 1), sqlite3_column_int(open, 3),
                        arena_array(arena, sizeof(int))};
        sqlite3_stmt *present = sql_bind(store,
                                         "SELECT DISTINCT shard FROM _runs WHERE fingerprint = ? AND shards = ? AND "
                                         "status IN ('partial', 'failed') ORDER BY shard",
                                         "si", sql_text(open, 2), set.shards);
        while (sql_row(store, present)) g_array_append_vals(set.present, &(int){sqlite3_column_int(present, 0)}, 1);
        g_array_append_val(sets, set);
    }
    return sets;
}
