// Which functions the C compiler is told to inline. By itself it finds them all too long, since it counts the slow
// paths.
#include "runner/translator/writer.h"

// In instructions. The second counts the leaves that are inlined into a function too.
enum { SHORT_FUNCTION = 36, LONGEST_INLINED = 80 };

static bool is_short_and_busy(const Writer *writer, const Function *function) {
    return function->length <= SHORT_FUNCTION && writer->profile &&
           profile_habit(writer->profile, function, function->code);
}

// The function that an instruction may call directly, or NULL.
static const Function *direct_callee(const Writer *writer, const Instruction *at) {
    Fact fact = note_of(writer, at)->fact;
    bool is_named = at->op == OP_CALL && (fact.kind == FACT_FUNCTION || fact.kind == FACT_GUESS);
    return is_named && fact.index != NO_FUNCTION ? program_function(writer->program, fact.index) : NULL;
}

// A callee must be a leaf or else stay a call, so that inlining never circles.
bool is_worth_inlining(const Writer *writer) {
    const Function *function = writer->function;
    int length = function->length;
    if (writer->spread) return length <= LONGEST_INLINED;
    if (!is_short_and_busy(writer, function)) return false;
    for (const Instruction *at = function->code; at < function->code + function->length; at++) {
        const Function *callee = direct_callee(writer, at);
        if (!callee || !is_short_and_busy(writer, callee)) continue;
        if (!function_is_leaf(callee)) return false;
        length += callee->length;
    }
    return length <= LONGEST_INLINED;
}
