#include "runner/exact/means.h"

#include "runner/exact/loops.h"

#include <float.h>

// Each is about a second's work; iteration gets several.
enum { FRACTION_WORK = 20000000, ELIMINATION_WORK = 300000000 };
static const int64_t ITERATION_WORK = 4000000000;

typedef struct {
    const Chain *chain;
    Arithmetic *arithmetic;
    Number *chances;
    Number *visits; // by place among the components' states
    Number *uses;   // by list of rewards: how often a step with it is taken
    int64_t iteration_left;
} Solution;

static bool solve_loop(Solution *solution, const Component *component) {
    Arithmetic *arithmetic = solution->arithmetic;
    Number *visits = solution->visits + component->first;
    if (!arithmetic->exact) arithmetic->work_left = MAX(arithmetic->work_left, (int64_t)64 * component->size + 1024);
    if (loop_eliminate(component, solution->chances, arithmetic, visits)) return true;
    if (arithmetic->exact) return false;
    g_auto(Arithmetic) iteration = arithmetic_new(false, solution->iteration_left, arithmetic->monitor);
    bool solved = loop_iterate(component, solution->chances, &iteration, visits);
    solution->iteration_left = iteration.work_left;
    return solved;
}

static void pass_on(Solution *solution, const Component *component) {
    for (int member = 0; member < component->size; member++) {
        Number *visits = &solution->visits[component->first + member];
        const Edge *end = chain_edges(solution->chain, component->states[member] + 1);
        for (const Edge *edge = chain_edges(solution->chain, component->states[member]); edge < end; edge++) {
            Number chance = solution->chances[edge->chance];
            size_t rewards;
            chain_rewards(solution->chain, edge->rewards, &rewards);
            if (rewards) number_add_product(solution->arithmetic, &solution->uses[edge->rewards], *visits, chance);
            if (edge->to != CHAIN_END && component_member(component, edge) == component->size)
                number_add_product(solution->arithmetic, &solution->visits[component->components->places[edge->to]],
                                   *visits, chance);
        }
        number_clear(solution->arithmetic, visits);
    }
}

// The mean of one key's total.
typedef struct {
    Number value;
    bool inexact;
} Mean;

static void add_reward(Arithmetic *arithmetic, Mean *mean, const Reward *reward, Number uses) {
    g_auto(Fraction) sum = fraction_of(reward->amount), inexact = fraction_of((Ratio){0, 1});
    if (reward->inexact != 0) {
        mean->inexact = true;
        mpq_set_d(inexact.q, reward->inexact);
        mpq_add(sum.q, sum.q, inexact.q);
    }
    Number amount = number_of(arithmetic, sum.q);
    number_add_product(arithmetic, &mean->value, uses, amount);
    number_clear(arithmetic, &amount);
}

// A mean over observations is the mean of their sum in a trial, over the mean of their count. So is the chance of a
// value.
static void answer_mean(Arithmetic *arithmetic, Interner *keys, GArray *means, int number, Answers *answers) {
    const Game *game = answers->plan->game;
    Key key = *(const Key *)interner_bytes(keys, number, NULL);
    Mean *mean = &g_array_index(means, Mean, number);
    Series series = series_at(game, key.series);
    if (series.kind == SERIES_COUNT) return;
    if (series.kind != SERIES_METRIC) {
        Key count = {series_of(game, SERIES_COUNT, series.metric), key.item,
                     series.kind == SERIES_SUM ? key.item2 : NO_ITEM};
        Number observations = g_array_index(means, Mean, interner_number(keys, &count, sizeof count)).value;
        if (!arithmetic->exact && observations.real < DBL_MIN) return; // too rare for doubles to say anything of
        number_divide(arithmetic, &mean->value, observations);
    }
    int reported = series.kind == SERIES_SUM ? series.metric : (int)key.series;
    if (arithmetic->exact && !mean->inexact)
        answers_fraction(answers, reported, key.item, key.item2, mean->value.exact->q);
    else
        answers_real(answers, reported, key.item, key.item2,
                     arithmetic->exact ? exact_real(mean->value.exact->q) : mean->value.real);
}

static void answer_rewards(const Solution *solution, Answers *answers) {
    Arithmetic *arithmetic = solution->arithmetic;
    g_autoptr(Interner) keys = interner_new();
    g_autoptr(GArray) means = g_array_new(false, true, sizeof(Mean));
    for (int list = 0; list < interner_count(solution->chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(solution->chain, list, &count); count; count--, reward++) {
            int number = interner_number(keys, &reward->key, sizeof reward->key);
            g_array_set_size(means, (guint)interner_count(keys));
            add_reward(arithmetic, &g_array_index(means, Mean, number), reward, solution->uses[list]);
        }
    }
    for (guint number = 0; number < means->len; number++) answer_mean(arithmetic, keys, means, (int)number, answers);
    for (guint number = 0; number < means->len; number++)
        number_clear(arithmetic, &g_array_index(means, Mean, number).value);
}

static bool solve(const Chain *chain, const Components *components, bool exact, Answers *answers) {
    g_auto(Arithmetic) arithmetic = arithmetic_new(exact, exact ? FRACTION_WORK : ELIMINATION_WORK, answers->monitor);
    int lists = interner_count(chain->rewards);
    Solution solution = {chain,
                         &arithmetic,
                         g_new(Number, chain->chances->len),
                         g_new0(Number, chain_states(chain)),
                         g_new0(Number, lists),
                         ITERATION_WORK};
    for (guint at = 0; at < chain->chances->len; at++)
        solution.chances[at] = number_of(&arithmetic, g_array_index(chain->chances, Fraction, at).q);
    solution.visits[components->places[0]] = number_of_ratio(&arithmetic, (Ratio){1, 1});

    bool solved = true;
    for (int nth = 0; nth < components->count && solved; nth++) {
        Component component = components_at(components, chain, nth);
        solved = (exact ? arithmetic_going(&arithmetic) : answers_going(answers)) &&
                 (!component_is_loop(&component) || solve_loop(&solution, &component));
        if (solved) pass_on(&solution, &component);
    }
    if (solved) answer_rewards(&solution, answers);
    numbers_free(&arithmetic, solution.chances, chain->chances->len);
    numbers_free(&arithmetic, solution.visits, (size_t)chain_states(chain));
    numbers_free(&arithmetic, solution.uses, (size_t)lists);
    return solved;
}

bool chain_means(const Chain *chain, const Components *components, Answers *answers) {
    return (!chain->inexact && solve(chain, components, true, answers)) || solve(chain, components, false, answers);
}
