#include "runner/solve/walk/step_size.h"

static StepSize measure_step(Walk *walk, Position start) {
    enum { FURTHEST = 200000 }; // transitions
    StepSize size = {.positions = interner_new()};
    for (int at = -1; at < interner_count(size.positions) && size.transitions < FURTHEST && walk_going(walk); at++) {
        Position from = at < 0 ? start : position_at(size.positions, at);
        walk_turn_to(walk, &from);
        for (Transition next; size.transitions < FURTHEST && walk_next(walk, &next); size.transitions++)
            if (!next.ends_game && next.within_step) interner_number(size.positions, next.to.bytes, next.to.size);
    }
    size.is_whole = size.transitions < FURTHEST;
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
            walk, position_at(starts, (int)((int64_t)(2 * nth + 1) * interner_count(starts) / (2 * (int64_t)FEW))));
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
