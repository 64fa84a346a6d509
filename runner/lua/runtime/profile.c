#include "runner/lua/runtime/profile.h"

#include "runner/lua/program/facts.h"
#include "runner/lua/runtime/tables.h"

enum { ENOUGH_RUNS = 50 };

Profile *profile_new(const Program *program, const atomic_bool *abandoned) {
    Arena *arena = arena_new();
    Profile *profile = arena_zeros(arena, Profile, 1);
    *profile = (Profile){arena, arena_zeros(arena, Habit *, program->functions->len),
                         .growths = arena_zeros(arena, TableGrowth *, program->functions->len), .abandoned = abandoned};
    return profile;
}

void profile_free(Profile *profile) { arena_free(profile->arena); }

static void add_operand(Operands *operands, int32_t operand) {
    if (!is_constant(operand) && operands->count < MOST_OPERANDS) operands->registers[operands->count++] = operand;
}

static void add_run(Operands *operands, int first, int count) {
    for (int reg = first; reg < first + count; reg++) add_operand(operands, reg);
}

static bool is_binary(const Instruction *at) {
    return (at->op >= OP_ADD && at->op < OP_NEGATE) || (at->op >= OP_IF_EQUAL && at->op <= OP_IF_LESS_EQUAL);
}

static Operands tested_operands(const Function *function, const Instruction *at) {
    const Note *note = &function->notes[at - function->code];
    Operands operands = {0};
    bool is_unary = at->op >= OP_NEGATE && at->op <= OP_SUBTRACT_ZERO && at->op != OP_NOT;
    bool reads_entry = at->op == OP_GET && note->fact.kind != FACT_CONSTANT && note->fact.kind != FACT_LIBRARY;
    if (at->op == OP_SET && note->fact.kind != FACT_NEW_TABLE) add_operand(&operands, at->a);
    if (is_binary(at) || is_unary || reads_entry || at->op == OP_SET) add_operand(&operands, at->b);
    if (is_binary(at) || reads_entry || at->op == OP_SET || at->op == OP_SET_UPVALUE) add_operand(&operands, at->c);
    if (at->op == OP_CONCAT) add_run(&operands, at->a, at->b);
    if (at->op == OP_FOR_PREPARE) add_run(&operands, at->a, 3);
    if (at->op == OP_ITERATE) add_operand(&operands, at->a + 1);
    if (at->op == OP_CALL && sure_builtin(note) != NO_BUILTIN) add_run(&operands, at->a + 1, at->b);
    return operands;
}

// As rt_get_field and rt_get_index first try.
static bool finds_at_once(RtValue object, RtValue key) {
    if (object.tag != TAG_TABLE) return false;
    const RtTable *table = rt_as_table(object);
    const RtSlot *slot = NULL;
    if (key.tag == TAG_INTEGER && key.bits - 1 < table->size) slot = &table->array[key.bits - 1];
    if (key.tag == TAG_TEXT && table->nodes[key.bits & table->mask].key == rt_text_key(key.bits))
        slot = &table->nodes[key.bits & table->mask];
    return slot && (slot->tag != TAG_NIL || !table->meta);
}

static int node_of(RtValue object, RtValue key) {
    const RtTable *table = rt_as_table(object);
    if (object.tag != TAG_TABLE || key.tag != TAG_TEXT) return NO_USUAL_NODE;
    uint32_t node = rt_node_of_name(table, key.bits);
    const RtSlot *slot = &table->nodes[node];
    return slot->key && (slot->tag != TAG_NIL || !table->meta) ? (int)node : NO_USUAL_NODE;
}

static void note_node(Habit *habit, int node) {
    habit->node = habit->runs == 0 || habit->node == node ? node : NO_USUAL_NODE;
}

// The table in which rt_assume_method would find the key; or nil.
static RtValue class_with(const RtTable *table, RtValue key) {
    RtValue meta = rt_object(TAG_TABLE, table->meta);
    if (key.tag != TAG_TEXT || table->names & rt_name_bit(key.bits) || !finds_at_once(meta, rt_text(TEXT_INDEX)))
        return rt_nil();
    RtValue class = rt_metamethod(table->meta, TEXT_INDEX);
    return class.tag == TAG_TABLE && rt_raw_get(rt_as_table(class), key).tag == TAG_CLOSURE ? class : rt_nil();
}

static unsigned marks_of(const RtTable *table) {
    return (table->meta ? MANNER_META : 0) | (table->gaps ? MANNER_GAPS : 0);
}

static unsigned note_get(Habit *habit, RtValue object, RtValue key) {
    const RtTable *table = rt_as_table(object);
    int node = node_of(object, key);
    bool may_inherit = object.tag == TAG_TABLE && table->meta && node == NO_USUAL_NODE;
    RtValue class = may_inherit ? class_with(table, key) : rt_nil();
    note_node(habit, class.tag == TAG_TABLE ? node_of(class, key) : node);
    if (class.tag == TAG_TABLE) return MANNER_CLASS;
    if (object.tag != TAG_TABLE) return MANNER_OTHER;
    return (finds_at_once(object, key) ? MANNER_AT_ONCE : MANNER_PLAIN) | marks_of(table);
}

