// A script as a bot.
#pragma once

#include "runner/lua/sandbox/loading/defaults.h"

const Script *bot_script(const Bot *bot); // of one whose kind is BOT_SCRIPT

// Whether the script at this seat of the interpreter's table has raised an error, in any game.
bool bot_has_failed(const Seat *seat);

// Pushes the table that this seat's `start` is given.
void bot_push_setup(lua_State *lua, const Plan *plan, int seat);

const Defaults *bot_defaults(const Bot *bot);

// Runs the bot's file, and pushes its table, which has the player's options in place of their defaults.
void bot_load(lua_State *lua, const Player *player);
