// Keeps play from circling for ever in a subgame.
#pragma once

#include "runner/strategy/subgame.h"

enum { NO_MEMBER = -1 };

// Changes choices of these sides, a bit for each, so that play can leave from every member. Where that cannot be done,
// gives a member that it cannot leave from; else NO_MEMBER.
int subgame_open_exits(Subgame *subgame, uint64_t sides);

// Marks, by move, those that are as good as the chosen one and also near the end. Any mix of them ends the game. Gives
// a member whose side does strictly better by never leaving, if there is one; else NO_MEMBER.
int subgame_mark_progress(const Subgame *subgame, bool *is_good);
