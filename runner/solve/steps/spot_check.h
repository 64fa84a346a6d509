// A sharer works out a view or a narration once for many starts, so it would miss an error that only some of them meet
// there. These play steps with the walk's own stepper, and halt the walk where one fails.
#pragma once

#include "runner/solve/model/sharer.h"
#include "runner/solve/walk/walk.h"

// Tries all of the step from this position.
void spot_check_step(Walk *walk, Position from);

// Tries some whole games, and a few ways through the steps of some of these starts, which are the sharer's cells. Each
// value of each cell is among those.
void spot_check_starts(Walk *walk, Sharer *sharer, const Interner *starts);
