// Read-only queries, such as users write.
#pragma once

#include "runner/base/datum.h"
#include "runner/store/store.h"

typedef struct Cursor Cursor;

// One statement that only reads. A mistake in it is an input error.
Cursor *store_query(Store *store, const char *sql, GError **error);
void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

int cursor_width(const Cursor *cursor);
const char *const *cursor_names(const Cursor *cursor); // ends with NULL

bool cursor_is_text(const Cursor *cursor, int column); // known before any row is read
bool cursor_reads_strategies(const Cursor *cursor);    // however the query spells it

// Called before the first row, this makes the cursor remember its rows, so that a rewind seldom runs the query again.
void cursor_remember(Cursor *cursor);
void cursor_rewind(Cursor *cursor);

// The next row, good until the next call. NULL at the end, or with the error set.
const Datum *cursor_next(Cursor *cursor, GError **error);
