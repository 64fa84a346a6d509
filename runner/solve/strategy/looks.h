// Short names for views and starts, which are the same in every process. Two that differ have the same name with a
// chance of about 2^-56.
#pragma once

#include "runner/solve/model/stepper.h"

// Stands for a seat and its view, with the legal actions. It is fit to be the item of a key.
typedef int64_t Look;

Look look_of(int seat, const void *view, size_t size);
static inline int look_seat(Look look) { return (int)(look % MAX_PLAYERS) + 1; }

// Leads back to a start among a solution's, and seldom to a second one. 0 stands for none.
enum { START_TAG_BITS = 27 };
int start_tag(Position start);
