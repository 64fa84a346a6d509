#include "runner/solve/graph/winners.h"

#include "runner/solve/graph/reach.h"
#include "runner/solve/model/jobs.h"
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

// The nodes are taken in their order, in which each is first led to from an earlier one. One is gone through again
// whenever more is learnt of the ways to it.
static void follow_wins(Winners *winners, const Graph *graph, const Plan *plan) {
    int end = graph_size(graph);
    g_autofree Past *pasts = g_new0(Past, end + 1);
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(int));
    winners->is_undecided[0] = true;
    for (int next = 0; waiting->len || next < end;) {
        int node = waiting->len ? g_array_index(waiting, int, --waiting->len) : next++;
        uint64_t could_lose = winners->is_undecided[node] ? plan_every_seat(plan) : pasts[node].left_out;
        FOR_EDGES (edge, graph->chain, node) {
            int to = graph_target(graph, edge);
            uint64_t named = winners->of_list[edge->rewards];
            if (!named && !pasts[node].has_win && winners->is_undecided[to]) continue;
            winners->can_win_again |= named && pasts[node].has_win;
            bool is_undecided = winners->is_undecided[to] || (winners->is_undecided[node] && !named);
            Past past = {pasts[to].has_win || pasts[node].has_win || named,
                         pasts[to].left_out | (named ? could_lose & ~named : pasts[node].left_out)};
            if (to < next && (is_undecided != winners->is_undecided[to] || past.has_win != pasts[to].has_win ||
                              past.left_out != pasts[to].left_out))
                g_array_append_val(waiting, to);
            winners->is_undecided[to] = is_undecided;
            pasts[to] = past;
        }
    }
    winners->can_lack_winner = winners->is_undecided[end];
    winners->are_rivals = pasts[end].left_out != 0;
}

typedef struct {
    const Graph *graph;
    bool *may_leave; // by place among the components' states: whatever the seats do
    atomic_bool is_in_doubt;
} Leaving;

// By some outcome of chance, or by every action.
static bool may_leave(const Leaving *leaving, const Component *loop, int node) {
    bool is_decision = graph_node(leaving->graph, node)->seat;
    FOR_EDGES (edge, loop->chain, node) {
        int to = component_member(loop, edge);
        if ((to == loop->size || leaving->may_leave[loop->first + to]) != is_decision) return !is_decision;
    }
    return is_decision;
}

static void sweep_loops(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    enum { MOST_SWEEPS = 6 };
    Leaving *leaving = context;
    for (int nth = first; nth < end && !leaving->is_in_doubt; nth++) {
        Component loop = components_at(&leaving->graph->components, leaving->graph->chain, nth);
        int left = component_is_loop(&loop) ? loop.size : 0;
        bool *marks = leaving->may_leave + loop.first;
        for (int sweep = 0; left && sweep < MOST_SWEEPS; sweep++)
            for (int member = loop.size - 1; member >= 0; member--)
                if (!marks[member]) left -= marks[member] = may_leave(leaving, &loop, loop.states[member]);
        if (left) leaving->is_in_doubt = true;
    }
}

// True only if the seats can keep play in no loop for ever. In most games a few sweeps show that.
static bool plainly_leaves_loops(const Graph *graph, const Monitor *monitor) {
    enum { NODES_OF_A_JOB = 4096 };
    g_autofree bool *marks = g_new0(bool, graph_size(graph));
    Leaving leaving = {graph, marks};
    jobs_share_components(monitor, &graph->components, 0, graph->components.count, NODES_OF_A_JOB, sweep_loops,
                          &leaving);
    return !leaving.is_in_doubt;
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

Winners winners_find(const Graph *graph, const Plan *plan, const Monitor *monitor) {
    Winners winners = {find_winners_of_lists(graph->chain, plan), g_new0(bool, graph_size(graph) + 1)};
    follow_wins(&winners, graph, plan);
    if (!winners.can_lack_winner && graph_has_loops(graph) && !plainly_leaves_loops(graph, monitor))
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
