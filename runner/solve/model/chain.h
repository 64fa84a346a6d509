// A game as a Markov chain: its states, and the chance and the rewards of each step between them.
#pragma once

#include "games/core/interner.h"
#include "runner/solve/model/stepper.h"

enum { CHAIN_END = -1, NO_REWARDS = 0 };

typedef struct {
    int to;      // a state, or CHAIN_END
    int chance;  // in the chain's chances
    int rewards; // in the chain's rewards
} Edge;

typedef struct {
    Ratio small;     // need not be in lowest terms
    Fraction *large; // takes its place where it would overflow; else NULL
} Chance;

typedef struct Chain {
    GArray *starts;    // of guint, by state and one more: its first edge. The game begins in state 0.
    GArray *edges;     // of Edge
    GArray *labels;    // of int, by edge, in a chain whose builder was given labels; else empty
    GArray *reals;     // of double, by chance
    GArray *chances;   // of Chance; an inexact chain may have none
    Interner *rewards; // lists of Reward
    bool inexact;      // some chance is no simple fraction, so no answer is one
    double left_out;   // the chance of play that was neglected, and made to end where it was left
    Interner *settled; // where some was: the keys of the rows that can be given all the same
    bool *within_step; // by state, or NULL: it lies within a step, and could not be folded away
} Chain;

Chain *chain_new(void); // with no states, and the empty list of rewards
void chain_free(Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chain, chain_free)

// Drops the lists of rewards that no edge has, and numbers the others in the order of their first edges.
void chain_tidy_rewards(Chain *chain);

static inline int chain_states(const Chain *chain) { return (int)chain->starts->len - 1; }

// A state's edges run up to the next state's first.
static inline const Edge *chain_edges(const Chain *chain, int state) {
    return &g_array_index(chain->edges, Edge, g_array_index(chain->starts, guint, state));
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define FOR_EDGES(edge, chain, state)                                                                                  \
    for (const Edge *edge = chain_edges(chain, state), *edge##_end = chain_edges(chain, (state) + 1);                  \
         (edge) < edge##_end; (edge)++)
// NOLINTEND(bugprone-macro-parentheses)

static inline int chain_label(const Chain *chain, const Edge *edge) {
    return g_array_index(chain->labels, int, edge - chain_edges(chain, 0));
}

static inline const double *chain_reals(const Chain *chain) { return (const double *)(void *)chain->reals->data; }
static inline double chain_real(const Chain *chain, const Edge *edge) { return chain_reals(chain)[edge->chance]; }

static inline const Chance *chain_chance(const Chain *chain, int chance) {
    return &g_array_index(chain->chances, Chance, chance);
}

static inline const Reward *chain_rewards(const Chain *chain, int rewards, size_t *count) {
    const Reward *list = interner_bytes(chain->rewards, rewards, count);
    *count /= sizeof *list;
    return list;
}

static inline void chance_clear(Chance *chance) {
    if (chance->large) fraction_clear(chance->large);
    g_free(chance->large);
}

static inline Fraction chance_fraction(const Chance *chance) {
    Fraction fraction = fraction_of(chance->large ? (Ratio){0, 1} : chance->small);
    if (chance->large) mpq_set(fraction.q, chance->large->q);
    return fraction;
}
