// A call goes straight to its function where that is known, or guessed and then checked. The common builtins are
// inline.
#include "runner/lua/codegen/writer.h"

// In the text, $1 is the first argument and $m the mode.
typedef struct {
    int builtin, count;
    const char *text;
} Shortcut;

static const Shortcut shortcuts[] = {
    {BUILTIN_globals_type, 1, "rt_quick_type(rt, $1)"},
    {BUILTIN_math_abs, 1, "rt_quick_abs(rt, $1)"},
    {BUILTIN_math_floor, 1, "rt_quick_floor(rt, $1)"},
    {BUILTIN_math_max, 2, "rt_quick_max(rt, $1, $2, $m)"},
    {BUILTIN_math_max, 3, "rt_quick_max(rt, rt_quick_max(rt, $1, $2, $m), $3, $m)"},
    {BUILTIN_math_min, 2, "rt_quick_min(rt, $1, $2, $m)"},
    {BUILTIN_math_min, 3, "rt_quick_min(rt, rt_quick_min(rt, $1, $2, $m), $3, $m)"},
    {BUILTIN_math_random, 0, "rt_quick_random_float(rt)"},
    {BUILTIN_math_random, 1, "rt_quick_random(rt, $1)"},
    {BUILTIN_table_insert, 2, "rt_quick_append(rt, $1, $2, $m)"},
    {BUILTIN_table_remove, 1, "rt_quick_pop(rt, $1, $m)"},
    {BUILTIN_table_remove, 2, "rt_quick_remove(rt, $1, $2, $m)"},
    {BUILTIN_handle_take, 2, "rt_quick_take(rt, $2)"},
    {BUILTIN_handle_roll, 2, "rt_quick_roll(rt, $2)"},
    {BUILTIN_handle_chance, 3, "rt_quick_odds(rt, $2, $3)"},
    {BUILTIN_handle_dice, 3, "rt_quick_dice(rt, $2, $3)"},
    {BUILTIN_handle_add, 3, "rt_quick_add(rt, metric_named($2), $2, $3)"},
    {BUILTIN_handle_say, 2, "rt_nil()"},
    {BUILTIN_handle_say, 3, "rt_nil()"},
};

// Whether it can run no function of a script, unless by a metamethod.
static bool call_is_leaf(const Note *call) {
    int builtin = sure_builtin(call);
    RtHome home = builtin == NO_BUILTIN ? HOME_GLOBALS : rt_builtins[builtin].home;
    return home == HOME_MATH || home == HOME_HIDDEN ||
           (home == HOME_HANDLE && rt_builtins[builtin].role != ROLE_MESSAGES) ||
           (home == HOME_TABLE && builtin != BUILTIN_table_sort) ||
           (home == HOME_STRING && builtin != BUILTIN_string_gsub) || builtin == BUILTIN_globals_ipairs ||
           builtin == BUILTIN_globals_type;
}

bool function_is_leaf(const Function *function) {
    for (int place = 0; place < function->length; place++) {
        int op = function->code[place].op;
        if ((op == OP_CALL || op == OP_ITERATE) && !call_is_leaf(&function->notes[place])) return false;
    }
    return true;
}

bool selects_vararg(const Writer *writer, const Instruction *call) {
    return call->op == OP_CALL && sure_builtin(note_of(writer, call)) == BUILTIN_globals_select && call->takes_open &&
           call[-1].op == OP_VARARG && call->b == 1 && call->c == 1;
}

static const Shortcut *find_shortcut(const Writer *writer, const Instruction *call, int builtin, int count) {
    if (builtin == NO_BUILTIN ||
        (is_rare(writer, call) && builtin != BUILTIN_handle_say && builtin != BUILTIN_handle_add))
        return NULL;
    for (const Shortcut *found = shortcuts; found < shortcuts + G_N_ELEMENTS(shortcuts); found++)
        if (found->builtin == builtin && found->count == count) return found;
    return NULL;
}

