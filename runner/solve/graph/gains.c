#include "runner/solve/graph/gains.h"

#include "runner/solve/graph/first_win.h"
#include "runner/solve/graph/winners.h"
#include "runner/table/endings.h"
#include "runner/table/results.h"

#include <math.h>

static bool decline(Halt *halt, char *message) {
    halt->kind = HALT_DECLINED;
    halt->message = message;
    return false;
}

static bool check_aim(const Chain *chain, const Plan *plan, Halt *halt) {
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
            if (key.item2 == NO_ITEM && (key.item == NO_ITEM || (key.item >= 1 && key.item <= plan->players))) continue;
            g_autofree char *shown = key_name(game, key);
            return decline(halt, g_strdup_printf("the game adds to %s, but the item of an aim must be a seat; give it "
                                                 "none if the seats share the aim",
                                                 shown));
        }
    }
    // The bots that a best response answers may leave nobody a way to win, in a game that has one.
    return used || game->aim.is_declared || rehearse_wins(plan, false).has_win ||
           decline(halt,
                   g_strdup("the game has no aim, since nobody ever wins it; call t:win, or declare aim = \"max\" "
                            "or \"min\" on the metric that its players care about"));
}

static double amount_of(const Chain *chain, int list, const Aim *aim, int seat) {
    size_t count;
    double amount = 0;
    for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++)
        if (reward->key.series == aim->metric && (reward->key.item == NO_ITEM || reward->key.item == seat))
            amount += aim->sign * reward_real(reward);
    return amount;
}

static bool deciders_share_aim(const Chain *chain, uint64_t deciders, const Plan *plan) {
    int first = __builtin_ffsll((long long)deciders);
    for (int seat = first + 1; seat <= plan->players; seat++)
        for (int list = 0; deciders & seat_bit(seat) && list < interner_count(chain->rewards); list++)
            if (amount_of(chain, list, &plan->game->aim, seat) != amount_of(chain, list, &plan->game->aim, first))
                return false;
    return true;
}

static void find_sides(Gains *gains, const Chain *chain, uint64_t deciders, const Plan *plan) {
    bool shared = deciders_share_aim(chain, deciders, plan);
    for (int seat = 1; seat <= plan->players; seat++) {
        if (!(deciders & seat_bit(seat))) continue;
        gains->side_of[seat] = shared ? 0 : gains->sides++;
        gains->seat_of[gains->side_of[seat]] = seat;
    }
    gains->sides = MAX(gains->sides, 1);
}

static void find_cancelling(Gains *gains, int lists) {
    for (int side = 0; side < gains->sides; side++) {
        double least = 0, most = 0;
        for (int list = 0; list < lists; list++) {
            least = fmin(least, gains->amounts[(size_t)list * gains->sides + side]);
            most = fmax(most, gains->amounts[(size_t)list * gains->sides + side]);
        }
        gains->cancelling[side] = fmin(-least, most);
    }
}

