// The best play, for the commands that play one game.
#pragma once

#include "runner/engine/table.h"
#include "runner/exact/stepper.h"
#include "runner/strategy/lineup.h"

// As coach_lineup, and shows its progress meanwhile. A signal that terminal.h has caught cancels it.
const Lineup *solve_in_sight(Coach *coach, Halt *halt);

// These are for a person's seat at a Lua game's table that keeps its choices. The coach must judge.
void print_hint(Coach *coach, const Table *table, int seat);
void print_mistakes(Coach *coach, const Table *table, int seat);
