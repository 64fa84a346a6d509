#include "runner/solve/outcomes/paths.h"

#include <float.h>
#include <string.h>

void paths_clear(Paths *paths) {
    for (int at = 0; at < paths->capacity; at++) {
        Fork *fork = &paths->forks[at];
        if (fork->ways) mpz_clears(fork->ways, fork->ways + 1, NULL);
        g_free(fork->ways);
        g_free(fork->faces);
        hands_clear(&fork->hands);
    }
    g_free(paths->forks);
}

// The next fork of the path. A new one is all zeros.
static Fork *next_fork(Paths *paths) {
    if (paths->depth == paths->capacity) {
        paths->capacity = 2 * paths->capacity + 16;
        paths->forks = g_renew(Fork, paths->forks, paths->capacity);
        memset(paths->forks + paths->depth, 0, (paths->capacity - paths->depth) * sizeof(Fork));
    }
    Fork *fork = &paths->forks[paths->depth++];
    if (paths->depth > paths->length) {
        paths->length = paths->depth;
        *fork = (Fork){.faces = fork->faces, .hands = fork->hands, .ways = fork->ways};
    }
    return fork;
}

static int possible_from(int index, int count, const uint64_t *weights) {
    while (weights && index < count && weights[index] == 0) index++;
    return index;
}

int paths_pick(Paths *paths, int count, const uint64_t *weights) {
    Fork *fork = next_fork(paths);
    if (fork->count == 0) {
        fork->count = count;
        fork->picked = possible_from(0, count, weights);
        fork->total = weights ? 0 : (uint64_t)count;
        for (int index = 0; weights && index < count; index++) fork->total += weights[index];
    }
    if (fork->weight == 0) {
        fork->weight = weights ? weights[fork->picked] : 1;
        fork->next = possible_from(fork->picked + 1, count, weights);
    }
    return fork->picked;
}

int paths_pick_inexact(Paths *paths, int count, const uint64_t *rounded, const double *weights) {
    int picked = paths_pick(paths, count, rounded);
    double largest = 0, total = 0; // the total is in units of the largest, so that it cannot overflow
    for (int index = 0; index < count; index++) largest = MAX(largest, weights[index]);
    for (int index = 0; index < count; index++) total += rounded[index] ? weights[index] / largest : 0;
    paths->forks[paths->depth - 1].inexact_chance = MAX(weights[picked] / largest / total, DBL_TRUE_MIN);
    return picked;
}

int paths_pick_large(Paths *paths, int count, mpz_srcptr weights, mpz_srcptr total) {
    Fork *fork = next_fork(paths);
    bool is_small = mpz_fits_slong_p(total);
    fork->count = count;
    while (mpz_sgn(&weights[fork->picked]) == 0) fork->picked++;
    fork->next = fork->picked + 1;
    while (fork->next < count && mpz_sgn(&weights[fork->next]) == 0) fork->next++;
    fork->weight = is_small ? mpz_get_ui(&weights[fork->picked]) : 1;
    fork->total = is_small ? mpz_get_ui(total) : 0;
    fork->large_weight = is_small ? NULL : &weights[fork->picked];
    fork->large_total = total;
    return fork->picked;
}

// How many dice up to this one show its face. The orders of a throw are the product of each die's place over this.
static int run_length(const Fork *fork, int die, int run) {
    return die && fork->faces[die] == fork->faces[die - 1] ? run + 1 : 1;
}

void paths_dice(Paths *paths, int count, int sides, int *faces) {
    if (count == 0) return;
    Fork *fork = next_fork(paths);
    if (fork->count == 0) {
        *fork = (Fork){.count = 1,
                       .total = 1,
                       .dice = count,
                       .sides = sides,
                       .faces = g_renew(int, fork->faces, count),
                       .hands = fork->hands,
                       .ways = fork->ways};
        for (int die = 0; die < count; die++) {
            fork->faces[die] = 1;
            fork->total = fork->total > (uint64_t)(INT64_MAX / count / sides) ? 0 : fork->total * sides;
        }
    }
    if (fork->weight == 0) {
        uint64_t orders = 1;
        for (int die = 1, run = 1; fork->total && die < count; die++) {
            orders *= (uint64_t)die + 1;
            if ((run = run_length(fork, die, run)) > 1) orders /= (uint64_t)run;
        }
        fork->weight = orders;
        fork->next = fork->faces[count - 1] == sides;
    }
    // One by one, since a wider read would have to wait for the face that was just written.
    for (int die = 0; die < count; die++) faces[die] = fork->faces[die];
}

