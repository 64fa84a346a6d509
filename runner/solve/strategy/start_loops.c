// Policy iteration over the starts of a loop. Each round takes the best edges by the values so far, and solves the
// equations that they make. It ends once no value would move, which is the proof: no side can do better anywhere.
//
// That proof needs play to leave the loop whichever of their equally good actions the seats take. A seat that could
// idle for ever would have such actions, so this is checked last. Any loop that fails is left to best_play.c.
#include "runner/solve/strategy/start_values.h"

#include "runner/solve/chain/jobs.h"
#include "runner/solve/chain/relaxation.h"

enum { MOST_ROUNDS = 60, MOST_RESCUES = 4, RESCUING_SWEEPS = 25, GRAIN = 2048 };

enum { TANGLED_LOOP = 200 }; // from this many starts on, sweeps are tried before elimination

static const double SETTLED = 1e-13; // of a value: the most that it may still move

// Actions that are this near count as equal here, and a chance this small is no way out.
static const double NEARLY_EQUAL = 1e-9, NEGLIGIBLE = 1e-6;

// A start of the loop.
typedef struct {
    const Tape *tape;
    guint first_leaf, first_term, term_count;
    bool is_settled;
    atomic_bool can_leave;
} Row;

// The loop is copied out in its order, so that going through it again and again seldom misses the processor's cache.
struct LoopRoom {
    Loop loop;
    GArray *rows;
    GArray *leaves; // they lead to members, or from the loop's size on to copies of what lies beyond
    GArray *values; // of double, by those and column
    GArray *gained; // of double, by member and column
    GArray *trial;  // likewise
};

typedef struct {
    const Valuation *valuation;
    LoopRoom *room;
    int *starts;
    int first, size, columns; // the first is its place among the components' states
    int worker;               // that solves it, or ALL_WORKERS
    double noise;             // how far the values may be off beyond rounding
    bool relaxes;
} Solver;

void loop_room_free(LoopRoom *room) {
    loop_clear(&room->loop);
    GArray *arrays[] = {room->rows, room->leaves, room->values, room->gained, room->trial};
    for (size_t at = 0; at < G_N_ELEMENTS(arrays); at++) g_array_unref(arrays[at]);
    g_free(room);
}

static GArray *array_of(size_t size) { return g_array_sized_new(false, false, (guint)size, 1); }

static LoopRoom *room_of(const Valuation *valuation, int worker) {
    if (valuation->rooms[worker]) return valuation->rooms[worker];
    LoopRoom *room = valuation->rooms[worker] = g_new(LoopRoom, 1);
    *room = (LoopRoom){.rows = array_of(sizeof(Row)),
                       array_of(sizeof(Leaf)),
                       array_of(sizeof(double)),
                       array_of(sizeof(double)),
                       array_of(sizeof(double))};
    return room;
}

static Row *row_of(const Solver *solver, int member) { return &g_array_index(solver->room->rows, Row, member); }

static const Leaf *leaves_of(const Solver *solver, int member) {
    return &g_array_index(solver->room->leaves, Leaf, row_of(solver, member)->first_leaf);
}

static double *value_of(const Solver *solver, int member) {
    return &g_array_index(solver->room->values, double, (size_t)member * solver->columns);
}

// Of a leaf of the copy. The loop's size for one that leaves it.
static int member_of(const Solver *solver, const Leaf *leaf) {
    return leaf->to == CHAIN_END ? solver->size : MIN(leaf->to, solver->size);
}

static void for_members(Solver *solver, WorkerSpan *span) {
    if (solver->worker == ALL_WORKERS)
        jobs_share(solver->valuation->monitor, 0, solver->size, GRAIN, span, solver);
    else
        span(solver, solver->worker, 0, solver->size);
}

static Appraiser *appraise_member(const Solver *solver, int worker, int member) {
    Appraiser *appraiser = solver->valuation->appraisers[worker];
    appraise(appraiser, row_of(solver, member)->tape, leaves_of(solver, member), value_of(solver, 0));
    return appraiser;
}

// Plain value iteration.
static void sweep(const Solver *solver) {
    for (int member = 0; member < solver->size; member++)
        memcpy(value_of(solver, member), appraise_member(solver, MAX(solver->worker, 0), member)->slots,
               solver->columns * sizeof(double));
}

// --- A round

