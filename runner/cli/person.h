// The bot that is a person at the terminal.
#pragma once

#include "runner/cli/advice.h"

extern const Bot person_bot;

// Gives a person at a Lua game an advisor, until it is called again with NULL.
void person_set_advisor(Advisor *advisor);
