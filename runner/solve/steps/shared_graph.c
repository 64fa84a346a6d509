#include "runner/solve/steps/shared_parts.h"

static GArray *zeroed_array(size_t size) { return g_array_new(false, true, (guint)size); }

SharedGraph *shared_graph_new(Sharer *sharer, Tapes *tapes, const Walk *walk, bool finds_actions) {
    SharedGraph *graph = g_new(SharedGraph, 1);
    *graph = (SharedGraph){sharer,
                           tapes,
                           {&sharer->base, walk->most_states, walk->monitor, &graph->halt, walk->advice},
                           .memo = cell_memo_new(sharer->width),
                           interner_new(),
                           interner_new(),
                           interner_new(),
                           zeroed_array(sizeof(int)),
                           zeroed_array(sizeof(Spot)),
                           zeroed_array(sizeof(Ending)),
                           zeroed_array(sizeof(int)),
                           zeroed_array(sizeof(Sketch)),
                           zeroed_array(sizeof(int)),
                           finds_actions ? zeroed_array(sizeof(int)) : NULL,
                           .queue = zeroed_array(sizeof(Drafted)),
                           zeroed_array(sizeof(Edge))};
    graph->preplay = preplay_new(&graph->walk, sharer);
    return graph;
}

void shared_graph_free(SharedGraph *graph) {
    preplay_free(graph->preplay);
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

// --- Playing

int shared_graph_number(SharedGraph *graph, Position position) {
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
        g_array_append_vals(graph->action_numbers, &(int){shared_graph_number(graph, position)}, 1);
    return g_array_index(graph->action_numbers, int, action);
}

static int number_target(SharedGraph *graph, const Transition *transition, bool is_action) {
    if (transition->ends_game) return CHAIN_END;
    if (transition->within_step) return (is_action ? number_action : shared_graph_number)(graph, transition->to);
    int number = interner_number(graph->changes, transition->to.bytes, transition->to.size);
    if (number == (int)graph->endings->len) g_array_set_size(graph->endings, (guint)number + 1);
    return leaf_slot(number);
}

// Of the position that was entered.
static int add_body(SharedGraph *graph, int position) {
    ChainBuilder *builder = graph->tapes->builder;
    Walk *walk = &graph->walk;
    Body head = {step_facts_note_position(&graph->played, walk)};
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
    return body;
}

// The step will need every new position that this one leads on to. Playing them all now lets the crew help.
int shared_graph_play(SharedGraph *graph, int position) {
    Queue found = {graph->positions, interner_count(graph->positions)};
    walk_enter(&graph->walk, graph->positions, position);
    int body = add_body(graph, position);
    graph->read |= graph->sharer->read;
    for (; found.current < interner_count(found.positions) && graph->room_ahead > 0 && !graph->halt.kind;
         found.current++) {
        graph->room_ahead--;
        preplay_enter(graph->preplay, found);
        add_body(graph, found.current);
    }
    preplay_stop(graph->preplay);
    return graph->halt.kind ? NO_BODY : body;
}
