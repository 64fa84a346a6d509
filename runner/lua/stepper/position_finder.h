// Tells the position of a Lua game that is being played at a table, by following it in the machine.
#pragma once

#include "runner/solve/model/stepper.h"
#include "runner/table/table.h"

typedef struct PositionFinder PositionFinder;

// Before the first choice of a trial, as in a bot's `open` or `start`.
PositionFinder *position_finder_new(Table *table);
void position_finder_free(PositionFinder *finder);

// For use in a bot's `choose` or an onlooker's `notice`: the position of that decision, as a stepper has it whose seats
// are all left to the caller. It is good until the next call. False, with the table failed, if it cannot be told.
bool position_find(PositionFinder *finder, Position *position);

// After that: the start of its step. It is empty unless the game prices mistakes.
Position position_find_start(const PositionFinder *finder);
