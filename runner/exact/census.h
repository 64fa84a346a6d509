#pragma once

#include "runner/exact/walk.h"

// Plays some thousands of games at random, to see whether the game surely has more states than the walk's limit. If so,
// gives positions that it met, and else NULL. It says so of a game that fits with a chance below 1e-8, and for any one
// game it always says the same.
Interner *census_find_excess(Walk *walk);
