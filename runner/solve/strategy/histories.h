// A game without loops, played once through with all that each seat has seen and done. Its situations are then the
// information sets, and the game is in *sequence form*.
//
// A *sequence* stands for all of a seat's own actions so far. It is the number of the last one's option plus 1, or 0
// before the first.
#pragma once

#include "runner/solve/strategy/grouping.h"

// What is gained between two decisions, times its chance, where the deciders have played these sequences.
typedef struct {
    int sequences[2];
    double gains[2];
} Payoff;

typedef struct {
    int deciders;
    int decider_of[MAX_PLAYERS + 1]; // by seat, from 0
    int seat_of[MAX_PLAYERS];        // by decider
    GArray *parents; // of int, by situation: the sequence that leads to it. It is of an earlier situation.
    GArray *payoffs; // only with one or two deciders
    // For each way to a decision that some seat can tell from the others:
    GArray *placements;
    GArray *chances;   // of double: that the dice lead there
    GArray *sequences; // of int, one for each decider
} Histories;

// Replaces the strategy's situations. NULL, with the walk halted, if the histories are too many.
Histories *histories_find(Strategy *strategy, Walk *walk);
void histories_free(Histories *histories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Histories, histories_free)

// By sequence: the chance that its seat plays all of it, if every action has at least the chance `slip`.
double *histories_reach(const Histories *histories, const Strategy *strategy, double slip);

// Sets how often each situation is reached. Gives, by placement, the chance that the dice and the other seats lead
// there. Those seats may slip, so that a situation has weights even if they never lead to it.
double *histories_weigh(const Histories *histories, Strategy *strategy);

#define HISTORY_SLIP 1e-15
