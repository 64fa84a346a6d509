// Reads and writes of tables. Each takes the narrowest operation that fits what is known, since the C compiler takes
// time over every path that it is given, even one that it then drops. What hardly runs is just a call.
#include "runner/lua/codegen/writer.h"

#define B operand_phrase(writer, at->b)
#define C operand_phrase(writer, at->c)

static const char *get_phrase(const Writer *writer, const Instruction *at) {
    const char *mode = writer->mode;
    RtTag key = operand_tag(writer, at, at->c), result = result_tag(writer, at);
    int node = is_text(writer->function, at->c) ? usual_node(writer, at) : NO_USUAL_NODE;
    bool is_table = operand_tag(writer, at, at->b) == TAG_TABLE, is_assumed = is_table && result != TAG_NIL;
    if (is_text(writer->function, at->c) && text_of(writer->function, at->c) == TEXT_PARAMS &&
        writer->function->unit->side == SIDE_GAME)
        return phrase(writer, "rt_get_params(rt, %s, %s)", B, mode);
    if (is_rare(writer, at)) return phrase(writer, "rt_get_slowly(rt, %s, %s)", B, C);
    if (is_table && is_text(writer->function, at->c) && class_node(writer, at) != NO_USUAL_NODE)
        return phrase(writer, "rt_assume_method(rt, %s, %s.bits, %d)", B, C, class_node(writer, at));
    if (node != NO_USUAL_NODE && is_assumed)
        return phrase(writer, "rt_assume_node(rt, %s, %s.bits, %d, %d)", B, C, node, result);
    if (node != NO_USUAL_NODE) return phrase(writer, "rt_get_node(rt, %s, %s.bits, %d, %s)", B, C, node, mode);
    if (key != TAG_TEXT && key != TAG_INTEGER) return phrase(writer, "rt_get(rt, %s, %s, %s)", B, C, mode);
    const char *kind = key == TAG_TEXT ? "field" : "index";
    if (is_assumed && is_at_once(writer, at))
        return phrase(writer, "rt_assume_%s(rt, %s, %s.bits, %d)", kind, B, C, result);
    if (is_table && is_plain(writer, at) && !is_at_once(writer, at))
        return key == TAG_TEXT ? phrase(writer, "rt_get_plain_field(rt, %s, %s.bits)", B, C)
                               : phrase(writer, "rt_get_plain_index(rt, %s, %s.bits, %d)", B, C, entry_tag(writer, at));
    if (key == TAG_TEXT && at->is_method && writer->function->unit->uses_metatables) kind = "method";
    return phrase(writer, "rt_get_%s(rt, %s, %s.bits, %s)", kind, B, C, mode);
}

void write_get(Writer *writer, const Instruction *at) {
    Fact fact = note_of(writer, at)->fact;
    int builtin = fact.kind == FACT_GUESS ? fact.builtin : sure_builtin(note_of(writer, at));
    RtTag receiver = builtin != NO_BUILTIN && rt_builtins[builtin].home == HOME_HANDLE ? TAG_HANDLE : TAG_TEXT;
    if (at->is_sure) emit(writer, "rt_expect(rt, %s, %d); ", B, receiver);
    emit(writer, "r%d = ", at->a);
    if (fact.kind == FACT_GUESS && builtin != NO_BUILTIN)
        emit(writer, "%s.tag == %d ? rt_value(TAG_BUILTIN, %d) : ", B, receiver, builtin);
    RtValue part = part_of_turn(writer, at);
    if (part.tag != TAG_NIL)
        emit(writer, "%s;\n", value_phrase(writer, part));
    else if (fact.kind == FACT_CONSTANT)
        emit(writer, "%s;\n", value_phrase(writer, fact.value));
    else if (writer->scalar && writer->function->parameters && at->b == 0)
        emit(writer, "field%u;\n", text_of(writer->function, at->c));
    else
        emit(writer, "%s;\n", get_phrase(writer, at));
}

static const char *set_phrase(const Writer *writer, const Instruction *at) {
    const char *mode = writer->mode;
    RtTag key = operand_tag(writer, at, at->b);
    bool is_named = is_text(writer->function, at->b);
    if (is_rare(writer, at)) return phrase(writer, "rt_set_slowly(rt, r%d, %s, %s)", at->a, B, C);
    if (is_named && usual_node(writer, at) != NO_USUAL_NODE)
        return phrase(writer, "rt_set_node(rt, r%d, %s.bits, %d, %s, %s)", at->a, B, usual_node(writer, at), C, mode);
    if (is_named || (key == TAG_TEXT && is_at_once(writer, at)))
        return phrase(writer, "rt_set_field(rt, r%d, %s.bits, %s, %s)", at->a, B, C, mode);
    if (is_at_once(writer, at) || (key != TAG_TEXT && key != TAG_INTEGER))
        return phrase(writer, "rt_%s(rt, r%d, %s, %s, %s)", is_at_once(writer, at) ? "overwrite" : "set", at->a, B, C,
                      mode);
    return phrase(writer, "rt_set_any_%s(rt, r%d, %s.bits, %s, %s)", key == TAG_TEXT ? "name" : "index", at->a, B, C,
                  mode);
}

void write_set(Writer *writer, const Instruction *at) {
    Fact table = note_of(writer, at)->fact;
    const Function *function = writer->function;
    int node = table.kind == FACT_NEW_TABLE
                   ? layout_find(&function->layouts[function->code[table.index].c], function->constants[at->b])
                   : -1;
    if (node >= 0 && writer->is_virtual[table.index])
        emit(writer, "v%d_%d = %s;\n", table.index, node, C);
    else if (node >= 0)
        emit(writer, "rt_fill_node(rt, r%d, %d, %s, %s);\n", at->a, node, C, writer->mode);
    else
        emit(writer, "%s;\n", set_phrase(writer, at));
}
