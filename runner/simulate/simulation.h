// Plays trials of one point into a tally, through a kernel or through the rules.
#pragma once

#include "runner/simulate/tally.h"
#include "runner/table/results.h"
#include "runner/table/table.h"

// Offers a quicker table for a plan. That plays the very same trials, but may stop in any; the plan's own then plays
// it.
typedef struct Accelerator Accelerator;
struct Accelerator {
    Table *(*open)(Accelerator *accelerator, const Plan *plan); // NULL if it has none
};

typedef struct {
    const Plan *plan;
    const Plan *baseline; // if set, it plays the same trials and the differences are tallied too
    const bool *wanted;   // by series
    uint64_t seed;
    uint64_t keep;        // this many trials go through the rules even where there is a kernel
    const Kernel *kernel; // NULL to play everything through the rules
    Isa isa;
    uint64_t sure_trials;                            // the point will have at least this many, if that is known; else 0
    Accelerator *accelerator, *baseline_accelerator; // optional
    // The kernel deals the point from another seed than the baseline. From one seed, a trial would share its luck with
    // other trials of the baseline, and the differences would not be independent.
    bool deals_apart;
} Simulation;

typedef struct {
    char *message;  // NULL if nothing failed
    uint64_t trial; // from 0
    bool in_baseline;
} Failure;

// Each is made when it is first needed.
typedef struct {
    Table *quick, *own;
} Tables;

// One thread's means to play.
typedef struct {
    const Simulation *simulation;
    Tally *tally;
    Tables tables, baseline_tables;
    size_t next_row_check;
} Simulator;

void simulator_init(Simulator *simulator, const Simulation *simulation);
void simulator_clear(Simulator *simulator);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulator, simulator_clear)

// Moves the tables of one to another of the same simulation, unless that has its own. Making them loads every script.
void simulator_pass_tables(Simulator *from, Simulator *to);

// Plays the trials from `first` up to but not including `last`, and stops at the first that fails.
Failure simulator_play(Simulator *simulator, uint64_t first, uint64_t last);

// Plays a trial by the rules, and needs no tally. The table has its totals, or its failure, until the next.
Table *simulator_play_one(Simulator *simulator, uint64_t trial);

// A fault that shows only once the tallies of several threads are merged; or NULL.
char *simulation_fault(const Simulation *simulation, const Tally *tally);

// Adds a row to the result set for each wanted value of the trial that the table has just played. The value of an
// observed metric is the mean of that trial's observations.
void simulation_list_trial(const Table *table, const bool *wanted, ResultSet *results);

// The kept trials, one by one. NULL on failure.
ResultSet *simulation_keep(const Simulation *simulation, uint64_t trials, Failure *failure);

// row_limit.c: holds a point to MAX_ROWS.
bool row_limit_passed(const Tally *tally);

// Whether the point is sure to pass the limit. For a game whose items are nearly always new, this finds out in a small
// part of the memory that tallying them would take. It gives up on any other.
bool row_limit_foreseen(const Simulation *simulation);
