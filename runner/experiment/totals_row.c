// Each row is held against the *body*, which is the rows above it, and then against those below. Every column counts,
// declared or not. A number that a spreadsheet would work out from the body speaks for a row of totals, by how unlikely
// a card is to have it by chance. Any other number speaks for a card. The evidence is weighed in rough bits.
#include "runner/experiment/delimited.h"

#include "runner/base/text.h"
#include "runner/experiment/number.h"

#include <math.h>

enum { LONGEST_FOOT = 6, MOST_COLUMNS = 200 };
static const char LABELS[] = "\\b((sub)?tota(l|ls|le|les|al|lt)|sum|summe|summ?a|somme|soma|(zwischen|gesamt)summe|"
                             "gesamt|razem|toplam|итого?|всего|average|avg|mean|durchschnitt|mittelwert|moyenne|"
                             "m[eé]dia|promedio|среднее)\\b|[合小総总總][計计]|平均|합계|평균";
static const double ENOUGH = 2.5, FOR_LABEL = 5, FOR_GAP = 2, FOR_NEAR_SUM = 1.5, FOR_COMMON_MATCH = 0.4;
static const double AGAINST_MISFIT = 5, AGAINST_MOST = 3, AGAINST_WORDS = 2, AGAINST_HEAD = 6;

typedef struct {
    double value;
    double unit; // of its last decimal, or 1; 0 where the cell is no number
} Figure;

// What the body has in one column.
typedef struct {
    int filled, count, nonzero; // of its cells, and of its numbers
    double sum, least, most;
    double unit;       // the finest
    double grain;      // the greatest that divides them all, since 100, 200, 300 is no rarer than 1, 2, 3
    double open_sum;   // since the last subtotal, which is a number that adds up two or more before it
    int open_count;    // of the numbers in that
    double subtotaled; // the sum of the subtotals
    int subtotals;
    double products[MOST_COLUMNS]; // by column: the sum of this number times that one
} Column;

typedef struct {
    const Delimited *table;
    const Figure *figures; // by cell of the table
    const GRegex *labels;
    int width, rows; // of the body
    Column *columns;
} Body;

// Collections are exported with their prices.
static char *without_currency(const char *cell) {
    g_autoptr(GString) bare = g_string_new(NULL);
    for (; *cell; cell = g_utf8_next_char(cell))
        if (g_unichar_type(g_utf8_get_char(cell)) != G_UNICODE_CURRENCY_SYMBOL)
            g_string_append_unichar(bare, g_utf8_get_char(cell));
    return text_narrow(bare->str);
}

static Figure read_figure(const char *cell, char decimal_mark) {
    if (!*cell || g_ascii_isalpha(*cell)) return (Figure){0};
    g_autofree char *narrow = without_currency(cell);
    g_autoptr(GString) text = g_string_new(narrow);
    g_auto(Fraction) number = fraction_of((Ratio){0, 1});
    size_t mark = strcspn(narrow, ".,");
    // As in 1.500: a further 0 makes it a decimal, and without the mark it is thousands.
    bool is_open = narrow[mark] && strspn(narrow + mark + 1, G_CSET_DIGITS) == 3 && !narrow[mark + 4] && *narrow != '0';
    if (is_open && narrow[mark] == decimal_mark) g_string_append_c(text, '0');
    if (is_open && narrow[mark] != decimal_mark) g_string_erase(text, (gssize)mark, 1);
    if (number_parse(text->str, false, number.q) != NUMBER_OK) return (Figure){0};
    Figure figure = {exact_real(number.q), 1};
    const char *decimals = strrchr(narrow, decimal_mark == ',' ? ',' : '.');
    if (decimals) figure.unit = pow(10, -(double)strspn(decimals + 1, G_CSET_DIGITS));
    if (strchr(narrow, '%')) figure.unit /= 100;
    return figure;
}

static Figure figure_at(const Body *body, const DelimitedRow *row, int column) {
    return column < row->filled ? body->figures[row->first_cell + column] : (Figure){0};
}

static bool is_near(double one, double other, double within) {
    return fabs(one - other) <= within + 1e-12 * fabs(other);
}

static double common_divisor(double one, double other, double unit) {
    return other >= unit / 2 ? common_divisor(other, fabs(remainder(one, other)), unit) : one;
}

static void add_number(Column *column, Figure figure) {
    double value = figure.value;
    column->least = column->count ? MIN(column->least, value) : value;
    column->most = column->count ? MAX(column->most, value) : value;
    column->unit = column->count ? MIN(column->unit, figure.unit) : figure.unit;
    column->grain = common_divisor(column->grain, fabs(value), column->unit);
    column->count++;
    column->nonzero += value != 0;
    column->sum += value;
    bool is_subtotal = column->open_count >= 2 && is_near(value, column->open_sum, 0);
    column->subtotals += is_subtotal;
    column->subtotaled += is_subtotal ? value : 0;
    column->open_sum = is_subtotal ? 0 : column->open_sum + value;
    column->open_count = is_subtotal ? 0 : column->open_count + (value != 0);
}

