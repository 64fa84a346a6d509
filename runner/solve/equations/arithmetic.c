#include "runner/solve/equations/arithmetic.h"

Arithmetic arithmetic_new(bool exact, int64_t work, Monitor *monitor) {
    return (Arithmetic){exact, work, monitor, exact ? backlog_new(monitor, work) : NULL, .work_at_last_look = work};
}

void arithmetic_clear(Arithmetic *arithmetic) { g_clear_pointer(&arithmetic->backlog, backlog_free); }

// Fractions seldom get shorter as a solution goes on, so the operations to come cost at least as much as the last ones.
static void look_ahead(Arithmetic *arithmetic) {
    enum { INTERVAL = 1024, MARGIN = 3 };
    int64_t operations = arithmetic->operations - arithmetic->operations_at_last_look;
    if (operations < INTERVAL) return;
    int64_t cost = (arithmetic->work_at_last_look - arithmetic->work_left) / operations;
    arithmetic->work_at_last_look = arithmetic->work_left;
    arithmetic->operations_at_last_look = arithmetic->operations;
    if (cost * (arithmetic->expected_operations - arithmetic->operations) / MARGIN > arithmetic->work_left)
        arithmetic->work_left = 0;
}

bool arithmetic_catch_up(Arithmetic *arithmetic) {
    if (arithmetic->exact) arithmetic->work_left -= backlog_work_off(arithmetic->backlog);
    return arithmetic_going(arithmetic);
}

void arithmetic_lift_limit(Arithmetic *fractions) {
    fractions->work_left = fractions->work_at_last_look = INT64_MAX;
    backlog_lift_limit(fractions->backlog);
}

static void order(Arithmetic *arithmetic, Operation operation) {
    if (backlog_put(arithmetic->backlog, operation) && arithmetic_catch_up(arithmetic)) look_ahead(arithmetic);
}

Number number_of(const Arithmetic *arithmetic, mpq_srcptr value) {
    if (!arithmetic->exact) return (Number){exact_real(value)};
    Operand *operand = operand_new();
    mpq_set(operand->fraction.q, value);
    return (Number){.exact = operand};
}

Number number_of_ratio(const Arithmetic *arithmetic, Ratio value) {
    g_auto(Fraction) fraction = fraction_of(value);
    return number_of(arithmetic, fraction.q);
}

void number_clear(const Arithmetic *arithmetic, Number *number) {
    if (arithmetic->exact && number->exact) backlog_drop(arithmetic->backlog, number->exact);
    *number = (Number){0};
}

void numbers_free(const Arithmetic *arithmetic, Number *numbers, size_t count) {
    for (size_t at = 0; arithmetic->exact && at < count; at++) number_clear(arithmetic, &numbers[at]);
    g_free(numbers);
}

void number_reduce(Arithmetic *arithmetic, Number number) {
    if (!arithmetic->exact || !number.exact || !number.exact->was_added_to) return;
    number.exact->was_added_to = false;
    order(arithmetic, (Operation){OPERATION_REDUCE, number.exact});
}

mpq_srcptr number_fraction(Arithmetic *arithmetic, Number number) {
    number_reduce(arithmetic, number);
    arithmetic_catch_up(arithmetic);
    return number.exact->fraction.q;
}

static void add(Arithmetic *arithmetic, Number *sum, Number one, Number other) {
    number_reduce(arithmetic, one);
    number_reduce(arithmetic, other);
    if (sum->exact)
        sum->exact->was_added_to = true;
    else
        sum->exact = operand_new();
    order(arithmetic, (Operation){OPERATION_ADD, sum->exact, one.exact, other.exact});
}

void number_add(Arithmetic *arithmetic, Number *sum, Number term) {
    if (!arithmetic->exact)
        sum->real += term.real;
    else if (term.exact)
        add(arithmetic, sum, term, (Number){0});
}

void number_add_exact_product(Arithmetic *arithmetic, Number *sum, Number a, Number b) {
    if (a.exact && b.exact) add(arithmetic, sum, a, b);
}

void number_divide(Arithmetic *arithmetic, Number *number, Number divisor) {
    if (!arithmetic->exact) {
        number->real /= divisor.real;
    } else if (number->exact) {
        number_reduce(arithmetic, *number);
        number_reduce(arithmetic, divisor);
        order(arithmetic, (Operation){OPERATION_DIVIDE, number->exact, divisor.exact});
    }
}
