// How a function pays for its instructions and for its room on Lua's stack. Doing that in the runtime at every call
// would be much of a short function's time. So an inlined function goes on with its caller's credit, and the caller
// takes room for both. Only tuned code does so.
#include "runner/lua/codegen/writer.h"

// The step is called by `play`, which has no credit to lend.
bool uses_callers_budgets(const Writer *writer, const Function *function) {
    return function->index != writer->step && is_worth_inlining(writer, function);
}

bool writes_without_budgets(const Writer *writer) {
    return !writer->scalar && !writer->is_finisher && uses_callers_budgets(writer, writer->function);
}

// The next function that is inlined into the caller, counting from `*nth`, which starts at 0; or NULL.
static const Function *next_inlined(const Writer *writer, const Function *caller, int *nth) {
    for (; *nth < caller->length * MOST_CALLEES; ++*nth) {
        const Function *callee = callees_of(writer, caller, *nth / MOST_CALLEES).functions[*nth % MOST_CALLEES];
        if (!callee || !uses_callers_budgets(writer, callee)) continue;
        ++*nth;
        return callee;
    }
    return NULL;
}

static int costliest_return(const Function *function) {
    int cost = 0;
    for (const Instruction *at = function->code; at < function->code + function->length; at++)
        if (at->op == OP_RETURN) cost = MAX(cost, at->cost);
    return cost;
}

// An inlined callee does not test the credit as it returns. This is the most that can be overdrawn before the next
// test.
static int overdraft(const Writer *writer, const Function *function) {
    int total = 0, nth = 0;
    for (const Function *callee; (callee = next_inlined(writer, function, &nth));)
        total += costliest_return(callee) + overdraft(writer, callee);
    return total;
}

// A function that cannot call another is not counted. A caught error pays LOOP_CREDIT for each FRAME_SLOTS that it
// unwinds, so an overdraft takes room too.
static int stack_slots(const Writer *writer, const Function *function) {
    if (!function->unit->uses_metatables && function_is_leaf(function)) return 0;
    int for_callees = 0, nth = 0;
    for (const Function *callee; (callee = next_inlined(writer, function, &nth));) {
        int slots = stack_slots(writer, callee);
        for_callees = MAX(for_callees, slots);
    }
    int frames = 1 + (overdraft(writer, function) + LOOP_CREDIT - 1) / LOOP_CREDIT;
    return function->registers + frames * FRAME_SLOTS + for_callees;
}

void write_opening(Writer *writer) {
    writer->stack_slots = stack_slots(writer, writer->function);
    emit(writer, "int64_t credit = LOOP_CREDIT;\n");
    if (writer->stack_slots)
        emit(writer, "rt_descend%s(rt, %d);\n", writer->profile ? "_tuned" : "", writer->stack_slots);
}

void write_closing(Writer *writer, int cost) {
    emit(writer, "rt_spend(rt, %d - credit); ", LOOP_CREDIT + cost);
    if (writer->stack_slots) emit(writer, "rt->stack_left += %d; ", writer->stack_slots);
}
