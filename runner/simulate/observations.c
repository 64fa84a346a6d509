// A trial gives an item C observations whose values add up to S, and the mean over observations is r = ΣS / ΣC.
//
// Observations of one trial may be related, but trials are not. So r is treated as a ratio of two means over trials: to
// first order its error is the sum of each trial's residual, (S - r × C) / ΣC, and its variance is the sum of their
// squares. A difference from a baseline has the baseline's residual taken off, on the same deal.
//
// Such a sum of squares needs only the sums of the products of the *terms* C and S, of the point and of the baseline. A
// tally has sums and sums of squares, so each pair of terms a and b is tallied as a + b, and then
// Σab = (Σ(a + b)² - Σa² - Σb²) / 2. All of it stays in whole numbers, which merge in any order and never cancel.
//
// In a distribution, the chance of a value is the same kind of ratio, with the observations of that value as S.
#include "runner/simulate/statistics.h"

#include "runner/base/exact.h"

#include <math.h>

enum { COUNT, SUM, OWN_TERMS, BASELINE_COUNT = OWN_TERMS, BASELINE_SUM, TERMS };

// Where each term is tallied, on the diagonal, and its sum with each earlier one.
static const SeriesKind kinds[TERMS][TERMS] = {
    {SERIES_COUNT},
    {SERIES_COUNT_PLUS_SUM, SERIES_SUM},
    {SERIES_COUNT_PLUS_BASELINE_COUNT, SERIES_SUM_PLUS_BASELINE_COUNT, SERIES_BASELINE_COUNT},
    {SERIES_COUNT_PLUS_BASELINE_SUM, SERIES_SUM_PLUS_BASELINE_SUM, SERIES_BASELINE_COUNT_PLUS_BASELINE_SUM,
     SERIES_BASELINE_SUM},
};

static inline __attribute__((always_inline)) void count_as(Tally *tally, Key key, SeriesKind kind, Wide amount) {
    cell_add(tally_cell(tally, key_as(&tally->grid, key, kind)), amount);
}

typedef struct {
    Wide amount;
    double remainder;
} Term;

static inline __attribute__((always_inline)) void count_terms(Tally *tally, Key key, const Term *terms, int from,
                                                              int to) {
    for (int term = from; term < to; term++)
        for (int other = 0; other <= term; other++) {
            Term one = terms[term], more = other < term ? terms[other] : (Term){0};
            count_as(tally, key, kinds[term][other], one.amount + more.amount);
            if (G_UNLIKELY(one.remainder != 0 || more.remainder != 0))
                remainders_count(tally, key_as(&tally->grid, key, kinds[term][other]), one.amount + more.amount,
                                 one.remainder, more.remainder);
        }
}

static bool is_of_kind(const Grid *grid, Key key, SeriesKind kind) { return key.series / grid->metrics == kind; }

// The metric and item that a value of a distribution belongs to.
static Key without_value(Key key) { return (Key){key.series, key.item, NO_ITEM}; }

void observations_count(Tally *tally, const Totals *totals, const Total *entry) {
    Key key = totals_key(totals, entry);
    if (is_of_kind(&totals->grid, key, SERIES_DISTRIBUTION)) {
        Total all = totals_get(totals, key_as(&totals->grid, without_value(key), SERIES_SUM));
        count_as(tally, key, SERIES_DISTRIBUTION, entry->observations);
        count_as(tally, key, SERIES_HITS_TIMES_COUNT, (Wide)entry->observations * all.observations);
        return;
    }
    const Term terms[] = {{entry->observations}, {entry->amount, totals_remainder(totals, entry)}};
    count_terms(tally, key, terms, 0, OWN_TERMS);
    count_as(tally, key, SERIES_OBSERVED, 1);
}

