// Keeps play from circling for ever in a subgame, where it need not.
#pragma once

#include "runner/solve/graph/subgame.h"

enum { NO_MEMBER = -1 };

// Changes choices of these sides, a bit for each, so that play can leave from every member, or else come to one that
// is idle already. Where that cannot be done, gives a member that it cannot be done for; else NO_MEMBER.
int subgame_open_exits(Subgame *subgame, uint64_t sides);

// Whether the choices can go round for ever in a way that is not idle. Their values then have no bound.
bool subgame_runs_away(Subgame *subgame);

// Marks, by move, those that are as good as the chosen one and also near the end. Any mix of them ends the game, or
// idles where no such move leads out. Gives a member whose side would still rather not leave; else NO_MEMBER.
int subgame_mark_progress(Subgame *subgame, bool *is_good);
