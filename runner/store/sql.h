// Statements, for this folder. After a fault they do nothing until it is reported.
#pragma once

#include "runner/store/store.h"
#include "runner/table/results.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *db; // NULL until a missing file is made
    char *path;
    GHashTable *statements; // by the address of their text
    GError *fault;
    int64_t waiting_since; // for another writer
    char *stamp;           // of a store that is read without locks: how its files stood when it was opened
};

// Notes SQLite's error unless the code means success.
bool sql_ok(Store *store, int code);

// Runs statements that are used once.
void sql_script(Store *store, const char *sql);
void sql_printf(Store *store, const char *format, ...); // formatted as by sql_append

// Prepares constant text once, and binds a value for each letter of `types`:
//   i int    l int64_t    n an item: a number, a name, or NULL for NO_ITEM    d double, where NAN is NULL
//   s text or NULL    b GBytes
// Gives NULL after a fault or while there is no file, and the functions below accept that.
sqlite3_stmt *sql_bind(Store *store, const char *sql, const char *types, ...);

// For text that is made while running. The caller finalizes the statement, which is NULL after a fault.
sqlite3_stmt *sql_prepare(Store *store, const char *sql);

// False at the end, where the statement is reset. One that is left early needs sqlite3_reset.
bool sql_row(Store *store, sqlite3_stmt *statement);

// Likewise, and puts the columns where the arguments point. The types are as above, and f is a bool.
bool sql_read(Store *store, sqlite3_stmt *rows, Arena *arena, const char *types, ...);

// The first column of the first row, or `otherwise` if there is no row or it is NULL.
int64_t sql_number(Store *store, sqlite3_stmt *statement, int64_t otherwise);

#define sql_ask(store, ...) sql_number(store, sql_bind(store, __VA_ARGS__), 0)
#define sql_run(store, ...) ((void)sql_ask(store, __VA_ARGS__))

static inline const char *sql_text(sqlite3_stmt *statement, int column) {
    return (const char *)sqlite3_column_text(statement, column);
}
double sql_real(sqlite3_stmt *statement, int column);                // NAN for NULL
int64_t sql_item(Store *store, sqlite3_stmt *statement, int column); // NO_ITEM for NULL

// From the columns series, item, item2, value, ci_low, ci_high, stderr and trials of _rows.
Row sql_result_row(Store *store, sqlite3_stmt *rows);

// The first column of every row.
GStrv sql_texts(Store *store, sqlite3_stmt *rows);

// Like g_string_append_printf with SQLite's %Q for a quoted string and "%w" for a quoted name.
void sql_append(GString *out, const char *format, ...);

// strategy_rows.c: stores a list of StrategyRow.
void sql_put_strategies(Store *store, int64_t sheet, const GArray *rows);

// schema.c: makes a store match schema.sql, for this folder.
// Brings an older store's tables and views up to date, and keeps its rows. It goes inside a transaction, with foreign
// keys off.
void schema_upgrade(Store *store);

// Lets this connection read an older store as if it were up to date, and leaves the file as it is.
void schema_overlay(Store *store);

// The tables whose first column is "run", or "sheet". A table comes after those that it refers to.
GStrv schema_tables_of(const char *owner);

// old_names.c: what an older store holds under a name that has since been reserved, for this folder.
// The name of an experiment's view: its own, or _old_NAME if that is now reserved.
char *view_of_experiment(const char *experiment);

// Moves what has a reserved name to _old_NAME, and keeps the meaning of the stored queries. Unless `in_file` is set,
// only this connection sees the change, and its _sections must be a temporary table.
void old_names_move(Store *store, bool in_file);
