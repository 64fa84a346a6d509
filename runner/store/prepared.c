#include "runner/store/prepared.h"

#include "runner/store/sql.h"
#include "runner/store/work.h"

#include <pthread.h>

// SQLite takes no value of over a gigabyte, and holds a copy of the one that it is reading or writing.
enum { PIECE_BYTES = 4 << 20, NO_STAGE = -1 };

static int64_t stage_of(Store *store, const char *work) {
    return sql_number(store, sql_bind(store, "SELECT stage FROM _prepared WHERE work = ?", "s", work), NO_STAGE);
}

// It covers the place too, so that a sound piece cannot pass for another.
static char *checksum_of_piece(const char *work, int64_t stage, size_t start, size_t whole_size, GBytes *piece) {
    g_autofree char *place = g_strdup_printf("%s %" G_GINT64_FORMAT " %zu %zu ", work, stage, start, whole_size);
    return checksum_of(place, piece);
}

// NULL if a piece is damaged or missing.
static GBytes *read_work(Store *store, const char *work) {
    sqlite3_stmt *rows =
        sql_bind(store,
                 "SELECT stage, size, bytes, checksum FROM _prepared JOIN _prepared_pieces USING (work)"
                 " WHERE work = ? ORDER BY start",
                 "s", work);
    g_autoptr(GString) whole = g_string_new(NULL);
    size_t size = SIZE_MAX;
    bool is_sound = true;
    while (sql_row(store, rows)) {
        size = (size_t)sqlite3_column_int64(rows, 1);
        const void *bytes = sqlite3_column_blob(rows, 2);
        g_autoptr(GBytes) piece = g_bytes_new_static(bytes, (gsize)sqlite3_column_bytes(rows, 2));
        g_autofree char *checksum = checksum_of_piece(work, sqlite3_column_int64(rows, 0), whole->len, size, piece);
        is_sound = is_sound && g_strcmp0(checksum, sql_text(rows, 3)) == 0;
        if (is_sound) g_string_append_len(whole, bytes, (gssize)g_bytes_get_size(piece));
    }
    return is_sound && whole->len == size ? g_string_free_to_bytes(g_steal_pointer(&whole)) : NULL;
}

static void drop_work(Store *store, const char *work) {
    sql_run(store, "DELETE FROM _prepared WHERE work = ?", "s", work);
}

static void write_work(Store *store, const char *work, GBytes *whole, int64_t stage) {
    size_t size = g_bytes_get_size(whole);
    drop_work(store, work);
    sql_run(store, "INSERT INTO _prepared VALUES (?, ?, ?)", "sll", work, stage, (int64_t)size);
    for (size_t start = 0; start < MAX(size, 1) && !store->fault; start += PIECE_BYTES) {
        g_autoptr(GBytes) piece = g_bytes_new_from_bytes(whole, start, MIN(size - start, PIECE_BYTES));
        g_autofree char *checksum = checksum_of_piece(work, stage, start, size, piece);
        sql_run(store, "INSERT INTO _prepared_pieces VALUES (?, ?, ?, ifnull(?, x''))", "slsb", work, (int64_t)start,
                checksum, piece);
    }
}

static void add_user(Store *store, const char *work, const char *user) {
    sql_run(store, "INSERT OR IGNORE INTO _prepared_users VALUES (?, ?)", "ss", work, user);
}

GStrv store_prepared_users(Store *store) {
    return sql_texts(store, sql_bind(store, "SELECT DISTINCT user FROM _prepared_users ORDER BY user", ""));
}

void store_forget_prepared(Store *store, const char *user) {
    sql_run(store, "DELETE FROM _prepared_users WHERE user = ?", "s", user);
    sql_script(store, "DELETE FROM _prepared WHERE work NOT IN (SELECT work FROM _prepared_users)");
}

// Damaged work is left behind, so that a sound copy in a later store is taken.
void store_copy_prepared(Store *store, Store *other) {
    sqlite3_stmt *rows =
        sql_bind(other, "SELECT work, stage, user FROM _prepared JOIN _prepared_users USING (work)", "");
    while (sql_row(other, rows)) {
        const char *work = sql_text(rows, 0);
        int64_t stage = sqlite3_column_int64(rows, 1);
        g_autoptr(GBytes) bytes = stage > stage_of(store, work) ? read_work(other, work) : NULL;
        if (bytes) write_work(store, work, bytes, stage);
        add_user(store, work, sql_text(rows, 2));
    }
}

// --- The shelf

typedef struct {
    Shelf base;
    char *path, *user;
    pthread_mutex_t lock;
    GHashTable *held; // the hashes of the work that the store had at the first load, and of what was saved since
    bool has_looked, has_saved;
    char *trouble;
} StoreShelf;

