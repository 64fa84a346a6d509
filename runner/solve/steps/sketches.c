// Drafts the tapes of a shared graph. A body with one edge is passed through, so a tape has only chance and decisions.
//
// Most forks come late in a step, where it adds up its score. A fork from which play goes straight to the end of the
// step is a *tail*, and is left open as a leaf of the tape. What a tail reads is thus no reason to draft another tape.
// Only where a fork has been seen to lead on to more chance or choice do its reads count, since they tell which it
// does.
//
// So a start's tape depends on that start alone, and not on those that the graph has had before it.
#include "runner/solve/steps/shared_parts.h"

// Goes through the position that the way leads to, if its body has one edge.
static inline bool pass_through(SharedGraph *graph, int body, Leaf *way) {
    if (body == NO_BODY || body_at(graph, body)->count != 1) return false;
    const Edge *edge = body_at(graph, body)->edges;
    way->to = edge->to;
    if (edge->rewards != NO_REWARDS)
        way->rewards = builder_join_rewards(graph->tapes->builder, way->rewards, edge->rewards);
    return true;
}

// False if it is no tail for the start at hand.
static bool follow_tail(SharedGraph *graph, Leaf *way) {
    for (int passed = 0; way->to >= 0; passed++)
        if (passed == LONGEST_PASSAGE || !pass_through(graph, body_of(graph, way->to), way)) return false;
    return true;
}

// --- Drafting

static int place_leaf(SharedGraph *graph, Sketch *sketch, int to, Placing *placing) {
    if (placing->stamp == graph->draft_stamp) return placing->place;
    g_array_append_val(graph->sketched_leaves, to);
    *placing = (Placing){graph->draft_stamp, leaf_slot(sketch->leaf_count++)};
    return placing->place;
}

// Follows the way through bodies with one edge. True if that ends the step; the draft has then read only what told so.
static bool is_tail(SharedGraph *graph, Leaf *way, uint64_t read) {
    int passed = 0;
    for (bool goes_on = true; goes_on && way->to >= 0;) {
        int position = graph->passage[passed++] = way->to;
        // A script that goes round for ever is better told of by a stepper that does not pause at reads.
        if (passed > LONGEST_PASSAGE) graph->halt.kind = HALT_DECLINED;
        goes_on = !graph->halt.kind && pass_through(graph, body_of(graph, position), way);
        if (spot_at(graph, position)->is_fickle) read = graph->read;
    }
    graph->met += passed;
    if (way->to < 0) graph->read = read;
    while (way->to >= 0 && passed > 0) spot_at(graph, graph->passage[--passed])->is_fickle = true;
    return way->to < 0;
}

static void place_spot(SharedGraph *graph, int position, Leaf way) {
    spot_at(graph, position)->in_draft = (Placing){graph->draft_stamp, way.to};
    spot_at(graph, position)->rewards = way.rewards;
}

// Takes the way on to its place in the draft. It is of no use if the walk halts.
static Leaf find_place(SharedGraph *graph, Sketch *sketch, Leaf way) {
    for (int passed = 0; way.to >= 0 && !graph->halt.kind; passed++) {
        int position = way.to;
        const Spot *spot = spot_at(graph, position);
        // Rewards are always added up in the order of play, whichever of the positions have been placed.
        if (spot->in_draft.stamp == graph->draft_stamp && (way.rewards == NO_REWARDS || spot->rewards == NO_REWARDS))
            return (Leaf){spot->in_draft.place, way.rewards + spot->rewards};
        uint64_t read = graph->read;
        int body = body_of(graph, position);
        graph->met += spot_at(graph, position)->body == NO_BODY;
        if (passed == LONGEST_PASSAGE) graph->halt.kind = HALT_DECLINED;
        if (graph->halt.kind) break;
        Leaf end = way;
        if (body_at(graph, body)->count != 1) {
            spot_at(graph, position)->is_fickle = true;
            place_spot(graph, position, (Leaf){(int)graph->queue->len});
            g_array_append_vals(graph->queue, &(Drafted){position, body}, 1);
        } else if (spot_at(graph, position)->body != NO_BODY) {
            pass_through(graph, body, &way);
        } else if (is_tail(graph, &end, read)) {
            place_spot(graph, position,
                       (Leaf){place_leaf(graph, sketch, position, &spot_at(graph, position)->in_draft)});
        } else {
            way = end;
        }
    }
    if (way.to < CHAIN_END) way.to = place_leaf(graph, sketch, way.to, &ending_at(graph, way.to)->in_draft);
    return way;
}

