// Each call has a frame, and its registers on the runtime's stack. A call from one of the machine's functions to
// another only adds a frame, so all that a script is doing can be read from the frames. A call through the library or
// a metamethod runs the machine anew, inside the first.
#include "runner/lua/runtime/machine.h"

#include "runner/lua/program/facts.h"
#include "runner/lua/runtime/lazy_random.h"

static int frame_slots(const Function *function) { return function->registers + FRAME_SLOTS; }

// The arguments come in two parts, since the open values follow those in registers.
static inline Frame *push_frame(Runtime *rt, RtClosure *closure, const RtValue *first, int first_count,
                                int open_count) {
    RtHost *host = host_of(rt);
    const Function *function = program_function(host->program, closure->function);
    int count = first_count + open_count, parameters = function->parameters;
    int varargs = function->is_vararg ? MAX(count - parameters, 0) : 0;
    RtValue *registers = machine_push_frame(rt, closure, varargs)->registers;
    for (int at = 0; at < parameters + varargs; at++)
        registers[at < parameters ? at : at - parameters - varargs] = at < first_count ? first[at]
                                                                      : at < count     ? rt->results[at - first_count]
                                                                                       : rt_nil();
    return host->frame;
}

static inline Frame *pop_frame(Runtime *rt) {
    RtHost *host = host_of(rt);
    const Frame *frame = host->frame--;
    RT_ASSERT(host->frame >= host->frames && rt->stack_left + frame_slots(frame->function) <= host->full_stack);
    rt->stack_left += frame_slots(frame->function);
    host->stack_top = frame->registers - frame->vararg_count;
    return host->frame;
}

// A tail call leaves no frame behind, so a function that calls itself so comes back to the same position.
static Frame *replace_frame(Runtime *rt, const Instruction *call, const RtValue *registers) {
    RtClosure *closure = rt_as_closure(registers[call->a]);
    const Instruction *end = call;
    while (end->op != OP_RETURN) end++;
    rt_spend(rt, end->cost);
    if (!call->takes_open) rt->result_count = 0;
    rt_prepend_results(rt, &registers[call->a + 1], call->b);
    pop_frame(rt);
    return push_frame(rt, closure, NULL, 0, rt->result_count);
}

// Hands a call's results to the instruction that made it.
static inline void take_results(Runtime *rt, const Instruction *call, RtValue *registers, RtValue first) {
    RtValue *into = registers + call->a + (call->op == OP_ITERATE ? 4 : 0);
    if (call->leaves_open) rt->results[0] = first;
    if (call->c > 0) into[0] = first;
    for (int nth = 1; nth < call->c; nth++) into[nth] = rt_later_result(rt, nth);
}

// A turn of a loop over `ipairs` with both its variables, which needs no call. The next two instructions only keep the
// key, and jump back unless it is nil.
static inline bool is_turn_of_ipairs(const Instruction *iterate, const RtValue *loop) {
    return rt_is_same(loop[0], rt_value(TAG_BUILTIN, BUILTIN_hidden_next_index)) && loop[2].tag == TAG_INTEGER &&
           iterate->c == 2 && iterate[1].op == OP_MOVE && iterate[2].op == OP_IF_EQUAL;
}

// It does the work of all three. False if the loop is over.
RT_INLINE bool turn_ipairs(Runtime *rt, RtValue *loop, RtMode mode) {
    uint64_t index = ++loop[2].bits;
    loop[4] = rt_value(TAG_INTEGER, index);
    loop[5] = rt_get_index(rt, loop[1], index, mode);
    return loop[5].tag != TAG_NIL;
}

// Rules often call math.min or math.max on two integers, which is much less work than the call.
static inline bool is_quick_extreme(const Instruction *at, const RtValue *call) {
    return call->tag == TAG_BUILTIN && (call->bits == BUILTIN_math_min || call->bits == BUILTIN_math_max) &&
           at->b == 2 && !at->takes_open && rt_both(TAG_INTEGER, call[1], call[2]);
}

static inline RtValue quick_extreme(const RtValue *call) {
    int64_t one = rt_as_integer(call[1]), other = rt_as_integer(call[2]);
    return rt_integer(call->bits == BUILTIN_math_min ? MIN(one, other) : MAX(one, other));
}

// Whether two values are equal only if they are the very same.
static inline bool are_plainly_equated(RtValue a, RtValue b) {
    return b.tag <= TAG_TRUE || b.tag == TAG_TEXT || rt_both(TAG_INTEGER, a, b);
}