static Hash hash_of_key(const char *key) {
    g_autoptr(GString) identity = g_string_new(key);
    return hash_of(identity);
}

static void note_trouble(StoreShelf *shelf, const char *what, const char *why) {
    if (!shelf->trouble) shelf->trouble = g_strconcat(what, why, NULL);
}

static bool holds(StoreShelf *shelf, const char *work) {
    g_autoptr(Store) store = shelf->has_looked ? NULL : store_open(shelf->path, STORE_READ, NULL);
    g_auto(GStrv) works = store ? sql_texts(store, sql_bind(store, "SELECT work FROM _prepared", "")) : NULL;
    for (char **each = works; each && *each; each++) g_hash_table_add(shelf->held, g_strdup(*each));
    shelf->has_looked = true;
    return g_hash_table_contains(shelf->held, work);
}

static bool is_user(Store *store, const char *work, const char *user) {
    return sql_ask(store, "SELECT 1 FROM _prepared_users WHERE work = ? AND user = ?", "ss", work, user);
}

// Work is as good where the store is read-only, and cannot be told of its new user.
static GBytes *fetch(StoreShelf *shelf, const char *work) {
    g_autoptr(Store) reader = store_open(shelf->path, STORE_READ, NULL);
    if (!reader || stage_of(reader, work) == NO_STAGE) return NULL;
    GBytes *bytes = read_work(reader, work);
    if (bytes && is_user(reader, work, shelf->user)) return bytes;
    if (!bytes)
        note_trouble(shelf, "what a bot had prepared was damaged in the store, so that work was done again", "");
    g_autoptr(Store) writer = store_open(shelf->path, STORE_CHANGE, NULL);
    if (!writer) return bytes;
    store_begin(writer);
    if (bytes)
        add_user(writer, work, shelf->user);
    else
        drop_work(writer, work);
    store_commit(writer, NULL);
    return bytes;
}

static GBytes *load(Shelf *base, const char *key) {
    StoreShelf *shelf = (StoreShelf *)base;
    Hash work = hash_of_key(key);
    pthread_mutex_lock(&shelf->lock);
    GBytes *bytes = holds(shelf, work.text) ? fetch(shelf, work.text) : NULL;
    pthread_mutex_unlock(&shelf->lock);
    return bytes;
}

static bool put(const StoreShelf *shelf, const char *work, GBytes *bytes, int64_t stage, GError **error) {
    g_autoptr(Store) store = store_open(shelf->path, STORE_CREATE, error);
    if (!store) return false;
    store_begin(store);
    if (stage > stage_of(store, work)) write_work(store, work, bytes, stage);
    add_user(store, work, shelf->user);
    sql_script(store, "PRAGMA incremental_vacuum");
    return store_commit(store, error);
}

static void save(Shelf *base, const char *key, GBytes *bytes, int64_t stage) {
    StoreShelf *shelf = (StoreShelf *)base;
    Hash work = hash_of_key(key);
    g_autoptr(GError) error = NULL;
    pthread_mutex_lock(&shelf->lock);
    if (put(shelf, work.text, bytes, stage, &error)) {
        g_hash_table_add(shelf->held, g_strdup(work.text));
        shelf->has_saved = true;
    } else {
        note_trouble(shelf, "what a bot had prepared could not be kept for next time: ", error->message);
    }
    pthread_mutex_unlock(&shelf->lock);
}

Shelf *store_shelf_new(const char *path, const char *user) {
    StoreShelf *shelf = g_new(StoreShelf, 1);
    *shelf = (StoreShelf){{load, save},
                          g_strdup(path),
                          g_strdup(user),
                          .held = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    pthread_mutex_init(&shelf->lock, NULL);
    return &shelf->base;
}

void store_shelf_free(Shelf *base) {
    StoreShelf *shelf = (StoreShelf *)base;
    pthread_mutex_destroy(&shelf->lock);
    g_hash_table_unref(shelf->held);
    g_free(shelf->path);
    g_free(shelf->user);
    g_free(shelf->trouble);
    g_free(shelf);
}

bool store_shelf_has_saved(Shelf *base) {
    StoreShelf *shelf = (StoreShelf *)base;
    pthread_mutex_lock(&shelf->lock);
    bool has_saved = shelf->has_saved;
    pthread_mutex_unlock(&shelf->lock);
    return has_saved;
}

char *store_shelf_take_trouble(Shelf *base) {
    StoreShelf *shelf = (StoreShelf *)base;
    pthread_mutex_lock(&shelf->lock);
    char *trouble = g_steal_pointer(&shelf->trouble);
    pthread_mutex_unlock(&shelf->lock);
    return trouble;
}
