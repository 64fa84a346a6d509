// A chain's strongly connected components, in an order in which the game never goes back to an earlier one. An edge
// with a negative `to` leads to none, and states that cannot be reached are in none.
//
// They come in *levels*, by the length of the longest way from them to the end. Those of one level do not depend on
// each other, so they can be taken side by side.
#pragma once

#include "runner/solve/model/chain.h"

// A level has its lone states first, then its small loops, and then its large ones.
typedef enum { KIND_LONE, KIND_LOOP, KIND_LARGE_LOOP, KINDS } ComponentKind;
enum { LARGE_LOOP = 4096 }; // states

typedef struct Components {
    int count, level_count;
    int *starts; // by component and one more: its first place in `states`
    int *states; // ascending within a component
    int *places; // by state: where it stands in `states`
    int *firsts; // by level and kind, and one more: its first component
} Components;

Components components_find(const Chain *chain);

// Of any graph that is laid out as a chain is, with links that begin as an Edge does.
Components components_of_links(int count, const guint *firsts, const void *links, size_t link_size);

// In such a graph without loops, the order of play takes far less work to find. Its states are numbered from `first`,
// and links to lower ones do not count. False if there is a loop. The scratch is by state.
bool order_by_links(int first, int count, const guint *firsts, const void *links, size_t link_size, int *order,
                    int *scratch);

void components_clear(Components *components);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Components, components_clear)

// By kind and one more: the level's first component.
static inline const int *components_level(const Components *components, int level) {
    return components->firsts + (size_t)level * KINDS;
}

int components_count_loops(const Components *components);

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
