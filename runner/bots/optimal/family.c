// Finds the strategies that one plan's table needs: where a seat is solved, or where decisions are priced.
#include "runner/bots/optimal/bots.h"

#include "runner/bots/optimal/exact.h"
#include "runner/bots/optimal/solutions.h"
#include "runner/lua/sandbox/script.h"
#include "runner/lua/secrets/secrets.h"
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/strategy/mistakes.h"
#include "runner/table/endings.h"

#define UNSETTLED                                                                                                      \
    "the seats' best play does not settle, since each answer to it calls for another, and they could still gain %.2g " \
    "in all; limit the rounds, use the bot `best_response` or `search`, or allow that much with `optimal.gap`"

typedef struct {
    Lineup lineup; // first, so that the work can be read as one
    Solutions *solutions;
    const Brief *brief;
    Monitor *monitor; // these two while it is prepared
    Halt *halt;
    SpareOracles spare_oracles;
} Solving;

static void add_metrics(Arena *arena, const Game *game, bool is_named, bool prices_mistakes) {
    static const Metric gap = {"gap", "The most that a solved seat could gain by playing otherwise", METRIC_FACT,
                               "seat", .open = true},
                        loss = {"loss", "What a seat's decisions give away in a game", METRIC_REAL, "seat"},
                        mistakes = {"mistakes", "Each mistake", METRIC_REAL,        "look",
                                    "tally",    .open = true,   .is_internal = true};
    Aim *aim = (Aim *)&game->aim;
    if (is_named) aim->gap = script_add_aim_metric(arena, game, gap);
    if (prices_mistakes) aim->loss = script_add_aim_metric(arena, game, loss);
    if (prices_mistakes) aim->mistakes = script_add_aim_metric(arena, game, mistakes);
}

static bool check_plan(Plan *plan, uint64_t seats) {
    const Aim *aim = &plan->game->aim;
    if (aim->gap) plan->shapes[aim->gap].absent = !seats;
    if (aim->loss) plan->shapes[aim->loss].items = (Items){1, plan->players};
    int responders = 0;
    for (int seat = 0; seat < plan->players; seat++) responders += plan->seats[seat].bot == &best_response_bot;
    return responders < 2 ||
           plan_refuse(
               plan, SEATS_PARAM, WHOLE_VALUE,
               "best_response answers the other bots at its table, so it can have only one seat; name a bot for "
               "each of the others, or use optimal");
}

static void *open_cache(Arena *arena) { return arena_keep(arena, solutions_new(), (GDestroyNotify)solutions_free); }

// For a response, the other seats that play a strategy must have theirs.
static Stepper *open_stepper(const Lineup *whole, int seat) {
    const Plan *plan = whole->plan;
    const bool *wanted = ((const Solving *)whole)->brief->wanted;
    if (seat == JUDGES_SEAT || plan->seats[seat - 1].bot != &best_response_bot)
        return script_stepper_new(plan, &(StepperOptions){wanted, plan_every_seat(plan)});
    Lineup others = lineup_part_of(whole);
    for (int other = 1; other <= plan->players; other++)
        others.plays[other] = other == seat ? NULL : whole->plays[other];
    Stepper *stepper = script_stepper_new(plan, &(StepperOptions){wanted, lineup_seats(&others) | seat_bit(seat)});
    return lineup_seats(&others) ? lineup_stepper_new(&others, stepper) : stepper;
}

static void *open_solving(void *cache, const Brief *brief, uint64_t seats) {
    if (!seats && !brief->judges) return NULL;
    Solving *solving = g_new(Solving, 1);
    *solving = (Solving){{brief->plan, &solving->lineup, &solving->spare_oracles, .open_stepper = open_stepper,
                          brief->judges ? examples_new() : NULL},
                         cache,
                         brief};
    pthread_mutex_init(&solving->spare_oracles.lock, NULL);
    return solving;
}

static void close_solving(void *work) {
    Solving *solving = work;
    spare_oracles_clear(&solving->spare_oracles);
    for (int seat = 1; seat <= MAX_PLAYERS; seat++)
        if (solving->lineup.plays[seat]) solutions_give_back(solving->solutions, solving->lineup.plays[seat]);
    if (solving->lineup.judge) solutions_give_back(solving->solutions, solving->lineup.judge);
    g_clear_pointer(&solving->lineup.examples, examples_free);
    g_free(solving);
}

