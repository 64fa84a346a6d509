// A total with a declared range is off by at most that range times the chance that is left out. Nothing bounds any
// other mean, since the rarest play may pay the most. So such a row must be *steady*: the play that is left out is far
// rarer than what comes to the row, and the row has all but stopped moving as more play is taken in.
//
// A mean over observations needs a steady count too, however rare the observations are.
#include "runner/solve/answers/settling.h"

#include <math.h>

static const double ACCURACY = 1e-9; // of any exact row in floating point

GArray *settling_measure(const Chain *chain, const Number *uses, Interner *keys) {
    GArray *yields = g_array_new(false, true, sizeof(Yield));
    for (int list = 0; list < interner_count(chain->rewards); list++) {
        size_t count;
        for (const Reward *reward = chain_rewards(chain, list, &count); count; count--, reward++) {
            int key = interner_number(keys, &reward->key, sizeof reward->key);
            Yield *yield = &g_array_index(g_array_set_size(yields, (guint)interner_count(keys)), Yield, key);
            yield->sum += uses[list].real * reward_real(reward);
            yield->gross += uses[list].real * fabs(reward_real(reward));
            yield->times += uses[list].real;
        }
    }
    return yields;
}

typedef struct {
    const Plan *plan;
    Interner *keys;
    const Depth *earlier, *now;
    double tolerance;
    Yield *totals; // by metric: of all its items
} Judging;

typedef enum { ROW_SETTLED, ROW_TOO_RARE, ROW_MOVING } Standing;

static Yield yield_of(const Depth *depth, int key) {
    return (guint)key < depth->yields->len ? g_array_index(depth->yields, Yield, key) : (Yield){0};
}

static Key key_at(Interner *keys, int number) { return *(const Key *)interner_bytes(keys, number, NULL); }

static double move_of(const Judging *judging, int key) {
    return fabs(yield_of(judging->now, key).sum - yield_of(judging->earlier, key).sum);
}

// Compared with a yield of this size.
static bool is_steady(const Judging *judging, int key, Yield size) {
    return size.gross > 0 && judging->now->left_out <= judging->tolerance * size.times &&
           move_of(judging, key) <= judging->tolerance / 2 * size.gross;
}

static double range_of(const Judging *judging, int metric) {
    const Shape *shape = &judging->plan->shapes[metric];
    return fmax(shape->most, 0) - fmin(shape->least, 0);
}

static Standing judge_total(const Judging *judging, int number) {
    Key key = key_at(judging->keys, number);
    Yield yield = yield_of(judging->now, number);
    if (is_steady(judging, number, yield)) return ROW_SETTLED;
    // A game that is cut short may stand outside the range, and then moves by more than the range allows.
    double range = range_of(judging, (int)key.series);
    bool is_bounded =
        isfinite(range) && move_of(judging, number) <= 2 * judging->earlier->left_out * range + ACCURACY * yield.gross;
    if (!is_bounded && !is_steady(judging, number, judging->totals[key.series])) return ROW_MOVING;
    return key.item != NO_ITEM && yield.times <= judging->plan->limits.neglect ? ROW_TOO_RARE : ROW_SETTLED;
}

// Of the sum of an item's observations, or of how often they have one value.
static Standing judge_observed(const Judging *judging, int number, Series series) {
    Key key = key_at(judging->keys, number);
    Key count_key = {series_of(judging->plan->game, SERIES_COUNT, series.metric), key.item,
                     series.kind == SERIES_SUM ? key.item2 : NO_ITEM};
    int count_number = interner_find(judging->keys, &count_key, sizeof count_key);
    Yield yield = yield_of(judging->now, number), count = yield_of(judging->now, count_number);
    if (!is_steady(judging, count_number, count)) return ROW_MOVING;
    if (is_steady(judging, number, yield)) return ROW_SETTLED;
    if (series.kind == SERIES_DISTRIBUTION)
        return yield.sum > judging->plan->limits.neglect * count.sum ? ROW_SETTLED : ROW_TOO_RARE;
    return isfinite(range_of(judging, series.metric)) ? ROW_SETTLED : ROW_MOVING;
}

bool settling_judge(const Answers *answers, Interner *keys, const Depth *earlier, const Depth *now, Interner *settled) {
    const Game *game = answers->plan->game;
    int metrics = metric_count(game->metrics), count = (int)now->yields->len;
    g_autofree Yield *totals = g_new0(Yield, metrics);
    g_autofree bool *is_moving = g_new0(bool, metrics);
    g_autofree Standing *standings = g_new0(Standing, count + 1);
    Judging judging = {answers->plan, keys, earlier, now, fmax(answers->plan->limits.neglect, ACCURACY), totals};
    for (int number = 0; number < count; number++) {
        int64_t series = key_at(keys, number).series;
        if (series >= metrics) continue;
        totals[series].gross += yield_of(now, number).gross;
        totals[series].times += yield_of(now, number).times;
    }
    bool is_done = true;
    for (int number = 0; number < count; number++) {
        Series series = series_at(game, key_at(keys, number).series);
        if (series.kind == SERIES_COUNT) continue;
        standings[number] =
            series.kind == SERIES_METRIC ? judge_total(&judging, number) : judge_observed(&judging, number, series);
        if (standings[number] != ROW_MOVING) continue;
        // An item of a total that has no row stands for 0, so one that is moving takes the others with it.
        is_moving[series.metric] |= series.kind == SERIES_METRIC;
        is_done = false;
    }
    interner_empty(settled);
    for (int number = 0; number < count; number++) {
        Key key = key_at(keys, number);
        Series series = series_at(game, key.series);
        if (series.kind == SERIES_SUM) key.series = series.metric;
        if (series.kind != SERIES_COUNT && standings[number] == ROW_SETTLED && !is_moving[series.metric])
            interner_number(settled, &key, sizeof key);
    }
    return is_done;
}

static bool is_judged(const Answers *answers, int series) {
    const Game *game = answers->plan->game;
    Series about = series_at(game, series);
    if (about.about->kind == METRIC_FACT || about.about->is_internal) return false;
    // The distribution of a total leaves out its own far tail.
    return about.kind == SERIES_METRIC || results_use(answers->results, about.metric) != USE_ADDED;
}

void settling_withdraw(const Chain *chain, Answers *answers) {
    const Game *game = answers->plan->game;
    ResultSet *results = answers->results;
    g_autofree bool *has_rows = g_new0(bool, series_reported(game));
    guint kept = 0;
    for (guint at = 0; at < results->rows->len; at++) {
        Key key = results_row(results, at)->key;
        if (is_judged(answers, (int)key.series) && interner_find(chain->settled, &key, sizeof key) < 0) continue;
        has_rows[key.series] = true;
        *results_row(results, kept++) = *results_row(results, at);
    }
    g_array_set_size(results->rows, kept);
    for (int series = 0; series < series_reported(game); series++) {
        Series about = series_at(game, series);
        bool is_unused = results_use(results, about.metric) == USE_NONE;
        if (has_rows[series] || !is_judged(answers, series) || (is_unused && !about.about->open)) continue;
        answers->answered[series] = false;
        answers_decline(answers, series,
                        is_unused
                            ? "nothing comes to it in the play that was followed; if rarer play does, lower `neglect`"
                            : "it does not settle as rarer play is taken in, and may have no bound; if it has "
                              "one, declare its min and max, or lower `neglect`");
    }
}
