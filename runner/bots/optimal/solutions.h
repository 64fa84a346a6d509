// The strategies that an experiment has found, so that a game is solved once for all its trials, threads and pairings.
#pragma once

#include "runner/bots/shelf.h"
#include "runner/solve/strategy/playbook.h"
#include "runner/solve/strategy/solve.h"

typedef struct Solutions Solutions;

Solutions *solutions_new(void);
void solutions_free(Solutions *solutions);

// What a strategy is meant for, which tells what a solution needs beside its values.
typedef struct {
    double trials;
    Extras extras;
    bool is_exact;      // it is meant for exact answers too
    bool is_listed;     // and for the rows of `strategies`
    const bool *wanted; // by series, as the request's stepper has it
} Usage;

// The request's strategy, until it is given back. Equal keys must mean the same game. It is solved here, unless another
// thread has done that or is at it, or the shelf has enough of it. One that took long is put there. NULL, with the halt
// set, if there is none. Any thread may call these.
const Strategy *solutions_borrow(Solutions *solutions, Shelf *shelf, const char *key, const Request *request,
                                 Usage usage, Halt *halt);
void solutions_give_back(Solutions *solutions, const Strategy *strategy);
