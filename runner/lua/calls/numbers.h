// Reads a script's floating-point numbers as the fractions that they stand for, and plays them at the table. It does
// not use Lua.
//
//  1. A whole number, or a decimal of up to 12 digits, is itself.
//  2. Any other x is the first convergent p/q of its continued fraction that has |p| × q ≤ 1e12 and lies within
//     4e-16 × |x| of it or, for q ≤ 1e6, within 4e-16. So 1 - 0.9999 is 1/10000.
//  3. Only a multiple of 2^-72 is read as 0, as 0.1 * 3 - 0.3 is, and never a chance or a weight above 0.
//
// A number with no such fraction is *inexact*. It is used as it is, and the rows that rest on it have no fraction.
#pragma once

#include "runner/table/table.h"

// By rules 1 and 2, in lowest terms. False if the number has no simple fraction, or none that fits a Ratio.
bool simple_fraction(double real, Ratio *fraction);

enum { REMEMBERED_NUMBER_BITS = 6 };

// Remembers the latest numbers that one table has read. All zeros is a fresh one.
typedef struct {
    struct {
        enum { READING_NONE, READING_FRACTION, READING_INEXACT } kind;
        double real;
        Ratio fraction;
    } readings[1 << REMEMBERED_NUMBER_BITS];
} NumberReader;

// Whether a number is finite and, as it is read, not negative.
bool numbers_is_weight(double real);

// t:pick: an index from 0. The weights must all pass numbers_is_weight, and at least one must be above 0. `whole` is
// room for as many numbers.
int numbers_pick(NumberReader *reader, Table *table, const double *weights, int count, uint64_t *whole);

// t:chance. False, with nothing drawn, if the number is no chance from 0 to 1.
bool numbers_chance(NumberReader *reader, Table *table, double chance, bool *happened);

// t:add and t:observe, once table_use has agreed, for a number of at most MAX_AMOUNT in size. An observation must also
// pass table_can_observe.
void numbers_add(NumberReader *reader, Table *table, const Key *key, double amount);
void numbers_observe(NumberReader *reader, Table *table, const Key *key, double value);
