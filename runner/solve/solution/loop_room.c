#include "runner/solve/solution/loop_room.h"

#include "runner/base/array.h"
#include "runner/solve/equations/relaxation.h"

void loop_room_free(LoopRoom *room) {
    loop_clear(&room->loop);
    GArray *arrays[] = {room->rows, room->leaves, room->values, room->gained, room->trial};
    for (size_t at = 0; at < G_N_ELEMENTS(arrays); at++) g_array_unref(arrays[at]);
    g_free(room);
}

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

void loop_room_fill(Solver *solver) {
    solver->room = room_of(solver->valuation, MAX(solver->worker, 0));
    order_members(solver);
    copy_in(solver);
}
