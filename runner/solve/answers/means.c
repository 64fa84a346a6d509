#include "runner/solve/answers/means.h"

#include "runner/solve/answers/visits.h"

#include <float.h>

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
        answers_fraction(answers, reported, key.item, key.item2, number_fraction(arithmetic, mean->value));
    else
        answers_real(answers, reported, key.item, key.item2,
                     arithmetic->exact ? exact_real(number_fraction(arithmetic, mean->value)) : mean->value.real);
}

static void answer_rewards(const Chain *chain, Arithmetic *arithmetic, const Number *uses, Answers *answers) {
    g_autoptr(Interner) keys = interner_new();
    g_autoptr(GArray) means = g_array_new(false, true, sizeof(Mean));
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++) {
            int number = interner_number(keys, &reward->key, sizeof reward->key);
            g_array_set_size(means, (guint)interner_count(keys));
            add_reward(arithmetic, &g_array_index(means, Mean, number), reward, uses[list]);
        }
    }
    for (guint number = 0; number < means->len; number++)
        number_reduce(arithmetic, g_array_index(means, Mean, number).value);
    for (guint number = 0; number < means->len; number++) answer_mean(arithmetic, keys, means, (int)number, answers);
    for (guint number = 0; number < means->len; number++)
        number_clear(arithmetic, &g_array_index(means, Mean, number).value);
}

static bool answer_in_fractions(const Chain *chain, const Components *components, int64_t operations,
                                Answers *answers) {
    g_auto(Arithmetic) fractions = arithmetic_new(true, FRACTION_WORK, answers->monitor);
    fractions.expected_operations = operations;
    monitor_set_phase(answers->monitor, PHASE_FRACTIONS);
    Number *uses = g_new0(Number, interner_count(chain->rewards));
    bool solved = chain_visits(chain, components, &fractions, NULL, uses, NULL);
    arithmetic_lift_limit(&fractions);
    if (solved) answer_rewards(chain, &fractions, uses, answers);
    numbers_free(&fractions, uses, (size_t)interner_count(chain->rewards));
    return solved;
}

// Doubles go first, since they cost little and tell how many operations fractions would take.
bool chain_means(const Chain *chain, const Components *components, Answers *answers) {
    g_auto(Arithmetic) doubles = arithmetic_new(false, 0, answers->monitor);
    LoopBudget budget = loop_budget_new(answers->monitor);
    g_autofree Number *uses = g_new0(Number, interner_count(chain->rewards));
    monitor_set_phase(answers->monitor, PHASE_MEANS);
    if (!chain_visits(chain, components, &doubles, &budget, uses, NULL)) return false;
    if (chain->inexact || !budget.all_quick ||
        !answer_in_fractions(chain, components, doubles.operations + budget.operations, answers))
        answer_rewards(chain, &doubles, uses, answers);
    return true;
}
