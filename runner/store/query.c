#include "runner/store/query.h"

#include "runner/store/sql.h"

#include <string.h>

struct Cursor {
    Store *store;
    sqlite3_stmt *statement;
    GStrv names;
    Datum *row;
    GPtrArray *texts; // the row's, where SQLite's own would not do
    // Of Datum: all the rows so far; or NULL where they are not remembered.
    GArray *past;
    GStringChunk *past_texts;
    size_t past_size; // in bytes
    guint next;       // a place in `past`
    bool ended;
    bool reads_strategies;
};

static bool is_among(const char *name, const char *const *names) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(names, lower);
}

// sqlite3_stmt_readonly passes these too, and some pragmas act as soon as they are prepared.
static int authorize(void *context, int action, const char *name, const char *argument,
                     const char *schema G_GNUC_UNUSED, const char *view G_GNUC_UNUSED) {
    static const char *const lookups[] = {"table_info",      "table_xinfo", "table_list",        "index_list",
                                          "integrity_check", "quick_check", "foreign_key_check", NULL};
    static const char *const readings[] = {"user_version", "application_id", "journal_mode",  "page_count",
                                           "page_size",    "freelist_count", "function_list", NULL};
    Cursor *cursor = context;
    // Once its statement is prepared, what is read is for another.
    if (action == SQLITE_READ && !cursor->statement) cursor->reads_strategies |= strcmp(name, "_strategy_rows") == 0;
    if (action == SQLITE_PRAGMA)
        return is_among(name, lookups) || (!argument && is_among(name, readings)) ? SQLITE_OK : SQLITE_DENY;
    bool refused = action == SQLITE_ATTACH || action == SQLITE_DETACH || action == SQLITE_TRANSACTION ||
                   action == SQLITE_SAVEPOINT;
    return refused ? SQLITE_DENY : SQLITE_OK;
}

// An older store that is only read has some of its views as temporary ones.
#define VIEWS                                                                                                          \
    "(SELECT name FROM (SELECT * FROM sqlite_schema UNION ALL SELECT * FROM sqlite_temp_schema) WHERE type = 'view')"

// The views, or the columns of those that the query names.
static char *suggest_name(Store *store, const char *wrong, const char *sql, bool is_column) {
    sqlite3_stmt *found =
        is_column ? sql_bind(store,
                             "SELECT DISTINCT c.name FROM " VIEWS " AS v CROSS JOIN pragma_table_info(v.name) AS c"
                             " WHERE instr(lower(?), lower(v.name))",
                             "s", sql)
                  : sql_bind(store, "SELECT DISTINCT name FROM " VIEWS " WHERE name NOT GLOB '_*'", "");
    g_auto(GStrv) names = sql_texts(store, found);
    g_clear_error(&store->fault);
    return *names ? text_suggest(wrong, (const char *const *)names) : NULL;
}

static bool fail_query(Store *store, int code, const char *sql, GError **error) {
    static const char NO_TABLE[] = "no such table: ", NO_COLUMN[] = "no such column: ";
    g_autofree char *message = text_printable(sqlite3_errmsg(store->db)), *help = NULL;
    if (!store_check(store, error)) return false;
    if (code == SQLITE_AUTH || g_str_has_suffix(message, "because it is a view"))
        return fail(error, ERROR_INPUT, "a query may only read");
    if (code != SQLITE_ERROR && code != SQLITE_TOOBIG && code != SQLITE_MISMATCH)
        return sql_ok(store, code) || store_check(store, error);
    if (sql && g_str_has_prefix(message, NO_TABLE)) help = suggest_name(store, message + strlen(NO_TABLE), sql, false);
    if (sql && g_str_has_prefix(message, NO_COLUMN)) {
        // Later versions of SQLite quote the name, and add advice of their own.
        char *name = message + strlen(NO_COLUMN), *advice = *name == '"' ? strstr(name, "\" - ") : NULL;
        if (advice) {
            *advice = '\0';
            memmove(name, name + 1, (size_t)(advice - name));
        }
        g_autofree char *quoted = g_strdup_printf("\"%s\"", name), *nearest = suggest_name(store, name, sql, true);
        if (strstr(sql, quoted))
            help = g_strjoin("; ", "text goes in single quotes", nearest, NULL);
        else if (nearest && strchr(name, '.') && strstr(nearest, name))
            help = g_strdup_printf("a name with a dot goes in double quotes: %s", quoted);
        else
            help = g_steal_pointer(&nearest);
    }
    return fail(error, ERROR_INPUT, "%s%s%s", message, help ? "; " : "", help ? help : "");
}

