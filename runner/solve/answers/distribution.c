// Carries, for each state, the chance of being there with each total so far: in fractions where there are no loops,
// and else in doubles, following each loop until almost nothing is left in it.
//
// In doubles some chance is *lost*: what is left in loops, and totals too unlikely to carry along. Any value's chance
// may be short by all of that, so a value gets a row only if its chance is 1e9 times as large. The far tail is thus
// left out, and never given with wrong digits. Where play is neglected, a value must likewise be far likelier than
// that play, or else likelier than `neglect`, which is then the bound on its error.
#include "runner/solve/answers/distribution.h"

#include "runner/solve/answers/visits.h"
#include "runner/table/plan.h"

#include <math.h>

enum { MOST_CELLS = 30000000, SORTING_COST = 8 };
static const int64_t REAL_WORK = 4500000000;

static const double LEFT_OVER = 1e-26;  // what may be left in the loops, in all
static const double NEGLIGIBLE = 1e-38; // a chance that may be trimmed away
static const double ACCURACY = 1e-9;    // of each row, relative to its value

typedef struct {
    int64_t total;
    Number chance;
} Cell;

// Cells by ascending total.
typedef struct {
    Cell *cells;
    int count;
} Scatter;

typedef struct {
    const Chain *chain;
    const Components *components;
    const int64_t *rewards; // by list
    Arithmetic *arithmetic;
    Number *chances;
    Scatter *scatters; // by place among the components' states, and one more for the end
    int64_t cells;
    double lost;
} Flow;

static bool affordable(const Flow *flow) { return arithmetic_going(flow->arithmetic) && flow->cells < MOST_CELLS; }

static void scatter_clear(Flow *flow, Scatter *scatter) {
    for (int at = 0; at < scatter->count; at++) number_clear(flow->arithmetic, &scatter->cells[at].chance);
    flow->cells -= scatter->count;
    g_free(scatter->cells);
    *scatter = (Scatter){0};
}

// Makes room for each total of `from`, shifted.
static void widen(Flow *flow, Scatter *into, const Scatter *from, int64_t shift) {
    Cell *cells = g_new(Cell, (size_t)into->count + from->count);
    int count = 0;
    for (int own = 0, other = 0; own < into->count || other < from->count; count++) {
        int64_t total = other < from->count ? from->cells[other].total + shift : INT64_MAX;
        bool kept = own < into->count && into->cells[own].total <= total;
        cells[count] = kept ? into->cells[own++] : (Cell){total};
        other += cells[count].total == total;
    }
    flow->arithmetic->work_left -= SORTING_COST + count;
    flow->cells += count - into->count;
    g_free(into->cells);
    *into = (Scatter){cells, count};
}

