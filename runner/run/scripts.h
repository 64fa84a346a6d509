// The scripts of one version of a game, which are compiled when they are first to be played.
#pragma once

#include "runner/experiment/point.h"
#include "runner/lua/session/compilation.h"

// It starts as zeros.
typedef struct {
    GPtrArray *samples;       // of Point, for the compilation; NULL until a script is to be played
    Compilation *compilation; // from then on; may stay NULL
    bool has_played;          // in trials, and not only in practice
} Scripts;

// Starts the compiler if need be, and gives the same scripts.
Scripts *scripts_start(Scripts *scripts, const Experiment *version);

// For trials. NULL where there is nothing to speed up.
Accelerator *scripts_accelerator(Scripts *scripts);

// Once the accelerator's tables are closed.
void scripts_clear(Scripts *scripts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scripts, scripts_clear)

// The C that a run would compile, with the scripts' lines in comments, to free. NULL if it would compile nothing.
char *scripts_as_c(const Experiment *experiment, bool is_tuned);
