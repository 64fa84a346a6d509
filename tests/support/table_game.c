#include "tests/support/table_game.h"

#include "runner/base/limits.h"
#include "runner/solve/strategy/oracle.h"

typedef struct {
    Stepper base;
    const Spot *spots;
    int players;
    bool shares_win;
    int at, way; // `at` is TABLE_END before the start
    Reward rewards[MOST_TABLE_SEATS];
} TableStepper;

static void enter(Stepper *base, const Position *position) {
    TableStepper *stepper = (TableStepper *)base;
    stepper->at = position ? *(const int *)position->bytes : TABLE_END;
    stepper->way = 0;
}

static bool next(Stepper *base, Transition *transition, Halt *halt G_GNUC_UNUSED) {
    static const Spot start = {NO_SEAT, 0, 1, {{0, {1, 1}}}};
    TableStepper *stepper = (TableStepper *)base;
    const Spot *spot = stepper->at == TABLE_END ? &start : &stepper->spots[stepper->at];
    if (stepper->way == spot->way_count) return false;
    const TableWay *way = &spot->ways[stepper->way];
    *transition = (Transition){way->to == TABLE_END,
                               {&way->to, sizeof way->to},
                               .small_chance = spot->seat ? (Ratio){1, 1} : way->chance,
                               .rewards = stepper->rewards,
                               .action = stepper->way++};
    for (int seat = 1; seat <= stepper->players; seat++)
        if (way->gains[seat - 1])
            stepper->rewards[transition->reward_count++] = (Reward){{0, seat, NO_ITEM}, {way->gains[seat - 1], 1}};
    for (size_t at = 0; stepper->shares_win && at < transition->reward_count; at++)
        stepper->rewards[at].amount = (Ratio){1, (int64_t)transition->reward_count};
    return true;
}

static Decision decision_at(const Spot *spot) {
    return (Decision){spot->seat, spot->way_count, DECIDER_CALLER, &spot->view, sizeof spot->view, sizeof(int)};
}

static bool decision(Stepper *base, Decision *found) {
    const TableStepper *stepper = (TableStepper *)base;
    if (stepper->at == TABLE_END) return false;
    *found = decision_at(&stepper->spots[stepper->at]);
    return found->seat != NO_SEAT;
}

static char *describe(Stepper *base, Subject subject, int nth) {
    const TableStepper *stepper = (TableStepper *)base;
    return subject == DESCRIBE_ACTION ? g_strdup_printf("%d", nth)
           : subject == DESCRIBE_VIEW ? g_strdup_printf("{\"view\":%d}", stepper->spots[stepper->at].view)
                                      : g_strdup_printf("{\"spot\":%d}", stepper->at);
}

static void free_stepper(Stepper *stepper) { g_free(stepper); }

// Of the game that was solved last.
static Metric metrics[2];
static Game game;
static Plan plan;
static TableStepper solved_stepper;

static Strategy *solve(const Spot *spots, int players, const char *metric, Aim aim, double gap, Halt *halt) {
    metrics[0] = (Metric){metric, metric, METRIC_REAL, "seat"};
    game = (Game){.name = "table", .metrics = metrics, .aim = aim};
    plan = (Plan){&game, .limits = DEFAULT_LIMITS, .players = players};
    solved_stepper = (TableStepper){
        {enter, next, decision, describe, .free = free_stepper}, spots, players, strcmp(metric, "win") == 0};
    return strategy_solve(&(Request){&plan, &solved_stepper.base, gap, true, &(Monitor){0}}, halt);
}

Strategy *table_game_solve(const Spot *spots, int players, bool is_open, double gap, Halt *halt) {
    return solve(spots, players, "gain", (Aim){0, 1, true, is_open}, gap, halt);
}

Strategy *table_game_solve_to_win(const Spot *spots, int players, NoWinner no_winner, Halt *halt) {
    return solve(spots, players, "win", (Aim){0, 1, true, true, .no_winner = no_winner}, 0, halt);
}

static Position locate(void *spot) { return (Position){spot, sizeof(int)}; }

const Situation *table_game_situation(const Strategy *strategy, const Spot *spots, int spot) {
    Decision found = decision_at(&spots[spot]);
    static Oracle *oracle;
    g_clear_pointer(&oracle, oracle_free);
    if (strategy->solution)
        oracle = oracle_new(strategy->solution, &plan, g_memdup2(&solved_stepper, sizeof solved_stepper));
    return strategy_find(strategy, oracle, found.seat, &found, (Locator){locate, &spot});
}
