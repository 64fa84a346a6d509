#include "runner/run/precision.h"

#include "runner/engine/doubts.h"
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
           (!precision->is_chance || MIN(row->value, 1 - row->value) * row_sample_size(row) > FEWEST_EVENTS - 0.5);
}

// A difference may well be 0 for good, where a setting has no bearing on the metric. So the wait for it has an end.
enum { LONGEST_WAIT_FOR_A_DIFFERENCE = 1000000 };

// Only a range that a script declares holds a point back. A built-in game's is a far bound, meant for the checks.
static bool is_in_doubt(const Row *row, const Plan *plan, const Plan *baseline) {
    Doubt doubt = doubt_of(row, plan, baseline);
    if (doubt.kind == DOUBT_UNVARIED && row->trials >= LONGEST_WAIT_FOR_A_DIFFERENCE) return false;
    return plan->game->kind == GAME_SCRIPT && doubt.has_range && doubt.kind != DOUBT_NONE;
}

const Row *precision_find_still(const Precision *precision, const Sample *sample) {
    for (guint at = 0; at < sample->means->rows->len; at++) {
        const Row *row = results_row(sample->means, at);
        if (key_selects(precision->key, row->key) &&
            (!has_varied(precision, row) || is_in_doubt(row, sample->plan, NULL)))
            return row;
    }
    for (guint at = 0; sample->differences && at < sample->differences->rows->len; at++) {
        const Row *row = results_row(sample->differences, at);
        if (key_selects(precision->key, row->key) && is_in_doubt(row, sample->plan, sample->baseline)) return row;
    }
    return NULL;
}

bool precision_reached(const Precision *precision, const Sample *sample) {
    bool any = false;
    for (guint at = 0; at < sample->means->rows->len; at++) {
        const Row *row = results_row(sample->means, at);
        if (!key_selects(precision->key, row->key)) continue;
        if ((row->high - row->low) / 2 > precision->half_width) return false;
        any = true;
    }
    return any && !precision_find_still(precision, sample);
}

bool precision_reached_by_tally(const Precision *precision, const Simulation *simulation, const Tally *tally) {
    const Plan *plan = simulation->plan, *baseline = simulation->baseline;
    g_autofree bool *only = g_new0(bool, series_reported(plan->game));
    only[precision->key.series] = true;
    g_autoptr(ResultSet) means = statistics_means(plan, tally, only),
                         differences = baseline ? statistics_differences(plan, baseline, tally, only) : NULL;
    return precision_reached(precision, &(Sample){plan, baseline, means, differences});
}
