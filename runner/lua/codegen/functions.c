#include "runner/lua/codegen/writer.h"

#include "runner/base/text.h"

const char *value_phrase(const Writer *writer, RtValue value) {
    return phrase(writer, "rt_value(%d, %" G_GUINT64_FORMAT "U)", (int)value.tag, value.bits);
}

const char *operand_phrase(const Writer *writer, int32_t operand) {
    return is_constant(operand) ? value_phrase(writer, writer->function->constants[operand])
                                : phrase(writer, "r%d", operand);
}

#define B operand_phrase(writer, at->b)
#define C operand_phrase(writer, at->c)

const char *registers_phrase(const Writer *writer, int first, int count) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int reg = first; reg < first + count; reg++)
        g_string_append_printf(list, "%sr%d", reg > first ? ", " : "", reg);
    return count ? phrase(writer, "(RtValue[]){%s}, %d", list->str, count) : "NULL, 0";
}

static void write_upvalue(Writer *writer, const Instruction *at) {
    Fact fact = note_of(writer, at)->fact;
    if (writer->function->upvalues[at->b].boxed)
        emit(writer, "r%d = rt_unbox(self->upvalues[%d]);\n", at->a, at->b);
    else if (fact.kind == FACT_CONSTANT)
        emit(writer, "r%d = %s;\n", at->a, value_phrase(writer, fact.value));
    else if (fact.kind == FACT_NONE || fact.kind == FACT_GUESS)
        emit(writer, "r%d = self->upvalues[%d];\n", at->a, at->b);
    else
        emit(writer, "r%d = rt_value(%d, self->upvalues[%d].bits);\n", at->a,
             fact.kind == FACT_FUNCTION ? TAG_CLOSURE : TAG_TABLE, at->b);
}

const char *new_table_phrase(const Writer *writer, const Instruction *making) {
    TableBlank blank = profile_blank(writer->profile, writer->function, making);
    RtLayout layout = blank.layout;
    const char *nodes = layout.key_count ? phrase(writer, "layout%d_%d", writer->function->index, making->c) : "NULL";
    const char *arguments = phrase(writer, "rt, %u, (RtLayout){%s, %u, %u, %" G_GUINT64_FORMAT "U}", blank.capacity,
                                   nodes, layout.node_count, layout.key_count, layout.names);
    return is_rare(writer, making) ? phrase(writer, "rt_construct_slowly(%s)", arguments)
                                   : phrase(writer, "rt_construct(%s, %s)", arguments, writer->mode);
}

// A virtual table's locals are declared at the top of the function, and here just emptied.
static void write_making(Writer *writer, const Instruction *at) {
    const RtLayout *layout = &writer->function->layouts[at->c];
    bool is_virtual = writer->is_virtual[place_of(writer, at)];
    for (uint32_t node = 0; is_virtual && node < layout->node_count; node++)
        if (layout->nodes[node].key) emit(writer, "v%d_%u = rt_nil(); ", place_of(writer, at), node);
    if (!is_virtual) emit(writer, "r%d = %s", at->a, new_table_phrase(writer, at));
    emit(writer, ";\n");
}

static void write_list(Writer *writer, const Instruction *at) {
    const char *values = registers_phrase(writer, at->a + 1, at->b);
    if (is_rare(writer, at))
        emit(writer, "rt_set_list(rt, rt_as_table(r%d), %d, %s);\n", at->a, at->c, values);
    else
        emit(writer, "rt_fill_list(rt, r%d, %d, %s, %s);\n", at->a, at->c, values, writer->mode);
    if (at->takes_open)
        emit(writer, "rt_set_list(rt, rt_as_table(r%d), %d, rt->results, rt->result_count);\n", at->a, at->c + at->b);
}

