// Reads the cards of a CSV file, whichever spreadsheet or language saved it.
//
// The script's columns are known beforehand, so little needs guessing. The header is the row that names the most of
// them, and the separator is the one under which it does. Whatever stands above the header, such as a title or Excel's
// `sep=;`, is passed over. The decimal mark matters only for a number like 1.500, and the file's other numbers tell it.
#include "runner/experiment/cards.h"

#include "runner/experiment/delimited.h"

enum { MOST_ROWS_ABOVE_HEADER = 100, NO_CELL = -1, NO_MARK = 0, UNUSED_CHARACTER = '\x1f' };

typedef struct {
    CardBuilder *builder;
    const char *path;
    GHashTable *columns; // by heading_key: the column's index plus 1

    char separator;
    const Delimited *table;
    guint header;
    int *cell_of; // by column
    char decimal_mark;
    bool groups_thousands; // some number, such as 1.250,5, shows the other mark between thousands
} CsvReader;

static G_GNUC_PRINTF(3, 4) bool fail_at(const CsvReader *reader, int line, const char *format, ...) {
    g_autofree char *message = format_arguments(format);
    return node_fail(&(Node){.file = reader->path, .line = line}, reader->builder->reading->error, "%s", message);
}

// "Mana Cost" heads the column mana_cost.
static char *heading_key(const char *heading) {
    char *key = card_key(heading), *end = key;
    for (const char *at = g_strstrip(g_strdelimit(key, "_-", ' ')); *at; at++)
        if (*at != ' ' || at[1] != ' ') *end++ = *at;
    *end = '\0';
    return key;
}

static int column_headed(const CsvReader *reader, const char *heading) {
    if (!*heading) return -1;
    g_autofree char *key = heading_key(heading);
    return GPOINTER_TO_INT(g_hash_table_lookup(reader->columns, key)) - 1;
}

static int count_columns_named(const CsvReader *reader, const Delimited *table, const DelimitedRow *row) {
    g_autofree bool *named = g_new0(bool, reader->builder->columns);
    int count = 0;
    for (int cell = 0; cell < row->filled; cell++) {
        int column = column_headed(reader, delimited_cell(table, row, cell));
        if (column < 0 || named[column]) continue;
        named[column] = true;
        count++;
    }
    return count;
}

// Sets the separator and the header, and gives how many columns that names. Where separators tie, the wider row wins.
static int find_header(CsvReader *reader, const char *text) {
    int most_named = 0, widest = 0;
    reader->separator = ',';
    for (const char *separator = ",;\t|"; *separator; separator++) {
        g_autoptr(Delimited) table = delimited_split(text, *separator, MOST_ROWS_ABOVE_HEADER + 1);
        for (guint at = 0; at < table->rows->len; at++) {
            const DelimitedRow *row = delimited_row(table, at);
            int named = count_columns_named(reader, table, row);
            bool wider = named && named == most_named && *separator != reader->separator && row->width > widest;
            if (named <= most_named && !wider) continue;
            most_named = named;
            widest = row->width;
            reader->separator = *separator;
            reader->header = at;
        }
    }
    // In a file of one column, a comma is part of the cell.
    if (widest == 1) reader->separator = UNUSED_CHARACTER;
    return most_named;
}

static bool fail_no_header(const CsvReader *reader) {
    g_autofree const char **names = param_names(reader->builder->param->parts);
    g_autofree char *header = g_strjoinv(",", (char **)names), *shown = text_excerpt(header);
    return fail_at(reader, 1, "%s; it needs a row that names the columns, as in %s",
                   reader->table->rows->len ? "the file has no header" : "the file is empty", shown);
}

static bool check_column_is_there(const CsvReader *reader, int column, int line, const char *const *others) {
    if (reader->cell_of[column] != NO_CELL) return true;
    const char *name = reader->builder->param->parts[column].name;
    int nearest = text_nearest(name, others);
    if (nearest < 0) return fail_at(reader, line, "the column '%s' is missing from the header", name);
    g_autofree char *shown = text_excerpt(others[nearest]);
    return fail_at(reader, line, "the column '%s' is missing; the nearest in the header is '%s'", name, shown);
}

