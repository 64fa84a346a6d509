// Numbers that are fractions or doubles, so that a chain is solved by the same code in both. Work is counted, not
// timed, so which of the two gives the answer never depends on the machine.
#pragma once

#include "runner/base/exact.h"
#include "runner/solve/model/monitor.h"

// About a second and a half's work on fractions.
enum { FRACTION_WORK = 30000000 };

// All zeros is the number 0.
typedef union {
    double real;
    Fraction *exact;
} Number;

typedef struct {
    bool exact;
    int64_t work_left;
    Monitor *monitor;
    Fraction product;
    int64_t operations; // products that were added so far
    // If set, as from a trial in doubles, fractions give up as soon as it is clear that the work will not last.
    int64_t expected_operations;
    int64_t work_at_last_look;
} Arithmetic;

Arithmetic arithmetic_new(bool exact, int64_t work, Monitor *monitor);
void arithmetic_clear(Arithmetic *arithmetic);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arithmetic, arithmetic_clear)

// False once the work is spent, or the solver has been cancelled.
static inline bool arithmetic_going(const Arithmetic *arithmetic) {
    return arithmetic->work_left > 0 && monitor_going(arithmetic->monitor);
}

Number number_of(const Arithmetic *arithmetic, mpq_srcptr value);
Number number_of_ratio(const Arithmetic *arithmetic, Ratio value);
void number_clear(const Arithmetic *arithmetic, Number *number); // leaves 0
void numbers_free(const Arithmetic *arithmetic, Number *numbers, size_t count);

void number_add(Arithmetic *arithmetic, Number *sum, Number term);
void number_divide(Arithmetic *arithmetic, Number *number, Number divisor);
void number_add_exact_product(Arithmetic *arithmetic, Number *sum, Number a, Number b);

static inline void number_add_product(Arithmetic *arithmetic, Number *sum, Number a, Number b) {
    arithmetic->work_left--;
    arithmetic->operations++;
    if (arithmetic->exact)
        number_add_exact_product(arithmetic, sum, a, b);
    else
        sum->real += a.real * b.real;
}
