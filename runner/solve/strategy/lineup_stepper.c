// A decision of a seat that plays a strategy becomes chance. Any other decision is passed on.
//
// A position is the inner stepper's, followed by every seat's Recall if a strategy needs those.
#include "runner/solve/strategy/lineup.h"

#include "runner/solve/model/rewards.h"

typedef struct {
    Stepper base;
    Lineup lineup;
    Stepper *inner;
    size_t recall_size;
    Oracles oracles;

    // Of the position that was entered.
    Position from;
    Recall recalls[MAX_PLAYERS];
    bool is_decision, is_known;
    Turn turn;

    GString *reached;
    GArray *rewards;
} LineupStepper;

static Position locate(void *stepper) { return ((const LineupStepper *)stepper)->from; }

static void enter(Stepper *base, const Position *position) {
    LineupStepper *stepper = (LineupStepper *)base;
    if (position) stepper->from = (Position){position->bytes, position->size - stepper->recall_size};
    if (position)
        memcpy(stepper->recalls, (const char *)position->bytes + stepper->from.size, stepper->recall_size);
    else
        lineup_start(&stepper->lineup, stepper->recalls);
    stepper->inner->enter(stepper->inner, position ? &stepper->from : NULL);
    stepper->turn = (Turn){.locator = {locate, stepper}};
    stepper->is_decision = stepper->inner->decision(stepper->inner, &stepper->turn.decision);
    stepper->is_known =
        !stepper->is_decision || lineup_find(&stepper->lineup, &stepper->oracles, stepper->recalls, &stepper->turn);
}

// False for an action that the strategy never takes.
static bool weigh(const LineupStepper *stepper, Transition *transition) {
    const Turn *turn = &stepper->turn;
    int weight = strategy_options(stepper->lineup.plays[turn->decision.seat], turn->played)[transition->action].weight;
    if (weight == WHOLE_WEIGHT) return true;
    transition->small_chance = (Ratio){weight, WHOLE_WEIGHT};
    transition->inexact = true;
    return weight > 0;
}

static bool add_price(LineupStepper *stepper, Transition *transition, Halt *halt) {
    Reward price[MOST_PRICE_REWARDS];
    int count = lineup_price(&stepper->lineup, &stepper->turn, transition->action, price);
    if (count == NO_PRICE)
        *halt = (Halt){HALT_FAULT,
                       g_strdup_printf(UNBOUNDED_LOSS, stepper->lineup.plan->game->name, stepper->turn.decision.seat)};
    if (count <= 0) return count == 0;
    GArray *rewards = g_array_set_size(stepper->rewards, 0);
    g_array_append_vals(rewards, transition->rewards, (guint)transition->reward_count);
    rewards_sum(g_array_append_vals(rewards, price, (guint)count));
    transition->rewards = (const Reward *)(void *)rewards->data;
    transition->reward_count = rewards->len;
    return true;
}

static void add_recalls(LineupStepper *stepper, Transition *transition) {
    Recall recalls[MAX_PLAYERS];
    memcpy(recalls, stepper->recalls, stepper->recall_size);
    if (stepper->is_decision) lineup_act(&stepper->lineup, recalls, &stepper->turn, transition->action);
    for (size_t at = 0; at < transition->sighting_count; at++)
        lineup_see(&stepper->lineup, recalls, &transition->sightings[at]);
    g_string_append_len(g_string_truncate(stepper->reached, 0), transition->to.bytes, (gssize)transition->to.size);
    g_string_append_len(stepper->reached, (const char *)recalls, (gssize)stepper->recall_size);
    transition->to = (Position){stepper->reached->str, stepper->reached->len};
}

static bool next(Stepper *base, Transition *transition, Halt *halt) {
    LineupStepper *stepper = (LineupStepper *)base;
    if (!stepper->is_known) {
        *halt = (Halt){HALT_FAULT,
                       g_strdup_printf(UNMET_DECISION, stepper->lineup.plan->game->name, stepper->turn.decision.seat)};
        return false;
    }
    do
        if (!stepper->inner->next(stepper->inner, transition, halt)) return false;
    while (stepper->turn.played && !weigh(stepper, transition));
    if (stepper->turn.judged && !add_price(stepper, transition, halt)) return false;
    if (stepper->recall_size && !transition->ends_game) add_recalls(stepper, transition);
    return true;
}

static bool decision(Stepper *base, Decision *found) {
    const LineupStepper *stepper = (LineupStepper *)base;
    *found = stepper->turn.decision;
    return stepper->is_decision && !stepper->turn.played;
}

static void skip(Stepper *base, int count) {
    Stepper *inner = ((LineupStepper *)base)->inner;
    inner->skip(inner, count);
}

static char *describe(Stepper *base, Subject subject, int nth) {
    Stepper *inner = ((LineupStepper *)base)->inner;
    return inner->describe(inner, subject, nth);
}

static Blame blame(Stepper *base, const Position *sample, size_t count) {
    const LineupStepper *stepper = (LineupStepper *)base;
    if (!stepper->inner->blame) return (Blame){0};
    g_autofree Position *inner_sample = g_new(Position, count);
    for (size_t at = 0; at < count; at++)
        inner_sample[at] = (Position){sample[at].bytes, sample[at].size - stepper->recall_size};
    return stepper->inner->blame(stepper->inner, inner_sample, count);
}

static void free_stepper(Stepper *base) {
    LineupStepper *stepper = (LineupStepper *)base;
    stepper_free(stepper->inner);
    oracles_give_back(&stepper->lineup, &stepper->oracles);
    g_string_free(stepper->reached, true);
    g_array_unref(stepper->rewards);
    g_free(stepper);
}

static Stepper *copy(const Stepper *base) {
    const LineupStepper *stepper = (const LineupStepper *)base;
    return lineup_stepper_new(&stepper->lineup, stepper->inner->copy(stepper->inner));
}

// The last bit of a price may depend on what an oracle has seen, so a judge has just one, which is new.
Stepper *lineup_stepper_new(const Lineup *lineup, Stepper *inner) {
    LineupStepper *stepper = g_new(LineupStepper, 1);
    *stepper = (LineupStepper){{enter, next, decision, describe, blame, free_stepper, inner->skip ? skip : NULL,
                                inner->copy && !lineup->judge ? copy : NULL},
                               *lineup,
                               inner,
                               lineup_needs_recall(lineup) ? lineup->plan->players * sizeof(Recall) : 0,
                               .reached = g_string_new(NULL),
                               .rewards = g_array_new(false, false, sizeof(Reward))};
    stepper->lineup.spare_oracles = NULL;
    return &stepper->base;
}