// Raises the last die that can be raised without passing the one before it, and sets those after it back to 1.
static void next_throw(Fork *fork) {
    int die = fork->dice - 1;
    for (; die > 0 && fork->faces[die] == fork->faces[die - 1]; die--) fork->faces[die] = 1;
    fork->faces[die]++;
}

static void begin_hands(Fork *fork, const uint64_t *runs, int size, int count) {
    if (!fork->ways) {
        fork->ways = g_malloc(2 * sizeof(mpz_t));
        mpz_inits(fork->ways, fork->ways + 1, NULL);
    }
    fork->count = 1;
    fork->is_deal = true;
    hands_begin(&fork->hands, runs, size, count);
    mpz_bin_uiui(fork->ways + 1, (unsigned long)size, (unsigned long)count);
    fork->large_total = fork->ways + 1;
    fork->total = mpz_fits_slong_p(fork->large_total) ? mpz_get_ui(fork->large_total) : 0;
    fork->large_weight = fork->total ? NULL : fork->ways;
}

void paths_hand(Paths *paths, const uint64_t *runs, int size, int count, int *places) {
    Fork *fork = next_fork(paths);
    if (fork->count == 0) begin_hands(fork, runs, size, count);
    if (fork->weight == 0) {
        fork->weight = fork->total ? hands_few_ways(&fork->hands) : 0;
        if (!fork->weight) hands_ways(&fork->hands, fork->ways);
        if (!fork->weight) fork->weight = fork->total ? mpz_get_ui(fork->ways) : 1;
        fork->next = hands_is_last(&fork->hands);
    }
    for (int nth = 0; nth < count; nth++) places[nth] = fork->hands.places[nth];
}

bool paths_advance(Paths *paths) {
    paths->depth = 0;
    while (paths->length && paths->forks[paths->length - 1].next == paths->forks[paths->length - 1].count)
        paths->length--;
    if (paths->length == 0) return false;
    Fork *fork = &paths->forks[paths->length - 1];
    if (fork->dice) next_throw(fork);
    if (fork->is_deal) hands_next(&fork->hands);
    fork->picked = fork->next;
    fork->weight = 0;
    return true;
}

bool paths_quick_chance(const Paths *paths, Ratio *chance) {
    *chance = (Ratio){1, 1};
    for (const Fork *fork = paths->forks; paths->length && fork < paths->forks + paths->length; fork++) {
        if (!fork->total || fork->inexact_chance > 0 || __builtin_mul_overflow(chance->den, fork->total, &chance->den))
            return false;
        chance->num *= (int64_t)fork->weight;
    }
    return true;
}

// Leaves the product unreduced.
static void multiply_by_real(mpq_ptr product, double real) {
    g_auto(Fraction) factor = fraction_of((Ratio){0, 1});
    mpq_set_d(factor.q, real);
    mpz_mul(mpq_numref(product), mpq_numref(product), mpq_numref(factor.q));
    mpz_mul(mpq_denref(product), mpq_denref(product), mpq_denref(factor.q));
}

void paths_chance(const Paths *paths, mpq_ptr chance) {
    mpq_set_ui(chance, 1, 1);
    for (int at = 0; at < paths->length; at++) {
        const Fork *fork = &paths->forks[at];
        if (fork->inexact_chance > 0) {
            multiply_by_real(chance, fork->inexact_chance);
            continue;
        }
        if (fork->large_weight) {
            mpz_mul(mpq_numref(chance), mpq_numref(chance), fork->large_weight);
            mpz_mul(mpq_denref(chance), mpq_denref(chance), fork->large_total);
        }
        mpz_mul_ui(mpq_numref(chance), mpq_numref(chance), fork->weight);
        mpz_mul_ui(mpq_denref(chance), mpq_denref(chance), MAX(fork->total, 1));
        for (int die = 0, run = 0; !fork->total && die < fork->dice; die++) {
            mpz_mul_si(mpq_numref(chance), mpq_numref(chance), die + 1);
            mpz_divexact_ui(mpq_numref(chance), mpq_numref(chance), (unsigned long)(run = run_length(fork, die, run)));
            mpz_mul_si(mpq_denref(chance), mpq_denref(chance), fork->sides);
        }
    }
    mpq_canonicalize(chance);
}

bool paths_is_inexact(const Paths *paths) {
    for (int at = 0; at < paths->length; at++)
        if (paths->forks[at].inexact_chance > 0) return true;
    return false;
}
