// A game as the starts of its steps. Each has a tape, and says where that tape's leaves lead from it.
//
// Start 0 is the start of the game. The others are numbered layer by layer, in an order that does not depend on the
// threads. The numbers of tapes, chances and rewards do depend on those.
#pragma once

#include "runner/solve/steps/shared_graph.h"

typedef struct {
    Interner *starts; // start N is position N - 1
    GArray *tape_of;  // of int, by start
    GArray *firsts;   // of guint, by start and one more: its first leaf
    GArray *leaves;
    Tapes *tapes;
    const Game *game; // the walk's
    size_t edges;     // of the tapes of all starts
    StepFacts facts;  // as if each step had been played by itself
    bool is_shared;   // they were found through a sharer
    DecisionLog *log; // or NULL
    bool has_loop;    // in a tape for the best play, which makes them of no use, so that no more are sought
} Steps;

typedef enum {
    SHARE_IF_IT_PAYS,
    SHARE_ALWAYS, // wherever the stepper can
    SHARE_NEVER,
} Sharing;

// NULL, with the walk halted, if the game fails or is too large. Unless it `keeps_starts`, the result has none.
Steps *steps_explore(Walk *walk, Sharing sharing, bool keeps_starts);

Steps *steps_new(const Walk *walk); // with none yet
void steps_free(Steps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, steps_free)
size_t steps_memory(const Steps *steps); // roughly, in bytes, without the starts

static inline int steps_count(const Steps *steps) { return (int)steps->tape_of->len; }

static inline const Tape *steps_tape(const Steps *steps, int start) {
    return tape_at(steps->tapes, g_array_index(steps->tape_of, int, start));
}

static inline const Leaf *steps_leaves(const Steps *steps, int start) {
    return &g_array_index(steps->leaves, Leaf, g_array_index(steps->firsts, guint, start));
}

// For one who goes through these starts in turn, and is at the first: has the processor fetch what later ones need.
enum { STARTS_AHEAD = 4 }; // the leaves of this one will soon be at hand
static inline __attribute__((always_inline)) void steps_look_ahead(const Steps *steps, const int *starts, int count) {
    if (count <= 3 * STARTS_AHEAD) return;
    __builtin_prefetch(&g_array_index(steps->firsts, guint, starts[3L * STARTS_AHEAD]));
    __builtin_prefetch(&g_array_index(steps->tape_of, int, starts[3L * STARTS_AHEAD]));
    __builtin_prefetch(steps_leaves(steps, starts[2L * STARTS_AHEAD]));
    __builtin_prefetch(steps_leaves(steps, starts[2L * STARTS_AHEAD] + 1));
}

// From this many edges on, it pays to take starts with the same tape together.
enum { HEAVY_TAPE = 64 };
void steps_sort_by_tape(const Steps *steps, int *starts, int count);

// --- For those who find them

// The starts that have been found, and have no step yet.
static inline int steps_waiting(const Steps *steps) {
    return steps->has_loop ? 0 : 1 + interner_count(steps->starts) - steps_count(steps);
}

// Ends the next start, whose leaves have been appended, and admits it.
bool steps_add(Steps *steps, int tape, Walk *walk);

// Likewise, after drafting its step.
bool steps_add_next(Steps *steps, Drafter *drafter);
// Appends the leaves of the drafter's last tape. Each leads to its number among these starts, plus 1.
void steps_append_leaves(const Drafter *drafter, Interner *starts, GArray *leaves);

// Goes on from the steps so far, on all the monitor's threads.
void steps_finish_in_batches(Steps *steps, Drafter *drafter);

// Finds them all anew through the walk's sharer. NULL if that is no use, or with the walk halted.
Steps *steps_explore_shared(Walk *walk, Sharing sharing, bool keeps_starts);
