// Works out what the actions of a decision are worth through a sharer, where the solution was found with one. The rest
// of the step then need not be played. For one thread.
#pragma once

#include "runner/solve/solution/solution.h"

typedef struct SharedOracle SharedOracle;

// It borrows the walk, whose stepper is like the one that the solution was found with. NULL if that cannot share.
SharedOracle *shared_oracle_new(const Solution *solution, const Plan *plan, Walk *walk);
void shared_oracle_free(SharedOracle *oracle);

// Turns to a decision, and gives its seat; or 0 if the sharer cannot do that, and is of no more use.
int shared_oracle_find(SharedOracle *oracle, Position position);

// These are about that decision.
int shared_oracle_count_actions(const SharedOracle *oracle);
double shared_oracle_value(const SharedOracle *oracle, int action, int column);

// Whether the step may come to another choice after the action.
bool shared_oracle_leads_on(SharedOracle *oracle, int action);