// TAG_FAILED if the text must be built after all. The format is NULL where the parts are joined.
static inline RtValue skip_parts(Runtime *rt, const RtValue *parts, int count, const RtFormat *format) {
    uint64_t length = format ? format->length : 0;
    for (int nth = 0; nth < count; nth++) {
        if (!rt_meets(rt, parts[nth], format ? rt_need(*format, nth + 1) : NEED_JOINABLE))
            return rt_value(TAG_FAILED, 0);
        length += rt_length_bound(rt, parts[nth]);
    }
    return rt_unbuilt(rt, length);
}

static RtValue skip_call(Runtime *rt, const Note *note, const RtValue *arguments, int count) {
    return sure_builtin(note) == BUILTIN_string_format  ? skip_parts(rt, arguments + 1, count - 1, &note->format)
           : sure_builtin(note) == BUILTIN_table_concat ? rt_skip_table_concat(rt, arguments, count)
                                                        : rt_skip_tostring(rt, arguments[0]);
}

static RtValue concat(Runtime *rt, const Instruction *instruction, const RtValue *parts) {
    RtValue unbuilt = instruction->is_unread ? skip_parts(rt, parts, instruction->b, NULL) : rt_value(TAG_FAILED, 0);
    return unbuilt.tag == TAG_FAILED ? rt_recall(rt, RECALLED_CONCAT, rt_concat, parts, instruction->b) : unbuilt;
}

static inline RtValue sure_method(Runtime *rt, const Frame *frame, RtValue object) {
    RtValue method = frame->function->notes[frame->at - frame->function->code].fact.value;
    rt_expect(rt, object, rt_builtins[method.bits].home == HOME_HANDLE ? TAG_HANDLE : TAG_TEXT);
    return method;
}

static inline bool pauses(Runtime *rt, const Frame *outside, RtValue function) {
    const RtHost *host = host_of(rt);
    return host->overseer && host->overseer->pauses && outside == host->frames && function.tag == TAG_BUILTIN &&
           rt->side == SIDE_GAME && host->overseer->pauses(host->overseer, (int)function.bits);
}

static RtValue call_outside(Runtime *rt, const Frame *frame, const Instruction *call) {
    RtValue function = frame->registers[call->a], *arguments = &frame->registers[call->a + 1];
    if (call->is_unread) {
        RtValue unbuilt = skip_call(rt, &frame->function->notes[call - frame->function->code], arguments, call->b);
        if (unbuilt.tag != TAG_FAILED) return unbuilt;
    }
    if (call->takes_open) return rt_call_with_open(rt, function, arguments, call->b);
    if (function.tag != TAG_BUILTIN || function.bits >= BUILTIN_COUNT)
        return rt_invoke(rt, function, arguments, call->b);
    if (rt_needs_place(function.bits))
        return rt_call_at(rt, (int)function.bits, frame->function->index, call->line, arguments, call->b);
    RtBuiltin *builtin = rt_builtins[function.bits].run;
    return rt_is_recalled(function.bits) ? rt_recall(rt, (int)function.bits, builtin, arguments, call->b)
                                         : builtin(rt, arguments, call->b);
}

static void make_closure(Runtime *rt, const Frame *frame, const Instruction *instruction) {
    const Function *function = program_function(host_of(rt)->program, instruction->b);
    RtClosure *closure =
        rt_new_closure(rt, entry_of(rt, function->index), function->index, (uint32_t)function->upvalue_count, rt->side);
    frame->registers[instruction->a] = rt_object(TAG_CLOSURE, closure);
    for (int at = 0; at < function->upvalue_count; at++) {
        const Upvalue *upvalue = &function->upvalues[at];
        closure->upvalues[at] = (upvalue->from_register ? frame->registers : frame->closure->upvalues)[upvalue->index];
    }
}

static RtValue make_table(Runtime *rt, const Frame *frame, const Instruction *instruction, Profile *profile) {
    TableBlank blank = profile_blank(profile, frame->function, instruction);
    RtValue table = rt_construct(rt, blank.capacity, blank.layout, rt->side);
    if (profile) profile_note_table(profile, frame->function, instruction, rt_as_table(table));
    return table;
}

static void set_list(Runtime *rt, const Instruction *instruction, RtValue *registers) {
    RtTable *table = rt_as_table(registers[instruction->a]);
    rt_set_list(rt, table, (uint32_t)instruction->c, registers + instruction->a + 1, instruction->b);
    if (instruction->takes_open)
        rt_set_list(rt, table, (uint32_t)(instruction->c + instruction->b), rt->results, rt->result_count);
}

// Where the frame's finisher may begin, by place; NULL if it has none.
static inline const bool *finisher_begins(const RtFinisher *finishers, const Frame *frame) {
    return finishers ? finishers[frame->function->index].begins : NULL;
}

