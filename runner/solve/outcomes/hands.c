#include "runner/solve/outcomes/hands.h"

// There are as many hands as there are sets left over, and more of them the nearer their size is to half. So the
// smaller size is counted, and no figure on the way is above the result.
double hands_count(const uint64_t *runs, int entries, int count, double limit) {
    count = MIN(count, entries - count);
    g_autofree double *hands = g_new0(double, count + 1); // by size, from the runs so far
    hands[0] = 1;
    for (int place = 0; place < entries; place++) {
        int most = (int)runs[place];
        if (most == 0) continue;
        for (int size = 1; size <= count; size++) hands[size] += hands[size - 1];
        for (int size = count; size > most; size--) hands[size] -= hands[size - most - 1];
        for (int size = 0; size <= count; size++)
            if (hands[size] > limit) return hands[size];
    }
    return hands[count];
}

void hands_begin(Hands *hands, const uint64_t *runs, int size, int count) {
    int *room = g_renew(int, hands->places, count + size);
    *hands = (Hands){size, count, room, room + count};
    for (int nth = 0; nth < count; nth++) hands->places[nth] = nth;
    for (int place = 0; place < size; place++)
        hands->ends[place] = runs[place] ? place + (int)runs[place] : hands->ends[place - 1];
}

// The last entry that can move on to the next run, with those after it; or -1.
static int last_movable(const Hands *hands) {
    int nth = hands->count - 1;
    while (nth >= 0 && hands->ends[hands->places[nth]] + hands->count - nth > hands->size) nth--;
    return nth;
}

void hands_next(Hands *hands) {
    int nth = last_movable(hands);
    for (int place = hands->ends[hands->places[nth]]; nth < hands->count;) hands->places[nth++] = place++;
}

bool hands_is_last(const Hands *hands) { return last_movable(hands) < 0; }

// How many entries up to this one are of its run. Each multiplies the ways by what was left of the run, over this.
static int taken_of_run(const Hands *hands, int nth, int before) {
    return nth && hands->ends[hands->places[nth - 1]] > hands->places[nth] ? before + 1 : 1;
}

static unsigned left_of_run(const Hands *hands, int nth) {
    return (unsigned)(hands->ends[hands->places[nth]] - hands->places[nth]);
}

uint64_t hands_few_ways(const Hands *hands) {
    uint64_t ways = 1;
    for (int nth = 0, taken = 0; nth < hands->count; nth++) {
        if (__builtin_mul_overflow(ways, left_of_run(hands, nth), &ways)) return 0;
        if ((taken = taken_of_run(hands, nth, taken)) > 1) ways /= (uint64_t)taken;
    }
    return ways;
}

void hands_ways(const Hands *hands, mpz_ptr ways) {
    mpz_set_ui(ways, 1);
    for (int nth = 0, taken = 0; nth < hands->count; nth++) {
        mpz_mul_ui(ways, ways, left_of_run(hands, nth));
        mpz_divexact_ui(ways, ways, (unsigned long)(taken = taken_of_run(hands, nth, taken)));
    }
}