// Of the text that a register is sure to have been given just before this instruction; or -1.
static int constant_length(const Writer *writer, const Instruction *at, int reg) {
    for (; at > writer->function->code && !writer->is_target[place_of(writer, at)]; at--) {
        Registers writes = instruction_writes(at - 1);
        if (!registers_have(&writes, reg)) continue;
        bool is_known = at[-1].op == OP_MOVE && is_text(writer->function, at[-1].b);
        return is_known ? (int)g_bytes_get_size(writer->program->texts->pdata[text_of(writer->function, at[-1].b)])
                        : -1;
    }
    return -1;
}

const char *unbuilt_phrase(const Writer *writer, const Instruction *at, int first, int count, const RtFormat *format,
                           const char *built) {
    GString *tests = arena_string(writer->arena), *lengths = arena_string(writer->arena);
    for (int nth = 0; nth < count; nth++) {
        int reg = first + nth, length = at->op == OP_CONCAT ? constant_length(writer, at, reg) : -1;
        g_string_append_printf(tests, " && rt_meets(rt, r%d, %d)", reg,
                               format ? (int)rt_need(*format, nth + 1) : NEED_JOINABLE);
        g_string_append_printf(lengths, length < 0 ? " + rt_length_bound(rt, r%d)" : " + %d",
                               length < 0 ? reg : length);
    }
    return phrase(writer, "RT_LIKELY(true%s) ? rt_unbuilt(rt, %u%s) : %s", tests->str, format ? format->length : 0,
                  lengths->str, built);
}

static void write_concat(Writer *writer, const Instruction *at) {
    const char *built = at->is_unread ? phrase(writer, "rt_concat(rt, %s)", registers_phrase(writer, at->a, at->b))
                                      : recall_phrase(writer, at, RECALLED_CONCAT, "rt_concat", at->a, false);
    emit(writer, "result = %s; r%d = result;\n",
         at->is_unread ? unbuilt_phrase(writer, at, at->a, at->b, NULL, built) : built, at->a);
}

static void write_for(Writer *writer, const Instruction *at) {
    int a = at->a;
    if (at->op == OP_FOR_PREPARE)
        emit(writer, "jumps = !rt_for_prepare(rt, &r%d, &r%d, &r%d); ", a, a + 1, a + 2);
    else
        emit(writer, "jumps = rt_for_loop(&r%d, &r%d, r%d); ", a, a + 1, a + 2);
    emit(writer, "r%d = r%d; ", a + 3, a);
    write_branch(writer, at);
}

static void write_vararg(Writer *writer, const Instruction *at) {
    if (at->leaves_open && !selects_vararg(writer, at + 1)) emit(writer, "rt_return(rt, varargs, vararg_count);\n");
    for (int nth = 0; nth < at->c; nth++)
        emit(writer, "r%d = rt_argument(varargs, vararg_count, %d);\n", at->a + nth, nth);
}

static void write_return(Writer *writer, const Instruction *at) {
    if (writes_without_budgets(writer))
        emit(writer, "*lent = credit - %d; ", at->cost);
    else
        write_closing(writer, at->cost);
    if (at->takes_open && at->b == 0) {
        emit(writer, "return rt->result_count ? rt->results[0] : rt_nil();\n");
    } else if (at->takes_open) {
        emit(writer, "return rt_prepend_results(rt, %s);\n", registers_phrase(writer, at->a, at->b));
    } else {
        for (int nth = 1; nth < at->b; nth++) emit(writer, "rt->results[%d] = r%d; ", nth, at->a + nth);
        // The caller of a scalarized form takes only the first result.
        if (!writer->scalar) emit(writer, "rt->result_count = %d; ", at->b);
        emit(writer, "return %s;\n", operand_phrase(writer, at->b ? at->a : writer->function->nil));
    }
}

static void write_closure(Writer *writer, const Instruction *at) {
    const Function *inner = program_function(writer->program, at->b);
    emit(writer, "r%d = rt_object(TAG_CLOSURE, rt_new_closure(rt, e%d, %d, %d, %s));\n", at->a, at->b, at->b,
         inner->upvalue_count, writer->mode);
    for (int nth = 0; nth < inner->upvalue_count; nth++) {
        const Upvalue *upvalue = &inner->upvalues[nth];
        emit(writer, "rt_as_closure(r%d)->upvalues[%d] = ", at->a, nth);
        emit(writer, upvalue->from_register ? "r%d;\n" : "self->upvalues[%d];\n", upvalue->index);
    }
}

