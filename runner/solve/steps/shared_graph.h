// One graph for the steps of all starts, which grows as they need it. A transition is played once for all the starts
// that agree on the cells that it reads, and a tape is drafted once for all that agree on what decides its shape.
#pragma once

#include "runner/solve/model/sharer.h"
#include "runner/solve/steps/drafter.h"

typedef struct SharedGraph SharedGraph;

// Where a leaf of a tape leads from one start.
typedef struct {
    int to;      // a start, or CHAIN_END
    int rewards; // on the way
} Leaf;

// It borrows the sharer and the tapes, and goes by the walk's limit and monitor.
SharedGraph *shared_graph_new(Sharer *sharer, Tapes *tapes, const Walk *walk, bool finds_actions);
void shared_graph_free(SharedGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SharedGraph, shared_graph_free)
size_t shared_graph_memory(const SharedGraph *graph); // roughly, in bytes

// The number of the tape from a position of the sharer to the end of its step. Appends its leaves, whose starts are
// numbered by their cells, from 1. NO_TAPE if the sharer halts or the step is too large; the graph is then of no more
// use.
enum { NO_TAPE = -1 };
int shared_graph_step(SharedGraph *graph, Position from, const CellValue *cells, Interner *starts, GArray *leaves);

// For a graph that `finds_actions`, and the cells of its last step: makes `edges` those of a decision, one for each
// action, as edges of that step's tape. Gives the seat; or 0 if the tape lacks what they lead to, and is then of no
// more use here.
int shared_graph_actions(SharedGraph *graph, Position decision, GArray *edges);

// A bit for each cell that has decided the shape of a tape. Starts that agree on these are best taken together.
uint64_t shared_graph_shaping(const SharedGraph *graph);

// What the last step would have taken, had it been played by itself; and all the transitions that were played.
const StepFacts *shared_graph_facts(const SharedGraph *graph);
int64_t shared_graph_played(const SharedGraph *graph);
