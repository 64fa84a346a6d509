#include "runner/solve/solution/solved_chain.h"

#include "runner/solve/model/rewards.h"

// A position.
typedef struct {
    int start, node;
} Place;

typedef struct {
    Stepper base;
    const Solution *solution;
    Appraiser appraiser;
    int start; // that it has appraised
    const Edge *edge, *end;
    Place reached;
    GArray *rewards;
} SolvedStepper;

static void enter(Stepper *base, const Position *position) {
    SolvedStepper *stepper = (SolvedStepper *)base;
    const Steps *steps = stepper->solution->steps;
    Place place = position ? *(const Place *)position->bytes : (Place){0, 0};
    if (place.start != stepper->start)
        appraise(&stepper->appraiser, steps_tape(steps, place.start), steps_leaves(steps, place.start),
                 stepper->solution->values);
    const TapeNode *node = stepper->appraiser.tape->nodes[place.node];
    stepper->start = place.start;
    stepper->edge = node->seat ? appraised_choice(&stepper->appraiser, place.node) : node->edges;
    stepper->end = stepper->edge + (node->seat ? 1 : node->count);
}

static void add_rewards(SolvedStepper *stepper, int list) {
    if (list == NO_REWARDS) return;
    size_t count;
    const Reward *rewards = chain_rewards(tapes_chain(stepper->appraiser.tapes), list, &count);
    rewards_sum(g_array_append_vals(stepper->rewards, rewards, (guint)count));
}

static bool next(Stepper *base, Transition *transition, Halt *halt G_GNUC_UNUSED) {
    SolvedStepper *stepper = (SolvedStepper *)base;
    if (stepper->edge == stepper->end) return false;
    const Steps *steps = stepper->solution->steps;
    const Edge *edge = stepper->edge++;
    const Chance *chance = chain_chance(tapes_chain(steps->tapes), edge->chance);
    Leaf leaf = edge->to < CHAIN_END ? steps_leaves(steps, stepper->start)[leaf_slot(edge->to)] : (Leaf){edge->to};
    stepper->reached = edge->to < 0 ? (Place){leaf.to, 0} : (Place){stepper->start, edge->to};
    stepper->rewards->len = 0;
    add_rewards(stepper, edge->rewards);
    add_rewards(stepper, leaf.rewards);
    *transition = (Transition){leaf.to == CHAIN_END,
                               {&stepper->reached, sizeof stepper->reached},
                               chance->large ? CHANCE_LARGE : CHANCE_SMALL,
                               chance->small,
                               chance->large ? chance->large->q : NULL,
                               .rewards = (const Reward *)(void *)stepper->rewards->data,
                               stepper->rewards->len,
                               edge->to >= 0};
    return true;
}

static void free_stepper(Stepper *base) {
    SolvedStepper *stepper = (SolvedStepper *)base;
    appraiser_clear(&stepper->appraiser);
    g_array_unref(stepper->rewards);
    g_free(stepper);
}

static Stepper *copy(const Stepper *base) { return solved_stepper_new(((const SolvedStepper *)base)->solution); }

Stepper *solved_stepper_new(const Solution *solution) {
    SolvedStepper *stepper = g_new(SolvedStepper, 1);
    *stepper = (SolvedStepper){{enter, next, .free = free_stepper, .copy = copy},
                               solution,
                               {&solution->gains, solution->steps->tapes},
                               -1,
                               .rewards = g_array_new(false, false, sizeof(Reward))};
    return &stepper->base;
}
