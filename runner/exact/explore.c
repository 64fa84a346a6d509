// Finds a game's chain by a breadth-first walk over its positions.
//
// State 0 is the start of the game, and state N is the Nth different position that a transition led to. States are
// expanded in that order, so the interner of positions is also the queue. The order depends on the game alone, and so
// do the sums in floating point that are later taken along it.
//
// A game without bound must be refused quickly. So the walk checks the limit after every transition, and once it is
// under way it sends a scout far ahead.
#include "runner/exact/explore.h"

#include "runner/base/text.h"
#include "runner/exact/chain_builder.h"

// What `limits: states` allows for each state, beside the state itself.
enum { EDGES_FOR_A_STATE = 8, BYTES_FOR_A_STATE = 160 };

enum { SCOUT_AFTER = 50000 }; // states

typedef struct {
    Stepper *stepper;
    int64_t most_states;
    Monitor *monitor;
    Halt *halt;
    Interner *positions;
    ChainBuilder *builder;
} Explorer;

static int newest_state(const Explorer *explorer) { return interner_count(explorer->positions); }

static Position position_of(const Explorer *explorer, int state) {
    Position position;
    position.bytes = interner_bytes(explorer->positions, state - 1, &position.size);
    return position;
}

static void enter(Explorer *explorer, int state) {
    Position position = state ? position_of(explorer, state) : (Position){0};
    explorer->stepper->enter(explorer->stepper, state ? &position : NULL);
    atomic_store_explicit(&explorer->monitor->positions, newest_state(explorer), memory_order_relaxed);
}

static bool outgrown(const Explorer *explorer) {
    int64_t limit = explorer->most_states;
    return newest_state(explorer) > limit ||
           builder_edges(explorer->builder) > (size_t)MIN(EDGES_FOR_A_STATE * limit, INT32_MAX) ||
           interner_memory(explorer->positions) + builder_memory(explorer->builder) >
               (size_t)MAX(limit, 1000000) * BYTES_FOR_A_STATE;
}

// Takes the next transition of the state that was entered, and gives the state that it leads to.
static bool follow(Explorer *explorer, Transition *transition, int *to) {
    if (!explorer->stepper->next(explorer->stepper, transition, explorer->halt)) return false;
    *to = transition->ends_game ? CHAIN_END
                                : 1 + interner_number(explorer->positions, transition->to.bytes, transition->to.size);
    if (!monitor_going(explorer->monitor))
        *explorer->halt = (Halt){HALT_CANCELLED};
    else if (outgrown(explorer))
        *explorer->halt = (Halt){
            HALT_DECLINED,
            g_strdup_printf(
                "the game outgrows the limit of %s states (`limits: states`); keep counters in t:add, not in `state`",
                digits_grouped(explorer->most_states).text)};
    return explorer->halt->kind == HALT_NONE;
}

static void expand(Explorer *explorer, int state) {
    enter(explorer, state);
    Transition transition;
    for (int to; follow(explorer, &transition, &to);) builder_add(explorer->builder, to, &transition);
    builder_end_state(explorer->builder);
}

// Runs ahead, from each new state to the first new one that it leads to. Where a counter in the state grows without
// bound, this meets the limit several times sooner than trying every outcome would. States that grow in size are
// left to the usual order, which meets the short ones first.
static void scout(Explorer *explorer) {
    size_t largest = 2 * position_of(explorer, newest_state(explorer)).size + 16;
    for (int from = 0; newest_state(explorer) > from && explorer->halt->kind == HALT_NONE &&
                       position_of(explorer, newest_state(explorer)).size <= largest;) {
        from = newest_state(explorer);
        enter(explorer, from);
        Transition transition;
        for (int to = from; to <= from && follow(explorer, &transition, &to);) {
        }
    }
}

Chain *chain_explore(Stepper *stepper, int64_t most_states, Monitor *monitor, Halt *halt) {
    g_autoptr(Interner) positions = interner_new();
    g_autoptr(ChainBuilder) builder = builder_new();
    Explorer explorer = {stepper, most_states, monitor, halt, positions, builder};
    for (int state = 0; state <= newest_state(&explorer) && halt->kind == HALT_NONE; state++) {
        if (state == SCOUT_AFTER) scout(&explorer);
        if (halt->kind == HALT_NONE) expand(&explorer, state);
    }
    return halt->kind == HALT_NONE ? builder_finish(builder) : NULL;
}
