// Goes through the decisions of a solution's steps with their views, and keeps none of them.
#pragma once

#include "runner/solve/strategy/oracle.h"

typedef struct Survey Survey;
struct Survey {
    const Solution *solution;
    const Plan *plan;
    const Stepper *stepper; // to copy: one like that which the solution was found with
    Monitor *monitor;
    Route route;
    const double *visits; // by start; optional
    const GArray *starts; // of int, in their order; NULL for all

    // These are called on the caller's thread, and in an order that does not depend on the others. A decision is met
    // again if several steps have it. The second is optional, and is asked after every few steps.
    void (*meet)(Survey *survey, const Met *met);
    bool (*has_enough)(const Survey *survey);
    void *context;
};

// One by the cheapest route that comes to every choice.
Survey survey_of(const Solution *solution, const Plan *plan, const Stepper *stepper, Monitor *monitor);

// Roughly what going everywhere on that route takes, in transitions.
double survey_work(const Solution *solution);

// Gives how many of the starts it has taken; or -1 if the monitor is cancelled, or a step fails.
int survey_take(Survey *survey);
