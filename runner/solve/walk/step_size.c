#include "runner/solve/walk/step_size.h"

enum { FURTHEST = 200000, MOST_WORK = 30000000, WORK_OF_A_TRANSITION = 100 }; // transitions, and then instructions

static bool may_go_on(const Walk *walk, const StepSize *size) {
    return size->transitions < FURTHEST && size->work + walk_instructions(walk) < MOST_WORK;
}

StepSize measure_step(Walk *walk, Position start, bool whole_step) {
    StepSize size = {.positions = interner_new(), .is_whole = true};
    g_autoptr(Interner) targets = interner_new();
    walk->meters_all = true;
    for (int at = -1; at < interner_count(size.positions) && size.is_whole && walk_going(walk); at++) {
        Position from = at < 0 ? start : position_at(size.positions, at);
        walk_turn_to(walk, &from);
        for (Transition next; size.is_whole && walk_next(walk, &next); size.is_whole = may_go_on(walk, &size)) {
            size.transitions++;
            size.work += WORK_OF_A_TRANSITION + INSTRUCTIONS_FOR_A_BYTE * (double)next.to.size;
            if (!next.ends_game)
                interner_number(next.within_step && whole_step ? size.positions : targets, next.to.bytes, next.to.size);
        }
        size.instructions += walk_instructions(walk);
        size.work += walk_instructions(walk);
    }
    walk->meters_all = false;
    size.targets = interner_count(targets);
    return size;
}

static int compare_steps(const void *one, const void *other) {
    return (int)(((const StepSize *)one)->transitions - ((const StepSize *)other)->transitions);
}

StepSize measure_steps(Walk *walk, const Interner *starts) {
    enum { FEW = 5 };
    StepSize sizes[FEW];
    for (int nth = 0; nth < FEW; nth++)
        sizes[nth] = measure_step(
            walk, position_at(starts, (int)((int64_t)(2 * nth + 1) * interner_count(starts) / (2 * (int64_t)FEW))),
            true);
    qsort(sizes, FEW, sizeof *sizes, compare_steps);
    for (int nth = 0; nth < FEW; nth++)
        if (nth != FEW / 2) step_size_clear(&sizes[nth]);
    return sizes[FEW / 2];
}

double measure_outcomes(Walk *walk, Queue queue) {
    enum { FEW = 8 };
    int64_t waiting = interner_count(queue.positions) - queue.current, total = 0;
    for (int nth = 0; nth < FEW; nth++) {
        Position position = position_at(queue.positions, queue.current + (int)(nth * waiting / FEW));
        Transition transition;
        walk_turn_to(walk, &position);
        if (walk_next(walk, &transition)) total += transition.outcomes;
    }
    return (double)total / FEW;
}
