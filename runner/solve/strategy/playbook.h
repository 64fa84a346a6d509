// A solution's choices by their views, for many trials. Looking a view up is many times faster than asking an oracle,
// which needs the position.
#pragma once

#include "runner/solve/strategy/survey.h"

// Whether so many trials make up for the survey.
bool playbook_pays(const Solution *solution, double trials);

// What it keeps beside the choices.
typedef struct {
    bool losses;
    bool forecasts; // the outlook, and the best value, which it gives as the choice's
} Extras;

// Fills in the survey's last fields, and takes it. It is left empty if views mostly say too little. NULL if the survey
// fails.
Playbook *playbook_new(Survey survey, Extras extras);
void playbook_free(Playbook *playbook);
size_t playbook_memory(const Playbook *playbook); // roughly, in bytes

// As for a solution.
void playbook_write(const Playbook *playbook, GString *bytes);
Playbook *playbook_read(GBytes *bytes);

// Whether it has every decision, so that no position is ever needed.
bool playbook_is_whole(const Playbook *playbook);

// A situation of the oracle's, with no values but its extras. NULL if the view does not say enough.
const Situation *playbook_find(const Playbook *playbook, Oracle *oracle, const Decision *decision);
