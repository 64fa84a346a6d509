// The workers share out the components of each level, and starts with the same tape share lanes.
#include "runner/solve/solution/start_values.h"

#include "runner/solve/model/jobs.h"

enum { JOB_WORK = 300000, LOOP_PASSES = 60 }; // the work is in edges

typedef struct {
    Valuation valuation;
    atomic_bool has_failed;
} Schedule;

// By their places among the components' states.
static void value_starts(void *context, int worker, int first, int end) {
    const Schedule *schedule = context;
    const Valuation *valuation = &schedule->valuation;
    Appraiser *appraiser = valuation->appraisers[worker];
    int columns = gains_columns(valuation->gains);
    const int *starts = valuation->components.states;
    while (first < end && monitor_going(valuation->monitor)) {
        int count = appraise_starts(appraiser, valuation->steps, starts + first, end - first, valuation->values);
        for (int lane = 0; lane < count; lane++, first++)
            for (int column = 0; column < columns; column++)
                valuation->values[(size_t)starts[first] * columns + column] = appraiser->slots[lane + column];
    }
}

static void value_loops(void *context, int worker, int first, int end) {
    Schedule *schedule = context;
    for (; first < end && !schedule->has_failed; first++)
        if (!start_loop_solve(&schedule->valuation, worker, first)) schedule->has_failed = true;
}

// Sorting the lone starts leaves their places wrong, but within the level, which is all that loops ask.
static void value_level(Schedule *schedule, const int *firsts) {
    const Steps *steps = schedule->valuation.steps;
    const Monitor *monitor = schedule->valuation.monitor;
    const Components *components = &schedule->valuation.components;
    int grain = (int)(1 + JOB_WORK * (size_t)steps_count(steps) / steps->edges),
        first = components->starts[firsts[KIND_LONE]], end = components->starts[firsts[KIND_LOOP]];
    if (steps->edges / (size_t)steps_count(steps) >= HEAVY_TAPE)
        steps_sort_by_tape(steps, components->states + first, end - first);
    jobs_share(monitor, first, end, LANES * grain, value_starts, schedule);
    jobs_share_components(monitor, components, firsts[KIND_LOOP], firsts[KIND_LARGE_LOOP], grain / LOOP_PASSES,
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
    Schedule schedule = {{steps, gains, monitor, components, values, appraisers, rooms}};
    for (int level = components.level_count - 1; level >= 0 && !schedule.has_failed && monitor_going(monitor);
         level--) {
        const int *firsts = components_level(&components, level);
        monitor_set_share(monitor, components.count - firsts[KINDS], components.count);
        value_level(&schedule, firsts);
    }
    appraisers_clear(appraisers, workers);
    for (int worker = 0; worker < workers; worker++) g_clear_pointer(&rooms[worker], loop_room_free);
    return schedule.has_failed || !monitor_going(monitor) ? NULL : g_steal_pointer(&values);
}