static void add_row(Body *body, const DelimitedRow *row) {
    double values[MOST_COLUMNS];
    int places[MOST_COLUMNS], count = 0;
    for (int at = 0; at < MIN(body->width, row->filled); at++) {
        Figure figure = figure_at(body, row, at);
        body->columns[at].filled += *delimited_cell(body->table, row, at) != '\0';
        if (figure.unit == 0) continue;
        add_number(&body->columns[at], figure);
        values[count] = figure.value;
        places[count++] = at;
    }
    for (int one = 0; one < count; one++)
        for (int other = 0; other < count; other++)
            body->columns[places[one]].products[places[other]] += values[one] * values[other];
    body->rows += count > 0;
}

// What a number could have been worked out as, from the least telling to the most. AS_PLAIN says little either way:
// the count of the rows, the sum of a single number, or a mean that looks like any card's number. A sum is stale if
// cards have changed since it was typed.
typedef enum {
    AS_NOTHING,
    AS_MOST,
    AS_STALE_SUM,
    AS_NEAR_SUM,
    AS_PLAIN,
    AS_CONSTANT,
    AS_MEAN,
    AS_SUM,
    FIT_KINDS
} FitKind;

typedef struct {
    FitKind kind;
    double bits;
} Fit;

static Fit better(Fit one, Fit other) { return other.kind > one.kind ? other : one; }

// Two small numbers often add up to another card's, and one big card may match any number of others.
static Fit as_sum_of(const Column *column, int numbers, double value) {
    if (numbers < 2 || (value >= column->least && value <= column->most)) return (Fit){AS_PLAIN, 0};
    double grains = fmax(fabs(value) / column->grain, 2);
    return (Fit){AS_SUM, numbers > 2 ? log2(grains) + 1 : log2(grains - 1) / 2};
}

static Fit fit_sum(const Column *column, double value) {
    // The numbers above may be shown rounded, and their sum then strays from the one that was worked out.
    double stray = column->unit < 1 && column->nonzero > 2 ? column->unit * sqrt(column->count) / 2 : 0;
    if (is_near(value, column->sum, stray)) return as_sum_of(column, column->nonzero, value);
    if (!column->subtotals || column->open_count == 1) return (Fit){0};
    if (column->open_count && is_near(value, column->open_sum, stray))
        return as_sum_of(column, column->open_count, value);
    bool is_grand_total =
        (column->subtotals > 1 || column->open_count) && is_near(value, column->subtotaled + column->open_sum, stray);
    return is_grand_total ? as_sum_of(column, column->nonzero - column->subtotals, value) : (Fit){0};
}

// A mean tells where it has more decimals than any card, or where the cards' numbers are spread widely.
static Fit fit_mean(const Column *column, Figure figure, double sum, double count) {
    if (count <= 0 || !is_near(figure.value, sum / count, figure.unit / 2)) return (Fit){0};
    if (column->least == column->most) return (Fit){figure.value == column->most ? AS_CONSTANT : AS_NOTHING, 0};
    if (figure.unit < column->unit) return (Fit){AS_MEAN, 1 + log2(column->count)};
    double bits = log2((column->most - column->least) / column->grain) - 5;
    return bits > 1 ? (Fit){AS_MEAN, bits} : (Fit){AS_PLAIN, is_near(figure.value, sum / count, 0) * FOR_COMMON_MATCH};
}

static Fit fit_column(const Body *body, const Column *column, Figure figure) {
    Fit fit = {figure.value == body->rows ? AS_PLAIN : AS_NOTHING, 0};
    if (column->count == 0) return fit;
    fit = better(fit, fit_sum(column, figure.value));
    fit = better(fit, fit_mean(column, figure, column->sum, column->count));
    if (figure.value == column->most) fit = better(fit, (Fit){AS_MOST, 0});
    if (figure.value > column->most && figure.value > column->sum / 2 && figure.value < 2 * column->sum) {
        bool is_close = figure.value > 2 * column->most && is_near(figure.value, column->sum, column->sum / 5);
        fit = better(fit, (Fit){is_close ? AS_NEAR_SUM : AS_STALE_SUM, 0});
    }
    // A deck's cost is added up over its copies, and any other column may hold those.
    for (const Column *copies = body->columns; copies < body->columns + body->width; copies++) {
        if (copies == column || copies->least < 0 || copies->unit < 1 || column->nonzero < 2) continue;
        double weighted = column->products[copies - body->columns];
        if (figure.value > column->sum && is_near(figure.value, weighted, 0))
            fit = better(fit, as_sum_of(column, column->nonzero, weighted));
        if (figure.unit < column->unit) fit = better(fit, fit_mean(column, figure, weighted, copies->sum));
    }
    return fit;
}

// A lone total is often typed next to its label, whichever column it adds up.
static Fit fit_anywhere(const Body *body, Figure figure) {
    for (const Column *column = body->columns; column < body->columns + body->width; column++)
        if (column->nonzero > 2 && is_near(figure.value, column->sum, 0))
            return as_sum_of(column, column->nonzero, figure.value);
    return (Fit){0};
}

