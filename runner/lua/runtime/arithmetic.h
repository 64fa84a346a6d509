// Arithmetic, comparisons and loops over numbers, in the manner of operations.h.
#pragma once

#include "runner/lua/runtime/operations.h"

// Operators are named by their metamethods' texts. The pure forms give TAG_FAILED where they would have to call a
// function or give up.
RT_COLD RT_PURE RtValue rt_compute_purely(const Runtime *rt, int operation, RtValue a, RtValue b);
RT_COLD RtValue rt_compute_slowly(Runtime *rt, int operation, RtValue a, RtValue b);
RT_COLD RT_PURE RtValue rt_compare_purely(const Runtime *rt, int operation, RtValue a, RtValue b);
RT_COLD bool rt_compare_slowly(Runtime *rt, int operation, RtValue a, RtValue b);
bool rt_equal_slowly(Runtime *rt, RtValue a, RtValue b);
RT_PURE double rt_float_modulo(double a, double b);
RT_PURE double rt_float_power(double a, double b);

// The limit of a loop over integers, where it was not given as one; nil if the loop is empty.
RT_COLD RtValue rt_for_limit(Runtime *rt, RtValue limit, int64_t step);

// --- Arithmetic

RT_INLINE bool rt_both(RtTag tag, RtValue a, RtValue b) { return a.tag == tag && b.tag == tag; }
RT_INLINE bool rt_both_integers(RtValue a, RtValue b) {
    return RT_LIKELY(a.tag == TAG_INTEGER) && RT_LIKELY(b.tag == TAG_INTEGER);
}
RT_INLINE bool rt_both_numbers(RtValue a, RtValue b) { return rt_is_number(a) && rt_is_number(b); }
RT_INLINE bool rt_is_bitwise(int operation) { return operation >= TEXT_BAND && operation != TEXT_UNM; }

RT_INLINE RtValue rt_compute_missed(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    if (mode & MODE_PLAIN) rt_be_surprised(rt);
    if (mode & MODE_METATABLES) return rt_compute_slowly(rt, operation, a, b);
    RtValue result = rt_compute_purely(rt, operation, a, b);
    if (result.tag == TAG_INTEGER && operation != TEXT_DIV && operation != TEXT_POW)
        return rt_integer(rt_as_integer(result));
    if (result.tag != TAG_FLOAT || rt_is_bitwise(operation)) rt_fault(rt);
    return rt_float(rt_as_float(result));
}

