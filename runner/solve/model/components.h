// A chain's strongly connected components, in an order in which the game never goes back to an earlier one. An edge
// with a negative `to` leads to none.
#pragma once

#include "runner/solve/model/chain.h"

typedef struct {
    int count;
    int *starts; // by component and one more: its first place in `states`
    int *states; // ascending within a component
    int *places; // by state: where it stands in `states`
} Components;

Components components_find(const Chain *chain);

// Of any graph that is laid out as a chain is, with links that begin as an Edge does.
Components components_of_links(int count, const guint *firsts, const void *links, size_t link_size);

void components_clear(Components *components);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Components, components_clear)

// One component, whose members are numbered from 0.
typedef struct {
    const Chain *chain;
    const Components *components;
    const int *states;
    int first, size;
} Component;

static inline Component components_at(const Components *components, const Chain *chain, int nth) {
    int first = components->starts[nth];
    return (Component){chain, components, components->states + first, first, components->starts[nth + 1] - first};
}

// The member that an edge leads to, or the component's size if the edge leaves it.
static inline int component_member(const Component *component, const Edge *edge) {
    return edge->to < 0 ? component->size
                        : MIN(component->components->places[edge->to] - component->first, component->size);
}

bool component_is_loop(const Component *component);
bool component_can_be_left(const Component *component);
size_t component_edges(const Component *component);

// Whether the game can end from every state. The fault takes the game's name.
bool components_can_end(const Components *components, const Chain *chain);
#define NEVER_ENDS "%s: the game may never end: it can reach a state from which no outcome leads to the end"
