#include "runner/solve/answers/visits.h"

#include "runner/solve/model/jobs.h"

typedef struct {
    Arithmetic *arithmetic;
    Number *chances;
    Number *visits; // by place among the components' states
    Number *uses;
    const Chain *chain;
    const Components *components;
    LoopBudget *budget;
    Loop *loops;             // by worker
    double *visits_by_state; // or NULL
} Flow;

Number *chain_numbers(const Chain *chain, const Arithmetic *arithmetic) {
    if (!arithmetic->exact) return (Number *)(void *)chain->reals->data;
    Number *numbers = g_new(Number, chain->chances->len);
    for (int at = 0; at < (int)chain->chances->len; at++) {
        const Chance *chance = chain_chance(chain, at);
        numbers[at] =
            chance->large ? number_of(arithmetic, chance->large->q) : number_of_ratio(arithmetic, chance->small);
    }
    return numbers;
}

void chain_numbers_free(const Chain *chain, const Arithmetic *arithmetic, Number *numbers) {
    if (arithmetic->exact) numbers_free(arithmetic, numbers, chain->chances->len);
}

// Gives each member's place in the loop. Those within steps come first, since taking them out fills in nothing that the
// steps would not have anyway. The last entry is for leaving.
static int *place_members(const Component *component) {
    const bool *within_step = component->chain->within_step;
    int *places = g_new(int, component->size + 1), placed = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int member = 0; member < component->size; member++)
            if ((within_step && within_step[component->states[member]]) == (pass == 0)) places[member] = placed++;
    places[component->size] = component->size;
    return places;
}

static bool solve_loop(const Flow *flow, const Component *component, Loop *loop, LoopBudget *budget) {
    g_autofree int *places = place_members(component), *members = g_new0(int, component->size);
    g_autofree Number *visits = g_new(Number, component->size);
    for (int member = 0; member < component->size; member++) members[places[member]] = member;
    loop_begin(loop, component->size, component_edges(component));
    for (int place = 0; place < component->size; place++) {
        visits[place] = flow->visits[component->first + members[place]];
        loop_open_member(loop, place);
        FOR_EDGES (edge, component->chain, component->states[members[place]])
            loop_add(loop, place, places[component_member(component, edge)], flow->chances[edge->chance]);
    }
    bool solved =
        flow->arithmetic->exact ? loop_exact_visits(loop, flow->arithmetic, visits) : loop_visits(loop, budget, visits);
    for (int place = 0; place < component->size; place++)
        flow->visits[component->first + members[place]] = visits[place];
    return solved;
}

static bool may_go_on(const Arithmetic *arithmetic) {
    return arithmetic->exact ? arithmetic_going(arithmetic) : monitor_going(arithmetic->monitor);
}

// The states of a component lie far apart, so each stage of what pass_on reads is asked for some places ahead.
static inline void fetch_ahead(const Flow *flow, int place) {
    enum { STAGE = 6 };
    const Chain *chain = flow->chain;
    const int *states = flow->components->states + place;
    if (place + 3 * STAGE >= chain_states(chain)) return;
    __builtin_prefetch(&g_array_index(chain->starts, guint, states[3 * STAGE]));
    __builtin_prefetch(chain_edges(chain, states[2 * STAGE]));
    FOR_EDGES (edge, chain, states[STAGE]) {
        __builtin_prefetch(&flow->chances[edge->chance]);
        __builtin_prefetch(&flow->components->places[MAX(edge->to, 0)]);
    }
}

static void pass_on(const Flow *flow, const Component *component) {
    for (int member = 0; member < component->size && may_go_on(flow->arithmetic); member++) {
        fetch_ahead(flow, component->first + member);
        Number *visits = &flow->visits[component->first + member];
        FOR_EDGES (edge, component->chain, component->states[member]) {
            Number chance = flow->chances[edge->chance];
            if (edge->rewards != NO_REWARDS)
                number_add_product(flow->arithmetic, &flow->uses[edge->rewards], *visits, chance);
            if (edge->to != CHAIN_END && component_member(component, edge) == component->size)
                number_add_product(flow->arithmetic, &flow->visits[component->components->places[edge->to]], *visits,
                                   chance);
        }
        if (flow->visits_by_state) flow->visits_by_state[component->states[member]] = visits->real;
        number_clear(flow->arithmetic, visits);
    }
}

// Passes on what has entered a component, whose loop may have been solved already.
static bool follow(const Flow *flow, int nth, bool is_solved) {
    Component component = components_at(flow->components, flow->chain, nth);
    if (!is_solved && component_is_loop(&component) && !solve_loop(flow, &component, flow->loops, flow->budget))
        return false;
    pass_on(flow, &component);
    return may_go_on(flow->arithmetic);
}

// --- By levels
//
// A component's *level* is the length of the longest way to it, so the loops of one level can be solved side by side.
// Each is first tried without the budget, whose spending would depend on the threads.

