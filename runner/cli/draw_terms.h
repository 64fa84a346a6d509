// What the room is told before the first throw.
#pragma once

#include "games/game.h"

// Who holds which ticket, how the dice are read, and how fair that is. The names may be NULL.
void terms_announce(const Plan *plan, const GPtrArray *names);
