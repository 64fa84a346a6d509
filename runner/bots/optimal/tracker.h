// Follows the games at a table by a lineup, as lineup_stepper.c does in a solver.
#pragma once

#include "runner/solve/strategy/lineup.h"
#include "runner/table/table.h"

typedef struct Tracker Tracker;

// Before the first choice of a trial. The lineup is copied.
Tracker *tracker_new(Table *table, const Lineup *lineup);
Tracker *tracker_for_judge(Table *table, const Lineup *whole);
void tracker_free(Tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracker, tracker_free)

// Before the first choice too: makes every turn's locator work, though the lineup can do without.
void tracker_keep_positions(Tracker *tracker);

const Lineup *tracker_lineup(const Tracker *tracker);

// The seat may be EVERY_SEAT.
void tracker_see(Tracker *tracker, int seat, const Event *event);

// The decision at hand, until the next call. NULL, with the table failed, if it is not known.
Turn *tracker_turn(Tracker *tracker, int seat, const View *view);

// After tracker_turn: the action that was taken, by its place among the legal ones.
void tracker_act(Tracker *tracker, int action);
