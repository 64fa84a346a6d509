#include "runner/report/page.h"

#include <string.h>

extern const char page_css[]; // built in from page.css

static void append_element(GString *out, const char *open, const char *text, const char *close) {
    append_markup(g_string_append(out, open), text);
    g_string_append(out, close);
}

static void append_table(GString *out, const Tabular *table) {
    g_string_append(out, "<div class=\"table\"><table>\n");
    for (int row = -1; row < table->rows; row++) {
        g_string_append(out, "<tr>");
        for (int column = 0; column < table->columns; column++) {
            bool linked = table->links && row >= 0 && column == 0;
            g_autofree char *target =
                linked ? g_uri_escape_string(g_array_index(table->links, char *, row), NULL, false) : NULL;
            g_string_append_printf(out, "<%s%s>", row < 0 ? "th" : "td",
                                   table->numeric[column] ? " class=\"number\"" : "");
            if (linked) g_string_append_printf(out, "<a href=\"%s.html\">", target);
            append_element(out, "", tabular_cell(table, row, column),
                           linked    ? "</a></td>"
                           : row < 0 ? "</th>"
                                     : "</td>");
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</table></div>\n");
}

// A chart shrinks with the page until its text would be too small to read, and then scrolls.
static void append_chart(GString *out, const Block *block) {
    append_element(out, "<figure role=\"img\" aria-label=\"", block->text, "\">");
    g_string_append_printf(out, "<div style=\"min-width:%dpx;max-width:%dpx;margin:auto\">%s</div></figure>\n",
                           block->width * 3 / 5, block->width * 5 / 4, block->svg);
}

static void append_block(GString *out, const Block *block) {
    if (block->folded) append_element(out, "<details><summary>", block->folded, "</summary>\n");
    switch (block->kind) {
    case BLOCK_HEADING: append_element(out, "<h2>", block->text, "</h2>\n"); break;
    case BLOCK_TEXT: append_element(out, "<p>", block->text, "</p>\n"); break;
    case BLOCK_NOTE: append_element(out, "<p class=\"note\">", block->text, "</p>\n"); break;
    case BLOCK_CODE: append_element(out, "<pre><code>", block->text, "</code></pre>\n"); break;
    case BLOCK_CHART: append_chart(out, block); break;
    case BLOCK_TABLE: append_table(out, block->table); break;
    }
    if (block->folded) g_string_append(out, "</details>\n");
}

char *page_html(const Page *page) {
    GString *out = g_string_new(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
    append_element(out, "<title>", page->title, "</title>\n");
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", page_css);
    append_element(out, "<h1>", page->title, "</h1>\n");
    append_element(out, "<p class=\"note\">", page->subtitle, "</p>\n");
    for (guint at = 0; at < page->blocks->len; at++) append_block(out, &g_array_index(page->blocks, Block, at));
    return g_string_free(g_string_append(out, "</body>\n</html>\n"), false);
}
