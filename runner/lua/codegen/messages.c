// t:ask and t:show, where the view or the event is written out in the call, as in t:ask(seat, legal, {points = 7}).
//
// Such a table is *virtual*: its fields stay in locals. A bot with a scalarized form is given those that it reads, and
// `random` needs none. The table is made only for any other seat.
#include "runner/lua/codegen/writer.h"

const Instruction *virtual_message(const Writer *writer, const Instruction *call) {
    const Note *note = note_of(writer, call);
    bool asks = sure_builtin(note) == BUILTIN_handle_ask && call->b == 4;
    bool shows = sure_builtin(note) == BUILTIN_handle_show && (call->b == 2 || call->b == 3);
    if (call->op != OP_CALL || (!asks && !shows) || is_rare(writer, call) || call->takes_open || call->leaves_open ||
        call->c > 1)
        return NULL;
    // The builtin would only check such views again.
    if (asks && writer->profile && writer->profile->unlendable_asks > writer->profile->asks / 2) return NULL;
    Fact table = note->arguments[asks ? 3 : 1];
    const Instruction *making = table.kind == FACT_NEW_TABLE ? &writer->function->code[table.index] : NULL;
    return making && (shows || layout_find(&writer->function->layouts[making->c], rt_text(TEXT_LEGAL)) >= 0) ? making
                                                                                                             : NULL;
}

static const RtLayout *layout_of(const Writer *writer, const Instruction *making) {
    return &writer->function->layouts[making->c];
}

static const char *table_phrase(const Writer *writer, const Instruction *making) {
    const RtLayout *layout = layout_of(writer, making);
    GString *fills = arena_string(writer->arena);
    for (uint32_t node = 0; node < layout->node_count; node++)
        if (layout->nodes[node].key)
            g_string_append_printf(fills, " rt_fill_node(rt, r%d, %u, v%d_%u, SIDE_GAME);", making->a, node,
                                   place_of(writer, making), node);
    return phrase(writer, "r%d = %s;%s", making->a, new_table_phrase(writer, making), fills->str);
}

// Each field's test has && before it.
static const char *lendable_phrase(const Writer *writer, const Instruction *making, bool inspects) {
    const RtLayout *layout = layout_of(writer, making);
    GString *tests = arena_string(writer->arena);
    for (uint32_t node = 0; node < layout->node_count; node++)
        if (layout->nodes[node].key)
            g_string_append_printf(tests, " && rt_quick_lendable(rt, v%d_%u, %d)", place_of(writer, making), node,
                                   inspects);
    return tests->str;
}

// Whether tuned code may assume that every seat is `random` or has a scalarized form, and is shown only numbers and
// constants.
static bool asks_simply(const Writer *writer) {
    guint choosers = 0;
    for (guint nth = 0; nth < writer->scalar_hooks->len; nth++)
        choosers += g_array_index(writer->scalar_hooks, ScalarHook, nth).hook == TEXT_CHOOSE;
    return writer->profile && !writer->profile->has_asked_slowly && !writer->profile->has_inspected_views &&
           choosers == writer->program->units->len - 1;
}

static bool is_brief(const Function *function) {
    for (const Instruction *at = function->code; at < function->code + function->length; at++)
        if (at->target >= 0 && at->target <= at - function->code) return false;
    return function_is_leaf(function) && !function->unit->uses_metatables;
}

static const char *scalar_call_phrase(const Writer *writer, const ScalarHook *scalar, const Instruction *making,
                                      int legal) {
    GString *fields = arena_string(writer->arena);
    for (guint at = 0; at < scalar->fields->len; at++) {
        uint32_t field = g_array_index(scalar->fields, uint32_t, at);
        int node = layout_find(layout_of(writer, making), rt_text(field));
        if (field == TEXT_LEGAL && legal >= 0)
            g_string_append_printf(fields, asks_simply(writer) ? ", r%d" : ", rt_lent_actions(rt, seat, r%d)", legal);
        else
            g_string_append_printf(fields, node < 0 ? ", rt_nil()" : ", v%d_%d", place_of(writer, making), node);
    }
    return phrase(writer,
                  is_brief(scalar->function)
                      ? "rt_enter_bot_briefly(rt, seat); result = s%d(rt, hook%s); rt->side = SIDE_GAME;"
                      : "RtPause pause = rt_enter_bot(rt, seat); result = s%d(rt, hook%s); rt_leave_bot(rt, pause);",
                  scalar->function->index, fields->str);
}

// An `if` and its `else` for each scalarized form of a hook. The actions are in a register, or -1.
static const char *scalar_branches_phrase(const Writer *writer, const Instruction *making, uint32_t hook, int legal) {
    GString *branches = arena_string(writer->arena);
    for (guint nth = 0; nth < writer->scalar_hooks->len; nth++) {
        const ScalarHook *scalar = &g_array_index(writer->scalar_hooks, ScalarHook, nth);
        if (scalar->hook != hook) continue;
        const char *call = scalar_call_phrase(writer, scalar, making, legal);
        if (legal >= 0)
            call = phrase(writer, "rt_take_step(rt); %s result = rt_legal_action(rt, rt_as_table(r%d), result);", call,
                          legal);
        g_string_append_printf(branches, "if (RT_LIKELY(seat && (hook = rt_direct_hook(seat, %u, %d)))) { %s }\nelse ",
                               hook, scalar->function->index, call);
    }
    return branches->str;
}

