#include "runner/table/endings.h"

#include "runner/table/plan.h"
#include "runner/table/table.h"

#include <pthread.h>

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
static WinRehearsal play_for_wins(const Plan *plan, bool keeps_scripts) {
    Plan staged = *plan;
    staged.limits.steps = MIN(plan->limits.steps, MOST_STEPS);
    Player players[MAX_PLAYERS];
    plan_stand_in(&staged, players, keeps_scripts);
    g_autoptr(Table) quick = plan->open_quick_table ? plan->open_quick_table(&staged) : NULL, own = NULL;
    WinRehearsal found = {0};
    int64_t steps = 0;
    for (int game = 0, wins = 0; game < MOST_GAMES && wins < ENOUGH_WINS && steps < MOST_STEPS; game++) {
        Table *table = quick;
        bool is_sound = quick && table_play(quick, REHEARSAL_SEED, (uint64_t)game);
        if (!is_sound) {
            table = own ? own : (own = table_new(&staged));
            is_sound = table_play(own, REHEARSAL_SEED, (uint64_t)game);
        }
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

static bool seats_script(const Plan *plan) {
    for (int at = 0; at < plan->players; at++)
        if (plan->seats[at].bot->kind == BOT_SCRIPT) return true;
    return false;
}

// Threads that come at the same time each play the games, rather than wait.
WinRehearsal rehearse_wins(const Plan *plan, bool keeps_scripts) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    Rehearsals *kept = plan->rehearsals;
    if (!kept || kept->plan != plan) return play_for_wins(plan, keeps_scripts);
    keeps_scripts = keeps_scripts && seats_script(plan);
    pthread_mutex_lock(&lock);
    if (!kept->is_known[keeps_scripts]) {
        pthread_mutex_unlock(&lock);
        WinRehearsal played = play_for_wins(plan, keeps_scripts);
        pthread_mutex_lock(&lock);
        kept->found[keeps_scripts] = played;
        kept->is_known[keeps_scripts] = true;
    }
    WinRehearsal found = kept->found[keeps_scripts];
    pthread_mutex_unlock(&lock);
    return found;
}