static void write_row(const Solver *solver, Appraiser *appraiser, int member) {
    const Leaf *leaves = leaves_of(solver, member);
    double *gained = &g_array_index(solver->room->gained, double, (size_t)member * solver->columns);
    Row *row = row_of(solver, member);
    Term *first = solver->room->loop.terms + row->first_term, *term = first;
    for (int column = 0; column < solver->columns; column++) gained[column] = 0;
    appraiser_follow_best(appraiser, gained);
    double leaving = appraiser->flows[CHAIN_END];
    for (int at = 0; at < appraiser->tape->leaf_count; at++) {
        double flow = appraiser->flows[leaf_slot(at)];
        if (flow == 0) continue;
        int to = member_of(solver, &leaves[at]);
        const double *amounts = gains_of(appraiser->gains, &(Edge){.rewards = leaves[at].rewards});
        for (int column = 0; column < solver->columns; column++)
            gained[column] +=
                flow * (to < solver->size ? amounts[column] : appraised_slot(appraiser, leaf_slot(at), column));
        if (to < solver->size) *term++ = (Term){to, {flow}};
        if (to == solver->size) leaving += flow;
    }
    if (leaving > 0) *term++ = (Term){solver->size, {leaving}};
    row->term_count = (guint)(term - first);
}

static void examine(void *context, int worker, int first, int end) {
    const Solver *solver = context;
    for (int member = first; member < end; member++) {
        Appraiser *appraiser = appraise_member(solver, worker, member);
        const double *values = value_of(solver, member);
        Row *row = row_of(solver, member);
        row->is_settled = true;
        for (int column = 0; column < solver->columns; column++)
            row->is_settled &= fabs(appraiser->slots[column] - values[column]) <=
                               SETTLED * (fabs(values[column]) + appraiser->gains->cancelling[column]) + solver->noise;
        write_row(solver, appraiser, member);
    }
}

// Each row has had room for all its terms. This closes the gaps, and gives whether every member is settled.
static bool gather_rows(const Solver *solver) {
    Loop *loop = &solver->room->loop;
    bool is_settled = true;
    for (int member = 0; member < solver->size; member++) {
        const Row *row = row_of(solver, member);
        for (guint at = 0; at < row->term_count; at++)
            loop->terms[loop->starts[member] + at] = loop->terms[row->first_term + at];
        loop->starts[member + 1] = loop->starts[member] + row->term_count;
        is_settled &= row->is_settled;
    }
    return is_settled;
}

static bool rows_can_be_left(const Solver *solver) {
    const Loop *loop = &solver->room->loop;
    for (int member = 0; member < solver->size; member++) atomic_init(&row_of(solver, member)->can_leave, false);
    for (int left = solver->size, before = 0; left != before;) {
        before = left;
        for (int member = 0; member < solver->size; member++) {
            Row *row = row_of(solver, member);
            for (guint at = loop->starts[member]; !row->can_leave && at < loop->starts[member + 1]; at++) {
                if (loop->terms[at].member < solver->size && !row_of(solver, loop->terms[at].member)->can_leave)
                    continue;
                atomic_init(&row->can_leave, true);
                left--;
            }
        }
        if (left == 0) return true;
    }
    return false;
}

static void take_values(Solver *solver, const double *values, bool is_noisy) {
    double largest = 0;
    for (size_t at = 0; at < solver->room->gained->len; at++) {
        value_of(solver, 0)[at] = values[at];
        largest = MAX(largest, fabs(values[at]));
    }
    solver->noise = is_noisy ? SETTLED / 10 * largest : 0;
}

// False if play cannot leave by the rows, or they are too hard.
static bool solve_rows(Solver *solver) {
    double *values = &g_array_index(solver->room->gained, double, 0);
    LoopBudget budget = loop_budget_new(solver->valuation->monitor);
    if (!rows_can_be_left(solver) || !loop_values(&solver->room->loop, &budget, values, solver->columns)) return false;
    take_values(solver, values, !budget.all_quick);
    return true;
}

// While its edges may yet change, a large loop is only brought nearer to its values.
static Relaxed relax_rows(Solver *solver) {
    LoopRoom *room = solver->room;
    room->trial->len = 0;
    double *values = &g_array_index(g_array_append_vals(room->trial, room->values->data, room->gained->len), double, 0);
    Relaxed relaxed = loop_relax(&room->loop, &g_array_index(room->gained, double, 0), values, solver->columns);
    if (relaxed != RELAXED_TOO_SLOW) take_values(solver, values, true);
    return relaxed;
}

