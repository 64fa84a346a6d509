// The bot that is a person at the terminal.
#pragma once

#include "games/game.h"

extern const Bot person_bot;
