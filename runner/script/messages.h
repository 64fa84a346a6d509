// How a Lua game's views and events reach bots. Their fields are the script's to choose, so they travel packed.
#pragma once

#include "games/game.h"

typedef struct {
    View base;
    Ints legal;
    const void *fields;        // a packed table
    const char *picture;       // for a person: the fields and the actions, in words
    const char *const *labels; // for a person: one for each legal action, or NULL
} ScriptView;

typedef struct {
    Event base;
    const void *fields;
} ScriptEvent;
