// Play *idles* where it stays in a subgame for ever, and nobody gains or loses on the way. That is worth 0 to each
// side.
#pragma once

#include "runner/solve/graph/subgame.h"

// Mostly a sweep or two in the members' order shows that under the choices all can leave. False says nothing.
bool subgame_plainly_ends(const Subgame *subgame);

// Sets `is_idle` by the choices. Gives whether any member is.
bool subgame_find_idle(Subgame *subgame);

// Makes those of these sides, a bit for each, who would lose by leaving stay for ever where they can. They must manage
// that against any equally good moves of the `free_sides`. Gives whether a choice changed.
bool subgame_hold_out(Subgame *subgame, uint64_t sides, uint64_t free_sides);
