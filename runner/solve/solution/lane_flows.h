// Follows the best play through one tape for all of an appraiser's lanes at once.
#pragma once

#include "runner/solve/solution/appraiser.h"

// An edge out of the tape, and the chance that play takes it.
typedef struct {
    const Edge *edge;
    double chance;
} Exit;

// All zeros is a fresh one.
typedef struct {
    Exit *exits[LANES]; // in the order of the tape
    int exit_counts[LANES];
    int node_counts[LANES]; // that play comes to
    double *flows;          // by node and lane
    size_t exit_room, flow_room;
} LaneFlows;

void lane_flows_clear(LaneFlows *lanes);

// The appraiser must have LANES lanes. False if play gains a reward before it leaves the tape. A chance too small for a
// double is rounded up, and each lane gets the bits that it would get alone.
bool lane_flows_find(LaneFlows *lanes, const Appraiser *appraiser);
