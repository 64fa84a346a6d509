#pragma once

#include "runner/solve/walk/walk.h"

// Looks for a way from here, or from the game's start for NULL, that keeps leading to new positions, and halts the
// walk if that passes the limit. It goes by whole steps, unless it is to stay within one.
void run_ahead(Walk *walk, const Position *start, bool stays_within_step);