static bool iterate_policies(Solver *solver) {
    bool is_solved = false;
    for (int round = 0, rescues = 0; round < MOST_ROUNDS && monitor_going(solver->valuation->monitor); round++) {
        for_members(solver, examine);
        if (gather_rows(solver) && is_solved) return true;
        Relaxed relaxed = solver->relaxes ? relax_rows(solver) : RELAXED_TOO_SLOW;
        is_solved = relaxed == RELAXED_FULLY;
        if (relaxed != RELAXED_TOO_SLOW) continue;
        is_solved = solve_rows(solver);
        solver->relaxes &= !is_solved;
        if (!is_solved && ++rescues > MOST_RESCUES) break;
        for (int sweeps = 0; !is_solved && sweeps < RESCUING_SWEEPS; sweeps++) sweep(solver);
    }
    return false;
}

// --- Leaving

// Whether the seat may take the edge. The member is appraised once that is first asked, which in most it never is.
static bool is_nearly_best(const Solver *solver, int worker, int member, int place, const Edge *edge,
                           bool *is_appraised) {
    const Appraiser *appraiser =
        *is_appraised ? solver->valuation->appraisers[worker] : appraise_member(solver, worker, member);
    *is_appraised = true;
    int column = gains_column_of(appraiser->gains, appraiser->tape->nodes[place]->seat);
    double best = appraised_slot(appraiser, place, column);
    return !(fabs(appraised_edge(appraiser, edge, column) - best) >
             NEARLY_EQUAL * (fabs(best) + appraiser->gains->cancelling[column]) + solver->noise);
}

// The appraiser's flows are used for whether each slot is sure to have a way out.
static bool member_can_leave(const Solver *solver, int worker, int member) {
    Appraiser *appraiser = solver->valuation->appraisers[worker];
    const Tape *tape = row_of(solver, member)->tape;
    const Leaf *leaves = leaves_of(solver, member);
    const double *chances = chain_reals(tapes_chain(appraiser->tapes));
    appraiser_turn_to(appraiser, tape, solver->columns);
    double *is_way_out = appraiser->flows;
    is_way_out[CHAIN_END] = true;
    for (int at = 0; at < tape->leaf_count; at++) {
        int to = member_of(solver, &leaves[at]);
        is_way_out[leaf_slot(at)] = to == solver->size || row_of(solver, to)->can_leave;
    }
    bool is_appraised = false;
    for (int place = tape->size - 1; place >= 0; place--) {
        const TapeNode *node = tape->nodes[place];
        const Edge *edge = node->edges, *end = edge + node->count;
        if (node->seat)
            while (edge < end &&
                   (is_way_out[edge->to] != 0 || !is_nearly_best(solver, worker, member, place, edge, &is_appraised)))
                edge++;
        else
            while (edge < end && !(is_way_out[edge->to] != 0 && chances[edge->chance] > NEGLIGIBLE)) edge++;
        is_way_out[place] = node->seat ? edge == end : edge < end;
    }
    return is_way_out[0] != 0;
}

// The order in which the workers mark them does not matter in the end.
static void mark_leaving(void *context, int worker, int first, int end) {
    const Solver *solver = context;
    for (int member = first; member < end; member++)
        if (!row_of(solver, member)->can_leave && member_can_leave(solver, worker, member))
            atomic_store_explicit(&row_of(solver, member)->can_leave, true, memory_order_relaxed);
}

static bool is_sure_to_be_left(Solver *solver) {
    for (int member = 0; member < solver->size; member++) atomic_init(&row_of(solver, member)->can_leave, false);
    for (int marked = 0, before = -1; marked > before && monitor_going(solver->valuation->monitor);) {
        for_members(solver, mark_leaving);
        before = marked;
        marked = 0;
        for (int member = 0; member < solver->size; member++) marked += row_of(solver, member)->can_leave;
        if (marked == solver->size) return true;
    }
    return false;
}

// --- The copy

// Of a leaf of the steps, as member_of.
static int place_of(const Solver *solver, const Leaf *leaf) {
    return leaf->to == CHAIN_END ? solver->size
                                 : MIN(solver->valuation->components.places[leaf->to] - solver->first, solver->size);
}

static guint count_leaves(const Solver *solver, int member) {
    const Steps *steps = solver->valuation->steps;
    return (guint)(steps_leaves(steps, solver->starts[member] + 1) - steps_leaves(steps, solver->starts[member]));
}

// As if each of a start's leaves were as likely as any other.
static void guess_terms(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Solver *solver = context;
    const Loop *loop = &solver->room->loop;
    for (int member = first; member < end; member++) {
        const Leaf *leaves = steps_leaves(solver->valuation->steps, solver->starts[member]);
        for (guint at = 0, count = count_leaves(solver, member); at < count; at++)
            loop->terms[loop->starts[member] + at] = (Term){place_of(solver, &leaves[at]), {1.0 / count}};
    }
}

