// Lua bots and Lua games. This folder is the only user of Lua.
#pragma once

#include "games/game.h"
#include "runner/base/arena.h"
#include "runner/base/error.h"

typedef struct {
    const char *name; // as the experiment names it
    const char *path; // as errors name it
    const char *text;
} Script;

// Each runs the script once, to see what it declares. The script must outlive the result, which the arena owns,
// as it does the text that is added to `notes`.
const Bot *script_load_bot(Arena *arena, const Script *script, Limits limits, GArray *notes, GError **error);
const Game *script_load_game(Arena *arena, const Script *script, Limits limits, GArray *notes, GError **error);
