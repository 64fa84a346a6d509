#include "runner/solve/graph/winners.h"

#include "runner/solve/graph/reach.h"
#include "runner/table/endings.h"

// What the ways to a node have in them, after a win.
typedef struct {
    bool has_win;
    uint64_t left_out; // the seats that one of them has not made winners
} Past;

uint64_t winners_of_list(const Chain *chain, int list, const Plan *plan) {
    uint64_t winners = 0;
    size_t count;
    for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++)
        if (reward->key.series == plan->game->aim.metric && reward_real(reward) != 0)
            winners |= winners_of_key(plan, reward->key);
    return winners;
}

static uint64_t *find_winners_of_lists(const Chain *chain, const Plan *plan) {
    uint64_t *winners = g_new(uint64_t, interner_count(chain->rewards));
    for (int list = 0; list < interner_count(chain->rewards); list++)
        winners[list] = winners_of_list(chain, list, plan);
    return winners;
}

// A node is gone through again whenever more is learnt of the ways to it.
static void follow_wins(Winners *winners, const Graph *graph, const Plan *plan) {
    int end = graph_size(graph);
    g_autofree Past *pasts = g_new0(Past, end + 1);
    g_autoptr(GArray) waiting = g_array_set_size(g_array_new(false, true, sizeof(int)), 1);
    winners->is_undecided[0] = true;
    while (waiting->len) {
        int node = g_array_index(waiting, int, --waiting->len);
        uint64_t could_lose = winners->is_undecided[node] ? plan_every_seat(plan) : pasts[node].left_out;
        FOR_EDGES (edge, graph->chain, node) {
            int to = graph_target(graph, edge);
            uint64_t named = winners->of_list[edge->rewards];
            winners->can_win_again |= named && pasts[node].has_win;
            bool is_undecided = winners->is_undecided[to] || (winners->is_undecided[node] && !named);
            Past past = {pasts[to].has_win || pasts[node].has_win || named,
                         pasts[to].left_out | (named ? could_lose & ~named : pasts[node].left_out)};
            if (to != end && (is_undecided != winners->is_undecided[to] || past.has_win != pasts[to].has_win ||
                              past.left_out != pasts[to].left_out))
                g_array_append_val(waiting, to);
            winners->is_undecided[to] = is_undecided;
            pasts[to] = past;
        }
    }
    winners->can_lack_winner = winners->is_undecided[end];
    winners->are_rivals = pasts[end].left_out != 0;
}

static bool can_stay_undecided(const Winners *winners, const Graph *graph) {
    const Chain *chain = graph->chain;
    g_autofree bool *wins_nothing = g_new(bool, chain->edges->len);
    for (guint edge = 0; edge < chain->edges->len; edge++)
        wins_nothing[edge] = !winners->of_list[chain_edges(chain, 0)[edge].rewards];
    g_auto(Reach) reach = reach_new(graph);
    g_autofree bool *can_stay = reach_for_ever(&reach, wins_nothing);
    for (int node = 0; node < graph_size(graph); node++)
        if (can_stay[node] && winners->is_undecided[node]) return true;
    return false;
}

Winners winners_find(const Graph *graph, const Plan *plan) {
    Winners winners = {find_winners_of_lists(graph->chain, plan), g_new0(bool, graph_size(graph) + 1)};
    follow_wins(&winners, graph, plan);
    if (!winners.can_lack_winner && graph_has_loops(graph))
        winners.can_lack_winner = can_stay_undecided(&winners, graph);
    return winners;
}

// Marks the slots of a tape that play can come to with no win, from the lowest leaf on. Gives the mark of slot 0.
static bool *mark_undecided(const Tape *tape, const uint64_t *winners_of_lists, GArray *marks) {
    g_array_set_size(g_array_set_size(marks, 0), (guint)(tape->leaf_count + 1 + tape->size));
    bool *is_undecided = &g_array_index(marks, bool, tape->leaf_count + 1);
    is_undecided[0] = true;
    for (int place = 0; place < tape->size; place++) {
        const TapeNode *node = tape->nodes[place];
        for (const Edge *edge = node->edges; is_undecided[place] && edge < node->edges + node->count; edge++)
            is_undecided[edge->to] |= !winners_of_lists[edge->rewards];
    }
    return is_undecided;
}

bool winners_can_be_lacking(const Steps *steps, const Plan *plan) {
    g_autofree uint64_t *of_list = find_winners_of_lists(tapes_chain(steps->tapes), plan);
    g_autofree bool *is_met = g_new0(bool, steps_count(steps));
    g_autoptr(GArray) waiting = g_array_set_size(g_array_new(false, true, sizeof(int)), 1),
                      marks = g_array_new(false, true, sizeof(bool));
    while (waiting->len) {
        int start = g_array_index(waiting, int, --waiting->len);
        const bool *is_undecided = mark_undecided(steps_tape(steps, start), of_list, marks);
        if (is_undecided[CHAIN_END]) return true;
        for (int at = 0; at < steps_tape(steps, start)->leaf_count; at++) {
            Leaf leaf = steps_leaves(steps, start)[at];
            if (!is_undecided[leaf_slot(at)] || of_list[leaf.rewards]) continue;
            if (leaf.to == CHAIN_END) return true;
            if (!is_met[leaf.to]) g_array_append_val(waiting, leaf.to);
            is_met[leaf.to] = true;
        }
    }
    return false;
}

void winners_clear(Winners *winners) {
    g_free(winners->of_list);
    g_free(winners->is_undecided);
}
