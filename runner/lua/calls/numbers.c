#include "runner/lua/calls/numbers.h"

#include "runner/base/exact.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DECIMAL_DIGITS = 12 };
static const double DECIMAL_LIMIT = 1e12; // the first whole number with more digits
static const double MOST_TERMS = 1e12, SMALL_DENOMINATOR = 1e6, ROUNDING = 4e-16;

// A decimal of up to 18 places, over the least power of ten. The division rounds just as reading its text would.
static bool read_short_decimal(double size, Ratio *fraction) {
    for (int64_t power = 10; size * (double)power < DECIMAL_LIMIT; power *= 10) {
        *fraction = (Ratio){llrint(size * (double)power), power};
        if (ratio_real(*fraction) == size) return true;
        if (power > INT64_MAX / 10) break;
    }
    return false;
}

// Whether a number is a decimal of more places than that, such as 1.25e-17. If so, this sets its value.
static bool read_long_decimal(double size, mpq_ptr value) {
    if (size >= DECIMAL_LIMIT * 1e-19) return false;
    char text[32];
    g_snprintf(text, sizeof text, "%.*e", DECIMAL_DIGITS - 1, size);
    if (strtod(text, NULL) != size) return false;
    text[1] = text[0];
    char *end;
    mpz_set_si(mpq_numref(value), strtol(text + 1, &end, 10));
    mpz_ui_pow_ui(mpq_denref(value), 10, (unsigned long)(DECIMAL_DIGITS - 1 - strtol(end + 1, NULL, 10)));
    mpq_canonicalize(value);
    return true;
}

// Whether a number is what is left of a difference that should be 0. That has only the last few bits of its terms,
// whereas a number that is meant to be tiny has bits far below those.
static bool is_rounding_error(double size) {
    return size <= ROUNDING && size * 0x1p72 == (double)(int64_t)(size * 0x1p72);
}

// Euclid's algorithm on the number as top / 2^k. After each division, the convergent p/q is off by exactly
// rest / (q × 2^k).
static bool read_convergent(double size, Ratio *fraction) {
    *fraction = (Ratio){0, 1};
    if (size < 0.5 / MOST_TERMS || size > MOST_TERMS) return is_rounding_error(size);
    int exponent;
    WideUnsigned top = (uint64_t)ldexp(frexp(size, &exponent), DBL_MANT_DIG);
    WideUnsigned bottom = (WideUnsigned)1 << (DBL_MANT_DIG - exponent);
    double scale = (double)bottom;
    // Terms that pass the test of size are below 2^53, so doubles hold them exactly.
    for (double p = 1, q = 0, last_p = 0, last_q = 1;;) {
        WideUnsigned quotient = top / bottom, rest = top - quotient * bottom;
        double next_p = (double)quotient * p + last_p, next_q = (double)quotient * q + last_q;
        last_p = p, last_q = q, p = next_p, q = next_q;
        if (p * q > MOST_TERMS) return false;
        *fraction = (Ratio){(int64_t)p, (int64_t)q};
        if ((double)rest / (q * scale) <= ROUNDING * (q <= SMALL_DENOMINATOR ? MAX(size, 1) : size)) return true;
        top = bottom, bottom = rest;
    }
}

static bool read_size(double size, Ratio *fraction) {
    if (!(size < 0x1p63)) return false;
    *fraction = (Ratio){(int64_t)size, 1};
    if ((double)fraction->num == size || read_short_decimal(size, fraction)) return true;
    g_auto(Fraction) decimal = fraction_of((Ratio){0, 1});
    return read_long_decimal(size, decimal.q) ? exact_get_ratio(decimal.q, fraction) : read_convergent(size, fraction);
}

static bool read_number(double real, Ratio *fraction) {
    if (!read_size(fabs(real), fraction)) return false;
    if (real < 0) fraction->num = -fraction->num;
    return true;
}

bool simple_fraction(double real, Ratio *fraction) {
    if (!read_number(real, fraction)) return false;
    *fraction = ratio_reduced(*fraction);
    return true;
}

static bool find_parameter(const Value *values, int count, double real, Ratio *fraction) {
    for (const Value *value = values; value < values + count; value++) {
        if (value->is_list && find_parameter(value->items, value->count, real, fraction)) return true;
        if (value->is_list || value->number.den < 2 || exact_ratio_real(value->number) != real) continue;
        *fraction = value->number;
        return true;
    }
    return false;
}