// Runs from the newest frame's instruction, until the frame above `outside` returns.
RT_INLINE RtValue run_noting(Runtime *rt, const Frame *outside, Profile *profile, Overseer *watcher,
                             const RtFinisher *finishers) {
    Frame *frame = host_of(rt)->frame;
    const RtMode mode = rt_mode(rt);
    const Instruction *at = frame->at;
    RtValue *registers = frame->registers;
    const RtValue *constants = frame->function->constants;
    const Instruction *code = frame->function->code;
    const bool *begins = finisher_begins(finishers, frame);
#define A (registers[at->a])
#define B ((is_constant(at->b) ? constants : registers)[at->b])
#define C ((is_constant(at->c) ? constants : registers)[at->c])
    for (;;) {
        bool jumps;
        RtValue first; // of the results that the frame returns
        RT_ASSERT(frame == host_of(rt)->frame && frame > outside && mode == rt_mode(rt));
        RT_ASSERT(host_of(rt)->stack_top == registers + frame->function->registers && rt->top <= rt->end);
        RT_ASSERT(at < frame->function->code + frame->function->length &&
                  frame->function->notes[at - frame->function->code].is_reached);
        frame->at = at;
        if (profile && !profile_goes_on(profile)) rt_give_up(rt, "the rehearsal is over");
        if (profile) profile_note(profile, frame->function, at, registers);
        if (watcher && may_look_into_table(at) &&
            watcher->watches(watcher, frame, outside == host_of(rt)->frames && rt->side == SIDE_GAME))
            return rt_value(TAG_PAUSED, 0);
        if (begins && begins[at - code]) {
            first = finishers[frame->function->index].run(rt, frame->closure, registers, frame->vararg_count,
                                                          (int)(at - code));
            goto returned;
        }
        switch ((Opcode)at->op) {
        case OP_MOVE: A = rt_value((RtTag)B.tag, B.bits); break;
        case OP_GET_UPVALUE:
            A = frame->closure->upvalues[at->b].tag == TAG_BOX ? rt_unbox(frame->closure->upvalues[at->b])
                                                               : frame->closure->upvalues[at->b];
            break;
        case OP_SET_UPVALUE: rt_set_box(rt, frame->closure->upvalues[at->b], C, mode); break;
        case OP_CAPTURE: A = A.tag == TAG_BOX ? A : rt_new_box(rt, B, mode); break;
        case OP_LOAD_CAPTURED: A = B.tag == TAG_BOX ? rt_unbox(B) : A; break;
        case OP_STORE_CAPTURED:
            if (B.tag == TAG_BOX) rt_set_box(rt, B, C, mode);
            break;
        case OP_GET:
            A = at->is_sure ? sure_method(rt, frame, B)
                            : rt_get(rt, B.tag == TAG_HANDLE ? host_of(rt)->methods : B, C, mode);
            break;
        case OP_SET: rt_set(rt, A, B, rt_value((RtTag)C.tag, C.bits), mode); break;
        case OP_NEW_TABLE: A = make_table(rt, frame, at, profile); break;
        case OP_SET_LIST: set_list(rt, at, registers); break;
        case OP_ADD: A = rt_compute(rt, TEXT_ADD, B, C, mode); break;
        case OP_SUBTRACT: A = rt_compute(rt, TEXT_SUB, B, C, mode); break;
        case OP_MULTIPLY: A = rt_compute(rt, TEXT_MUL, B, C, mode); break;
        case OP_MODULO: A = rt_compute(rt, TEXT_MOD, B, C, mode); break;
        case OP_FLOOR_DIVIDE: A = rt_compute(rt, TEXT_IDIV, B, C, mode); break;
        case OP_AND: A = rt_compute(rt, TEXT_BAND, B, C, mode); break;
        case OP_OR: A = rt_compute(rt, TEXT_BOR, B, C, mode); break;
        case OP_SHIFT_LEFT: A = rt_compute(rt, TEXT_SHL, B, C, mode); break;
        case OP_SHIFT_RIGHT: A = rt_compute(rt, TEXT_SHR, B, C, mode); break;
        default: A = rt_compute(rt, operation_of(at->op), B, at->op < OP_NEGATE ? C : B, mode); break;
        case OP_LENGTH: A = rt_length(rt, B, mode); break;
        case OP_NOT: A = rt_boolean(!rt_is_true(B)); break;
        case OP_SUBTRACT_ZERO: A = rt_subtract_zero(rt, B, mode); break;
        case OP_CONCAT: A = concat(rt, at, &A); break;
        case OP_JUMP: jumps = true; goto branch;
        case OP_IF_TRUE: jumps = rt_is_true(B) == at->expected; goto branch;
        case OP_IF_EQUAL:
            jumps = (are_plainly_equated(B, C) ? rt_is_same(B, C) : rt_equal_slowly(rt, B, C)) == at->expected;
            goto branch;
        case OP_IF_LESS: jumps = rt_compare(rt, TEXT_LT, B, C, mode) == at->expected; goto branch;
        case OP_IF_LESS_EQUAL: jumps = rt_compare(rt, TEXT_LE, B, C, mode) == at->expected; goto branch;
        case OP_FOR_PREPARE:
            jumps = !rt_for_prepare(rt, &A, &A + 1, &A + 2);
            (&A)[3] = rt_value((RtTag)A.tag, A.bits);
            goto branch;
        case OP_FOR_LOOP:
            jumps = rt_for_loop(&A, &A + 1, (&A)[2]);
            (&A)[3] = rt_value((RtTag)A.tag, A.bits);
            goto branch;
        case OP_ITERATE:
            if (!profile && is_turn_of_ipairs(at, &A)) {
                jumps = turn_ipairs(rt, &A, mode);
                at += 2;
                goto branch;
            }
            take_results(rt, at, registers, rt_call(rt, A, &A + 1, 2));
            break;
        case OP_UNCLOSED: rt_check_unclosed(rt, A); break;
        case OP_VARARG:
            take_results(rt, at, registers, rt_return(rt, registers - frame->vararg_count, frame->vararg_count));
            break;
        case OP_CLOSURE: make_closure(rt, frame, at); break;
        case OP_CALL:
            if (A.tag != TAG_CLOSURE || rt_as_closure(A)->entry != machine_enter) {
                if (pauses(rt, outside, A)) return rt_value(TAG_PAUSED, 0);
                take_results(rt, at, registers,
                             is_quick_extreme(at, &A) ? rt_one(rt, quick_extreme(&A)) : call_outside(rt, frame, at));
                break;
            }
            // Compiled code does return through the caller, so a rehearsal must see that.
            frame = at->is_tail && !profile
                        ? replace_frame(rt, at, registers)
                        : push_frame(rt, rt_as_closure(A), &A + 1, at->b, at->takes_open ? rt->result_count : 0);
            at = frame->at;
            registers = frame->registers;
            constants = frame->function->constants;
            code = frame->function->code;
            begins = finisher_begins(finishers, frame);
            continue;
        case OP_RETURN:
            rt_spend(rt, at->cost);
            first = at->takes_open ? rt_prepend_results(rt, &A, at->b)
                    : at->b == 1   ? rt_one(rt, A)
                                   : rt_return(rt, &A, at->b);
        returned:
            frame = pop_frame(rt);
            if (frame == outside) return first;
            at = frame->at;
            registers = frame->registers;
            constants = frame->function->constants;
            code = frame->function->code;
            begins = finisher_begins(finishers, frame);
            take_results(rt, at, registers, first);
            break;
        }
        at++;
        continue;
    branch:
        if (jumps && profile) profile_note_jump(profile, frame->function, at);
        if (jumps && at->cost) rt_spend(rt, at->cost);
        at = jumps ? code + at->target : at + 1;
    }
#undef A
#undef B
#undef C
}