static int seek(const Scatter *scatter, int64_t total) {
    int from = 0;
    for (int to = scatter->count; from < to;) {
        int middle = from + (to - from) / 2;
        if (scatter->cells[middle].total < total)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

static void scatter_add(Flow *flow, Scatter *into, const Scatter *from, int64_t shift, Number chance) {
    for (int other = 0, own = seek(into, from->cells[0].total + shift); other < from->count; other++) {
        int64_t total = from->cells[other].total + shift;
        while (own < into->count && into->cells[own].total < total) own++;
        if (own == into->count || into->cells[own].total != total) widen(flow, into, from, shift);
        number_add_product(flow->arithmetic, &into->cells[own].chance, from->cells[other].chance, chance);
    }
}

// Totals too unlikely to matter are dropped from the ends of a long scatter, or a loop's would grow with every pass.
static void trim(Flow *flow, Scatter *scatter) {
    enum { SHORT_SCATTER = 16 };
    int first = 0, end = scatter->count;
    if (end <= SHORT_SCATTER) return;
    while (first < end && scatter->cells[first].chance.real < NEGLIGIBLE)
        flow->lost += scatter->cells[first++].chance.real;
    while (first < end && scatter->cells[end - 1].chance.real < NEGLIGIBLE)
        flow->lost += scatter->cells[--end].chance.real;
    if (first) memmove(scatter->cells, scatter->cells + first, (end - first) * sizeof(Cell));
    flow->cells -= scatter->count - (end - first);
    scatter->count = end - first;
}

static void pass_on(Flow *flow, int place) {
    Scatter scatter = flow->scatters[place];
    flow->scatters[place] = (Scatter){0};
    if (!flow->arithmetic->exact) trim(flow, &scatter);
    int state = flow->components->states[place];
    flow->arithmetic->work_left--;
    for (const Edge *edge = chain_edges(flow->chain, state);
         scatter.count && edge < chain_edges(flow->chain, state + 1); edge++) {
        int to = edge->to == CHAIN_END ? chain_states(flow->chain) : flow->components->places[edge->to];
        scatter_add(flow, &flow->scatters[to], &scatter, flow->rewards[edge->rewards], flow->chances[edge->chance]);
    }
    scatter_clear(flow, &scatter);
}

static double left_in(const Flow *flow, const Component *component) {
    double left = 0;
    for (int place = component->first; place < component->first + component->size; place++)
        for (int at = 0; at < flow->scatters[place].count; at++) left += flow->scatters[place].cells[at].chance.real;
    return left;
}

static bool follow(Flow *flow, int loops) {
    for (int nth = 0; nth < flow->components->count && affordable(flow); nth++) {
        Component component = components_at(flow->components, flow->chain, nth);
        monitor_set_share(flow->arithmetic->monitor, component.first, chain_states(flow->chain));
        do
            for (int member = 0; member < component.size && affordable(flow); member++)
                pass_on(flow, component.first + member);
        while (loops && affordable(flow) && left_in(flow, &component) > LEFT_OVER / loops);
        if (loops) flow->lost += left_in(flow, &component);
    }
    return affordable(flow);
}

static bool solve(Flow flow, Key key, int loops, Answers *answers) {
    const Chain *chain = flow.chain;
    int end = chain_states(chain);
    flow.chances = chain_numbers(chain, flow.arithmetic);
    flow.scatters = g_new0(Scatter, end + 1);
    Cell certain = {0, number_of_ratio(flow.arithmetic, (Ratio){1, 1})};
    flow.scatters[flow.components->places[0]] = (Scatter){g_memdup2(&certain, sizeof certain), 1};
    bool solved = follow(&flow, loops);
    double least = fmin(chain->left_out / ACCURACY, answers->plan->limits.neglect);
    for (int at = 0; solved && at < flow.scatters[end].count; at++) {
        const Cell *cell = &flow.scatters[end].cells[at];
        if (flow.arithmetic->exact)
            answers_fraction(answers, (int)key.series, key.item, cell->total, cell->chance.exact->q);
        else if (cell->chance.real * ACCURACY > flow.lost && cell->chance.real > least)
            answers_real(answers, (int)key.series, key.item, cell->total, cell->chance.real);
    }
    for (int place = 0; place <= end; place++) scatter_clear(&flow, &flow.scatters[place]);
    g_free(flow.scatters);
    chain_numbers_free(chain, flow.arithmetic, flow.chances);
    return solved;
}

// Doubles go first, since they tell how many operations fractions would take.
static bool solve_best(Flow flow, Arithmetic *reals, Arithmetic *fractions, Key key, int loops, Answers *answers) {
    GArray *rows = answers->results->rows;
    guint first = rows->len;
    int64_t operations = reals->operations;
    flow.arithmetic = reals;
    if (!solve(flow, key, loops, answers)) return false;
    guint real_rows = rows->len - first;
    fractions->expected_operations = fractions->operations + reals->operations - operations;
    flow.arithmetic = fractions;
    if (fractions->work_left > 0 && solve(flow, key, loops, answers)) g_array_remove_range(rows, first, real_rows);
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
    int series = series_of(game, SERIES_DISTRIBUTION, metric), loops = 0;
    for (int nth = 0; nth < components->count; nth++) {
        Component component = components_at(components, chain, nth);
        loops += component_is_loop(&component);
    }
    monitor_set_phase(answers->monitor, PHASE_DISTRIBUTIONS);
    g_autoptr(Interner) keys = interner_new();
    gather_keys(chain, answers->plan, metric, keys);
    g_autofree int64_t *rewards = g_new(int64_t, interner_count(chain->rewards));
    g_auto(Arithmetic) fractions = arithmetic_new(true, loops || chain->inexact ? 0 : FRACTION_WORK, answers->monitor),
                       reals = arithmetic_new(false, REAL_WORK, answers->monitor);
    guint rows_before = answers->results->rows->len;
    for (int nth = 0; nth < interner_count(keys); nth++) {
        const Key *key = interner_bytes(keys, nth, NULL);
        if (key->item2 != NO_ITEM || !gather_rewards(chain, key, rewards))
            return g_strdup_printf("%s: the distribution of %s needs whole amounts and at most one item", game->name,
                                   game->metrics[metric].name);
        Key answered = {series, key->item};
        if (solve_best((Flow){chain, components, rewards}, &reals, &fractions, answered, loops, answers)) continue;
        g_array_set_size(answers->results->rows, rows_before);
        answers->answered[series] = false;
        answers_decline(answers, series, "following every value of it is too much work");
        break;
    }
    return NULL;
}
