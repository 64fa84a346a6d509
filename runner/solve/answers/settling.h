// Which rows of a game without bound have settled, so that the play which is left out cannot show in them.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/equations/arithmetic.h"
#include "runner/solve/model/chain.h"

// What comes to one key in an average game.
typedef struct {
    double sum, gross; // of the amounts, and of their sizes
    double times;
} Yield;

// A chain that has been explored so far, and solved.
typedef struct {
    int states, reward_lists;
    double left_out;
    bool is_whole;  // no position is left
    GArray *yields; // by key
} Depth;

static inline void depth_clear(Depth *depth) { g_clear_pointer(&depth->yields, g_array_unref); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Depth, depth_clear)

// `uses` is as from chain_visits. Numbers the keys that are new.
GArray *settling_measure(const Chain *chain, const Number *uses, Interner *keys);

// Fills `settled` with the keys of the rows that may be given. The earlier depth leaves out many times as much. Gives
// whether nothing is withheld but what is too rare to matter.
bool settling_judge(const Answers *answers, Interner *keys, const Depth *earlier, const Depth *now, Interner *settled);

// Takes back the rows that are not among the chain's settled ones, and says why.
void settling_withdraw(const Chain *chain, Answers *answers);
