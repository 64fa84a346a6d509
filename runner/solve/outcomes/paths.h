// Walks through every combination of a step's chance events, like an odometer. The step is played once for each.
#pragma once

#include "runner/solve/outcomes/hands.h"

typedef struct {
    int picked, next; // next is the count where nothing is left to try
    int count;
    uint64_t weight, total;               // the total is 0 where it would overflow
    double inexact_chance;                // if above 0, the chance of this pick, which weight / total only comes near
    mpz_srcptr large_weight, large_total; // in their place, where they were given so
    int dice, sides;                      // for a throw of several dice; else 0
    bool is_deal;
    // These are kept for the next fork at this depth.
    int *faces; // of the throw
    Hands hands;
    mpz_ptr ways; // to deal this hand, and then any; or NULL
} Fork;

typedef struct {
    Fork *forks;
    int length; // of the path being replayed or extended
    int depth;  // how far along it the step has come
    int capacity;
} Paths;

void paths_clear(Paths *paths);

// The next choice on the current path. The arguments are those of ChanceSource.pick.
int paths_pick(Paths *paths, int count, const uint64_t *weights);

// Likewise for ChanceSource.pick_inexact.
int paths_pick_inexact(Paths *paths, int count, const uint64_t *rounded, const double *weights);

// Likewise for ChanceSource.pick_large.
int paths_pick_large(Paths *paths, int count, mpz_srcptr weights, mpz_srcptr total);

// Likewise a throw of dice, highest first. Each multiset is one path.
void paths_dice(Paths *paths, int count, int sides, int *faces);

// Likewise for ChanceSource.hand. Each hand is one path. The runs are read only where the fork is new.
void paths_hand(Paths *paths, const uint64_t *runs, int size, int count, int *places);

// Moves on to the next path. False once there is none, which leaves it ready for another step.
bool paths_advance(Paths *paths);

// The chance of the path just played. The quick form is not in lowest terms, and fails where it overflows
// or is inexact.
bool paths_quick_chance(const Paths *paths, Ratio *chance);
void paths_chance(const Paths *paths, mpq_ptr chance);
bool paths_is_inexact(const Paths *paths);