static bool read_header(CsvReader *reader) {
    enum { MOST_SUGGESTED = 200 };
    const CardBuilder *builder = reader->builder;
    const DelimitedRow *row = delimited_row(reader->table, reader->header);
    g_autoptr(GPtrArray) others = g_ptr_array_new_null_terminated(1, NULL, true);
    for (int column = 0; column < builder->columns; column++) reader->cell_of[column] = NO_CELL;
    for (int cell = 0; cell < row->filled; cell++) {
        const char *heading = delimited_cell(reader->table, row, cell);
        int column = column_headed(reader, heading);
        if (column >= 0 && reader->cell_of[column] != NO_CELL)
            return fail_at(reader, row->line, "the header has the column '%s' twice; keep one",
                           builder->param->parts[column].name);
        if (column >= 0) reader->cell_of[column] = cell;
        if (column < 0 && *heading && others->len < MOST_SUGGESTED) g_ptr_array_add(others, (gpointer)heading);
    }
    bool read = true;
    for (int column = 0; column < builder->columns; column++)
        read &= attempt(builder->reading->diagnostics,
                        check_column_is_there(reader, column, row->line, (const char *const *)others->pdata));
    return read;
}

static bool holds_numbers(const Param *column) { return column->kind == PARAM_NUMBER || column->kind == PARAM_COUNT; }

// The one point or comma in a number, or NULL if it has none or several.
static const char *find_mark(const char *number) {
    const char *mark = strpbrk(number, ".,");
    return mark && !strpbrk(mark + 1, ".,") ? mark : NULL;
}

// As in 1.500, but not in 0.500 or 1.5.
static bool could_mark_thousands(const char *number, const char *mark) {
    number += *number == '-' || *number == '+';
    size_t lead = strspn(number, G_CSET_DIGITS);
    return number + lead == mark && lead >= 1 && lead <= 3 && *number != '0' && strspn(mark + 1, G_CSET_DIGITS) == 3;
}

// The decimal mark that one number shows: a comma in 1,5, in 1.250,5 and in 1.250.000. Or NO_MARK.
static char decimal_mark_of(const char *number) {
    const char *first = strpbrk(number, ".,"), *last = first;
    for (const char *next = first; next; next = strpbrk(next + 1, ".,")) last = next;
    if (!first || (first == last && could_mark_thousands(number, first))) return NO_MARK;
    if (first == last || *first != *last) return *last;
    return *last == '.' ? ',' : '.';
}

// The decimal mark is NO_MARK where the file leaves it open.
static void find_marks(CsvReader *reader) {
    bool point = false, comma = false;
    for (int column = 0; column < reader->builder->columns; column++) {
        if (!holds_numbers(&reader->builder->param->parts[column])) continue;
        for (guint at = reader->header + 1; at < reader->table->rows->len; at++) {
            const char *number =
                delimited_cell(reader->table, delimited_row(reader->table, at), reader->cell_of[column]);
            char mark = decimal_mark_of(number);
            point |= mark == '.';
            comma |= mark == ',';
            reader->groups_thousands |= mark && !find_mark(number);
        }
    }
    reader->decimal_mark = NO_MARK;
    if (comma && !point) reader->decimal_mark = ',';
    if (!comma && (point || reader->separator == ',')) reader->decimal_mark = '.';
}

