// A game as a Markov chain: its states, and the chance and the rewards of each step between them.
#pragma once

#include "games/core/interner.h"
#include "runner/exact/stepper.h"

enum { CHAIN_END = -1 };

typedef struct {
    int to;      // a state, or CHAIN_END
    int chance;  // in the chain's chances
    int rewards; // in the chain's rewards
} Edge;

typedef struct {
    GArray *starts;    // of guint, by state and one more: its first edge. The game begins in state 0.
    GArray *edges;     // of Edge
    GArray *chances;   // of Fraction
    Interner *rewards; // lists of Reward
    bool inexact;      // some chance is no simple fraction, so no answer is one
} Chain;

void chain_free(Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)

static inline int chain_states(const Chain *chain) { return (int)chain->starts->len - 1; }

// A state's edges run up to the next state's first.
static inline const Edge *chain_edges(const Chain *chain, int state) {
    return &g_array_index(chain->edges, Edge, g_array_index(chain->starts, guint, state));
}

static inline const Reward *chain_rewards(const Chain *chain, int rewards, size_t *count) {
    const Reward *list = interner_bytes(chain->rewards, rewards, count);
    *count /= sizeof *list;
    return list;
}
