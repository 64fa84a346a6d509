// A strategy may have millions of rows, so each statement inserts many.
#include "runner/store/sql.h"

#include <string.h>

enum { ROWS_AT_ONCE = 64, COLUMNS = 10 };

// A decision's view and history are stored once, if repeating them for each action would take more bytes than this.
enum { MOST_REPEATED = 400 };

static sqlite3_stmt *prepare_insert(Store *store, int rows) {
    g_autoptr(GString) sql = g_string_new("INSERT OR FAIL INTO _strategy_rows VALUES ");
    for (int at = 0; at < rows; at++) g_string_append(g_string_append(sql, at ? ", " : ""), "(?,?,?,?,?,?,?,?,?,?)");
    return sql_prepare(store, sql->str);
}

// As the number or the name that its JSON stands for.
static void bind_action(Store *store, sqlite3_stmt *insert, int place, const char *json) {
    if (*json != '"') {
        sqlite3_bind_int64(insert, place, g_ascii_strtoll(json, NULL, 10));
    } else if (!strchr(json, '\\')) {
        sqlite3_bind_text(insert, place, json + 1, (int)strlen(json) - 2, SQLITE_STATIC);
    } else {
        sqlite3_stmt *unescaped = sql_bind(store, "SELECT ? ->> '$'", "s", json);
        while (sql_row(store, unescaped)) sqlite3_bind_value(insert, place, sqlite3_column_value(unescaped, 0));
    }
}

// `same_as` is -1 for none. SQLite takes a NaN for NULL.
static void bind_row(Store *store, sqlite3_stmt *insert, int64_t sheet, const GArray *rows, int at, int same_as) {
    const StrategyRow *row = &g_array_index(rows, StrategyRow, at);
    int place = at % ROWS_AT_ONCE * COLUMNS;
    sqlite3_bind_int64(insert, ++place, sheet);
    sqlite3_bind_int(insert, ++place, at);
    sqlite3_bind_int(insert, ++place, row->seat);
    sqlite3_bind_text(insert, ++place, same_as < 0 ? row->view : "", -1, SQLITE_STATIC);
    sqlite3_bind_text(insert, ++place, same_as < 0 ? row->history : NULL, -1, SQLITE_STATIC);
    bind_action(store, insert, ++place, row->action);
    sqlite3_bind_double(insert, ++place, row->chance);
    sqlite3_bind_double(insert, ++place, row->value);
    sqlite3_bind_double(insert, ++place, row->reached);
    if (same_as < 0)
        sqlite3_bind_null(insert, ++place);
    else
        sqlite3_bind_int(insert, ++place, same_as);
}

// The rows of one decision have the very same text for their view. Gives the row after them.
static int find_end_of_decision(const GArray *rows, int first, bool *repeats) {
    const StrategyRow *row = &g_array_index(rows, StrategyRow, first);
    int count = 1;
    while (first + count < (int)rows->len && row[count].view == row->view) count++;
    *repeats = (strlen(row->view) + (row->history ? strlen(row->history) : 0)) * (size_t)(count - 1) <= MOST_REPEATED;
    return first + count;
}

void sql_put_strategies(Store *store, int64_t sheet, const GArray *rows) {
    sqlite3_stmt *insert = NULL;
    bool repeats = true;
    for (int at = 0, first = 0, end = 0, count = (int)rows->len; at < count; at++) {
        if (at % ROWS_AT_ONCE == 0 && (at == 0 || count - at < ROWS_AT_ONCE)) {
            sqlite3_finalize(insert);
            insert = prepare_insert(store, MIN(count - at, ROWS_AT_ONCE));
        }
        if (!insert || store->fault) break;
        if (at == end) end = find_end_of_decision(rows, first = at, &repeats);
        bind_row(store, insert, sheet, rows, at, repeats || at == first ? -1 : first);
        if ((at + 1) % ROWS_AT_ONCE == 0 || at + 1 == count) sql_row(store, insert);
    }
    sqlite3_finalize(insert);
}
