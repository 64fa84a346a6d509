// A position is the number of a node.
#include "runner/solve/graph/play_stepper.h"

typedef struct {
    Stepper base;
    const BestPlay *play;
    const Edge *edge, *end;
} PlayStepper;

static void enter(Stepper *base, const Position *position) {
    PlayStepper *stepper = (PlayStepper *)base;
    const Graph *graph = stepper->play->graph;
    int node = position ? *(const int *)position->bytes : 0;
    bool is_decision = graph_node(graph, node)->seat != NO_SEAT;
    stepper->edge = chain_edges(graph->chain, node) + (is_decision ? stepper->play->choices[node] : 0);
    stepper->end = is_decision ? stepper->edge + 1 : chain_edges(graph->chain, node + 1);
}

static bool next(Stepper *base, Transition *transition, Halt *halt G_GNUC_UNUSED) {
    PlayStepper *stepper = (PlayStepper *)base;
    if (stepper->edge == stepper->end) return false;
    const Graph *graph = stepper->play->graph;
    const Edge *edge = stepper->edge++;
    const Chance *chance = chain_chance(graph->chain, edge->chance);
    *transition = (Transition){edge->to == CHAIN_END,
                               {&edge->to, sizeof edge->to},
                               chance->large ? CHANCE_LARGE : CHANCE_SMALL,
                               chance->small,
                               chance->large ? chance->large->q : NULL,
                               .within_step = edge->to != CHAIN_END && graph_node(graph, edge->to)->is_within_step};
    transition->rewards = chain_rewards(graph->chain, edge->rewards, &transition->reward_count);
    return true;
}

static void free_stepper(Stepper *stepper) { g_free(stepper); }

static Stepper *copy(const Stepper *base) { return play_stepper_new(((const PlayStepper *)base)->play); }

Stepper *play_stepper_new(const BestPlay *play) {
    PlayStepper *stepper = g_new(PlayStepper, 1);
    *stepper = (PlayStepper){{enter, next, .free = free_stepper, .copy = copy}, play};
    return &stepper->base;
}
