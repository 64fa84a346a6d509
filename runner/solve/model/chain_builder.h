// Builds a chain one state at a time. Transitions with the same target, rewards and label become one edge.
#pragma once

#include "runner/solve/model/chain.h"

typedef struct ChainBuilder ChainBuilder;

typedef struct {
    int to, rewards, label;
} Target;

ChainBuilder *builder_new(bool keeps_labels);
void builder_free(ChainBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChainBuilder, builder_free)

// Adds a transition from the current state. `to` is kept as it is given, so it may be a stand-in until the end.
void builder_add(ChainBuilder *builder, int to, int label, const Transition *transition);

// Likewise for a way that has the chance `lead` times one of the chain's own.
void builder_add_product(ChainBuilder *builder, Target target, Ratio lead, int chance);

// The list that gives as much as these two together.
int builder_join_rewards(ChainBuilder *builder, int one, int other);

// Moves on to the next state. The first is state 0.
void builder_end_state(ChainBuilder *builder);

// A whole state, whose edges are kept as they are. The builder must keep no labels.
void builder_copy_state(ChainBuilder *builder, const Edge *edges, guint count);

// Each gives its number in the chain, and adds a copy if it is new.
int builder_number_chance(ChainBuilder *builder, const Chance *chance);
int builder_number_rewards(ChainBuilder *builder, const Reward *rewards, size_t count);

// Goes back to before this state was built.
void builder_rewind(ChainBuilder *builder, int state);

Chain *builder_chain(const ChainBuilder *builder); // the states that have been ended
size_t builder_edges(const ChainBuilder *builder);
size_t builder_memory(const ChainBuilder *builder); // of the chances and the rewards, roughly, in bytes

// Hands over the chain. The builder can then only be freed.
Chain *builder_finish(ChainBuilder *builder);