// Respells 1,125 as 1.1250 where the file shows that it is a decimal, and as 1125 where it shows thousands so marked.
static bool settle_number(const CsvReader *reader, const Param *column, Node *cell) {
    Reading *reading = reader->builder->reading;
    g_autofree char *number = text_narrow(cell->text);
    const char *mark = find_mark(number);
    if (!mark || !could_mark_thousands(number, mark)) return true;
    int lead = (int)(mark - number);
    if (*mark == reader->decimal_mark)
        cell->text = arena_format(reading->arena, "%.*s.%.3s0%s", lead, number, mark + 1, mark + 4);
    else if (reader->decimal_mark && reader->groups_thousands)
        cell->text = arena_format(reading->arena, "%.*s%s", lead, number, mark + 1);
    else
        return node_fail(cell, reading->error,
                         "%s is '%.*s', which could be thousands or a decimal; write %.*s%.3s or %.*s0", column->name,
                         lead + 4, number, lead, number, mark + 1, lead + 4, number);
    return true;
}

// Spreadsheets write flags in their own language, and people tick them. A tick means true only where an empty cell
// means false.
static const char *respell_flag(const char *text, bool preset) {
    static const char *const truths[] = {"y",          "t",    "wahr", "vrai", "vero", "verdadero",
                                         "verdadeiro", "waar", "ja",   "oui",  NULL};
    static const char *const falsehoods[] = {"n", "f", "falsch", "faux", "falso", "onwaar", "nein", "nee", "non", NULL};
    static const char *const ticks[] = {"x", "✓", "✔", NULL};
    if (text_find(text, truths) >= 0 || (!preset && text_find(text, ticks) >= 0)) return "true";
    return text_find(text, falsehoods) >= 0 ? "false" : text;
}

// A row may stop short of the header, as some programs save it. But one lone cell is a remark, or has other separators.
static bool check_width(const CsvReader *reader, const DelimitedRow *row) {
    const DelimitedRow *header = delimited_row(reader->table, reader->header);
    if (row->filled > header->width)
        return fail_at(reader, row->line,
                       "this row has %d cells, and the header has %d; put a cell that holds %s in quotes", row->filled,
                       header->width, reader->separator == ',' ? "a comma" : "the separator");
    if (row->width > 1 || header->filled == 1) return true;
    g_autofree char *shown = text_excerpt(delimited_cell(reader->table, row, 0));
    return fail_at(reader, row->line,
                   "this row has the one cell '%s', and the header has %d; separate its cells as the "
                   "header does, or remove it",
                   shown, header->filled);
}

// Lists that were pasted together, or printed in pages, have it again.
static bool repeats_header(const CsvReader *reader, const DelimitedRow *row) {
    const DelimitedRow *header = delimited_row(reader->table, reader->header);
    for (int cell = 0; cell < header->filled; cell++)
        if (strcmp(delimited_cell(reader->table, row, cell), delimited_cell(reader->table, header, cell)) != 0)
            return false;
    return header->filled > 1;
}

static bool read_row(const CsvReader *reader, const DelimitedRow *row) {
    CardBuilder *builder = reader->builder;
    if (repeats_header(reader, row)) return true;
    if (!check_width(reader, row)) return false;
    Node place = {.file = reader->path, .line = row->line};
    g_autofree Node *nodes = g_new(Node, builder->columns);
    g_autofree const Node **cells = g_new0(const Node *, builder->columns);
    bool read = true;
    int filled = 0;
    for (int at = 0; at < builder->columns; at++) {
        const Param *column = &builder->param->parts[at];
        Node *cell = &nodes[at];
        *cell = place;
        cell->text = delimited_cell(reader->table, row, reader->cell_of[at]);
        if (!*cell->text) continue;
        filled++;
        if (column->kind == PARAM_FLAG) cell->text = respell_flag(cell->text, builder->defaults[at].number.num);
        if (!holds_numbers(column) || attempt(builder->reading->diagnostics, settle_number(reader, column, cell)))
            cells[at] = cell;
        else
            read = false;
    }
    return !filled || (cards_add(builder, &place, cells) && read);
}

static int first_filled(const CsvReader *reader, const DelimitedRow *row) {
    int cell = 0;
    while (!*delimited_cell(reader->table, row, cell)) cell++;
    return cell;
}

