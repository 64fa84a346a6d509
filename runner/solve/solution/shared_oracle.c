// The tape from the decision to the end of its step is drafted as the solver drafts a step's. The tape of a whole step
// mostly has all that its decisions lead to, and is seldom new.
#include "runner/solve/solution/shared_oracle.h"

// What it remembers is dropped once it has its share of these bytes, among all the oracles that there are.
enum { BYTES_FOR_ALL = 1200 << 20, LEAST_SHARE = 100 << 20 };
static atomic_int oracles;

struct SharedOracle {
    const Solution *solution;
    const Plan *plan;
    Walk *walk;
    Sharer *sharer;

    Tapes *tapes;
    Gains gains;
    Appraiser appraiser;
    SharedGraph *graph;
    Interner *starts; // as cells
    GArray *values;   // of double, by those from 1, and column
    GArray *leaves;
    GString *root, *rest;        // positions of the sharer: the start of a step, once known, and the decision
    CellValue cells[MOST_CELLS]; // of the tape that has been appraised
    bool is_appraised;

    int seat;
    GArray *actions; // of Edge

    const Tape *searched;
    GArray *has_choice; // of bool, by node of that tape: there or further on
};

static void begin(SharedOracle *oracle) {
    oracle->tapes = tapes_new(oracle->plan->game);
    oracle->gains = gains_without_amounts(&oracle->solution->gains);
    oracle->appraiser = (Appraiser){&oracle->gains, oracle->tapes};
    oracle->graph = shared_graph_new(oracle->sharer, oracle->tapes, oracle->walk, true);
    oracle->is_appraised = false;
    oracle->searched = NULL;
    interner_empty(oracle->starts);
    g_array_set_size(oracle->values, (guint)gains_columns(&oracle->gains));
}

static void end(SharedOracle *oracle) {
    shared_graph_free(oracle->graph);
    appraiser_clear(&oracle->appraiser);
    gains_clear(&oracle->gains);
    tapes_free(oracle->tapes);
}

SharedOracle *shared_oracle_new(const Solution *solution, const Plan *plan, Walk *walk) {
    Sharer *sharer = walk->stepper->share ? walk->stepper->share(walk->stepper) : NULL;
    if (!sharer) return NULL;
    SharedOracle *oracle = g_new(SharedOracle, 1);
    *oracle = (SharedOracle){solution,
                             plan,
                             walk,
                             sharer,
                             .starts = interner_new(),
                             g_array_new(false, false, sizeof(double)),
                             g_array_sized_new(false, false, sizeof(Leaf), 1),
                             g_string_new(NULL),
                             g_string_new(NULL),
                             .actions = g_array_new(false, false, sizeof(Edge)),
                             .has_choice = g_array_new(false, false, sizeof(bool))};
    begin(oracle);
    oracles++;
    return oracle;
}

void shared_oracle_free(SharedOracle *oracle) {
    end(oracle);
    sharer_free(oracle->sharer);
    interner_free(oracle->starts);
    g_array_unref(oracle->values);
    g_array_unref(oracle->leaves);
    g_string_free(oracle->root, true);
    g_string_free(oracle->rest, true);
    g_array_unref(oracle->actions);
    g_array_unref(oracle->has_choice);
    g_free(oracle);
    oracles--;
}

static bool add_values(SharedOracle *oracle, Position start) {
    const double *values = solution_values_at(oracle->solution, start);
    if (values) g_array_append_vals(oracle->values, values, (guint)gains_columns(&oracle->gains));
    return values;
}

// Of a tape that begins with the decision.
static void take_first_node(SharedOracle *oracle) {
    const TapeNode *node = oracle->appraiser.tape->nodes[0];
    oracle->seat = node->seat;
    oracle->actions->len = 0;
    g_array_append_vals(oracle->actions, node->edges, (guint)node->count);
}

static Position keep(GString *bytes, Position position) {
    g_string_append_len(g_string_truncate(bytes, 0), position.bytes, (gssize)position.size);
    return (Position){bytes->str, bytes->len};
}

