#include "runner/present/report/section.h"

#include "runner/present/report/charts/figure.h"

static const char *figure_description(Arena *arena, const Section *section) {
    const char *const *names = section->columns;
    GString *text = arena_string(arena);
    g_string_printf(text, "%s by %s", names[ROLE_Y], names[ROLE_X]);
    if (names[ROLE_SERIES])
        g_string_append_printf(text, "%s%s", names[ROLE_PANEL] ? ", " : " and ", names[ROLE_SERIES]);
    if (names[ROLE_PANEL]) g_string_append_printf(text, " and %s", names[ROLE_PANEL]);
    return text->str;
}

static void note_full_page(Page *page) { page_note(page, "These results are left out, to keep the page small."); }

// `whole` is set to whether the page then has every number.
static bool add_chart(Writer *writer, const Section *section, Cursor *cursor, bool *whole, GError **error) {
    Page *page = writer->page;
    const Plot *plot = plot_read(page->arena, section, cursor, error);
    if (!plot) return false;
    if (!plot_has_values(plot)) {
        page_note(page, "The query gave no %s.", plot->rows ? "values to draw" : "rows");
        *whole = true;
        return true;
    }
    if (!writer->plotter) writer->plotter = plotter_new(page->arena);
    Block block = {BLOCK_FIGURE, figure_description(page->arena, section),
                   .figure = figure_draw(page->arena, plot, writer->plotter, &writer->pictures, error)};
    if (!block.figure) return false;
    if (page->size + block_size(&block) > FULL_PAGE) {
        note_full_page(page);
        return true;
    }
    page_add(page, block);
    caption_add(writer, plot);
    *whole = table_add_marks(page, plot, writer->words ? writer->words : "");
    return true;
}

static bool add_results(Writer *writer, const Section *section, Cursor *cursor, GError **error) {
    enum { USUAL_TABLE = 100000 };
    Page *page = writer->page;
    bool whole = false;
    if (page->size + USUAL_TABLE > FULL_PAGE)
        note_full_page(page);
    else if (!(section->chart == CHART_TABLE ? table_add_rows(page, section, cursor, &whole, error)
                                             : add_chart(writer, section, cursor, &whole, error)))
        return false;
    if (whole) return true;
    cursor_rewind(cursor);
    return table_add_csv(page, cursor, !writer->without_sources, error);
}

bool section_add_results(Writer *writer, const Section *section, GError **error) {
    g_autoptr(Cursor) cursor = store_query(writer->store, section->sql, error);
    if (!cursor) return false;
    cursor_remember(cursor);
    return add_results(writer, section, cursor, error);
}

// The shell leaves a here-document as it is, whatever quotes the query holds, and it stays easy to read.
static void add_command(const Writer *writer, const char *label, const char *sql) {
    Arena *arena = writer->page->arena;
    if (writer->without_sources) return;
    GString *command = g_string_append(arena_string(arena), "oddsmith query"),
            *end = g_string_append(arena_string(arena), "SQL");
    while (strstr(sql, end->str)) g_string_append_c(end, '_');
    if (writer->db) text_append_shell(command, "--db", writer->db);
    g_string_append_printf(command, " - <<'%s'\n%s\n%s\n", end->str, g_strchomp(arena_text(arena, sql)), end->str);
    page_add(writer->page, (Block){BLOCK_CODE, command->str, label, "sh"});
}

static bool name_section(const Section *section, int number, GError **error) {
    g_autofree char *title = text_excerpt(section->title ? section->title : "");
    g_prefix_error(error, "%s: report section %d%s%s%s: ", section->place, number, *title ? " ('" : "", title,
                   *title ? "')" : "");
    return false;
}

bool section_add(Writer *writer, const Section *section, int number, GError **error) {
    Page *page = writer->page;
    Wording wording;
    g_autoptr(Cursor) facts = NULL;
    if (!facts_open(writer->store, section, &facts, error) ||
        !facts_fill(page->arena, facts, section, true, &wording, error))
        return name_section(section, number, error);
    if (writer->sections++ == 0) {
        writer->first_title = wording.title;
        writer->first_text = wording.text;
    }
    writer->words =
        arena_format(page->arena, "%s %s", wording.title ? wording.title : "", wording.text ? wording.text : "");
    if (wording.title) page_add(page, (Block){BLOCK_HEADING, wording.title});
    if (wording.text) page_add(page, (Block){BLOCK_TEXT, wording.text});
    if (wording.missing) page_note(page, "The store has no value for {%s}, so it is shown as ?.", wording.missing);
    bool has_one_query = facts && g_strcmp0(section->facts, section->sql) == 0;
    if (has_one_query) cursor_rewind(facts);
    if (has_one_query ? !add_results(writer, section, facts, error)
                      : section->sql && !section_add_results(writer, section, error))
        return name_section(section, number, error);
    if (section->sql) add_command(writer, "The query", section->sql);
    if (facts && !has_one_query) add_command(writer, "The query behind the text", section->facts);
    return true;
}

bool section_check(Store *store, const Section *section, int number, GError **error) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Cursor) facts = NULL;
    if (!facts_open(store, section, &facts, error) || !facts_fill(arena, facts, section, false, &(Wording){0}, error))
        return name_section(section, number, error);
    if (!section->sql) return true;
    int columns[ROLE_COUNT];
    g_autoptr(Cursor) cursor = store_query(store, section->sql, error);
    return (cursor && plot_columns(section, cursor, columns, error)) || name_section(section, number, error);
}
