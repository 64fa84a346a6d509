// What the seats of a game have got so far, at a table of the interpreter or of a session. More is better.
#pragma once

#include "runner/table/table.h"

// The seat's total of the aim.
double table_gain(const Table *table, int seat);

// The total of any metric, as a guide for a seat. What rivals get of it counts against that seat, and what partners get
// counts for it.
double table_guide(const Table *table, int metric, int seat, bool are_rivals);
