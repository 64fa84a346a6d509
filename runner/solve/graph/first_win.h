// Only a game's first win takes the place of a draw. Where the rules can call t:win again later, and keep no trace of
// having called it, a position must also tell whether there has been a win.
#pragma once

#include "runner/solve/model/stepper.h"

// The series of a reward that comes first in the list of each later win, and marks it.
enum { LATER_WIN = -1 };

// Adds that to the positions of another stepper, which it borrows.
Stepper *first_win_stepper_new(Stepper *inner, const Game *game);
