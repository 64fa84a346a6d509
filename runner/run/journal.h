// Gathers a run's writes and commits them in batches, since a transaction for each would be a thousand times slower.
#pragma once

#include "runner/store/runs.h"

typedef struct Journal Journal;

Journal *journal_new(Store *store, const Experiment *experiment, Shard shard);
void journal_free(Journal *journal);

// Takes over the tally.
void journal_span(Journal *journal, const Hash *work, Span span, GBytes *tally);
void journal_drop_span(Journal *journal, const Hash *work, Span span);

// Shares the result set until the next commit.
void journal_results(Journal *journal, const Hash *key, ResultSet *results);

// Takes over the params. The label must outlive the journal.
void journal_point(Journal *journal, int point, const char *label, char *params, const Hash *work);
void journal_link(Journal *journal, int point, ResultRole role, const Hash *key);

bool journal_is_due(const Journal *journal);

// The first commit starts the run in the store, and one with a summary ends it.
bool journal_commit(Journal *journal, const RunSummary *summary, GError **error);
int64_t journal_run(const Journal *journal);
