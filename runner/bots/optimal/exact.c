#include "runner/bots/optimal/exact.h"

#include "runner/bots/optimal/bots.h"
#include "runner/bots/preparation.h"
#include "runner/bots/register.h"
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/answers/answers.h"
#include "runner/solve/graph/play_stepper.h"
#include "runner/solve/solution/solved_chain.h"
#include "runner/solve/strategy/listing.h"
#include "runner/solve/strategy/mistakes.h"
#include "runner/table/endings.h"

static void warn_of_missed_gap(const Strategy *strategy, const Game *game, ResultSet *results) {
    double gap = strategy_total_gap(strategy);
    if (strategy->wanted_gap > 0 && gap > strategy->wanted_gap)
        results_add_caveat(
            results, (Caveat){CAVEAT_WARNING, "gap missed", gap},
            "the solver could not reach a gap of %g; the seats' gaps add up to %.2g, and %s may be off by that much",
            strategy->wanted_gap, gap, game->metrics[game->aim.metric].name);
}

static void answer_gaps(const Plan *plan, Answers *answers) {
    const Lineup *lineup = preparation_work(plan->preparation, &solved_family);
    for (int seat = 1; seat <= plan->players; seat++) {
        const Strategy *strategy = lineup->plays[seat];
        if (strategy && strategy->gaps[seat] == 0) answers_whole(answers, plan->game->aim.gap, seat, NO_ITEM, 0);
        if (strategy && strategy->gaps[seat] > 0)
            answers_real(answers, plan->game->aim.gap, seat, NO_ITEM, strategy->gaps[seat]);
    }
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    for (int seat = 0; seat <= plan->players; seat++) {
        const Strategy *strategy = seat ? lineup->plays[seat] : lineup->judge;
        if (strategy && g_hash_table_add(told, (gpointer)strategy))
            warn_of_missed_gap(strategy, plan->game, answers->results);
    }
}

// A seat whose strategy was found with the whole of the table's game, and goes by the position alone; or 0. Where
// decisions are priced, they must all be the judge's own, and so give nothing away.
static int find_whole_seat(const Lineup *lineup) {
    int whole = 1;
    for (int seat = 2; seat <= lineup->plan->players; seat++)
        if (lineup->plays[seat] != lineup->plays[1]) whole = 0;
    for (int seat = 1; seat <= lineup->plan->players; seat++)
        if (lineup->plan->seats[seat - 1].bot == &best_response_bot) whole = seat;
    const Strategy *strategy = lineup->plays[whole];
    return strategy && !strategy->histories && (!lineup->judge || (lineup->judge == strategy && strategy->solution))
               ? whole
               : 0;
}

static bool answer_by_whole_strategy(const Lineup *lineup, int seat, Answers *answers) {
    const Strategy *whole = lineup->plays[seat];
    if (whole->solution) {
        g_autoptr(Stepper) stepper = lineup->open_stepper(lineup, seat);
        return answers_from_solution(answers, whole->solution, stepper);
    }
    // An inexact chance may lie off its way, and would then cost the fractions.
    if (whole->graph->chain->inexact || whole->gains.wins_repeat) return false;
    g_autoptr(Stepper) stepper = play_stepper_new(&whole->play);
    answers_from_stepper(answers, stepper);
    return true;
}

static void answer_unpriced(const Plan *plan, Answers *answers) {
    const Aim *aim = &plan->game->aim;
    int distribution = series_of(plan->game, SERIES_DISTRIBUTION, aim->loss);
    g_autofree bool *wanted = g_memdup2(answers->wanted, (size_t)series_reported(plan->game));
    wanted[aim->loss] = wanted[distribution] = wanted[aim->mistakes] = false;
    Answers narrowed = *answers;
    narrowed.wanted = wanted;
    script_solve(plan, &narrowed);
    answers_decline(answers, aim->loss,
                    "the game has too many decisions to price them all (`limits: states`); `method: simulate` prices "
                    "those that come up");
}

static void answer_table(const Plan *plan, Answers *answers) {
    const Lineup *lineup = preparation_work(plan->preparation, &solved_family);
    answer_gaps(plan, answers);
    answers->allows_endless = plays_to_win(plan->game) && family_seats(&solved_family, plan);
    int seat = find_whole_seat(lineup);
    if (seat && answer_by_whole_strategy(lineup, seat, answers)) return;
    // Without prices, the bots' steps can share their work.
    if (!lineup_seats(lineup) && lineup->judge->solution && solution_is_vast(lineup->judge->solution, plan)) {
        answer_unpriced(plan, answers);
        return;
    }
    StepperOptions options = {answers->wanted, lineup_seats(lineup), .stop_at_bots = lineup->judge};
    g_autoptr(Stepper) stepper = lineup_stepper_new(lineup, script_stepper_new(plan, &options));
    answers_from_stepper(answers, stepper);
}

void solved_list_mistakes(void *lineup, ResultSet *results) { list_mistakes(lineup, &(Monitor){0}, results); }

ResultSet *solved_results(const Brief *brief, Monitor *monitor) {
    const Plan *plan = brief->plan;
    const Game *game = plan->game;
    Lineup *lineup = preparation_work(plan->preparation, &solved_family);
    g_autofree bool *wanted =
        brief->solves ? wanted_with_mistakes(game, brief->wanted) : g_new0(bool, series_reported(game));
    if (game->aim.gap) wanted[game->aim.gap] = true;
    g_autoptr(ResultSet) results = exact_solve_with(brief->solves ? answer_table : answer_gaps, plan, wanted, monitor);
    if (!results || results->fault) return g_steal_pointer(&results);
    if (brief->solves && lineup->judge) list_mistakes(lineup, monitor, results);
    return !brief->lists_strategies || list_strategies(lineup, monitor, results) ? g_steal_pointer(&results) : NULL;
}
