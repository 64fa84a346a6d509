// A page, apart from its format. All text in it is plain, and is escaped as it is written.
#pragma once

#include "runner/base/arena.h"

#include <stdbool.h>

typedef struct {
    int columns, rows;
    GArray *cells; // of text: the header, then each row
    bool *numeric; // by column
    GArray *links; // optional, by row: the page that its first cell leads to
} Tabular;

typedef enum { BLOCK_HEADING, BLOCK_TEXT, BLOCK_NOTE, BLOCK_CHART, BLOCK_TABLE, BLOCK_CODE } BlockKind;

typedef struct {
    BlockKind kind;
    const char *text;     // of a chart: what it shows, for those who cannot see it
    const char *folded;   // if set, the block is closed until this label is opened
    const char *language; // of code
    const char *svg;
    int width; // of the chart, in pixels
    const Tabular *table;
} Block;

typedef struct {
    Arena *arena;
    const char *name; // the stem of its files
    const char *title, *subtitle;
    GArray *blocks;
    size_t size; // roughly, in bytes
} Page;

Page *page_new(Arena *arena, const char *name, const char *title, const char *subtitle);
void page_add(Page *page, Block block);

// The header ends with NULL.
Tabular *tabular_new(Arena *arena, const char *const *header);
void tabular_add(Tabular *table, const char *cell); // the next cell, row by row; the text must last
static inline const char *tabular_cell(const Tabular *table, int row, int column) {
    return g_array_index(table->cells, char *, (row + 1) * table->columns + column);
}

// Such as "name-2.svg", for the page's charts from 1.
char *chart_file_name(const char *page_name, int chart);

char *page_html(const Page *page);
char *page_markdown(const Page *page);

// For HTML and SVG. Control characters that XML forbids become U+FFFD.
void append_markup(GString *out, const char *text);
