// A chain's strongly connected components, in an order in which the game never goes back to an earlier one.
#pragma once

#include "runner/exact/chain.h"

typedef struct {
    int count;
    int *starts; // by component and one more: its first place in `states`
    int *states; // ascending within a component
    int *places; // by state: where it stands in `states`
} Components;

Components components_find(const Chain *chain);
void components_clear(Components *components);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Components, components_clear)

// One component, whose members are numbered from 0.
typedef struct {
    const Chain *chain;
    const Components *components;
    const int *states;
    int first, size;
} Loop;

static inline Loop components_loop(const Components *components, const Chain *chain, int component) {
    int first = components->starts[component];
    return (Loop){chain, components, components->states + first, first, components->starts[component + 1] - first};
}

// The member that an edge leads to, or the loop's size if the edge leaves it.
static inline int loop_member(const Loop *loop, const Edge *edge) {
    return edge->to == CHAIN_END ? loop->size : MIN(loop->components->places[edge->to] - loop->first, loop->size);
}

bool loop_can_repeat(const Loop *loop);
bool loop_can_end(const Loop *loop);
