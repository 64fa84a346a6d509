// What shared_graph.c, which plays the positions, has in common with sketches.c, which makes tapes of them.
//
// A position's *body* is its edges. One that reads cells has a body for each reading, and is a *fork*.
#pragma once

#include "runner/solve/steps/cell_memo.h"
#include "runner/solve/steps/shared_graph.h"

enum { LONGEST_PASSAGE = 10000, NO_BODY = -1 };
enum { LARGEST_STEP = 200000 }; // in positions; what is larger needs a walk that can tell a hopeless one

// Its edges lead to positions, to CHAIN_END, or as a leaf_slot to the changes that end a step.
typedef struct {
    int seat, count;
    Edge edges[];
} Body;

// A position's or some changes' place in the draft, or among the starts.
typedef struct {
    uint32_t stamp; // of the draft, or of the step
    int place;
} Placing;

typedef struct {
    int body;       // of one that reads nothing, once it is known
    bool is_fickle; // it is no tail for some start
    Placing in_draft;
    int rewards; // on the way to that place
    Masks bodies, sketches;
} Spot;

typedef struct {
    Placing in_draft, among_starts;
} Ending;

// A tape, with the tail or the changes at each of its leaves.
typedef struct {
    int tape, leaf_count;
    guint first_leaf, first_node; // the second is among the `sketched_nodes`
    int transitions;              // before it was folded
} Sketch;

// A state of the draft.
typedef struct {
    int position, body, edge_count;
} Drafted;

struct SharedGraph {
    Sharer *sharer;
    Tapes *tapes;
    Walk walk;
    Halt halt;
    CellMemo *memo;
    Interner *positions, *changes;
    Interner *actions;      // some of the positions that decisions lead to
    GArray *action_numbers; // of int, by those: among all positions
    GArray *spots, *endings;
    GArray *bodies; // of int; a body is known by where it begins
    GArray *sketches, *sketched_leaves;
    GArray *sketched_nodes; // of int: their positions; NULL unless it finds actions
    StepFacts facts, played;
    Preplay *preplay;
    int room_ahead; // the positions that may yet be played before the step at hand needs them

    uint32_t draft_stamp, step_stamp;
    uint64_t read;         // by the draft
    uint64_t shaping;      // by any draft
    int met;               // forks, by the draft
    GArray *queue, *edges; // of the draft
    int passage[LONGEST_PASSAGE + 1];
    int latest_actions[1024]; // by the low bits of where they lead: their places among the edges of their states
};

static inline Spot *spot_at(const SharedGraph *graph, int position) {
    return &g_array_index(graph->spots, Spot, position);
}
static inline Ending *ending_at(const SharedGraph *graph, int to) {
    return &g_array_index(graph->endings, Ending, leaf_slot(to));
}
static inline Body *body_at(const SharedGraph *graph, int body) {
    return (Body *)&g_array_index(graph->bodies, int, body);
}

int shared_graph_number(SharedGraph *graph, Position position);

// These two give the position's body for the start at hand, or NO_BODY if the walk halts.
int shared_graph_play(SharedGraph *graph, int position);

static inline int body_of(SharedGraph *graph, int position) {
    const Spot *spot = spot_at(graph, position);
    if (spot->body != NO_BODY) return spot->body;
    int body = cell_memo_find(graph->memo, (uint32_t)position, &spot->bodies, &graph->read);
    return body == NO_ANSWER_YET ? shared_graph_play(graph, position) : body;
}