static void count_pair(Tally *tally, Key key, const Totals *totals, const Totals *baseline_totals) {
    Total own = totals_get(totals, key), baseline = totals_get(baseline_totals, key);
    const Term terms[] = {{own.observations},
                          {own.amount, totals_get_remainder(totals, key)},
                          {baseline.observations},
                          {baseline.amount, totals_get_remainder(baseline_totals, key)}};
    count_terms(tally, key, terms, OWN_TERMS, TERMS);
    if (baseline.observations) count_as(tally, key, SERIES_BASELINE_OBSERVED, 1);
}

void observations_count_pair(Tally *tally, const Totals *totals, const Totals *baseline) {
    FOR_EACH_TOTAL (entry, totals) {
        if (!entry->observations) continue;
        Key key = totals_key(totals, entry);
        if (is_of_kind(&totals->grid, key, SERIES_SUM)) count_pair(tally, key, totals, baseline);
    }
    FOR_EACH_TOTAL (entry, baseline) {
        if (!entry->observations) continue;
        Key key = totals_key(baseline, entry);
        if (is_of_kind(&baseline->grid, key, SERIES_SUM) && !totals_get(totals, key).observations)
            count_pair(tally, key, totals, baseline);
    }
}

// The sums over trials of one key's terms, and of their products. Only the lower triangle of those is used.
typedef struct {
    int terms;
    int64_t parts; // of 1, in S
    mpq_t sums[TERMS], products[TERMS][TERMS];
    uint64_t trials_observed; // on the side that has fewer
} Moments;

static void moments_init(Moments *moments) {
    for (int term = 0; term < TERMS; term++) {
        mpq_init(moments->sums[term]);
        for (int other = 0; other <= term; other++) mpq_init(moments->products[term][other]);
    }
}

