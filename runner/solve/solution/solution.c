#include "runner/solve/solution/solution.h"

#include "runner/base/packed.h"
#include "runner/solve/solution/start_values.h"

static bool has_loop_within_step(const Steps *steps) {
    for (int tape = 0; tape < interner_count(steps->tapes->all); tape++)
        if (tape_at(steps->tapes, tape)->has_loop) return true;
    return false;
}

// NULL if the walk halts, or a step has a loop that cannot be folded away.
static Steps *explore(Walk *walk, const Plan *plan, Sharing sharing) {
    walk->game = plan->game;
    walk->stepper->may_omit_views = true;
    g_autoptr(Steps) steps = steps_explore(walk, sharing, true);
    walk->stepper->may_omit_views = false;
    return steps && !has_loop_within_step(steps) ? g_steal_pointer(&steps) : NULL;
}

static void count_decisions(Solution *solution, const Steps *steps) {
    int tapes = interner_count(steps->tapes->all);
    g_autofree int64_t *uses = g_new0(int64_t, tapes);
    for (int start = 0; start < steps_count(steps); start++) uses[g_array_index(steps->tape_of, int, start)]++;
    for (int number = 0; number < tapes; number++) {
        const Tape *tape = tape_at(steps->tapes, number);
        for (int place = 0; place < tape->size; place++) {
            if (!tape->nodes[place]->seat) continue;
            solution->decisions += uses[number];
            solution->options += uses[number] * tape->nodes[place]->count;
        }
    }
}

Solution *solution_find(Walk *walk, const Plan *plan, Sharing sharing) {
    g_autoptr(Steps) steps = explore(walk, plan, sharing);
    if (!steps || steps->facts.has_bot_memory) return NULL;
    Gains gains;
    double *values =
        gains_find_for_steps(&gains, steps, plan, walk->halt) ? start_values_find(steps, &gains, walk->monitor) : NULL;
    if (!values) {
        gains_clear(&gains);
        walk_halt_if_cancelled(walk);
        return NULL;
    }
    Solution *solution = g_new(Solution, 1);
    *solution = (Solution){g_steal_pointer(&steps->starts), values, gains, steps->facts, steps->is_shared, steps->log};
    count_decisions(solution, steps);
    solution->steps = g_steal_pointer(&steps);
    return solution;
}

void solution_free(Solution *solution) {
    interner_free(solution->starts);
    g_free(solution->values);
    gains_clear(&solution->gains);
    g_clear_pointer(&solution->steps, steps_free);
    g_free(solution);
}

WholeSolution solution_with_steps(const Solution *solution, Stepper *stepper, const Plan *plan, Monitor *monitor) {
    WholeSolution whole = {*solution};
    if (solution->steps) return whole;
    g_auto(Halt) halt = {0};
    Walk walk = {stepper, plan->limits.states, monitor, &halt, "", true};
    Steps *steps = whole.solution.steps = explore(&walk, plan, SHARE_IF_IT_PAYS);
    whole.owns_steps = steps;
    if (!steps) return whole;
    whole.solution.starts = steps->starts;
    whole.solution.gains = gains_without_amounts(&solution->gains);
    gains_price_lists(&whole.solution.gains, tapes_chain(steps->tapes), plan);
    // With other metrics wanted, the starts may come in another order.
    size_t columns = (size_t)gains_columns(&solution->gains);
    whole.solution.values = g_new0(double, steps_count(steps) * columns);
    for (int start = 1; start < steps_count(steps); start++) {
        const double *values = solution_values_at(solution, position_at(steps->starts, start - 1));
        if (!values) {
            whole_solution_clear(&whole);
            return (WholeSolution){*solution};
        }
        memcpy(whole.solution.values + start * columns, values, columns * sizeof *values);
    }
    return whole;
}

void whole_solution_clear(WholeSolution *whole) {
    if (!whole->owns_steps) return;
    steps_free(whole->solution.steps);
    gains_clear(&whole->solution.gains);
    g_free(whole->solution.values);
}

static size_t size_of_values(const Gains *gains, size_t starts) {
    return (starts + 1) * (size_t)gains_columns(gains) * sizeof(double);
}

size_t solution_memory(const Solution *solution) {
    return interner_memory(solution->starts) +
           size_of_values(&solution->gains, (size_t)interner_count(solution->starts)) +
           (solution->steps ? steps_memory(solution->steps) : 0) +
           (solution_log(solution) ? decision_log_memory(solution_log(solution)) : 0);
}

const double *solution_values_at(const Solution *solution, Position start) {
    int number = interner_find(solution->starts, start.bytes, start.size);
    return number < 0 ? NULL : solution->values + (size_t)(number + 1) * gains_columns(&solution->gains);
}

// The bytes are this, the values, and then each start behind its size.
typedef struct {
    size_t own_size, starts;
    Gains gains;
    StepFacts facts;
    bool is_shared, is_logged;
    int64_t decisions, options;
} Heading;

void solution_write(const Solution *solution, GString *bytes) {
    Heading heading = {sizeof heading,
                       (size_t)interner_count(solution->starts),
                       gains_without_amounts(&solution->gains),
                       solution->facts,
                       solution->is_shared,
                       solution->is_logged,
                       solution->decisions,
                       solution->options};
    g_string_append_len(bytes, (const char *)&heading, sizeof heading);
    g_string_append_len(bytes, (const char *)solution->values, (gssize)size_of_values(&heading.gains, heading.starts));
    for (int at = 0; at < interner_count(solution->starts); at++) {
        Position start = position_at(solution->starts, at);
        packed_put_integer(bytes, (int64_t)start.size);
        g_string_append_len(bytes, start.bytes, (gssize)start.size);
    }
    // So that reading a size never passes the end.
    memset(packed_extend(bytes, PACKED_LONGEST_NUMBER), 0, PACKED_LONGEST_NUMBER);
}

Solution *solution_read(const void *bytes, size_t size) {
    Heading heading;
    if (size < sizeof heading + PACKED_LONGEST_NUMBER) return NULL;
    memcpy(&heading, bytes, sizeof heading);
    const uint8_t *values = (const uint8_t *)bytes + sizeof heading,
                  *end = (const uint8_t *)bytes + size - PACKED_LONGEST_NUMBER;
    if (heading.own_size != sizeof heading || heading.starts > size || heading.gains.sides < 1 ||
        heading.gains.sides > MAX_PLAYERS || size_of_values(&heading.gains, heading.starts) > (size_t)(end - values))
        return NULL;
    g_autoptr(Interner) starts = interner_new();
    for (const uint8_t *at = values + size_of_values(&heading.gains, heading.starts); at < end;) {
        int64_t length = packed_take_integer(&at);
        if (length < 0 || length > end - at) return NULL;
        interner_number(starts, at, (size_t)length);
        at += length;
    }
    if ((size_t)interner_count(starts) != heading.starts) return NULL;
    Solution *solution = g_new(Solution, 1);
    *solution = (Solution){g_steal_pointer(&starts),
                           g_memdup2(values, size_of_values(&heading.gains, heading.starts)),
                           heading.gains,
                           heading.facts,
                           heading.is_shared,
                           heading.is_logged,
                           heading.decisions,
                           heading.options};
    return solution;
}
