// A component's *level* is the length of the longest way from it to the end. Those of one level do not depend on each
// other, so the workers share them out, and starts with the same tape share lanes.
#include "runner/solve/solution/start_values.h"

#include "runner/solve/model/jobs.h"

enum { JOB_WORK = 300000, LOOP_PASSES = 10 }; // the work is in edges

enum { LARGE_LOOP = 4096 }; // starts

// Each level has its plain starts, then its small loops, and then its large ones.
typedef enum { KIND_START, KIND_LOOP, KIND_LARGE_LOOP, KINDS } Kind;

typedef struct {
    Valuation valuation;
    int *items;     // starts or components, by level and kind
    GArray *firsts; // of int, by level and kind, and one more
    atomic_bool has_failed;
} Schedule;

// Gives, by component, its level times KINDS plus its kind.
static int *find_ranks(const Valuation *valuation, int *rank_count) {
    const Components *components = &valuation->components;
    const Steps *steps = valuation->steps;
    g_autofree int *levels = g_new0(int, steps_count(steps)); // by start, from 1 once its component is done
    int *ranks = g_new(int, components->count);
    for (int nth = components->count - 1; nth >= 0; nth--) {
        const int *first = components->states + components->starts[nth],
                  *end = components->states + components->starts[nth + 1];
        int level = 0;
        bool is_loop = false;
        for (const int *start = first; start < end; start++)
            for (const Leaf *leaf = steps_leaves(steps, *start); leaf < steps_leaves(steps, *start + 1); leaf++) {
                if (leaf->to == CHAIN_END) continue;
                level = MAX(level, levels[leaf->to]);
                is_loop |= levels[leaf->to] == 0;
            }
        for (const int *start = first; start < end; start++) levels[*start] = level + 1;
        ranks[nth] = level * KINDS + (!is_loop ? KIND_START : end - first < LARGE_LOOP ? KIND_LOOP : KIND_LARGE_LOOP);
        *rank_count = MAX(*rank_count, (level + 1) * KINDS);
    }
    return ranks;
}

static void fill_schedule(Schedule *schedule) {
    const Components *components = &schedule->valuation.components;
    int rank_count = 0;
    g_autofree int *ranks = find_ranks(&schedule->valuation, &rank_count);
    int *firsts = &g_array_index(g_array_set_size(schedule->firsts, (guint)rank_count + 1), int, 0);
    for (int nth = 0; nth < components->count; nth++) firsts[ranks[nth]]++;
    for (int rank = 0; rank < rank_count; rank++) firsts[rank + 1] += firsts[rank];
    for (int nth = 0; nth < components->count; nth++)
        schedule->items[--firsts[ranks[nth]]] =
            ranks[nth] % KINDS == KIND_START ? components->states[components->starts[nth]] : nth;
}

static void value_starts(void *context, int worker, int first, int end) {
    const Schedule *schedule = context;
    const Valuation *valuation = &schedule->valuation;
    Appraiser *appraiser = valuation->appraisers[worker];
    int columns = gains_columns(valuation->gains);
    while (first < end && monitor_going(valuation->monitor)) {
        int count =
            appraise_starts(appraiser, valuation->steps, schedule->items + first, end - first, valuation->values);
        for (int lane = 0; lane < count; lane++, first++)
            for (int column = 0; column < columns; column++)
                valuation->values[(size_t)schedule->items[first] * columns + column] = appraiser->slots[lane + column];
    }
}

static void value_loops(void *context, int worker, int first, int end) {
    Schedule *schedule = context;
    for (; first < end && !schedule->has_failed; first++)
        if (!start_loop_solve(&schedule->valuation, worker, schedule->items[first])) schedule->has_failed = true;
}

// Of those between two firsts, where a job of plain starts would have `grain`.
static int loops_in_a_job(const Schedule *schedule, const int *firsts, int grain) {
    const int *starts = schedule->valuation.components.starts;
    int64_t members = 1;
    for (const int *nth = schedule->items + firsts[0]; nth < schedule->items + firsts[1]; nth++)
        members += starts[*nth + 1] - starts[*nth];
    return (int)(1 + (int64_t)grain * (firsts[1] - firsts[0]) / (LOOP_PASSES * members));
}

static void value_level(Schedule *schedule, const int *firsts) {
    const Steps *steps = schedule->valuation.steps;
    const Monitor *monitor = schedule->valuation.monitor;
    int grain = (int)(1 + JOB_WORK * (size_t)steps_count(steps) / steps->edges);
    if (steps->edges / (size_t)steps_count(steps) >= HEAVY_TAPE)
        steps_sort_by_tape(steps, schedule->items + firsts[KIND_START], firsts[KIND_LOOP] - firsts[KIND_START]);
    jobs_share(monitor, firsts[KIND_START], firsts[KIND_LOOP], LANES * grain, value_starts, schedule);
    jobs_share(monitor, firsts[KIND_LOOP], firsts[KIND_LARGE_LOOP], loops_in_a_job(schedule, firsts + KIND_LOOP, grain),
               value_loops, schedule);
    if (firsts[KINDS] - firsts[KIND_LARGE_LOOP] >= count_workers(monitor))
        jobs_share(monitor, firsts[KIND_LARGE_LOOP], firsts[KINDS], 1, value_loops, schedule);
    else
        value_loops(schedule, ALL_WORKERS, firsts[KIND_LARGE_LOOP], firsts[KINDS]);
}

double *start_values_find(const Steps *steps, const Gains *gains, Monitor *monitor) {
    monitor_set_phase(monitor, PHASE_BEST_PLAY);
    int workers = count_workers(monitor);
    g_auto(Components) components = components_of_links(steps_count(steps), &g_array_index(steps->firsts, guint, 0),
                                                        steps->leaves->data, sizeof(Leaf));
    g_autofree double *values = g_new0(double, (size_t)steps_count(steps) * gains_columns(gains));
    g_autofree Appraiser **appraisers = appraisers_new(workers, gains, steps->tapes);
    g_autofree LoopRoom **rooms = g_new0(LoopRoom *, workers);
    g_autofree int *items = g_new(int, components.count);
    g_autoptr(GArray) firsts = g_array_new(false, true, sizeof(int));
    Schedule schedule = {{steps, gains, monitor, components, values, appraisers, rooms}, items, firsts};
    fill_schedule(&schedule);
    for (guint rank = 0; rank + KINDS < firsts->len && !schedule.has_failed && monitor_going(monitor); rank += KINDS) {
        monitor_set_share(monitor, g_array_index(firsts, int, rank), components.count);
        value_level(&schedule, &g_array_index(firsts, int, rank));
    }
    appraisers_clear(appraisers, workers);
    for (int worker = 0; worker < workers; worker++) g_clear_pointer(&rooms[worker], loop_room_free);
    return schedule.has_failed || !monitor_going(monitor) ? NULL : g_steal_pointer(&values);
}