static bool check_no_totals(const CsvReader *reader) {
    const DelimitedRow *row = totals_row_find(reader->table, reader->header + 1, reader->decimal_mark);
    if (!row) return true;
    g_autofree char *shown = text_excerpt(delimited_cell(reader->table, row, first_filled(reader, row)));
    return fail_at(reader, row->line,
                   "the row '%s' holds the totals or means of other rows; remove every such row or, if it is a "
                   "card, move it up or down to be the second of the list",
                   shown);
}

// A bare row has one cell, and that is text in a column that the script reads.
static bool is_bare(const CsvReader *reader, const DelimitedRow *row) {
    int cell = first_filled(reader, row);
    for (int column = 0; cell == row->filled - 1 && column < reader->builder->columns; column++)
        if (reader->cell_of[column] == cell) return reader->builder->param->parts[column].kind == PARAM_TEXT;
    return false;
}

// A column of numbers that most rows fill, and that only bare ones leave empty; or NULL.
static const Param *find_usual_column(const CsvReader *reader, const GPtrArray *bare_rows) {
    const Delimited *table = reader->table;
    for (int column = 0; column < reader->builder->columns; column++) {
        if (!holds_numbers(&reader->builder->param->parts[column])) continue;
        guint filled = 0;
        for (guint at = reader->header + 1; at < table->rows->len; at++)
            filled += *delimited_cell(table, delimited_row(table, at), reader->cell_of[column]) != '\0';
        if (filled > bare_rows->len && filled + bare_rows->len >= (guint)reader->builder->count)
            return &reader->builder->param->parts[column];
    }
    return NULL;
}

// Where every other card has some number, a bare row is as likely to be a heading or a remark as a card.
static bool check_no_headings(const CsvReader *reader) {
    g_autoptr(GPtrArray) bare_rows = g_ptr_array_new();
    for (guint at = reader->header + 1; at < reader->table->rows->len; at++)
        if (is_bare(reader, delimited_row(reader->table, at)))
            g_ptr_array_add(bare_rows, (gpointer)delimited_row(reader->table, at));
    const Param *usual = bare_rows->len ? find_usual_column(reader, bare_rows) : NULL;
    for (guint at = 0; usual && at < bare_rows->len; at++) {
        const DelimitedRow *row = bare_rows->pdata[at];
        g_autofree char *shown = text_excerpt(delimited_cell(reader->table, row, row->filled - 1));
        (void)attempt(reader->builder->reading->diagnostics,
                      fail_at(reader, row->line,
                              "'%s' stands alone in its row, so it could be a heading or a remark; remove it or, if "
                              "it is a card, fill in its %s as the others do",
                              shown, usual->name));
    }
    return !usual;
}

static bool read_rows(const CsvReader *reader) {
    Reading *reading = reader->builder->reading;
    bool read = true;
    for (guint row = reader->header + 1; row < reader->table->rows->len; row++)
        read &= attempt(reading->diagnostics, read_row(reader, delimited_row(reader->table, row)));
    if (!read || reader->builder->count) return read;
    return fail_at(reader, delimited_row(reader->table, reader->header)->line,
                   "the file has a header and no cards; put one on each row under it");
}

bool cards_read_csv(CardBuilder *builder, const char *path, const char *text) {
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int column = 0; column < builder->columns; column++)
        g_hash_table_insert(columns, heading_key(builder->param->parts[column].name), GINT_TO_POINTER(column + 1));
    g_autofree int *cell_of = g_new(int, builder->columns);
    CsvReader reader = {builder, path, columns, .cell_of = cell_of};
    int columns_named = find_header(&reader, text);
    g_autoptr(Delimited) table = delimited_split(text, reader.separator, G_MAXUINT);
    reader.table = table;
    if (table->bad_quote_line)
        return fail_at(&reader, table->bad_quote_line,
                       "a cell starts with a quote and does not end with one; inside a quoted cell, write \" as \"\"");
    if (columns_named == 0) return fail_no_header(&reader);
    if (!read_header(&reader)) return false;

    find_marks(&reader);
    return check_no_totals(&reader) && read_rows(&reader) && check_no_headings(&reader);
}
