// The game as a chain, once the best play's choices are fixed.
#pragma once

#include "runner/solve/graph/best_play.h"

// How often a game comes to each node, if each action that is not chosen has the chance `slip`. That is INFINITY in the
// rounds of endless play. NULL if it is too much work.
double *best_play_visits(const BestPlay *play, double slip, Monitor *monitor);

// A node that endless play comes back to again and again; or NO_NODE_FOUND if the game is sure to end.
enum { NO_NODE_FOUND = -1 };
int best_play_find_endless(const BestPlay *play);