static unsigned note_set(Habit *habit, RtValue object, RtValue key, RtValue value, RtSide side) {
    const RtTable *table = rt_as_table(object);
    note_node(habit, node_of(object, key));
    if (object.tag != TAG_TABLE || table->access.owner != side || !rt_is_storable(value, side)) return MANNER_OTHER;
    bool keeps_gaps = key.tag != TAG_INTEGER || (value.tag != TAG_NIL && rt_raw_get(table, key).tag != TAG_NIL);
    return (keeps_gaps && finds_at_once(object, key) ? MANNER_AT_ONCE : MANNER_PLAIN) | marks_of(table);
}

// The registers are those of the loop.
static Manner note_turn(Arena *arena, Habit *habit, const RtValue *loop) {
    if (!rt_is_sequence(loop[1]) || loop[2].tag != TAG_INTEGER) return MANNER_OTHER;
    const RtTable *list = rt_as_table(loop[1]);
    if (habit->runs == 0) habit->list = constant_list_new(arena, list);
    if (loop[2].bits == 0 && habit->list && rt_fingerprint(list) != habit->list->fingerprint) habit->list = NULL;
    if (loop[2].bits < list->size) habit->result_tags |= 1U << list->array[loop[2].bits].tag;
    return MANNER_PLAIN;
}

static Manner note_callee(Habit *habit, RtValue callee) {
    int function = callee.tag == TAG_CLOSURE ? rt_as_closure(callee)->function : NATIVE_FUNCTION;
    for (int nth = 0; nth < habit->callee_count; nth++)
        if (habit->callees[nth] == function) return MANNER_PLAIN;
    if (function == NATIVE_FUNCTION || habit->callee_count == MOST_CALLEES) return MANNER_OTHER;
    habit->callees[habit->callee_count++] = function;
    return MANNER_PLAIN;
}

static bool is_plain_operation(int op, RtValue a, RtValue b) {
    if (op == OP_IF_EQUAL) return !rt_both(TAG_TABLE, a, b);
    if (rt_both(TAG_INTEGER, a, b)) return true;
    bool is_comparison = op == OP_IF_LESS || op == OP_IF_LESS_EQUAL;
    return is_comparison ? rt_is_exact_real(a) && rt_is_exact_real(b) : op < OP_AND && rt_both_numbers(a, b);
}

static unsigned note_manner(Arena *arena, Habit *habit, const Function *function, const Instruction *at,
                            const RtValue *registers) {
#define OPERAND(operand) ((is_constant(operand) ? function->constants : registers)[operand])
    switch (at->op) {
    case OP_GET: return note_get(habit, OPERAND(at->b), OPERAND(at->c));
    case OP_SET: return note_set(habit, registers[at->a], OPERAND(at->b), OPERAND(at->c), function->unit->side);
    case OP_LENGTH:
        return rt_is_sequence(OPERAND(at->b)) || OPERAND(at->b).tag == TAG_TEXT ? MANNER_PLAIN : MANNER_OTHER;
    case OP_ITERATE: return note_turn(arena, habit, &registers[at->a]);
    case OP_CALL: return note_callee(habit, registers[at->a]);
    default:
        return is_binary(at) && is_plain_operation(at->op, OPERAND(at->b), OPERAND(at->c)) ? MANNER_PLAIN
                                                                                           : MANNER_OTHER;
    }
#undef OPERAND
}

static void note_tags(Habit *habit, const RtValue *registers) {
    for (int nth = 0; nth < habit->operands.count; nth++)
        habit->tags[nth] |= 1U << registers[habit->operands.registers[nth]].tag;
    habit->runs++;
}

void profile_note(Profile *profile, const Function *function, const Instruction *at, const RtValue *registers) {
    Habit **habits = &profile->habits[function->index];
    if (!*habits) {
        *habits = arena_zeros(profile->arena, Habit, function->length + 1);
        add_run(&(*habits)[function->length].operands, 0, function->parameters);
    }
    if (at == function->code) note_tags(&(*habits)[function->length], registers);
    Habit *habit = &(*habits)[at - function->code];
    if (profile->last_load && profile->last_load == habit - 1) habit[-1].result_tags |= 1U << registers[at[-1].a].tag;
    profile->last_load = at->op == OP_GET && habit->operands.count ? habit : NULL;
    if (habit->runs == 0) habit->operands = tested_operands(function, at);
    habit->manners |= note_manner(profile->arena, habit, function, at, registers);
    note_tags(habit, registers);
    profile->instructions++;
    profile->instructions_left--;
}

const Habit *profile_habit(const Profile *profile, const Function *function, const Instruction *at) {
    const Habit *habits = profile->habits[function->index];
    return habits && habits[at - function->code].runs >= ENOUGH_RUNS ? &habits[at - function->code] : NULL;
}

RtTag profile_parameter_tag(const Profile *profile, const Function *function, int parameter) {
    const Habit *habit = profile_habit(profile, function, function->code + function->length);
    return habit && parameter < habit->operands.count ? only_tag(habit->tags[parameter]) : TAG_NIL;
}

RtTag only_tag(uint16_t tags) {
    for (RtTag tag = TAG_INTEGER; tag <= TAG_TABLE; tag++)
        if (tags == 1U << tag) return tag;
    return TAG_NIL;
}
