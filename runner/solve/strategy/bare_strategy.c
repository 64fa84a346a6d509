#include "runner/solve/strategy/bare_strategy.h"

#include "runner/base/arena.h"
#include "runner/base/stored_bytes.h"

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

static void put_strings(GString *bytes, const Interner *strings) {
    packed_put_integer(bytes, interner_count(strings));
    stored_put_strings(bytes, strings);
}

static void put_situation(GString *bytes, const Strategy *strategy, const Situation *situation, bool with_values) {
    packed_put_integer(bytes, situation->seat);
    packed_put_integer(bytes, situation->history - NO_HISTORY);
    packed_put_integer(bytes, situation->view_says_all);
    packed_put_integer(bytes, situation->action_count);
    const Option *options = strategy_options(strategy, situation);
    for (const Option *option = options; option < options + situation->action_count; option++) {
        packed_put_integer(bytes, swap_whole_weight(option->weight));
        if (with_values)
            g_string_append_len(bytes, (const char *)(double[]){option->value, option->loss}, 2 * sizeof(double));
    }
}

// Situations are mostly numbered in the order of what leads to them, so the steps from one to the next are short.
static void put_references(GString *bytes, const int *situations, size_t count) {
    packed_put_integer(bytes, (int64_t)count);
    int last = NO_SITUATION;
    for (const int *at = situations; at < situations + count; at++) {
        packed_put_integer(bytes, *at == NO_SITUATION ? 0 : *at > last ? *at - last : *at - last - 1);
        last = MAX(last, *at);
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
    g_string_append_len(bytes, (const char *)&heading, sizeof heading);
    packed_put_integer(bytes, strategy->endless_at ? (int64_t)strlen(strategy->endless_at) : 0);
    if (strategy->endless_at) g_string_append(bytes, strategy->endless_at);
    put_strings(bytes, strategy->graph->views);
    put_strings(bytes, strategy->graph->events);
    put_strings(bytes, strategy->places);
    if (strategy->histories) put_strings(bytes, strategy->histories);
    packed_put_integer(bytes, strategy->situations->len);
    FOR_EACH (const Situation, situation, strategy->situations) put_situation(bytes, strategy, situation, with_values);
    if (strategy->by_view) put_references(bytes, strategy->by_view, strategy_look_count(strategy));
    put_references(bytes, (const int *)(void *)strategy->by_place->data, strategy->by_place->len);
    put_references(bytes, (const int *)(void *)strategy->by_history->data, strategy->by_history->len);
    stored_finish(bytes);
}

static void take_strings(StoredReader *reader, Interner *strings) {
    stored_take_strings(reader, (size_t)stored_take_count(reader), strings);
}

static void take_situation(StoredReader *reader, Strategy *strategy, bool has_values) {
    Situation situation = {(int)stored_take_integer(reader, 1, strategy->players),
                           .first_option = (int)strategy->options->len};
    situation.history = (int)stored_take_integer(reader, 0, INT32_MAX) + NO_HISTORY;
    situation.view_says_all = stored_take_integer(reader, false, true);
    situation.action_count = stored_take_count(reader);
    int64_t weights = 0;
    for (int action = 0; action < situation.action_count; action++) {
        int64_t weight = swap_whole_weight(stored_take_integer(reader, 0, WHOLE_WEIGHT));
        double worth[2] = {0};
        if (has_values) stored_copy_bytes(reader, worth, sizeof worth);
        g_array_append_vals(strategy->options, &(Option){(int)weight, worth[0], worth[1]}, 1);
        weights += weight;
    }
    reader->has_failed |= weights != WHOLE_WEIGHT;
    g_array_append_val(strategy->situations, situation);
}

static GArray *take_references(StoredReader *reader, const Strategy *strategy, GArray *situations) {
    int last = NO_SITUATION, most = (int)strategy->situations->len - 1;
    g_array_set_size(situations, (guint)stored_take_count(reader));
    FOR_EACH (int, at, situations) {
        int step = (int)stored_take_integer(reader, -last - 1, most - last);
        *at = step == 0 ? NO_SITUATION : step > 0 ? last + step : last + step + 1;
        last = MAX(last, *at);
    }
    return situations;
}

static void take_tables(StoredReader *reader, Strategy *strategy, const Heading *heading) {
    take_strings(reader, strategy->graph->views);
    take_strings(reader, strategy->graph->events);
    take_strings(reader, strategy->places);
    if (heading->has_histories) take_strings(reader, strategy->histories = interner_new());
    for (int left = stored_take_count(reader); left > 0 && !reader->has_failed; left--)
        take_situation(reader, strategy, heading->has_values);
    if (heading->has_views) {
        GArray *by_view = take_references(reader, strategy, g_array_sized_new(false, false, sizeof(int), 1));
        reader->has_failed |= by_view->len != strategy_look_count(strategy);
        strategy->by_view = (int *)(void *)g_array_free(by_view, false);
    }
    take_references(reader, strategy, strategy->by_place);
    take_references(reader, strategy, strategy->by_history);
    reader->has_failed |= !heading->has_views && !heading->has_histories;
}

Strategy *bare_strategy_read(const Plan *plan, const void *bytes, size_t size) {
    StoredReader reader = stored_open(bytes, size);
    Heading heading;
    stored_copy_bytes(&reader, &heading, sizeof heading);
    if (heading.own_size != sizeof heading) return NULL;
    g_autoptr(Strategy) strategy = strategy_begin(plan);
    strategy->graph = graph_new();
    strategy->deciders = heading.deciders;
    strategy->gains = gains_without_amounts(&heading.gains);
    strategy->wanted_gap = heading.wanted_gap;
    memcpy(strategy->gaps, heading.gaps, sizeof heading.gaps);
    size_t length = (size_t)stored_take_count(&reader);
    if (length) strategy->endless_at = g_strndup(stored_take_bytes(&reader, length), length);
    take_tables(&reader, strategy, &heading);
    return stored_was_sound(&reader) ? g_steal_pointer(&strategy) : NULL;
}
