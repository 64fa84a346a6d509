// The source has, in this order: the runtime's inline operations; the nodes that tables are made with; the functions,
// each with an entry for calls that are not known; and the RtCompiled. A file's own top level runs at most once a game,
// and is often long, so it is left to the machine.
//
// Without a profile the code is *general*, and can play any trial. With one it is *tuned*: it assumes what the profile
// has always seen, which rids it of most tests of tags, and gives up where that does not hold.
#include "runner/lua/codegen/generate.h"

#include "runner/lua/codegen/writer.h"
#include "runner/lua/sandbox/script.h"

#include <string.h>

// Past this many instructions the compiler would take minutes.
enum { MOST_INSTRUCTIONS = 20000 };

extern const char runtime_prelude[];

static GString *new_source(void) { return g_string_append(g_string_new("#define RT_IS_GENERATED\n"), runtime_prelude); }

static void write_metric_names(Writer *writer, const Game *game) {
    const Program *program = writer->program;
    emit(writer, "RT_INLINE int metric_named(RtValue name) {\nif (name.tag == TAG_TEXT) switch (name.bits) {\n");
    for (uint32_t text = 0; game->kind == GAME_SCRIPT && text < program->texts->len; text++) {
        const char *name = program->texts->pdata[text] ? program_text(program, rt_text(text)) : NULL;
        // `win` with no seat is an error where there are players.
        for (int metric = 0; name && metric < QUICK_METRICS && game->metrics[metric].name; metric++)
            if (strcmp(game->metrics[metric].name, name) == 0 && game->metrics[metric].open &&
                script_has_metric(game, metric))
                emit(writer, "case %u: return %d;\n", text, metric);
    }
    emit(writer, "}\nreturn -1;\n}\n");
}

static void write_layouts(Writer *writer) {
    const Function *function = writer->function;
    for (int index = 0; index < function->layout_count; index++) {
        const RtLayout *layout = &function->layouts[index];
        if (!layout->node_count) continue;
        emit(writer, "static const RtSlot layout%d_%d[] = {", function->index, index);
        for (uint32_t node = 0; node < layout->node_count; node++)
            emit(writer, "{0, 0, %u}, ", layout->nodes[node].key);
        emit(writer, "};\n");
    }
}

static void write_entry(Writer *writer) {
    const Function *function = writer->function;
    bool is_inlined = uses_callers_budgets(writer, function);
    emit(writer, "static RtValue e%d(Runtime *rt, RtClosure *self, const RtValue *arguments, int count) {\n",
         function->index);
    if (is_inlined) write_opening(writer);
    emit(writer, "RtValue result = f%d(rt, self%s", function->index, is_inlined ? ", &credit" : "");
    for (int nth = 0; nth < function->parameters; nth++)
        write_argument(writer, function, nth, phrase(writer, "rt_argument(arguments, count, %d)", nth));
    int named = function->parameters;
    if (function->is_vararg)
        emit(writer, ", count > %d ? arguments + %d : NULL, count > %d ? count - %d : 0", named, named, named, named);
    emit(writer, ");\n");
    if (is_inlined) write_closing(writer, 0);
    emit(writer, "return result;\n}\n");
}

static void write_declaration(Writer *writer) {
    write_signature(writer, writes_inlined(writer) ? "inline __attribute__((always_inline)) " : "", ";");
    if (writer->scalar) return;
    emit(writer, "static RtEntry e%d;\n", writer->function->index);
    write_layouts(writer);
}

static void write_definition(Writer *writer) {
    begin_function(writer);
    write_instructions(writer);
    if (!writer->scalar) write_entry(writer);
}

