#include "runner/cli/roll_output.h"

#include "runner/base/exact.h"
#include "runner/base/text.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SHORT_TABLE = 40, // up to this many totals get a row each, however rare
    LONG_TABLE = 150, // more than this many, between the tails, are grouped
    GROUPED_ROWS = 50,
    BAR_WIDTH = 40,
};

// A chance below this would be shown as 0.00%. A tail that is so rare as a whole takes one row.
static const double RARE = 0.00005;

static double spread_of(const DiceOdds *odds, mpq_srcptr mean) {
    g_auto(Fraction) variance = fraction_of((Ratio){0, 1}), square = fraction_of((Ratio){0, 1});
    dice_moment(odds, 2, variance.q);
    mpq_mul(square.q, mean, mean);
    mpq_sub(variance.q, variance.q, square.q);
    return sqrt(exact_real(variance.q));
}

static char *fraction_text(mpq_srcptr fraction) {
    char *text = g_malloc(mpz_sizeinbase(mpq_numref(fraction), 10) + mpz_sizeinbase(mpq_denref(fraction), 10) + 3);
    return mpq_get_str(text, 10, fraction);
}

// --- Totals, each with its chances rounded once from the exact ones

typedef struct {
    int64_t least, most; // these differ only where totals share a row
    double chance, at_least, at_most;
} Line;

static Line *line_at(const GArray *lines, guint nth) { return &g_array_index(lines, Line, nth); }

// A line for each total that can come up.
static GArray *lines_of(const DiceOdds *odds) {
    GArray *lines = g_array_new(false, false, sizeof(Line));
    mpz_t up_to, from;
    mpz_inits(up_to, from, NULL);
    for (int64_t nth = 0; nth < odds->ways.count; nth++) {
        mpz_srcptr ways = odds->ways.at[nth];
        if (mpz_sgn(ways) == 0) continue;
        mpz_sub(from, odds->outcomes, up_to);
        mpz_add(up_to, up_to, ways);
        int64_t total = odds->ways.first + nth;
        Line line = {total, total, exact_quotient(ways, odds->outcomes), exact_quotient(from, odds->outcomes),
                     exact_quotient(up_to, odds->outcomes)};
        g_array_append_val(lines, line);
    }
    mpz_clears(up_to, from, NULL);
    return lines;
}

// --- For programs

const char *const odds_columns[] = {"roll", "value", "chance", "at_least", "at_most", "fraction", "mean", "sd", NULL};

static Datum real(double value) { return (Datum){DATUM_REAL, .real = value}; }

void list_odds(Listing *listing, const char *expression, const DiceOdds *odds) {
    g_auto(Fraction) exact_mean = fraction_of((Ratio){0, 1}), chance = fraction_of((Ratio){0, 1});
    dice_moment(odds, 1, exact_mean.q);
    double mean = exact_real(exact_mean.q), spread = spread_of(odds, exact_mean.q);
    g_autoptr(GArray) lines = lines_of(odds);
    for (guint nth = 0; nth < lines->len && !ferror(stdout); nth++) {
        const Line *line = line_at(lines, nth);
        mpq_set_num(chance.q, odds->ways.at[line->least - odds->ways.first]);
        mpq_set_den(chance.q, odds->outcomes);
        mpq_canonicalize(chance.q);
        g_autofree char *fraction = fraction_text(chance.q);
        listing_add(listing, (const Datum[]){datum_text(expression), datum_whole(line->least), real(line->chance),
                                             real(line->at_least), real(line->at_most), datum_text(fraction),
                                             real(mean), real(spread)});
    }
}

// --- For people

// The first of 1, 2, 5, 10, 20, ... totals to a row that keeps the table short.
static int64_t group_width(int64_t span) {
    for (int64_t decade = 1;; decade *= 10)
        for (const int *step = (const int[]){1, 2, 5, 0}; *step; step++)
            if (*step * decade * GROUPED_ROWS >= span) return *step * decade;
}

static int64_t group_of(int64_t total, int64_t width) { return (total < 0 ? total - width + 1 : total) / width; }

