#include "runner/run/precision.h"

#include "runner/engine/statistics.h"

// 1,000, 1,500, 2,000, 3,000, 5,000, 7,000, 10,000, ...
uint64_t precision_next_rung(uint64_t trials) {
    static const uint64_t steps[] = {10, 15, 20, 30, 50, 70};
    for (uint64_t scale = 100;; scale *= 10)
        for (size_t at = 0; at < G_N_ELEMENTS(steps); at++)
            if (steps[at] * scale > trials) return steps[at] * scale;
}

bool key_selects(Key pattern, Key key) {
    return pattern.series == key.series && (pattern.item == ANY_ITEM || pattern.item == key.item) &&
           (pattern.item2 == ANY_ITEM || pattern.item2 == key.item2);
}

// A chance that rests on a handful of events has an interval that covers it only about 92% of the time, and stopping
// favours just such samples. With this many it is 94% or more.
enum { FEWEST_EVENTS = 20 };

static bool has_varied(const Precision *precision, const Row *row) {
    return row->error > 0 &&
           (!precision->is_chance || MIN(row->value, 1 - row->value) * (double)row->trials > FEWEST_EVENTS - 0.5);
}

const Row *precision_find_still(const Precision *precision, const ResultSet *simulated) {
    for (guint at = 0; at < simulated->rows->len; at++) {
        const Row *row = results_row(simulated, at);
        if (key_selects(precision->key, row->key) && !has_varied(precision, row)) return row;
    }
    return NULL;
}

bool precision_reached(const Precision *precision, const ResultSet *simulated) {
    bool any = false;
    for (guint at = 0; at < simulated->rows->len; at++) {
        const Row *row = results_row(simulated, at);
        if (!key_selects(precision->key, row->key)) continue;
        if (!has_varied(precision, row) || (row->high - row->low) / 2 > precision->half_width) return false;
        any = true;
    }
    return any;
}

bool precision_reached_by_tally(const Precision *precision, const Plan *plan, const Tally *tally) {
    g_autofree bool *only = g_new0(bool, series_reported(plan->game));
    only[precision->key.series] = true;
    g_autoptr(ResultSet) results = statistics_means(plan, tally, only);
    return precision_reached(precision, results);
}