static void write_instruction(Writer *writer, const Instruction *at) {
    const char *mode = writer->mode;
    switch ((Opcode)at->op) {
    case OP_MOVE: emit(writer, "r%d = %s;\n", at->a, B); break;
    case OP_GET_UPVALUE: write_upvalue(writer, at); break;
    case OP_SET_UPVALUE: emit(writer, "rt_set_box(rt, self->upvalues[%d], %s, %s);\n", at->b, C, mode); break;
    case OP_CAPTURE:
        emit(writer, "if (r%d.tag != TAG_BOX) r%d = rt_new_box(rt, %s, %s);\n", at->a, at->a, B, mode);
        break;
    case OP_LOAD_CAPTURED:
        emit(writer, "if (%d || %s.tag == TAG_BOX) r%d = rt_unbox(%s);\n", at->has_box, B, at->a, B);
        break;
    case OP_STORE_CAPTURED: emit(writer, "if (%s.tag == TAG_BOX) rt_set_box(rt, %s, %s, %s);\n", B, B, C, mode); break;
    case OP_GET: write_get(writer, at); break;
    case OP_SET: write_set(writer, at); break;
    case OP_NEW_TABLE: write_making(writer, at); break;
    case OP_SET_LIST: write_list(writer, at); break;
    case OP_LENGTH:
        if (is_rare(writer, at))
            emit(writer, "r%d = rt_length_slowly(rt, %s);\n", at->a, B);
        else
            emit(writer, "r%d = rt_length(rt, %s, %s);\n", at->a, B, mode);
        break;
    case OP_NOT: emit(writer, "r%d = rt_boolean(!rt_is_true(%s));\n", at->a, B); break;
    case OP_SUBTRACT_ZERO: emit(writer, "r%d = rt_subtract_zero(rt, %s, %s);\n", at->a, B, mode); break;
    case OP_CONCAT: write_concat(writer, at); break;
    case OP_JUMP: write_jump(writer, at); break;
    case OP_IF_TRUE:
    case OP_IF_EQUAL:
    case OP_IF_LESS:
    case OP_IF_LESS_EQUAL: write_test(writer, at); break;
    case OP_FOR_PREPARE:
    case OP_FOR_LOOP: write_for(writer, at); break;
    case OP_ITERATE: write_iteration(writer, at); break;
    case OP_UNCLOSED: emit(writer, "rt_check_unclosed(rt, r%d);\n", at->a); break;
    case OP_CALL:
        if (writer->calm) write_calm_check(writer, at);
        write_call(writer, at);
        break;
    case OP_VARARG: write_vararg(writer, at); break;
    case OP_RETURN: write_return(writer, at); break;
    case OP_CLOSURE: write_closure(writer, at); break;
    default: write_arithmetic(writer, at);
    }
}

// Once `math.floor` is known, nothing needs `math`.
static void overlook_known(void *context, int place, const Registers *live_after, Registers *reads) {
    Writer *writer = context;
    const Instruction *at = &writer->function->code[place];
    Fact fact = note_of(writer, at)->fact;
    writer->is_dead[place] = at->op == OP_GET && fact.kind == FACT_LIBRARY && !registers_have(live_after, at->a);
    if (writer->is_dead[place] || (at->op == OP_GET && fact.kind == FACT_CONSTANT && !at->is_sure))
        *reads = (Registers){0};
}

static void find_virtual_tables(Writer *writer) {
    const Function *function = writer->function;
    for (const Instruction *at = function->code; at < function->code + function->length; at++) {
        const Instruction *making = virtual_message(writer, at);
        if (making) writer->is_virtual[place_of(writer, making)] = true;
    }
}

