#include "runner/twin/compilation.h"

#include "runner/base/text.h"
#include "runner/script/image.h"
#include "runner/translator/translate.h"
#include "runner/twin/rehearsal.h"
#include "runner/twin/twin.h"

static char *translate_tuned(void *context, const atomic_bool *abandoned) {
    const Compilation *compilation = context;
    g_autoptr(Profile) profile = rehearse(compilation->program, compilation->samples, abandoned);
    return *abandoned ? NULL : translate(compilation->program, compilation->game, profile);
}

Compilation *compilation_new(const Game *game, const Bot *const *bots, int bot_count, GPtrArray *samples) {
    if (build_is_disabled()) return NULL;
    Compilation *compilation = g_new(Compilation, 1);
    *compilation =
        (Compilation){{twin_open}, game, .samples = g_ptr_array_ref(samples), .lock = PTHREAD_MUTEX_INITIALIZER};
    compilation->program = image_program(game, bots, bot_count);
    g_autofree char *source = compilation->program ? translate(compilation->program, game, NULL) : NULL;
    if (source) compilation->build = build_start(source, &(Improver){translate_tuned, compilation});
    if (source && g_strcmp0(g_getenv("ODDSMITH_CC_WAIT"), "1") == 0) build_wait(compilation->build);
    return compilation;
}

void compilation_free(Compilation *compilation) {
    build_free(compilation->build);
    g_clear_pointer(&compilation->program, program_free);
    g_ptr_array_unref(compilation->samples);
    g_free(compilation->reason);
    g_free(compilation);
}

const RtCompiled *compilation_code(Compilation *compilation) {
    bool is_ready = compilation->build && build_state(compilation->build) == BUILD_READY;
    return is_ready ? build_symbol(compilation->build, COMPILED_SYMBOL) : NULL;
}

void compilation_explain(Compilation *compilation, char *reason) {
    pthread_mutex_lock(&compilation->lock);
    g_free(compilation->reason);
    compilation->reason = reason;
    pthread_mutex_unlock(&compilation->lock);
}

bool compilation_was_used(const Compilation *compilation) {
    return compilation->compiled_trials > 0 && compilation->compiled_trials >= compilation->handed_back;
}

char *compilation_note(Compilation *compilation) {
    enum { FEW_TRIALS = 10, FEW_IN = 200 };
    if (!compilation->program)
        return g_strdup("scripts are interpreted, which is slow, since this Lua's bytecode is not that of Lua 5.4");
    uint64_t handed_back = compilation->handed_back, trials = compilation->trials;
    if (handed_back > MIN(MAX(FEW_TRIALS, trials / FEW_IN), trials - 1) && compilation->reason)
        return g_strdup_printf("%s of %s trials were interpreted, which is slow: %s",
                               digits_grouped((int64_t)handed_back).text, digits_grouped((int64_t)trials).text,
                               compilation->reason);
    if (!compilation->build) return g_strdup("the scripts are too long to compile, so they ran more slowly");
    const char *failure = build_failure(compilation->build);
    return failure ? g_strdup_printf("the scripts were not compiled, so they ran more slowly: %s", failure) : NULL;
}
