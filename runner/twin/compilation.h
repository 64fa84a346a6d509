// The scripts of one run: their program, its compiled code, and how the trials have fared with them.
#pragma once

#include "runner/bytecode/program.h"
#include "runner/compiler/build.h"
#include "runner/engine/simulation.h"
#include "runner/runtime/shortcuts.h"

#include <pthread.h>
#include <stdatomic.h>

struct Compilation {
    Accelerator accelerator;
    const Game *game;
    Program *program;
    GPtrArray *samples; // of Plan, to rehearse
    Build *build;       // NULL if the scripts are too long to compile

    _Atomic uint64_t trials, compiled_trials, handed_back;
    pthread_mutex_t lock;
    char *reason; // why some trial was handed back
};

// Takes all the bots that any point may seat, and the plans of a few points, which must last as long as the result. It
// starts the compiler. NULL with ODDSMITH_CC=none, where the interpreter must play everything.
Compilation *compilation_new(const Game *game, const Bot *const *bots, int bot_count, GPtrArray *samples);
void compilation_free(Compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilation, compilation_free)

// NULL until the code is ready, which may be never. Any thread may ask.
const RtCompiled *compilation_code(Compilation *compilation);

// Takes the text.
void compilation_explain(Compilation *compilation, char *reason);

// Once the run's tables are closed: whether most trials ran compiled; and a note for a run that was slower than it
// could have been, to free, or NULL.
bool compilation_was_used(const Compilation *compilation);
char *compilation_note(Compilation *compilation);
