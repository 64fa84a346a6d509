#include "runner/solve/equations/arithmetic.h"

Arithmetic arithmetic_new(bool exact, int64_t work, Monitor *monitor) {
    return (Arithmetic){exact, work, monitor, fraction_of((Ratio){0, 1}), .work_at_last_look = work};
}

void arithmetic_clear(Arithmetic *arithmetic) { fraction_clear(&arithmetic->product); }

static mpq_ptr fraction_in(Number *number) {
    if (!number->exact) *(number->exact = g_new(Fraction, 1)) = fraction_of((Ratio){0, 1});
    return number->exact->q;
}

Number number_of(const Arithmetic *arithmetic, mpq_srcptr value) {
    Number number = {0};
    if (arithmetic->exact)
        mpq_set(fraction_in(&number), value);
    else
        number.real = exact_real(value);
    return number;
}

Number number_of_ratio(const Arithmetic *arithmetic, Ratio value) {
    g_auto(Fraction) fraction = fraction_of(value);
    return number_of(arithmetic, fraction.q);
}

void number_clear(const Arithmetic *arithmetic, Number *number) {
    if (arithmetic->exact && number->exact) {
        fraction_clear(number->exact);
        g_free(number->exact);
    }
    *number = (Number){0};
}

void numbers_free(const Arithmetic *arithmetic, Number *numbers, size_t count) {
    for (size_t at = 0; arithmetic->exact && at < count; at++) number_clear(arithmetic, &numbers[at]);
    g_free(numbers);
}

// Each operation on fractions takes a gcd, whose cost grows faster than their length.
static void charge(Arithmetic *arithmetic, mpq_srcptr result) {
    int64_t limbs = (int64_t)(mpz_size(mpq_numref(result)) + mpz_size(mpq_denref(result)));
    arithmetic->work_left -= (8 + limbs) * (32 + limbs) / 32;
}

void number_add(Arithmetic *arithmetic, Number *sum, Number term) {
    if (!arithmetic->exact) {
        sum->real += term.real;
    } else if (term.exact) {
        mpq_ptr result = fraction_in(sum);
        mpq_add(result, result, term.exact->q);
        charge(arithmetic, result);
    }
}

void number_divide(Arithmetic *arithmetic, Number *number, Number divisor) {
    if (!arithmetic->exact) {
        number->real /= divisor.real;
    } else if (number->exact) {
        mpq_div(number->exact->q, number->exact->q, divisor.exact->q);
        charge(arithmetic, number->exact->q);
    }
}

// Fractions seldom get shorter as a solution goes on, so the operations to come cost at least as much as the last ones.
static void look_ahead(Arithmetic *arithmetic) {
    enum { INTERVAL = 1024, MARGIN = 3 };
    if (arithmetic->operations % INTERVAL) return;
    int64_t cost = (arithmetic->work_at_last_look - arithmetic->work_left) / INTERVAL;
    arithmetic->work_at_last_look = arithmetic->work_left;
    if (cost * (arithmetic->expected_operations - arithmetic->operations) > MARGIN * arithmetic->work_left)
        arithmetic->work_left = 0;
}

void number_add_exact_product(Arithmetic *arithmetic, Number *sum, Number a, Number b) {
    look_ahead(arithmetic);
    if (!a.exact || !b.exact) return;
    mpq_mul(arithmetic->product.q, a.exact->q, b.exact->q);
    number_add(arithmetic, sum, (Number){.exact = &arithmetic->product});
}
