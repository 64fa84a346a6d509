// What one of two deciders has learnt in the rounds of regrets.c, laid out so that threads can share a round.
//
// Its situations are *forks* in a tree of sequences. That is cut into a *part* for each thread, with about equal work,
// and the *crown*: the few forks whose branches lie in more than one part. Every sum has its terms in the same order
// wherever the cuts fall.
#pragma once

#include "runner/solve/strategy/histories.h"

#define REGRET_SLIP 1e-30 // the least chance that the other decider is reckoned to give an action

// A tree has its own numbers for its sequences, so that each part's are dense.
typedef struct {
    int parent, first, end; // sequences
    int sink;               // where its worth is added: its parent, or under the crown a place of its own; 0 for a root
    bool is_settled;        // so its chances stay as they are
} Fork;

typedef struct {
    GArray *forks;   // in the order of their situations
    GArray *entries; // its payoffs
} TreePart;

typedef struct {
    int part_count;
    TreePart *parts;                                         // and then the crown, which has no entries
    GPtrArray *joints;                                       // the forks in the crown or right under it, in order
    double *regrets, *chances, *reach, *mean_reach, *worths; // by sequence
} RegretTree;

typedef struct {
    RegretTree trees[2]; // by decider
    Fork **forks;        // by situation
} RegretTrees;

RegretTrees regret_trees_new(const Strategy *strategy, const Histories *histories, int threads);
void regret_trees_clear(RegretTrees *trees);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RegretTrees, regret_trees_clear)

// Round 0 only sets the chances from the regrets.
void regret_trees_play_round(const RegretTrees *trees, int64_t round);
