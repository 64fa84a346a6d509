// The value of each start of a game in which every seat sees everything.
#pragma once

#include "runner/solve/solution/appraiser.h"

// By start and column. NULL if the monitor is cancelled, or if the best play is not plain: where it could go on for
// ever, or does not settle.
double *start_values_find(const Steps *steps, const Gains *gains, Monitor *monitor);

// --- For start_loops.c and loop_room.c

typedef struct LoopRoom LoopRoom;

typedef struct {
    const Steps *steps;
    const Gains *gains;
    Monitor *monitor;
    Components components;
    double *values;
    Appraiser **appraisers; // by worker, as are the next
    LoopRoom **rooms;
} Valuation;

// Sets the values of a component that is a loop. False as above. A caller that is alone may ask for all the workers.
enum { ALL_WORKERS = -1 };
bool start_loop_solve(const Valuation *valuation, int worker, int component);
void loop_room_free(LoopRoom *room);