static bool appraise_from(SharedOracle *oracle, Position from) {
    Sharer *sharer = oracle->sharer;
    int known = interner_count(oracle->starts);
    oracle->leaves->len = 0;
    int tape = shared_graph_step(oracle->graph, from, oracle->cells, oracle->starts, oracle->leaves);
    if (tape == NO_TAPE || tape_at(oracle->tapes, tape)->has_loop) return false;
    for (; known < interner_count(oracle->starts); known++)
        if (!add_values(oracle, sharer->join(sharer, interner_bytes(oracle->starts, known, NULL)))) return false;
    gains_price_lists(&oracle->gains, tapes_chain(oracle->tapes), oracle->plan);
    appraise(&oracle->appraiser, tape_at(oracle->tapes, tape), &g_array_index(oracle->leaves, Leaf, 0),
             (const double *)(void *)oracle->values->data);
    return oracle->is_appraised = true;
}

// If the state at hand is that of some start, whether or not its own step began there.
static bool appraise_whole_step(SharedOracle *oracle) {
    Sharer *sharer = oracle->sharer;
    Position start = sharer->join(sharer, oracle->cells), root = {oracle->root->str, oracle->root->len};
    if (!solution_values_at(oracle->solution, start)) return true;
    if (root.size) return appraise_from(oracle, root);
    g_autofree void *copy = g_memdup2(start.bytes, start.size);
    CellValue cells[MOST_CELLS];
    return sharer->split(sharer, (Position){copy, start.size}, cells, &root) &&
           appraise_from(oracle, keep(oracle->root, root));
}

static bool find_actions(SharedOracle *oracle, Position position) {
    CellValue cells[MOST_CELLS] = {0};
    Position rest;
    if (!oracle->sharer->split(oracle->sharer, position, cells, &rest)) return false;
    rest = keep(oracle->rest, rest);
    if (!oracle->is_appraised || memcmp(cells, oracle->cells, sizeof cells) != 0) {
        memcpy(oracle->cells, cells, sizeof cells);
        oracle->is_appraised = false;
        if (!appraise_whole_step(oracle)) return false;
    }
    oracle->seat = oracle->is_appraised ? shared_graph_actions(oracle->graph, rest, oracle->actions) : 0;
    if (oracle->seat) {
        gains_price_lists(&oracle->gains, tapes_chain(oracle->tapes), oracle->plan);
        return true;
    }
    if (!appraise_from(oracle, rest)) return false;
    take_first_node(oracle);
    return true;
}

int shared_oracle_find(SharedOracle *oracle, Position position) {
    size_t bytes = tapes_memory(oracle->tapes) + interner_memory(oracle->starts) + shared_graph_memory(oracle->graph);
    for (int cuts = 0; cuts <= MOST_CUTS; cuts++) {
        if (cuts > 0 || bytes > (size_t)MAX(BYTES_FOR_ALL / oracles, LEAST_SHARE)) {
            end(oracle);
            begin(oracle);
        }
        if (find_actions(oracle, position)) return oracle->seat;
        if (!oracle->sharer->recut(oracle->sharer)) break;
    }
    return 0;
}

int shared_oracle_count_actions(const SharedOracle *oracle) { return (int)oracle->actions->len; }

double shared_oracle_value(const SharedOracle *oracle, int action, int column) {
    return appraised_edge(&oracle->appraiser, &g_array_index(oracle->actions, Edge, action), column);
}

static void search_tape(SharedOracle *oracle, const Tape *tape) {
    bool *has_choice = &g_array_index(g_array_set_size(oracle->has_choice, (guint)tape->size), bool, 0);
    for (int place = tape->size - 1; place >= 0; place--) {
        const TapeNode *node = tape->nodes[place];
        has_choice[place] = node->seat;
        for (const Edge *edge = node->edges; !has_choice[place] && edge < node->edges + node->count; edge++)
            has_choice[place] = edge->to >= 0 && has_choice[edge->to];
    }
    oracle->searched = tape;
}

bool shared_oracle_leads_on(SharedOracle *oracle, int action) {
    if (oracle->searched != oracle->appraiser.tape) search_tape(oracle, oracle->appraiser.tape);
    int to = g_array_index(oracle->actions, Edge, action).to;
    return to >= 0 && g_array_index(oracle->has_choice, bool, to);
}
