// Arithmetic and tests. Integers that are assumed take C's own operators, and what hardly runs is just a call.
#include "runner/lua/codegen/writer.h"

#define B operand_phrase(writer, at->b)
#define C operand_phrase(writer, at->c)

static bool has_integers(const Writer *writer, const Instruction *at) {
    return operand_tag(writer, at, at->b) == TAG_INTEGER && operand_tag(writer, at, at->c) == TAG_INTEGER;
}

// Whether only the very same value can be equal to the operand.
static bool is_plainly_equated(const Writer *writer, const Instruction *at, int32_t operand) {
    RtTag tag = operand_tag(writer, at, operand);
    return tag == TAG_TEXT || (is_constant(operand) && tag <= TAG_TRUE);
}

void write_arithmetic(Writer *writer, const Instruction *at) {
    static const char signs[OP_NEGATE] = {
        [OP_ADD] = '+', [OP_SUBTRACT] = '-', [OP_MULTIPLY] = '*', [OP_AND] = '&', [OP_OR] = '|', [OP_XOR] = '^'};
    if (at->op < OP_NEGATE && signs[at->op] && has_integers(writer, at))
        emit(writer, "r%d = rt_value(TAG_INTEGER, %s.bits %c %s.bits);\n", at->a, B, signs[at->op], C);
    else if (is_rare(writer, at))
        emit(writer, "r%d = rt_compute_slowly(rt, %d, %s, %s);\n", at->a, operation_of(at->op), B,
             at->op < OP_NEGATE ? C : B);
    else
        emit(writer, "r%d = rt_compute(rt, %d, %s, %s, %s);\n", at->a, operation_of(at->op), B,
             at->op < OP_NEGATE ? C : B, writer->mode);
}

// As in `counts[name] or 0`. The jump over the constant would give back fuel, so doing without it is on the safe side.
static bool picks_default(const Writer *writer, const Instruction *test) {
    const Instruction *move = test + 1;
    return test->op == OP_IF_TRUE && test->expected && test->target == place_of(writer, test) + 2 && test->cost <= 0 &&
           move->op == OP_MOVE && move->a == test->b && is_constant(move->b) &&
           !writer->is_target[place_of(writer, move)] && is_toss_up(writer, test);
}

void write_test(Writer *writer, const Instruction *at) {
    if (picks_default(writer, at)) {
        emit(writer, "%s = rt_either(%s, %s);\n", B, B, operand_phrase(writer, at[1].b));
        writer->is_dead[place_of(writer, at) + 1] = true;
        return;
    }
    emit(writer, "jumps = %s", at->expected ? "" : "!");
    if (at->op == OP_IF_TRUE)
        emit(writer, "rt_is_true(%s); ", B);
    else if (at->op == OP_IF_EQUAL && (is_plainly_equated(writer, at, at->b) || is_plainly_equated(writer, at, at->c)))
        emit(writer, "rt_is_same(%s, %s); ", B, C);
    else if (has_integers(writer, at))
        emit(writer, "((int64_t)%s.bits %s (int64_t)%s.bits); ", B,
             at->op == OP_IF_EQUAL  ? "=="
             : at->op == OP_IF_LESS ? "<"
                                    : "<=",
             C);
    else if (is_rare(writer, at) && at->op == OP_IF_EQUAL)
        emit(writer, "rt_equal_slowly(rt, %s, %s); ", B, C);
    else if (is_rare(writer, at))
        emit(writer, "rt_compare_slowly(rt, %d, %s, %s); ", at->op == OP_IF_LESS ? TEXT_LT : TEXT_LE, B, C);
    else if (at->op == OP_IF_EQUAL)
        emit(writer, "rt_equal(rt, %s, %s, %s); ", B, C, writer->mode);
    else
        emit(writer, "rt_compare(rt, %d, %s, %s, %s); ", at->op == OP_IF_LESS ? TEXT_LT : TEXT_LE, B, C, writer->mode);
    write_branch(writer, at);
}
