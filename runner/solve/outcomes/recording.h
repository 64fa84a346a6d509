// What a stepper gave, as bytes that another thread can read later.
#pragma once

#include "runner/solve/model/stepper.h"

void record_transition(GString *recording, const Transition *transition);
void record_decision(GString *recording, const Decision *decision);

// Each gives where the next thing begins. What they fill in points into the recording.
char *replay_transition(char *at, Transition *transition);
char *replay_decision(char *at, Decision *decision);
