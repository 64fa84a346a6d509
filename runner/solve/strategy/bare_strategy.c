#include "runner/solve/strategy/bare_strategy.h"

#include "runner/base/arena.h"
#include "runner/base/saved.h"

typedef struct {
    size_t own_size;
    uint64_t deciders;
    Gains gains;
    double gaps[MAX_PLAYERS + 1], wanted_gap;
    bool has_values, has_views, has_histories;
} Heading;

// Most actions are sure or are never taken, and either then takes one byte.
static int64_t swap_whole_weight(int64_t weight) {
    return weight == WHOLE_WEIGHT ? 1 : weight == 1 ? WHOLE_WEIGHT : weight;
}

static void put_situation(GString *bytes, const Strategy *strategy, const Situation *situation, bool with_values) {
    packed_put_integer(bytes, situation->seat);
    packed_put_integer(bytes, situation->history - NO_HISTORY);
    packed_put_integer(bytes, situation->view_says_all);
    packed_put_integer(bytes, situation->action_count);
    const Option *options = strategy_options(strategy, situation);
    for (const Option *option = options; option < options + situation->action_count; option++) {
        packed_put_integer(bytes, swap_whole_weight(option->weight));
        if (with_values) saved_put(bytes, (double[]){option->value, option->loss}, 2 * sizeof(double));
    }
}

// Situations are mostly numbered in the order of what leads to them, so each is written as its step from the highest
// so far. Those back are one longer, which leaves 0 for none.
static void put_references(GString *bytes, const int *situations, size_t count) {
    packed_put_integer(bytes, (int64_t)count);
    int last = NO_SITUATION;
    for (size_t at = 0; at < count; at++) {
        int step = situations[at] - last;
        packed_put_integer(bytes, situations[at] == NO_SITUATION ? 0 : step > 0 ? step : step - 1);
        last = MAX(last, situations[at]);
    }
}

void bare_strategy_write(const Strategy *strategy, bool with_values, GString *bytes) {
    Heading heading = {sizeof heading,
                       strategy->deciders,
                       gains_without_amounts(&strategy->gains),
                       .wanted_gap = strategy->wanted_gap,
                       with_values,
                       strategy->by_view,
                       strategy->histories};
    memcpy(heading.gaps, strategy->gaps, sizeof heading.gaps);
    saved_put(bytes, &heading, sizeof heading);
    packed_put_integer(bytes, strategy->endless_at ? (int64_t)strlen(strategy->endless_at) : 0);
    if (strategy->endless_at) g_string_append(bytes, strategy->endless_at);
    saved_put_strings(bytes, strategy->graph->views);
    saved_put_strings(bytes, strategy->graph->events);
    saved_put_strings(bytes, strategy->places);
    if (strategy->histories) saved_put_strings(bytes, strategy->histories);
    packed_put_integer(bytes, strategy->situations->len);
    FOR_EACH (const Situation, situation, strategy->situations) put_situation(bytes, strategy, situation, with_values);
    if (strategy->by_view) put_references(bytes, strategy->by_view, strategy_look_count(strategy));
    put_references(bytes, (const int *)(void *)strategy->by_place->data, strategy->by_place->len);
    put_references(bytes, (const int *)(void *)strategy->by_history->data, strategy->by_history->len);
}

static void take_situation(Saved *saved, Strategy *strategy, bool has_values) {
    Situation situation = {(int)saved_take_integer(saved, 1, strategy->players),
                           .first_option = (int)strategy->options->len};
    situation.history = (int)saved_take_integer(saved, 0, INT32_MAX) + NO_HISTORY;
    situation.view_says_all = saved_take_integer(saved, false, true);
    situation.action_count = saved_take_count(saved);
    int64_t weights = 0;
    for (int action = 0; action < situation.action_count; action++) {
        int64_t weight = swap_whole_weight(saved_take_integer(saved, 0, WHOLE_WEIGHT));
        double worth[2] = {0};
        if (has_values) saved_take(saved, worth, sizeof worth);
        g_array_append_vals(strategy->options, &(Option){(int)weight, worth[0], worth[1]}, 1);
        weights += weight;
    }
    saved->is_bad |= weights != WHOLE_WEIGHT;
    g_array_append_val(strategy->situations, situation);
}

static GArray *take_references(Saved *saved, const Strategy *strategy, GArray *situations) {
    int last = NO_SITUATION, most = (int)strategy->situations->len - 1;
    g_array_set_size(situations, (guint)saved_take_count(saved));
    FOR_EACH (int, at, situations) {
        int step = (int)saved_take_integer(saved, -last - 1, most - last);
        *at = step == 0 ? NO_SITUATION : step > 0 ? last + step : last + step + 1;
        last = MAX(last, *at);
    }
    return situations;
}

static void take_tables(Saved *saved, Strategy *strategy, const Heading *heading) {
    saved_take_strings(saved, strategy->graph->views);
    saved_take_strings(saved, strategy->graph->events);
    saved_take_strings(saved, strategy->places);
    if (heading->has_histories) saved_take_strings(saved, strategy->histories = interner_new());
    for (int left = saved_take_count(saved); left > 0 && !saved->is_bad; left--)
        take_situation(saved, strategy, heading->has_values);
    if (heading->has_views) {
        GArray *by_view = take_references(saved, strategy, g_array_sized_new(false, false, sizeof(int), 1));
        saved->is_bad |= by_view->len != strategy_look_count(strategy);
        strategy->by_view = (int *)(void *)g_array_free(by_view, false);
    }
    take_references(saved, strategy, strategy->by_place);
    take_references(saved, strategy, strategy->by_history);
    saved->is_bad |= !heading->has_views && !heading->has_histories;
}

Strategy *bare_strategy_read(const Plan *plan, GBytes *bytes) {
    Saved saved = saved_open(bytes);
    Heading heading;
    saved_take(&saved, &heading, sizeof heading);
    if (heading.own_size != sizeof heading) return NULL;
    g_autoptr(Strategy) strategy = strategy_begin(plan);
    strategy->graph = graph_new();
    strategy->deciders = heading.deciders;
    strategy->gains = gains_without_amounts(&heading.gains);
    strategy->wanted_gap = heading.wanted_gap;
    memcpy(strategy->gaps, heading.gaps, sizeof heading.gaps);
    size_t length = (size_t)saved_take_count(&saved);
    if (length) strategy->endless_at = g_strndup(saved_borrow(&saved, length), length);
    take_tables(&saved, strategy, &heading);
    return saved_was_sound(&saved) ? g_steal_pointer(&strategy) : NULL;
}
