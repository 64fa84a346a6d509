#include "runner/solve/answers/visits.h"

#include "runner/solve/model/jobs.h"

typedef struct {
    Loop loop;
    int64_t operations; // of quick elimination
    char gap[64];       // two workers' lie on different lines of the cache
} Worker;

typedef struct {
    Arithmetic *arithmetic;
    Number *chances;
    Number *visits; // by place among the components' states
    Number *uses;
    const Chain *chain;
    const Components *components;
    LoopBudget *budget;
    Worker *workers;
    bool *is_solved;         // by component, of loops
    double *visits_by_state; // or NULL
} Flow;

Number *chain_numbers(const Chain *chain, const Arithmetic *arithmetic) {
    if (!arithmetic->exact) return (Number *)numbers_of_reals(chain_reals(chain));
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
    int *places = g_new0(int, component->size + 1), placed = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int member = 0; member < component->size; member++)
            if ((within_step && within_step[component->states[member]]) == (pass == 0)) places[member] = placed++;
    places[component->size] = component->size;
    return places;
}

// A try leaves the budget alone, whose spending would depend on the threads.
static bool solve_loop(const Flow *flow, int nth, Worker *worker, bool only_tries) {
    Component component = components_at(flow->components, flow->chain, nth);
    Loop *loop = &worker->loop;
    g_autofree int *places = place_members(&component);
    g_autofree Number *visits = g_new0(Number, component.size);
    loop_fill(loop, &component, flow->chances, places);
    for (int member = 0; member < component.size; member++)
        visits[places[member]] = flow->visits[component.first + member];
    bool solved = flow->arithmetic->exact ? loop_exact_visits(loop, flow->arithmetic, visits)
                  : only_tries            ? loop_try_visits(loop, flow->budget, visits, &worker->operations)
                                          : loop_visits(loop, flow->budget, visits);
    for (int member = 0; member < component.size; member++)
        flow->visits[component.first + member] = visits[places[member]];
    return solved;
}

static void try_loops(void *context, int worker, int first, int end) {
    const Flow *flow = context;
    for (int nth = first; nth < end; nth++)
        if (!flow->is_solved[nth]) flow->is_solved[nth] = solve_loop(flow, nth, &flow->workers[worker], true);
}

static void try_side_by_side(Flow *flow, int first, int end) {
    enum { JOB_STATES = 256 };
    if (flow->arithmetic->exact || (end - first < 2 && flow->budget->all_quick)) return;
    jobs_share_components(flow->arithmetic->monitor, flow->components, first, end, JOB_STATES, try_loops, flow);
}

// Those that are left are tried again once one has proved too tangled for quick elimination.
static bool solve_loops(Flow *flow, int first, int end) {
    try_side_by_side(flow, first, end);
    for (int nth = first; nth < end; nth++) {
        if (flow->is_solved[nth]) continue;
        bool was_quick = flow->budget && flow->budget->all_quick;
        if (!solve_loop(flow, nth, flow->workers, false)) return false;
        if (was_quick && !flow->budget->all_quick) try_side_by_side(flow, nth + 1, end);
    }
    return true;
}

static bool may_go_on(const Arithmetic *arithmetic) {
    return arithmetic->exact ? arithmetic_going(arithmetic) : monitor_going(arithmetic->monitor);
}

// The states of a level lie far apart, so each stage of what pass_on reads is asked for some places ahead.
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

// From the states of a level, whose loops have been solved, to those of later ones.
static void pass_on(const Flow *flow, int first, int end) {
    const Components *components = flow->components;
    for (int place = first; place < end && may_go_on(flow->arithmetic); place++) {
        fetch_ahead(flow, place);
        Number *visits = &flow->visits[place];
        FOR_EDGES (edge, flow->chain, components->states[place]) {
            Number chance = flow->chances[edge->chance];
            if (edge->rewards != NO_REWARDS)
                number_add_product(flow->arithmetic, &flow->uses[edge->rewards], *visits, chance);
            if (edge->to != CHAIN_END && components->places[edge->to] >= end)
                number_add_product(flow->arithmetic, &flow->visits[components->places[edge->to]], *visits, chance);
        }
        if (flow->visits_by_state) flow->visits_by_state[components->states[place]] = visits->real;
        number_clear(flow->arithmetic, visits);
    }
}

static bool follow_levels(Flow *flow) {
    const int *starts = flow->components->starts;
    for (int level = 0; level < flow->components->level_count; level++) {
        const int *firsts = components_level(flow->components, level);
        monitor_set_share(flow->arithmetic->monitor, starts[*firsts], chain_states(flow->chain));
        if (firsts[KIND_LOOP] < firsts[KINDS] && !solve_loops(flow, firsts[KIND_LOOP], firsts[KINDS])) return false;
        pass_on(flow, starts[*firsts], starts[firsts[KINDS]]);
        if (!may_go_on(flow->arithmetic)) return false;
    }
    return !flow->arithmetic->exact || arithmetic_catch_up(flow->arithmetic);
}

bool chain_visits(const Chain *chain, const Components *components, Arithmetic *arithmetic, LoopBudget *budget,
                  Number *uses, double *visits) {
    int size = count_workers(arithmetic->monitor);
    g_autofree Worker *workers = g_new0(Worker, size);
    g_autofree bool *is_solved = g_new0(bool, components->count);
    Flow flow = {arithmetic,
                 chain_numbers(chain, arithmetic),
                 g_new0(Number, chain_states(chain)),
                 uses,
                 chain,
                 components,
                 budget,
                 workers,
                 is_solved};
    flow.visits_by_state = visits;
    flow.visits[components->places[0]] = number_of_ratio(arithmetic, (Ratio){1, 1});
    bool solved = follow_levels(&flow);
    for (Worker *worker = workers; worker < workers + size; worker++) {
        loop_clear(&worker->loop);
        if (budget) budget->operations += worker->operations;
    }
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
