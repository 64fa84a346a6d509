// Finds the steps through a sharer. Until the end, the starts are kept as their cells.
//
// Each worker grows a graph of its own, and gives a start the tape that any other would. Only two things could depend
// on the threads: whether sharing pays, and which start is the first to fail. So helpers join in only while it pays
// with room to spare. If that ends, or any of them fails, the attempt is begun again without them.
#include "runner/solve/model/jobs.h"
#include "runner/solve/steps/haul.h"
#include "runner/solve/steps/spot_check.h"
#include "runner/solve/walk/scout.h"

// A batch has at most so many leaves, and so many times the starts before it. A job has between so many starts.
enum { BATCH_LEAVES = 1 << 23, BATCH_GROWTH = 16, SMALLEST_JOB = 16, LARGEST_JOB = 256 };

// A graph is begun anew once it has its part of this many bytes for each state that the limit allows.
enum { GRAPH_BYTES_FOR_A_STATE = 64, LEAST_GRAPH_BYTES = 64 << 20 };

// A shared transition costs about twice a plain one, and the first steps have nothing to share.
enum { LEAST_SAVING = 4, FREE_TRANSITIONS = 5000, FREE_STEPS = 2, ROOM_TO_SPARE = 2 };

// Fewer are free where they are heavy, though such a game may fit only if it is shared. The first is in ordinary ones.
enum { FREE_WORK = 40000, LEAST_FREE = 1500 };

typedef enum { TRY_IS_DONE, TRY_FAILED, TRY_IS_NO_USE } Outcome;

typedef struct {
    Sharer *sharer;
    Haul haul;
    SharedGraph *graph;
    StepFacts facts;             // of its steps in the batch
    int64_t played, most_played; // in all, and in one step
    Monitor monitor;             // a helper's
} Worker;

typedef struct {
    Walk *walk; // of the plain stepper
    Sharer *sharer;
    Sharing sharing;
    int threads;
    Steps *steps;
    Worker **workers;
    Sharer *spare; // once there have been helpers: a copy that no failure has touched
    GString *root; // the position at which every step begins
    Walk counting; // of the sharer
    uint64_t shaping;
    _Atomic int64_t played;
    _Atomic Outcome outcome;
    int start; // at hand, while there have been no helpers

    // The batch.
    int first, size;          // its first start, and its workers
    int64_t before, expected; // in plain transitions: of the starts before it, and with its own
    GArray *order;            // of int: its starts
    GArray *jobs;             // of int, by job and one more: its first place in that
    GArray *found;
} Attempt;

static const CellValue *cells_of(const Attempt *attempt, int start) {
    return interner_bytes(attempt->steps->starts, start - 1, NULL);
}

// The game's start has no cells.
static bool add_first_step(Attempt *attempt) {
    Steps *steps = attempt->steps;
    g_auto(Drafter) drafter = drafter_new(attempt->walk, steps->tapes);
    int tape = drafter_draft(&drafter, (Queue){steps->starts, GAME_START});
    for (int at = 0; walk_going(attempt->walk) && at < interner_count(drafter.leaves); at++) {
        CellValue cells[MOST_CELLS];
        Position root;
        if (!attempt->sharer->split(attempt->sharer, position_at(drafter.leaves, at), cells, &root)) return false;
        g_string_append_len(g_string_truncate(attempt->root, 0), root.bytes, (gssize)root.size);
        int start = 1 + interner_number(steps->starts, cells, attempt->sharer->width * sizeof *cells);
        g_array_append_vals(steps->leaves, &(Leaf){start, NO_REWARDS}, 1);
    }
    steps->facts = drafter.facts;
    return walk_going(attempt->walk) && steps_add(steps, tape, &attempt->counting);
}

// --- A worker

static Worker *worker_of(const Attempt *attempt, int number) {
    if (attempt->workers[number]) return attempt->workers[number];
    Worker *worker = attempt->workers[number] = g_new(Worker, 1);
    *worker =
        (Worker){number ? attempt->spare->copy(attempt->spare) : attempt->sharer, haul_new(attempt->steps, number)};
    return worker;
}

static void worker_free(Worker *worker, int number) {
    g_clear_pointer(&worker->graph, shared_graph_free);
    haul_clear(&worker->haul);
    if (number) sharer_free(worker->sharer);
    g_free(worker);
}

static void ready_graph(const Attempt *attempt, Worker *worker) {
    const Walk *walk = attempt->walk;
    size_t most_bytes = MAX((size_t)walk->most_states * GRAPH_BYTES_FOR_A_STATE / attempt->size, LEAST_GRAPH_BYTES);
    if (worker->graph && shared_graph_memory(worker->graph) <= most_bytes) return;
    g_clear_pointer(&worker->graph, shared_graph_free);
    Walk own = {.most_states = walk->most_states,
                worker->sharer == attempt->sharer ? walk->monitor : &worker->monitor,
                .advice = walk->advice};
    worker->graph = shared_graph_new(worker->sharer, worker->haul.tapes, &own, false);
}