static void write_each_form(Writer *writer, void (*write)(Writer *writer)) {
    for (guint index = 0; index < writer->program->functions->len; index++) {
        writer->function = program_function(writer->program, (int)index);
        if (writer->calm ? is_calm_function(writer, writer->function) : writer->function->outer != NULL) write(writer);
    }
    for (guint index = 0; index < writer->scalar_hooks->len; index++) {
        writer->scalar = &g_array_index(writer->scalar_hooks, ScalarHook, index);
        writer->function = writer->scalar->function;
        write(writer);
    }
    writer->scalar = NULL;
}

static int find_step(const Program *program) {
    const Unit *game = program->units->pdata[0];
    int step = game->side == SIDE_GAME ? unit_function_named(game, "step") : NO_FUNCTION;
    return step != NO_FUNCTION && !program_function(program, step)->is_vararg ? step : NO_FUNCTION;
}

static void write_play(Writer *writer, int step) {
    emit(writer, "static bool play(Runtime *restrict rt, RtClosure *step, RtValue state, bool is_once) {\nstate = "
                 "rt_value(TAG_TABLE, state.bits);\n");
    emit(writer, "do { rt_tidy(rt); rt_begin_step(rt); if (rt_is_over(rt, f%d(rt, step", step);
    for (int nth = 0; nth < program_function(writer->program, step)->parameters; nth++)
        write_argument(writer, program_function(writer->program, step), nth,
                       nth == 0   ? "state"
                       : nth == 1 ? "RT_HANDLE"
                                  : "rt_nil()");
    emit(writer, "))) return true; } while (!is_once);\nreturn false;\n}\n");
}

// The step gets no entry. With `play` as its only caller, the compiler makes one loop of the two.
static void write_exports(Writer *writer) {
    const Program *program = writer->program;
    int step = writer->step;
    if (step != NO_FUNCTION) write_play(writer, step);
    emit(writer, "static RtEntry *const entries[] = {");
    for (int index = 0; index < (int)program->functions->len; index++)
        emit(writer, program_function(program, index)->outer && index != step ? "e%d, " : "NULL, ", index);
    emit(writer,
         "};\n__attribute__((visibility(\"default\"))) const RtCompiled " COMPILED_SYMBOL
         " = {entries, %s, %d, hooks, %d};\n",
         step == NO_FUNCTION ? "NULL" : "play", step, writer->profile != NULL);
}

static bool is_too_long(const Program *program) {
    int instructions = 0;
    for (int index = 0; index < (int)program->functions->len; index++)
        instructions += program_function(program, index)->outer ? program_function(program, index)->length : 0;
    return instructions > MOST_INSTRUCTIONS;
}

char *generate_c(const Program *program, const Game *game, const Profile *profile, bool names_lines) {
    if (is_too_long(program)) return NULL;
    g_autoptr(Arena) arena = arena_new();
    Writer writer = {new_source(),       arena,       program,          find_scalar_hooks(arena, program), profile,
                     find_step(program), names_lines, game->aim.choices};
    write_metric_names(&writer, game);
    write_each_form(&writer, write_declaration);
    write_each_form(&writer, write_definition);
    write_hook_entries(&writer, game);
    write_exports(&writer);
    return g_string_free(writer.out, false);
}

// A solver must be told of every amount, so no metric is quick.
char *generate_finishers(const Program *program, const Profile *profile) {
    if (is_too_long(program)) return NULL;
    g_autoptr(Arena) arena = arena_new();
    Writer writer = {new_source(),
                     arena,
                     program,
                     arena_array(arena, sizeof(ScalarHook)),
                     profile,
                     NO_FUNCTION,
                     .calm = find_calm_places(arena, program)};
    emit(&writer, "#define metric_named(name) -1\nstatic const bool is_calm[] = {");
    for (int index = 0; index < (int)program->functions->len; index++)
        emit(&writer, "%d, ", is_calm_function(&writer, program_function(program, index)));
    emit(&writer, "};\n");
    write_each_form(&writer, write_declaration);
    write_each_form(&writer, write_definition);
    write_finishers(&writer);
    return g_string_free(writer.out, false);
}
