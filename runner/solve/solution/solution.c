#include "runner/solve/solution/solution.h"

#include "runner/base/saved.h"
#include "runner/solve/solution/start_values.h"

// Why every position counts, and the cure.
#define HAS_LOOP                                                                                                       \
    "a step has a loop that is very tangled or has a choice or a win in it; end the step on each way round that "      \
    "loop, such as after each throw, and then only the starts of steps count"
#define HAS_MEMORY "a bot at the table has a memory; let it go by its view alone"
#define WINS_AND_DRAWS "the game can both go on after a win and be drawn; end it with the win"
#define DOES_NOT_SETTLE "its best play could go on for ever, or is slow to settle; take out moves that lead nowhere"

// NULL if the walk halts, or a step has a loop that cannot be folded away.
static Steps *explore(Walk *walk, const Plan *plan, Sharing sharing) {
    walk->game = plan->game;
    walk->stepper->may_omit_views = true;
    g_autoptr(Steps) steps = steps_explore(walk, sharing, true);
    walk->stepper->may_omit_views = false;
    return steps && !steps->has_loop ? g_steal_pointer(&steps) : NULL;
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

Solution *solution_find(Walk *walk, const Plan *plan, Sharing sharing, const char **obstacle) {
    g_autoptr(Steps) steps = explore(walk, plan, sharing);
    if (!steps || steps->facts.has_bot_memory) {
        *obstacle = steps ? HAS_MEMORY : HAS_LOOP;
        return NULL;
    }
    Gains gains;
    bool has_gains = gains_find_for_steps(&gains, steps, plan, walk->halt);
    double *values = has_gains ? start_values_find(steps, &gains, walk->monitor) : NULL;
    if (!values) {
        *obstacle = has_gains ? DOES_NOT_SETTLE : WINS_AND_DRAWS;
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

// The bytes are this, the starts, and then the values.
typedef struct {
    size_t own_size;
    Gains gains;
    StepFacts facts;
    bool is_shared, is_logged;
    int64_t decisions, options;
} Heading;

void solution_write(const Solution *solution, GString *bytes) {
    Heading heading = {sizeof heading,      gains_without_amounts(&solution->gains),
                       solution->facts,     solution->is_shared,
                       solution->is_logged, solution->decisions,
                       solution->options};
    saved_put(bytes, &heading, sizeof heading);
    saved_put_strings(bytes, solution->starts);
    saved_put(bytes, solution->values, size_of_values(&heading.gains, (size_t)interner_count(solution->starts)));
}

Solution *solution_read(GBytes *bytes) {
    Saved saved = saved_open(bytes);
    Heading heading;
    saved_take(&saved, &heading, sizeof heading);
    if (heading.own_size != sizeof heading || heading.gains.sides < 1 || heading.gains.sides > MAX_PLAYERS) return NULL;
    g_autoptr(Interner) starts = interner_new();
    saved_take_strings(&saved, starts);
    size_t size = size_of_values(&heading.gains, (size_t)interner_count(starts));
    const void *values = saved_borrow(&saved, size);
    if (!saved_was_sound(&saved)) return NULL;
    Solution *solution = g_new(Solution, 1);
    *solution = (Solution){g_steal_pointer(&starts), g_memdup2(values, size), heading.gains,     heading.facts,
                           heading.is_shared,        heading.is_logged,       heading.decisions, heading.options};
    return solution;
}
