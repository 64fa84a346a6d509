#include "runner/solve/walk/room.h"

#include "runner/base/order.h"
#include "runner/solve/walk/step_size.h"

#include <math.h>

enum { SAMPLE = 16, BYTES_BESIDE_A_POSITION = 16, BYTES_OF_A_LEAF = 8 };

typedef struct {
    int count;
    double loads[LOADS][SAMPLE];
} Sample;

// Spreads the first few of a sample over the whole.
static int place_of(int nth, int count) {
    static const int order[SAMPLE] = {8, 12, 4, 14, 2, 10, 6, 15, 1, 9, 5, 13, 3, 11, 7, 0};
    return (int)((2 * order[nth] + 1) * (int64_t)count / (2 * (int64_t)SAMPLE));
}

// It has at least so many states, and more while the work allows.
static Sample take_sample(Walk *walk, const Interner *states, Unit unit, int least, double work) {
    Sample sample = {0};
    for (; sample.count < SAMPLE && (sample.count < least || work > 0) && walk_going(walk); sample.count++) {
        Position state = position_at(states, place_of(sample.count, interner_count(states)));
        g_auto(StepSize) size = measure_step(walk, state, unit != UNIT_POSITION);
        sample.loads[LOAD_BYTES][sample.count] = (double)state.size + BYTES_BESIDE_A_POSITION;
        sample.loads[LOAD_TARGETS][sample.count] = size.targets;
        sample.loads[LOAD_TRANSITIONS][sample.count] = (double)size.transitions;
        sample.loads[LOAD_INSTRUCTIONS][sample.count] = size.instructions;
        work -= size.work;
    }
    return sample;
}

// Shared steps keep their starts in another form, and may be little work.
static double allowed(const Walk *walk, Unit unit, Load load) {
    if (load == LOAD_TARGETS)
        return unit == UNIT_POSITION || walk->keeps_every_edge
                   ? (double)walk_edges_allowed(walk)
                   : (double)walk_step_bytes_allowed(walk) / BYTES_OF_A_LEAF;
    return unit == UNIT_START         ? INFINITY
           : load == LOAD_BYTES       ? (double)walk_bytes_allowed(walk)
           : load == LOAD_TRANSITIONS ? walk_transitions_allowed(walk)
                                      : walk_instructions_allowed(walk);
}

// What the mean of all is hardly below. The second bound is for values that differ widely.
static double least_mean(double *values, int count, double mean) {
    enum { ERRORS = 3, SHARE_ABOVE_MEDIAN = 5 }; // the second as one in so many
    double squares = 0;
    for (int at = 0; at < count; at++) squares += (values[at] - mean) * (values[at] - mean);
    qsort(values, (size_t)count, sizeof *values, compare_reals);
    return MAX(mean - ERRORS * sqrt(squares / count / MAX(count - 1, 1)), values[count / 2] / SHARE_ABOVE_MEDIAN);
}

static Room find_room(const Walk *walk, Sample *sample, Unit unit, int64_t most, bool is_careful) {
    Room room = {most, unit};
    for (Load load = LOAD_BYTES; load < LOADS && sample->count > 0; load++) {
        double mean = 0;
        for (int at = 0; at < sample->count; at++) mean += sample->loads[load][at] / sample->count;
        double least = is_careful ? least_mean(sample->loads[load], sample->count, mean) : mean;
        if (least * (double)room.most > allowed(walk, unit, load))
            room = (Room){1 + (int64_t)(allowed(walk, unit, load) / least), unit, load, mean};
    }
    return room;
}

Room room_guess(Walk *walk, const Interner *states, Unit unit, int64_t most, double instructions) {
    Sample sample = take_sample(walk, states, unit, 1, instructions);
    return find_room(walk, &sample, unit, most, false);
}

Room room_measure(Walk *walk, const Interner *states, Unit unit, int64_t most) {
    Sample sample = take_sample(walk, states, unit, SAMPLE / 2, 1e8);
    return find_room(walk, &sample, unit, most, true);
}
