#include "runner/solve/steps/haul.h"

Haul haul_new(Steps *steps, int worker) {
    Tapes *tapes = worker ? tapes_new(steps->game) : steps->tapes;
    return (Haul){steps,
                  tapes,
                  worker ? adoption_new(steps->tapes, tapes) : NULL,
                  interner_new(),
                  g_array_sized_new(false, false, sizeof(Leaf), 1),
                  g_array_sized_new(false, false, sizeof(int), 1)};
}

void haul_clear(Haul *haul) {
    if (haul->adoption) tapes_free(haul->tapes);
    g_clear_pointer(&haul->adoption, adoption_free);
    interner_free(haul->reached);
    g_array_unref(haul->leaves);
    g_array_unref(haul->numbers);
}

void haul_empty(Haul *haul) {
    interner_empty(haul->reached);
    haul->leaves->len = haul->numbers->len = 0;
}

void haul_look_up(Haul *haul) {
    int first = (int)haul->numbers->len;
    g_array_set_size(haul->numbers, (guint)interner_count(haul->reached));
    interner_find_all(haul->steps->starts, haul->reached, first, &g_array_index(haul->numbers, int, 0));
}

static int number_start(const Haul *haul, int reached) {
    int *number = &g_array_index(haul->numbers, int, reached - 1);
    if (*number >= 0) return 1 + *number;
    Position start = position_at(haul->reached, reached - 1);
    *number = interner_number(haul->steps->starts, start.bytes, start.size);
    return 1 + *number;
}

static bool add_step(const Found *found, Walk *walk) {
    const Haul *haul = found->haul;
    Steps *steps = haul->steps;
    guint first = steps->leaves->len, count = (guint)tape_at(haul->tapes, found->tape)->leaf_count;
    Leaf *leaves = &g_array_index(g_array_set_size(steps->leaves, first + count), Leaf, first);
    const Leaf *own = &g_array_index(haul->leaves, Leaf, found->first_leaf);
    for (guint at = 0; at < count; at++) {
        leaves[at] = (Leaf){own[at].to == CHAIN_END ? CHAIN_END : number_start(haul, own[at].to), own[at].rewards};
        if (own[at].rewards != NO_REWARDS && haul->adoption)
            leaves[at].rewards = adopt_rewards(haul->adoption, own[at].rewards);
    }
    return steps_add(steps, haul->adoption ? adopt_tape(haul->adoption, found->tape) : found->tape, walk);
}

bool haul_add(const Found *found, int count, Walk *walk) {
    for (int at = 0; at < count; at++)
        if (!add_step(&found[at], walk)) return false;
    return true;
}
