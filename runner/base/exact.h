// Bridges between GMP's numbers and the machine's.
#pragma once

#include "games/game.h"

// The nearest double. GMP's own conversion truncates, which makes 1/10 less than 0.1.
double exact_quotient(mpz_srcptr num, mpz_srcptr den);
static inline double exact_real(mpq_srcptr value) { return exact_quotient(mpq_numref(value), mpq_denref(value)); }
double exact_ratio_real(Ratio ratio);

Ratio ratio_reduced(Ratio ratio);             // in lowest terms
bool ratio_add(Ratio a, Ratio b, Ratio *sum); // false, with the sum untouched, if it overflows

void exact_set_wide(mpz_ptr out, Wide value);
void exact_set_ratio(mpq_ptr out, Ratio ratio);
bool exact_get_ratio(mpq_srcptr value, Ratio *out); // false if it needs more than 64 bits

// A fraction that g_auto can clear at the end of its scope.
typedef struct {
    mpq_t q;
} Fraction;

static inline void fraction_clear(Fraction *fraction) { mpq_clear(fraction->q); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fraction, fraction_clear)

static inline Fraction fraction_of(Ratio ratio) {
    Fraction fraction;
    mpq_init(fraction.q);
    exact_set_ratio(fraction.q, ratio);
    return fraction;
}
