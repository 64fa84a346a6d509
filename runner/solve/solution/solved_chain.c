// The chain is first made in doubles, with one state for each start that the best play comes to. If the game turns out
// to be small, it is then explored in the usual way, which keeps its fractions.
//
// The starts are taken layer by layer. The workers follow the steps of a batch, one thread numbers in order what they
// lead to, and the workers write the edges.
#include "runner/solve/solution/solved_chain.h"

#include "runner/solve/answers/visits.h"
#include "runner/solve/model/jobs.h"
#include "runner/solve/solution/lane_flows.h"

#include <float.h>

enum { MOST_IN_A_BATCH = 1 << 15, JOB_WORK = 1 << 16 }; // the work is in edges
enum { WRITING_GRAIN = 1024 };                          // states

// Fractions are tried up to this many edges between starts, and up to more where no start can come up twice.
enum { FEW_EDGES = 200000, FEW_EDGES_WITHOUT_LOOPS = 3000000, FEW_NODES = 5000000 };

// The chance of coming to a slot with these rewards on the way. Most slots have one.
typedef struct {
    double chance;
    int rewards; // among the worker's
    int next;    // in `more`, from 1; or 0
} Flow;

typedef struct {
    int to, rewards; // a start or CHAIN_END, and a list among the worker's
    double chance;
} Way;

// Lists of rewards.
typedef struct {
    int one, other, both;
} Joined;

typedef struct {
    Appraiser *appraiser;
    ChainBuilder *lists; // those of the tapes with the same numbers, and then its own
    GArray *numbers;     // of int, by those: the chain's own plus 1, once known
    GArray *flows, *more, *ways;
    int64_t nodes;
    Joined joined; // last
    LaneFlows lanes;
} Worker;

typedef struct {
    const Worker *worker;
    guint first_way, end_way;
} Followed;

typedef struct {
    const Solution *solution;
    Monitor *monitor;
    Worker **workers;
    Appraiser **appraisers;
    GArray *starts;    // by state
    int *states;       // by start, once it has been reached
    uint64_t *reached; // a bit for each start; these mostly fit the processor's cache
    GArray *batch;     // of starts
    int first_state;
    GArray *followed; // by state of the batch
    Chain *chain;
} Maker;

static Worker *worker_of(const Maker *maker, int number) {
    if (maker->workers[number]) return maker->workers[number];
    Worker *worker = maker->workers[number] = g_new(Worker, 1);
    *worker = (Worker){maker->appraisers[number],
                       builder_new(false),
                       g_array_new(false, true, sizeof(int)),
                       g_array_new(false, true, sizeof(Flow)),
                       g_array_new(false, false, sizeof(Flow)),
                       g_array_new(false, false, sizeof(Way))};
    const Chain *lists = tapes_chain(maker->solution->steps->tapes);
    for (int list = 0; list < interner_count(lists->rewards); list++) {
        size_t count;
        const Reward *rewards = chain_rewards(lists, list, &count);
        builder_number_rewards(worker->lists, rewards, count);
    }
    return worker;
}

static void worker_free(Worker *worker) {
    builder_free(worker->lists);
    g_array_unref(worker->numbers);
    g_array_unref(worker->flows);
    g_array_unref(worker->more);
    g_array_unref(worker->ways);
    lane_flows_clear(&worker->lanes);
    g_free(worker);
}

static inline int join(Worker *worker, int one, int other) {
    if (one == NO_REWARDS || other == NO_REWARDS) return one + other;
    if (worker->joined.one != one || worker->joined.other != other)
        worker->joined = (Joined){one, other, builder_join_rewards(worker->lists, one, other)};
    return worker->joined.both;
}

static const Flow *next_flow(const Worker *worker, const Flow *flow) {
    return flow->next ? &g_array_index(worker->more, Flow, flow->next - 1) : NULL;
}

static void add_flow(Worker *worker, Flow *first, int rewards, double chance) {
    Flow *flow = first;
    while (flow && flow->rewards != rewards) flow = (Flow *)next_flow(worker, flow);
    if (flow) {
        flow->chance += chance;
        return;
    }
    g_array_append_vals(worker->more, &(Flow){chance, rewards, first->next}, 1);
    first->next = (int)worker->more->len;
}

static inline void flow_into(Worker *worker, Flow *to, int rewards, double chance) {
    if (to->rewards != rewards && to->chance > 0) {
        add_flow(worker, to, rewards, chance);
        return;
    }
    to->chance += chance;
    to->rewards = rewards;
}

// A chance too small for a double still counts as a way.
static void pass_on(Worker *worker, Flow *flows, int place) {
    const TapeNode *node = worker->appraiser->tape->nodes[place];
    const double *chances = chain_reals(tapes_chain(worker->appraiser->tapes));
    const Edge *first = node->seat ? appraised_choice(worker->appraiser, place) : node->edges,
               *end = first + (node->seat ? 1 : node->count);
    worker->nodes++;
    for (Flow flow = flows[place];; flow = *next_flow(worker, &flow)) {
        for (const Edge *edge = first; edge < end; edge++) {
            int rewards = edge->rewards == NO_REWARDS ? flow.rewards : join(worker, flow.rewards, edge->rewards);
            flow_into(worker, &flows[edge->to], rewards, MAX(flow.chance * chances[edge->chance], DBL_MIN));
        }
        if (!flow.next) return;
    }
}

