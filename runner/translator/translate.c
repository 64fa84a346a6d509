// The source has, in this order: the runtime's inline operations; the nodes that tables are made with; the functions,
// each with an entry for calls that are not known; and the RtCompiled. A file's own top level runs at most once a game,
// and is often long, so it is left to the machine.
//
// With a profile, the functions come in two editions. The *general* one can play any trial. The *tuned* one assumes
// what the profile has always seen, which rids it of most tests of tags, and gives up where that does not hold.
#include "runner/translator/translate.h"

#include "runner/translator/writer.h"

#include <string.h>

// Past this many instructions the compiler would take minutes.
enum {
    MOST_INSTRUCTIONS = 20000,
    MOST_TUNED_INSTRUCTIONS = 5000,
};

// Functions up to these lengths are always inlined.
enum { SHORT_SPREAD = 80, SHORT_LEAF = 36 };

extern const char runtime_prelude[];

static void write_metric_names(Writer *writer, const Game *game) {
    const Program *program = writer->program;
    emit(writer, "RT_INLINE int metric_named(RtValue name) {\nif (name.tag == TAG_TEXT) switch (name.bits) {\n");
    for (uint32_t text = 0; game->kind == GAME_SCRIPT && text < program->texts->len; text++) {
        const char *name = program->texts->pdata[text] ? program_text(program, rt_text(text)) : NULL;
        // `win` with no seat is an error where there are players.
        for (int metric = 0; name && metric < QUICK_METRICS && game->metrics[metric].name; metric++)
            if (strcmp(game->metrics[metric].name, name) == 0 && game->metrics[metric].open)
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
    emit(writer,
         "static RtValue e%d(Runtime *rt, RtClosure *self, const RtValue *arguments, int count) {\nreturn f%d(rt, self",
         form_of(writer, function->index), form_of(writer, function->index));
    for (int nth = 0; nth < function->parameters; nth++) {
        g_autofree char *value = g_strdup_printf("rt_argument(arguments, count, %d)", nth);
        write_argument(writer, function, nth, value);
    }
    int named = function->parameters;
    if (function->is_vararg)
        emit(writer, ", count > %d ? arguments + %d : NULL, count > %d ? count - %d : 0", named, named, named, named);
    emit(writer, ");\n}\n");
}

static void write_declaration(Writer *writer) {
    const Function *function = writer->function;
    bool is_hot = writer->profile && profile_habit(writer->profile, function, function->code);
    bool is_inline = writer->spread ? function->length <= SHORT_SPREAD
                                    : is_hot && function->length <= SHORT_LEAF && function_is_leaf(function);
    emit(writer, "static %s", is_inline ? "inline __attribute__((always_inline)) " : "");
    write_signature(writer);
    emit(writer, ";\n");
    if (writer->spread) return;
    emit(writer, "static RtEntry e%d;\n", form_of(writer, writer->function->index));
    if (!writer->profile) write_layouts(writer);
}

static void write_definition(Writer *writer) {
    write_function(writer);
    if (!writer->spread) write_entry(writer);
}

static void write_each_form(Writer *writer, void (*write)(Writer *writer)) {
    for (guint index = 0; index < writer->program->functions->len; index++) {
        writer->function = program_function(writer->program, (int)index);
        if (writer->profile ? is_tuned(writer, (int)index) : writer->function->outer != NULL) write(writer);
    }
    for (guint index = 0; index < writer->spreads->len; index++) {
        writer->spread = &g_array_index(writer->spreads, Spread, index);
        writer->function = writer->spread->function;
        if (!writer->profile || is_tuned(writer, writer->function->index)) write(writer);
    }
    writer->spread = NULL;
}

// The game's step, if it is plain to see which function that is.
static int find_step(const Program *program) {
    const Unit *game = program->units->pdata[0];
    int step = game->side == SIDE_GAME ? unit_function_named(game, "step") : NO_FUNCTION;
    return step != NO_FUNCTION && !program_function(program, step)->is_vararg ? step : NO_FUNCTION;
}

static void write_play(Writer *writer, int step) {
    emit(writer,
         "static bool %s_play(Runtime *restrict rt, RtClosure *step, RtValue state, bool is_once) {\nstate = "
         "rt_value(TAG_TABLE, state.bits);\n",
         edition_of(writer));
    emit(writer, "do { rt_tidy(rt); rt_begin_step(rt); if (rt_is_over(rt, f%d(rt, step", form_of(writer, step));
    for (int nth = 0; nth < program_function(writer->program, step)->parameters; nth++)
        write_argument(writer, program_function(writer->program, step), nth,
                       nth == 0   ? "state"
                       : nth == 1 ? "RT_HANDLE"
                                  : "rt_nil()");
    emit(writer, "))) return true; } while (!is_once);\nreturn false;\n}\n");
}

// The step gets no entry. With `play` as its only caller, the compiler makes one loop of the two.
static void write_edition(Writer *writer, const Game *game) {
    const Program *program = writer->program;
    write_each_form(writer, write_declaration);
    write_each_form(writer, write_definition);
    write_hook_entries(writer, game);
    int step = find_step(program);
    if (step != NO_FUNCTION) write_play(writer, step);
    emit(writer, "static RtEntry *const %s_entries[] = {", edition_of(writer));
    for (int index = 0; index < (int)program->functions->len; index++)
        emit(writer, program_function(program, index)->outer && index != step ? "e%d, " : "NULL, ",
             form_of(writer, index));
    emit(writer, "};\n");
}

// The fields of an RtCompiled, but for the last.
static void write_exports(Writer *writer) {
    const char *edition = edition_of(writer);
    int step = find_step(writer->program);
    emit(writer, "{%s_entries, ", edition);
    emit(writer, step == NO_FUNCTION ? "NULL" : "%s_play", edition);
    emit(writer, ", %d, %s_hooks, ", step, edition);
}

static int count_instructions(const Program *program, const Profile *profile) {
    int instructions = 0;
    for (int index = 0; index < (int)program->functions->len; index++)
        if (program_function(program, index)->outer && (!profile || profile->habits[index]))
            instructions += program_function(program, index)->length;
    return instructions;
}

char *translate(const Program *program, const Game *game, const Profile *profile) {
    if (count_instructions(program, NULL) > MOST_INSTRUCTIONS) return NULL;
    g_autoptr(Arena) arena = arena_new();
    Writer writer = {g_string_new(runtime_prelude), program, find_spreads(arena, program)};
    write_metric_names(&writer, game);
    write_edition(&writer, game);
    bool tunes = profile && count_instructions(program, profile) <= MOST_TUNED_INSTRUCTIONS;
    if (tunes) {
        writer.profile = profile;
        write_edition(&writer, game);
        emit(&writer, "static const RtCompiled tuned = ");
        write_exports(&writer);
        emit(&writer, "NULL};\n");
        writer.profile = NULL;
    }
    emit(&writer, "__attribute__((visibility(\"default\"))) const RtCompiled " COMPILED_SYMBOL " = ");
    write_exports(&writer);
    emit(&writer, tunes ? "&tuned};\n" : "NULL};\n");
    return g_string_free(writer.out, false);
}
