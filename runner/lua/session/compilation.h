// The scripts of one run: their program, its compiled code, and how the trials have fared with them.
#pragma once

#include "runner/lua/cc/build.h"
#include "runner/lua/program/program.h"
#include "runner/lua/runtime/compiled.h"
#include "runner/simulate/simulation.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Compilation {
    Accelerator accelerator;
    const Game *game;
    Program *program;
    GPtrArray *samples; // of Plan, to rehearse
    char *source;       // of the general code; NULL if the scripts are too long to compile
    // Mostly only the tuned code is built. The general code is NULL until someone needs it.
    Build *tuned;
    _Atomic(Build *) general;

    _Atomic uint64_t trials, compiled_trials, handed_back;
    pthread_mutex_t lock;
    char *reason; // why some trial was handed back
} Compilation;

// Takes all the bots that any point may seat, and the plans of a few points to tune the code to. Those may be none, and
// must last as long as the result. It starts the compiler. NULL with ODDSMITH_CC=none.
Compilation *compilation_new(const Game *game, const Bot *const *bots, int bot_count, GPtrArray *samples);
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

// Whether its program has this game and all the scripts among these bots.
bool compilation_covers(const Compilation *compilation, const Game *game, const Bot *const *bots, int bot_count);

// The C that such a compilation would make, for a person to read; to free, or NULL. The samples may be NULL.
char *compilation_listing(const Game *game, const Bot *const *bots, int bot_count, const GPtrArray *samples);

// NULL until the code is ready, which may be never. Any thread may ask. The first is for a caller that can deal with
// rt_be_surprised, and asking for the second starts its build.
const RtCompiled *compilation_best_code(Compilation *compilation);
const RtCompiled *compilation_general_code(Compilation *compilation);

// Why a build failed, or NULL.
const char *compilation_failure(Compilation *compilation);

// Takes the text.
void compilation_explain(Compilation *compilation, char *reason);

// While no table is open: leaves the trials so far, which were practice, out of the next two.
void compilation_forget_trials(Compilation *compilation);

// Once the run's tables are closed: whether most trials ran compiled; and a note for a run that was slower than it
// could have been, to free, or NULL.
bool compilation_was_used(const Compilation *compilation);
char *compilation_note(Compilation *compilation);
