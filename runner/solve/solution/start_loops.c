// Policy iteration over the starts of a loop. Each round takes the best edges by the values so far, and solves the
// equations that they make. It ends once no value would move, which is the proof: no side can do better anywhere.
//
// That proof needs play to leave the loop whichever of their equally good actions the seats take. A seat that could
// idle for ever would have such actions, so this is checked last. Any loop that fails is left to best_play.c.
#include "runner/solve/equations/relaxation.h"
#include "runner/solve/solution/loop_room.h"

enum { MOST_ROUNDS = 60, MOST_RESCUES = 4, RESCUING_SWEEPS = 25 };

enum { TANGLED_LOOP = 200 }; // from this many starts on, sweeps are tried before elimination

static const double SETTLED = 1e-13; // of a value: the most that it may still move

// Actions that are this near count as equal here, and a chance this small is no way out.
static const double NEARLY_EQUAL = 1e-9, NEGLIGIBLE = 1e-6;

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

// --- The whole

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
    Solver solver = {valuation, .starts = components->states + first, first, size, gains_columns(valuation->gains),
                     worker,    .relaxes = size >= TANGLED_LOOP};
    loop_room_fill(&solver);
    if (!solver.relaxes) guess_values(&solver);
    if (!iterate_policies(&solver) || !is_sure_to_be_left(&solver)) return false;
    for (int member = 0; member < size; member++)
        memcpy(valuation->values + (size_t)solver.starts[member] * solver.columns, value_of(&solver, member),
               solver.columns * sizeof(double));
    return true;
}
