// t:roll with dice notation, as in t:roll("4d6kh3 + 2"). It does not use Lua.
#pragma once

#include "games/dice/notation.h"
#include "runner/engine/table.h"

typedef struct {
    int64_t total;
    int dice; // before any exploded: a measure of the work
} DiceRoll;

// Throws the dice of an expression at the table, one by one. False, with nothing drawn and the error filled in, if the
// text is no expression.
bool dice_roll(Table *table, const char *text, size_t length, DiceRoll *roll, DiceError *error);