static void write_shortcut(Writer *writer, const Instruction *call, const Shortcut *found) {
    emit(writer, "result = ");
    for (const char *at = found->text; *at; at++)
        if (*at != '$')
            g_string_append_c(writer->out, *at);
        else if (*++at == 'm')
            emit(writer, "%s", writer->mode);
        else
            emit(writer, "r%d", call->a + *at - '0');
    emit(writer, "; ");
    if (call->leaves_open || call->c > 1) emit(writer, "rt->result_count = %d; ", rt_builtins[found->builtin].results);
}

// `before` has the arguments that come between the runtime and the script's own.
static const char *call_phrase(const Writer *writer, const Instruction *call, const char *function,
                               const char *before) {
    return phrase(writer, "%s(rt, %s%s)", function, before, registers_phrase(writer, call->a + 1, call->b));
}

static const char *unread_phrase(const Writer *writer, const Instruction *call, int builtin) {
    if (builtin == BUILTIN_globals_tostring) return phrase(writer, "rt_skip_tostring(rt, r%d)", call->a + 1);
    if (builtin == BUILTIN_table_concat) return call_phrase(writer, call, "rt_skip_table_concat", "");
    return unbuilt_phrase(writer, call, call->a + 2, call->b - 1, &note_of(writer, call)->format,
                          call_phrase(writer, call, "rt_string_format", ""));
}

const char *recall_phrase(const Writer *writer, const Instruction *at, int operation, const char *symbol, int first,
                          bool wants_all) {
    const char *arguments = registers_phrase(writer, first, at->b);
    return is_usual(writer, at)
               ? phrase(writer, "rt_quick_recall(rt, %d, %s, %s, %d)", operation, symbol, arguments, wants_all)
               : phrase(writer, "rt_recall(rt, %d, %s, %s)", operation, symbol, arguments);
}

// Such a loop starts with the call, a check of its fourth result, and a jump to its OP_ITERATE. This gives that, if the
// call is one of `pairs` and the loop has at most two variables; else NULL.
static const Instruction *pairs_loop_of(const Writer *writer, const Instruction *call) {
    if (call->op != OP_CALL || sure_builtin(note_of(writer, call)) != BUILTIN_globals_pairs || call->c != 4 ||
        (call->takes_open && call->b > 0) || call[1].op != OP_UNCLOSED || call[2].op != OP_JUMP)
        return NULL;
    const Instruction *iterate = writer->function->code + call[2].target;
    return iterate->op == OP_ITERATE && iterate->a == call->a && iterate->c <= 2 && !is_rare(writer, iterate) ? iterate
                                                                                                              : NULL;
}

static bool iterates_pairs(const Writer *writer, const Instruction *iterate) {
    for (const Instruction *call = writer->function->code; call < iterate; call++)
        if (pairs_loop_of(writer, call) == iterate) return true;
    return false;
}

static const char *builtin_phrase(const Writer *writer, const Instruction *call, int builtin) {
    const char *symbol = pairs_loop_of(writer, call) ? "rt_open_pairs" : rt_builtins[builtin].symbol;
    if (selects_vararg(writer, call))
        return phrase(writer, "rt_quick_select(rt, r%d, varargs, vararg_count)", call->a + 1);
    if (call->is_unread) return unread_phrase(writer, call, builtin);
    if (call->takes_open && call->b == 0 &&
        (builtin == BUILTIN_math_max || builtin == BUILTIN_math_min || builtin == BUILTIN_globals_pairs ||
         builtin == BUILTIN_globals_ipairs))
        return phrase(writer, "%s(rt, rt->results, rt->result_count)", symbol);
    if (call->takes_open)
        return call_phrase(writer, call, "rt_call_with_open", phrase(writer, "rt_value(TAG_BUILTIN, %d), ", builtin));
    if (rt_is_recalled((uint64_t)builtin))
        return recall_phrase(writer, call, builtin, symbol, call->a + 1, call->leaves_open || call->c > 1);
    if (!rt_needs_place((uint64_t)builtin)) return call_phrase(writer, call, symbol, "");
    return call_phrase(writer, call, "rt_call_at",
                       phrase(writer, "%d, %d, %d, ", builtin, writer->function->index, call->line));
}

