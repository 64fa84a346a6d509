#include "runner/present/report/page.h"

// Whether the text starts as a list, a rule or the like would.
static const char *block_mark(const char *text) {
    const char *after_digits = text + strspn(text, G_CSET_DIGITS);
    if (after_digits > text)
        return (*after_digits == '.' || *after_digits == ')') && !g_ascii_isdigit(after_digits[1]) ? after_digits
                                                                                                   : NULL;
    return *text && strchr("-+=", *text) && !g_ascii_isdigit(text[1]) ? text : NULL;
}

static void append_text(GString *out, const char *text) {
    text += strspn(text, " \t");
    const char *mark = block_mark(text);
    for (const char *at = text; *at; at++) {
        bool within_word = *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (at == mark || (strchr("\\`*_[]|#~$", *at) && !within_word)) g_string_append_c(out, '\\');
        switch (*at) {
        case '<': g_string_append(out, "&lt;"); break;
        case '>': g_string_append(out, "&gt;"); break;
        case '&': g_string_append(out, "&amp;"); break;
        case '\n': g_string_append(out, "<br>"); break;
        default: g_string_append_c(out, (unsigned char)*at < ' ' ? ' ' : *at);
        }
    }
}

static void append_line(GString *out, const char *open, const char *text, const char *close) {
    append_text(g_string_append(out, open), text);
    g_string_append(out, close);
}

static void append_prose(GString *out, const char *open, const char *text, const char *close) {
    size_t length;
    g_string_append(out, open);
    text += strspn(text, " \t");
    for (const char *span; (span = find_code_span(text, &length)); text = span + length) {
        g_autofree char *before = g_strndup(text, (gsize)(span - text)), *code = g_strndup(span, length);
        append_text(g_string_append(out, *text == ' ' ? " " : ""), before);
        for (char *at = code; *at; at++) g_string_append_c(out, (unsigned char)*at < ' ' ? ' ' : *at);
    }
    append_line(out, *text == ' ' ? " " : "", text, close);
}

static void append_table(GString *out, const Tabular *table) {
    for (int row = -1; row < table->rows; row++) {
        for (int column = 0; column < table->columns; column++)
            append_line(out, "| ", tabular_cell(table, row, column), " ");
        g_string_append(out, "|\n");
        for (int column = 0; row < 0 && column < table->columns; column++)
            g_string_append(out, table->numeric[column] ? "|--:" : "|---");
        if (row < 0) g_string_append(out, "|\n");
    }
}

// The fence is longer than any run of backticks in the code.
static void append_code(GString *out, const Block *block) {
    size_t longest = 2;
    for (const char *at = block->text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "%s%s\n%s%s%s\n", fence, block->language, block->text,
                           g_str_has_suffix(block->text, "\n") ? "" : "\n", fence);
}

static void append_link(GString *out, const char *open, const char *text, const char *file) {
    append_prose(out, open, text, "](");
    append_link_target(out, file);
    g_string_append(out, ")\n");
}

static void append_entry(GString *out, const Page *page, const Entry *entry) {
    append_link(out, "### [", entry->question ? entry->question : entry->name,
                arena_format(page->arena, "%s.md", entry->name));
    if (entry->title) append_prose(out, "\n**", entry->title, entry->text ? "**<br>" : "**\n");
    if (entry->text) append_prose(out, "\n", entry->text, "\n");
}

// The label stands in HTML, where a blank line would let Markdown resume.
static void open_details(GString *out, const char *label) {
    g_autofree char *line = g_strdelimit(g_strdup(label), "\r\n", ' ');
    append_element(out, "<details><summary>", line, "</summary>\n\n");
}

char *page_markdown(const Page *page) {
    GString *out = g_string_new(NULL);
    append_prose(out, "# ", page->title, "\n\n");
    append_line(out, "", page->subtitle, page->label ? " · [All experiments](index.md)\n" : "\n");
    for (int at = 0, pictures = 0, csvs = 0; at < (int)page->blocks->len; at++) {
        const Block *block = &g_array_index(page->blocks, Block, at);
        g_string_append_c(out, '\n');
        if (block->folded) open_details(out, block->folded);
        switch (block->kind) {
        case BLOCK_HEADING: append_prose(out, "## ", block->text, "\n"); break;
        case BLOCK_TEXT:
        case BLOCK_NOTE: append_prose(out, "", block->text, "\n"); break;
        case BLOCK_CLAIM:
            append_line(out, "> **", block->claim, "**<br>\n");
            append_line(out, "> ", block->text, "\n");
            break;
        case BLOCK_CODE: append_code(out, block); break;
        case BLOCK_FIGURE:
            for (guint nth = 0; nth < figure_files(block->figure)->len; nth++)
                append_link(out, "![", block->text, picture_file(page, ++pictures));
            break;
        case BLOCK_CSV: append_link(out, "[", block->text, csv_file(page, ++csvs)); break;
        case BLOCK_FOLD: open_details(out, block->text); break;
        case BLOCK_END_OF_FOLD: g_string_append(out, "</details>\n"); break;
        case BLOCK_ENTRY: append_entry(out, page, block->entry); break;
        case BLOCK_TABLE: append_table(out, block->table); break;
        }
        if (block->folded) g_string_append(out, "\n</details>\n");
    }
    if (page->label) g_string_append_printf(out, "\n%s\n", page->label);
    return g_string_free(out, false);
}