static G_GNUC_NO_INLINE RtValue run_watched(Runtime *rt, const Frame *outside) {
    return run_noting(rt, outside, NULL, host_of(rt)->overseer, NULL);
}

static G_GNUC_NO_INLINE RtValue run_with_finishers(Runtime *rt, const Frame *outside) {
    return run_noting(rt, outside, NULL, NULL, host_of(rt)->finishers);
}

static RtValue run(Runtime *rt, const Frame *outside) {
    const Overseer *overseer = host_of(rt)->overseer;
    if (overseer && overseer->watches) return run_watched(rt, outside);
    return host_of(rt)->finishers ? run_with_finishers(rt, outside) : run_noting(rt, outside, NULL, NULL, NULL);
}

static G_GNUC_NO_INLINE RtValue rehearse(Runtime *rt, const Frame *outside) {
    return run_noting(rt, outside, host_of(rt)->profile, NULL, NULL);
}

RtValue machine_enter(Runtime *rt, RtClosure *self, const RtValue *arguments, int count) {
    const Frame *outside = push_frame(rt, self, arguments, count, 0) - 1;
    return RT_UNLIKELY(host_of(rt)->profile) ? rehearse(rt, outside) : run(rt, outside);
}

Frame *machine_push_frame(Runtime *rt, RtClosure *closure, int vararg_count) {
    RT_ASSERT(closure->function != NATIVE_FUNCTION && !(closure->access.flags & FLAG_MOVED));
    const Function *function = program_function(host_of(rt)->program, closure->function);
    rt_descend(rt, frame_slots(function));
    RtValue *registers = rt_push(rt, vararg_count + function->registers) + vararg_count;
    *++host_of(rt)->frame = (Frame){function, function->code, closure, registers, vararg_count};
    return host_of(rt)->frame;
}

RtValue machine_resume(Runtime *rt) { return run(rt, host_of(rt)->frames); }
