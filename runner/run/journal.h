// Gathers a run's writes and commits them in batches, since a transaction for each would be a thousand times slower.
//
// Between two commits `forget` may remove the run itself, or another's results that it was about to link to. The
// journal then enters the run again if need be, and is incomplete: the run must go through its points once more before
// it ends.
#pragma once

#include "runner/store/runs.h"

typedef struct Journal Journal;

Journal *journal_new(Store *store, const Experiment *experiment, Origin origin);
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

// The first commit starts the run in the store. One with a summary ends it, unless the journal turns out to be
// incomplete and the run was not interrupted.
bool journal_commit(Journal *journal, const RunSummary *summary, GError **error);
int64_t journal_run(const Journal *journal);

bool journal_has_saved_work(const Journal *journal);
bool journal_is_incomplete(const Journal *journal);

// Takes back every point, so that an incomplete journal can be given them again.
void journal_start_over(Journal *journal);
