// Random open games of three steps that come at their state in every way that Lua has. They are small enough for
// small_game_try_every_path.
#pragma once

#include <stdint.h>

// Writes game.lua, for two players who both want much of the metric `x` or are opposed, and bot.lua. The same seed
// always gives the same files.
void stateful_game_write(uint32_t seed);

// Likewise, but chance goes round in loops within a step, so that not every path can be tried. The game also has the
// metric `laps`, which some of the loops add to.
void stateful_game_write_with_loops(uint32_t seed);
