// Each phase that a solver shares among threads is held against a plain way of doing it, and against one thread.
#include "runner/solve/answers/scatter_flow.h"
#include "runner/solve/equations/krylov.h"
#include "runner/solve/equations/sparse_system.h"
#include "runner/solve/model/chain_builder.h"
#include "runner/solve/model/jobs.h"
#include "tests/support/harness.h"

enum { THREADS = 3 };

// Each state has one to four equally likely edges, which reward their own number. The first leads on, so play ends.
static Chain *random_chain(GRand *random, int size, int furthest, int furthest_back) {
    g_autoptr(ChainBuilder) builder = builder_new(false);
    for (int state = 0; state < size; state++) {
        int count = g_rand_int_range(random, state ? 1 : 4, 5);
        for (int nth = 0; nth < count; nth++) {
            bool goes_back = nth && furthest_back && g_rand_int_range(random, 0, 4) == 0;
            int to = state +
                     (goes_back ? -g_rand_int_range(random, 0, furthest_back) : g_rand_int_range(random, 1, furthest));
            Reward reward = {{0, NO_ITEM, NO_ITEM}, {nth, 1}};
            builder_add(builder, to < size ? MAX(to, 0) : CHAIN_END, 0,
                        &(Transition){.small_chance = {1, count}, .rewards = &reward, .reward_count = nth > 0});
        }
        builder_end_state(builder);
    }
    return builder_finish(builder);
}

// A bit for each state that can be come to in one move or more.
static void find_reach(const Chain *chain, uint64_t *reach) {
    for (int round = 0; round < chain_states(chain); round++)
        for (int state = 0; state < chain_states(chain); state++)
            FOR_EDGES (edge, chain, state)
                if (edge->to != CHAIN_END) reach[state] |= UINT64_C(1) << edge->to | reach[edge->to];
}

static void assert_component(const Components *components, const Chain *chain, const uint64_t *reach, int level,
                             int nth) {
    Component component = components_at(components, chain, nth);
    const int *firsts = components_level(components, level);
    int first = component.states[0], nearest = chain_states(chain);
    uint64_t members = 0, circle = UINT64_C(1) << first;
    for (int state = 0; state < chain_states(chain); state++)
        circle |= (reach[first] >> state & reach[state] >> first & 1) << state;
    for (int member = 0; member < component.size; member++) {
        members |= UINT64_C(1) << component.states[member];
        assert_int_equal(components->places[component.states[member]], component.first + member);
        FOR_EDGES (edge, chain, component.states[member])
            if (edge->to != CHAIN_END && !(circle >> edge->to & 1))
                nearest = MIN(nearest, components->places[edge->to]);
    }
    assert_int_equal(members, circle);
    assert_int_equal(nth >= firsts[KIND_LOOP], reach[first] >> first & 1);
    assert_true(nearest >= components->starts[firsts[KINDS]]);
    assert_true(level == components->level_count - 1 || nearest < components->starts[firsts[2L * KINDS]]);
}

TEST(a_component_leads_to_the_next_level_and_never_to_its_own) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < EFFORT(500, 50); trial++) {
        g_autoptr(Chain) chain = random_chain(random, 1 + trial % 64, 2 + trial % 11, trial % 7);
        uint64_t reach[64] = {0};
        find_reach(chain, reach);
        g_auto(Components) components = components_find(chain);
        assert_int_equal(chain_states(chain) - components.starts[0], __builtin_popcountll(reach[0] | 1));
        for (int level = 0; level < components.level_count; level++)
            for (int nth = *components_level(&components, level); nth < components_level(&components, level)[KINDS];
                 nth++)
                assert_component(&components, chain, reach, level, nth);
    }
}

static void count_takings(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    for (atomic_int *takings = context; first < end; first++) takings[first]++;
}