static void take_lane(Worker *worker, Flow *flows, int lane) {
    const LaneFlows *lanes = &worker->lanes;
    worker->nodes += lanes->node_counts[lane];
    for (const Exit *out = lanes->exits[lane]; out < lanes->exits[lane] + lanes->exit_counts[lane]; out++)
        flow_into(worker, &flows[out->edge->to], out->edge->rewards, out->chance);
}

// In the lane that the worker's appraiser is at, whose flows may have been found with those of the others.
static void follow(Worker *worker, const Leaf *leaves, bool has_lane_flows) {
    const Tape *tape = worker->appraiser->tape;
    int nodes = has_lane_flows ? 0 : tape->size;
    worker->flows->len = worker->more->len = 0;
    g_array_set_size(worker->flows, (guint)(tape->leaf_count + 2 + nodes));
    Flow *flows = &g_array_index(worker->flows, Flow, tape->leaf_count + 1);
    flows[0] = (Flow){1, NO_REWARDS};
    for (int place = 0; place < nodes; place++)
        if (flows[place].chance > 0) pass_on(worker, flows, place);
    if (has_lane_flows) take_lane(worker, flows, worker->appraiser->lane);
    for (int slot = CHAIN_END; slot > leaf_slot(tape->leaf_count); slot--) {
        Leaf leaf = slot == CHAIN_END ? (Leaf){CHAIN_END, NO_REWARDS} : leaves[leaf_slot(slot)];
        for (const Flow *flow = &flows[slot]; flow && flow->chance > 0; flow = next_flow(worker, flow))
            g_array_append_vals(worker->ways, &(Way){leaf.to, join(worker, flow->rewards, leaf.rewards), flow->chance},
                                1);
    }
}

static void follow_starts(void *context, int number, int first, int end) {
    const Maker *maker = context;
    const Steps *steps = maker->solution->steps;
    Worker *worker = worker_of(maker, number);
    const int *starts = &g_array_index(maker->batch, int, 0);
    while (first < end && monitor_going(maker->monitor)) {
        int count = appraise_starts(worker->appraiser, steps, starts + first, end - first, maker->solution->values);
        bool has_lane_flows = count > 1 && worker->appraiser->tape->edge_count >= HEAVY_TAPE &&
                              lane_flows_find(&worker->lanes, worker->appraiser);
        for (int lane = 0; lane < count; lane++, first++) {
            Followed *followed =
                &g_array_index(maker->followed, Followed, maker->states[starts[first]] - maker->first_state);
            *followed = (Followed){worker, worker->ways->len};
            worker->appraiser->lane = lane;
            follow(worker, steps_leaves(steps, starts[first]), has_lane_flows);
            followed->end_way = worker->ways->len;
        }
    }
}

static inline void reach(const Maker *maker, int start) {
    if (start == CHAIN_END || maker->reached[start / 64] >> start % 64 & 1) return;
    maker->reached[start / 64] |= UINT64_C(1) << start % 64;
    maker->states[start] = (int)g_array_append_val(maker->starts, start)->len - 1;
}

static inline void number_list(const Maker *maker, const Worker *worker, int list) {
    if ((guint)list >= worker->numbers->len) g_array_set_size(worker->numbers, (guint)list + 1);
    int *number = &g_array_index(worker->numbers, int, list);
    if (*number) return;
    Position bytes = position_at(builder_chain(worker->lists)->rewards, list);
    *number = 1 + interner_number(maker->chain->rewards, bytes.bytes, bytes.size);
}

static void write_edges(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Maker *maker = context;
    guint edge = g_array_index(maker->chain->starts, guint, maker->first_state + first);
    for (; first < end; first++) {
        const Followed *followed = &g_array_index(maker->followed, Followed, first);
        for (guint at = followed->first_way; at < followed->end_way; at++, edge++) {
            const Way *way = &g_array_index(followed->worker->ways, Way, at);
            g_array_index(maker->chain->reals, double, edge) = way->chance;
            g_array_index(maker->chain->edges, Edge, edge) =
                (Edge){way->to == CHAIN_END ? CHAIN_END : maker->states[way->to], (int)edge,
                       g_array_index(followed->worker->numbers, int, way->rewards) - 1};
        }
    }
}

static void add_states(Maker *maker, int count) {
    Chain *chain = maker->chain;
    guint *starts =
        &g_array_index(g_array_set_size(chain->starts, chain->starts->len + (guint)count), guint, maker->first_state);
    for (int nth = 0; nth < count; nth++) {
        const Followed *followed = &g_array_index(maker->followed, Followed, nth);
        for (guint at = followed->first_way; at < followed->end_way; at++) {
            reach(maker, g_array_index(followed->worker->ways, Way, at).to);
            number_list(maker, followed->worker, g_array_index(followed->worker->ways, Way, at).rewards);
        }
        starts[nth + 1] = starts[nth] + followed->end_way - followed->first_way;
    }
    g_array_set_size(chain->edges, starts[count]);
    g_array_set_size(chain->reals, starts[count]);
    jobs_share(maker->monitor, 0, count, WRITING_GRAIN, write_edges, maker);
}

