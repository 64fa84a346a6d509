// Parameters, metrics, and the checks across them.
#include "games/speed/speed.h"

#include <math.h>

enum { FACE_UP = SUMS_PARAM_COUNT, REACTION, MISTAKES };

static const Param params[] = {
    [RULES] = RULES_PARAM,
    [OPERATIONS] = OPERATIONS_PARAM,
    [FACE_UP] = {"face_up", "Cards that each player keeps showing", "4", PARAM_COUNT, .min = 1, .max = DEALT},
    [REACTION] = {"reaction", "Mean seconds of thought before a player acts: one number, or one per seat", "1",
                  PARAM_NUMBER, ARITY_ONE_OR_LIST, .min = 0.001, .max = 1000, .entry = "seat"},
    [MISTAKES] = {"mistakes", "Chance that an attempt is wrong: one number, or one per seat", "0", PARAM_CHANCE,
                  ARITY_ONE_OR_LIST, .entry = "seat"},
    {0},
};

static const Metric metrics[] = {
    [WIN] = WIN_METRIC,
    [TIE] = {"tie", "Chance that both players go out at once", METRIC_CHANCE},
    [SECONDS] = {"seconds", "Thinking time in a game, errors and passes included", METRIC_REAL},
    [PLAYS] = {"plays", "Cards played, not flipped", METRIC_COUNT},
    [FLIPS] = {"flips", "Flips in a game, the first included", METRIC_COUNT},
    {0},
};

static const Kernel kernel = {KERNEL_VARIANTS(speed_kernel), KERNEL_BLOCK};

static bool check_per_seat(Plan *plan, int param) {
    const Value *value = &plan->params[param];
    if (!value->is_list || value->count <= SEATS) return true;
    return plan_refuse(plan, param, SEATS, "%s takes one number, or one for each of the 2 seats; not %d",
                       params[param].name, value->count);
}

static void read_players(const Plan *plan, Speed *game) {
    for (int seat = 0; seat < SEATS; seat++) {
        game->reaction[seat] = ratio_real(value_at(&plan->params[REACTION], seat)->number);
        game->mistakes[seat] = value_at(&plan->params[MISTAKES], seat)->number;
    }
    double first_quicker = game->reaction[1] / (game->reaction[0] + game->reaction[1]);
    game->first_quicker = (Ratio){(int64_t)(first_quicker * 0x1p53), INT64_C(1) << 53};
    game->joint_reaction = game->reaction[0] * first_quicker;
}

static void shape_metrics(Plan *plan, const Speed *game) {
    // A game has at most 100 waits, which pass 250 times their mean with a chance below 1e-25. People take their time.
    bool person = plan->seats[0].bot->kind == BOT_PERSON || plan->seats[1].bot->kind == BOT_PERSON;
    plan->shapes[WIN].items = (Items){1, SEATS};
    plan->shapes[SECONDS] = (Shape){.most = person ? INFINITY : 250 * MAX(game->reaction[0], game->reaction[1])};
    plan->shapes[PLAYS] = (Shape){.most = CARDS - SEATS - 1};
    plan->shapes[FLIPS] = (Shape){.least = 1, .most = DEALT};
}

static bool prepare(Plan *plan) {
    Speed *game = plan_memory(plan, sizeof *game);
    if (!speed_read_sums(plan, &game->sums) || !check_per_seat(plan, REACTION) || !check_per_seat(plan, MISTAKES) ||
        !plan_seat(plan, SEATS))
        return false;
    game->face_up = value_int(&plan->params[FACE_UP]);
    read_players(plan, game);
    plan->config = game;
    plan->actions = MAX(game->face_up + 1, PILES);
    shape_metrics(plan, game);
    if (plan->checking) return true;

    RankSet *takes = plan_memory(plan, RANKS * RANKS * sizeof *takes);
    for (int at = 0; at < RANKS * RANKS; at++) takes[at] = speed_takes(&game->sums, at / RANKS + 1, at % RANKS + 1);
    game->takes = (Ints){takes, RANKS};
    // The kernel counts no steps, and a card takes at most two.
    plan->kernel = plan->limits.steps >= 2 * (int64_t)CARDS ? &kernel : NULL;
    for (int seat = 0; seat < SEATS; seat++) {
        game->looks_ahead[seat] = plan->seats[seat].bot == &speed_lookahead;
        if (!game->looks_ahead[seat] && plan->seats[seat].bot != &speed_random) plan->kernel = NULL;
    }
    return true;
}

static void solve(const Plan *plan G_GNUC_UNUSED, Answers *answers) {
    answers_decline(answers, EVERY_METRIC, "a game of Speed has too many positions to solve");
}

const Game speed_game = {
    .name = "speed",
    .help = "Race to be rid of your cards, playing sums of the two piles mod 13, or their neighbours.",
    .revision = 1,
    .params = params,
    .metrics = metrics,
    .prepare = prepare,
    .play = speed_play,
    .solve = solve,
    .bots = (const Bot *const[]){&speed_random, &speed_lookahead, NULL},
    .asks = speed_asks,
    .events = speed_events,
    .setup = speed_setup,
    .screen = &speed_screen,
    .small_points = (const char *const[]){NULL},
    .edge_points =
        (const char *const[]){
            "{rules: classic, reaction: [1, 3], mistakes: [0.3, 0.1]}",
            "{reaction: [1000, 0.001]}",
            "{mistakes: 1}",
            "{mistakes: [0, 1]}",
            "{operations: [add]}",
            "{operations: [subtract]}",
            "{operations: [multiply]}",
            "{operations: [divide]}",
            "{face_up: 1}",
            "{face_up: 25, rules: classic}",
            "{face_up: 26, mistakes: 0.5}",
            "{seats: [random, lookahead]}",
            "{seats: [lookahead, random], rules: classic, face_up: 6, mistakes: 0.2}",
            NULL,
        },
};