static void write_builtin(Writer *writer, const Instruction *call, int builtin) {
    const Instruction *making = virtual_message(writer, call);
    const Shortcut *shortcut = call->takes_open ? NULL : find_shortcut(writer, call, builtin, call->b);
    if (builtin == BUILTIN_globals_assert && call->b > 0 && call->c == 0 && !call->takes_open && !call->leaves_open)
        emit(writer, "if (RT_UNLIKELY(!rt_is_true(r%d))) ", call->a + 1);
    if (making)
        write_message_call(writer, call, making);
    else if (shortcut)
        write_shortcut(writer, call, shortcut);
    else
        emit(writer, "result = %s; ", builtin_phrase(writer, call, builtin));
}

static void write_direct_call(Writer *writer, const Instruction *call, int index, int count) {
    const Function *function = program_function(writer->program, index);
    emit(writer, "result = f%d(rt, rt_as_closure(r%d)%s", index, call->a,
         uses_callers_budgets(writer, function) ? ", &credit" : "");
    for (int nth = 0; nth < function->parameters; nth++)
        write_argument(writer, function, nth,
                       operand_phrase(writer, nth < count ? call->a + 1 + nth : writer->function->nil));
    int varargs = MAX(count - function->parameters, 0);
    if (function->is_vararg)
        emit(writer, ", %s", registers_phrase(writer, call->a + 1 + function->parameters, varargs));
    emit(writer, "); ");
}

static void write_results(Writer *writer, const Instruction *call, int first) {
    if (call->leaves_open) emit(writer, "rt->results[0] = result; ");
    if (call->c > 0) emit(writer, "r%d = result; ", first);
    for (int nth = 1; nth < call->c; nth++) emit(writer, "r%d = rt_later_result(rt, %d); ", first + nth, nth);
    emit(writer, "\n");
}

static void write_unknown_call(Writer *writer, const Instruction *call, Fact fact) {
    Callees callees = call->takes_open ? (Callees){0} : callees_of(writer, writer->function, place_of(writer, call));
    if (fact.kind == FACT_GUESS && !call->takes_open && fact.builtin != NO_BUILTIN && call->b > 0 &&
        !callees.are_assumed) {
        emit(writer, "if (r%d.tag == TAG_BUILTIN && r%d.bits == %d && r%d.tag == %d) { ", call->a, call->a,
             fact.builtin, call->a + 1, rt_builtins[fact.builtin].home == HOME_HANDLE ? TAG_HANDLE : TAG_TEXT);
        write_builtin(writer, call, fact.builtin);
        emit(writer, "} else ");
    }
    for (int nth = 0; nth < callees.count; nth++) {
        emit(writer, "if (RT_LIKELY(rt_runs(r%d, %d))) ", call->a, callees.functions[nth]->index);
        write_direct_call(writer, call, callees.functions[nth]->index, call->b);
        emit(writer, "else ");
    }
    const char *caller = call->takes_open ? "rt_call_with_open" : "rt_invoke";
    if (callees.are_assumed)
        emit(writer, "rt_be_surprised(rt); ");
    else
        emit(writer, "result = %s; ", call_phrase(writer, call, caller, phrase(writer, "r%d, ", call->a)));
}

static void write_known_call(Writer *writer, const Instruction *call, int index) {
    if (is_rare(writer, call))
        emit(writer, "result = %s; ",
             call_phrase(writer, call, phrase(writer, "e%d", index), phrase(writer, "rt_as_closure(r%d), ", call->a)));
    else
        write_direct_call(writer, call, index, call->b);
}

