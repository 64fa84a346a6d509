#include "runner/lua/program/facts.h"
#include "runner/lua/program/lower.h"

#include <string.h>

static void free_text(gpointer text) {
    if (text) g_bytes_unref(text);
}

Program *program_new(void) {
#define RT_TEXT_SPELLING(name, text) text,
    static const char *const known[] = {RT_KNOWN_TEXTS(RT_TEXT_SPELLING)};
    Program *program = g_new(Program, 1);
    *program = (Program){arena_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new_with_free_func(free_text),
                         interner_new()};
    for (int text = 0; text < KNOWN_TEXTS; text++)
        interner_number(program->read_texts, known[text], strlen(known[text]));
    return program;
}

void program_free(Program *program) {
    interner_free(program->read_texts);
    g_ptr_array_unref(program->units);
    g_ptr_array_unref(program->functions);
    g_ptr_array_unref(program->texts);
    arena_free(program->arena);
    g_free(program);
}

// NULL if it cannot be lowered.
static Function *add_function(Program *program, Unit *unit, const Function *outer, const Prototype *prototype,
                              const char *path) {
    Function *function = arena_zeros(program->arena, Function, 1);
    *function = (Function){(int)program->functions->len,
                           unit,
                           outer,
                           prototype->chunk + (*prototype->chunk == '='),
                           path,
                           prototype->line,
                           prototype->parameters,
                           .is_vararg = prototype->is_vararg,
                           .upvalues = prototype->upvalues,
                           .upvalue_count = prototype->upvalue_count,
                           .locals = prototype->locals,
                           .local_count = prototype->local_count};
    g_ptr_array_add(program->functions, function);
    unit->function_count++;
    program->longest = MAX(program->longest, prototype->length);
    Function *duplicate = g_hash_table_lookup(unit->by_dump, prototype->identity);
    if (duplicate)
        duplicate->has_duplicate = function->has_duplicate = true;
    else
        g_hash_table_insert(unit->by_dump, prototype->identity, function);

    g_autofree int *children = g_new(int, prototype->child_count);
    for (int at = 0; at < prototype->child_count; at++) {
        const Function *child = add_function(program, unit, function, &prototype->children[at], path);
        if (!child) return NULL;
        children[at] = child->index;
    }
    return lower_function(program->arena, function, prototype, children) ? function : NULL;
}

const Unit *program_add_unit(Program *program, const void *script, RtSide side, const Chunk *chunks, int count) {
    Arena *arena = program->arena;
    Unit *unit = arena_copy(arena, Unit, script, side, (int)program->functions->len,
                            .by_dump = arena_table(arena, g_bytes_hash, g_bytes_equal),
                            .function_names = arena_table(arena, g_str_hash, g_str_equal));
    for (const Chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        const Prototype *prototype = dump_read(arena, chunk->dump, program->read_texts);
        if (!prototype || !add_function(program, unit, NULL, prototype, arena_text(arena, chunk->path))) return NULL;
    }
    place_boxes(program, unit);
    g_ptr_array_add(program->units, unit);
    return unit;
}

const Unit *program_find_unit(const Program *program, const void *script) {
    for (guint index = 0; index < program->units->len; index++)
        if (((const Unit *)program->units->pdata[index])->script == script) return program->units->pdata[index];
    return NULL;
}

void program_finish(Program *program, const GPtrArray *groups) {
    number_texts(program, program->read_texts, groups);
    for (guint index = 0; index < program->functions->len; index++)
        lay_out_tables(program->arena, program->functions->pdata[index]);
    for (guint index = 0; index < program->units->len; index++) {
        Unit *unit = program->units->pdata[index];
        unit->uses_metatables = unit_mentions(program, unit, "setmetatable");
        find_facts(program, unit);
        simplify_calls(program, unit);
    }
}

const Function *unit_find_function(const Unit *unit, GBytes *dump) {
    g_autoptr(GBytes) identity = dump_identity(dump);
    return identity ? g_hash_table_lookup(unit->by_dump, identity) : NULL;
}

const char *program_text(const Program *program, RtValue value) {
    if (value.tag != TAG_TEXT) return NULL;
    gsize length;
    const char *text = g_bytes_get_data(program->texts->pdata[value.bits], &length);
    return length == 0 ? "" : strlen(text) == length ? text : NULL;
}

bool unit_mentions(const Program *program, const Unit *unit, const char *text) {
    for (int index = unit->first_function; index < unit->first_function + unit->function_count; index++) {
        const Function *function = program_function(program, index);
        for (int operand = -function->constant_count; operand < 0; operand++)
            if (g_strcmp0(program_text(program, function->constants[operand]), text) == 0) return true;
    }
    return false;
}

// The locals that are in scope fill the registers from 0, in the order of their declarations.
const char *function_local_name(const Function *function, const Instruction *instruction, int reg) {
    for (const Local *local = function->locals; local < function->locals + function->local_count; local++)
        if (local->first <= instruction->lua_place && instruction->lua_place < local->end && reg-- == 0)
            return local->name;
    return NULL;
}