typedef struct {
    const Flow *flow;
    int *order;      // of the components, by level
    int *firsts;     // by level and one more: its first place in that
    bool *is_solved; // by those places
} Levels;

// Of the components from `first` on. Gives the count of levels.
static int find_levels(const Flow *flow, int first, int *by_component) {
    const Components *components = flow->components;
    g_autofree int *by_state = g_new0(int, chain_states(flow->chain));
    int count = 0;
    for (int nth = first; nth < components->count; nth++) {
        Component component = components_at(components, flow->chain, nth);
        int level = 0;
        for (int member = 0; member < component.size; member++) level = MAX(level, by_state[component.states[member]]);
        for (int member = 0; member < component.size; member++)
            FOR_EDGES (edge, flow->chain, component.states[member])
                if (edge->to != CHAIN_END) by_state[edge->to] = MAX(by_state[edge->to], level + 1);
        by_component[nth] = level;
        count = MAX(count, level + 1);
    }
    return count;
}

static void try_loops(void *context, int worker, int first, int end) {
    const Levels *levels = context;
    const Flow *flow = levels->flow;
    for (int place = first; place < end; place++) {
        Component component = components_at(flow->components, flow->chain, levels->order[place]);
        levels->is_solved[place] = !component_is_loop(&component) || solve_loop(flow, &component, &flow->loops[worker],
                                                                                &(LoopBudget){flow->budget->monitor});
    }
}

// Adds its states to `done`.
static bool follow_level(Levels *levels, int level, int *done) {
    enum { JOB_STATES = 256 };
    const Flow *flow = levels->flow;
    int first = levels->firsts[level], end = levels->firsts[level + 1], states = 0;
    for (const int *nth = levels->order + first; nth < levels->order + end; nth++)
        states += flow->components->starts[*nth + 1] - flow->components->starts[*nth];
    monitor_set_share(flow->arithmetic->monitor, *done, chain_states(flow->chain));
    *done += states;
    jobs_share(flow->arithmetic->monitor, first, end, (int)(1 + (int64_t)JOB_STATES * (end - first) / MAX(states, 1)),
               try_loops, levels);
    for (int place = first; place < end; place++)
        if (!follow(flow, levels->order[place], levels->is_solved[place])) return false;
    return true;
}

static bool follow_by_levels(const Flow *flow, int first) {
    int count = flow->components->count, done = flow->components->starts[first];
    g_autofree int *by_component = g_new0(int, count), *order = g_new0(int, count);
    int level_count = find_levels(flow, first, by_component);
    g_autofree int *firsts = g_new0(int, level_count + 1);
    g_autofree bool *is_solved = g_new0(bool, count);
    for (int nth = first; nth < count; nth++) firsts[by_component[nth]]++;
    for (int level = 0; level < level_count; level++) firsts[level + 1] += firsts[level];
    for (int nth = count - 1; nth >= first; nth--) order[--firsts[by_component[nth]]] = nth;
    Levels levels = {flow, order, firsts, is_solved};
    for (int level = 0; level < level_count; level++)
        if (!follow_level(&levels, level, &done)) return false;
    return true;
}

// Loops take little time until one is too tangled for quick elimination.
static bool follow_all(const Flow *flow) {
    for (int nth = 0; nth < flow->components->count; nth++) {
        if (!flow->arithmetic->exact && !flow->budget->all_quick) return follow_by_levels(flow, nth);
        monitor_set_share(flow->arithmetic->monitor, flow->components->starts[nth], chain_states(flow->chain));
        if (!follow(flow, nth, false)) return false;
    }
    return true;
}

bool chain_visits(const Chain *chain, const Components *components, Arithmetic *arithmetic, LoopBudget *budget,
                  Number *uses, double *visits) {
    int workers = count_workers(arithmetic->monitor);
    g_autofree Loop *loops = g_new0(Loop, workers);
    Flow flow = {arithmetic,
                 chain_numbers(chain, arithmetic),
                 g_new0(Number, chain_states(chain)),
                 uses,
                 chain,
                 components,
                 budget,
                 loops};
    flow.visits_by_state = visits;
    flow.visits[components->places[0]] = number_of_ratio(arithmetic, (Ratio){1, 1});
    bool solved = follow_all(&flow);
    for (int worker = 0; worker < workers; worker++) loop_clear(&loops[worker]);
    chain_numbers_free(chain, arithmetic, flow.chances);
    numbers_free(arithmetic, flow.visits, (size_t)chain_states(chain));
    return solved;
}

double *chain_real_visits(const Chain *chain, const Components *components, Monitor *monitor) {
    g_auto(Arithmetic) doubles = arithmetic_new(false, 0, monitor);
    LoopBudget budget = loop_budget_new(monitor);
    g_autofree Number *uses = g_new0(Number, interner_count(chain->rewards));
    g_autofree double *visits = g_new0(double, chain_states(chain));
    return chain_visits(chain, components, &doubles, &budget, uses, visits) ? g_steal_pointer(&visits) : NULL;
}
