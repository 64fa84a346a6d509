// Hands scripts over to the runtime: their code as a program, and what they hold once loaded as its image.
#pragma once

#include "runner/lua/runtime/runtime.h"
#include "runner/lua/sandbox/script.h"

// Of the game and the bots, those that are scripts. NULL if this Lua's bytecode is not the one that was expected.
Program *image_program(const Game *game, const Bot *const *bots, int bot_count);

// Loads the plan's scripts, which the runtime's program must have, and seals the image. Seats that have no bit in
// `bot_seats` get `random`. Gives NULL, or the reason why only the interpreter can play them, to free.
char *image_load(Runtime *rt, const Plan *plan, uint64_t bot_seats);
