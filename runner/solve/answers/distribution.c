// A distribution is in fractions where there are no loops, and else in doubles.
//
// In doubles any value's chance may be short by all that was lost, so a value gets a row only if its chance is 1e9
// times as large. The far tail is thus left out, and never given with wrong digits. Where play is neglected, a value
// must likewise be far likelier than that play, or else likelier than `neglect`, which is then the bound on its error.
#include "runner/solve/answers/distribution.h"

#include "runner/solve/answers/scatter_flow.h"
#include "runner/table/plan.h"

#include <math.h>

static const int64_t REAL_WORK = 4500000000;
static const double ACCURACY = 1e-9; // of each row, relative to its value

typedef struct {
    const Chain *chain;
    const Components *components;
    const int64_t *amounts; // by list of rewards
    Key key;                // of the rows
} Question;

static bool solve(const Question *question, Arithmetic *arithmetic, Answers *answers) {
    Scatter scatter;
    double lost;
    bool solved = chain_scatter(question->chain, question->components, question->amounts, arithmetic, &scatter, &lost);
    double least = fmin(question->chain->left_out / ACCURACY, answers->plan->limits.neglect);
    Key key = question->key;
    for (int at = 0; solved && at < scatter.count; at++) {
        const Cell *cell = &scatter.cells[at];
        if (arithmetic->exact)
            answers_fraction(answers, (int)key.series, key.item, cell->total,
                             number_fraction(arithmetic, cell->chance));
        else if (cell->chance.real * ACCURACY > lost && cell->chance.real > least)
            answers_real(answers, (int)key.series, key.item, cell->total, cell->chance.real);
    }
    scatter_clear(&scatter, arithmetic);
    return solved;
}

// Doubles go first, since they tell how many operations fractions would take.
static bool solve_best(const Question *question, Arithmetic *reals, Arithmetic *fractions, Answers *answers) {
    GArray *rows = answers->results->rows;
    guint first = rows->len;
    int64_t operations = reals->operations;
    if (!solve(question, reals, answers)) return false;
    guint real_rows = rows->len - first;
    fractions->expected_operations = fractions->operations + reals->operations - operations;
    if (fractions->work_left > 0 && solve(question, fractions, answers)) g_array_remove_range(rows, first, real_rows);
    return true;
}

// False if some amount is not whole.
static bool gather_rewards(const Chain *chain, const Key *key, int64_t *rewards) {
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        rewards[list] = 0;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++) {
            if (!key_equal(reward->key, *key)) continue;
            if (reward->amount.num % reward->amount.den || reward->inexact != 0) return false;
            rewards[list] += reward->amount.num / reward->amount.den;
        }
    }
    return true;
}

static void gather_keys(const Chain *chain, const Plan *plan, int metric, Interner *keys) {
    Key key = {metric};
    for (int64_t nth = 0; !plan->game->metrics[metric].open && nth < plan_rows(plan, metric); nth++) {
        plan_item(plan, metric, nth, &key.item, &key.item2);
        interner_number(keys, &key, sizeof key);
    }
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++)
            if (reward->key.series == metric) interner_number(keys, &reward->key, sizeof key);
    }
    if (interner_count(keys) == 0) interner_number(keys, &(Key){metric, NO_ITEM, NO_ITEM}, sizeof key);
}

char *chain_distribution(const Chain *chain, const Components *components, int metric, Answers *answers) {
    const Game *game = answers->plan->game;
    int series = series_of(game, SERIES_DISTRIBUTION, metric);
    bool may_be_exact = !chain->inexact && components_count_loops(components) == 0;
    monitor_set_phase(answers->monitor, PHASE_DISTRIBUTIONS);
    g_autoptr(Interner) keys = interner_new();
    gather_keys(chain, answers->plan, metric, keys);
    g_autofree int64_t *rewards = g_new(int64_t, interner_count(chain->rewards));
    g_auto(Arithmetic) fractions = arithmetic_new(true, may_be_exact ? FRACTION_WORK : 0, answers->monitor),
                       reals = arithmetic_new(false, REAL_WORK, answers->monitor);
    guint rows_before = answers->results->rows->len;
    for (int nth = 0; nth < interner_count(keys); nth++) {
        const Key *key = interner_bytes(keys, nth, NULL);
        if (key->item2 != NO_ITEM || !gather_rewards(chain, key, rewards))
            return g_strdup_printf("%s: the distribution of %s needs whole amounts and at most one item", game->name,
                                   game->metrics[metric].name);
        if (solve_best(&(Question){chain, components, rewards, {series, key->item}}, &reals, &fractions, answers))
            continue;
        g_array_set_size(answers->results->rows, rows_before);
        answers->answered[series] = false;
        answers_decline(answers, series, "following every value of it is too much work");
        break;
    }
    return NULL;
}
