// In how many ways each total comes up. This is a polynomial, whose exponents are the totals: the product of two is
// the ways of their sum.
#pragma once

#include <glib.h>
#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

// All zeros is the one without any ways.
typedef struct {
    int64_t first, count; // the totals from `first` on
    mpz_t *at;            // at[n] is the ways of first + n, and may be 0
} Ways;

void ways_clear(Ways *ways);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ways, ways_clear)

// Tells long work when to give up, whose result then means nothing. All zeros never does.
typedef struct {
    bool (*going)(const void *context);
    const void *context;
} Watch;

static inline bool watch_going(Watch watch) { return !watch.going || watch.going(watch.context); }

Ways ways_certain(int64_t total); // one way

// Makes room for these totals. That takes time in step with the count, so it pays to do it once for all.
void ways_reach(Ways *ways, int64_t least, int64_t most);

void ways_add(Ways *ways, int64_t total, mpz_srcptr more);

// Adds `factor` times the other's ways, to totals that are `shift` higher than the other's.
void ways_add_scaled(Ways *ways, const Ways *other, mpz_srcptr factor, int64_t shift);

void ways_negate(Ways *ways);                      // the totals
void ways_multiply(Ways *ways, const Ways *other); // which may be itself
Ways ways_power(const Ways *ways, int exponent, Watch watch);

// Work is counted in products of two 64-bit words, which take about a nanosecond each.
enum {
    CALL_WORK = 15,    // of a call to GMP, besides its products
    PACKED_WORK = 150, // of ways_multiply at most, for each word of its result
};
