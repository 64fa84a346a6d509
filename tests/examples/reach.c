// A whole game in C: throw a die until the total reaches the goal.
#include "games/game.h"

enum { GOAL };
enum { THROWS };

static bool prepare(Plan *plan) {
    int *goal = plan_memory(plan, sizeof *goal);
    *goal = value_int(&plan->params[GOAL]);
    plan->config = goal;
    plan->shapes[THROWS] = (Shape){.least = 1, .most = *goal};
    return true;
}

static void play(const void *config, Table *table) {
    const int *goal = config;
    for (int total = 0; total < *goal && table_at(table, &total, sizeof total);) {
        total += 1 + table_below(table, 6);
        table_add(table, THROWS, NO_ITEM, 1);
        table_say(table, "The total is %d.", total);
    }
}

const Game reach_game = {
    .name = "reach",
    .help = "Throw a die until the total reaches the goal.",
    .revision = 1,
    .params = (const Param[]){{"goal", "The total to reach", "30", PARAM_COUNT, .min = 1, .max = 1e6}, {0}},
    .metrics = (const Metric[]){{"throws", "Throws in a game", METRIC_COUNT}, {0}},
    .prepare = prepare,
    .play = play,
};
