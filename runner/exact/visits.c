#include "runner/exact/visits.h"

typedef struct {
    Arithmetic *arithmetic;
    Number *chances;
    Number *visits; // by place among the components' states
    Number *uses;
} Flow;

Number *chain_numbers(const Chain *chain, const Arithmetic *arithmetic) {
    Number *numbers = g_new(Number, chain->chances->len);
    for (int at = 0; at < (int)chain->chances->len; at++) {
        const Chance *chance = chain_chance(chain, at);
        numbers[at] = !arithmetic->exact ? (Number){.real = chance->real}
                      : chance->large    ? number_of(arithmetic, chance->large->q)
                                         : number_of_ratio(arithmetic, chance->small);
    }
    return numbers;
}

static void fill_loop(Loop *loop, const Component *component, const Number *chances) {
    loop_begin(loop, component->size, component_edges(component));
    for (int member = 0; member < component->size; member++) {
        loop_open_member(loop, member);
        FOR_EDGES (edge, component->chain, component->states[member])
            loop_add(loop, member, component_member(component, edge), chances[edge->chance]);
    }
}

static bool may_go_on(const Arithmetic *arithmetic) {
    return arithmetic->exact ? arithmetic_going(arithmetic) : monitor_going(arithmetic->monitor);
}

static void pass_on(const Flow *flow, const Component *component, double *visits_by_state) {
    for (int member = 0; member < component->size && may_go_on(flow->arithmetic); member++) {
        Number *visits = &flow->visits[component->first + member];
        FOR_EDGES (edge, component->chain, component->states[member]) {
            Number chance = flow->chances[edge->chance];
            if (edge->rewards != NO_REWARDS)
                number_add_product(flow->arithmetic, &flow->uses[edge->rewards], *visits, chance);
            if (edge->to != CHAIN_END && component_member(component, edge) == component->size)
                number_add_product(flow->arithmetic, &flow->visits[component->components->places[edge->to]], *visits,
                                   chance);
        }
        if (visits_by_state) visits_by_state[component->states[member]] = visits->real;
        number_clear(flow->arithmetic, visits);
    }
}

bool chain_visits(const Chain *chain, const Components *components, Arithmetic *arithmetic, LoopBudget *budget,
                  Number *uses, double *visits) {
    Flow flow = {arithmetic, chain_numbers(chain, arithmetic), g_new0(Number, chain_states(chain)), uses};
    flow.visits[components->places[0]] = number_of_ratio(arithmetic, (Ratio){1, 1});
    g_auto(Loop) loop = {0};
    bool solved = true;
    for (int nth = 0; nth < components->count && solved; nth++) {
        Component component = components_at(components, chain, nth);
        monitor_set_share(arithmetic->monitor, component.first, chain_states(chain));
        if (component_is_loop(&component)) {
            fill_loop(&loop, &component, flow.chances);
            solved = arithmetic->exact ? loop_exact_visits(&loop, arithmetic, flow.visits + component.first)
                                       : loop_visits(&loop, budget, flow.visits + component.first);
        }
        if (solved) pass_on(&flow, &component, visits);
        solved = solved && may_go_on(arithmetic);
    }
    numbers_free(arithmetic, flow.chances, chain->chances->len);
    numbers_free(arithmetic, flow.visits, (size_t)chain_states(chain));
    return solved;
}
