#include "runner/strategy/gains.h"

#include "runner/engine/results.h"

#include <math.h>

static bool decline(Halt *halt, char *message) {
    halt->kind = HALT_DECLINED;
    halt->message = message;
    return false;
}

// Sets whether the aim is added to for single seats.
static bool check_aim(const Chain *chain, const Plan *plan, bool *by_seat, Halt *halt) {
    const Game *game = plan->game;
    const char *name = game->metrics[game->aim.metric].name;
    bool used = false;
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++) {
            Key key = reward->key;
            if (key.series == series_of(game, SERIES_COUNT, game->aim.metric))
                return decline(halt, g_strdup_printf(
                                         "the aim %s is observed, and an aim must be a total; use t:add for it", name));
            if (key.series != game->aim.metric) continue;
            used = true;
            *by_seat |= key.item != NO_ITEM;
            if (key.item2 == NO_ITEM && (key.item == NO_ITEM || (key.item >= 1 && key.item <= plan->players))) continue;
            g_autofree char *shown = key_name(game, key);
            return decline(halt, g_strdup_printf("the game adds to %s, but the item of an aim must be a seat; give it "
                                                 "none if the seats share the aim",
                                                 shown));
        }
    }
    return used || game->aim.is_declared ||
           decline(halt,
                   g_strdup("the game has no aim, since nobody ever wins it; call t:win, or declare aim = \"max\" "
                            "or \"min\" on the metric that its players care about"));
}

static void fill_amounts(Gains *gains, const Chain *chain, const Aim *aim, int seat) {
    int side = gains->side_of[seat];
    double least = 0, most = 0;
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        double amount = 0;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++)
            if (reward->key.series == aim->metric && (reward->key.item == NO_ITEM || reward->key.item == seat))
                amount += aim->sign * reward_real(reward);
        gains->amounts[(size_t)list * gains->sides + side] = amount;
        least = fmin(least, amount);
        most = fmax(most, amount);
    }
    gains->cancelling[side] = fmin(-least, most);
}

// The sum is the same in every game just if all ways to each node have gained the same sum. A node is first led to from
// an earlier one.
static bool are_opposed(const Gains *gains, const Graph *graph) {
    int end = graph_size(graph);
    g_autofree double *sums = g_new(double, end + 1);
    for (int node = 0; node <= end; node++) sums[node] = node ? NAN : 0;
    for (int node = 0; node < end; node++)
        FOR_EDGES (edge, graph->chain, node) {
            const double *amounts = gains_of(gains, edge);
            double sum = sums[node] + amounts[0] + amounts[1], *known = &sums[edge->to == CHAIN_END ? end : edge->to];
            if (isnan(*known)) *known = sum;
            if (fabs(sum - *known) > 1e-12 * (fabs(sums[node]) + fabs(*known) + fabs(amounts[0]) + fabs(amounts[1])))
                return false;
        }
    return true;
}

bool gains_find(Gains *gains, const Graph *graph, const Plan *plan, Halt *halt) {
    bool by_seat = false;
    *gains = (Gains){0};
    if (!check_aim(graph->chain, plan, &by_seat, halt)) return false;
    for (int seat = 1; by_seat && seat <= plan->players; seat++)
        if (graph->deciders & seat_bit(seat)) gains->side_of[seat] = gains->sides++;
    gains->sides = MAX(gains->sides, 1);
    gains->amounts = g_new0(double, (size_t)interner_count(graph->chain->rewards) * gains->sides);
    for (int seat = 1; seat <= plan->players; seat++)
        if (graph->deciders & seat_bit(seat)) fill_amounts(gains, graph->chain, &plan->game->aim, seat);
    gains->opposed = gains->sides == 2 && are_opposed(gains, graph);
    return true;
}

void gains_clear(Gains *gains) { g_clear_pointer(&gains->amounts, g_free); }

static bool adds_to(const Chain *chain, const Edge *edge, int metric) {
    size_t count;
    for (const Reward *reward = chain_rewards(chain, edge->rewards, &count); count; count--, reward++)
        if (reward->key.series == metric && reward_real(reward) != 0) return true;
    return false;
}

bool graph_can_lack_winner(const Graph *graph, const Plan *plan) {
    int aim = plan->game->aim.metric, queued = 1;
    if (plan->players < 2 || strcmp(plan->game->metrics[aim].name, "win") != 0) return false;
    g_autofree int *queue = g_new0(int, graph_size(graph));
    g_autofree bool *seen = g_new0(bool, graph_size(graph));
    for (int done = 0; done < queued; done++)
        FOR_EDGES (edge, graph->chain, queue[done]) {
            if (edge->rewards != NO_REWARDS && adds_to(graph->chain, edge, aim)) continue;
            if (edge->to == CHAIN_END) return true;
            if (!seen[edge->to]) queue[queued++] = edge->to;
            seen[edge->to] = true;
        }
    return false;
}
