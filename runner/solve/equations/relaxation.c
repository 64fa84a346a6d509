#include "runner/solve/equations/relaxation.h"

#include <math.h>

// --- The order
//
// The next member is always one with the least chance of going to those that are not placed yet. A piece that is sent
// back is rare beside one that moves on, so this finds the game's own measure of progress.

enum { BUCKETS = 64, NONE = -1 };

typedef struct {
    int member;
    float weight;
} Inlet;

typedef struct {
    float open; // the chance of going to members that are not placed
    int bucket; // in which it waits; NONE once it is placed
} Standing;

typedef struct {
    Standing *standings;
    GArray *buckets[BUCKETS]; // of members, some of which have moved to a lower one since
    guint taken[BUCKETS];
    int lowest;
} Waiting;

static void put_in_bucket(Waiting *waiting, int member) {
    Standing *standing = &waiting->standings[member];
    int bucket = CLAMP((int)(standing->open * BUCKETS), 0, BUCKETS - 1);
    if (bucket >= standing->bucket) return;
    standing->bucket = bucket;
    g_array_append_val(waiting->buckets[bucket], member);
    waiting->lowest = MIN(waiting->lowest, bucket);
}

static int take_lowest(Waiting *waiting) {
    for (;;) {
        while (waiting->taken[waiting->lowest] == waiting->buckets[waiting->lowest]->len) waiting->lowest++;
        int member = g_array_index(waiting->buckets[waiting->lowest], int, waiting->taken[waiting->lowest]++);
        if (waiting->standings[member].bucket == NONE) continue;
        waiting->standings[member].bucket = NONE;
        return member;
    }
}

static bool leads_to_other(const Loop *loop, int member, guint term) {
    return loop->terms[term].member != member && loop->terms[term].member != loop->size;
}

// `firsts` gets, by member and one more, its first inlet.
static Inlet *find_inlets(const Loop *loop, guint *firsts, Standing *standings) {
    for (int member = 0; member < loop->size; member++)
        for (guint at = loop->starts[member]; at < loop->starts[member + 1]; at++)
            firsts[loop->terms[at].member] += leads_to_other(loop, member, at);
    for (int member = 0; member < loop->size; member++) firsts[member + 1] += firsts[member];
    Inlet *inlets = g_new0(Inlet, firsts[loop->size] + 1);
    for (int member = 0; member < loop->size; member++) {
        standings[member] = (Standing){0, BUCKETS};
        for (guint at = loop->starts[member]; at < loop->starts[member + 1]; at++) {
            if (!leads_to_other(loop, member, at)) continue;
            inlets[--firsts[loop->terms[at].member]] = (Inlet){member, (float)loop->terms[at].weight.real};
            standings[member].open += (float)loop->terms[at].weight.real;
        }
    }
    return inlets;
}

int *loop_order(const Loop *loop) {
    g_autofree guint *firsts = g_new0(guint, loop->size + 1);
    g_autofree Standing *standings = g_new0(Standing, loop->size);
    g_autofree Inlet *inlets = find_inlets(loop, firsts, standings);
    Waiting waiting = {standings};
    for (int bucket = 0; bucket < BUCKETS; bucket++) waiting.buckets[bucket] = g_array_new(false, false, sizeof(int));
    for (int member = 0; member < loop->size; member++) put_in_bucket(&waiting, member);
    int *order = g_new(int, loop->size);
    for (int placed = 0; placed < loop->size; placed++) {
        int member = order[placed] = take_lowest(&waiting);
        for (const Inlet *inlet = inlets + firsts[member]; inlet < inlets + firsts[member + 1]; inlet++) {
            standings[inlet->member].open -= inlet->weight;
            put_in_bucket(&waiting, inlet->member);
        }
    }
    for (int bucket = 0; bucket < BUCKETS; bucket++) g_array_unref(waiting.buckets[bucket]);
    return order;
}

// --- The sweeps
//
// They are Gauss and Seidel's. The proof: if K sweeps halve any error, and the last one moved no value by more than D,
// then no value is off by more than 2 K D.

enum { MOST_SWEEPS = 150 };
static const double NEARER = 3e-4, NEARLY_THERE = 1e-9, THERE = 3e-15; // the last two are shares of the largest value

typedef struct {
    double move, size; // the largest
} Sweep;

// The values have one more, which is 0, for leaving. `gained` may be NULL.
static Sweep sweep(const Loop *loop, const double *gained, size_t stride, double *values) {
    Sweep largest = {0, 0};
    const Term *term = loop->terms;
    for (int member = 0; member < loop->size; member++) {
        double value = gained ? gained[member * stride] : 0;
        for (const Term *end = loop->terms + loop->starts[member + 1]; term < end; term++)
            value += term->weight.real * values[term->member];
        largest.move = MAX(largest.move, fabs(value - values[member]));
        largest.size = MAX(largest.size, fabs(value));
        values[member] = value;
    }
    return largest;
}

static bool halves_errors(const Loop *loop, double *scratch) {
    for (int member = 0; member < loop->size; member++) scratch[member] = 1;
    for (int sweeps = 0; sweeps < MOST_SWEEPS; sweeps++)
        if (sweep(loop, NULL, 0, scratch).size <= 0.5) return true;
    return false;
}

static Relaxed relax_column(const Loop *loop, const double *gained, size_t stride, double *values) {
    Sweep first = sweep(loop, gained, stride, values), last = first;
    for (int sweeps = 1; last.move > THERE * last.size; sweeps++) {
        if (last.move <= NEARER * first.move && last.move > NEARLY_THERE * last.size) return RELAXED_NEARER;
        if (sweeps == MOST_SWEEPS) return RELAXED_TOO_SLOW;
        last = sweep(loop, gained, stride, values);
    }
    return RELAXED_FULLY;
}

Relaxed loop_relax(const Loop *loop, const double *gained, double *values, int columns) {
    g_autofree double *own = g_new0(double, loop->size + 1);
    Relaxed result = RELAXED_FULLY;
    for (size_t column = 0, stride = (size_t)columns; column < stride; column++) {
        for (int member = 0; member < loop->size; member++) own[member] = values[member * stride + column];
        Relaxed relaxed = relax_column(loop, gained + column, stride, own);
        if (relaxed == RELAXED_TOO_SLOW) return relaxed;
        if (relaxed == RELAXED_NEARER) result = relaxed;
        for (int member = 0; member < loop->size; member++) values[member * stride + column] = own[member];
    }
    return result == RELAXED_NEARER || halves_errors(loop, own) ? result : RELAXED_TOO_SLOW;
}