static bool prepare(Cursor *cursor, const char *sql, GError **error) {
    sqlite3 *db = cursor->store->db;
    const char *rest = NULL;
    sqlite3_stmt *second = NULL;
    sqlite3_set_authorizer(db, authorize, cursor);
    int code = sqlite3_prepare_v2(db, sql, -1, &cursor->statement, &rest);
    bool more = code == SQLITE_OK && (sqlite3_prepare_v2(db, rest, -1, &second, NULL) != SQLITE_OK || second);
    sqlite3_finalize(second);
    if (code != SQLITE_OK) return fail_query(cursor->store, code, sql, error);
    if (!cursor->statement) return fail(error, ERROR_INPUT, "the query is empty");
    if (more) return fail(error, ERROR_INPUT, "give one query at a time");
    return (sqlite3_stmt_readonly(cursor->statement) && sqlite3_column_count(cursor->statement)) ||
           fail(error, ERROR_INPUT, "a query may only read");
}

Cursor *store_query(Store *store, const char *sql, GError **error) {
    g_autoptr(Cursor) cursor = g_new(Cursor, 1);
    *cursor = (Cursor){.store = store, .texts = g_ptr_array_new_with_free_func(g_free)};
    if (!store_check(store, error) || !prepare(cursor, sql, error)) return NULL;
    int width = cursor_width(cursor);
    cursor->row = g_new(Datum, width);
    cursor->names = g_new0(char *, width + 1);
    for (int column = 0; column < width; column++)
        cursor->names[column] = g_utf8_make_valid(sqlite3_column_name(cursor->statement, column), -1);
    return g_steal_pointer(&cursor);
}

static void forget_past(Cursor *cursor) {
    g_clear_pointer(&cursor->past, g_array_unref);
    g_clear_pointer(&cursor->past_texts, g_string_chunk_free);
}

void cursor_free(Cursor *cursor) {
    forget_past(cursor);
    sqlite3_finalize(cursor->statement);
    // Not sooner, since SQLite may prepare the statement again while it runs.
    sqlite3_set_authorizer(cursor->store->db, NULL, NULL);
    g_strfreev(cursor->names);
    g_free(cursor->row);
    g_ptr_array_unref(cursor->texts);
    g_free(cursor);
}

int cursor_width(const Cursor *cursor) { return sqlite3_column_count(cursor->statement); }

const char *const *cursor_names(const Cursor *cursor) { return (const char *const *)cursor->names; }

bool cursor_is_text(const Cursor *cursor, int column) {
    return g_strcmp0(sqlite3_column_decltype(cursor->statement, column), "TEXT") == 0;
}

bool cursor_reads_strategies(const Cursor *cursor) { return cursor->reads_strategies; }

static Datum read_column(Cursor *cursor, int column) {
    sqlite3_stmt *statement = cursor->statement;
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: return (Datum){DATUM_NULL};
    case SQLITE_INTEGER: return datum_whole(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT: return (Datum){DATUM_REAL, .real = sqlite3_column_double(statement, column)};
    default: break;
    }
    const char *text = sql_text(statement, column);
    int size = sqlite3_column_bytes(statement, column);
    if (size == 0 || g_utf8_validate_len(text, (gsize)size, NULL)) return datum_text(size ? text : "");
    g_ptr_array_add(cursor->texts, g_utf8_make_valid(text, size));
    return datum_text(cursor->texts->pdata[cursor->texts->len - 1]);
}

void cursor_remember(Cursor *cursor) {
    cursor->past = g_array_new(false, false, sizeof(Datum));
    cursor->past_texts = g_string_chunk_new(4096);
}

void cursor_rewind(Cursor *cursor) {
    cursor->next = 0;
    if (cursor->past) return;
    sqlite3_reset(cursor->statement);
    cursor->ended = false;
}

static void remember_row(Cursor *cursor) {
    enum { LARGEST_PAST = 64 << 20 };
    guint width = (guint)cursor_width(cursor);
    g_array_append_vals(cursor->past, cursor->row, width);
    for (; cursor->next < cursor->past->len; cursor->next++) {
        Datum *datum = &g_array_index(cursor->past, Datum, cursor->next);
        cursor->past_size += sizeof *datum + (datum->text ? strlen(datum->text) : 0);
        if (datum->text) datum->text = g_string_chunk_insert(cursor->past_texts, datum->text);
    }
    if (cursor->past_size > LARGEST_PAST) forget_past(cursor);
}

const Datum *cursor_next(Cursor *cursor, GError **error) {
    if (cursor->past && cursor->next < cursor->past->len) {
        const Datum *row = &g_array_index(cursor->past, Datum, cursor->next);
        cursor->next += (guint)cursor_width(cursor);
        return row;
    }
    if (cursor->ended) return NULL;
    int code = sqlite3_step(cursor->statement);
    cursor->ended = code == SQLITE_DONE;
    if (code == SQLITE_DONE) store_check(cursor->store, error);
    if (code != SQLITE_DONE && code != SQLITE_ROW) fail_query(cursor->store, code, NULL, error);
    if (code != SQLITE_ROW) return NULL;
    g_ptr_array_set_size(cursor->texts, 0);
    for (int column = 0, width = cursor_width(cursor); column < width; column++)
        cursor->row[column] = read_column(cursor, column);
    if (cursor->past) remember_row(cursor);
    return cursor->row;
}