// In f(g(x)), the open values are mostly just one. This writes an `if` for that case, and its `else`.
static void write_closed_call(Writer *writer, const Instruction *call) {
    const Shortcut *shortcut = find_shortcut(writer, call, sure_builtin(note_of(writer, call)), call->b + 1);
    const Function *callee = direct_callee(writer->program, writer->function, place_of(writer, call));
    if (!shortcut && !callee) return;
    emit(writer, "if (RT_LIKELY(rt->result_count == 1)%s) { r%d = rt->results[0]; ",
         shortcut ? "" : phrase(writer, " && rt_runs(r%d, %d)", call->a, callee->index), call->a + 1 + call->b);
    if (shortcut)
        write_shortcut(writer, call, shortcut);
    else
        write_direct_call(writer, call, callee->index, call->b + 1);
    emit(writer, "} else ");
}

void write_call(Writer *writer, const Instruction *call) {
    const Note *note = note_of(writer, call);
    int a = call->a;
    if (sure_builtin(note) == BUILTIN_globals_ipairs && call->b > 0 && call->c == 4) {
        emit(writer, "r%d = rt_value(TAG_BUILTIN, %d); r%d = rt_integer(0); r%d = rt_nil();\n", a,
             BUILTIN_hidden_next_index, a + 2, a + 3);
        return;
    }
    if (call->takes_open && call[-1].op == OP_CALL && !is_rare(writer, call)) write_closed_call(writer, call);
    if (sure_builtin(note) != NO_BUILTIN)
        write_builtin(writer, call, sure_builtin(note));
    else if (note->fact.kind == FACT_FUNCTION && !call->takes_open)
        write_known_call(writer, call, note->fact.index);
    else
        write_unknown_call(writer, call, note->fact);
    write_results(writer, call, a);
}

// Whether a loop over `ipairs` goes on, with the next entry in `result`.
static const char *list_turn_phrase(const Writer *writer, const Instruction *iterate) {
    int list = iterate->a + 1, done = iterate->a + 2;
    if (is_plain(writer, iterate))
        return phrase(writer, "rt_next_in_list(rt, r%d, r%d.bits, %d, &result)", list, done,
                      result_tag(writer, iterate));
    if (is_rare(writer, iterate))
        return phrase(writer, "(result = rt_get_slowly(rt, r%d, rt_value(TAG_INTEGER, r%d.bits + 1))).tag", list, done);
    return phrase(writer, "(result = rt_get_index(rt, r%d, r%d.bits + 1, %s)).tag", list, done, writer->mode);
}

// The two instructions after it keep the key and jump back unless it is nil. For `ipairs` they are done here as well,
// which spares the C compiler from finding that out.
void write_iteration(Writer *writer, const Instruction *iterate) {
    int a = iterate->a;
    const Instruction *test = iterate + 2;
    if (iterates_pairs(writer, iterate)) {
        emit(writer, "r%d = rt_next_in_pairs(rt, &r%d, r%d, r%d, &result); ", a + 4, a, a + 1, a + 2);
        emit(writer, iterate->c == 2 ? "r%d = result;\n" : "\n", a + 5);
        return;
    }
    if (sure_builtin(note_of(writer, iterate)) != BUILTIN_hidden_next_index || iterate[1].op != OP_MOVE ||
        test->op != OP_IF_EQUAL) {
        emit(writer, "result = rt_invoke(rt, r%d, (RtValue[]){r%d, r%d}, 2); ", a, a + 1, a + 2);
        write_results(writer, iterate, a + 4);
        return;
    }
    emit(writer, "if (RT_UNLIKELY(r%d.tag != TAG_INTEGER)) rt_fault(rt); jumps = %s; ", a + 2,
         list_turn_phrase(writer, iterate));
    emit(writer, "r%d = r%d = rt_value(TAG_INTEGER, r%d.bits + 1); ", a + 4, a + 2, a + 2);
    for (int nth = 1; nth < iterate->c; nth++)
        emit(writer, "r%d = %s; ", a + 4 + nth, nth == 1 ? "result" : "rt_nil()");
    write_branch(writer, test);
    emit(writer, "r%d = rt_nil();\n", a + 4);
    for (int place = place_of(writer, iterate) + 1; place <= place_of(writer, test); place++)
        writer->is_dead[place] |=
            !writer->is_target[place_of(writer, test) - 1] && !writer->is_target[place_of(writer, test)];
}