// The divisor is not 0.
RT_INLINE int64_t rt_integer_modulo(int64_t a, int64_t b) {
    if (RT_LIKELY(((uint64_t)a | (uint64_t)b) >> 32 == 0)) return (uint32_t)a % (uint32_t)b;
    int64_t rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

RT_INLINE int64_t rt_integer_quotient(int64_t a, int64_t b) {
    if (RT_LIKELY(((uint64_t)a | (uint64_t)b) >> 32 == 0)) return (uint32_t)a / (uint32_t)b;
    if (b == -1) return (int64_t)(0 - (uint64_t)a);
    return a / b - ((a ^ b) < 0 && a % b != 0);
}

RT_INLINE uint64_t rt_shifted_left(uint64_t bits, uint64_t by) {
    return RT_LIKELY(by < 64) ? bits << by : 0 - by < 64 ? bits >> (0 - by) : 0;
}

RT_INLINE uint64_t rt_shifted_right(uint64_t bits, uint64_t by) {
    return RT_LIKELY(by < 64) ? bits >> by : 0 - by < 64 ? bits << (0 - by) : 0;
}

// False for an operation that makes floats of integers, and for a division by 0.
RT_INLINE bool rt_compute_integers(int operation, uint64_t a, uint64_t b, uint64_t *result) {
    switch (operation) {
    case TEXT_ADD: *result = a + b; return true;
    case TEXT_SUB: *result = a - b; return true;
    case TEXT_MUL: *result = a * b; return true;
    case TEXT_MOD: *result = b ? (uint64_t)rt_integer_modulo((int64_t)a, (int64_t)b) : 0; return b;
    case TEXT_IDIV: *result = b ? (uint64_t)rt_integer_quotient((int64_t)a, (int64_t)b) : 0; return b;
    case TEXT_BAND: *result = a & b; return true;
    case TEXT_BOR: *result = a | b; return true;
    case TEXT_BXOR: *result = a ^ b; return true;
    case TEXT_SHL: *result = rt_shifted_left(a, b); return true;
    case TEXT_SHR: *result = rt_shifted_right(a, b); return true;
    case TEXT_UNM: *result = 0 - a; return true;
    case TEXT_BNOT: *result = ~a; return true;
    default: return false;
    }
}

RT_INLINE double rt_compute_floats(int operation, double a, double b) {
    switch (operation) {
    case TEXT_ADD: return a + b;
    case TEXT_SUB: return a - b;
    case TEXT_MUL: return a * b;
    case TEXT_MOD: return rt_float_modulo(a, b);
    case TEXT_POW: return b == 2 ? a * a : rt_float_power(a, b);
    case TEXT_DIV: return a / b;
    case TEXT_IDIV: return __builtin_floor(a / b);
    default: return -a;
    }
}

// An operator with one operand is given it twice, as its metamethod is.
RT_INLINE RtValue rt_compute(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    uint64_t bits;
    if (operation != TEXT_DIV && operation != TEXT_POW && rt_both_integers(a, b)) {
        if (RT_UNLIKELY(!rt_compute_integers(operation, a.bits, b.bits, &bits))) rt_fault(rt);
        return rt_value(TAG_INTEGER, bits);
    }
    if (!rt_is_bitwise(operation) && RT_LIKELY(rt_both_numbers(a, b)))
        return rt_float(rt_compute_floats(operation, rt_real(a), rt_real(b)));
    return rt_compute_missed(rt, operation, a, b, mode);
}

RT_INLINE RtValue rt_subtract_zero(Runtime *rt, RtValue a, RtMode mode) {
    return a.tag == TAG_FLOAT ? rt_float(rt_as_float(a) + 0.0) : rt_compute(rt, TEXT_SUB, a, rt_integer(0), mode);
}

// --- Comparisons

// Whether a value is a number that a double holds exactly.
RT_INLINE bool rt_is_exact_real(RtValue value) {
    return value.tag == TAG_FLOAT ||
           (value.tag == TAG_INTEGER && value.bits + (UINT64_C(1) << 53) <= UINT64_C(1) << 54);
}

RT_INLINE bool rt_compare_missed(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    if (mode & MODE_PLAIN) rt_be_surprised(rt);
    // Comparing text spends fuel.
    if (mode & MODE_METATABLES || rt_both(TAG_TEXT, a, b)) return rt_compare_slowly(rt, operation, a, b);
    return rt_is_true(rt_succeeded(rt, rt_compare_purely(rt, operation, a, b)));
}

// The operation is TEXT_LT or TEXT_LE.
RT_INLINE bool rt_compare(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    if (rt_both_integers(a, b))
        return operation == TEXT_LT ? rt_as_integer(a) < rt_as_integer(b) : rt_as_integer(a) <= rt_as_integer(b);
    if (RT_LIKELY(rt_is_exact_real(a) && rt_is_exact_real(b)))
        return operation == TEXT_LT ? rt_real(a) < rt_real(b) : rt_real(a) <= rt_real(b);
    return rt_compare_missed(rt, operation, a, b, mode);
}

RT_INLINE bool rt_is_same(RtValue a, RtValue b) { return a.tag == b.tag && a.bits == b.bits; }

RT_INLINE bool rt_raw_equal(Runtime *rt, RtValue a, RtValue b, RtMode mode) {
    if (RT_UNLIKELY(a.tag == TAG_FLOAT || b.tag == TAG_FLOAT)) {
        if (rt_both(TAG_FLOAT, a, b)) return rt_as_float(a) == rt_as_float(b);
        return rt_both_numbers(a, b) && rt_is_true(rt_compare_purely(rt, TEXT_EQ, a, b));
    }
    bool same = rt_is_same(a, b);
    // The interpreter's bots get copies, of which no two are the same table.
    if (RT_UNLIKELY((mode & MODE_SIDE) == SIDE_BOT && rt_both(TAG_TABLE, a, b) && same &&
                    rt_as_table(a)->access.owner != SIDE_BOT))
        rt_stop_borrowing(rt);
    return same;
}

RT_INLINE bool rt_equal(Runtime *rt, RtValue a, RtValue b, RtMode mode) {
    if (RT_UNLIKELY(rt_both(TAG_TABLE, a, b) && a.bits != b.bits && (rt_as_table(a)->meta || rt_as_table(b)->meta)))
        return rt_compare_missed(rt, TEXT_EQ, a, b, mode | MODE_METATABLES);
    return rt_raw_equal(rt, a, b, mode);
}

// `value or other`, with no branch. What is not true has no bits.
RT_INLINE RtValue rt_either(RtValue value, RtValue other) {
    uint64_t is_false = 0 - (uint64_t)!rt_is_true(value);
    return (RtValue){value.bits | (other.bits & is_false), value.tag ^ ((value.tag ^ other.tag) & is_false)};
}

// --- Loops over numbers. For integers the limit is replaced by the turns that are left, so that nothing overflows.

// False if the loop is empty.
RT_INLINE bool rt_for_prepare(Runtime *rt, RtValue *index, RtValue *limit, RtValue *step) {
    if (RT_LIKELY(rt_both(TAG_INTEGER, *index, *step))) {
        int64_t first = rt_as_integer(*index), by = rt_as_integer(*step);
        if (RT_UNLIKELY(by == 0)) rt_fault(rt);
        RtValue last = RT_LIKELY(limit->tag == TAG_INTEGER) ? *limit : rt_for_limit(rt, *limit, by);
        if (last.tag == TAG_NIL || (by > 0 ? first > rt_as_integer(last) : first < rt_as_integer(last))) return false;
        *limit = rt_value(TAG_INTEGER, by > 0 ? (last.bits - index->bits) / step->bits
                                              : (index->bits - last.bits) / (0 - step->bits));
        return true;
    }
    if (!rt_both_numbers(*index, *limit) || !rt_is_number(*step))
        rt_give_up(rt, "the bounds of its `for` are not all numbers; use tonumber on text");
    if (rt_real(*step) == 0) rt_fault(rt);
    double first = rt_real(*index), last = rt_real(*limit), by = rt_real(*step);
    *index = rt_float(first);
    *limit = rt_float(last);
    *step = rt_float(by);
    return !(0 < by ? last < first : first < last);
}

RT_INLINE bool rt_for_loop(RtValue *index, RtValue *limit, RtValue step) {
    if (RT_LIKELY(step.tag == TAG_INTEGER)) {
        *index = rt_value(TAG_INTEGER, index->bits + step.bits);
        return limit->bits-- > 0;
    }
    double next = rt_as_float(*index) + rt_as_float(step);
    *index = rt_float(next);
    return 0 < rt_as_float(step) ? next <= rt_as_float(*limit) : rt_as_float(*limit) <= next;
}

RT_INLINE void rt_check_unclosed(Runtime *rt, RtValue value) {
    if (RT_UNLIKELY(rt_is_true(value))) rt_give_up(rt, "it closes a variable");
}
