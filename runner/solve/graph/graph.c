#include "runner/solve/graph/graph.h"

#include "runner/solve/walk/preplay.h"
#include "runner/solve/walk/scout.h"

enum { PLAIN_LABEL = 0 }; // of an edge that shows nothing, and is no action but the first

typedef struct {
    Walk *walk;
    Graph *graph;
    ChainBuilder *builder;
    GArray *label; // of Shown
    Preplay *preplay;
} Explorer;

static int number_event(Explorer *explorer, const Transition *transition, int nth) {
    Graph *graph = explorer->graph;
    Stepper *stepper = explorer->walk->stepper;
    int event = interner_number(graph->events, transition->sightings[nth].bytes, transition->sightings[nth].size);
    if (event < (int)graph->event_texts->len) return event;
    walk_catch_up(explorer->walk);
    g_ptr_array_add(graph->event_texts, stepper->describe(stepper, DESCRIBE_SIGHTING, nth));
    return event;
}

static int number_label(Explorer *explorer, const Transition *transition, int action) {
    if (action == 0 && transition->sighting_count == 0) return PLAIN_LABEL;
    Shown *label = &g_array_index(g_array_set_size(explorer->label, (guint)transition->sighting_count + 1), Shown, 0);
    label[0] = (Shown){0, action};
    for (int nth = 0; nth < (int)transition->sighting_count; nth++)
        label[nth + 1] = (Shown){transition->sightings[nth].seats, number_event(explorer, transition, nth)};
    return interner_number(explorer->graph->labels, label, explorer->label->len * sizeof *label);
}

static size_t memory_beside_positions(const Graph *graph, size_t edges) {
    return interner_memory(graph->views) + 3 * interner_memory(graph->events) + interner_memory(graph->labels) +
           graph->nodes->len * (sizeof(GraphNode) + sizeof(guint)) + edges * (sizeof(Edge) + sizeof(int));
}

static bool admit(Explorer *explorer) {
    size_t bytes = memory_beside_positions(explorer->graph, builder_edges(explorer->builder));
    return walk_admit(explorer->walk, (Holdings){explorer->graph->positions, NULL, explorer->builder, bytes});
}

static void expand(Explorer *explorer, int position) {
    Graph *graph = explorer->graph;
    Walk *walk = explorer->walk;
    walk_scout(walk, (Queue){graph->positions, position}, (Queue){0});
    preplay_enter(explorer->preplay, (Queue){graph->positions, position});
    Decision decision;
    bool is_decision = walk_decision(walk, &decision) && decision.decider == DECIDER_CALLER;
    if (is_decision) {
        GraphNode *node = &g_array_index(graph->nodes, GraphNode, position + 1);
        *node = (GraphNode){interner_number(graph->views, decision.view, decision.view_size), (int)decision.game_size,
                            (uint8_t)decision.seat, node->is_within_step};
        graph->deciders |= seat_bit(decision.seat);
    }
    for (Transition transition; walk_next(walk, &transition);) {
        int to = transition.ends_game ? CHAIN_END
                                      : 1 + interner_number(graph->positions, transition.to.bytes, transition.to.size);
        if (to == graph_size(graph))
            g_array_append_vals(graph->nodes, &(GraphNode){.is_within_step = transition.within_step}, 1);
        int label = number_label(explorer, &transition, is_decision ? transition.action : 0);
        builder_add(explorer->builder, to, label, &transition);
        if (walk_is_long(walk)) admit(explorer);
    }
    builder_end_state(explorer->builder);
}

Graph *graph_new(void) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){.nodes = g_array_new(false, false, sizeof(GraphNode)),
                     interner_new(),
                     interner_new(),
                     interner_new(),
                     g_ptr_array_new_with_free_func(g_free),
                     interner_new()};
    return graph;
}

Graph *graph_explore(Walk *walk) {
    Graph *graph = graph_new();
    g_array_append_vals(graph->nodes, &(GraphNode){0}, 1);
    interner_number(graph->labels, &(Shown){0}, sizeof(Shown));
    g_autoptr(ChainBuilder) builder = builder_new(true);
    g_autoptr(GArray) label = g_array_new(false, false, sizeof(Shown));
    g_autoptr(Preplay) preplay = preplay_new(walk, NULL);
    Explorer explorer = {walk, graph, builder, label, preplay};
    monitor_set_phase(walk->monitor, PHASE_EXPLORING);
    for (int position = GAME_START; admit(&explorer) && position < interner_count(graph->positions); position++)
        expand(&explorer, position);
    preplay_stop(preplay);
    graph->chain = builder_finish(builder);
    if (!walk_going(walk)) {
        graph_free(graph);
        return NULL;
    }
    graph->components = components_find(graph->chain);
    return graph;
}

void graph_free(Graph *graph) {
    g_clear_pointer(&graph->chain, chain_free);
    components_clear(&graph->components);
    g_array_unref(graph->nodes);
    interner_free(graph->positions);
    interner_free(graph->views);
    interner_free(graph->events);
    g_ptr_array_unref(graph->event_texts);
    interner_free(graph->labels);
    g_free(graph);
}

size_t graph_memory(const Graph *graph) {
    return interner_memory(graph->positions) +
           memory_beside_positions(graph, graph->chain ? graph->chain->edges->len : 0);
}

int graph_example_of(const Graph *graph, const Component *component) {
    for (int member = 0; member < component->size; member++)
        if (graph_node(graph, component->states[member])->seat) return component->states[member];
    return component->states[0];
}