// Makes the edge skip a position that it only ever passes through.
static void shorten(const SharedGraph *graph, Edge *edge) {
    int body = edge->to < 0 ? NO_BODY : spot_at(graph, edge->to)->body;
    if (body != NO_BODY && body_at(graph, body)->count == 1 && body_at(graph, body)->edges->rewards == NO_REWARDS)
        edge->to = body_at(graph, body)->edges->to;
}

// Makes an edge of a body into one of the draft.
static inline Edge follow(SharedGraph *graph, Sketch *sketch, int body, int nth) {
    Edge *own = &body_at(graph, body)->edges[nth];
    const Spot *spot = own->to >= 0 ? spot_at(graph, own->to) : NULL;
    bool is_placed = spot && spot->in_draft.stamp == graph->draft_stamp;
    if (!is_placed) shorten(graph, own);
    Edge edge = *own;
    Leaf way = is_placed ? (Leaf){spot->in_draft.place, spot->rewards}
                         : find_place(graph, sketch, (Leaf){edge.to, NO_REWARDS});
    if (!is_placed && edge.to >= 0) place_spot(graph, edge.to, way);
    if (edge.rewards != NO_REWARDS)
        way.rewards = builder_join_rewards(graph->tapes->builder, edge.rewards, way.rewards);
    return (Edge){way.to, edge.chance, way.rewards};
}

// Of actions that come to the same, the first stands for all. The last of these is held against just one other.
static bool repeats_action(SharedGraph *graph, const Edge *edges, int last) {
    int *before = &graph->latest_actions[(unsigned)edges[last].to % G_N_ELEMENTS(graph->latest_actions)];
    bool repeats =
        *before < last && edges[*before].to == edges[last].to && edges[*before].rewards == edges[last].rewards;
    if (!repeats) *before = last;
    return repeats;
}

// The first state keeps all its actions, for those who ask what each is worth.
static void draft_state(SharedGraph *graph, Sketch *sketch, guint state) {
    int body = g_array_index(graph->queue, Drafted, state).body, count = body_at(graph, body)->count, kept = 0;
    bool keeps_all = state == 0 || !body_at(graph, body)->seat;
    guint first = graph->edges->len;
    Edge *edges = &g_array_index(g_array_set_size(graph->edges, first + (guint)count), Edge, first);
    for (int at = 0; at < count; at++) {
        edges[kept] = follow(graph, sketch, body, at);
        kept += keeps_all || !repeats_action(graph, edges, kept);
    }
    graph->edges->len = first + (guint)kept;
    g_array_index(graph->queue, Drafted, state).edge_count = kept;
    sketch->transitions += count;
}

// The question for a body is the position itself.
static uint32_t sketch_question(int root) { return (uint32_t)root | UINT32_C(1) << 31; }

// Gives the number of the sketch, or NO_TAPE if the walk halts.
static int draft(SharedGraph *graph, int root) {
    Sketch sketch = {.first_leaf = graph->sketched_leaves->len};
    graph->draft_stamp++;
    graph->read = graph->queue->len = graph->edges->len = graph->met = 0;
    g_array_append_vals(graph->queue, &(Drafted){root, body_of(graph, root)}, 1);
    for (guint state = 0; state < graph->queue->len && !graph->halt.kind; state++) {
        draft_state(graph, &sketch, state);
        if (graph->met > 10 * LARGEST_STEP || state > LARGEST_STEP) graph->halt.kind = HALT_DECLINED;
    }
    if (graph->halt.kind) return NO_TAPE;
    for (guint state = 0, first = 0; state < graph->queue->len; state++) {
        const Drafted *drafted = &g_array_index(graph->queue, Drafted, state);
        builder_copy_state(graph->tapes->builder, &g_array_index(graph->edges, Edge, first),
                           (guint)drafted->edge_count);
        tapes_note_state(graph->tapes, (StateNote){body_at(graph, drafted->body)->seat, drafted->position});
        first += (guint)drafted->edge_count;
    }
    sketch.tape = tapes_finish_draft(graph->tapes, sketch.leaf_count);
    if (graph->sketched_nodes) {
        sketch.first_node = graph->sketched_nodes->len;
        g_array_append_vals(graph->sketched_nodes, graph->tapes->origins->data, graph->tapes->origins->len);
    }
    int number = (int)g_array_append_val(graph->sketches, sketch)->len - 1;
    cell_memo_keep(graph->memo, sketch_question(root), &spot_at(graph, root)->sketches, graph->read, number);
    graph->shaping |= graph->read;
    return number;
}

