// A game is begun plainly, on one thread, and most end there. One that goes on is tried with a sharer, and if that
// gains too little, it goes on plainly in batches.
#include "runner/solve/steps/steps.h"

#include "runner/solve/walk/scout.h"

Steps *steps_new(const Walk *walk) {
    Steps *steps = g_new(Steps, 1);
    *steps = (Steps){interner_new(),
                     g_array_new(false, false, sizeof(int)),
                     g_array_set_size(g_array_new(false, true, sizeof(guint)), 1),
                     g_array_sized_new(false, false, sizeof(Leaf), 1),
                     tapes_new(walk->game),
                     walk->game};
    return steps;
}

void steps_free(Steps *steps) {
    g_clear_pointer(&steps->starts, interner_free);
    g_array_unref(steps->tape_of);
    g_array_unref(steps->firsts);
    g_array_unref(steps->leaves);
    tapes_free(steps->tapes);
    g_clear_pointer(&steps->log, decision_log_free);
    g_free(steps);
}

size_t steps_memory(const Steps *steps) {
    return tapes_memory(steps->tapes) + steps->leaves->len * sizeof(Leaf) + steps->firsts->len * 2 * sizeof(int);
}

static gint compare_tapes(gconstpointer a, gconstpointer b, gpointer tape_of) {
    return ((const int *)tape_of)[*(const int *)a] - ((const int *)tape_of)[*(const int *)b];
}

void steps_sort_by_tape(const Steps *steps, int *starts, int count) {
    g_autoptr(GArray) sorted = g_array_append_vals(g_array_new(false, false, sizeof(int)), starts, (guint)count);
    g_array_sort_with_data(sorted, compare_tapes, steps->tape_of->data);
    if (count) memcpy(starts, sorted->data, count * sizeof *starts);
}

// Halts the walk, and gives false, if the steps are more than its limit allows.
static bool admit(const Steps *steps, Walk *walk) {
    return walk_admit(walk, (Holdings){steps->starts, NULL, steps->tapes->builder, .step_bytes = steps_memory(steps),
                                       .step_edges = walk->keeps_every_edge ? steps->edges : 0});
}

bool steps_add(Steps *steps, int tape, Walk *walk) {
    g_array_append_val(steps->tape_of, tape);
    g_array_append_val(steps->firsts, steps->leaves->len);
    steps->edges += (size_t)tape_at(steps->tapes, tape)->edge_count;
    steps->has_loop |= steps->game && tape_at(steps->tapes, tape)->has_loop;
    return admit(steps, walk);
}

void steps_append_leaves(const Drafter *drafter, Interner *starts, GArray *leaves) {
    guint first = leaves->len;
    int count = interner_count(drafter->leaves);
    Leaf *added = &g_array_index(g_array_set_size(leaves, first + (guint)count), Leaf, first);
    for (int at = 0; at < count; at++) {
        Position start = position_at(drafter->leaves, at);
        added[at] = (Leaf){1 + interner_number(starts, start.bytes, start.size), NO_REWARDS};
    }
}

bool steps_add_next(Steps *steps, Drafter *drafter) {
    int tape = drafter_draft(drafter, (Queue){steps->starts, steps_count(steps) - 1});
    if (!walk_going(drafter->walk)) return false;
    steps_append_leaves(drafter, steps->starts, steps->leaves);
    return steps_add(steps, tape, drafter->walk);
}

// A sharer plays the first steps again, so it is not tried while one step is most of the work.
static bool begin_plainly(Steps *steps, Drafter *drafter) {
    enum { LEAST_WORK = 20000, LEAST_WAITING = 16, MANY_STEPS = 16 }; // the work is in transitions
    for (int64_t largest = 0, done = 0; steps_waiting(steps) > 0;) {
        if (!steps_add_next(steps, drafter)) return false;
        int64_t last = drafter->facts.transitions - done;
        bool is_even = (2 * last >= largest && last <= 2 * largest) || done >= MANY_STEPS * largest;
        largest = MAX(largest, last);
        done += last;
        if (is_even && steps_count(steps) > 2 && done >= walk_scale(drafter->walk, LEAST_WORK) &&
            (steps_waiting(steps) >= LEAST_WAITING || walk_is_heavy(drafter->walk)))
            break;
    }
    return true;
}

Steps *steps_explore(Walk *walk, Sharing sharing, bool keeps_starts) {
    g_autoptr(Steps) steps = steps_new(walk);
    g_auto(Drafter) drafter = drafter_new(walk, steps->tapes);
    if (walk->game) drafter.log = steps->log = decision_log_new();
    monitor_set_phase(walk->monitor, PHASE_EXPLORING);
    if (sharing != SHARE_ALWAYS && !begin_plainly(steps, &drafter)) return NULL;
    if (steps_waiting(steps) > 0 && sharing != SHARE_NEVER && walk->stepper->share) {
        Steps *shared = steps_explore_shared(walk, sharing, keeps_starts);
        if (shared || !walk_going(walk)) return shared;
    }
    if (steps_waiting(steps) > 0 && steps_count(steps) > 0)
        walk_scout_work(walk, (double)drafter.facts.transitions / steps_count(steps));
    steps_finish_in_batches(steps, &drafter);
    step_facts_add(&steps->facts, &drafter.facts);
    if (steps->log && !decision_log_is_whole(steps->log)) g_clear_pointer(&steps->log, decision_log_free);
    if (!keeps_starts) g_clear_pointer(&steps->starts, interner_free);
    return walk_going(walk) ? g_steal_pointer(&steps) : NULL;
}
