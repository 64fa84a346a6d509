#include "runner/present/terminal/listing.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

const char *const format_names[] = {"table", "csv", "json", NULL};

// A table's columns are as wide as its first rows need, so that a long one can be printed as it comes.
enum { MEASURED_ROWS = 5000 };

enum { USUAL_WIDTH = 100 };

typedef struct {
    int width;
    bool right;
    Datum number; // the last one, since settings repeat down a column and writing a number is slow
    Digits digits;
} Column;

struct Listing {
    Format format;
    GStrv names;
    const char *indent;
    int count;
    Column *columns;
    GPtrArray *cells; // of a table, waiting to be printed
    GString *line;
    int64_t rows;
};

static void print_line(Listing *listing) {
    fwrite(listing->line->str, 1, listing->line->len, stdout);
    g_string_truncate(listing->line, 0);
}

static Digits number_text(const Datum *datum, Format format) {
    if (format != FORMAT_TABLE || datum->type != DATUM_REAL || isinf(datum->real)) return datum_digits(datum);
    return digits_rounded(datum->real, 12);
}

static const char *number_in(Column *column, const Datum *datum, Format format) {
    const Datum *last = &column->number;
    if (datum->type != DATUM_WHOLE && datum->type != DATUM_REAL) return "";
    bool same = datum->type == last->type && datum->whole == last->whole && datum->real == last->real &&
                signbit(datum->real) == signbit(last->real);
    if (!same) column->digits = number_text(datum, format);
    column->number = *datum;
    return column->digits.text;
}

static Column *next_column(const Listing *listing) { return &listing->columns[listing->cells->len % listing->count]; }

void listing_add_text(Listing *listing, const char *text, bool right) {
    char *printable = text_printable(text ? text : "");
    Column *column = next_column(listing);
    column->width = MAX(column->width, text_width(printable));
    column->right |= right;
    g_ptr_array_add(listing->cells, printable);
}

static GString *append_spaces(GString *line, int count) {
    g_string_set_size(line, line->len + (gsize)count);
    memset(line->str + line->len - count, ' ', (size_t)count);
    return line;
}

static void print_cells(Listing *listing) {
    GString *line = listing->line;
    for (guint at = 0; at < listing->cells->len; at++) {
        int nth = (int)at % listing->count;
        const Column *column = &listing->columns[nth];
        const char *text = listing->cells->pdata[at];
        int padding = column->width - text_width(text);
        g_string_append(line, nth ? "  " : listing->indent);
        g_string_append(append_spaces(line, column->right ? padding : 0), text);
        append_spaces(line, column->right ? 0 : padding);
        if (nth + 1 < listing->count) continue;
        g_string_append_c(g_string_truncate(line, strlen(g_strchomp(line->str))), '\n');
        print_line(listing);
    }
    g_ptr_array_set_size(listing->cells, 0);
}

// JSON readers keep one value for each key, so a repeated name is numbered as SQLite does it: a, a:1, a:2.
static void make_distinct(GStrv names) {
    for (int at = 0; names[at]; at++) {
        int first = 0;
        while (strcmp(names[first], names[at]) != 0) first++;
        if (first == at) continue;
        g_autoptr(GString) numbered = g_string_new(names[at]);
        for (int number = 1; g_strv_contains((const char *const *)names, numbered->str); number++)
            g_string_printf(numbered, "%s:%d", names[first], number);
        g_free(names[at]);
        names[at] = g_strdup(numbered->str);
    }
}

Listing *listing_new(Format format, const char *const *names, const char *indent) {
    Listing *listing = g_new(Listing, 1);
    int count = (int)g_strv_length((char **)names);
    *listing = (Listing){format, g_strdupv((char **)names), indent, count, g_new0(Column, count)};
    listing->cells = g_ptr_array_new_with_free_func(g_free);
    listing->line = g_string_new(NULL);
    if (format == FORMAT_JSON) make_distinct(listing->names);
    for (int column = 0; column < count; column++) {
        if (format == FORMAT_TABLE) listing_add_text(listing, names[column], false);
        if (format != FORMAT_CSV) continue;
        csv_append_text(listing->line, names[column], "");
        csv_end_field(listing->line, column + 1 == count);
    }
    print_line(listing);
    return listing;
}

Listing *listing_new_table(GStrvBuilder *names) {
    g_auto(GStrv) list = g_strv_builder_end(names);
    return listing_new(FORMAT_TABLE, (const char *const *)list, "  ");
}

void listing_add_cell(Listing *listing, const Datum *cell) {
    const char *number = number_in(next_column(listing), cell, FORMAT_TABLE);
    listing_add_text(listing, cell->text ? cell->text : number, *number && listing->rows < MEASURED_ROWS);
}

void listing_add(Listing *listing, const Datum *row) {
    GString *line = listing->line;
    if (listing->format == FORMAT_JSON) g_string_append(line, listing->rows ? ",\n{" : "[\n{");
    for (int column = 0; column < listing->count; column++) {
        const Datum *datum = &row[column];
        if (listing->format == FORMAT_TABLE) {
            listing_add_cell(listing, datum);
            continue;
        }
        const char *number = number_in(&listing->columns[column], datum, listing->format);
        if (listing->format == FORMAT_CSV) {
            if (datum->text) csv_append_text(line, datum->text, listing->names[column]);
            csv_end_field(g_string_append(line, number), column + 1 == listing->count);
        } else {
            text_append_json(line, listing->names[column]);
            g_string_append(line, datum->type == DATUM_NULL ? ": null" : ": ");
            if (datum->text) text_append_json(line, datum->text);
            g_string_append(g_string_append(line, number), column + 1 < listing->count ? ", " : "}");
        }
    }
    print_line(listing);
    if (++listing->rows % MEASURED_ROWS == 0) print_cells(listing);
}

void listing_end(Listing *listing) {
    print_cells(listing);
    if (listing->format == FORMAT_JSON) puts(listing->rows ? "\n]" : "[]");
    g_strfreev(listing->names);
    g_free(listing->columns);
    g_ptr_array_unref(listing->cells);
    g_string_free(listing->line, true);
    g_free(listing);
}

bool listing_print_query(Store *store, const char *sql, Format format, GError **error) {
    g_autoptr(Cursor) cursor = store_query(store, sql, error);
    const Datum *row = cursor ? cursor_next(cursor, error) : NULL;
    if (*error) return false;
    Listing *listing = listing_new(format, cursor_names(cursor), "");
    for (; row && !ferror(stdout); row = cursor_next(cursor, error)) listing_add(listing, row);
    listing_end(listing);
    return !*error;
}

int terminal_width(void) {
    struct winsize terminal = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal);
    return terminal.ws_col ? MIN(terminal.ws_col - 1, USUAL_WIDTH) : USUAL_WIDTH;
}

void print_wrapped(const char *lead, const char *text) {
    int width = terminal_width();
    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    int indent = text_width(lead), column = indent;
    const char *mark = lead + strspn(lead, " ");
    int comment = g_str_has_prefix(mark, "# ") || g_str_has_prefix(mark, "-- ") ? indent : 0;
    fputs(lead, stdout);
    for (char **word = words; *word; word++) {
        g_autofree char *printable = text_printable(*word);
        if (!*printable) continue;
        if (column > indent && column + 1 + text_width(printable) > width) {
            printf("\n%-*.*s", indent, comment, lead);
            column = indent;
        }
        printf("%s%s", column > indent ? " " : "", printable);
        column += (column > indent) + text_width(printable);
    }
    putchar('\n');
}
