// The parts of a graph from which the game cannot be ended.
#pragma once

#include "runner/solve/graph/best_play.h"

// Readies a new best play for a graph that has such parts. It gives each doomed node its values, and every other a
// first choice under which play is sure to end or to idle. There is an obstacle unless the seats want to avoid doom,
// and can.
Obstacle traps_survey(BestPlay *play);

// Among actions that are equally good, makes the best play take those that are sure to end the game.
void traps_prefer_endings(BestPlay *play);

// Where two opposed sides draw by endless play, makes this one head for a decision at which the other can go wrong.
void traps_invite_errors(BestPlay *play, int side);
