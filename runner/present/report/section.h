// A section of a report on a page.
#pragma once

#include "runner/base/section.h"
#include "runner/present/report/charts/plot.h"
#include "runner/present/report/charts/plotter.h"
#include "runner/present/report/page.h"
#include "runner/store/read_runs.h"

// What the sections of a page share.
typedef struct {
    Page *page;
    Store *store;
    const StoredRun *run;
    const char *db;         // for the commands that the page shows; NULL for the usual store
    bool without_sources;   // the page has no queries, commands or files
    Plotter *plotter;       // NULL for one of the page's own
    int sections, pictures; // so far
    const char *words;      // the title and the text of the latest section; may be NULL
    const char *first_title, *first_text;
} Writer;

// `number` counts from 1. Errors name the section.
bool section_add(Writer *writer, const Section *section, int number, GError **error);

// Only its chart or its table.
bool section_add_results(Writer *writer, const Section *section, GError **error);

// Whether the queries can run and have the columns that the section names.
bool section_check(Store *store, const Section *section, int number, GError **error);

// caption.c: the note under a chart: what its marks mean, how sure they are, and what it leaves out.
void caption_add(const Writer *writer, const Plot *plot);

// facts.c: fills {column} in a section's title and text from the first row of its query `facts`. {{ and }} stand for
// braces.
typedef struct {
    const char *title, *text;
    const char *missing; // a column that had no value, and is shown as ?; or NULL
} Wording;

// A section with no `facts` keeps its words as they are, and has no cursor. Unless `run` is set the query is only
// tried.
bool facts_open(Store *store, const Section *section, Cursor **cursor, GError **error);
bool facts_fill(Arena *arena, Cursor *cursor, const Section *section, bool run, Wording *wording, GError **error);

// table.c: the numbers of a section, as a table and as CSV.
// `whole` is set to whether every row had room.
bool table_add_rows(Page *page, const Section *section, Cursor *cursor, bool *whole, GError **error);

// `words` are what the page says of the plot. Gives whether the table is short, and has all that the query gave.
bool table_add_marks(Page *page, const Plot *plot, const char *words);

bool table_add_csv(Page *page, Cursor *cursor, bool has_query, GError **error);

// Such as "1,200", or "over 10,000,000" where counting stopped.
const char *rows_text(Page *page, int64_t rows);
