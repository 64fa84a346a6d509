#include "runner/table/endings.h"

#include "runner/table/plan.h"
#include "runner/table/table.h"

enum { REHEARSAL_SEED = 0, MOST_GAMES = 500, ENOUGH_WINS = 50, MOST_STEPS = 50000 };

bool plays_to_win(const Game *game) {
    return game->aim.sign != 0 && strcmp(game->metrics[game->aim.metric].name, "win") == 0;
}

uint64_t winners_of_key(const Plan *plan, Key key) {
    if (key.item == NO_ITEM) return plan_every_seat(plan);
    return key.item >= 1 && key.item <= plan->players ? UINT64_C(1) << (key.item - 1) : 0;
}

uint64_t winners_of_trial(const Plan *plan, const Totals *totals) {
    uint64_t winners = 0;
    FOR_EACH_TOTAL (entry, totals)
        if (entry->metric == plan->game->aim.metric && entry->amount != 0)
            winners |= winners_of_key(plan, totals_key(totals, entry));
    return winners;
}

bool no_winner_needs_rivalry(const Plan *plan) {
    return plays_to_win(plan->game) && plan->game->aim.no_winner == NO_WINNER_UNDECLARED && plan->players > 1;
}

double no_winner_worth(const Plan *plan, bool are_rivals) {
    bool is_draw = no_winner_needs_rivalry(plan) ? are_rivals : plan->game->aim.no_winner == NO_WINNER_DRAW;
    return is_draw ? 1.0 / plan->players : 0;
}

static bool is_one_whole_win(const Plan *plan, const Totals *totals) {
    Wide rest = FINE_PARTS;
    FOR_EACH_TOTAL (entry, totals)
        if (entry->metric == plan->game->aim.metric) rest -= entry->amount;
    return ABS(rest) <= plan->players; // each share is rounded
}

// A game that fails ends the rehearsal. The real trials will tell of it.
WinRehearsal rehearse_wins(const Plan *plan, bool keeps_scripts) {
    Plan staged = *plan;
    staged.limits.steps = MIN(plan->limits.steps, MOST_STEPS);
    Player players[MAX_PLAYERS];
    plan_stand_in(&staged, players, keeps_scripts);
    g_autoptr(Table) table = table_new(&staged);
    WinRehearsal found = {0};
    int64_t steps = 0;
    for (int game = 0, wins = 0; game < MOST_GAMES && wins < ENOUGH_WINS && steps < MOST_STEPS; game++) {
        bool is_sound = table_play(table, REHEARSAL_SEED, (uint64_t)game);
        found.most_steps = MAX(found.most_steps, staged.limits.steps - table->steps_left);
        if (!is_sound) break;
        steps += staged.limits.steps - table->steps_left;
        uint64_t winners = winners_of_trial(plan, &table->totals);
        if (!winners) continue;
        wins++;
        found.has_win = true;
        found.has_rivals |= winners_leave_out(plan, winners);
        found.has_uneven_win |= !is_one_whole_win(plan, &table->totals);
    }
    return found;
}
