#include "runner/exact/paths.h"

void paths_clear(Paths *paths) { g_free(paths->forks); }

static int possible_from(int index, int count, const uint64_t *weights) {
    while (weights && index < count && weights[index] == 0) index++;
    return index;
}

int paths_pick(Paths *paths, int count, const uint64_t *weights) {
    if (paths->depth == paths->capacity) {
        paths->capacity = 2 * paths->capacity + 16;
        paths->forks = g_renew(Fork, paths->forks, paths->capacity);
    }
    Fork *fork = &paths->forks[paths->depth++];
    if (paths->depth > paths->length) {
        paths->length = paths->depth;
        *fork =
            (Fork){.picked = possible_from(0, count, weights), .count = count, .total = weights ? 0 : (uint64_t)count};
        for (int index = 0; weights && index < count; index++) fork->total += weights[index];
    }
    if (fork->weight == 0) {
        fork->weight = weights ? weights[fork->picked] : 1;
        fork->next = possible_from(fork->picked + 1, count, weights);
    }
    return fork->picked;
}

bool paths_advance(Paths *paths) {
    paths->depth = 0;
    while (paths->length && paths->forks[paths->length - 1].next == paths->forks[paths->length - 1].count)
        paths->length--;
    if (paths->length == 0) return false;
    Fork *fork = &paths->forks[paths->length - 1];
    fork->picked = fork->next;
    fork->weight = 0;
    return true;
}

bool paths_quick_chance(const Paths *paths, Ratio *chance) {
    *chance = (Ratio){1, 1};
    for (int at = 0; at < paths->length; at++) {
        if (__builtin_mul_overflow(chance->den, paths->forks[at].total, &chance->den)) return false;
        chance->num *= (int64_t)paths->forks[at].weight;
    }
    return true;
}

void paths_chance(const Paths *paths, mpq_ptr chance) {
    mpq_set_ui(chance, 1, 1);
    for (int at = 0; at < paths->length; at++) {
        mpz_mul_ui(mpq_numref(chance), mpq_numref(chance), paths->forks[at].weight);
        mpz_mul_ui(mpq_denref(chance), mpq_denref(chance), paths->forks[at].total);
    }
    mpq_canonicalize(chance);
}
