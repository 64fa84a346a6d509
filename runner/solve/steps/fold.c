// A step that throws five dice one after another has hundreds of positions, but to the rest of the game it is one
// state with a few edges. Folding it while its chances fit in 64 bits spares the solver most of its work on long
// fractions.
//
// A *head* is a state that stays. A state is folded into a head if every way to it comes from that head, through
// folded states alone and with the same rewards. The head then gets the state's edges, times the chance of getting
// there. States are taken in an order in which all ways to each are known, and where a loop leaves no such state, the
// first that is still waiting becomes a head. A decision stays, and so does each state that it leads to.
#include "runner/solve/steps/fold.h"

enum { NONE = -1 };

typedef struct {
    int ways_in;      // that have not been followed yet
    int head;         // NONE until a way to it is followed; itself if it stays
    Ratio chance;     // of getting here from the head
    int rewards;      // on the way
    int next_of_head; // links a head and the states folded into it
    int number;       // of a head, in the chain
} Node;

typedef struct {
    ChainBuilder *builder;
    const StateNote *notes;
    int count;
    guint *starts; // by node and one more, in `edges`
    Edge *edges;
    Node *nodes;
} Step;

static void make_head(Step *step, int at) {
    step->nodes[at] = (Node){step->nodes[at].ways_in, at, {1, 1}, NO_REWARDS, NONE};
}

static void follow(Step *step, const Node *from, const Edge *edge) {
    int at = edge->to;
    Node *node = &step->nodes[at];
    if (node->head == at) return;
    const Chance *own = chain_chance(builder_chain(step->builder), edge->chance);
    Ratio chance;
    bool folds = !step->notes[at].seat && !step->notes[from->head].seat && !own->large &&
                 (node->head == NONE || node->head == from->head) &&
                 chances_multiply(from->chance, own->small, &chance) && chances_add(node->chance, chance, &chance);
    int rewards = folds ? builder_join_rewards(step->builder, from->rewards, edge->rewards) : NO_REWARDS;
    if (folds && (node->head == NONE || node->rewards == rewards))
        *node = (Node){node->ways_in, from->head, chance, rewards, NONE};
    else
        make_head(step, at);
}

static void find_heads(Step *step) {
    for (int at = 0; at < step->count; at++) step->nodes[at] = (Node){.head = NONE, .chance = {0, 1}};
    for (guint edge = 0; edge < step->starts[step->count]; edge++)
        if (step->edges[edge].to >= 0) step->nodes[step->edges[edge].to].ways_in++;
    g_autofree int *ready = g_new0(int, step->count);
    int queued = 0, waiting = 0;
    for (int done = 0; done < step->count; done++) {
        if (done == queued) {
            while (waiting > 0 && step->nodes[waiting].ways_in <= 0) waiting++;
            step->nodes[waiting].ways_in = 0;
            make_head(step, waiting);
            ready[queued++] = waiting++;
        }
        int at = ready[done];
        for (const Edge *edge = step->edges + step->starts[at]; edge < step->edges + step->starts[at + 1]; edge++) {
            if (edge->to < 0) continue;
            follow(step, &step->nodes[at], edge);
            if (--step->nodes[edge->to].ways_in == 0) ready[queued++] = edge->to;
        }
    }
}

static void add_edges(const Step *step, int at) {
    const Node *node = &step->nodes[at];
    for (const Edge *edge = step->edges + step->starts[at]; edge < step->edges + step->starts[at + 1]; edge++) {
        int to = edge->to;
        if (to >= 0 && step->nodes[to].head != to) continue;
        Target target = {to < 0 ? to : step->nodes[to].number,
                         builder_join_rewards(step->builder, node->rewards, edge->rewards),
                         step->notes[at].seat ? (int)(edge - step->edges) : 0};
        builder_add_product(step->builder, target, node->chance, edge->chance);
    }
}

static bool has_chance_after_chance(const Chain *chain, const StateNote *notes) {
    for (int at = 0; at < chain_states(chain); at++)
        for (const Edge *edge = chain_edges(chain, at); !notes[at].seat && edge < chain_edges(chain, at + 1); edge++)
            if (edge->to >= 0 && !notes[edge->to].seat) return true;
    return false;
}

void fold_step(ChainBuilder *builder, StateNote *notes) {
    const Chain *chain = builder_chain(builder);
    int count = chain_states(chain);
    if (count <= 1 || !has_chance_after_chance(chain, notes)) return;
    g_autofree guint *starts = g_memdup2(chain->starts->data, chain->starts->len * sizeof(guint));
    g_autofree Edge *edges = g_memdup2(chain->edges->data, chain->edges->len * sizeof(Edge));
    g_autofree Node *nodes = g_new0(Node, count);
    Step step = {builder, notes, count, starts, edges, nodes};
    find_heads(&step);

    for (int at = count - 1; at >= 0; at--) {
        if (nodes[at].head == at) continue;
        nodes[at].next_of_head = nodes[nodes[at].head].next_of_head;
        nodes[nodes[at].head].next_of_head = at;
    }
    for (int at = 0, number = 0; at < count; at++)
        if (nodes[at].head == at) nodes[at].number = number++;
    builder_rewind(builder, 0);
    for (int head = 0; head < count; head++) {
        if (nodes[head].head != head) continue;
        for (int at = head; at != NONE; at = nodes[at].next_of_head) add_edges(&step, at);
        builder_end_state(builder);
    }
    for (int at = 0; at < count; at++)
        if (nodes[at].head == at) notes[nodes[at].number] = notes[at];
}
