// A total that a loop adds to has no bound, but its declared range may still be meant, as one that is all but never
// passed. So the chance of each state and total is carried forward step by step, for as long as that is cheap, and the
// chance of the games that end outside the range is added up.
#include "runner/solve/answers/overrun.h"

#include "runner/solve/answers/bounds.h"

#include <math.h>

enum { MOST_MOVES = 1000000 };

static const double TOLERATED = 1e-9, NEGLIGIBLE = 1e-15; // chances

typedef struct {
    int64_t state;
    double total;
} Place;

typedef struct {
    const Chain *chain;
    const Shape *range;
    double *amounts; // by list of rewards
    int64_t moves_left;
    double outside, example; // the chance of ending there, and the first such total
} Flow;

// False if no sum of them can leave the range.
static bool gather_amounts(Flow *flow, Key key) {
    bool can_leave = flow->range->least > 0 || flow->range->most < 0;
    for (int list = 0; list < interner_count(flow->chain->rewards); list++, flow->moves_left--) {
        size_t count;
        flow->amounts[list] = 0;
        for (const Reward *reward = chain_rewards(flow->chain, list, &count); count; count--, reward++)
            if (key_equal(reward->key, key)) flow->amounts[list] += reward_real(reward);
        can_leave |=
            flow->amounts[list] != 0 && isfinite(flow->amounts[list] > 0 ? flow->range->most : flow->range->least);
    }
    return can_leave;
}

// An item that a trial never touches counts as 0 whatever its range.
static void end_game(Flow *flow, double total, double chance) {
    double slack = 1e-9 * (1 + fabs(total));
    if (total == 0 || (total >= flow->range->least - slack && total <= flow->range->most + slack)) return;
    if (flow->outside == 0) flow->example = total;
    flow->outside += chance;
}

static void pass_on(Flow *flow, Place from, double chance, Interner *places, GArray *chances) {
    FOR_EDGES (edge, flow->chain, (int)from.state) {
        Place to = {edge->to, from.total + flow->amounts[edge->rewards]};
        double share = chance * chain_real(flow->chain, edge);
        flow->moves_left--;
        if (edge->to == CHAIN_END) {
            end_game(flow, to.total, share);
        } else if (share > NEGLIGIBLE) {
            int number = interner_number(places, &to, sizeof to);
            g_array_index(g_array_set_size(chances, (guint)interner_count(places)), double, number) += share;
        }
    }
}

// Games that were cut short by `neglect` may end anywhere.
static bool overruns(Flow *flow) {
    g_autoptr(Interner) one = interner_new(), other = interner_new();
    g_autoptr(GArray) of_one = g_array_new(false, true, sizeof(double)),
                      of_other = g_array_new(false, true, sizeof(double));
    Interner *places[] = {one, other};
    GArray *chances[] = {of_one, of_other};
    double tolerated = TOLERATED + flow->chain->left_out;
    flow->outside = 0;
    pass_on(flow, (Place){0, 0}, 1, one, of_one);
    for (int now = 0; chances[now]->len && flow->moves_left > 0 && flow->outside <= tolerated; now = !now) {
        for (guint at = 0; at < chances[now]->len && flow->moves_left > 0; at++)
            pass_on(flow, *(const Place *)interner_bytes(places[now], (int)at, NULL),
                    g_array_index(chances[now], double, at), places[!now], chances[!now]);
        interner_empty(places[now]);
        g_array_set_size(chances[now], 0);
    }
    return flow->outside > tolerated;
}

char *chain_find_overrun(const Chain *chain, const Answers *answers) {
    const Plan *plan = answers->plan;
    const ResultSet *results = answers->results;
    g_autofree double *amounts = g_new(double, interner_count(chain->rewards));
    Flow flow = {chain, NULL, amounts, MOST_MOVES};
    for (guint at = 0; at < results->rows->len && flow.moves_left > 0; at++) {
        Key key = results_row(results, at)->key;
        if (results_use(results, series_at(plan->game, key.series).metric) == USE_OBSERVED) continue;
        const SeriesNote *found = &results->notes[key.series];
        flow.range = &plan->shapes[key.series];
        if (found->least >= flow.range->least && found->most <= flow.range->most) continue;
        if (gather_amounts(&flow, key) && overruns(&flow))
            return g_strdup_printf(OUTSIDE_RANGE, plan->game->name, plan->game->metrics[key.series].name, flow.example,
                                   flow.range->least, flow.range->most);
    }
    return NULL;
}
