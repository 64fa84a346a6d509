// Which functions the C compiler is told to inline. By itself it finds them all too long, since it counts the slow
// paths.
#include "runner/lua/codegen/writer.h"

// In instructions. The second counts the leaves that are inlined into a function too.
enum { SHORT_FUNCTION = 36, LONGEST_INLINED = 80 };

static bool is_short_and_busy(const Writer *writer, const Function *function) {
    return function->length <= SHORT_FUNCTION && writer->profile &&
           profile_habit(writer->profile, function, function->code);
}

const Function *direct_callee(const Program *program, const Function *caller, int place) {
    Fact fact = caller->notes[place].fact;
    bool is_named = caller->code[place].op == OP_CALL && (fact.kind == FACT_FUNCTION || fact.kind == FACT_GUESS);
    return is_named && fact.index != NO_FUNCTION ? program_function(program, fact.index) : NULL;
}

// What hardly runs calls through an entry, so that nothing is inlined there. A file's top level is not compiled.
Callees callees_of(const Writer *writer, const Function *caller, int place) {
    const Instruction *call = &caller->code[place];
    if (call->op != OP_CALL || is_rare_in(writer, caller, call)) return (Callees){0};
    const Function *named = direct_callee(writer->program, caller, place);
    const Habit *habit = writer->profile ? profile_habit(writer->profile, caller, call) : NULL;
    Callees callees = {named != NULL, {named}};
    if (!habit || habit->manners != MANNER_PLAIN) return callees;
    callees.are_assumed = named && habit->callee_count == 1 && habit->callees[0] == named->index;
    for (int nth = 0; !named && nth < habit->callee_count; nth++)
        if (program_function(writer->program, habit->callees[nth])->outer)
            callees.functions[callees.count++] = program_function(writer->program, habit->callees[nth]);
    return callees;
}

// A callee must be a leaf or else stay a call, so that inlining never circles.
bool is_worth_inlining(const Writer *writer, const Function *function) {
    int length = function->length;
    if (!is_short_and_busy(writer, function)) return false;
    for (int place = 0; place < function->length; place++) {
        if (unrolled_list(writer, function, place)) return false;
        Callees callees = callees_of(writer, function, place);
        for (const Function **callee = callees.functions; callee < callees.functions + callees.count; callee++) {
            if (!is_short_and_busy(writer, *callee)) continue;
            if (!function_is_leaf(*callee)) return false;
            length += (*callee)->length;
        }
    }
    return length <= LONGEST_INLINED;
}

bool writes_inlined(const Writer *writer) {
    return writer->scalar ? writer->function->length <= LONGEST_INLINED : is_worth_inlining(writer, writer->function);
}