static int *find_order(Solver *solver) {
    Loop *loop = &solver->room->loop;
    size_t leaves = 0;
    for (int member = 0; member < solver->size; member++) leaves += count_leaves(solver, member);
    loop_begin(loop, solver->size, leaves);
    for (int member = 0; member < solver->size; member++)
        loop->starts[member + 1] = loop->starts[member] + count_leaves(solver, member);
    for_members(solver, guess_terms);
    return loop_order(loop);
}

// Those that lie nearer to the end come first. In a small loop, those that were found later will do.
static void order_members(Solver *solver) {
    g_autofree int *order = solver->relaxes ? find_order(solver) : NULL,
                   *starts = g_memdup2(solver->starts, solver->size * sizeof *starts);
    for (int member = 0; member < solver->size; member++) {
        solver->starts[member] = starts[order ? order[member] : solver->size - 1 - member];
        solver->valuation->components.places[solver->starts[member]] = solver->first + member;
    }
}

// The copy of what lies beyond a leaf has that leaf's place among the values after the members'.
static void copy_leaves(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Solver *solver = context;
    const Steps *steps = solver->valuation->steps;
    for (int member = first; member < end; member++) {
        steps_look_ahead(steps, solver->starts + member, end - member);
        Row *row = row_of(solver, member);
        row->tape = steps_tape(steps, solver->starts[member]);
        const Leaf *own = steps_leaves(steps, solver->starts[member]);
        Leaf *leaves = &g_array_index(solver->room->leaves, Leaf, row->first_leaf);
        for (int at = 0; at < row->tape->leaf_count; at++) {
            leaves[at] = (Leaf){own[at].to == CHAIN_END ? CHAIN_END : place_of(solver, &own[at]), own[at].rewards};
            if (leaves[at].to != solver->size) continue;
            leaves[at].to += (int)row->first_leaf + at;
            for (int column = 0; column < solver->columns; column++)
                value_of(solver, leaves[at].to)[column] =
                    solver->valuation->values[(size_t)own[at].to * solver->columns + column];
        }
    }
}

// A row has room for a term for each leaf, and one for the end of the game.
static void copy_in(Solver *solver) {
    LoopRoom *room = solver->room;
    guint leaves = 0;
    g_array_set_size(room->rows, (guint)solver->size);
    for (int member = 0; member < solver->size; leaves += count_leaves(solver, member++)) {
        row_of(solver, member)->first_leaf = leaves;
        row_of(solver, member)->first_term = leaves + (guint)member;
    }
    g_array_set_size(room->leaves, leaves);
    g_array_set_size(room->gained, (guint)(solver->size * solver->columns));
    g_array_set_size(room->values, room->gained->len + leaves * (guint)solver->columns);
    memset(room->values->data, 0, room->gained->len * sizeof(double));
    loop_begin(&room->loop, solver->size, leaves + (size_t)solver->size);
    for_members(solver, copy_leaves);
}

// A start is mostly worth about as much as those that it leads to, so this saves a round.
static void guess_values(const Solver *solver) {
    for (int member = 0; member < solver->size; member++) {
        const Leaf *leaves = leaves_of(solver, member);
        double *value = value_of(solver, member);
        for (int at = 0; at < row_of(solver, member)->tape->leaf_count; at++) {
            if (leaves[at].to < solver->size) continue;
            memcpy(value, value_of(solver, leaves[at].to), solver->columns * sizeof *value);
            break;
        }
    }
    sweep(solver);
}

bool start_loop_solve(const Valuation *valuation, int worker, int component) {
    const Components *components = &valuation->components;
    int first = components->starts[component], size = components->starts[component + 1] - first;
    Solver solver = {valuation,
                     room_of(valuation, MAX(worker, 0)),
                     components->states + first,
                     first,
                     size,
                     gains_columns(valuation->gains),
                     worker,
                     .relaxes = size >= TANGLED_LOOP};
    order_members(&solver);
    copy_in(&solver);
    if (!solver.relaxes) guess_values(&solver);
    if (!iterate_policies(&solver) || !is_sure_to_be_left(&solver)) return false;
    for (int member = 0; member < size; member++)
        memcpy(valuation->values + (size_t)solver.starts[member] * solver.columns, value_of(&solver, member),
               solver.columns * sizeof(double));
    return true;
}
