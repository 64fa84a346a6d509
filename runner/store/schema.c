// No format has a list of steps to the next. An older store is compared with a model, an empty store made from
// schema.sql, and each table, index and view of the model is dealt with by how it stands there:
//
//   the store lacks it       it is made
//   its definition differs   it is made again, and a table keeps its rows in the columns that both versions have
//
// So a new format may add anything but a column that refuses NULL. All else in the store is left alone, unless it
// has a name that is now reserved: see old_names.c.
#include "runner/store/sql.h"

#include <string.h>

// A table, index or view of the model.
typedef struct {
    const char *type, *name, *sql;
} Object;

// Made once and kept, since that takes milliseconds and a merge consults it for every shard. It has no lock: a shelf
// opens stores on other threads, but one at a time, and never an older one while the main thread uses a store.
static Store *the_model(void) {
    static Store *model;
    if (!model) model = store_scratch();
    return model;
}

// The tables, or all else.
static void visit_model(Store *store, void (*visit)(Store *store, const Object *object), bool tables) {
    Store *model = the_model();
    sqlite3_stmt *row = sql_bind(
        model, "SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL AND (type = 'table') = ? ORDER BY rowid",
        "i", tables);
    while (sql_row(model, row)) visit(store, &(Object){sql_text(row, 0), sql_text(row, 1), sql_text(row, 2)});
    if (!store->fault) store_check(model, &store->fault);
}

typedef enum { STANDING_MISSING, STANDING_OUTDATED, STANDING_CURRENT } Standing;

static Standing standing_of(Store *store, const Object *object) {
    sqlite3_stmt *found =
        sql_bind(store, "SELECT sql = ? FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE AND type <> 'trigger'",
                 "ss", object->sql, object->name);
    int64_t same = sql_number(store, found, -1);
    return same < 0 ? STANDING_MISSING : same ? STANDING_CURRENT : STANDING_OUTDATED;
}

static GStrv columns_of(Store *store, const char *table) {
    return sql_texts(store, sql_bind(store, "SELECT name FROM pragma_table_info(?, 'main')", "s", table));
}

// A query of the store's table in the shape of the model's, with NULL for each column that it lacks.
static char *reshaped(Store *store, const char *table, const char *source) {
    g_auto(GStrv) wanted = columns_of(the_model(), table), present = columns_of(store, table);
    GString *sql = g_string_new(NULL);
    for (char **column = wanted; *column; column++)
        sql_append(sql, "%s %s\"%w\"", column == wanted ? "SELECT" : ",",
                   g_strv_contains((const char *const *)present, *column) ? "" : "NULL AS ", *column);
    sql_append(sql, *present ? " FROM main.\"%w\"" : " WHERE 0", source);
    return g_string_free(sql, false);
}

static void upgrade_object(Store *store, const Object *object) {
    Standing standing = standing_of(store, object);
    if (standing == STANDING_MISSING) {
        sql_script(store, object->sql);
    } else if (standing == STANDING_OUTDATED && strcmp(object->type, "table") == 0) {
        g_autofree char *rows = reshaped(store, object->name, "_outdated");
        sql_printf(store, "ALTER TABLE %s RENAME TO _outdated; %s; INSERT INTO %s %s; DROP TABLE _outdated",
                   object->name, object->sql, object->name, rows);
    } else if (standing == STANDING_OUTDATED) {
        sql_printf(store, "DROP %s %s; %s", object->type, object->name, object->sql);
    }
}

// The legacy setting keeps views and foreign keys from following a table that is renamed to be replaced.
void schema_upgrade(Store *store) {
    sql_script(store, "PRAGMA legacy_alter_table = ON");
    visit_model(store, upgrade_object, true);
    old_names_move(store, true);
    visit_model(store, upgrade_object, false);
    sql_script(store, "PRAGMA legacy_alter_table = OFF; PRAGMA incremental_vacuum");
}

// A temporary view hides what the file has under its name, but only from queries and from other temporary views. So
// every view gets one, even if it is current. The sections are copied, so that their queries can be changed.
static void overlay_object(Store *store, const Object *object) {
    bool is_copied = strcmp(object->name, "_sections") == 0;
    if (strcmp(object->type, "view") == 0) sql_printf(store, "CREATE TEMP%s", object->sql + strlen("CREATE"));
    if (strcmp(object->type, "table") != 0 || (!is_copied && standing_of(store, object) == STANDING_CURRENT)) return;
    g_autofree char *rows = reshaped(store, object->name, object->name);
    sql_printf(store, "CREATE TEMP %s %s AS %s", is_copied ? "TABLE" : "VIEW", object->name, rows);
}

void schema_overlay(Store *store) {
    visit_model(store, overlay_object, true);
    old_names_move(store, false);
    visit_model(store, overlay_object, false);
}

GStrv schema_tables_of(const char *owner) {
    Store *model = the_model();
    return sql_texts(model, sql_bind(model,
                                     "SELECT t.name FROM sqlite_schema AS t CROSS JOIN pragma_table_info(t.name) AS c"
                                     " WHERE t.type = 'table' AND c.cid = 0 AND c.name = ? ORDER BY t.rowid",
                                     "s", owner));
}
