#include "runner/platform/system.h"
#include "runner/store/sql.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

extern const char schema_sql[]; // built in from schema.sql

enum {
    APPLICATION_ID = 0x6f646473,
    FORMAT = 3,
    SMALLEST_DATABASE = 512,
    MOST_WAITING_SECONDS = 3600,
    LONGEST_PAUSE_MS = 20,
};

static StoreWaiting *ask_to_wait;

void store_on_waiting(StoreWaiting *waiting) { ask_to_wait = waiting; }

// SQLite calls this while another writer holds the store, and tries again unless it gives 0.
static int wait_for_writer(void *owner, int tries) {
    Store *store = owner;
    if (tries == 0) store->waiting_since = g_get_monotonic_time();
    double seconds = (double)(g_get_monotonic_time() - store->waiting_since) / G_USEC_PER_SEC;
    if (seconds > MOST_WAITING_SECONDS || (ask_to_wait && !ask_to_wait(store->path, seconds))) return 0;
    g_usleep((gulong)MIN(tries + 1, LONGEST_PAUSE_MS) * 1000);
    return 1;
}

static void finalize(gpointer statement) { sqlite3_finalize(statement); }

static Store *store_new(const char *path) {
    // Counting its memory would cost SQLite a lock for each allocation. Once it has started, this does nothing.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    Store *store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    return store;
}

// How a connection gets at the write-ahead log, which SQLite keeps beside the store as a -wal file and its index, a
// -shm file. Neither can be made where the store is read-only.
typedef enum {
    LOG_SHARED,  // as usual
    LOG_NONE,    // read-only, and there is no log
    LOG_PRIVATE, // read-only, and the log has no index, so nobody is using it and one is built in memory
} LogUse;

// Differs after any write to the store or its log.
static char *stamp_of(const char *path) {
    g_autofree char *file = realpath(path, NULL), *log = g_strconcat(file ? file : path, "-wal", NULL);
    GString *stamp = g_string_new(NULL);
    for (const char *const *each = (const char *const[]){path, log, NULL}; *each; each++) {
        GStatBuf status;
        if (g_stat(*each, &status) == 0)
            g_string_append_printf(stamp, "%jd %ju;", (intmax_t)status.st_size, (uintmax_t)time_written(&status));
    }
    return g_string_free(stamp, false);
}

// What was read of a store without locks may be torn if it has changed, and that is then the cause of any other fault.
static void check_unchanged(Store *store) {
    g_autofree char *stamp = store->stamp ? stamp_of(store->path) : NULL;
    if (g_strcmp0(stamp, store->stamp) == 0) return;
    g_clear_error(&store->fault);
    fail(&store->fault, ERROR_FAILED, "%s: the store changed while it was being read; try again", store->path);
}

// A URI keeps a name such as ":memory:" a file's name. The system resolves the folder, since SQLite 3.38 misreads `..`
// after a link.
static void connect_to(Store *store, int flags, LogUse log) {
    static const char *const parameters[] = {
        [LOG_SHARED] = "", [LOG_NONE] = "?immutable=1", [LOG_PRIVATE] = "?mode=ro&vfs=unix-none"};
    g_autofree char *folder = g_path_get_dirname(store->path), *name = g_path_get_basename(store->path);
    g_autofree char *resolved = realpath(folder, NULL);
    g_autofree char *absolute = g_canonicalize_filename(resolved ? name : store->path, resolved);
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL), *address = g_strconcat(uri, parameters[log], NULL);
    if (!sql_ok(store, sqlite3_open_v2(address, &store->db, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL)))
        return;
    sqlite3_busy_handler(store->db, wait_for_writer, store);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    if (log == LOG_PRIVATE) {
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        sql_script(store, "PRAGMA locking_mode = EXCLUSIVE");
    }
    sql_script(store, "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32768");
}

// The format; 0 for an empty file, and -1 for someone else's database.
static int64_t format_of(Store *store) {
    return sql_number(
        store,
        sql_bind(store,
                 "SELECT CASE WHEN application_id = ? AND user_version > 0 THEN user_version"
                 " WHEN application_id = 0 AND user_version = 0 AND NOT EXISTS (SELECT 1 FROM sqlite_schema) THEN 0"
                 " ELSE -1 END FROM pragma_application_id, pragma_user_version",
                 "i", APPLICATION_ID),
        -1);
}

static bool accept_format(Store *store, int64_t format) {
    if (store->fault) return false;
    if (format < 0) return sql_ok(store, SQLITE_NOTADB);
    return format <= FORMAT ||
           fail(&store->fault, ERROR_INPUT,
                "%s: a newer oddsmith made this store (format %d; this one reads up to %d); it was left untouched",
                store->path, (int)format, FORMAT);
}

