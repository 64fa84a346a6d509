// The states of a level pass their scatters on in *waves*. A member of a loop comes in a later wave than the earlier
// members that lead to it, and the waves are repeated until almost nothing is left in each loop.
//
// The workers divide a wave by where its edges lead. So each scatter gets its terms in the same order from any number.
#include "runner/solve/answers/scatter_flow.h"

#include "runner/base/array.h"
#include "runner/solve/answers/visits.h"
#include "runner/solve/model/jobs.h"

enum { MOST_CELLS = 30000000 };
enum { MOST_SOURCES = 2048, JOB_WORK = 6000, EDGE_WORK = 20 }; // the work is in cells

static const double LEFT_OVER = 1e-26; // what may be left in the loops, in all

typedef struct {
    int place, component, wave;
} Member;

typedef struct {
    Scatter scatter;
    int state;
} Source;

typedef struct {
    const Chain *chain;
    const Components *components;
    const int64_t *amounts;
    Arithmetic *arithmetic;
    Number *chances;
    Scatter *scatters; // by state, after one for the end
    int loops;
    double lost;
    _Atomic int64_t cells, work; // the second is of the workers, in the wave at hand
    GArray *members;             // of the level's loops that still hold enough, by wave
    GArray *sources;
    int parts;
} Flow;

static Scatter *scatter_of(const Flow *flow, int state) { return &flow->scatters[state - CHAIN_END]; }

static bool is_affordable(const Flow *flow) { return arithmetic_going(flow->arithmetic) && flow->cells < MOST_CELLS; }

// --- A wave

// Neighbours share a line of the cache, so they go to one part.
static int part_of(const Flow *flow, int state) {
    return (int)((uint64_t)((uint32_t)state / 4 * 0x9e3779b9) * (uint64_t)flow->parts >> 32);
}

static void add_to_part(Flow *flow, Arithmetic *arithmetic, int part) {
    int64_t cells = 0, room = MOST_CELLS - flow->cells;
    for (guint at = 0; at < flow->sources->len && arithmetic_going(arithmetic) && cells < room; at++) {
        const Source *source = &g_array_index(flow->sources, Source, at);
        FOR_EDGES (edge, flow->chain, source->state) {
            if (part_of(flow, edge->to) != part) continue;
            Scatter *into = scatter_of(flow, edge->to);
            cells -= into->count;
            scatter_add(into, arithmetic, &source->scatter, flow->amounts[edge->rewards], flow->chances[edge->chance]);
            cells += into->count;
        }
    }
    flow->cells += cells;
}

static void add_in_doubles(void *context, int worker G_GNUC_UNUSED, int part) {
    Flow *flow = context;
    Arithmetic own = *flow->arithmetic;
    add_to_part(flow, &own, part);
    flow->work += flow->arithmetic->work_left - own.work_left;
}

// Fractions share out their own operations.
static void pass_on(Flow *flow) {
    Source *sources = &g_array_index(flow->sources, Source, 0), *end = sources + flow->sources->len;
    int64_t products = 0, edges = 0;
    for (const Source *source = sources; source < end; source++) {
        int64_t count = chain_edges(flow->chain, source->state + 1) - chain_edges(flow->chain, source->state);
        edges += count;
        products += count * source->scatter.count;
    }
    int most = flow->arithmetic->exact ? 1 : count_workers(flow->arithmetic->monitor);
    flow->parts = (int)CLAMP((products + EDGE_WORK * edges) / JOB_WORK, 1, most);
    if (flow->parts == 1) {
        add_to_part(flow, flow->arithmetic, 0);
    } else {
        crew_run(flow->parts, flow->parts, add_in_doubles, flow);
        flow->arithmetic->work_left -= atomic_exchange(&flow->work, 0);
        flow->arithmetic->operations += products;
    }
    int64_t cells = 0;
    for (Source *source = sources; source < end; source++) {
        cells += source->scatter.count;
        scatter_clear(&source->scatter, flow->arithmetic);
    }
    flow->cells -= cells;
    flow->sources->len = 0;
}

static void take(Flow *flow, int place) {
    int state = flow->components->states[place];
    Scatter *scatter = scatter_of(flow, state);
    int count = scatter->count;
    flow->arithmetic->work_left--;
    if (!flow->arithmetic->exact) flow->lost += scatter_trim(scatter);
    if (scatter->count < count) flow->cells -= count - scatter->count;
    if (scatter->count)
        g_array_append_vals(flow->sources, &(Source){*scatter, state}, 1);
    else
        g_free(scatter->cells);
    *scatter = (Scatter){0};
    if (flow->sources->len == MOST_SOURCES) pass_on(flow);
}

