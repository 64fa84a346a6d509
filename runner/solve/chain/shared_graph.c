// A position's *body* is its edges. One that reads cells has a body for each reading, and is a *fork*. A body with one
// edge is passed through, so a tape has only chance and decisions.
//
// Most forks come late in a step, where it adds up its score. A fork from which play goes straight to the end of the
// step is a *tail*, and is left open as a leaf of the tape. What a tail reads is thus no reason to draft another tape.
// Only where a fork has been seen to lead on to more chance or choice do its reads count, since they tell which it
// does.
//
// So a start's tape depends on that start alone, and not on those that the graph has had before it.
#include "runner/solve/chain/shared_graph.h"

#include "runner/solve/chain/cell_memo.h"

enum { LONGEST_PASSAGE = 10000, NO_BODY = -1 };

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
    int positions, transitions;   // before it was folded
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

    uint32_t draft_stamp, step_stamp;
    uint64_t read;         // by the draft
    uint64_t shaping;      // by any draft
    int met;               // forks, by the draft
    GArray *queue, *edges; // of the draft
    int passage[LONGEST_PASSAGE + 1];
    int latest_actions[1024]; // by the low bits of where they lead: their places among the edges of their states
};

static GArray *array_of(size_t size) { return g_array_new(false, true, (guint)size); }

SharedGraph *shared_graph_new(Sharer *sharer, Tapes *tapes, const Walk *walk, bool finds_actions) {
    SharedGraph *graph = g_new(SharedGraph, 1);
    *graph = (SharedGraph){sharer,
                           tapes,
                           {&sharer->base, walk->most_states, walk->monitor, &graph->halt, walk->advice},
                           .memo = cell_memo_new(sharer->width),
                           interner_new(),
                           interner_new(),
                           interner_new(),
                           array_of(sizeof(int)),
                           array_of(sizeof(Spot)),
                           array_of(sizeof(Ending)),
                           array_of(sizeof(int)),
                           array_of(sizeof(Sketch)),
                           array_of(sizeof(int)),
                           finds_actions ? array_of(sizeof(int)) : NULL,
                           .queue = array_of(sizeof(Drafted)),
                           array_of(sizeof(Edge))};
    return graph;
}

void shared_graph_free(SharedGraph *graph) {
    halt_clear(&graph->halt);
    cell_memo_free(graph->memo);
    interner_free(graph->positions);
    interner_free(graph->changes);
    interner_free(graph->actions);
    GArray *arrays[] = {graph->action_numbers, graph->spots,           graph->endings, graph->bodies,
                        graph->sketches,       graph->sketched_leaves, graph->queue,   graph->edges};
    for (size_t at = 0; at < G_N_ELEMENTS(arrays); at++) g_array_unref(arrays[at]);
    g_clear_pointer(&graph->sketched_nodes, g_array_unref);
    g_free(graph);
}

size_t shared_graph_memory(const SharedGraph *graph) {
    return cell_memo_memory(graph->memo) + interner_memory(graph->positions) + interner_memory(graph->changes) +
           graph->spots->len * sizeof(Spot) + graph->endings->len * sizeof(Ending) +
           graph->sketches->len * sizeof(Sketch) +
           ((size_t)graph->bodies->len + graph->sketched_leaves->len +
            (graph->sketched_nodes ? graph->sketched_nodes->len : 0)) *
               sizeof(int);
}

const StepFacts *shared_graph_facts(const SharedGraph *graph) { return &graph->facts; }
uint64_t shared_graph_shaping(const SharedGraph *graph) { return graph->shaping; }
int64_t shared_graph_played(const SharedGraph *graph) { return graph->played.transitions; }

static Spot *spot_at(const SharedGraph *graph, int position) { return &g_array_index(graph->spots, Spot, position); }
static Ending *ending_at(const SharedGraph *graph, int to) {
    return &g_array_index(graph->endings, Ending, leaf_slot(to));
}
static Body *body_at(const SharedGraph *graph, int body) { return (Body *)&g_array_index(graph->bodies, int, body); }

// --- Playing

static int number_position(SharedGraph *graph, Position position) {
    int number = interner_number(graph->positions, position.bytes, position.size);
    if (number == (int)graph->spots->len) g_array_append_vals(graph->spots, &(Spot){NO_BODY}, 1);
    return number;
}

// Many decisions lead to the same few positions, which are found sooner where they are not strewn among all others.
static int number_action(SharedGraph *graph, Position position) {
    enum { MOST_ACTIONS = 1 << 15 };
    if (graph->action_numbers->len == MOST_ACTIONS) {
        interner_empty(graph->actions);
        graph->action_numbers->len = 0;
    }
    guint action = (guint)interner_number(graph->actions, position.bytes, position.size);
    if (action == graph->action_numbers->len)
        g_array_append_vals(graph->action_numbers, &(int){number_position(graph, position)}, 1);
    return g_array_index(graph->action_numbers, int, action);
}

static int number_target(SharedGraph *graph, const Transition *transition, bool is_action) {
    if (transition->ends_game) return CHAIN_END;
    if (transition->within_step) return (is_action ? number_action : number_position)(graph, transition->to);
    int number = interner_number(graph->changes, transition->to.bytes, transition->to.size);
    if (number == (int)graph->endings->len) g_array_set_size(graph->endings, (guint)number + 1);
    return leaf_slot(number);
}

static G_GNUC_NO_INLINE int play(SharedGraph *graph, int position) {
    ChainBuilder *builder = graph->tapes->builder;
    Walk *walk = &graph->walk;
    walk_enter(walk, graph->positions, position);
    Body head = {step_facts_note_position(&graph->played, walk->stepper, position_at(graph->positions, position).size)};
    for (Transition transition; walk_next(walk, &transition); graph->played.transitions++)
        builder_add(builder, number_target(graph, &transition, head.seat), head.seat ? transition.action : 0,
                    &transition);
    builder_end_state(builder);
    const GArray *edges = builder_chain(builder)->edges;
    int body = (int)graph->bodies->len;
    head.count = (int)edges->len;
    g_array_append_vals(graph->bodies, &head, sizeof head / sizeof(int));
    g_array_append_vals(graph->bodies, edges->data, edges->len * (guint)(sizeof(Edge) / sizeof(int)));
    builder_rewind(builder, 0);
    if (!walk_going(walk)) return NO_BODY;
    Spot *spot = spot_at(graph, position);
    if (graph->sharer->read)
        cell_memo_keep(graph->memo, (uint32_t)position, &spot->bodies, graph->sharer->read, body);
    else
        spot->body = body;
    graph->read |= graph->sharer->read;
    return body;
}

// NO_BODY if the walk halts.
static inline int body_of(SharedGraph *graph, int position) {
    const Spot *spot = spot_at(graph, position);
    if (spot->body != NO_BODY) return spot->body;
    int body = cell_memo_find(graph->memo, (uint32_t)position, &spot->bodies, &graph->read);
    return body == NO_ANSWER_YET ? play(graph, position) : body;
}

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
    enum { LARGEST_STEP = 200000 }; // in positions; what is larger needs a walk that can tell a hopeless one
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
    sketch.positions = (int)graph->queue->len;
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
    int body = body_of(graph, number_position(graph, decision));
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
    int root = number_position(graph, from);
    graph->sharer->cells = cells;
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
    graph->facts =
        (StepFacts){sketch->positions, sketch->transitions, graph->played.deciders, graph->played.has_bot_memory};
    if (graph->sketched_nodes) reopen(graph, sketch);
    return sketch->tape;
}
