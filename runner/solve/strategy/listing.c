#include "runner/solve/strategy/listing.h"

#include "runner/base/arena.h"
#include "runner/base/text.h"
#include "runner/solve/equations/loops.h"
#include "runner/solve/model/jobs.h"
#include "runner/solve/strategy/catalogue.h"
#include "runner/solve/strategy/refinement.h"

#include <pthread.h>

// The stepper is left at the situation.
static char *situation_describe(const Strategy *strategy, const Situation *situation, Stepper *stepper,
                                Subject subject) {
    Position position = graph_game_position(strategy->graph, situation->example);
    stepper->enter(stepper, &position);
    return stepper->describe(stepper, subject, 0);
}

static Memory memory_of(const Strategy *strategy, int history) {
    return *(const Memory *)interner_bytes(strategy->histories, history, NULL);
}

// What a seat's rows come from.
typedef struct {
    const Strategy *strategy;
    Catalogue *catalogue;   // if that has a solution
    Refinement *refinement; // or else, optionally
} Source;

// A decision as it is listed.
typedef struct {
    const Source *source;
    const Situation *part; // of its refinement; or NULL
    int number;            // in its catalogue, or else of a situation of its strategy
    int action_count, order;
    double reached;
    guint first_row;
} Listed;

// For one thread.
typedef struct {
    Stepper *stepper;
    GHashTable *pasts;  // by situation, of GStrv: its look, and then its actions
    GPtrArray *actions; // of the decision at hand
} Describer;

typedef struct {
    const Lineup *lineup;
    const GArray *decisions;
    const Monitor *monitor;
    Describer *describers; // by worker
    ResultSet *results;
    pthread_mutex_t lock; // on its texts
} Listing;

// Of a situation that lies in the histories of others. It is described once, since those may be as many as its actions.
static char *const *describe_past(Describer *describer, const Strategy *strategy, const Situation *situation) {
    char **texts = g_hash_table_lookup(describer->pasts, situation);
    if (texts) return texts;
    Stepper *stepper = describer->stepper;
    texts = g_new0(char *, situation->action_count + 2);
    texts[0] = situation_describe(strategy, situation, stepper, strategy->is_open ? DESCRIBE_POSITION : DESCRIBE_VIEW);
    for (int action = 0; action < situation->action_count; action++)
        texts[action + 1] = stepper->describe(stepper, DESCRIBE_ACTION, action);
    g_hash_table_insert(describer->pasts, (gpointer)situation, texts);
    return texts;
}

// A list of {"saw": event} and {"view": view, "chose": action}, oldest first. In an open game, "position" stands for
// "view", and the present one comes last.
static char *describe_history(Describer *describer, const Strategy *strategy, const Situation *situation) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new_null_terminated(1, g_free, true);
    if (strategy->is_open) {
        g_autofree char *position = situation_describe(strategy, situation, describer->stepper, DESCRIBE_POSITION);
        if (!strategy->histories) return g_steal_pointer(&position);
        g_ptr_array_add(entries, g_strdup_printf("{\"position\":%s}", position));
    }
    for (Memory memory = memory_of(strategy, situation->history); memory.kind != MEMORY_START;
         memory = memory_of(strategy, memory.before)) {
        if (memory.kind == MEMORY_EVENT)
            g_ptr_array_insert(
                entries, 0, g_strdup_printf("{\"saw\":%s}", (char *)strategy->graph->event_texts->pdata[memory.what]));
        if (memory.kind != MEMORY_ACTION) continue;
        const Situation *earlier =
            strategy_situation(strategy, g_array_index(strategy->by_history, int, memory.before));
        char *const *past = describe_past(describer, strategy, earlier);
        g_ptr_array_insert(entries, 0,
                           g_strdup_printf("{\"%s\":%s,\"chose\":%s}", strategy->is_open ? "position" : "view", past[0],
                                           past[memory.what + 1]));
    }
    g_autofree char *joined = g_strjoinv(",", (char **)entries->pdata);
    return g_strconcat("[", joined, "]", NULL);
}

