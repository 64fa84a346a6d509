// A fixed order in which the solver may colour the stones.
#pragma once

#include "games/gomoku/position.h"

// Gives each stone its rank, from 0. Stones that cut the position into parts come first.
void order_stones(const Position *position, int *rank_of);
