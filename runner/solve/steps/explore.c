// A game's chain has a state for each node of each start's tape. What lies within a step has been folded away where
// possible (fold.c), so a game takes the same room whether it throws its dice in one call or in ten.
//
// The order of the states depends on the game alone, and so do the sums in floating point that are later taken along
// it.
#include "runner/solve/steps/explore.h"

static void add_states(Steps *steps, int start, const int *first_states, GArray *edges) {
    ChainBuilder *builder = steps->tapes->builder;
    const Tape *tape = steps_tape(steps, start);
    const Leaf *leaves = steps_leaves(steps, start);
    for (int at = 0; at < tape->size; at++) {
        edges->len = 0;
        g_array_append_vals(edges, tape->nodes[at]->edges, (guint)tape->nodes[at]->count);
        for (Edge *edge = &g_array_index(edges, Edge, 0), *end = edge + edges->len; edge < end; edge++) {
            if (edge->to >= 0) edge->to += first_states[start];
            if (edge->to >= CHAIN_END) continue;
            const Leaf *leaf = &leaves[leaf_slot(edge->to)];
            edge->to = leaf->to == CHAIN_END ? CHAIN_END : first_states[leaf->to];
            edge->rewards = builder_join_rewards(builder, edge->rewards, leaf->rewards);
        }
        builder_copy_state(builder, &g_array_index(edges, Edge, 0), edges->len);
    }
}

Chain *chain_of_steps(Steps *steps) {
    g_autofree int *first_states = g_new(int, steps_count(steps));
    int states = 0;
    for (int start = 0; start < steps_count(steps); states += steps_tape(steps, start++)->size)
        first_states[start] = states;
    g_autoptr(GArray) edges = g_array_sized_new(false, false, sizeof(Edge), 1);
    for (int start = 0; start < steps_count(steps); start++) add_states(steps, start, first_states, edges);
    Chain *chain = builder_finish(steps->tapes->builder);
    chain_tidy_rewards(chain);
    chain->within_step = memset(g_new(bool, states), true, (size_t)states);
    for (int start = 1; start < steps_count(steps); start++) chain->within_step[first_states[start]] = false;
    return chain;
}

Chain *chain_explore(Stepper *stepper, int64_t most_states, Monitor *monitor, Halt *halt) {
    Walk walk = {stepper, most_states, monitor, halt, "", true, .keeps_every_edge = true, .could_neglect = true};
    g_autoptr(Steps) steps = steps_explore(&walk, SHARE_IF_IT_PAYS, false);
    return steps ? chain_of_steps(steps) : NULL;
}
