// Puts strategies into words, as the rows of the view `strategies`.
#pragma once

#include "runner/solve/strategy/lineup.h"
#include "runner/table/results.h"

// Lists how the lineup's seats play, within its plan's limit on rows. False if the monitor was cancelled.
bool list_strategies(const Lineup *lineup, Monitor *monitor, ResultSet *results);
