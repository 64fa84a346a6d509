#include "runner/lua/session/compilation.h"

#include "runner/base/text.h"
#include "runner/lua/cc/cache.h"
#include "runner/lua/codegen/generate.h"
#include "runner/lua/sandbox/image/image.h"
#include "runner/lua/sandbox/play/bot.h"
#include "runner/lua/sandbox/script.h"
#include "runner/lua/session/parts.h"
#include "runner/table/plan.h"

static char *generate_tuned(void *context, const atomic_bool *abandoned) {
    const Compilation *compilation = context;
    g_autoptr(Profile) profile = rehearse(compilation->program, compilation->samples, abandoned);
    return *abandoned ? NULL : generate_c(compilation->program, compilation->game, profile, false);
}

Build *compilation_start_build(const char *source, const Improver *improver) {
    // The cache goes by the source.
    g_autofree char *marked = g_strdup_printf("%s// %s\n", source, script_lua_release());
    Build *build = build_start(marked, improver);
    if (g_strcmp0(g_getenv("ODDSMITH_CC_WAIT"), "1") == 0) build_wait(build);
    return build;
}

static Table *open_quick_table(Accelerator *accelerator, const Plan *plan) {
    Compilation *compilation = (Compilation *)accelerator;
    if (!compilation->program || !plan_has_script(plan)) return NULL;
    Session *session = session_new(
        plan, (SessionOptions){UINT64_MAX, .keeps_onlooker = true, .program = compilation->program, compilation});
    if (session->obstacle) compilation_explain(compilation, g_strdup(session->obstacle));
    return session->table;
}

Compilation *compilation_new(const Game *game, const Bot *const *bots, int bot_count, GPtrArray *samples) {
    if (build_is_disabled()) return NULL;
    Compilation *compilation = g_new(Compilation, 1);
    *compilation =
        (Compilation){{open_quick_table}, game, .samples = g_ptr_array_ref(samples), .lock = PTHREAD_MUTEX_INITIALIZER};
    compilation->program = image_program(game, bots, bot_count);
    compilation->source = compilation->program ? generate_c(compilation->program, game, NULL, false) : NULL;
    if (compilation->source && samples->len) {
        // The last line gives it a place of its own in the cache.
        g_autofree char *source = g_strconcat(compilation->source, "// tuned\n", NULL);
        compilation->tuned = compilation_start_build(source, &(Improver){generate_tuned, compilation});
    } else {
        compilation_general_code(compilation);
    }
    return compilation;
}

void compilation_free(Compilation *compilation) {
    build_free(compilation->tuned);
    build_free(compilation->general);
    g_clear_pointer(&compilation->program, program_free);
    g_ptr_array_unref(compilation->samples);
    g_free(compilation->source);
    g_free(compilation->reason);
    g_free(compilation);
}

bool compilation_covers(const Compilation *compilation, const Game *game, const Bot *const *bots, int bot_count) {
    if (compilation->game != game || !compilation->program) return false;
    for (int at = 0; at < bot_count; at++)
        if (bots[at]->kind == BOT_SCRIPT && !program_find_unit(compilation->program, bot_script(bots[at])))
            return false;
    return true;
}

char *compilation_listing(const Game *game, const Bot *const *bots, int bot_count, const GPtrArray *samples) {
    g_autoptr(Program) program = image_program(game, bots, bot_count);
    atomic_bool abandoned = false;
    g_autoptr(Profile) profile = program && samples && samples->len ? rehearse(program, samples, &abandoned) : NULL;
    return program ? generate_c(program, game, profile, true) : NULL;
}

static const RtCompiled *code_of(Build *build) { return build ? build_symbol(build, COMPILED_SYMBOL) : NULL; }

const RtCompiled *compilation_best_code(Compilation *compilation) {
    return code_of(compilation->tuned ? compilation->tuned : compilation->general);
}

const RtCompiled *compilation_general_code(Compilation *compilation) {
    if (!compilation->general && compilation->source) {
        pthread_mutex_lock(&compilation->lock);
        if (!compilation->general) compilation->general = compilation_start_build(compilation->source, NULL);
        pthread_mutex_unlock(&compilation->lock);
    }
    return code_of(compilation->general);
}

const char *compilation_failure(Compilation *compilation) {
    const char *failure = compilation->tuned ? build_failure(compilation->tuned) : NULL;
    return failure || !compilation->general ? failure : build_failure(compilation->general);
}

void compilation_explain(Compilation *compilation, char *reason) {
    pthread_mutex_lock(&compilation->lock);
    g_free(compilation->reason);
    compilation->reason = reason;
    pthread_mutex_unlock(&compilation->lock);
}

void compilation_forget_trials(Compilation *compilation) {
    compilation->trials = compilation->compiled_trials = compilation->handed_back = 0;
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
    if (!compilation->source) return g_strdup("the scripts are too long to compile, so they ran more slowly");
    const char *failure = compilation_failure(compilation);
    if (failure) return g_strdup_printf("the scripts were not compiled, so they ran more slowly: %s", failure);
    // A run that ended before the compiler had nothing to keep.
    if (!compilation->compiled_trials) return NULL;
    g_autofree char *folder = cache_folder(), *obstacle = cache_obstacle(folder);
    return obstacle ? g_strconcat("the cache of compiled scripts was passed over, since ", obstacle, NULL) : NULL;
}
