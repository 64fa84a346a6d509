// oddsmith with two games of the tests' own in place of the registry.
#include "runner/cli/cli.h"

static bool prepare_coin(Plan *plan) { return plan != NULL; }

// The rules are slightly off from what the solver says.
static void play_coin(const void *config, Table *table) {
    (void)config;
    table_add(table, 0, NO_ITEM, table_chance(table, (Ratio){505, 1000}));
}

static void solve_coin(const Plan *plan, Answers *answers) {
    (void)plan;
    answers_real(answers, 0, NO_ITEM, NO_ITEM, 0.5);
}

static const Game biased_coin = {
    .name = "biased_coin",
    .help = "A coin that is said to be fair.",
    .revision = 1,
    .params = (const Param[]){{0}},
    .metrics = (const Metric[]){{"heads", "Chance of heads", METRIC_CHANCE}, {0}},
    .prepare = prepare_coin,
    .play = play_coin,
    .solve = solve_coin,
};

extern const Game reach_game;

int main(int argc, char **argv) { return cli_main(argc, argv, (const Game *const[]){&reach_game, &biased_coin, NULL}); }
