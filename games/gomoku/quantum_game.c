// Parameters and metrics of the whole game, and the checks across them.
#include "games/gomoku/quantum.h"

enum { STONES = BOARD_PARAMS, OBSERVATIONS };

// A board of 3 by 3 has 9! orders of moves, before any observation.
enum { MOST_ENUMERATED_SIZE = 2 };

static const Param params[] = {
    [SIZE] = SIZE_PARAM,
    [LINE] = LINE_PARAM,
    [STONES] = {"stones", "Each move's chance of being black, repeating", "[0.9, 0.1, 0.7, 0.3]", PARAM_CHANCE,
                ARITY_LIST, .entry = "stone"},
    [OBSERVATIONS] = {"observations", "Times that each player may observe in a game", "5", PARAM_COUNT, .min = 0,
                      .max = 1000},
    {0},
};

static const Metric metrics[] = {
    [WIN] = WIN_METRIC,
    [TIE] = {"tie", "Chance of a draw", METRIC_CHANCE},
    [MOVES] = {"moves", "Stones placed in a game", METRIC_COUNT},
    [OBSERVED] = {"observed", "Observations made", METRIC_COUNT, "seat"},
    {0},
};

static bool prepare(Plan *plan) {
    Quantum *game = plan_memory(plan, sizeof *game);
    if (!board_read(plan, &game->empty) || !plan_seat(plan, PLAYERS)) return false;
    game->stones = &plan->params[STONES];
    game->observations = value_int(&plan->params[OBSERVATIONS]);
    if (game->stones->count == 0) return plan_refuse(plan, STONES, WHOLE_VALUE, "stones needs at least one chance");

    int cells = game->empty.size * game->empty.size;
    Items seats = {1, PLAYERS};
    plan->config = game;
    plan->actions = MAX(cells, 2);
    plan->shapes[WIN].items = seats;
    plan->shapes[MOVES] = (Shape){.most = cells};
    plan->shapes[OBSERVED] = (Shape){.items = seats, .most = MIN(game->observations, cells)};
    if (!plan->checking) game->samples = outlook_samples(plan, game->stones, cells);
    return true;
}

static void solve(const Plan *plan, Answers *answers) {
    if (((const Quantum *)plan->config)->empty.size <= MOST_ENUMERATED_SIZE)
        answers_enumerate(answers);
    else
        answers_decline(answers, EVERY_METRIC,
                        "a board above size 2 has too many games; gomoku_position solves one position");
}

const Game quantum_gomoku_game = {
    .name = "quantum_gomoku",
    .help = "Five in a row with stones that take a colour only when someone observes them.",
    .revision = 1,
    .params = params,
    .metrics = metrics,
    .prepare = prepare,
    .play = quantum_gomoku_play,
    .solve = solve,
    .bots = (const Bot *const[]){&quantum_gomoku_greedy, &random_bot, NULL},
    .asks = quantum_gomoku_asks,
    .events = quantum_gomoku_events,
    .screen = &quantum_gomoku_screen,
    .small_points =
        (const char *const[]){
            "{size: 1, line: 1, seats: random}",
            "{size: 2, line: 2}",
            "{size: 2, line: 2, observations: 1, stones: [2/3, 0.5], seats: [random, greedy]}",
            NULL,
        },
    .edge_points =
        (const char *const[]){
            "{size: 3, line: 3, stones: [1, 0]}",
            "{observations: 0}",
            "{size: 25, seats: random}",
            "{size: 6, line: 6, stones: [0.1, 0.9]}",
            NULL,
        },
};
