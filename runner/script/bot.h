// A script as a bot.
#pragma once

#include "runner/script/sandbox.h"

const Script *bot_script(const Bot *bot); // of one whose kind is BOT_SCRIPT

// Pushes the table that this seat's `start` is given.
void bot_push_setup(lua_State *lua, const Plan *plan, int seat);
