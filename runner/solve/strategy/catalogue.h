// The decisions of a solution, grouped for the rows of `strategies`.
#pragma once

#include "runner/solve/strategy/lineup.h"

typedef struct Catalogue Catalogue;

// Of the seats that play the strategy. If they have far more rows than the plan's limit, it has only those of the steps
// that come up most. NULL if the monitor is cancelled, or the loops are too hard.
Catalogue *catalogue_new(const Lineup *lineup, const Strategy *strategy, Monitor *monitor);
void catalogue_free(Catalogue *catalogue);

// How often a game takes each of the steps that it leaves out, at most; or -1 if it is complete.
double catalogue_left_out(const Catalogue *catalogue);

// All the decisions with one view, if their values are the same; else one position.
typedef struct {
    Position position;
    int seat, action_count, choice;
    bool view_says_all;
    double reached;
    const double *values; // by action, as an Option has them
} CatalogueEntry;

int catalogue_count_decisions(const Catalogue *catalogue);
// False if the decision is part of an earlier one's entry.
bool catalogue_entry(const Catalogue *catalogue, int decision, CatalogueEntry *entry);
