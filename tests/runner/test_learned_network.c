// The network of the bot `learned`, against the same sums written plainly in doubles.
#include "runner/bots/learned/practice/trainer.h"
#include "runner/simulate/isa.h"

#include "tests/support/harness.h"

#include <math.h>

enum { ROWS = FIXED_ROWS + 24, INPUTS = 9, MOST_ACTIONS_HERE = 19, TERMS_OF_AN_ACTION = 2 };

typedef struct {
    Weights rows[ROWS], columns[WIDTH], slopes[ROWS];
    Answer answer;
    uint8_t marks[ROWS];
    float chances[MOST_ACTIONS_HERE + ACTION_PADDING], logarithms[MOST_ACTIONS_HERE + ACTION_PADDING];
    Term terms[INPUTS + MOST_ACTIONS_HERE * TERMS_OF_AN_ACTION];
    uint32_t ends[MOST_ACTIONS_HERE + 1];
    Example example;
    Lesson lesson;
} Problem;

static float between(Stream *stream, double low, double high) {
    return (float)(low + (high - low) * (double)stream_below(stream, 1000001) / 1e6);
}

static Problem *make_problem(uint64_t seed, int actions) {
    Problem *problem = keep_until_end(g_aligned_alloc0(1, sizeof(Problem), _Alignof(Problem)), g_aligned_free);
    Stream stream = stream_open(seed, 0, 0);
    for (int row = 0; row < ROWS; row++)
        for (int at = 0; at < WIDTH; at++) {
            problem->rows[row].at[at] = between(&stream, -0.2, 0.2);
            if (row < WIDTH) problem->columns[at].at[row] = problem->rows[row].at[at];
        }
    for (size_t at = 0; at < G_N_ELEMENTS(problem->terms); at++)
        problem->terms[at] = (Term){FIXED_ROWS + (uint32_t)stream_below(&stream, 24), between(&stream, -1, 2)};
    for (int at = 0; at <= actions; at++) problem->ends[at] = INPUTS + at * TERMS_OF_AN_ACTION;
    problem->answer = (Answer){.chances = problem->chances, problem->logarithms};
    problem->example = (Example){{problem->terms, problem->ends, actions},
                                 (int)stream_below(&stream, (uint64_t)actions),
                                 0,
                                 between(&stream, -2, 2),
                                 between(&stream, -1, 1)};
    problem->lesson = (Lesson){.copies = seed % 3 == 0, .curiosity = 0.3F, .pull = 0.2F};
    return problem;
}

static void find_gradient(Problem *problem) {
    const NetworkKernel *kernel = network_kernel();
    float slopes[MOST_ACTIONS_HERE];
    kernel->answer(problem->rows, &problem->example.question, &problem->answer);
    problem->example.chance = problem->chances[problem->example.chosen] * 1.1F;
    float value_slope = example_slopes(&problem->example, &problem->answer, &problem->lesson, slopes);
    kernel->add_gradient(problem->rows, problem->columns, &problem->example.question, &problem->answer, slopes,
                         value_slope, (Gradient){problem->slopes, problem->marks});
}

typedef struct {
    double at[ROWS][WIDTH];
} Plain;

static double dot(const double *one, const double *other) {
    double sum = 0;
    for (int at = 0; at < WIDTH; at++) sum += one[at] * other[at];
    return sum;
}

static void find_top(const Problem *problem, const Plain *rows, double *top) {
    double first[WIDTH];
    for (int at = 0; at < WIDTH; at++) {
        first[at] = rows->at[ROW_FIRST_BIAS][at];
        for (const Term *term = problem->terms; term < problem->terms + INPUTS; term++)
            first[at] += term->amount * rows->at[term->row][at];
        first[at] = fmax(first[at], 0);
    }
    for (int at = 0; at < WIDTH; at++) {
        double second = rows->at[ROW_SECOND_BIAS][at];
        for (int unit = 0; unit < WIDTH; unit++) second += first[unit] * rows->at[unit][at];
        top[at] = at ? first[at] + fmax(second, 0) : 1;
    }
}

// What learning raises.
static double objective(const Problem *problem, const Plain *rows) {
    const Example *example = &problem->example;
    int actions = example->question.actions;
    double top[WIDTH], scores[MOST_ACTIONS_HERE] = {0}, total = 0;
    find_top(problem, rows, top);
    for (int action = 0; action < actions; action++) {
        for (uint32_t at = problem->ends[action]; at < problem->ends[action + 1]; at++)
            scores[action] += problem->terms[at].amount * dot(top, rows->at[problem->terms[at].row]);
        total += exp(scores[action]);
    }
    double chosen = scores[example->chosen] - log(total), miss = example->target - dot(top, rows->at[ROW_VALUE]);
    double sum = problem->lesson.copies ? chosen : example->advantage * exp(chosen) / example->chance;
    for (int action = 0; action < actions; action++) {
        double logarithm = scores[action] - log(total);
        sum += logarithm * (problem->lesson.pull / (float)actions - problem->lesson.curiosity * exp(logarithm));
    }
    return sum - VALUE_WEIGHT * miss * miss / 2;
}

TEST(gradients_agree_with_finite_differences) {
    const double nudge = 1e-6;
    for (uint64_t seed = 1; seed <= EFFORT(6, 2); seed++) {
        Problem *problem = make_problem(seed, seed % 2 ? 3 : MOST_ACTIONS_HERE);
        find_gradient(problem);
        g_autofree Plain *rows = g_new(Plain, 1);
        for (int at = 0; at < ROWS * WIDTH; at++)
            rows->at[at / WIDTH][at % WIDTH] = problem->rows[at / WIDTH].at[at % WIDTH];
        double before = objective(problem, rows), steepest = 0;
        for (int row = 0; row < ROWS; row++)
            for (int at = 0; at < WIDTH && row != ROW_FIRST_SUM && row != ROW_TOP_SUM; at++) {
                rows->at[row][at] += nudge;
                double slope = (objective(problem, rows) - before) / nudge;
                rows->at[row][at] -= nudge;
                assert_near(problem->marks[row] ? problem->slopes[row].at[at] : 0, slope, 3e-4);
                if (row < WIDTH) steepest = fmax(steepest, fabs(slope));
            }
        assert_true(steepest > 0.05);
    }
}

TEST(every_instruction_set_gives_the_same_bits) {
    for (int actions = 1; actions <= MOST_ACTIONS_HERE; actions++) {
        const Problem *portable = NULL;
        for (Isa isa = ISA_PORTABLE; isa < ISA_COUNT && isa_supported(isa); isa++) {
            g_setenv("ODDSMITH_ISA", isa_name(isa), true);
            Problem *problem = make_problem((uint64_t)actions, actions);
            find_gradient(problem);
            if (!portable) portable = problem;
            assert_memory_equal(problem->chances, portable->chances, actions * sizeof(float));
            assert_memory_equal(problem->slopes, portable->slopes, sizeof problem->slopes);
        }
    }
    g_unsetenv("ODDSMITH_ISA");
}

TESTS(CASE(gradients_agree_with_finite_differences), CASE(every_instruction_set_gives_the_same_bits))