// Joins each rare tail into one row, and the totals between them into groups if they are too many.
static GArray *rows_of(const GArray *lines) {
    guint first = 0, last = lines->len - 1; // the lines between the tails
    while (lines->len > SHORT_TABLE && line_at(lines, first)->at_most < RARE) first++;
    while (lines->len > SHORT_TABLE && line_at(lines, last)->at_least < RARE) last--;
    int64_t span = line_at(lines, last)->most - line_at(lines, first)->least + 1;
    int64_t width = last - first < LONG_TABLE ? 1 : group_width(span);
    // A tail starts where a group ends, so that no group is cut short.
    int64_t below = group_of(line_at(lines, first)->least, width) - 1;
    int64_t above = group_of(line_at(lines, last)->least, width) + 1, previous = INT64_MIN;

    GArray *rows = g_array_new(false, false, sizeof(Line));
    for (guint nth = 0; nth < lines->len; nth++) {
        const Line *line = line_at(lines, nth);
        int64_t group = CLAMP(group_of(line->least, width), below, above);
        if (group == previous) {
            Line *row = line_at(rows, rows->len - 1);
            *row = (Line){row->least, line->most, row->chance + line->chance, row->at_least, line->at_most};
        } else {
            g_array_append_vals(rows, line, 1);
        }
        previous = group;
    }
    return rows;
}

static Digits label_of(const Line *row) {
    Digits label;
    if (row->least == row->most)
        g_snprintf(label.text, sizeof label.text, "%" PRId64, row->least);
    else
        g_snprintf(label.text, sizeof label.text, "%" PRId64 " to %" PRId64, row->least, row->most);
    return label;
}

// Only what is certain is shown as 100%.
static Digits percent(double chance, bool certain) {
    Digits digits;
    if (certain || chance < RARE || chance >= 1 - RARE)
        g_strlcpy(digits.text, certain ? "100%" : chance < RARE ? "<0.01%" : ">99.99%", sizeof digits.text);
    else
        g_snprintf(digits.text, sizeof digits.text, "%.2f%%", 100 * chance);
    return digits;
}

static void print_bar(double share) {
    static const char *const partial_blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long eighths = lround(8 * BAR_WIDTH * share);
    if (eighths) fputs("  ", stdout);
    for (long block = 0; block < eighths / 8; block++) fputs("█", stdout);
    puts(partial_blocks[eighths % 8]);
}

// Four decimals at most, or four digits of a number that would vanish in them.
static Digits rounded(double value) {
    Digits digits;
    g_snprintf(digits.text, sizeof digits.text, "%.*g", fabs(value) < 1 ? 4 : 5 + (int)log10(fabs(value)), value);
    return digits;
}

static void print_heading(const char *expression, const DiceOdds *odds) {
    enum { LONGEST_FRACTION = 24 };
    g_auto(Fraction) mean = fraction_of((Ratio){0, 1});
    dice_moment(odds, 1, mean.q);
    g_autofree char *shown = text_printable(expression), *fraction = fraction_text(mean.q);
    printf("%s\nmean %s", shown, rounded(exact_real(mean.q)).text);
    g_auto(Fraction) shifted = fraction_of((Ratio){10000, 1});
    mpq_mul(shifted.q, shifted.q, mean.q);
    bool decimal_is_exact = mpz_cmp_ui(mpq_denref(shifted.q), 1) == 0;
    if (!decimal_is_exact && strlen(fraction) <= LONGEST_FRACTION) printf(" (%s)", fraction);
    printf(", standard deviation %s, from %" PRId64 " to %" PRId64 "\n\n", rounded(spread_of(odds, mean.q)).text,
           odds->ways.first, odds->ways.first + odds->ways.count - 1);
}

void print_odds(const char *expression, const DiceOdds *odds) {
    print_heading(expression, odds);
    g_autoptr(GArray) lines = lines_of(odds), rows = rows_of(lines);
    int width = (int)strlen("total");
    double tallest = 0;
    for (guint nth = 0; nth < rows->len; nth++) {
        width = MAX(width, text_width(label_of(line_at(rows, nth)).text));
        tallest = MAX(tallest, line_at(rows, nth)->chance);
    }
    printf("  %*s  %8s  %8s\n", width, "total", "exactly", "at least");
    for (guint nth = 0; nth < rows->len; nth++) {
        const Line *row = line_at(rows, nth);
        printf("  %*s  %8s  %8s", width, label_of(row).text, percent(row->chance, rows->len == 1).text,
               percent(row->at_least, nth == 0).text);
        print_bar(row->chance / tallest);
    }
}
