// In tuned code a busy loop over a short list that never changes, as in `for _, d in ipairs(DIRECTIONS)`, is written
// out turn by turn. `d[1]` is then a constant, and the processor foresees each turn's branches on their own. A turn's
// labels end with its number, as in `l12_3`.
#include "runner/lua/codegen/writer.h"

enum { LONGEST_UNROLLED = 450, SHARE_OF_PROFILE = 10 };

// A list that comes by way of the parameters may be another at the next point, but one of the file's locals hardly
// will.
static bool goes_through_upvalue(const Instruction *first, const Instruction *call) {
    const Instruction *load = call - 1;
    if (load > first && load->op == OP_GET && is_constant(load->c) && load[-1].a == load->b) load--;
    return load >= first && load->op == OP_GET_UPVALUE;
}

// Such a loop starts with the call of `ipairs`, a check of its fourth result, and a jump to its OP_ITERATE. The two
// instructions after that keep the key and jump back.
const ConstantList *unrolled_list(const Writer *writer, const Function *function, int place) {
    const Instruction *jump = &function->code[place];
    if (!writer->profile || jump->op != OP_JUMP || place < 3 || jump->target <= place) return NULL;
    const Instruction *call = jump - 2, *iterate = &function->code[jump->target];
    const Habit *habit = profile_habit(writer->profile, function, iterate);
    if (call->op != OP_CALL || sure_builtin(&function->notes[place - 2]) != BUILTIN_globals_ipairs ||
        iterate->op != OP_ITERATE || iterate->a != call->a || iterate->c != 2 || iterate[1].op != OP_MOVE ||
        iterate[2].op != OP_IF_EQUAL || iterate[2].target != place + 1 || !habit || habit->manners != MANNER_PLAIN ||
        !habit->list || !goes_through_upvalue(function->code, call))
        return NULL;
    int64_t runs = 0;
    for (const Instruction *at = jump + 1; at < iterate; at++) {
        Registers writes = instruction_writes(at);
        if (registers_have(&writes, iterate->a + 5)) return NULL;
        runs += writer->profile->habits[function->index][at - function->code].runs;
    }
    bool is_worth_it = runs > writer->profile->instructions / SHARE_OF_PROFILE &&
                       (iterate - jump) * habit->list->size <= LONGEST_UNROLLED;
    return is_worth_it ? habit->list : NULL;
}

// From 1; or 0 if there are too many.
static int number_of(Writer *writer, const ConstantList *list) {
    int at = 0;
    while (at < MOST_CONSTANTS && writer->fingerprints[at] && writer->fingerprints[at] != list->fingerprint) at++;
    if (at == MOST_CONSTANTS) return 0;
    writer->fingerprints[at] = list->fingerprint;
    return at + 1;
}

static void write_turn(Writer *writer, int a) {
    Turn turn = writer->turn;
    RtValue entry = constant_list_find(turn.list, turn.place, rt_nil());
    emit(writer, "r%d = rt_integer(%u); r%d = %s;\n", a + 4, turn.place + 1, a + 5,
         entry.tag != TAG_NIL
             ? value_phrase(writer, entry)
             : phrase(writer, "rt_value(TAG_TABLE, rt_as_table(r%d)->array[%u].bits)", a + 1, turn.place));
    forget_tags(writer);
    for (int place = turn.first; place < turn.last; place++) write_place(writer, place, 'l');
    emit(writer, "%s:;\n", label_phrase(writer, 'l', turn.last));
}

// It pays for all its turns at the start.
int write_unrolled_loop(Writer *writer, int place) {
    const ConstantList *list = writer->is_dead[place] ? NULL : unrolled_list(writer, writer->function, place);
    int number = list ? number_of(writer, list) : 0;
    if (!number || writer->is_target[place]) return place;
    const Instruction *jump = &writer->function->code[place], *iterate = &writer->function->code[jump->target];
    emit(writer, "rt_assume_constant(rt, r%d, %d, %" G_GUINT64_FORMAT "U); rt_spend_credit(rt, &credit, %d);\n",
         iterate->a + 1, number, list->fingerprint, jump->cost + (int)list->size * iterate[2].cost);
    for (int inner = place + 1; inner <= jump->target; inner++) writer->loop_ends[inner] = 0;
    for (uint32_t nth = 0; nth < list->size; nth++) {
        writer->turn = (Turn){list, nth, place + 1, jump->target};
        write_turn(writer, iterate->a);
    }
    writer->turn = (Turn){0};
    forget_tags(writer);
    return jump->target + 3;
}

RtValue part_of_turn(const Writer *writer, const Instruction *get) {
    Turn turn = writer->turn;
    if (!turn.list || get->b != writer->function->code[turn.last].a + 5 || !is_constant(get->c)) return rt_nil();
    RtValue key = writer->function->constants[get->c];
    return key.tag == TAG_NIL ? key : constant_list_find(turn.list, turn.place, key);
}
