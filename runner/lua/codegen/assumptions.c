// What tuned code takes for granted, going by the profile. General code takes nothing for granted.
#include "runner/lua/codegen/writer.h"

#include <string.h>

static const Habit *habit_of(const Writer *writer, const Instruction *at) {
    return writer->profile ? profile_habit(writer->profile, writer->function, at) : NULL;
}

bool is_usual(const Writer *writer, const Instruction *at) { return habit_of(writer, at); }

// Nothing is known of a bot that had no seat in the rehearsal.
bool is_rare_in(const Writer *writer, const Function *function, const Instruction *at) {
    if (!writer->profile || profile_habit(writer->profile, function, at)) return false;
    const Unit *unit = function->unit;
    for (int index = unit->first_function; index < unit->first_function + unit->function_count; index++)
        if (writer->profile->habits[index]) return true;
    return false;
}

bool is_rare(const Writer *writer, const Instruction *at) { return is_rare_in(writer, writer->function, at); }

static bool keeps_to(const Writer *writer, const Instruction *at, unsigned manners) {
    return habit_of(writer, at) && !(habit_of(writer, at)->manners & ~manners);
}

bool is_at_once(const Writer *writer, const Instruction *at) {
    return keeps_to(writer, at, MANNER_AT_ONCE | MANNER_META | MANNER_GAPS);
}

bool is_plain(const Writer *writer, const Instruction *at) {
    return at->op != OP_CALL && keeps_to(writer, at, MANNER_AT_ONCE | MANNER_PLAIN | MANNER_GAPS);
}

bool is_toss_up(const Writer *writer, const Instruction *branch) {
    enum { ONE_IN = 12 };
    const Habit *habit = habit_of(writer, branch);
    return habit && MIN(habit->jumps, habit->runs - habit->jumps) > habit->runs / ONE_IN;
}

int usual_node(const Writer *writer, const Instruction *at) {
    return keeps_to(writer, at, ~MANNER_CLASS) ? habit_of(writer, at)->node : NO_USUAL_NODE;
}

int class_node(const Writer *writer, const Instruction *at) {
    return keeps_to(writer, at, MANNER_CLASS) ? habit_of(writer, at)->node : NO_USUAL_NODE;
}

// A scalarized form's view and a virtual table are never made.
static bool is_real_operand(const Writer *writer, const Instruction *at, int reg) {
    const Instruction *making = virtual_message(writer, at);
    return !(making && making->a == reg) && !(writer->scalar && writer->function->parameters && reg == 0);
}

RtTag operand_tag(const Writer *writer, const Instruction *at, int32_t operand) {
    const Habit *habit = habit_of(writer, at);
    if (is_constant(operand)) return (RtTag)writer->function->constants[operand].tag;
    for (int nth = 0; habit && nth < habit->operands.count; nth++)
        if (habit->operands.registers[nth] == operand && is_real_operand(writer, at, operand))
            return only_tag(habit->tags[nth]);
    return TAG_NIL;
}

RtTag result_tag(const Writer *writer, const Instruction *at) {
    return habit_of(writer, at) ? only_tag(habit_of(writer, at)->result_tags) : TAG_NIL;
}

RtTag entry_tag(const Writer *writer, const Instruction *at) {
    return keeps_to(writer, at, ~MANNER_GAPS)
               ? only_tag(habit_of(writer, at)->result_tags & (uint16_t) ~(1U << TAG_NIL))
               : TAG_NIL;
}

// The C compiler would drop a second check, but only after taking time over it.
static void write_assumption(Writer *writer, int reg, uint16_t tags) {
    if (only_tag(tags) == TAG_NIL || only_tag(tags) == writer->known_tags[reg]) return;
    emit(writer, "r%d = rt_assume(rt, r%d, %d); ", reg, reg, only_tag(tags));
    writer->known_tags[reg] = (uint8_t)only_tag(tags);
}

void forget_tags(Writer *writer) { memset(writer->known_tags, TAG_NIL, sizeof writer->known_tags); }

// A call also spoils the registers above its results.
static void follow_tags(Writer *writer, const Instruction *at) {
    Registers writes = instruction_writes(at);
    uint8_t *known = writer->known_tags;
    uint8_t moved = at->op != OP_MOVE || !is_real_operand(writer, at, at->b) ? TAG_NIL
                    : is_constant(at->b) ? (uint8_t)writer->function->constants[at->b].tag
                                         : known[at->b];
    FOR_EACH_REGISTER (reg, &writes) known[reg] = moved;
    if (at->op == OP_CALL || at->op == OP_ITERATE) memset(known + at->a, TAG_NIL, (size_t)(MOST_REGISTERS - at->a));
}

void write_assumptions(Writer *writer, const Instruction *at) {
    const Unit *unit = writer->function->unit;
    const Habit *habit = habit_of(writer, at);
    writer->mode = phrase(writer, "%u",
                          unit->side | (unit->uses_metatables ? MODE_METATABLES : 0) |
                              (is_at_once(writer, at) ? MODE_AT_ONCE : 0) | (is_plain(writer, at) ? MODE_PLAIN : 0));
    for (int nth = 0; habit && nth < habit->operands.count; nth++) {
        int reg = habit->operands.registers[nth];
        if (is_real_operand(writer, at, reg)) write_assumption(writer, reg, habit->tags[nth]);
    }
}

// What is loaded before a loop is then not tested in it.
void write_assumed_result(Writer *writer, const Instruction *at) {
    follow_tags(writer, at);
    if (at->op == OP_GET && habit_of(writer, at)) write_assumption(writer, at->a, habit_of(writer, at)->result_tags);
}

// The C compiler then lays out the usual way straight, and gives it the registers.
void write_branch(Writer *writer, const Instruction *branch) {
    const Habit *habit = habit_of(writer, branch);
    if (habit)
        emit(writer, "if (__builtin_expect_with_probability(jumps, 1, %de-2)) ",
             CLAMP((int)(100.0 * habit->jumps / habit->runs), 2, 98));
    else
        emit(writer, "if (jumps) ");
    write_jump(writer, branch);
}

RtTag parameter_tag(const Writer *writer, const Function *function, int parameter) {
    return writer->profile ? profile_parameter_tag(writer->profile, function, parameter) : TAG_NIL;
}

void write_argument(Writer *writer, const Function *callee, int parameter, const char *value) {
    RtTag tag = parameter_tag(writer, callee, parameter);
    emit(writer, ", %s", tag == TAG_NIL ? value : phrase(writer, "rt_assume(rt, %s, %d).bits", value, tag));
}