static bool pays(const Attempt *attempt, const Worker *worker) {
    if (attempt->sharing == SHARE_ALWAYS) return true;
    if (attempt->spare) return attempt->played <= attempt->expected / LEAST_SAVING / ROOM_TO_SPARE;
    int64_t plainly = MAX(attempt->expected, attempt->before + worker->facts.transitions);
    int64_t free = CLAMP(walk_scale(attempt->walk, FREE_WORK), LEAST_FREE, FREE_TRANSITIONS);
    return attempt->played <= MAX(free, FREE_STEPS * worker->most_played) + plainly / LEAST_SAVING;
}

static Outcome find_step(Attempt *attempt, Worker *worker, int start) {
    Haul *haul = &worker->haul;
    ready_graph(attempt, worker);
    if (!attempt->spare) attempt->start = start;
    guint first_leaf = haul->leaves->len;
    int64_t before = shared_graph_played(worker->graph);
    int tape = shared_graph_step(worker->graph, (Position){attempt->root->str, attempt->root->len},
                                 cells_of(attempt, start), haul->reached, haul->leaves);
    if (tape == NO_TAPE || !monitor_going(attempt->walk->monitor)) return TRY_FAILED;
    g_array_index(attempt->found, Found, start - attempt->first) = (Found){haul, tape, first_leaf};
    step_facts_add(&worker->facts, shared_graph_facts(worker->graph));
    int64_t played = shared_graph_played(worker->graph) - before;
    worker->played += played;
    worker->most_played = MAX(worker->most_played, played);
    if (played) attempt->played += played;
    return pays(attempt, worker) ? TRY_IS_DONE : TRY_IS_NO_USE;
}

static void find_steps(void *context, int number, int job) {
    Attempt *attempt = context;
    Worker *worker = worker_of(attempt, number);
    const int *places = &g_array_index(attempt->jobs, int, job);
    for (int place = places[0]; place < places[1] && attempt->outcome == TRY_IS_DONE; place++) {
        Outcome outcome = find_step(attempt, worker, g_array_index(attempt->order, int, place));
        if (outcome != TRY_IS_DONE) attempt->outcome = outcome;
    }
    haul_look_up(&worker->haul);
}

// --- A batch

// Gives each start the number of its *kind*, which is what it has in the cells that shape tapes. Returns their count.
static int find_kinds(const Attempt *attempt, int count, int *kinds) {
    g_autoptr(Interner) known = interner_new();
    for (int at = 0; at < count; at++) {
        const CellValue *cells = cells_of(attempt, attempt->first + at);
        CellValue key[MOST_CELLS], *end = key;
        for (uint64_t left = attempt->shaping; left; left &= left - 1) *end++ = cells[__builtin_ctzll(left)];
        kinds[at] = end == key ? 0 : interner_number(known, key, (size_t)(end - key) * sizeof *key);
    }
    return MAX(interner_count(known), 1);
}

// Starts of one kind go to one worker, which drafts their tape once and keeps what they look up in its cache.
static void plan_jobs(const Attempt *attempt, int count) {
    g_autofree int *kinds = g_new0(int, count);
    int kind_count = find_kinds(attempt, count, kinds);
    g_autofree int *places = g_new0(int, kind_count + 1);
    int *order = &g_array_index(g_array_set_size(attempt->order, (guint)count), int, 0);
    for (int at = 0; at < count; at++) places[kinds[at] + 1]++;
    for (int kind = 0; kind < kind_count; kind++) places[kind + 1] += places[kind];
    for (int at = 0; at < count; at++) order[places[kinds[at]]++] = attempt->first + at;
    attempt->jobs->len = 0;
    for (int place = 0, first = -LARGEST_JOB; place < count; place++) {
        if (place - first < SMALLEST_JOB ||
            (place - first < LARGEST_JOB &&
             kinds[order[place] - attempt->first] == kinds[order[place - 1] - attempt->first]))
            continue;
        g_array_append_val(attempt->jobs, place);
        first = place;
    }
    g_array_append_val(attempt->jobs, count);
}

// Each helper may play again all that has been played so far.
static int count_affordable_workers(const Attempt *attempt) {
    int64_t cost = (worker_of(attempt, 0)->played + 1) * LEAST_SAVING * ROOM_TO_SPARE * ROOM_TO_SPARE;
    int most = MIN(attempt->threads, (int)attempt->jobs->len - 1);
    return attempt->sharing == SHARE_ALWAYS ? most : (int)CLAMP(attempt->before / cost, 1, most);
}

static void gather(Attempt *attempt, Worker *worker) {
    haul_empty(&worker->haul);
    step_facts_add(&attempt->steps->facts, &worker->facts);
    worker->facts = (StepFacts){0};
    attempt->walk->monitor->positions += atomic_exchange(&worker->monitor.positions, 0);
    if (worker->graph) attempt->shaping |= shared_graph_shaping(worker->graph);
}

