// The passes that turn a function of Lua's into one of the program's, in their order.
#pragma once

#include "runner/lua/program/dump.h"

// Fills in the code and the constants. `children` has the program's index for each inner function. False if the
// prototype has an instruction that Lua 5.4 lacks.
bool lower_function(Arena *arena, Function *function, const Prototype *prototype, const int *children);

// Gives boxes to the locals that closures share and someone assigns, in a whole unit.
void place_boxes(Program *program, const Unit *unit);

// Renumbers the program's texts, so that names which share a table start at different nodes.
void number_texts(Program *program, Interner *texts, const GPtrArray *groups);

// Gives each OP_NEW_TABLE its layout.
void lay_out_tables(Arena *arena, Function *function);
