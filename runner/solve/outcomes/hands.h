// The hands that can be dealt from a list. Equal neighbours form a *run*, and `runs` has, by place, the length of the
// one that starts there, or 0. A hand is the ascending places of its entries, which are the first ones of their runs.
#pragma once

#include "runner/base/exact.h"

typedef struct {
    int size, count; // of the list, and of a hand
    int *places;
    int *ends; // by place: where the next run starts
} Hands;

// How many hands there are; or some number above the limit.
double hands_count(const uint64_t *runs, int entries, int count, double limit);

// They go from the one with the earliest places to the one with the latest. `hands` is all zeros, or has been used.
void hands_begin(Hands *hands, const uint64_t *runs, int size, int count);
void hands_next(Hands *hands);
bool hands_is_last(const Hands *hands);
static inline void hands_clear(Hands *hands) { g_free(hands->places); }

// How many sets of entries make this hand. The first gives 0 where it would overflow on the way.
uint64_t hands_few_ways(const Hands *hands);
void hands_ways(const Hands *hands, mpz_ptr ways);