// The switch to WAL does not wait by itself when two processes make one file.
static void use_log(Store *store) {
    int code, tries = 0;
    do code = sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    while (code == SQLITE_BUSY && wait_for_writer(store, tries++));
    sql_ok(store, code);
}

// Another process may have got there first, so the format is read again under the lock.
static void bring_up_to_date(Store *store) {
    if (format_of(store) == 0) {
        sql_script(store, "PRAGMA auto_vacuum = INCREMENTAL");
        if (!store->fault) use_log(store);
    }
    sql_script(store, "PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE");
    int64_t format = format_of(store);
    if (accept_format(store, format) && format < FORMAT) {
        if (format == 0)
            sql_script(store, schema_sql);
        else
            schema_upgrade(store);
        sql_printf(store, "PRAGMA user_version = %d", FORMAT);
    }
    sql_script(store, "COMMIT; PRAGMA foreign_keys = ON");
}

static void disconnect(Store *store) {
    g_hash_table_remove_all(store->statements);
    sqlite3_close(g_steal_pointer(&store->db));
}

static void open_existing(Store *store, StoreAccess purpose, const GStatBuf *status) {
    // SQLite would take a file of one byte for an empty database, and overwrite it.
    if (!S_ISREG(status->st_mode) || (status->st_size > 0 && status->st_size < SMALLEST_DATABASE)) {
        sql_ok(store, SQLITE_NOTADB);
        return;
    }
    store->stamp = stamp_of(store->path);
    // The log is beside the file itself, not a link to it.
    g_autofree char *resolved = realpath(store->path, NULL);
    const char *file = resolved ? resolved : store->path;
    g_autofree char *folder = g_path_get_dirname(file), *log = g_strconcat(file, "-wal", NULL),
                    *index = g_strconcat(file, "-shm", NULL);
    bool logged = g_file_test(log, G_FILE_TEST_EXISTS), indexed = g_file_test(index, G_FILE_TEST_EXISTS),
         read_only = access(file, W_OK) != 0 || access(folder, W_OK) != 0;
    LogUse log_use = logged ? LOG_PRIVATE : LOG_NONE;
    if (!read_only || (logged && indexed)) log_use = LOG_SHARED;
    connect_to(store, SQLITE_OPEN_READWRITE, log_use);
    int64_t format = format_of(store);
    // A reader that could not open the shared log keeps its stamp, since the owner may just have removed the log.
    if (log_use == LOG_SHARED && !(read_only && store->fault)) g_clear_pointer(&store->stamp, g_free);
    if (!accept_format(store, format)) {
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, logged, NULL);
    } else if (read_only && purpose != STORE_READ) {
        fail(&store->fault, ERROR_FAILED, "%s: the store or its folder is read-only", store->path);
    } else if (format == 0) {
        disconnect(store);
    } else if (format < FORMAT && purpose == STORE_READ) {
        schema_overlay(store);
    } else if (format < FORMAT) {
        bring_up_to_date(store);
    }
}

Store *store_open(const char *path, StoreAccess access, GError **error) {
    g_autoptr(Store) store = store_new(path);
    GStatBuf status;
    if (g_stat(path, &status) == 0) open_existing(store, access, &status);
    if (!store->db && !store->fault && access != STORE_CREATE)
        fail(&store->fault, ERROR_INPUT,
             "%s: there is no store here yet; run an experiment first, or name one with --db", path);
    return store_check(store, error) ? g_steal_pointer(&store) : NULL;
}

Store *store_scratch(void) {
    Store *store = store_new("scratch store");
    connect_to(store, SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY, LOG_SHARED);
    sql_script(store, schema_sql);
    return store;
}

void store_close(Store *store) {
    disconnect(store);
    g_hash_table_unref(store->statements);
    g_clear_error(&store->fault);
    g_free(store->stamp);
    g_free(store->path);
    g_free(store);
}

// IMMEDIATE takes the lock before any read, since a read that turns into a write cannot wait for other writers.
void store_begin(Store *store) {
    if (!store->db) {
        connect_to(store, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, LOG_SHARED);
        bring_up_to_date(store);
    }
    sql_script(store, "BEGIN IMMEDIATE");
}

bool store_check(Store *store, GError **error) {
    check_unchanged(store);
    if (!store->fault) return true;
    if (store->db && !sqlite3_get_autocommit(store->db)) sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    g_propagate_error(error, g_steal_pointer(&store->fault));
    return false;
}

bool store_commit(Store *store, GError **error) {
    sql_script(store, "COMMIT");
    return store_check(store, error);
}

void store_hold_still(Store *store) { sql_run(store, "BEGIN", ""); }

void store_let_go(Store *store) { sql_run(store, "COMMIT", ""); }

void store_make_durable(Store *store) { sql_script(store, "PRAGMA synchronous = FULL"); }
