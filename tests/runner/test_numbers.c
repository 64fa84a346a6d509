// Reading, tallying and printing numbers.
#include "runner/base/estimate.h"
#include "runner/base/text.h"
#include "runner/experiment/number.h"
#include "runner/simulate/statistics.h"
#include "runner/store/work.h"
#include "tests/support/sampling.h"

#include <math.h>

static GRand *seeded(guint32 seed) { return keep_until_end(g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free); }

static const char *parsed(const char *written, bool whole) {
    g_auto(Fraction) value = fraction_of((Ratio){0, 1});
    NumberFault fault = number_parse(written, whole, value.q);
    return fault == NUMBER_AMBIGUOUS ? "ambiguous"
           : fault                   ? "refused"
                                     : keep_until_end(mpq_get_str(NULL, 10, value.q), free);
}

TEST(numbers_read_as_people_mean_them) {
    const char *const numbers[][3] = {
        // as written; where it must be whole; where it need not be
        {"1,000,000", "1000000", "1000000"},
        {"1.000.000", "1000000", "1000000"},
        {"1,500", "1500", "ambiguous"},
        {"1.500", "ambiguous", "3/2"},
        {"0,125", "1/8", "1/8"},
        {"1,234.5", "2469/2", "2469/2"},
        {"2.5e3", "2500", "2500"},
        {"1.250e3", "1250", "1250"},
        {"2^-2", "1/4", "1/4"},
        {"-12.5%", "-1/8", "-1/8"},
        {"6 / 4", "3/2", "3/2"},
        {"1 2", "refused", "refused"},
        {"1/0", "refused", "refused"},
        {"0x10", "refused", "refused"},
        {"1,00,000", "refused", "refused"},
        {"1e", "refused", "refused"},
        {".", "refused", "refused"},
        {"", "refused", "refused"},
        {"0^-1", "refused", "refused"},
        {"1 1/2", "refused", "refused"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(numbers); at++) {
        assert_string_equal(text("%s: %s", numbers[at][0], parsed(numbers[at][0], true)),
                            text("%s: %s", numbers[at][0], numbers[at][1]));
        assert_string_equal(text("%s: %s", numbers[at][0], parsed(numbers[at][0], false)),
                            text("%s: %s", numbers[at][0], numbers[at][2]));
    }
}

TEST(a_fraction_becomes_the_nearest_double) {
    GRand *random = seeded(1);
    g_auto(Fraction) value = fraction_of((Ratio){0, 1});
    for (int round = 0; round < 2000; round++) {
        const char *decimal = text("%u%u%ue%d", g_rand_int(random), g_rand_int(random), g_rand_int(random),
                                   g_rand_int_range(random, -200, 200));
        assert_int_equal(number_parse(decimal, false, value.q), NUMBER_OK);
        assert_near(exact_real(value.q), g_ascii_strtod(decimal, NULL), 0);
    }
}

static const Plan *real_metric_plan(void) {
    write_file("g.lua", "return {metrics = {x = 'x'}, step = function() return true end}");
    const Experiment *experiment = keep_until_end(experiment_load(&(Source){"e.yaml", .text = "game: g.lua"}, NULL),
                                                  (GDestroyNotify)experiment_free);
    return ((Point *)keep_until_end(point_new(experiment, 0, false, NULL), (GDestroyNotify)point_free))->plan;
}

static const ResultSet *means_of(const Plan *plan, const Tally *tally) {
    return keep_results(statistics_means(plan, tally, (const bool[]){true, false}));
}

TEST(tallies_merge_exactly_in_any_order_and_through_the_store) {
    const Plan *plan = real_metric_plan();
    GRand *random = seeded(2);
    g_autoptr(Tally) whole = tally_new(plan, false), merged = tally_new(plan, false);
    Tally *parts[7];
    for (int part = 0; part < 7; part++)
        parts[part] = keep_until_end(tally_new(plan, false), (GDestroyNotify)tally_free);
    for (int trial = 0; trial < 5000; trial++) {
        Wide amount = (Wide)g_rand_int_range(random, -1000000, 1000000) * ((Wide)1 << g_rand_int_range(random, 0, 56));
        Key key = {0, g_rand_int_range(random, -3, 3), NO_ITEM};
        Tally *both[] = {whole, parts[g_rand_int_range(random, 0, 7)]};
        for (int at = 0; at < 2; at++, both[at - 1]->trials++) cell_add(tally_cell(both[at], key), amount);
    }
    for (int part = 6; part >= 0; part--) {
        g_autoptr(GBytes) packed = tally_pack(parts[part]);
        if (part % 2)
            tally_merge(merged, parts[part]);
        else
            assert_true(tally_unpack(merged, packed));
    }
    assert_same_rows(means_of(plan, whole), means_of(plan, merged));
}

TEST(the_largest_tally_does_not_overflow) {
    const Plan *plan = real_metric_plan();
    g_autoptr(Tally) tally = tally_new(plan, false);
    tally->trials = 1000000000000000;
    tally_repeat(tally, 0, NO_ITEM, fine_parts(1000000000000, 1), tally->trials / 2);
    const Row *row = results_row(means_of(plan, tally), 0);
    assert_near(row->value, 5e11, 0);
    assert_near(row->error, 5e11 / sqrt(1e15), 1e-6);
}

TEST(intervals_are_wilsons_for_a_chance_and_normal_otherwise) {
    run_yaml("game: concentration\ntrials: 1001\nkeep: 1001\n", "");
    assert_string_equal(sql("SELECT value, ci_low, round(ci_high, 8) FROM e WHERE metric = 'tie'"),
                        "0.0|0.0|0.00382295");
    double error = sql_value(
        "SELECT sqrt((avg(value * value) - avg(value) * avg(value)) / 1000) FROM trial_results WHERE metric = 'turns'");
    assert_near(sql_value("SELECT stderr FROM e WHERE metric = 'turns'"), error, 1e-10);
    assert_near(sql_value("SELECT ci_high - value FROM e WHERE metric = 'turns'"), 1.959964 * error, 1e-8);
    run_yaml("game: concentration\ntrials: 1\n", "");
    assert_string_equal(sql("SELECT stderr IS NULL, ci_low IS NULL FROM e WHERE metric = 'turns'"), "1|1");
}

// Adds up the binomial chances of every count that would be called a miss.
TEST(a_true_chance_is_missed_less_often_than_the_risk) {
    for (const double *chance = (const double[]){1e-7, 1e-3, 0.3, 0.5, 0.9999, 0}; *chance > 0; chance++)
        for (int trials = 1; trials <= 100000; trials *= 10) {
            double missed = 0;
            for (int hits = 0; hits <= trials; hits++) {
                double mean = (double)hits / trials;
                Row row = {.value = mean, .error = sqrt(mean * (1 - mean) / (trials - 1)), .trials = trials};
                if (tolerance_judge(&row, (Claim){*chance, 0, 0, 1, 1e-6}) == VERDICT_MISSED)
                    missed += exp(lgamma(trials + 1) - lgamma(hits + 1) - lgamma(trials - hits + 1) +
                                  hits * log(*chance) + (trials - hits) * log1p(-*chance));
            }
            assert_true(missed < 1e-6);
        }
}

TEST(a_false_claim_is_missed_or_else_unchecked) {
    Row row = {.value = 17, .error = 0.001, .trials = 10000000};
    assert_int_equal(tolerance_judge(&row, (Claim){17.005, 0, 1, 54, 1e-6}), VERDICT_PASSED);
    assert_int_equal(tolerance_judge(&row, (Claim){17.007, 0, 1, 54, 1e-6}), VERDICT_MISSED);
    assert_int_equal(tolerance_judge(&row, (Claim){17.007, 0.002, 1, 54, 1e-6}), VERDICT_PASSED);
    assert_int_equal(tolerance_judge(&row, (Claim){17.007, 0, 1, INFINITY, 1e-6}), VERDICT_UNCHECKED);
}

TEST(digits_follow_the_interval) {
    assert_string_equal(keep_until_end(estimate_text(0.501234567, 0.500254567, 0.502214567), g_free),
                        "0.50123 ± 0.00098");
    assert_string_equal(keep_until_end(estimate_text(64201.23, 62901.23, 65501.23), g_free), "64200 ± 1300");
    assert_string_equal(keep_until_end(estimate_text(0, 0, 3.84e-6), g_free), "0 (0 to 0.0000038)");
    assert_string_equal(keep_until_end(estimate_text(-0.2003, -0.2062, 38.23), g_free), "-0.200 (-0.206 to 38.2)");
    assert_string_equal(keep_until_end(estimate_text(0.2003, -38.23, 0.2062), g_free), "0.200 (-38.2 to 0.206)");
    assert_string_equal(keep_until_end(exact_text(79.0 / 1431, "79/1431", 0.00014), g_free), "0.055206 = 79/1431");
    assert_string_equal(digits_grouped(-1234567).text, "-1,234,567");
}

static void assert_digits_of(double value, int precision) {
    assert_string_equal(digits_rounded(value, precision).text, digits_printf("%.*g", precision, value).text);
    for (precision = 15; strtod(digits_printf("%.*g", precision, value).text, NULL) != value;) precision++;
    assert_string_equal(digits_shortest(value).text, digits_printf("%.*g", precision, value).text);
}

TEST(numbers_have_the_digits_that_printf_gives) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int nth = 0; nth < 20000; nth++) {
        int precision = g_rand_int_range(random, 1, 18), exponent = g_rand_int_range(random, -45, 60);
        double decimal = strtod(digits_printf("%de%d", g_rand_int_range(random, 1, 1000), exponent / 3).text, NULL);
        const double values[] = {ldexp(g_rand_double_range(random, -1, 1), exponent), decimal, nextafter(decimal, 0),
                                 ldexp(g_rand_int_range(random, 0, 64), exponent)};
        for (size_t at = 0; at < G_N_ELEMENTS(values); at++) assert_digits_of(values[at], precision);
    }
    assert_string_equal(digits_whole(INT64_MIN).text, "-9223372036854775808");
    assert_string_equal(digits_whole(0).text, "0");
}

TESTS(CASE(numbers_have_the_digits_that_printf_gives), CASE(numbers_read_as_people_mean_them),
      CASE(a_fraction_becomes_the_nearest_double), CASE(tallies_merge_exactly_in_any_order_and_through_the_store),
      CASE(the_largest_tally_does_not_overflow), CASE(intervals_are_wilsons_for_a_chance_and_normal_otherwise),
      CASE(a_true_chance_is_missed_less_often_than_the_risk), CASE(a_false_claim_is_missed_or_else_unchecked),
      CASE(digits_follow_the_interval))