static void moments_clear(Moments *moments) {
    for (int term = 0; term < TERMS; term++) {
        mpq_clear(moments->sums[term]);
        for (int other = 0; other <= term; other++) mpq_clear(moments->products[term][other]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Moments, moments_clear)

static Cell cell_as(const Tally *tally, Key key, SeriesKind kind) {
    return tally_get(tally, key_as(&tally->grid, key, kind));
}

static void read_term(Moments *moments, int term, const Tally *tally, Key key, SeriesKind kind) {
    remainders_read_cell(tally, key_as(&tally->grid, key, kind), moments->sums[term], moments->products[term][term]);
}

static void read_moments(Moments *moments, const Tally *tally, Key key, int terms) {
    moments->terms = terms;
    moments->parts = FINE_PARTS;
    moments->trials_observed = (uint64_t)cell_as(tally, key, SERIES_OBSERVED).sum;
    if (terms > OWN_TERMS)
        moments->trials_observed =
            MIN(moments->trials_observed, (uint64_t)cell_as(tally, key, SERIES_BASELINE_OBSERVED).sum);
    g_auto(Fraction) unused = fraction_of((Ratio){0, 1});
    for (int term = 0; term < terms; term++) {
        read_term(moments, term, tally, key, kinds[term][term]);
        for (int other = 0; other < term; other++) {
            mpq_ptr product = moments->products[term][other];
            remainders_read_cell(tally, key_as(&tally->grid, key, kinds[term][other]), unused.q, product);
            mpq_sub(product, product, moments->products[term][term]);
            mpq_sub(product, product, moments->products[other][other]);
            mpq_div_2exp(product, product, 1);
        }
    }
}

static void read_value_moments(Moments *moments, const Tally *tally, Key key) {
    read_moments(moments, tally, without_value(key), COUNT + 1);
    moments->terms = OWN_TERMS;
    moments->parts = 1;
    read_term(moments, SUM, tally, key, SERIES_DISTRIBUTION);
    g_auto(Fraction) unused = fraction_of((Ratio){0, 1});
    remainders_read_cell(tally, key_as(&tally->grid, key, SERIES_HITS_TIMES_COUNT), moments->products[SUM][COUNT],
                         unused.q);
}

// Sets the mean, and the factor of each term in a trial's residual.
static void linearize(const Moments *moments, mpq_ptr mean, Fraction *factors) {
    for (int count = COUNT, sign = 1; count < moments->terms; count += OWN_TERMS, sign = -1) {
        mpq_ptr of_sum = factors[count + SUM].q, of_count = factors[count].q;
        g_auto(Fraction) ratio = fraction_of((Ratio){0, 1});
        exact_set_ratio(of_sum, (Ratio){sign, moments->parts});
        mpq_div(of_sum, of_sum, moments->sums[count]);
        mpq_mul(ratio.q, moments->sums[count + SUM], of_sum);
        mpq_add(mean, mean, ratio.q);
        mpq_div(of_count, ratio.q, moments->sums[count]);
        mpq_neg(of_count, of_count);
    }
}

// As in a plain variance, the mean has used up one of the trials that observed it.
static double standard_error(const Moments *moments, const Fraction *factors) {
    double observed = (double)moments->trials_observed;
    if (observed < 2) return NAN;
    g_auto(Fraction) total = fraction_of((Ratio){0, 1}), part = fraction_of((Ratio){0, 1});
    for (int term = 0; term < moments->terms; term++)
        for (int other = 0; other <= term; other++) {
            mpq_mul(part.q, moments->products[term][other], factors[term].q);
            mpq_mul(part.q, part.q, factors[other].q);
            mpq_mul_2exp(part.q, part.q, other < term);
            mpq_add(total.q, total.q, part.q);
        }
    return exact_root(total.q, observed, observed - 1);
}

static void add_row(ResultSet *results, Key key, const Moments *moments, uint64_t trials) {
    g_auto(Fraction) mean = fraction_of((Ratio){0, 1});
    Fraction factors[TERMS];
    for (int term = 0; term < TERMS; term++) factors[term] = fraction_of((Ratio){0, 1});
    linearize(moments, mean.q, factors);
    Row row = {.kind = ROW_SIMULATED,
               .key = key,
               .value = exact_real(mean.q),
               .error = standard_error(moments, factors),
               .trials = (int64_t)trials,
               .observations = {INFINITY, INFINITY}};
    for (int term = 0; term < TERMS; term++) fraction_clear(&factors[term]);
    for (int term = COUNT; term < moments->terms; term += OWN_TERMS) {
        double count = mpq_get_d(moments->sums[term]), squares = mpq_get_d(moments->products[term][term]);
        row.observations.count = fmin(row.observations.count, count);
        row.observations.independent = fmin(row.observations.independent, count * (count / squares));
    }
    g_array_append_val(results->rows, row);
}

void observations_add_means(ResultSet *results, const Tally *tally, const bool *wanted) {
    const Grid *grid = &tally->grid;
    g_auto(Moments) moments;
    moments_init(&moments);
    for (size_t slot = grid->expected; slot < grid_size(grid); slot++) {
        Key key = grid_key(grid, slot);
        bool is_value = is_of_kind(grid, key, SERIES_HITS_TIMES_COUNT);
        Key reported = key_as(grid, key, is_value ? SERIES_DISTRIBUTION : SERIES_METRIC);
        if (!(is_value || is_of_kind(grid, key, SERIES_OBSERVED)) || !wanted[reported.series]) continue;
        if (is_value)
            read_value_moments(&moments, tally, key);
        else
            read_moments(&moments, tally, key, OWN_TERMS);
        add_row(results, reported, &moments, tally->trials);
    }
}

void observations_add_differences(ResultSet *results, const Tally *tally, bool *marked) {
    const Grid *grid = &tally->grid;
    g_autofree bool *wanted = g_memdup2(marked, grid->metrics * sizeof *marked);
    g_auto(Moments) moments;
    moments_init(&moments);
    for (size_t slot = grid->expected; slot < grid_size(grid); slot++) {
        Key key = grid_key(grid, slot), reported = key_as(grid, key, SERIES_METRIC);
        if (!is_of_kind(grid, key, SERIES_BASELINE_COUNT) || !wanted[reported.series]) continue;
        marked[reported.series] = false;
        read_moments(&moments, tally, key, TERMS);
        if (moments.trials_observed) add_row(results, reported, &moments, tally->trials);
    }
}