static const Strategy *borrow(Solving *solving, int seat, const char *key, double gap, const char *purpose) {
    const Plan *plan = solving->lineup.plan;
    const Brief *brief = solving->brief;
    g_autoptr(Stepper) stepper = open_stepper(&solving->lineup, seat);
    bool appraises =
        brief->lists_strategies || brief->prices_mistakes || brief->gives_hints || brief->measures_suspense;
    Request request = {plan, stepper, gap, appraises, solving->monitor, brief->gives_hints};
    Usage usage = {plan->simulating ? brief->trials : 0,
                   {brief->prices_mistakes, brief->measures_suspense},
                   brief->solves,
                   brief->lists_strategies,
                   brief->wanted};
    const Strategy *strategy = solutions_borrow(solving->solutions, brief->shelf, key, &request, usage, solving->halt);
    if (strategy && strategy->wanted_gap == 0 && strategy_total_gap(strategy) > gap && gap > 0)
        *solving->halt = (Halt){HALT_DECLINED, g_strdup_printf(UNSETTLED, strategy_total_gap(strategy))};
    if (solving->halt->kind == HALT_DECLINED) {
        g_autofree char *reason = solving->halt->message;
        solving->halt->message = g_strdup_printf("%s cannot be solved for %s: %s", plan->game->name, purpose, reason);
    }
    return strategy;
}

// A strategy knows that its play is endless only if it makes all the decisions, or was solved against the others.
static void refuse_endless_trials(Solving *solving) {
    const Lineup *lineup = &solving->lineup;
    const Plan *plan = lineup->plan;
    for (int seat = 1; seat <= plan->players && !solving->halt->kind; seat++) {
        const Strategy *strategy = lineup->plays[seat];
        uint64_t others = strategy ? strategy->deciders : 0;
        for (int other = 1; other <= plan->players; other++)
            if (lineup->plays[other] == strategy) others &= ~seat_bit(other);
        if (!strategy || !strategy->endless_at || others) continue;
        *solving->halt = (Halt){
            HALT_DECLINED, g_strdup_printf("%s cannot be simulated: best play goes on for ever, as at %s, and endless "
                                           "play has no winner; use `method: exact`, or limit the rounds",
                                           plan->game->name, strategy->endless_at)};
    }
}

static void fill_lineup(void *work, Monitor *monitor, Halt *halt) {
    Solving *solving = work;
    solving->monitor = monitor;
    solving->halt = halt;
    Lineup *lineup = &solving->lineup;
    const Plan *plan = lineup->plan;
    char *hidden = plan->game->aim.is_open ? secrets_check(plan, 0) : NULL;
    if (hidden) *solving->halt = (Halt){HALT_DECLINED, hidden};
    double judging_gap = 0;
    for (int seat = 1; seat <= plan->players && !solving->halt->kind; seat++) {
        if (plan->seats[seat - 1].bot != &optimal_bot) continue;
        double gap = ratio_real(plan->seats[seat - 1].options[0].number);
        lineup->plays[seat] = borrow(solving, seat, solving->brief->game_key, gap, optimal_bot.name);
        judging_gap = judging_gap > 0 ? MIN(judging_gap, gap) : gap;
    }
    for (int seat = 1; seat <= plan->players && !solving->halt->kind; seat++)
        if (plan->seats[seat - 1].bot == &best_response_bot)
            lineup->plays[seat] = borrow(solving, seat, solving->brief->table_key, 0, best_response_bot.name);
    if (judging_gap == 0) judging_gap = g_ascii_strtod(optimal_bot.options[0].preset, NULL);
    if (solving->brief->judges && !solving->halt->kind)
        lineup->judge = borrow(solving, JUDGES_SEAT, solving->brief->game_key, judging_gap, "its best play");
    if (plan->simulating) refuse_endless_trials(solving);
}

const BotFamily solved_family = {(const Bot *const[]){&optimal_bot, &best_response_bot, NULL},
                                 .revision = 3,
                                 .add_metrics = add_metrics,
                                 .check_plan = check_plan,
                                 .open_cache = open_cache,
                                 .open = open_solving,
                                 .prepare = fill_lineup,
                                 .close = close_solving,
                                 .answer = solved_results,
                                 .open_onlooker = judge_new,
                                 .list_mistakes = solved_list_mistakes,
                                 .open_forecaster = solved_forecaster_new};