// --- A level

static gint compare_waves(gconstpointer one, gconstpointer other) {
    return ((const Member *)one)->wave - ((const Member *)other)->wave;
}

static void list_members(Flow *flow, int first, int end) {
    const Components *components = flow->components;
    int first_place = components->starts[first];
    guint count = (guint)(components->starts[end] - first_place);
    Member *members = memset(g_array_set_size(flow->members, count)->data, 0, count * sizeof *members);
    for (int nth = first; nth < end; nth++)
        for (int place = components->starts[nth]; place < components->starts[nth + 1]; place++) {
            Member *member = &members[place - first_place];
            *member = (Member){place, nth, member->wave};
            FOR_EDGES (edge, flow->chain, components->states[place]) {
                int to = edge->to == CHAIN_END ? place : components->places[edge->to];
                if (to > place && to < components->starts[nth + 1])
                    members[to - first_place].wave = MAX(members[to - first_place].wave, member->wave + 1);
            }
        }
    g_array_sort(flow->members, compare_waves);
}

// `left` is by the level's loops, from `first` on.
static void drop_drained_loops(Flow *flow, int first, double *left) {
    Member *members = &g_array_index(flow->members, Member, 0), *end = members + flow->members->len, *kept = members;
    for (const Member *member = members; member < end; member++) left[member->component - first] = 0;
    for (const Member *member = members; member < end; member++)
        left[member->component - first] += scatter_of(flow, flow->components->states[member->place])->sum;
    for (const Member *member = members; member < end; member++)
        if (left[member->component - first] > LEFT_OVER / flow->loops) *kept++ = *member;
    flow->members->len = (guint)(kept - members);
}

static void drain_loops(Flow *flow, int first, int end) {
    g_autofree double *left = g_new0(double, end - first);
    for (list_members(flow, first, end); flow->members->len && is_affordable(flow);
         drop_drained_loops(flow, first, left)) {
        const Member *members = &g_array_index(flow->members, Member, 0);
        for (guint at = 0; at < flow->members->len; at++) {
            take(flow, members[at].place);
            if (at + 1 < flow->members->len && members[at + 1].wave == members[at].wave) continue;
            pass_on(flow);
            if (!is_affordable(flow)) return;
        }
    }
    for (int nth = first; nth < end; nth++) flow->lost += left[nth - first];
}

static void follow_level(Flow *flow, const int *firsts) {
    const int *starts = flow->components->starts;
    monitor_set_share(flow->arithmetic->monitor, starts[firsts[KIND_LONE]], chain_states(flow->chain));
    for (int place = starts[firsts[KIND_LONE]]; place < starts[firsts[KIND_LOOP]] && is_affordable(flow); place++)
        take(flow, place);
    pass_on(flow);
    if (firsts[KIND_LOOP] < firsts[KINDS] && is_affordable(flow)) drain_loops(flow, firsts[KIND_LOOP], firsts[KINDS]);
}

bool chain_scatter(const Chain *chain, const Components *components, const int64_t *amounts, Arithmetic *arithmetic,
                   Scatter *at_end, double *lost) {
    g_autofree Scatter *scatters = g_new0(Scatter, chain_states(chain) + 1);
    g_autoptr(GArray) members = array_of(sizeof(Member)), sources = array_of(sizeof(Source));
    Flow flow = {chain,
                 components,
                 amounts,
                 arithmetic,
                 chain_numbers(chain, arithmetic),
                 scatters,
                 components_count_loops(components),
                 .members = members,
                 sources};
    Cell certain = {0, number_of_ratio(arithmetic, (Ratio){1, 1})};
    *scatter_of(&flow, 0) = (Scatter){g_memdup2(&certain, sizeof certain), 1, 1};
    for (int level = 0; level < components->level_count && is_affordable(&flow); level++)
        follow_level(&flow, components_level(components, level));
    *at_end = *scatter_of(&flow, CHAIN_END);
    *lost = flow.lost;
    for (int at = 0; at < at_end->count; at++) number_reduce(arithmetic, at_end->cells[at].chance);
    bool is_solved = arithmetic_catch_up(arithmetic) && is_affordable(&flow);
    for (int state = 0; state < chain_states(chain); state++) scatter_clear(scatter_of(&flow, state), arithmetic);
    chain_numbers_free(chain, arithmetic, flow.chances);
    return is_solved;
}