// Like simple_fraction, but the value of a parameter is the fraction that it was given as, and a decimal keeps its
// power of ten.
static bool read_at_point(NumberReader *reader, const Plan *plan, double real, Ratio *fraction) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    __typeof__(&reader->readings[0]) known =
        &reader->readings[bits * 0x9e3779b97f4a7c15 >> (64 - REMEMBERED_NUMBER_BITS)];
    if (known->kind == READING_NONE || known->real != real) {
        bool found = find_parameter(plan->params, param_count(plan->game->params), real, &known->fraction) ||
                     read_number(real, &known->fraction);
        known->kind = found ? READING_FRACTION : READING_INEXACT;
        known->real = real;
    }
    *fraction = known->fraction;
    return known->kind == READING_FRACTION;
}

bool numbers_is_weight(double real) {
    Ratio fraction;
    return real >= 0 ? isfinite(real) : read_number(real, &fraction) && fraction.num == 0;
}

static bool read_weight(NumberReader *reader, const Plan *plan, double real, Ratio *fraction) {
    return read_at_point(reader, plan, real, fraction) && (fraction->num > 0 || real <= 0);
}

// Puts them over their least common denominator. False unless they then add up to less than 2^63.
static bool scale_weights(NumberReader *reader, const Plan *plan, const double *weights, int count, uint64_t *whole) {
    int64_t common = 1, total = 0;
    Ratio weight;
    for (int at = 0; at < count; at++)
        if (!read_weight(reader, plan, weights[at], &weight) ||
            __builtin_mul_overflow(common, ratio_reduced((Ratio){common, weight.den}).den, &common))
            return false;
    for (int at = 0; at < count; at++) {
        read_weight(reader, plan, weights[at], &weight);
        if (__builtin_mul_overflow(weight.num, common / weight.den, &whole[at]) ||
            __builtin_add_overflow(total, whole[at], &total))
            return false;
    }
    return true;
}

// A share from 0 to 1 in ROUNDED_PARTS. It is rounded up, so that nothing possible becomes impossible.
static const int64_t ROUNDED_PARTS = INT64_C(1) << 62;
static int64_t rounded_share(double share) { return MAX((int64_t)ceil(share * (double)ROUNDED_PARTS), 1); }

int numbers_pick(NumberReader *reader, Table *table, const double *weights, int count, uint64_t *whole) {
    if (scale_weights(reader, table->plan, weights, count, whole)) return table_pick(table, whole, count);
    double largest = 0, total = 0; // the total is in units of the largest, so that it cannot overflow
    for (int at = 0; at < count; at++) largest = MAX(largest, weights[at]);
    for (int at = 0; at < count; at++) total += MAX(weights[at], 0) / largest;
    for (int at = 0; at < count; at++) whole[at] = weights[at] > 0 ? rounded_share(weights[at] / largest / total) : 0;
    return table_pick_inexact(table, whole, weights, count);
}

bool numbers_chance(NumberReader *reader, Table *table, double chance, bool *happened) {
    Ratio odds;
    if (read_weight(reader, table->plan, chance, &odds)) {
        if (odds.num < 0 || odds.num > odds.den) return false;
        *happened = table_chance(table, odds);
        return true;
    }
    if (!(chance > 0 && chance < 1)) return false;
    uint64_t share = rounded_share(chance), whole[] = {share, ROUNDED_PARTS - share};
    *happened = table_pick_inexact(table, whole, (const double[]){chance, 1 - chance}, 2) == 0;
    return true;
}

// A simulation keeps nine digits of an amount, for which it needs no fraction.
static bool read_amount(NumberReader *reader, const Table *table, double amount, Ratio *fraction) {
    *fraction = (Ratio){(int64_t)amount, 1};
    return (double)fraction->num == amount || is_rounding_error(fabs(amount)) ||
           (table_enumerating(table) && read_at_point(reader, table->plan, amount, fraction));
}

void numbers_add(NumberReader *reader, Table *table, const Key *key, double amount) {
    Ratio fraction;
    if (read_amount(reader, table, amount, &fraction))
        table_add_ratio(table, (int)key->series, key->item, key->item2, fraction);
    else
        table_add_inexact(table, *key, amount);
}

void numbers_observe(NumberReader *reader, Table *table, const Key *key, double value) {
    Ratio fraction;
    bool is_exact = read_amount(reader, table, value, &fraction);
    table_observe(table, (int)key->series, key->item, key->item2, value, is_exact ? &fraction : NULL);
}
