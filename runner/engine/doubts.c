// A normal interval knows only the values that came up. Say that the range lets a value lie D from the mean. The
// squared deviations of the trials add up to as much as some number of such values would give, which we call *events*.
// With few events, one more or less moves the mean by much of the interval's width, and the interval often misses.
#include "runner/engine/doubts.h"

#include <math.h>

// With this many, an interval on a count of rare events misses in under 7% of runs, whatever their true rate.
enum { ENOUGH_EVENTS = 10 };

static void set_range(Doubt *doubt, const Row *row, const Plan *plan, const Plan *baseline) {
    const Shape *own = &plan->shapes[row->key.series];
    doubt->least = own->least;
    doubt->most = own->most;
    if (baseline) {
        doubt->least -= baseline->shapes[row->key.series].most;
        doubt->most -= baseline->shapes[row->key.series].least;
    }
    // A range of one value still lets a difference vary, since a trial that adds nothing counts as 0.
    if (baseline && doubt->least == doubt->most && row->error > 0) {
        doubt->most = fabs(own->most);
        doubt->least = -doubt->most;
    }
    doubt->has_range = isfinite(doubt->most - doubt->least);
}

// Where all trials but one gave 0, the mean is exactly as large as its error. The items of an open metric are left
// alone, since a tally of outcomes nearly always has one that came up just once.
static bool rests_on_one_trial(const Row *row, const Series *series) {
    return (!series->open || row->key.item == NO_ITEM) && fabs(fabs(row->value) - row->error) <= 1e-12 * row->error;
}

Doubt doubt_of(const Row *row, const Plan *plan, const Plan *baseline) {
    Doubt doubt = {DOUBT_NONE};
    Series series = series_at(plan->game, row->key.series);
    // Wilson's interval allows for a rare value by itself.
    if ((series.is_chance && !baseline) || isnan(row->error)) return doubt;
    set_range(&doubt, row, plan, baseline);
    double reach = fmax(doubt.most - row->value, row->value - doubt.least), events = 1;
    if (reach <= 1e-9 * (1 + fabs(row->value))) return doubt;
    if (row->error == 0) {
        doubt.kind = DOUBT_UNVARIED;
    } else if (doubt.has_range && plan->game->kind == GAME_SCRIPT) {
        events = pow(row->error * row_sample_size(row) / reach, 2);
        if (events < ENOUGH_EVENTS) doubt.kind = DOUBT_SELDOM;
    } else if (rests_on_one_trial(row, &series)) {
        doubt.kind = DOUBT_SELDOM;
    }
    // Twice what is enough, since the events seen so far are only a rough guide.
    doubt.trials = (double)row->trials * 2 * ENOUGH_EVENTS / events;
    return doubt;
}