typedef struct {
    int fits[FIT_KINDS]; // how many of its numbers are of each kind
    double bits;         // of those numbers
    int words, gaps;     // cells of text, and empty cells in columns that the whole body fills
} RowFit;

static RowFit fit_row(const Body *body, const DelimitedRow *row) {
    RowFit fit = {0};
    Figure last = {0};
    int numbers = 0;
    for (int at = 0; at < body->width; at++) {
        const char *text = delimited_cell(body->table, row, at);
        Figure figure = figure_at(body, row, at);
        fit.words += figure.unit == 0 && g_unichar_isalpha(g_utf8_get_char(text));
        fit.gaps += !*text && body->columns[at].filled >= body->rows;
        if (figure.unit == 0) continue;
        Fit cell = fit_column(body, &body->columns[at], figure);
        fit.fits[cell.kind]++;
        fit.bits += cell.bits;
        last = figure;
        numbers++;
    }
    Fit lone = numbers == 1 && fit.bits == 0 ? fit_anywhere(body, last) : (Fit){0};
    return lone.kind ? (RowFit){{[AS_SUM] = 1}, lone.bits, fit.words, fit.gaps} : fit;
}

// Gaps only add to what the numbers say. A column that is the same throughout is a card's, if others are added up.
static double weigh(RowFit row) {
    return row.bits + fmin(FOR_GAP * row.gaps, 2 * row.bits) - AGAINST_WORDS * (row.words > 1) +
           (row.fits[AS_NEAR_SUM] > 1 ? FOR_NEAR_SUM * row.fits[AS_NEAR_SUM] : 0) -
           AGAINST_MISFIT * row.fits[AS_NOTHING] -
           AGAINST_MOST * (row.fits[AS_MOST] + (row.fits[AS_SUM] ? row.fits[AS_CONSTANT] : 0));
}

static bool has_label(const Body *body, const DelimitedRow *row) {
    for (int at = 0; at < row->filled; at++)
        if (*delimited_cell(body->table, row, at))
            return g_regex_match(body->labels, delimited_cell(body->table, row, at), 0, NULL);
    return false;
}

// Whether a row is among the last few, with no card after it. Two rows there may hold a count and a rounded mean.
static bool is_in_foot(const Body *body, guint at) {
    if (body->table->rows->len - at > LONGEST_FOOT) return false;
    int plain_rows = 0;
    while (++at < body->table->rows->len) {
        RowFit row = fit_row(body, delimited_row(body->table, at));
        if (row.fits[AS_NOTHING] || row.fits[AS_MOST] || row.fits[AS_STALE_SUM]) return false;
        plain_rows += row.fits[AS_PLAIN] && !row.fits[AS_SUM] && !row.fits[AS_MEAN];
    }
    return plain_rows <= 2;
}

// Totals mostly stand at the foot. Elsewhere they need more evidence, since every row there may match by chance.
static bool is_totals(const Body *body, guint at, bool is_above_body, bool is_first) {
    const DelimitedRow *row = delimited_row(body->table, at);
    RowFit fit = fit_row(body, row);
    bool is_foot = !is_above_body && is_in_foot(body, at);
    bool may_be = fit.fits[AS_SUM] || fit.fits[AS_MEAN] || fit.fits[AS_NEAR_SUM] ||
                  ((is_foot || is_first) && (fit.fits[AS_STALE_SUM] || (fit.fits[AS_PLAIN] && !fit.fits[AS_NOTHING])));
    if (!may_be || body->rows < 2) return false;
    if (has_label(body, row)) return weigh(fit) + FOR_LABEL >= ENOUGH;
    double against_place = AGAINST_HEAD * is_above_body + (is_foot || is_first ? 0 : log2(body->table->rows->len));
    return weigh(fit) - against_place >= ENOUGH;
}

const DelimitedRow *totals_row_find(const Delimited *table, guint first_row, char decimal_mark) {
    int width = MIN(delimited_row(table, first_row - 1)->width, MOST_COLUMNS);
    g_autoptr(GRegex) labels = g_regex_new(LABELS, G_REGEX_CASELESS, 0, NULL);
    g_autofree Figure *figures = g_new0(Figure, table->cells->len);
    for (guint at = 0; at < table->cells->len; at++) figures[at] = read_figure(table->cells->pdata[at], decimal_mark);
    for (int upwards = 0; upwards < 2; upwards++) {
        g_autofree Column *columns = g_new0(Column, width);
        Body body = {table, figures, labels, width, 0, columns};
        for (guint done = 0; first_row + done < table->rows->len; done++) {
            guint at = upwards ? table->rows->len - 1 - done : first_row + done;
            if (is_totals(&body, at, upwards, at == first_row)) return delimited_row(table, at);
            add_row(&body, delimited_row(table, at));
        }
    }
    return NULL;
}
