// Numbers that are fractions or doubles, so that a chain is solved by the same code in both. Work is counted, not
// timed, so which of the two gives the answer never depends on the machine.
#pragma once

#include "runner/solve/equations/backlog.h"

// About a second and a half's work on fractions.
enum { FRACTION_WORK = 30000000 };

// All zeros is the number 0.
typedef union {
    double real;
    Operand *exact;
} Number;

typedef struct {
    bool exact;
    int64_t work_left;
    Monitor *monitor;
    Backlog *backlog;   // of fractions
    int64_t operations; // products that were added so far
    // If set, as from a trial in doubles, fractions give up as soon as it is clear that the work will not last.
    int64_t expected_operations;
    int64_t work_at_last_look, operations_at_last_look;
} Arithmetic;

Arithmetic arithmetic_new(bool exact, int64_t work, Monitor *monitor);
void arithmetic_clear(Arithmetic *arithmetic);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arithmetic, arithmetic_clear)

// False once the work is known to be spent, or the solver has been cancelled.
static inline bool arithmetic_going(const Arithmetic *arithmetic) {
    return arithmetic->work_left > 0 && monitor_going(arithmetic->monitor);
}

// Likewise, once all operations have been done. Fractions are of use only if this then holds.
bool arithmetic_catch_up(Arithmetic *arithmetic);

void arithmetic_lift_limit(Arithmetic *fractions);

static inline const Number *numbers_of_reals(const double *reals) { return (const Number *)(const void *)reals; }

Number number_of(const Arithmetic *arithmetic, mpq_srcptr value);
Number number_of_ratio(const Arithmetic *arithmetic, Ratio value);
void number_clear(const Arithmetic *arithmetic, Number *number); // leaves 0
void numbers_free(const Arithmetic *arithmetic, Number *numbers, size_t count);

// The value of a fraction that is not all zeros. Before many are read, it is quicker to have them all reduced.
mpq_srcptr number_fraction(Arithmetic *arithmetic, Number number);
void number_reduce(Arithmetic *arithmetic, Number number);

void number_add(Arithmetic *arithmetic, Number *sum, Number term);
void number_divide(Arithmetic *arithmetic, Number *number, Number divisor);
void number_add_exact_product(Arithmetic *arithmetic, Number *sum, Number a, Number b);

static inline void arithmetic_count_products(Arithmetic *arithmetic, int count) {
    arithmetic->work_left -= count;
    arithmetic->operations += count;
}

static inline void number_add_product(Arithmetic *arithmetic, Number *sum, Number a, Number b) {
    arithmetic_count_products(arithmetic, 1);
    if (arithmetic->exact)
        number_add_exact_product(arithmetic, sum, a, b);
    else
        sum->real += a.real * b.real;
}
