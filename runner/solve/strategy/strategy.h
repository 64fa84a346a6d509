// How the seats of a solved game play, and what each action is worth.
//
// A *situation* is a set of decisions that a seat cannot tell apart, or need not. It is known by the view alone where
// that is enough. Otherwise it is known by the position in an open game, and by all that the seat has seen and done in
// any other.
//
// An open game mostly has a *solution*. It then needs no graph and no situations, since an oracle can make the one for
// any decision.
#pragma once

#include "runner/solve/graph/best_play.h"
#include "runner/solve/solution/solution.h"

enum { NO_SITUATION = -1, NO_HISTORY = -1 };
enum { WHOLE_WEIGHT = 1 << 30 }; // simulations and exact answers both play by whole weights, and so agree

// An action in a situation. The value and the loss are means over the situation's nodes, and more is better.
// A draw counts in the value, which is NAN where it has no bound.
typedef struct {
    int weight; // its chance, out of WHOLE_WEIGHT
    double value, loss;
} Option;

typedef struct {
    int seat, action_count;
    int first_option;
    int example; // a node
    int history; // that ends with its view; or NO_HISTORY
    bool view_says_all;
    bool losses_vary;    // its nodes differ in what an action gives away
    double reached;      // how often a game comes to it
    Option *own_options; // of one that is not among the strategy's; else NULL
    // By side, what the best play from here is worth, as an Option has it. An oracle gives this, and so does an
    // appraised graph of three or more seats, unless hidden information matters.
    const double *outlook;
    int start_tag; // from a playbook: of a start whose step has it
} Situation;

// One more thing that a seat has seen or done. History N, up to the number of players, is seat N's empty one.
typedef struct {
    int before; // a history
    enum { MEMORY_START, MEMORY_EVENT, MEMORY_LOOK, MEMORY_ACTION } kind;
    int what; // an event, a look or an action
} Memory;

typedef struct Playbook Playbook;

typedef struct {
    Solution *solution; // or else:
    Graph *graph;
    Playbook *playbook; // of the solution; optional
    uint64_t deciders;  // a bit for each seat that ever chooses
    Gains gains;        // without a graph, they have no amounts
    BestPlay play;      // has no graph where hidden information matters
    int players;
    bool is_open;
    GArray *situations, *options;
    double *outlooks; // that the situations point into; or NULL

    int *by_view;        // by view and seat: a situation, or NO_SITUATION; NULL where a seat must recall its history
    Interner *places;    // positions of an open game, without the bots' memories
    GArray *by_place;    // of int
    Interner *histories; // of Memory; NULL where the situations were found without them
    GArray *by_history;  // of int

    double gaps[MAX_PLAYERS + 1]; // by seat
    double wanted_gap;            // 0 unless it was found by coming ever nearer to an equilibrium
    char *endless_at;             // a position that its play comes back to for ever; or NULL
    bool losses_vary;             // in some situation
} Strategy;

Strategy *strategy_begin(const Plan *plan); // with neither a solution nor a graph
void strategy_free(Strategy *strategy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Strategy, strategy_free)
size_t strategy_memory(const Strategy *strategy); // roughly, in bytes

static inline Situation *strategy_situation(const Strategy *strategy, int situation) {
    return &g_array_index(strategy->situations, Situation, situation);
}

// A node's place in `by_view`.
static inline size_t strategy_look(const Strategy *strategy, int node) {
    const GraphNode *decision = graph_node(strategy->graph, node);
    return (size_t)decision->view * strategy->players + decision->seat - 1;
}

static inline size_t strategy_look_count(const Strategy *strategy) {
    return (size_t)interner_count(strategy->graph->views) * strategy->players;
}

static inline Option *strategy_options(const Strategy *strategy, const Situation *situation) {
    return situation->own_options ? situation->own_options
                                  : &g_array_index(strategy->options, Option, situation->first_option);
}

// The action that gives away least, and of those the likeliest.
int situation_best_action(const Strategy *strategy, const Situation *situation);

// The action of a situation that comes from a solution.
static inline int situation_choice(const Situation *situation) {
    int action = 0;
    while (!situation->own_options[action].weight) action++;
    return action;
}

// For those who make one.
void strategy_init_situations(Strategy *strategy); // to none, whatever those fields held
void strategy_clear_situations(Strategy *strategy);
int strategy_add_situation(Strategy *strategy, int node, int history);
void strategy_forget_situations(Strategy *strategy);
void strategy_open_views(Strategy *strategy);    // makes `by_view`, with no situation in it
void strategy_finish_values(Strategy *strategy); // once they are set as gains, makes them what Option says
double strategy_total_gap(const Strategy *strategy);

// A value that was counted from `base`, as an Option has it.
double option_value(double gain, double base);

typedef struct Oracle Oracle;

// Gives the position of the decision at hand, which may be slow.
typedef struct {
    Position (*get)(void *context);
    void *context;
    Position (*get_start)(void *context); // in a trial, and after `get`: the start of the step
} Locator;

// Without the bots' memories.
static inline Position locate_in_game(Locator locator, const Decision *decision) {
    Position position = locator.get(locator.context);
    return (Position){position.bytes, MIN(decision->game_size, position.size)};
}

static inline bool strategy_needs_recall(const Strategy *strategy) { return strategy->graph && !strategy->by_view; }

// A seat follows a strategy through a game by keeping its history, which starts as its own number.
int strategy_after_sighting(const Strategy *strategy, int history, const Sighting *sighting);
int strategy_after_action(const Strategy *strategy, const Situation *situation, int action);

// NULL for a decision that the solver never met. The oracle is for a solution. Only trials go by its playbook, so that
// no bit of an exact answer depends on whether there is one.
const Situation *strategy_find(const Strategy *strategy, Oracle *oracle, int history, const Decision *decision,
                               Locator locator);

// The graph's node for the very position; or 0 if it has none.
int strategy_locate(const Strategy *strategy, const Decision *decision, Locator locator);

// What the best play from a decision's node is worth to a side, as an Option has it.
double strategy_value_at_node(const Strategy *strategy, int node, int side);

// What an action gives away at the very position, so that a game's losses add up to what the seat falls short by.
double strategy_loss(const Strategy *strategy, const Situation *situation, const Decision *decision, Locator locator,
                     int action);
double strategy_loss_at_node(const Strategy *strategy, int node, int action);
