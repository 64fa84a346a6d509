// How a Lua game's views and events reach bots. Their fields are the script's to choose, so they travel packed.
#pragma once

#include "games/game.h"

typedef enum { ACTIONS_ARE_NUMBERS, ACTIONS_ARE_TEXT } ActionKind;

typedef struct {
    View base;
    ActionKind kind;
    Ints legal;                // ascending. Actions that are text go by their places in the game's list, from 1.
    const char *const *names;  // of actions that are text, in that order; ends with NULL
    const void *fields;        // a packed table
    const char *picture;       // for a person: the fields and the actions, in words
    const char *const *labels; // for a person: one for each legal action, or NULL
} ScriptView;

typedef struct {
    Event base;
    const void *fields;
} ScriptEvent;
