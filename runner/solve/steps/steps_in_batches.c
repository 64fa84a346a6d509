// The workers draft a batch of steps, each with a stepper of its own.
#include "runner/solve/model/jobs.h"
#include "runner/solve/steps/haul.h"

enum { JOB_WORK = 250, JOBS_FOR_A_WORKER = 48 }; // the work is in transitions

typedef struct {
    Drafter *drafter;
    Haul haul;
    int halted_at; // a start
    // All but the first have these of their own.
    Drafter own;
    Walk walk;
    Halt halt;
    Monitor monitor;
} Worker;

typedef struct {
    Steps *steps;
    Drafter *drafter;
    const Monitor *monitor; // the drafter's, which the helpers reach without reading what the first worker writes
    Worker **workers;
    int size;  // of those
    int first; // the start that it begins with
    GArray *found;
    atomic_int halted_at;
} StepBatch;

// Only the first looks ahead for too many starts.
static Worker *worker_new(const StepBatch *batch, int number) {
    const Walk *walk = batch->drafter->walk;
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){batch->drafter, haul_new(batch->steps, number)};
    if (number == 0) return worker;
    worker->walk = walk_for_helper(walk, walk->stepper->copy(walk->stepper), &worker->monitor, &worker->halt);
    worker->own = drafter_new(&worker->walk, worker->haul.tapes);
    worker->own.log = batch->drafter->log;
    worker->drafter = &worker->own;
    return worker;
}

static void worker_free(Worker *worker) {
    haul_clear(&worker->haul);
    if (worker->own.tapes) {
        stepper_free(worker->walk.stepper);
        drafter_clear(&worker->own);
        halt_clear(&worker->halt);
    }
    g_free(worker);
}

static Found note_step(Worker *worker, int tape) {
    Haul *haul = &worker->haul;
    guint first = haul->leaves->len;
    steps_append_leaves(worker->drafter, haul->reached, haul->leaves);
    return (Found){haul, tape, first};
}

// The steps before one that halts are all drafted, so the halt that is told is the first.
static void draft_steps(void *context, int number, int first, int end) {
    StepBatch *batch = context;
    if (!batch->workers[number]) batch->workers[number] = worker_new(batch, number);
    Worker *worker = batch->workers[number];
    for (int start = first; start < end && start < batch->halted_at; start++) {
        if (!monitor_going(batch->monitor)) return;
        int tape = drafter_draft(worker->drafter, (Queue){batch->steps->starts, start - 1});
        if (!walk_going(worker->drafter->walk)) {
            worker->halted_at = start;
            for (int known = batch->halted_at;
                 start < known && !atomic_compare_exchange_weak(&batch->halted_at, &known, start);) {
            }
            return;
        }
        g_array_index(batch->found, Found, start - batch->first) = note_step(worker, tape);
    }
    haul_look_up(&worker->haul);
}

static void gather(StepBatch *batch, Worker *worker) {
    Walk *walk = batch->drafter->walk;
    haul_empty(&worker->haul);
    if (worker->drafter == batch->drafter) return;
    step_facts_add(&batch->drafter->facts, &worker->own.facts);
    worker->own.facts = (StepFacts){0};
    walk->monitor->positions += atomic_exchange(&worker->monitor.positions, 0);
    if (!worker->halt.kind || worker->halted_at != batch->halted_at) return;
    halt_clear(walk->halt);
    *walk->halt = (Halt){worker->halt.kind, g_steal_pointer(&worker->halt.message)};
}

static void run_batch(StepBatch *batch, int count, int grain) {
    Walk *walk = batch->drafter->walk;
    batch->first = steps_count(batch->steps);
    g_array_set_size(batch->found, (guint)count);
    crew_share(batch->size, batch->first, batch->first + count, grain, draft_steps, batch);
    walk_halt_if_cancelled(walk);
    if (batch->halted_at == INT_MAX && walk_going(walk)) haul_add(&g_array_index(batch->found, Found, 0), count, walk);
    for (int number = 0; number < batch->size; number++)
        if (batch->workers[number]) gather(batch, batch->workers[number]);
}

void steps_finish_in_batches(Steps *steps, Drafter *drafter) {
    Walk *walk = drafter->walk;
    int size = walk->stepper->copy ? count_workers(walk->monitor) : 1;
    g_autofree Worker **workers = g_new0(Worker *, size);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Found));
    StepBatch batch = {steps, drafter, walk->monitor, workers, size, 0, found, INT_MAX};
    for (int waiting; walk_going(walk) && (waiting = steps_waiting(steps)) > 0;) {
        // The steps that come to about a job's work.
        double grain = JOB_WORK * (double)steps_count(steps) / (double)(drafter->facts.transitions + 1);
        if (waiting > 1 && waiting >= 4 * grain)
            run_batch(&batch, (int)MIN(waiting, size * (1 + grain * JOBS_FOR_A_WORKER)), 1 + (int)grain);
        else
            steps_add_next(steps, drafter);
    }
    for (int number = 0; number < size; number++) g_clear_pointer(&workers[number], worker_free);
}