void gains_price_lists(Gains *gains, const Chain *chain, const Plan *plan) {
    if (gains->priced == interner_count(chain->rewards)) return;
    gains->amounts = g_renew(double, gains->amounts, (size_t)interner_count(chain->rewards) * gains->sides);
    for (int list = gains->priced; list < interner_count(chain->rewards); list = ++gains->priced) {
        size_t count;
        bool is_first_win = gains->draw != 0 && winners_of_list(chain, list, plan) &&
                            chain_rewards(chain, list, &count)->key.series != LATER_WIN;
        for (int side = 0; side < gains->sides; side++)
            gains->amounts[(size_t)list * gains->sides + side] =
                !gains->seat_of[side]
                    ? 0
                    : amount_of(chain, list, &plan->game->aim, gains->seat_of[side]) - (is_first_win ? gains->draw : 0);
    }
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

bool gains_find(Gains *gains, const Graph *graph, const Plan *plan, const Monitor *monitor, Halt *halt) {
    *gains = (Gains){0};
    if (!check_aim(graph->chain, plan, halt)) return false;
    g_auto(Winners) winners = no_winner_worth(plan, true) > 0 ? winners_find(graph, plan, monitor) : (Winners){0};
    if (winners.can_lack_winner) gains->draw = plan->game->aim.sign * no_winner_worth(plan, winners.are_rivals);
    if (gains->draw != 0) gains->is_undecided = g_steal_pointer(&winners.is_undecided);
    gains->wins_repeat = gains->draw != 0 && winners.can_win_again;
    find_sides(gains, graph->chain, graph->deciders, plan);
    gains_price_lists(gains, graph->chain, plan);
    find_cancelling(gains, gains->priced);
    gains->opposed = gains->sides == 2 && are_opposed(gains, graph);
    return true;
}

// The lists of rewards that the steps have: those with which the game goes on, and those with which it ends.
typedef struct {
    Chain *going_on, *ending, *all;
} Lists;

static void lists_clear(Lists *lists) {
    chain_free(lists->going_on);
    chain_free(lists->ending);
    chain_free(lists->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lists, lists_clear)

// Every chain has the empty list, so `can_end_bare` tells whether the game can end with it.
static Lists find_lists(const Steps *steps, bool *can_end_bare) {
    const Interner *rewards = tapes_chain(steps->tapes)->rewards, *nodes = steps->tapes->nodes;
    g_autofree bool(*is_used)[2] = g_malloc0_n((size_t)interner_count(rewards), sizeof *is_used);
    for (int at = 0; at < interner_count(nodes); at++) {
        const TapeNode *node = interner_bytes(nodes, at, NULL);
        for (const Edge *edge = node->edges; edge < node->edges + node->count; edge++)
            is_used[edge->rewards][edge->to == CHAIN_END] = true;
    }
    for (const Leaf *leaf = steps_leaves(steps, 0), *end = leaf + steps->leaves->len; leaf < end; leaf++)
        is_used[leaf->rewards][leaf->to == CHAIN_END] = true;
    *can_end_bare = is_used[NO_REWARDS][true];
    Lists lists = {chain_new(), chain_new(), chain_new()};
    for (int list = 0; list < interner_count(rewards); list++)
        for (int ends = 0; ends < 2; ends++) {
            if (!is_used[list][ends]) continue;
            Position bytes = position_at(rewards, list);
            interner_number((ends ? lists.ending : lists.going_on)->rewards, bytes.bytes, bytes.size);
            interner_number(lists.all->rewards, bytes.bytes, bytes.size);
        }
    return lists;
}

// False if a game can go on after a win, and another can end with none.
static bool find_draw(Gains *gains, const Steps *steps, const Lists *lists, bool can_lack_winner, const Plan *plan) {
    bool are_rivals = false;
    for (int list = 1; list < interner_count(lists->going_on->rewards); list++)
        if (winners_of_list(lists->going_on, list, plan)) return !winners_can_be_lacking(steps, plan);
    for (int list = 1; list < interner_count(lists->ending->rewards); list++) {
        can_lack_winner |= !winners_of_list(lists->ending, list, plan);
        are_rivals |= winners_leave_out(plan, winners_of_list(lists->ending, list, plan));
    }
    if (can_lack_winner) gains->draw = plan->game->aim.sign * no_winner_worth(plan, are_rivals);
    return true;
}

// Of the two sides' amounts, if it is the same for all the lists from the first on; else NAN.
static double common_sum(Gains gains, const Chain *lists, int first, const Plan *plan) {
    gains_price_lists(&gains, lists, plan);
    g_autofree double *amounts = gains.amounts;
    double least = INFINITY, most = -INFINITY, size = 0;
    for (const double *pair = amounts + 2 * (size_t)first; pair < amounts + 2 * (size_t)gains.priced; pair += 2) {
        least = fmin(least, pair[0] + pair[1]);
        most = fmax(most, pair[0] + pair[1]);
        size = fmax(size, fabs(pair[0]) + fabs(pair[1]));
    }
    return most - least > 1e-12 * size || least > most ? NAN : least <= 0 && most >= 0 ? 0 : least;
}

// These are in no list, and may have cancelled each other or what came after.
static void allow_for_folded_gains(Gains *gains, const Tapes *tapes) {
    double largest = 0;
    for (int tape = 0; tape < interner_count(tapes->all); tape++)
        largest = MAX(largest, tape_at(tapes, tape)->folded_gain);
    for (int side = 0; side < gains->sides; side++) gains->cancelling[side] = MAX(gains->cancelling[side], largest);
}

bool gains_find_for_steps(Gains *gains, const Steps *steps, const Plan *plan, Halt *halt) {
    *gains = (Gains){0};
    bool can_end_bare;
    g_auto(Lists) lists = find_lists(steps, &can_end_bare);
    if (!check_aim(lists.all, plan, halt)) return false;
    if (no_winner_worth(plan, true) > 0 && !find_draw(gains, steps, &lists, can_end_bare, plan)) return false;
    find_sides(gains, lists.all, steps->facts.deciders, plan);
    if (gains->sides == 2 && common_sum(*gains, lists.going_on, 0, plan) == 0) {
        double total = common_sum(*gains, lists.ending, !can_end_bare, plan);
        gains->opposed = !isnan(total);
        gains->total = gains->opposed ? total : 0;
    }
    gains_price_lists(gains, lists.all, plan);
    find_cancelling(gains, gains->priced);
    allow_for_folded_gains(gains, steps->tapes);
    gains->priced = 0;
    gains_price_lists(gains, tapes_chain(steps->tapes), plan);
    return true;
}

void gains_clear(Gains *gains) {
    g_clear_pointer(&gains->amounts, g_free);
    g_clear_pointer(&gains->is_undecided, g_free);
}
