#include "runner/present/report/page.h"

Page *page_new(Arena *arena, const char *name, const char *title, const char *subtitle) {
    return arena_copy(arena, Page, arena, name, title, subtitle, .blocks = arena_array(arena, sizeof(Block)));
}

static size_t texts_size(const GArray *texts) {
    enum { MARKUP = 48 };
    size_t size = 0;
    for (guint at = 0; texts && at < texts->len; at++) size += MARKUP + strlen(g_array_index(texts, char *, at));
    return size;
}

size_t block_size(const Block *block) {
    return block->figure  ? texts_size(block->figure->narrow) + texts_size(block->figure->wide)
           : block->table ? texts_size(block->table->cells)
                          : strlen(block->text ? block->text : "");
}

// A command may name a path that is not UTF-8.
void page_add(Page *page, Block block) {
    if (block.kind == BLOCK_CODE) block.text = arena_own(page->arena, g_utf8_make_valid(block.text, -1));
    g_array_append_val(page->blocks, block);
    page->size += block_size(&block);
}

void page_note(Page *page, const char *format, ...) {
    page_add(page, (Block){BLOCK_NOTE, arena_own(page->arena, format_arguments(format))});
}

Tabular *tabular_new(Arena *arena, const char *const *header) {
    Tabular *table = arena_copy(arena, Tabular, .cells = arena_array(arena, sizeof(char *)));
    for (; *header; header++, table->columns++)
        g_array_append_vals(table->cells, (const char *[]){arena_text(arena, *header)}, 1);
    table->numeric = arena_zeros(arena, bool, table->columns);
    return table;
}

void tabular_add(Tabular *table, const char *cell) {
    g_array_append_vals(table->cells, (const char *[]){cell ? cell : ""}, 1);
    table->rows = (int)table->cells->len / table->columns - 1;
}

const char *picture_file(const Page *page, int number) {
    return arena_format(page->arena, "%s-%d.svg", page->name, number);
}

const char *csv_file(const Page *page, int number) {
    return arena_format(page->arena, "%s-numbers-%d.csv", page->name, number);
}

void append_element(GString *out, const char *open, const char *text, const char *close) {
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        bool forbidden =
            (character < ' ' && !strchr("\t\n\r", (int)character)) || character == 0xfffe || character == 0xffff;
        g_string_append_unichar(allowed, forbidden ? 0xfffd : character);
    }
    g_autofree char *escaped = g_markup_escape_text(allowed->str, (gssize)allowed->len);
    g_string_append(g_string_append(g_string_append(out, open), escaped), close);
}

const char *find_code_span(const char *text, size_t *length) {
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`")) {
        size_t inside = strcspn(at + 1, "`\n\r");
        *length = inside + 2;
        if (inside && at[1] != ' ' && at[inside + 1] == '`' && at[inside] != ' ' && at[inside + 2] != '`') return at;
    }
    return NULL;
}
