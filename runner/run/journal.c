#include "runner/run/journal.h"

enum { SAVE_INTERVAL = G_USEC_PER_SEC, MOST_WAITING_ROWS = 200000, ROWS_LIKE_AN_ENTRY = 2, SPAN_BYTES_LIKE_A_ROW = 64 };

typedef struct {
    enum { ENTRY_SPAN, ENTRY_DROPPED_SPAN, ENTRY_RESULTS, ENTRY_POINT, ENTRY_LINK, ENTRY_START_OVER } kind;
    Hash hash;
    Span span;
    GBytes *tally;
    ResultSet *results;
    int point;
    ResultRole role;
    const char *label;
    char *params;
} Entry;

struct Journal {
    Store *store;
    const Experiment *experiment;
    Origin origin;
    int64_t run;
    GArray *entries;
    size_t rows;
    int64_t opened, saved; // times
    bool saved_work, incomplete;
};

static void entry_clear(gpointer data) {
    Entry *entry = data;
    g_clear_pointer(&entry->tally, g_bytes_unref);
    g_clear_pointer(&entry->results, results_free);
    g_free(entry->params);
}

Journal *journal_new(Store *store, const Experiment *experiment, Origin origin) {
    Journal *journal = g_new(Journal, 1);
    int64_t now = g_get_monotonic_time();
    *journal = (Journal){store,         experiment,  origin, .entries = g_array_new(false, false, sizeof(Entry)),
                         .opened = now, .saved = now};
    g_array_set_clear_func(journal->entries, entry_clear);
    return journal;
}

void journal_free(Journal *journal) {
    g_array_unref(journal->entries);
    g_free(journal);
}

static void add(Journal *journal, Entry entry, size_t rows) {
    g_array_append_val(journal->entries, entry);
    journal->rows += ROWS_LIKE_AN_ENTRY + rows;
}

void journal_span(Journal *journal, const Hash *work, Span span, GBytes *tally) {
    add(journal, (Entry){ENTRY_SPAN, *work, span, tally}, g_bytes_get_size(tally) / SPAN_BYTES_LIKE_A_ROW);
}

void journal_drop_span(Journal *journal, const Hash *work, Span span) {
    add(journal, (Entry){ENTRY_DROPPED_SPAN, *work, span}, 0);
}

void journal_results(Journal *journal, const Hash *key, ResultSet *results) {
    add(journal, (Entry){ENTRY_RESULTS, *key, .results = results_share(results)}, results->rows->len);
}

void journal_point(Journal *journal, int point, const char *label, char *params, const Hash *work) {
    add(journal, (Entry){ENTRY_POINT, *work, .point = point, .label = label, .params = params}, 0);
}

void journal_link(Journal *journal, int point, ResultRole role, const Hash *key) {
    add(journal, (Entry){ENTRY_LINK, *key, .point = point, .role = role}, 0);
}

bool journal_is_due(const Journal *journal) {
    return journal->rows > MOST_WAITING_ROWS ||
           (journal->rows && g_get_monotonic_time() - journal->saved > SAVE_INTERVAL);
}

void journal_start_over(Journal *journal) {
    add(journal, (Entry){ENTRY_START_OVER}, 0);
    journal->incomplete = false;
}

static void write_entry(Journal *journal, const Entry *entry) {
    Store *store = journal->store;
    switch (entry->kind) {
    case ENTRY_SPAN: store_put_span(store, &entry->hash, entry->span, entry->tally); break;
    case ENTRY_DROPPED_SPAN: store_drop_span(store, &entry->hash, entry->span); return;
    case ENTRY_RESULTS: store_put_results(store, &entry->hash, entry->results); break;
    case ENTRY_POINT: store_put_point(store, journal->run, entry->point, entry->label, entry->params); break;
    case ENTRY_LINK:
        journal->incomplete |= !store_link_results(store, journal->run, entry->point, entry->role, &entry->hash);
        return;
    case ENTRY_START_OVER: store_clear_points(store, journal->run); return;
    }
    if (*entry->hash.text) store_link_work(store, journal->run, &entry->hash);
}

bool journal_commit(Journal *journal, const RunSummary *summary, GError **error) {
    Store *store = journal->store;
    if (g_get_monotonic_time() - journal->opened > SAVE_INTERVAL) store_make_durable(store);
    int64_t run_before = journal->run;
    store_begin(store);
    if (!journal->run || !store_has_run(store, journal->run)) {
        journal->incomplete |= journal->run != 0;
        journal->run = store_start_run(store, journal->experiment, &journal->origin);
    }
    bool has_work = false;
    for (guint at = 0; at < journal->entries->len; at++) {
        const Entry *entry = &g_array_index(journal->entries, Entry, at);
        write_entry(journal, entry);
        has_work = has_work || entry->kind == ENTRY_SPAN || entry->kind == ENTRY_RESULTS;
    }
    if (summary && (!journal->incomplete || summary->status == STATUS_INTERRUPTED))
        store_end_run(store, journal->run, summary);
    g_array_set_size(journal->entries, 0);
    journal->rows = 0;
    journal->saved = g_get_monotonic_time();
    if (!store_commit(store, error)) {
        journal->run = run_before;
        return false;
    }
    journal->saved_work |= has_work;
    return true;
}

int64_t journal_run(const Journal *journal) { return journal->run; }

bool journal_has_saved_work(const Journal *journal) { return journal->saved_work; }

bool journal_is_incomplete(const Journal *journal) { return journal->incomplete; }
