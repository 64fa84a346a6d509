// The match's parameters, metrics, and the checks across them.
#include "games/janken/match.h"

enum { MAX_THROWS = 1000000000, THROWS_IN_A_BLOCK = 1 << 20 };
enum { THROWS = CIRCLE_PARAMS, FIRST_TO };

static const Param params[] = {
    CIRCLE_PARAM_ROWS,
    [THROWS] = {"throws", "Throws in a match, ties included", "1000", PARAM_COUNT, .min = 1, .max = MAX_THROWS},
    [FIRST_TO] = {"first_to", "Ends the match early, once a seat has won this many throws; 0 never does", "0",
                  PARAM_COUNT, .min = 0, .max = MAX_THROWS},
    {0},
};

static const Metric metrics[] = {
    [SCORE] = {"score", "Throws won less throws lost", METRIC_COUNT, "seat"},
    [WIN] = WIN_METRIC,
    [TIE] = {"tie", "Chance that the match ends level", METRIC_CHANCE},
    {0},
};

static bool check_match(Plan *plan, const Match *match) {
    if (match->first_to > match->throws)
        return plan_refuse(plan, FIRST_TO, WHOLE_VALUE, "nobody can win %d of only %d throws; raise `throws`",
                           match->first_to, match->throws);
    if (plan->simulating && SEATS * match->goal > plan->limits.steps)
        return plan_refuse(plan, match->first_to ? FIRST_TO : THROWS, WHOLE_VALUE,
                           "%d throws take %d decisions; raise `limits: steps` from %" G_GINT64_FORMAT, match->goal,
                           SEATS * match->goal, plan->limits.steps);
    for (const Player *player = plan->seats; player < plan->seats + plan->players; player++)
        if (player->bot == &match_constant && value_int(&player->options[CONSTANT_HAND]) > match->circle.hands)
            return plan_refuse(plan, SEATS_PARAM, WHOLE_VALUE, "%s.hand is %d, but there are only %d hands",
                               player->name, value_int(&player->options[CONSTANT_HAND]), match->circle.hands);
    return true;
}

static void fill_setup(Plan *plan, Match *match) {
    const Circle *circle = &match->circle;
    int hands = circle->hands, *beats = plan_memory(plan, sizeof *beats * hands * hands);
    double *shares = plan_memory(plan, hands * sizeof *shares);
    match->beats = (Ints){beats, hands};
    match->equilibrium = (Reals){shares, hands};
    for (int hand = 1; hand <= hands; hand++) {
        *shares++ = ratio_real(mix_share(match->unbeatable, circle, hand));
        for (int other = 1; other <= hands; other++) *beats++ = circle_result(circle, hand, other);
    }
}

// The kernel counts no decisions, so a match that could pass `limits: steps` is left to the rules.
static void fit_kernel(Plan *plan, Match *match) {
    if (!match->built_in || SEATS * match->throws > plan->limits.steps) return;
    // Long matches go in short blocks, so that a run can still be shared out and stopped.
    uint64_t block = KERNEL_MAX_BLOCK;
    while (block > KERNEL_MIN_BLOCK && block * match->goal > THROWS_IN_A_BLOCK) block /= 2;
    match->kernel = (Kernel){KERNEL_VARIANTS(match_kernel), block};
    plan->kernel = &match->kernel;
}

static bool prepare(Plan *plan) {
    Match *match = plan_memory(plan, sizeof *match);
    match->throws = value_int(&plan->params[THROWS]);
    match->first_to = value_int(&plan->params[FIRST_TO]);
    match->goal = match->first_to ? match->first_to : match->throws;
    if (!circle_prepare(plan, &match->circle) || !plan_seat(plan, SEATS) || !check_match(plan, match)) return false;

    plan->config = match;
    plan->actions = match->circle.hands;
    plan->shapes[SCORE] = (Shape){.items = {1, SEATS}, .least = -match->goal, .most = match->goal};
    plan->shapes[WIN].items = (Items){1, SEATS};
    if (plan->checking) return true;

    match->unbeatable = circle_equilibrium(&match->circle);
    match->built_in = match_bot_mix(match, &plan->seats[0], &match->mixes[0]) &&
                      match_bot_mix(match, &plan->seats[1], &match->mixes[1]);
    fill_setup(plan, match);
    fit_kernel(plan, match);
    return true;
}

const Game janken_match_game = {
    .name = "janken_match",
    .help = "Two players throw rock, paper, scissors many times over, with any number of hands.",
    .revision = 2,
    .params = params,
    .metrics = metrics,
    .prepare = prepare,
    .play = match_play,
    .solve = match_solve,
    .bots = (const Bot *const[]){&match_random, &match_equilibrium, &match_constant, NULL},
    .asks = match_asks,
    .events = match_events,
    .setup = match_setup,
    .screen = &match_screen,
    .small_points =
        (const char *const[]){
            "{throws: 1}",
            "{throws: 4, hands: 4, seats: [equilibrium, random]}",
            "{throws: 5, hands: 2, first_to: 2, seats: [random, constant]}",
            "{throws: 7, hands: 2, first_to: 3, seats: [constant, random]}",
            "{throws: 5, hands: 4, first_to: 2, seats: [constant, random]}",
            "{throws: 3, hands: 4, first_to: 1, seats: [random, constant]}",
            "{throws: 4, hands: 5, first_to: 3, seats: [random, constant]}",
            "{throws: 3, hands: 5, step: 120deg, seats: [equilibrium, random]}",
            "{throws: 3, seats: constant}",
            NULL,
        },
    .edge_points =
        (const char *const[]){
            "{throws: 100, hands: 201, seats: [random, equilibrium]}",
            "{throws: 100, hands: 6, first_to: 20, seats: [equilibrium, constant]}",
            "{throws: 30, hands: 7, step: 45deg, seats: [equilibrium, random]}",
            "{throws: 30, hands: 12, step: 100deg, first_to: 9, seats: [random, equilibrium]}",
            "{throws: 65536, hands: 2, seats: [equilibrium, constant], constant.hand: 2}",
            "{throws: 5000, first_to: 5}",
            "{throws: 5001, first_to: 5}",
            "{throws: 500000, first_to: 5}",
            "{throws: 500001, first_to: 5}",
            NULL,
        },
};