static void write_locals(Writer *writer) {
    const Function *function = writer->function;
    int parameters = writer->scalar || writer->is_finisher ? 0 : function->parameters;
    emit(writer, "bool jumps; RtValue result");
    for (int reg = parameters; reg < function->registers; reg++) emit(writer, ", r%d = {0}", reg);
    for (int reg = 0; reg < parameters; reg++)
        if (parameter_tag(writer, function, reg) != TAG_NIL)
            emit(writer, ", r%d = {p%d, %d}", reg, reg, parameter_tag(writer, function, reg));
    for (int place = 0; place < function->length; place++) {
        const RtLayout *layout = writer->is_virtual[place] ? &function->layouts[function->code[place].c] : NULL;
        for (uint32_t node = 0; layout && node < layout->node_count; node++)
            if (layout->nodes[node].key) emit(writer, ", v%d_%u", place, node);
    }
    emit(writer, ";\n");
}

void write_signature(Writer *writer, const char *before, const char *after) {
    const Function *function = writer->function;
    emit(writer, "static %sRtValue %c%d(Runtime *restrict rt, RtClosure *self", before, writer->scalar ? 's' : 'f',
         function->index);
    if (writes_without_budgets(writer)) emit(writer, ", int64_t *lent");
    for (guint at = 0; writer->scalar && at < writer->scalar->fields->len; at++)
        emit(writer, ", RtValue field%u", g_array_index(writer->scalar->fields, uint32_t, at));
    for (int reg = 0; !writer->scalar && reg < function->parameters; reg++)
        emit(writer, parameter_tag(writer, function, reg) == TAG_NIL ? ", RtValue r%d" : ", uint64_t p%d", reg);
    emit(writer, "%s)%s\n", function->is_vararg ? ", const RtValue *varargs, int vararg_count" : "", after);
}

static void name_line(Writer *writer, int line) {
    if (!writer->names_lines || line == writer->line) return;
    g_autofree char *path = text_printable(writer->function->path);
    emit(writer, "\n// %s:%d\n", path, line);
    writer->line = line;
}

void write_place(Writer *writer, int place, char copy) {
    const Instruction *at = &writer->function->code[place];
    if (writer->is_target[place]) emit(writer, "%s:;\n", label_phrase(writer, copy, place));
    if (writer->is_target[place] || place == 0) forget_tags(writer);
    if (!note_of(writer, at)->is_reached || writer->is_dead[place]) return;
    name_line(writer, at->line);
    write_assumptions(writer, at);
    write_instruction(writer, at);
    write_assumed_result(writer, at);
}

static void write_first_turn(Writer *writer, int head, int end) {
    writer->peeling_until = end;
    for (int place = head; place <= end; place++) write_place(writer, place, 'k');
    writer->is_target[end + 1] = true;
    emit(writer, "goto %c%d;\n", writer->loop_ends[end + 1] ? 'k' : 'l', end + 1);
    writer->peeling_until = 0;
}

void begin_function(Writer *writer) {
    const Function *function = writer->function;
    writer->is_target = arena_keep(writer->arena, function_targets(function), g_free);
    writer->is_dead = arena_zeros(writer->arena, bool, function->length);
    writer->is_virtual = arena_zeros(writer->arena, bool, function->length);
    writer->loop_ends = find_peeled_loops(writer);
    g_free(function_liveness(writer->program, function, overlook_known, writer));
    find_virtual_tables(writer);

    writer->line = 0;
    name_line(writer, function->line);
    if (!writer->is_finisher) write_signature(writer, "", " {");
    write_locals(writer);
    if (writes_without_budgets(writer))
        emit(writer, "int64_t credit = *lent;\n");
    else
        write_opening(writer);
}

void write_instructions(Writer *writer) {
    const Function *function = writer->function;
    for (int place = 0; place < function->length; place++) {
        place = write_unrolled_loop(writer, place);
        if (writer->loop_ends[place]) write_first_turn(writer, place, writer->loop_ends[place]);
        write_place(writer, place, 'l');
    }
    emit(writer, "__builtin_unreachable();\n}\n");
}
