// Statements, for this folder. After a fault they do nothing until it is reported.
#pragma once

#include "runner/store/store.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *db; // NULL until a missing file is made
    char *path;
    GHashTable *statements; // by the address of their text
    GError *fault;
};

// Notes SQLite's error unless the code means success.
bool sql_ok(Store *store, int code);

// Runs statements that are used once.
void sql_script(Store *store, const char *sql);

// Prepares constant text once, and binds a value for each letter of `types`:
//   i int    l int64_t    n int64_t, where NO_ITEM is NULL    d double, where NAN is NULL
//   s text or NULL    b GBytes
// Gives NULL after a fault or while there is no file, and the functions below accept that.
sqlite3_stmt *sql_bind(Store *store, const char *sql, const char *types, ...);

// False at the end, where the statement is reset. One that is left early needs sqlite3_reset.
bool sql_row(Store *store, sqlite3_stmt *statement);

// The first column of the first row, or `otherwise` if there is no row or it is NULL.
int64_t sql_number(Store *store, sqlite3_stmt *statement, int64_t otherwise);

#define sql_run(store, ...) ((void)sql_number(store, sql_bind(store, __VA_ARGS__), 0))

static inline const char *sql_text(sqlite3_stmt *statement, int column) {
    return (const char *)sqlite3_column_text(statement, column);
}
double sql_real(sqlite3_stmt *statement, int column);  // NAN for NULL
int64_t sql_item(sqlite3_stmt *statement, int column); // NO_ITEM for NULL

// Like g_string_append_printf with SQLite's %Q for a quoted string and "%w" for a quoted name.
void sql_append(GString *out, const char *format, ...);