// The stepper is at the decision. The row lacks its view, and all that goes with an action.
static void fill_rows(Listing *listing, Describer *describer, const Listed *listed, StrategyRow row,
                      const Option *options) {
    Stepper *stepper = describer->stepper;
    g_autofree char *view = stepper->describe(stepper, DESCRIBE_VIEW, 0);
    g_ptr_array_set_size(describer->actions, 0);
    for (int action = 0; action < listed->action_count; action++)
        g_ptr_array_add(describer->actions, stepper->describe(stepper, DESCRIBE_ACTION, action));
    GStringChunk *texts = listing->results->texts;
    pthread_mutex_lock(&listing->lock);
    row.view = g_string_chunk_insert(texts, view);
    if (row.history) row.history = g_string_chunk_insert(texts, row.history);
    for (int action = 0; action < listed->action_count; action++) {
        row.action = g_string_chunk_insert_const(texts, describer->actions->pdata[action]);
        row.chance = (double)options[action].weight / WHOLE_WEIGHT;
        row.value = listing->lineup->plan->game->aim.sign * options[action].value + 0.0;
        g_array_index(listing->results->strategies, StrategyRow, listed->first_row + (guint)action) = row;
    }
    pthread_mutex_unlock(&listing->lock);
}

static void list_situation(Listing *listing, Describer *describer, const Listed *listed) {
    const Strategy *strategy = listed->part ? &listed->source->refinement->fine : listed->source->strategy;
    const Situation *situation = listed->part ? listed->part : strategy_situation(strategy, listed->number);
    g_autofree char *history =
        listed->part || !situation->view_says_all ? describe_history(describer, strategy, situation) : NULL;
    Position position = graph_game_position(strategy->graph, situation->example);
    describer->stepper->enter(describer->stepper, &position);
    fill_rows(listing, describer, listed,
              (StrategyRow){situation->seat, .history = history, .reached = situation->reached},
              strategy_options(strategy, situation));
}

static void list_entry(Listing *listing, Describer *describer, const Listed *listed) {
    Stepper *stepper = describer->stepper;
    CatalogueEntry entry;
    catalogue_entry(listed->source->catalogue, listed->number, &entry);
    stepper->enter(stepper, &entry.position);
    g_autofree char *history = entry.view_says_all ? NULL : stepper->describe(stepper, DESCRIBE_POSITION, 0);
    g_autofree Option *options = g_new0(Option, entry.action_count);
    for (int action = 0; action < entry.action_count; action++)
        options[action] = (Option){action == entry.choice ? WHOLE_WEIGHT : 0, entry.values[action]};
    fill_rows(listing, describer, listed, (StrategyRow){entry.seat, .history = history, .reached = entry.reached},
              options);
}

static void list_some(void *context, int worker, int first, int end) {
    Listing *listing = context;
    Describer *describer = &listing->describers[worker];
    // Its stepper leaves every seat to its caller, and so can describe the decisions of any of the plan's strategies.
    if (!describer->stepper)
        *describer = (Describer){listing->lineup->open_stepper(listing->lineup, JUDGES_SEAT),
                                 g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev),
                                 g_ptr_array_new_with_free_func(g_free)};
    for (int at = first; at < end && monitor_going(listing->monitor); at++) {
        const Listed *listed = &g_array_index(listing->decisions, Listed, at);
        if (listed->source->catalogue)
            list_entry(listing, describer, listed);
        else
            list_situation(listing, describer, listed);
    }
}

// If the monitor is cancelled, the rows are of no use.
static void list_all(const Lineup *lineup, GArray *decisions, const Monitor *monitor, ResultSet *results) {
    enum { DECISIONS_OF_A_JOB = 512 };
    guint rows = results->strategies->len;
    FOR_EACH (Listed, listed, decisions) {
        listed->first_row = rows;
        rows += (guint)listed->action_count;
    }
    g_array_set_size(results->strategies, rows);
    g_autofree Describer *describers = g_new0(Describer, count_workers(monitor));
    Listing listing = {lineup, decisions, monitor, describers, results};
    pthread_mutex_init(&listing.lock, NULL);
    jobs_share(monitor, 0, (int)decisions->len, DECISIONS_OF_A_JOB, list_some, &listing);
    pthread_mutex_destroy(&listing.lock);
    for (Describer *describer = describers; describer < describers + count_workers(monitor); describer++) {
        g_clear_pointer(&describer->stepper, stepper_free);
        g_clear_pointer(&describer->pasts, g_hash_table_unref);
        g_clear_pointer(&describer->actions, g_ptr_array_unref);
    }
}

static gint compare_reached(gconstpointer a, gconstpointer b) {
    double one = ((const Listed *)a)->reached, other = ((const Listed *)b)->reached;
    return (one < other) - (one > other);
}

static gint compare_order(gconstpointer a, gconstpointer b) {
    return ((const Listed *)a)->order - ((const Listed *)b)->order;
}

