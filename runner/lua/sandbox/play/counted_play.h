#pragma once

#include "runner/table/table.h"

// As table_play, for a Lua game in the interpreter. It adds the game's instructions to the count.
bool play_counted(Table *table, uint64_t seed, uint64_t trial, int64_t *instructions);
