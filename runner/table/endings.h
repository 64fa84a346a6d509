// What the end of a game is worth to the seats that play to win it. Every bot that judges endings goes by this.
//
// A seat gets its share of `win`. An ending with no winner is either a *draw*, worth an equal share, or a *loss*, worth
// nothing. The script may say which. Else it is a draw once the seats are known to be *rivals*, by a win that leaves
// one of them out. Endless play is such an ending too.
#pragma once

#include "runner/table/totals.h"

bool plays_to_win(const Game *game); // it has seats, and no other aim

// The seats that something added to `win` makes winners, a bit for each.
uint64_t winners_of_key(const Plan *plan, Key key);
uint64_t winners_of_trial(const Plan *plan, const Totals *totals);

static inline uint64_t plan_every_seat(const Plan *plan) { return UINT64_MAX >> (MAX_PLAYERS - plan->players); }

static inline bool winners_leave_out(const Plan *plan, uint64_t winners) {
    return winners && winners != plan_every_seat(plan);
}

// Whether what an ending with no winner is worth depends on the seats' being rivals.
bool no_winner_needs_rivalry(const Plan *plan);

// What that ending adds to each seat's aim, in the eyes of a bot.
double no_winner_worth(const Plan *plan, bool are_rivals);

// What some games showed of the ways to win.
typedef struct {
    bool has_win;
    bool has_rivals;
    bool has_uneven_win; // the shares of a game did not add up to one whole win
    int64_t most_steps;  // of a game; one that fails takes all that it may
} WinRehearsal;

// Those of one plan, without and with its scripts. A copy of the plan may differ from it, so it has no use of them.
typedef struct Rehearsals {
    const Plan *plan;
    bool is_known[2];
    WinRehearsal found[2];
} Rehearsals;

// Plays the same games whatever the experiment's seed, and only once for a plan. `random` takes every seat, or with
// `keeps_scripts` those of the bots that are no scripts. Any thread may ask.
WinRehearsal rehearse_wins(const Plan *plan, bool keeps_scripts);