// `left_out` is as for a catalogue.
static void keep_most_reached(GArray *decisions, int64_t most_rows, double left_out, ResultSet *results) {
    int64_t rows = 0;
    FOR_EACH (const Listed, listed, decisions) rows += listed->action_count;
    double cut = 0;
    if (rows > most_rows) {
        g_array_sort(decisions, compare_reached);
        guint kept = 0;
        for (int64_t room = most_rows; (room -= g_array_index(decisions, Listed, kept).action_count) >= 0;) kept++;
        cut = g_array_index(decisions, Listed, kept).reached;
        g_array_sort(g_array_set_size(decisions, kept), compare_order);
    }
    Caveat caveat = {CAVEAT_WARNING, "strategy rows", (double)rows};
    cut = MAX(left_out, cut);
    g_autofree char *rarity = cut > 0 ? g_strdup_printf("come up at most %.2g times a game each", cut)
                                      : g_strdup("do not come up in the best play");
    if (left_out >= 0)
        results_add_caveat(
            results, caveat,
            "the strategies are too large for the limit of %s rows for a point (`limits: strategy_rows`); "
            "the steps and decisions that are left out %s",
            digits_grouped(most_rows).text, rarity);
    else if (rows > most_rows)
        results_add_caveat(
            results, caveat,
            "the strategies have %s rows, past the limit of %s for a point (`limits: strategy_rows`); the "
            "decisions that are left out %s",
            digits_grouped(rows).text, digits_grouped(most_rows).text, rarity);
}

static void gather(GArray *decisions, Listed listed) {
    listed.order = (int)decisions->len;
    g_array_append_val(decisions, listed);
}

static void gather_decisions(const Source *source, int seat, GArray *decisions) {
    CatalogueEntry entry;
    for (int at = 0; source->catalogue && at < catalogue_count_decisions(source->catalogue); at++)
        if (catalogue_entry(source->catalogue, at, &entry) && entry.seat == seat)
            gather(decisions, (Listed){source, NULL, at, entry.action_count, .reached = entry.reached});
    for (int at = 0; at < (int)source->strategy->situations->len; at++) {
        const Situation *situation = strategy_situation(source->strategy, at);
        if (situation->seat != seat) continue;
        const GPtrArray *parts = source->refinement ? source->refinement->parts[at] : NULL;
        if (!parts)
            gather(decisions, (Listed){source, NULL, at, situation->action_count, .reached = situation->reached});
        for (guint nth = 0; parts && nth < parts->len; nth++) {
            const Situation *part = parts->pdata[nth];
            gather(decisions, (Listed){source, part, at, part->action_count, .reached = part->reached});
        }
    }
}

static Source *source_new(const Lineup *lineup, const Strategy *strategy, Monitor *monitor, Halt *halt) {
    Source *source = g_new(Source, 1);
    *source = (Source){strategy, strategy->solution ? catalogue_new(lineup, strategy, monitor) : NULL,
                       strategy->solution ? NULL : refinement_new(strategy, monitor, halt)};
    if (strategy->solution && !source->catalogue)
        *halt = monitor_going(monitor) ? (Halt){HALT_DECLINED, g_strdup(LOOPS_TOO_HARD)} : (Halt){HALT_CANCELLED};
    return source;
}

static void source_free(gpointer data) {
    Source *source = data;
    g_clear_pointer(&source->catalogue, catalogue_free);
    g_clear_pointer(&source->refinement, refinement_free);
    g_free(source);
}

bool list_strategies(const Lineup *lineup, Monitor *monitor, ResultSet *results) {
    g_autoptr(GHashTable) sources = g_hash_table_new_full(NULL, NULL, NULL, source_free); // by strategy
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(Listed));
    g_auto(Halt) halt = {0};
    double left_out = -1;
    for (int seat = 1; seat <= lineup->plan->players && !halt.kind; seat++) {
        const Strategy *strategy = lineup->plays[seat];
        if (!strategy) continue;
        Source *source = g_hash_table_lookup(sources, strategy);
        if (!source)
            g_hash_table_insert(sources, (gpointer)strategy, source = source_new(lineup, strategy, monitor, &halt));
        if (source->catalogue) left_out = fmax(left_out, catalogue_left_out(source->catalogue));
        gather_decisions(source, seat, decisions);
    }
    if (halt.message)
        results->fault =
            g_strdup_printf("%s: the strategy cannot be listed: %s", lineup->plan->game->name, halt.message);
    if (halt.kind) return monitor_going(monitor);
    keep_most_reached(decisions, lineup->plan->limits.strategy_rows, left_out, results);
    list_all(lineup, decisions, monitor, results);
    return monitor_going(monitor);
}