// Sets `view_hash`. The call itself is a part of that, at a place that no field has.
static const char *view_hash_phrase(const Writer *writer, const Instruction *call, const Instruction *making) {
    const RtLayout *layout = layout_of(writer, making);
    GString *parts = arena_string(writer->arena);
    for (uint32_t node = 0; node < layout->node_count; node++)
        if (layout->nodes[node].key)
            g_string_append_printf(parts, ", view_hash += rt_hash_part(rt, %u, v%d_%u)", node + 1,
                                   place_of(writer, making), node);
    return phrase(writer, "view_hash = rt_stir(~UINT64_C(%d), %d) + rt_hash_part(rt, 0, r%d)%s",
                  writer->function->index, place_of(writer, call), call->a + 3, parts->str);
}

// Any other seat has memoized its answer, or is lent the view, or is asked by the builtin.
static const char *slow_ask_phrase(const Writer *writer, const Instruction *call, const Instruction *making) {
    int legal = call->a + 3, view = making->a, legal_node = layout_find(layout_of(writer, making), rt_text(TEXT_LEGAL));
    return phrase(writer,
                  "if (seat && seat->memo && (%s, answer = rt_memo_find(seat, view_hash)) != NO_ANSWER) {\n"
                  "  rt_take_step(rt); result = rt_load(&rt_as_table(r%d)->array[rt_answer_place(rt, seat, answer)]);\n"
                  "} else {\n"
                  "  %s\n"
                  "  if (seat && seat->is_direct) {\n"
                  "    rt_take_step(rt); rt_fill_node(rt, r%d, %d, rt_lent_actions(rt, seat, r%d), SIDE_GAME);\n"
                  "    result = rt_legal_action(rt, rt_as_table(r%d), rt_lend_view(rt, seat, r%d));\n"
                  "  } else { result = rt_handle_ask(rt, %s); is_counted = true; }\n"
                  "  if (view_hash) rt_memoize(rt, seat, view_hash);\n"
                  "}",
                  view_hash_phrase(writer, call, making), legal, table_phrase(writer, making), view, legal_node, legal,
                  legal, view, registers_phrase(writer, call->a + 1, call->b));
}

// The builtin does its own counting.
static const char *count_phrase(const Writer *writer, const Instruction *making, int legal) {
    int node = layout_find(layout_of(writer, making), rt_text(TEXT_ASK));
    if (!writer->counts_choices) return "(void)is_counted;";
    return phrase(writer, "if (!is_counted) rt_count_choice(rt, rt_as_table(r%d), %s, result);", legal,
                  node < 0 ? "rt_nil()" : phrase(writer, "v%d_%d", place_of(writer, making), node));
}

static void write_ask(Writer *writer, const Instruction *call, const Instruction *making) {
    bool inspects = !asks_simply(writer);
    int legal = call->a + 3;
    emit(writer,
         "{\n"
         "  RtClosure *hook; uint64_t view_hash = 0; int answer; RtSeat *seat = rt_quick_seat(rt, r%d, r%d, %d);\n"
         "  bool is_counted = false;\n"
         "  if (RT_UNLIKELY(!(seat%s))) seat = NULL;\n"
         "  %sif (seat && seat->is_direct && seat->kind == SEAT_RANDOM) {\n"
         "    rt_take_step(rt); result = rt_any_action(seat, rt_as_table(r%d));\n"
         "  } else %s\n"
         "  %s\n"
         "}\n",
         call->a + 2, legal, inspects, lendable_phrase(writer, making, inspects),
         scalar_branches_phrase(writer, making, TEXT_CHOOSE, legal), legal,
         inspects ? slow_ask_phrase(writer, call, making) : "rt_be_surprised(rt);",
         count_phrase(writer, making, legal));
}

static void write_show(Writer *writer, const Instruction *call, const Instruction *making) {
    const char *only = operand_phrase(writer, call->b == 3 ? call->a + 3 : writer->function->nil),
               *table = table_phrase(writer, making);
    int event = making->a;
    emit(writer,
         "{\n"
         "  RtSeat *seat, *end;\n"
         "  if (RT_LIKELY(rt_quick_audience(rt, %s, &seat, &end)%s)) for (r%d = rt_nil(); seat < end; seat++) {\n"
         "    if (rt_ignores_events(seat)) continue;\n"
         "    RtClosure *hook;\n"
         "    %s{ if (r%d.tag == TAG_NIL) { %s } rt_show_seat(rt, seat, r%d, true); }\n"
         "  } else { %s rt_handle_show(rt, %s); }\n"
         "} result = rt_nil(); ",
         only, lendable_phrase(writer, making, true), event, scalar_branches_phrase(writer, making, TEXT_SEE, -1),
         event, table, event, table, registers_phrase(writer, call->a + 1, call->b));
}

void write_message_call(Writer *writer, const Instruction *call, const Instruction *making) {
    (sure_builtin(note_of(writer, call)) == BUILTIN_handle_ask ? write_ask : write_show)(writer, call, making);
}
