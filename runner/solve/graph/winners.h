// Who can win in a graph whose seats play to win, and so what its endings with no winner are worth.
#pragma once

#include "runner/solve/graph/graph.h"
#include "runner/solve/steps/steps.h"

typedef struct {
    uint64_t *of_list;    // by list of rewards: the seats that it makes winners, a bit for each
    bool *is_undecided;   // by node: some way there has had no winner
    bool can_lack_winner; // at the end, or in endless play
    bool are_rivals;
    bool can_win_again; // a win can come after play has gone on from another
} Winners;

uint64_t winners_of_list(const Chain *chain, int list, const Plan *plan); // as in `of_list`

// Whether some way through the steps ends with no winner.
bool winners_can_be_lacking(const Steps *steps, const Plan *plan);

Winners winners_find(const Graph *graph, const Plan *plan, const Monitor *monitor);
void winners_clear(Winners *winners);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Winners, winners_clear)