static void add_batch(Attempt *attempt) {
    const Steps *steps = attempt->steps;
    int first = attempt->first = steps_count(steps);
    int64_t most = MIN(BATCH_GROWTH * (int64_t)first, 1 + BATCH_LEAVES / (1 + steps->leaves->len / first));
    int count = (int)MIN(steps_waiting(steps), most);
    attempt->before = steps->facts.transitions;
    attempt->expected = attempt->before + attempt->before / first * count;
    g_array_set_size(attempt->found, (guint)count);
    plan_jobs(attempt, count);
    attempt->size = count_affordable_workers(attempt);
    if (attempt->size > 1 && !attempt->spare) attempt->spare = attempt->sharer->copy(attempt->sharer);
    crew_run(attempt->size, (int)attempt->jobs->len - 1, find_steps, attempt);
    if (attempt->outcome == TRY_IS_DONE &&
        !haul_add(&g_array_index(attempt->found, Found, 0), count, &attempt->counting))
        attempt->outcome = TRY_FAILED;
    for (int number = 0; number < attempt->threads; number++)
        if (attempt->workers[number]) gather(attempt, attempt->workers[number]);
}

// --- An attempt

static void end_attempt(Attempt *attempt) {
    for (int number = 0; number < attempt->threads; number++)
        if (attempt->workers[number]) worker_free(attempt->workers[number], number);
    g_free(attempt->workers);
    g_string_free(attempt->root, true);
    g_array_unref(attempt->order);
    g_array_unref(attempt->jobs);
    g_array_unref(attempt->found);
}

static void review(const Attempt *attempt) {
    g_autoptr(Interner) sample = interner_new();
    for (int nth = 0; nth < REVIEWED_STATES; nth++) {
        int start = 1 + (int)(nth * attempt->walk->review_at / REVIEWED_STATES);
        Position position = attempt->sharer->join(attempt->sharer, cells_of(attempt, start));
        interner_number(sample, position.bytes, position.size);
    }
    walk_review(attempt->walk, sample);
}

static void explore(Attempt *attempt) {
    Walk *walk = attempt->walk;
    Steps *steps = attempt->steps;
    attempt->workers = g_new0(Worker *, attempt->threads);
    attempt->root = g_string_new(NULL);
    attempt->order = g_array_new(false, false, sizeof(int));
    attempt->jobs = g_array_new(false, false, sizeof(int));
    attempt->found = g_array_new(false, false, sizeof(Found));
    attempt->counting = (Walk){&attempt->sharer->base,
                               walk->most_states,
                               walk->monitor,
                               walk->halt,
                               walk->advice,
                               true,
                               .keeps_every_edge = walk->keeps_every_edge};
    if (!add_first_step(attempt)) attempt->outcome = TRY_FAILED;
    while (attempt->outcome == TRY_IS_DONE && steps_waiting(steps) > 0) {
        walk_scout_states(walk, (Queue){steps->starts, steps_count(steps) - 1});
        while (walk_is_due_for_review(walk, steps->starts)) review(attempt);
        if (walk_going(walk))
            add_batch(attempt);
        else
            attempt->outcome = TRY_FAILED;
    }
    end_attempt(attempt);
    if (attempt->outcome == TRY_IS_DONE) spot_check_starts(walk, attempt->sharer, steps->starts);
}

static Steps *finish(Steps *steps, Sharer *sharer, bool keeps_starts, int threads) {
    Interner *as_cells = steps->starts;
    steps->starts = keeps_starts ? sharer_join_all(sharer, as_cells, threads) : NULL;
    interner_free(as_cells);
    steps->is_shared = true;
    return steps;
}

// If the step that failed is at fault, this tells why in the plain stepper's words.
static void retry_plainly(const Attempt *attempt) {
    if (attempt->start > 0)
        spot_check_step(attempt->walk, attempt->sharer->join(attempt->sharer, cells_of(attempt, attempt->start)));
}

Steps *steps_explore_shared(Walk *walk, Sharing sharing, bool keeps_starts) {
    g_autoptr(Sharer) sharer = walk->stepper->share(walk->stepper);
    for (int cuts = 0, threads = count_workers(walk->monitor); sharer && cuts < MOST_CUTS;) {
        g_autoptr(Steps) steps = steps_new(walk);
        Attempt attempt = {walk, sharer, sharing, threads, steps};
        explore(&attempt);
        if (attempt.spare) {
            sharer_free(sharer);
            sharer = attempt.spare;
        }
        walk_halt_if_cancelled(walk);
        if (!walk_going(walk)) return NULL;
        if (attempt.outcome == TRY_IS_DONE)
            return finish(g_steal_pointer(&steps), sharer, keeps_starts, count_workers(walk->monitor));
        threads = attempt.spare ? 1 : count_workers(walk->monitor);
        if (attempt.spare) continue;
        if (attempt.outcome == TRY_IS_NO_USE) return NULL;
        if (!sharer->recut(sharer)) {
            retry_plainly(&attempt);
            return NULL;
        }
        cuts++;
    }
    return NULL;
}