TEST(each_component_of_a_span_goes_to_one_job) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < EFFORT(500, 50); trial++) {
        g_autoptr(Chain) chain = random_chain(random, 1 + trial % 64, 2 + trial % 11, trial % 7);
        g_auto(Components) components = components_find(chain);
        int first = g_rand_int_range(random, 0, components.count),
            end = g_rand_int_range(random, first, components.count + 1);
        atomic_int takings[64] = {0};
        jobs_share_components(&(Monitor){.threads = THREADS}, &components, first, end, trial % 5, count_takings,
                              takings);
        for (int nth = 0; nth < components.count; nth++) assert_int_equal(takings[nth], nth >= first && nth < end);
    }
}

// Does random operations on long fractions, and the same in GMP. Gives the work that is left, or 0 if it ran out.
static int64_t calculate(int threads, int64_t work) {
    enum { COUNT = 40, OPERATIONS = 5000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    Monitor monitor = {.threads = threads};
    g_auto(Arithmetic) fractions = arithmetic_new(true, work, &monitor);
    Number *numbers = g_new0(Number, COUNT);
    Fraction plain[COUNT];
    g_auto(Fraction) product = fraction_of((Ratio){0, 1});
    for (int at = 0; at < COUNT; at++)
        numbers[at] = number_of(&fractions, (plain[at] = fraction_of((Ratio){at + 1, 6})).q);
    for (int done = 0; done < OPERATIONS; done++) {
        int target = g_rand_int_range(random, 0, COUNT), one = (target + g_rand_int_range(random, 1, COUNT)) % COUNT,
            other = (target + g_rand_int_range(random, 1, COUNT)) % COUNT;
        if (mpz_size(mpq_denref(plain[target].q)) > 30) {
            number_clear(&fractions, &numbers[target]);
            mpq_set_ui(plain[target].q, 1, (unsigned long)g_rand_int_range(random, 2, 100));
            numbers[target] = number_of(&fractions, plain[target].q);
        } else if (mpz_size(mpq_denref(plain[one].q)) + mpz_size(mpq_denref(plain[other].q)) > 60) {
            continue;
        } else if (done % 5 == 0) {
            number_divide(&fractions, &numbers[target], numbers[one]);
            mpq_div(plain[target].q, plain[target].q, plain[one].q);
        } else {
            number_add_product(&fractions, &numbers[target], numbers[one], numbers[other]);
            mpq_mul(product.q, plain[one].q, plain[other].q);
            mpq_add(plain[target].q, plain[target].q, product.q);
        }
    }
    for (int at = 0; at < COUNT; at++) number_reduce(&fractions, numbers[at]);
    bool is_done = arithmetic_catch_up(&fractions);
    for (int at = 0; at < COUNT; at++) {
        assert_true(!is_done || mpq_equal(number_fraction(&fractions, numbers[at]), plain[at].q));
        fraction_clear(&plain[at]);
    }
    numbers_free(&fractions, numbers, COUNT);
    return is_done ? fractions.work_left : 0;
}

TEST(fractions_have_the_same_values_and_run_out_at_the_same_work) {
    int64_t needed = FRACTION_WORK - calculate(1, FRACTION_WORK);
    assert_in_range(needed, 200000, FRACTION_WORK - 1);
    assert_int_equal(calculate(THREADS, needed + 1), 1);
    assert_int_equal(calculate(THREADS, needed), 0);
    assert_int_equal(calculate(THREADS, needed / 2), 0);
}

static Scatter scatter_on(const Chain *chain, Arithmetic *arithmetic) {
    g_auto(Components) components = components_find(chain);
    int64_t amounts[4] = {0};
    for (int list = 1; list < interner_count(chain->rewards); list++)
        amounts[list] = chain_rewards(chain, list, &(size_t){0})->amount.num;
    Scatter scatter;
    double lost;
    assert_true(chain_scatter(chain, &components, amounts, arithmetic, &scatter, &lost));
    assert_true(lost < 1e-25);
    return scatter;
}

enum { LOW_TOTALS = 40 };

// Pushes the chance of each state and total on, move by move.
static void find_low_totals(const Chain *chain, double *at_end) {
    g_autofree double(*inside)[LOW_TOTALS] = g_malloc0_n(chain_states(chain), sizeof *inside);
    inside[0][0] = 1;
    for (int total = 0; total < LOW_TOTALS; total++)
        for (int state = 0; state < chain_states(chain); state++)
            FOR_EDGES (edge, chain, state) {
                int64_t next =
                    total + (edge->rewards ? chain_rewards(chain, edge->rewards, &(size_t){0})->amount.num : 0);
                if (next < LOW_TOTALS)
                    (edge->to == CHAIN_END ? at_end : inside[edge->to])[next] +=
                        inside[state][total] * chain_real(chain, edge);
            }
}

TEST(a_distribution_has_the_same_bits_with_and_without_loops) {
    for (int back = 0; back < 12; back += EFFORT(3, 9)) {
        g_autoptr(GRand) random = g_rand_new_with_seed((guint32)back);
        g_autoptr(Chain) chain = random_chain(random, 6000, 600, back);
        Monitor alone = {0}, crowd = {.threads = THREADS};
        g_auto(Arithmetic) one = arithmetic_new(false, INT64_MAX, &alone),
                           many = arithmetic_new(false, INT64_MAX, &crowd);
        Scatter first = scatter_on(chain, &one), second = scatter_on(chain, &many);
        assert_int_equal(first.count, second.count);
        assert_memory_equal(first.cells, second.cells, first.count * sizeof(Cell));
        assert_int_equal(one.work_left, many.work_left);
        assert_int_equal(one.operations, many.operations);
        double chances[LOW_TOTALS] = {0};
        find_low_totals(chain, chances);
        for (const Cell *cell = first.cells; cell->total < LOW_TOTALS; cell++)
            assert_near(cell->chance.real / chances[cell->total], 1, 1e-12);
        scatter_clear(&first, &one);
        scatter_clear(&second, &many);
    }
}

TEST(sweeps_in_waves_have_the_same_bits_and_solve_the_equations) {
    enum { SIZE = 40000, TERMS = 3 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(Loop) loop = {0};
    loop_begin(&loop, SIZE, (size_t)SIZE * (TERMS + 1));
    g_autofree double *alone = g_new(double, SIZE), *shared = g_new(double, SIZE);
    for (int member = 0; member < SIZE; member++) {
        loop_open_member(&loop, member);
        for (int nth = 0; nth < TERMS; nth++)
            loop_add(&loop, member, g_rand_int_range(random, 0, SIZE), (Number){0.125});
        loop_add(&loop, member, SIZE, (Number){1 - TERMS * 0.125});
        alone[member] = shared[member] = member % 7;
    }
    Monitor crowd = {.threads = THREADS};
    g_auto(System) system = system_of(&loop, false, &crowd);
    assert_true(system.spans->len > 10);
    assert_true(krylov_values(&loop, &(Monitor){0}, alone, 1) && krylov_values(&loop, &crowd, shared, 1));
    assert_memory_equal(alone, shared, SIZE * sizeof *alone);
    for (int member = 0; member < SIZE; member++) {
        double value = member % 7;
        for (guint at = loop.starts[member]; at < loop.starts[member] + TERMS; at++)
            value += loop.terms[at].weight.real * alone[loop.terms[at].member];
        assert_near(alone[member], value, 1e-12);
    }
}

TESTS(CASE(a_component_leads_to_the_next_level_and_never_to_its_own), CASE(each_component_of_a_span_goes_to_one_job),
      CASE(fractions_have_the_same_values_and_run_out_at_the_same_work),
      CASE(a_distribution_has_the_same_bits_with_and_without_loops),
      CASE(sweeps_in_waves_have_the_same_bits_and_solve_the_equations))
