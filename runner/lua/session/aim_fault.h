// Whether a Lua game has an aim that a bot can play for by itself.
#pragma once

#include "runner/table/table.h"

// Judges by the game that has just ended at the table. Gives why the bot of that name cannot, to free; or NULL.
char *aim_fault(const Table *table, const char *bot);
