// A game's tables as one flat list, from which `games` and `new` are written.
#pragma once

#include "games/game.h"
#include "runner/base/arena.h"

typedef enum {
    ENTRY_PARAMETER,
    ENTRY_METRIC,
    ENTRY_BOT,
    ENTRY_OPTION,
    ENTRY_SETUP,
    ENTRY_ASK,
    ENTRY_VIEW,
    ENTRY_EVENT,
    ENTRY_FIELD,
    ENTRY_COLUMN,
} EntryKind;
extern const char *const entry_kind_names[];

typedef struct {
    EntryKind kind;
    const char *name;
    const char *type, *preset; // either may be NULL
    const char *help;
} Entry;

// An option follows its bot, a column its card list, a view's field its ask, and an event's field its event.
GArray *game_reference(Arena *arena, const Game *game);
