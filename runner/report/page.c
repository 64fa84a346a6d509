#include "runner/report/page.h"

#include <string.h>

Page *page_new(Arena *arena, const char *name, const char *title, const char *subtitle) {
    Page *page = arena_zeros(arena, Page, 1);
    *page = (Page){arena, name, title, subtitle, arena_array(arena, sizeof(Block)), 0};
    return page;
}

void page_add(Page *page, Block block) {
    enum { CELL_MARKUP = 24 };
    g_array_append_val(page->blocks, block);
    page->size += block.svg ? strlen(block.svg) : 0;
    for (guint at = 0; block.table && at < block.table->cells->len; at++)
        page->size += CELL_MARKUP + strlen(g_array_index(block.table->cells, char *, at));
}

Tabular *tabular_new(Arena *arena, const char *const *header) {
    Tabular *table = arena_zeros(arena, Tabular, 1);
    table->cells = arena_array(arena, sizeof(char *));
    for (; *header; header++, table->columns++)
        g_array_append_vals(table->cells, (const char *[]){arena_text(arena, *header)}, 1);
    table->numeric = arena_zeros(arena, bool, table->columns);
    return table;
}

void tabular_add(Tabular *table, const char *cell) {
    g_array_append_vals(table->cells, (const char *[]){cell ? cell : ""}, 1);
    table->rows = (int)table->cells->len / table->columns - 1;
}

char *chart_file_name(const char *page_name, int chart) { return g_strdup_printf("%s-%d.svg", page_name, chart); }

void append_markup(GString *out, const char *text) {
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        bool forbidden =
            (character < ' ' && !strchr("\t\n\r", (int)character)) || character == 0xfffe || character == 0xffff;
        g_string_append_unichar(allowed, forbidden ? 0xfffd : character);
    }
    g_autofree char *escaped = g_markup_escape_text(allowed->str, (gssize)allowed->len);
    g_string_append(out, escaped);
}
