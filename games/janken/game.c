// The group game's parameters, metrics, and the checks across them.
#include "games/janken/janken.h"

#include <math.h>

enum { PLAYERS = CIRCLE_PARAMS };
enum { MOST_ROUNDS = 1000000000, ROUNDS_IN_A_BLOCK = 1 << 20 };

static const Param params[] = {
    CIRCLE_PARAM_ROWS,
    [PLAYERS] = {"players", "Players in the group", "2", PARAM_COUNT, .min = 2, .max = MAX_GROUP},
    {0},
};

static const Metric metrics[] = {
    [ROUNDS] = {"rounds", "Rounds until one player is left", METRIC_COUNT},
    [FIRST_ROUND_TIE] = {"first_round_tie", "Chance that the first round puts nobody out", METRIC_CHANCE},
    [BEATS] = {"beats", "1 if the first hand beats the second, -1 if it loses, 0 for a tie", METRIC_FACT, "hand",
               "hand"},
    [HANDS_BEATEN] = {"hands_beaten", "How many hands this one beats", METRIC_FACT, "hand"},
    [CYCLES] = {"cycles", "Triples of hands that beat each other in a ring", METRIC_FACT},
    [EQUILIBRIUM] = {"equilibrium", "This hand's share in an unbeatable mix for a duel", METRIC_FACT, "hand"},
    {0},
};

// The mean number of rounds until someone goes out: for the whole group, and summed over every size it can shrink to.
typedef struct {
    double first, all;
} Waits;

// A hand that beats b others wins a round of n players in (b + 1)^n - b^n - 1 ways. Chances under 1e-18 are left out.
static Waits estimate_waits(const Janken *game) {
    const Circle *circle = &game->circle;
    int alike[MAX_HANDS] = {0};
    for (int hand = 1; hand <= circle->hands; hand++) alike[circle->beaten[hand]]++;

    double decisive[MAX_GROUP + 1] = {0}, one = 1.0 / circle->hands;
    for (int beaten = 1; beaten < circle->hands; beaten++) {
        double within = 1, without = 1, alone = 1;
        for (int size = 1; alike[beaten] && size <= game->players && within > 1e-18; size++) {
            within *= (beaten + 1) * one;
            without = without > 1e-40 ? without * (beaten * one) : 0;
            alone = alone > 1e-40 ? alone * one : 0;
            decisive[size] += alike[beaten] * (within - without - alone);
        }
    }
    Waits waits = {0};
    for (int size = 2; size <= game->players; size++) {
        waits.first = decisive[size] > 0 ? 1 / decisive[size] : INFINITY;
        waits.all += waits.first;
    }
    return waits;
}

// The power of ten of the first wait, for groups so large that it may not fit a double.
static double wait_magnitude(const Janken *game) {
    const Circle *circle = &game->circle;
    double widest = 0, ways = 0;
    for (int hand = 1; hand <= circle->hands; hand++) widest = MAX(widest, circle->beaten[hand] + 1);
    for (int hand = 1; hand <= circle->hands; hand++)
        ways +=
            pow((circle->beaten[hand] + 1) / widest, game->players) - pow(circle->beaten[hand] / widest, game->players);
    return game->players * log10(circle->hands / widest) - log10(ways);
}

static void shape_metrics(Plan *plan, const Janken *game, Waits waits) {
    Items hands = {1, game->circle.hands};
    // The chance that any of up to 999 waits takes over 65 times its mean is below 1e-25.
    plan->shapes[ROUNDS] = (Shape){.least = 1, .most = 65 * waits.all};
    plan->shapes[BEATS].items = plan->shapes[BEATS].items2 = hands;
    plan->shapes[HANDS_BEATEN].items = plan->shapes[EQUILIBRIUM].items = hands;
}

static bool prepare(Plan *plan) {
    Janken *game = plan_memory(plan, sizeof *game);
    plan->config = game;
    if (!circle_prepare(plan, &game->circle)) return false;
    game->players = value_int(&plan->params[PLAYERS]);

    Waits waits = plan->simulating ? estimate_waits(game) : (Waits){0, INFINITY};
    if (waits.first > MOST_ROUNDS)
        return plan_refuse(plan, PLAYERS, WHOLE_VALUE,
                           "%d players need about 10^%.0f rounds a trial, and the limit for a simulation is 10^9; use "
                           "`method: exact`",
                           game->players, wait_magnitude(game));
    shape_metrics(plan, game, waits);

    // Long trials go in short blocks, so that a run can still be shared out and stopped.
    game->kernel = (Kernel){KERNEL_VARIANTS(janken_kernel), KERNEL_MAX_BLOCK};
    while (game->kernel.block > 1 && (double)game->kernel.block * waits.first > ROUNDS_IN_A_BLOCK)
        game->kernel.block /= 2;
    plan->kernel = &game->kernel;
    return true;
}

const Game janken_game = {
    .name = "janken",
    .help = "A group picks one winner by rock, paper, scissors, with any number of hands.",
    .revision = 2,
    .params = params,
    .metrics = metrics,
    .prepare = prepare,
    .play = janken_play,
    .solve = janken_solve,
    .small_points =
        (const char *const[]){
            "{hands: 2, players: 5}",
            "{players: 6}",
            "{step: 90deg}",
            "{hands: 6, players: 4}",
            "{hands: 7, step: 120deg, players: 4}",
            "{hands: 6, step: 90deg, players: 3}",
            "{hands: 5, step: -10deg, players: 4}",
            NULL,
        },
    .edge_points =
        (const char *const[]){
            "{players: 10}",
            "{players: 19}",
            "{hands: 16, players: 9}",
            "{hands: 30, players: 5}",
            "{hands: 201, players: 12}",
            "{hands: 201, step: 120deg, players: 5}",
            "{hands: 201, step: 0.9deg, players: 6}",
            "{hands: 201, step: 179.55deg, players: 4}",
            "{hands: 2, players: 100}",
            "{hands: 4, step: 1deg, players: 101}",
            "{hands: 150, step: 1deg, players: 1000}",
            NULL,
        },
};
