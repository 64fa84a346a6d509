// Works out what the actions of a decision are worth, from a solution and the rest of the step. For one thread.
#pragma once

#include "runner/solve/strategy/looks.h"
#include "runner/solve/strategy/strategy.h"

// This takes over a stepper like the one that the solution was found with.
Oracle *oracle_new(const Solution *solution, const Plan *plan, Stepper *stepper);
void oracle_free(Oracle *oracle);

// A situation that is just this position, until the next call. NULL if the solver never met it.
const Situation *oracle_find(Oracle *oracle, Position position);

// Gives a situation whose options are all zeros, to fill in. It too lasts until the next call.
Situation *oracle_blank(Oracle *oracle, int seat, int action_count);

// --- For survey.c. An oracle that surveys does nothing else.

typedef enum {
    ROUTE_EVERYWHERE,
    // These two need a sharer. They pass over all that follows a step's last choice, also an ask with one legal action.
    ROUTE_TO_CHOICES,
    ROUTE_OF_BEST_PLAY,
} Route;

// A decision, as it was met in the steps of some starts.
typedef struct {
    Position position;
    Look look;
    int start;      // one whose step has it
    double reached; // how often a game comes to it in those steps
    const Situation *situation;
} Met;

// Goes through the steps of these starts. `visits` is by start, and optional. Gives how many positions it has met, or
// -1 if the monitor is cancelled or a step fails.
int oracle_survey(Oracle *oracle, const int *starts, int count, const double *visits, Route route,
                  const Monitor *monitor);

// Of one of those positions, until the next call. False if it is no decision.
bool oracle_met(Oracle *oracle, int nth, Met *met);