// --- One start

// False if a leaf turns out to be no tail. The leaves still lead to changes.
static bool follow_leaves(SharedGraph *graph, const Sketch *sketch, Leaf *leaves) {
    for (int at = 0; at < sketch->leaf_count; at++) {
        leaves[at] = (Leaf){g_array_index(graph->sketched_leaves, int, sketch->first_leaf + (guint)at), NO_REWARDS};
        if (!follow_tail(graph, &leaves[at])) return false;
    }
    return true;
}

static int number_start(SharedGraph *graph, int to, const CellValue *cells, Interner *starts) {
    Placing *placing = &ending_at(graph, to)->among_starts;
    if (placing->stamp == graph->step_stamp) return placing->place;
    CellValue next[MOST_CELLS];
    size_t size = graph->sharer->width * sizeof *cells;
    memcpy(next, cells, size);
    Position changes = position_at(graph->changes, leaf_slot(to));
    for (const Change *change = changes.bytes, *end = change + changes.size / sizeof *change; change < end; change++)
        next[change->cell] = change->value;
    *placing = (Placing){graph->step_stamp, 1 + interner_number(starts, next, size)};
    return placing->place;
}

// Marks its nodes and leaves as if it had just been drafted.
static void reopen(SharedGraph *graph, const Sketch *sketch) {
    graph->draft_stamp++;
    for (int place = 0; place < tape_at(graph->tapes, sketch->tape)->size; place++)
        place_spot(graph, g_array_index(graph->sketched_nodes, int, sketch->first_node + (guint)place), (Leaf){place});
    for (int at = 0; at < sketch->leaf_count; at++) {
        int to = g_array_index(graph->sketched_leaves, int, sketch->first_leaf + (guint)at);
        if (to >= 0)
            place_spot(graph, to, (Leaf){leaf_slot(at)});
        else
            ending_at(graph, to)->in_draft = (Placing){graph->draft_stamp, leaf_slot(at)};
    }
}

int shared_graph_actions(SharedGraph *graph, Position decision, GArray *edges) {
    int body = body_of(graph, shared_graph_number(graph, decision));
    Sketch beyond = {0};
    graph->queue->len = edges->len = 0;
    for (int at = 0; !graph->halt.kind && at < body_at(graph, body)->count; at++) {
        Edge edge = follow(graph, &beyond, body, at);
        g_array_append_val(edges, edge);
    }
    graph->sketched_leaves->len -= (guint)beyond.leaf_count;
    return graph->halt.kind || graph->queue->len || beyond.leaf_count ? 0 : body_at(graph, body)->seat;
}

int shared_graph_step(SharedGraph *graph, Position from, const CellValue *cells, Interner *starts, GArray *leaves) {
    int root = shared_graph_number(graph, from);
    graph->sharer->cells = cells;
    graph->room_ahead = LARGEST_STEP;
    cell_memo_turn_to(graph->memo, cells);
    int number = cell_memo_find(graph->memo, sketch_question(root), &spot_at(graph, root)->sketches, &graph->read);
    guint first = leaves->len;
    graph->step_stamp++;
    const Sketch *sketch;
    for (;; number = NO_ANSWER_YET) {
        if (number == NO_ANSWER_YET && !graph->halt.kind) number = draft(graph, root);
        if (graph->halt.kind) return NO_TAPE;
        sketch = &g_array_index(graph->sketches, Sketch, number);
        g_array_set_size(leaves, first + (guint)sketch->leaf_count);
        if (!sketch->leaf_count || follow_leaves(graph, sketch, &g_array_index(leaves, Leaf, first))) break;
    }
    for (guint at = first; at < leaves->len; at++) {
        int *to = &g_array_index(leaves, Leaf, at).to;
        if (*to != CHAIN_END) *to = number_start(graph, *to, cells, starts);
    }
    graph->facts = (StepFacts){sketch->transitions, graph->played.deciders, graph->played.has_bot_memory};
    if (graph->sketched_nodes) reopen(graph, sketch);
    return sketch->tape;
}
