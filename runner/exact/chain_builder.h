// Builds a chain one state at a time. Transitions with the same target and the same rewards become one edge.
#pragma once

#include "runner/exact/chain.h"

typedef struct ChainBuilder ChainBuilder;

ChainBuilder *builder_new(void);
void builder_free(ChainBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChainBuilder, builder_free)

// Adds a transition from the current state to the state `to`, or to CHAIN_END.
void builder_add(ChainBuilder *builder, int to, const Transition *transition);

// Moves on to the next state. The first is state 0.
void builder_end_state(ChainBuilder *builder);

size_t builder_edges(const ChainBuilder *builder);
size_t builder_memory(const ChainBuilder *builder); // of the chances and the rewards, roughly, in bytes

// Hands over the chain. The builder can then only be freed.
Chain *builder_finish(ChainBuilder *builder);
