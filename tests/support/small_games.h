// Random Lua games that are so small that every path through them can be tried. Their numbers run from 0 to 2, so that
// many paths meet again, and many more differ only in a local, a caller or a bot's memory.
#pragma once

#include <stdint.h>

// Writes game.lua, for two players and with the metric `x`, and bot.lua. The same seed always gives the same files.
void small_game_write(uint32_t seed);
