#include "runner/store/forget.h"

#include "runner/store/sql.h"

int64_t store_forget(Store *store, const char *experiment, GError **error) {
    store_begin(store);
    int64_t runs =
        sql_number(store, sql_bind(store, "SELECT count(*) FROM _runs WHERE experiment = ?", "s", experiment), 0);
    bool has_view = sql_number(
        store, sql_bind(store, "SELECT 1 FROM _runs WHERE experiment = ? AND status = 'finished'", "s", experiment), 0);
    sql_run(store, "DELETE FROM _runs WHERE experiment = ?", "s", experiment);
    g_autoptr(GString) sql = g_string_new(NULL);
    if (has_view) sql_append(sql, "DROP VIEW IF EXISTS \"%w\";", experiment);
    // Shrinking inside the transaction needs no second copy of the store, as VACUUM would, and waits for no reader.
    g_string_append(
        sql,
        "DELETE FROM _spans WHERE work NOT IN (SELECT work FROM _run_works);"
        "CREATE TEMP TABLE unused AS SELECT sheet FROM _sheets WHERE sheet NOT IN (SELECT sheet FROM _point_sheets)"
        " AND key NOT IN (SELECT work FROM _run_works);"
        "DELETE FROM _rows WHERE sheet IN temp.unused; DELETE FROM _sheets WHERE sheet IN temp.unused;"
        "DROP TABLE temp.unused; PRAGMA incremental_vacuum");
    sql_script(store, sql->str);
    store_commit(store, error);
    return runs;
}
