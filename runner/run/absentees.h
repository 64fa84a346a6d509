// An item that is added to has a row only at the points where it came up, and is 0 at the others. This finds those.
#pragma once

#include "runner/base/arena.h"
#include "runner/simulate/rare_values.h"

// The row of 0 for an item that the pattern asks for and the point's rows lack. Of those that its side trials came to,
// it is the one with the widest interval; with none, it has the pattern for its key. False if no item can be missing,
// or a missing one has no value.
bool absentee_row(const Hints *hints, Key pattern, const ResultSet *results, Row *row);

typedef struct Absentees Absentees;

// For the rows that a key with ANY_ITEM in it asks for.
Absentees *absentees_new(Arena *arena, const Game *game, Key pattern);

// Takes a point's rows, in place of any that it had before.
void absentees_note(Absentees *absentees, int point, const Plan *plan, const ResultSet *results);

// The first item that has come up at some point and not at this one. A seat that the point does not have is none.
bool absentees_find(const Absentees *absentees, int point, Key *key);
