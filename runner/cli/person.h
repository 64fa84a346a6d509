// The bot that is a person at the terminal.
#pragma once

#include "games/game.h"

extern const Bot person_bot;

// Lets a person at a Lua game ask this coach for a hint, until it is called again with NULL.
void person_set_coach(Coach *coach);
