// Each value becomes a block of lines, in the first of these forms that suits it and fits the width:
//
//   a grid     rows of equal length, or a flat list that is a square board
//   a table    records, such as cards or players, with a column for each field
//   a strip    a list whose places matter, each value under its number
//   a run      names or fields, joined by commas
//   a stack    anything else, each entry beside its key, in a block of its own
//
// A view does not say what its lists stand for. Their numbers are always true, so a list is only called a board or
// given the seats' names where its own name says so too.
#include "runner/present/terminal/view.h"

#include "runner/base/packed.h"
#include "runner/base/readable.h"
#include "runner/base/text.h"

#include <math.h>

enum { GAP = 2, NARROWEST = 20, MOST_COLUMNS = 64, WIDEST_SQUARE = 3 };

typedef struct {
    Arena *arena;
    const Seat *seat;
} Page;

typedef GPtrArray Lines; // of text

static Lines *new_lines(const Page *page) {
    return arena_keep(page->arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

static void add(Lines *lines, const char *line) { g_ptr_array_add(lines, (gpointer)line); }

static const char *printable(const Page *page, const char *text) {
    return arena_own(page->arena, text_printable(text));
}

// --- Shapes

static bool is_list(const Readable *value) { return !value->text && value->listed == value->count; }

static bool is_flat(const Readable *table) {
    for (int nth = 0; nth < table->count; nth++)
        if (!table->entries[nth].text) return false;
    return !table->text;
}

static bool is_number(const Readable *value) { return value->tag == PACKED_INTEGER || value->tag == PACKED_REAL; }

static bool is_named(const Readable *value, const char *pattern) {
    return g_regex_match_simple(pattern, value->key, G_REGEX_CASELESS, 0);
}

static bool is_board(const Readable *value) { return is_named(value, "board|grid|^(cells|squares|map|tiles)$"); }

static bool is_by_seat(const Page *page, const Readable *list) {
    return is_list(list) && list->count == page->seat->plan->players && list->count > 1 &&
           is_named(list, "seat|player|hands|scores?$|points|chips|stacks|bids|tricks|bands|banked|lives|coins|"
                          "gold|loot|money|income|health|wins|positions?$|^at$|^vp$|^hp$");
}

// A hand is a list of names, whose places mean little.
static bool places_matter(const Page *page, const Readable *list) {
    bool matter = is_board(list) || is_by_seat(page, list);
    for (const Readable *entry = list->entries; entry < list->entries + list->count; entry++)
        matter = matter || entry->tag != PACKED_TEXT || !*entry->text;
    return matter && list->count > 1;
}

static const char *label_of(const Page *page, const Readable *table, int nth) {
    if (is_by_seat(page, table))
        return arena_format(page->arena, "seat %d%s", nth + 1, nth + 1 == page->seat->number ? " (you)" : "");
    const char *key = printable(page, table->entries[nth].key);
    return g_ascii_isdigit(*key) ? arena_format(page->arena, "(%s)", key) : key;
}

// An empty place must still be seen.
static const char *cell_of(const Page *page, const Readable *value) {
    const char *text = readable_line(page->arena, value);
    return text[strspn(text, " ")] ? text : value->text ? "." : "none";
}

// --- Cells in columns

typedef struct {
    int columns;
    Lines *cells;   // row by row
    bool *is_right; // by column
} Cells;

static Cells new_cells(const Page *page, int columns) {
    return (Cells){columns, new_lines(page), arena_zeros(page->arena, bool, columns)};
}

// NULL if they are too wide.
static Lines *align(const Page *page, Cells cells, int width) {
    int *widths = arena_zeros(page->arena, int, cells.columns), total = -GAP;
    for (guint at = 0; at < cells.cells->len; at++)
        widths[at % cells.columns] = MAX(widths[at % cells.columns], text_width(cells.cells->pdata[at]));
    for (int column = 0; column < cells.columns; column++) total += widths[column] + GAP;
    if (total > width) return NULL;
    Lines *lines = new_lines(page);
    for (guint at = 0; at < cells.cells->len;) {
        GString *line = arena_string(page->arena);
        for (int column = 0; column < cells.columns; column++) {
            const char *cell = cells.cells->pdata[at++];
            int spare = widths[column] - text_width(cell), before = cells.is_right[column] ? spare : 0;
            g_string_append_printf(line, "%*s%s%*s", before, "", cell, spare - before + GAP, "");
        }
        add(lines, g_strchomp(line->str));
    }
    return lines;
}

// --- The forms. Those that may not suit a value give NULL for it.

static Lines *as_square(const Page *page, const Readable *list, int width) {
    int side = (int)lround(sqrt(list->count));
    if (side < 3 || side * side != list->count || !is_board(list)) return NULL;
    Cells cells = new_cells(page, 1 + side);
    for (int nth = 0; nth < list->count; nth++) {
        if (nth % side == 0) add(cells.cells, arena_format(page->arena, "(%d-%d)", nth + 1, nth + side));
        add(cells.cells, cell_of(page, &list->entries[nth]));
        cells.is_right[1 + nth % side] = true;
    }
    return align(page, cells, width);
}

static Lines *as_grid(const Page *page, const Readable *rows, int width) {
    int length = rows->entries->count;
    if (rows->count < 2 || length < 2) return NULL;
    Cells cells = new_cells(page, 1 + length);
    add(cells.cells, "");
    for (int column = 1; column <= length; column++) {
        add(cells.cells, arena_format(page->arena, "(%d)", column));
        cells.is_right[column] = true;
    }
    bool takes_any = is_board(rows);
    for (int nth = 0; nth < rows->count; nth++) {
        const Readable *row = &rows->entries[nth];
        if (!is_list(row) || !is_flat(row) || row->count != length) return NULL;
        add(cells.cells, label_of(page, rows, nth));
        for (const Readable *square = row->entries; square < row->entries + length; square++) {
            if (!takes_any && square->tag == PACKED_TEXT && text_width(square->text) > WIDEST_SQUARE) return NULL;
            add(cells.cells, cell_of(page, square));
        }
    }
    return align(page, cells, width);
}

static const Readable *field_of(const Readable *record, const char *name) {
    for (const Readable *field = record->entries; field < record->entries + record->count; field++)
        if (strcmp(field->key, name) == 0) return field;
    return NULL;
}

// The fields that any of the records has, with `name` first. NULL if they are no records, or have too many.
static Lines *list_fields(const Page *page, const Readable *records) {
    Lines *names = new_lines(page);
    for (const Readable *record = records->entries; record < records->entries + records->count; record++) {
        if (record->text || record->listed) return NULL;
        for (const Readable *field = record->entries; field < record->entries + record->count; field++) {
            if (g_ptr_array_find_with_equal_func(names, field->key, g_str_equal, NULL)) continue;
            if (names->len == MOST_COLUMNS) return NULL;
            g_ptr_array_insert(names, strcmp(field->key, "name") == 0 ? 0 : -1, (gpointer)field->key);
        }
    }
    return names->len ? names : NULL;
}

static Lines *as_table(const Page *page, const Readable *records, int width) {
    const Lines *names = list_fields(page, records);
    if (!names) return NULL;
    Cells cells = new_cells(page, 1 + (int)names->len);
    add(cells.cells, "");
    for (guint at = 0; at < names->len; at++) add(cells.cells, printable(page, names->pdata[at]));
    for (int nth = 0; nth < records->count; nth++) {
        add(cells.cells, label_of(page, records, nth));
        for (guint at = 0; at < names->len; at++) {
            const Readable *field = field_of(&records->entries[nth], names->pdata[at]);
            add(cells.cells, field ? cell_of(page, field) : "");
            if (field) cells.is_right[1 + at] = is_number(field);
        }
    }
    return align(page, cells, width);
}

static Lines *as_strip(const Page *page, const Readable *list, int width) {
    Lines *lines = new_lines(page);
    GString *labels = NULL, *values = NULL;
    for (int nth = 0, used = 0; nth <= list->count; nth++) {
        const char *label = nth < list->count ? label_of(page, list, nth) : NULL;
        const char *value = label ? cell_of(page, &list->entries[nth]) : NULL;
        int room = label ? MAX(text_width(label), text_width(value)) : 0;
        if (labels && (!label || used + room > width)) {
            add(lines, g_strchomp(labels->str));
            add(lines, g_strchomp(values->str));
            labels = NULL;
        }
        if (!label) break;
        if (!labels) labels = arena_string(page->arena), values = arena_string(page->arena), used = 0;
        int before_label = (room - text_width(label)) / 2, before_value = (room - text_width(value) + 1) / 2;
        g_string_append_printf(labels, "%*s%s%*s", before_label, "", label,
                               room - text_width(label) - before_label + GAP, "");
        g_string_append_printf(values, "%*s%s%*s", before_value, "", value,
                               room - text_width(value) - before_value + GAP, "");
        used += room + GAP;
    }
    return lines;
}

static Lines *fill(const Page *page, const Lines *words, const char *mark, int width) {
    Lines *lines = new_lines(page);
    GString *line = arena_string(page->arena);
    int used = 0;
    for (guint at = 0; at < words->len; at++) {
        const char *after = at + 1 < words->len ? mark : "";
        int room = text_width(words->pdata[at]) + text_width(after);
        if (used && used + 1 + room > width) {
            add(lines, line->str);
            line = arena_string(page->arena);
            used = 0;
        }
        g_string_append_printf(line, "%s%s%s", used ? " " : "", (const char *)words->pdata[at], after);
        used += (used > 0) + room;
    }
    add(lines, line->str);
    return lines;
}

// A table whose values are all true is a set, and its keys say it all.
static Lines *as_run(const Page *page, const Readable *table, int width) {
    bool is_set = table->listed == 0;
    for (int nth = 0; nth < table->count; nth++) is_set = is_set && table->entries[nth].tag == PACKED_YES;
    Lines *words = new_lines(page);
    for (int nth = 0; nth < table->count; nth++)
        add(words, is_set ? printable(page, table->entries[nth].key) : readable_entry(page->arena, table, nth));
    return fill(page, words, ",", width);
}

// Text of several lines is a picture, and keeps its own.
static Lines *as_text(const Page *page, const char *text, int width) {
    bool is_prose = !strchr(text, '\n') && text_width(text) > width;
    g_auto(GStrv) parts = g_strsplit(text, is_prose ? " " : "\n", -1);
    Lines *lines = new_lines(page);
    for (char **part = parts; *part; part++)
        if (**part || part[1]) add(lines, printable(page, g_strdelimit(*part, "\t", ' ')));
    return is_prose ? fill(page, lines, "", width) : lines;
}

static Lines *lay_out(const Page *page, const Readable *value, int width);

static void add_beside(const Page *page, Lines *lines, const char *label, int room, const Lines *block) {
    for (guint at = 0; at < MAX(block->len, 1); at++) {
        const char *lead = at ? "" : label, *rest = at < block->len ? block->pdata[at] : "";
        add(lines, arena_format(page->arena, "%s%*s%s", lead, *rest ? room - text_width(lead) : 0, "", rest));
    }
}

// Single values come before the larger blocks.
static Lines *as_stack(const Page *page, const Readable *table, int width) {
    int room = 0;
    for (int nth = 0; nth < table->count; nth++) room = MAX(room, text_width(label_of(page, table, nth)) + GAP);
    Lines *lines = new_lines(page);
    for (int tables = 0; tables < 2; tables++)
        for (int nth = 0; nth < table->count; nth++)
            if ((!table->entries[nth].text && !is_list(table)) == tables)
                add_beside(page, lines, label_of(page, table, nth), room,
                           lay_out(page, &table->entries[nth], MAX(width - room, NARROWEST)));
    return lines;
}

static Lines *lay_out(const Page *page, const Readable *value, int width) {
    if (value->text || value->count == 0) return as_text(page, value->text ? value->text : "none", width);
    if (is_flat(value)) {
        if (!is_list(value) || !places_matter(page, value)) return as_run(page, value, width);
        Lines *square = as_square(page, value, width);
        return square ? square : as_strip(page, value, width);
    }
    Lines *lines = as_grid(page, value, width);
    if (!lines) lines = as_table(page, value, width);
    return lines ? lines : as_stack(page, value, width);
}

// --- The decision

// Such as "roll: again", "1 hold" or "0 to 31".
static Lines *list_actions(const Page *page, const ScriptView *view) {
    enum { SHORTEST_RANGE = 10 };
    Lines *words = new_lines(page);
    const int *legal = view->legal.at;
    for (int at = 0; at < view->legal.count; at++) {
        const char *label = view->labels[at] ? view->labels[at] : "";
        int last = at;
        while (!view->names && !*label && last + 1 < view->legal.count && !view->labels[last + 1] &&
               legal[last + 1] - 1 == legal[last])
            last++;
        if (view->names) {
            add(words,
                arena_format(page->arena, "%s%s%s", printable(page, view->names[at]), *label ? ": " : "", label));
        } else if (last - at + 1 >= SHORTEST_RANGE) {
            add(words, arena_format(page->arena, "%d to %d", legal[at], legal[last]));
            at = last;
        } else {
            add(words, arena_format(page->arena, "%d%s%s", legal[at], *label ? " " : "", label));
        }
    }
    return words;
}

void view_draw(GString *out, const ScriptView *view, const Seat *seat, int width) {
    enum { ROOM_TO_TYPE = 16 };
    g_autoptr(Arena) arena = arena_new();
    const Page *page = &(Page){arena, seat};
    const char *ask;
    const Readable *fields = readable_unpack_view(arena, view->fields, &ask);
    Lines *lines = view->display ? as_text(page, view->display, INT_MAX) : as_stack(page, fields, width);
    const Lines *actions = list_actions(page, view);
    ask = printable(page, ask ? ask : "Your action");
    const char *prompt =
        arena_format(arena, "%s (%s): ", ask, (const char *)fill(page, actions, ",", INT_MAX)->pdata[0]);
    if (text_width(prompt) + ROOM_TO_TYPE > width) {
        const char *lead = "Choose from:";
        int room = text_width(lead) + 1;
        add_beside(page, lines, lead, room, fill(page, actions, ",", MAX(width - room, NARROWEST)));
        prompt = arena_format(arena, "%s: ", ask);
    }
    for (guint at = 0; at < lines->len; at++) g_string_append_printf(out, "%s\n", (const char *)lines->pdata[at]);
    g_string_append(out, prompt);
}
