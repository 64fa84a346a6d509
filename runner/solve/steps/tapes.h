// A *tape* is the graph of one step, with the starts that it leads to left open as its *leaves*. So many steps have the
// same tape, and many tapes have the same nodes; each is kept once.
#pragma once

#include "runner/solve/steps/fold.h"

// An edge leads to a node of its tape, to CHAIN_END, or below that to a leaf. This maps such a `to` and the number of
// the leaf to each other.
static inline int leaf_slot(int number) { return CHAIN_END - 1 - number; }

typedef struct {
    int count;
    uint16_t seat; // that chooses an edge here; 0 where chance does
    uint16_t has_rewards;
    Edge edges[];
} TapeNode;

// Play begins at node 0, and only goes on to later nodes unless the step has a loop.
typedef struct {
    int size, leaf_count, edge_count;
    uint16_t has_loop, lacks_rewards; // the second, if a loop that gave some was folded away
    double folded_gain;               // the largest amount that such a loop added to the aim, or took from it
    const TapeNode *nodes[];
} Tape;

// A tape is first drafted as the builder's states. The builder has the chances and the rewards of all tapes.
typedef struct {
    ChainBuilder *builder;
    Interner *nodes, *all;
    GArray *notes;   // by state of the draft
    GArray *origins; // of int, by node of the last tape that was drafted
    GArray *order, *places;
    GString *node, *tape;
    const Tape *last; // that was drafted, or NULL
    const Game *game; // if loops are folded away (fold_loops.h). It is dropped at the first that must stay.
} Tapes;

Tapes *tapes_new(const Game *game);
void tapes_free(Tapes *tapes);
size_t tapes_memory(const Tapes *tapes); // roughly, in bytes

static inline const Tape *tape_at(const Tapes *tapes, int number) { return interner_bytes(tapes->all, number, NULL); }
static inline const Chain *tapes_chain(const Tapes *tapes) { return builder_chain(tapes->builder); }

// For each state of the draft, once the builder has ended it.
static inline void tapes_note_state(Tapes *tapes, StateNote note) { g_array_append_val(tapes->notes, note); }

// Folds the draft, and gives the number of its tape. That leaves the builder empty.
int tapes_finish_draft(Tapes *tapes, int leaf_count);
void tapes_drop_draft(Tapes *tapes);

// Takes tapes and lists of rewards from others into these, and remembers what each has become.
typedef struct Adoption Adoption;
Adoption *adoption_new(Tapes *tapes, const Tapes *others);
void adoption_free(Adoption *adoption);
int adopt_tape(Adoption *adoption, int tape);
int adopt_rewards(Adoption *adoption, int rewards);