static void run_batch(Maker *maker) {
    const Steps *steps = maker->solution->steps;
    size_t weight = steps->edges / (size_t)steps_count(steps); // of a tape
    maker->first_state = chain_states(maker->chain);
    int count = (int)maker->starts->len - maker->first_state;
    if (weight < HEAVY_TAPE) count = MIN(count, MOST_IN_A_BATCH);
    maker->batch->len = 0;
    g_array_append_vals(maker->batch, &g_array_index(maker->starts, int, maker->first_state), (guint)count);
    g_array_set_size(maker->followed, (guint)count);
    if (weight >= HEAVY_TAPE) steps_sort_by_tape(steps, &g_array_index(maker->batch, int, 0), count);
    jobs_share(maker->monitor, 0, count, (int)MAX(JOB_WORK / weight, 8 * LANES), follow_starts, maker);
    if (monitor_going(maker->monitor)) add_states(maker, count);
    for (int number = 0; number < count_workers(maker->monitor); number++)
        if (maker->workers[number]) maker->workers[number]->ways->len = 0;
}

// Of no use if the monitor is cancelled. `starts` gets that of each state, and `nodes` how many of the tapes' are
// played.
static Chain *make_chain(const Solution *solution, Monitor *monitor, GArray *starts, int64_t *nodes) {
    int size = count_workers(monitor);
    g_autofree Worker **workers = g_new0(Worker *, size);
    g_autofree Appraiser **appraisers = appraisers_new(size, &solution->gains, solution->steps->tapes);
    g_autoptr(GArray) batch = g_array_new(false, false, sizeof(int)),
                      followed = g_array_new(false, false, sizeof(Followed));
    g_autofree int *states = g_new0(int, steps_count(solution->steps));
    g_autofree uint64_t *reached = g_new0(uint64_t, steps_count(solution->steps) / 64 + 1);
    Maker maker = {solution, monitor, workers, appraisers, starts, states, reached, batch, 0, followed, chain_new()};
    maker.chain->inexact = true;
    monitor_set_phase(monitor, PHASE_MEANS);
    for (reach(&maker, 0); chain_states(maker.chain) < (int)starts->len && monitor_going(monitor); run_batch(&maker))
        monitor_set_share(monitor, chain_states(maker.chain), steps_count(solution->steps));
    for (int number = 0; number < size; number++) {
        *nodes += workers[number] ? workers[number]->nodes : 0;
        g_clear_pointer(&workers[number], worker_free);
    }
    appraisers_clear(appraisers, size);
    return maker.chain;
}

static bool is_small(const Chain *chain, const Components *components, int64_t nodes) {
    bool has_loops = components->count < chain_states(chain);
    return nodes <= FEW_NODES && chain->edges->len <= (has_loops ? FEW_EDGES : FEW_EDGES_WITHOUT_LOOPS);
}

static bool lacks_rewards(const Tapes *tapes) {
    for (int tape = 0; tape < interner_count(tapes->all); tape++)
        if (tape_at(tapes, tape)->lacks_rewards) return true;
    return false;
}

bool answers_from_solution(Answers *answers, const Solution *solution, Stepper *stepper) {
    g_auto(WholeSolution) whole = solution_with_steps(solution, stepper, answers->plan, answers->monitor);
    if (!whole.solution.steps || lacks_rewards(whole.solution.steps->tapes)) return false;
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(int));
    int64_t nodes = 0;
    g_autoptr(Chain) chain = make_chain(&whole.solution, answers->monitor, starts, &nodes);
    if (!answers_going(answers)) return true;
    g_auto(Components) components = components_find(chain);
    if (!is_small(chain, &components, nodes)) {
        answers_from_chain(answers, chain, &components);
        return true;
    }
    // An inexact chance may lie off the way of the best play.
    if (tapes_chain(whole.solution.steps->tapes)->inexact) return false;
    g_autoptr(Stepper) solved = solved_stepper_new(&whole.solution);
    answers_from_stepper(answers, solved);
    return true;
}

double *solution_visits(const Solution *solution, Monitor *monitor) {
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(int));
    g_autoptr(Chain) chain = make_chain(solution, monitor, starts, &(int64_t){0});
    if (!monitor_going(monitor)) return NULL;
    g_auto(Components) components = components_find(chain);
    g_autofree double *by_state = chain_real_visits(chain, &components, monitor);
    double *visits = by_state ? g_new0(double, steps_count(solution->steps)) : NULL;
    for (guint state = 1; visits && state < starts->len; state++)
        visits[g_array_index(starts, int, state)] = by_state[state];
    return visits;
}
