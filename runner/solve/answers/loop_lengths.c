// If a loop is left within N steps at least half the time, wherever it is entered, it lasts k × N with a chance below
// 2^-k.
#include "runner/solve/answers/loop_lengths.h"

#include "runner/solve/equations/loops.h"
#include "runner/solve/model/jobs.h"

#include <math.h>

enum { HALVINGS = 84 };

// In edges visited. Small loops are first tried side by side, each with its share of the first. The others then take
// turns at the second.
enum { WORK_OF_TRIES = 100000000, SHARED_WORK = 400000000 };

enum { GRAIN = 2048 }; // states in one job

typedef struct {
    const Chain *chain;
    const Components *components;
    const Monitor *monitor;
    double *lengths;
} Measuring;

static bool has_reward_inside(const Component *component) {
    for (int member = 0; member < component->size; member++)
        FOR_EDGES (edge, component->chain, component->states[member])
            if (edge->rewards != NO_REWARDS && component_member(component, edge) < component->size) return true;
    return false;
}

// By member: the chance of being still in the loop after some steps, and after one more.
typedef struct {
    const Loop *loop;
    const double *stays;
    double *next;
    atomic_bool is_likely; // from some member, it is over a half
} Staying;

static void stay_longer(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    Staying *staying = context;
    const Loop *loop = staying->loop;
    double worst = 0;
    for (int member = first; member < end; member++) {
        double sum = 0;
        for (guint at = loop->starts[member]; at < loop->starts[member + 1]; at++)
            sum += loop->terms[at].weight.real * staying->stays[loop->terms[at].member];
        staying->next[member] = sum;
        worst = MAX(worst, sum);
    }
    if (worst > 0.5) atomic_store_explicit(&staying->is_likely, true, memory_order_relaxed);
}

static int64_t work_of_a_step(int states, size_t edges) { return 4 * (int64_t)states + (int64_t)edges; }

// Gives N, or infinity if that is more than `most`.
static double count_steps(const Component *component, const Monitor *monitor, int64_t most) {
    g_auto(Loop) loop = {0};
    loop_fill(&loop, component, numbers_of_reals(chain_reals(component->chain)), NULL);
    g_autofree double *both = g_new0(double, 2 * ((size_t)component->size + 1));
    double *stays = both, *next = both + component->size + 1;
    for (int member = 0; member < component->size; member++) stays[member] = 1;
    for (int64_t steps = 1; steps <= most && monitor_going(monitor); steps++) {
        Staying staying = {&loop, stays, next};
        if (loop.size <= GRAIN)
            stay_longer(&staying, 0, 0, loop.size);
        else
            jobs_share(monitor, 0, loop.size, GRAIN, stay_longer, &staying);
        if (!staying.is_likely) return (double)steps;
        double *done = stays;
        stays = next;
        next = done;
    }
    return INFINITY;
}

static void try_loops(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Measuring *measuring = context;
    int64_t most = WORK_OF_TRIES / work_of_a_step(chain_states(measuring->chain), measuring->chain->edges->len);
    for (int nth = first; nth < end; nth++) {
        Component component = components_at(measuring->components, measuring->chain, nth);
        if (!has_reward_inside(&component)) continue;
        measuring->lengths[nth] =
            component.size > GRAIN ? INFINITY : HALVINGS * count_steps(&component, measuring->monitor, most);
    }
}

void measure_loops(const Chain *chain, const Components *components, const Monitor *monitor, double *lengths) {
    if (components_count_loops(components) == 0) return;
    jobs_share_components(monitor, components, 0, components->count, GRAIN, try_loops,
                          &(Measuring){chain, components, monitor, lengths});
    double work_left = SHARED_WORK;
    for (int nth = 0; nth < components->count && work_left > 0; nth++) {
        if (!isinf(lengths[nth])) continue;
        Component component = components_at(components, chain, nth);
        double work = (double)work_of_a_step(component.size, component_edges(&component)),
               steps = count_steps(&component, monitor, (int64_t)ceil(work_left / work));
        lengths[nth] = HALVINGS * steps;
        work_left -= work * steps;
    }
}
