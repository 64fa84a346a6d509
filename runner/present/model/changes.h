// What changed from one run of an experiment to another: the edits to its files, and the numbers that moved.
#pragma once

#include "runner/store/history.h"
#include "runner/store/read_runs.h"

typedef struct {
    const char *title; // the file's name, and what became of it
    const char *lines; // of a unified diff; NULL where the title says it all
} Edit;

// A number that moved by more than chance.
typedef struct {
    const char *point, *metric; // the point is described for people, and empty if it is the only one
    const char *name;           // the metric with its items, in words
    Row before, after;          // the value is NAN where a run has no row, which counts as 0
    double change, low, high;   // with its 95% interval
} Move;

typedef struct {
    const char *title, *subtitle;
    GArray *edits;
    const char *edits_verdict, *moves_verdict;
    GArray *moves; // the largest first
    GArray *notes; // of text: what could not be compared, or may mislead
} Changes;

// The arena owns the result. NULL on error.
const Changes *changes_between(Arena *arena, Store *store, const PastRun *before, const PastRun *after, GError **error);

// The first moves as a table for people. Of rows of text, the header first; each ends with NULL.
GArray *changes_table(Arena *arena, const Changes *changes, guint most_rows);

// moves.c
void changes_add_moves(Changes *changes, Arena *arena, Store *store, const StoredRun *before, const StoredRun *after);
