// The source of chance that tries every outcome. A step runs from one table_at to the next, and starts in a given state
// by playing the rules as far as their first table_at and overwriting the state there.
#include "runner/exact/chain.h"

#include "runner/base/text.h"
#include "runner/engine/table.h"
#include "runner/exact/paths.h"

#include <string.h>

enum { MOST_FORKS_IN_A_STEP = 2000, EDGES_FOR_A_STATE = 8, BYTES_FOR_A_STATE = 160, SCOUT_AFTER = 50000 };

enum { NO_REWARDS = 0 }; // the empty list is entered first

// The paths of a step that end alike. Their chances mostly share a denominator, and then add without a gcd.
typedef struct {
    int to, rewards;
    Ratio quick;
    Fraction *rest;
} PendingEdge;

typedef struct {
    ChanceSource base;
    Table *table;
    Chain *chain;
    Interner *states, *chances;
    Paths paths;

    GArray *approach; // of int: picks that lead from the beginning to a table_at
    guint approached;
    bool resuming; // on the approach
    int from, to;
    GArray *rewards;

    GArray *endings;
    GHashTable *ending_places; // by `to` and `gains`, plus 1
} Explorer;

static void decline_outcomes(Table *table) {
    table_decline(table, "one step has more than %s outcomes (`limits: states`); throw one die a step",
                  digits_grouped(table->plan->limits.states).text);
}

// A step that would take minutes to reach the limit is declined at once.
static void admit_fork(Explorer *explorer, double outcomes) {
    if (explorer->paths.depth < explorer->paths.length) return;
    if (explorer->paths.depth == MOST_FORKS_IN_A_STEP)
        table_decline(
            explorer->table,
            "one step has more than %s chance events, and perhaps outcomes without bound; throw one die a step",
            digits_grouped(MOST_FORKS_IN_A_STEP).text);
    if (outcomes > (double)explorer->table->plan->limits.states) decline_outcomes(explorer->table);
}

static int pick(ChanceSource *source, int count, const uint64_t *weights) {
    Explorer *explorer = (Explorer *)source;
    if (explorer->resuming) return g_array_index(explorer->approach, int, explorer->approached++);
    admit_fork(explorer, weights ? 1 : count);
    return paths_pick(&explorer->paths, count, weights);
}

static void dice(ChanceSource *source, int count, int sides, int *faces) {
    Explorer *explorer = (Explorer *)source;
    double multisets = 1;
    for (int die = 1; die <= count && explorer->paths.depth == explorer->paths.length; die++)
        multisets *= (double)(sides - 1 + (int64_t)die) / die;
    if (!explorer->resuming) admit_fork(explorer, multisets);
    if (!explorer->resuming) paths_dice(&explorer->paths, count, sides, faces);
    for (int die = 0; explorer->resuming && die < count; die++) faces[die] = pick(source, sides, NULL);
}

static const void *resume(ChanceSource *source) {
    Explorer *explorer = (Explorer *)source;
    explorer->resuming = false;
    return explorer->from ? interner_bytes(explorer->states, explorer->from - 1, NULL) : NULL;
}

static bool at(ChanceSource *source, void *state, size_t size) {
    Explorer *explorer = (Explorer *)source;
    if (explorer->resuming) {
        memcpy(state, resume(source), size);
        return true;
    }
    for (int depth = 0; interner_count(explorer->states) == 0 && depth < explorer->paths.depth; depth++) {
        const Fork *fork = &explorer->paths.forks[depth];
        g_array_append_vals(explorer->approach, fork->dice ? fork->faces : &fork->picked, (guint)MAX(fork->dice, 1));
    }
    explorer->to = 1 + interner_number(explorer->states, state, size);
    return false;
}

static void add(ChanceSource *source, Key key, Ratio amount) {
    Explorer *explorer = (Explorer *)source;
    if (!explorer->resuming) g_array_append_vals(explorer->rewards, &(Reward){key, amount}, 1);
}

static PendingEdge *find_ending(Explorer *explorer) {
    size_t size = explorer->rewards->len * sizeof(Reward);
    int rewards = size ? interner_number(explorer->chain->rewards, explorer->rewards->data, size) : NO_REWARDS;
    gpointer key = GSIZE_TO_POINTER((gsize)rewards << 32 | (guint)explorer->to);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(explorer->ending_places, key));
    if (!place) {
        place = g_array_append_vals(explorer->endings, &(PendingEdge){explorer->to, rewards, {0, 1}, NULL}, 1)->len;
        g_hash_table_insert(explorer->ending_places, key, GUINT_TO_POINTER(place));
    }
    return &g_array_index(explorer->endings, PendingEdge, place - 1);
}

static guint hash_ending(gconstpointer key) { return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15 >> 32); }

static void note_path(Explorer *explorer) {
    PendingEdge *ending = find_ending(explorer);
    Ratio quick;
    if (paths_quick_chance(&explorer->paths, &quick) && (ending->quick.num == 0 || ending->quick.den == quick.den)) {
        ending->quick = (Ratio){ending->quick.num + quick.num, quick.den};
        return;
    }
    g_auto(Fraction) chance = fraction_of((Ratio){0, 1});
    paths_chance(&explorer->paths, chance.q);
    if (!ending->rest) *(ending->rest = g_new(Fraction, 1)) = fraction_of((Ratio){0, 1});
    mpq_add(ending->rest->q, ending->rest->q, chance.q);
}

// Most chains have few different chances, so the quick ones are shared. A negative denominator stands for any other.
static int number_chance(Explorer *explorer, PendingEdge *ending) {
    GArray *chances = explorer->chain->chances;
    Ratio key = ending->rest ? (Ratio){chances->len, -1} : ending->quick;
    int number = interner_number(explorer->chances, &key, sizeof key);
    if (number < (int)chances->len) return number;
    Fraction chance = fraction_of(ending->quick);
    if (ending->rest) {
        mpq_add(chance.q, chance.q, ending->rest->q);
        fraction_clear(ending->rest);
        g_free(ending->rest);
    }
    g_array_append_val(chances, chance);
    return number;
}

static void add_edges(Explorer *explorer) {
    Chain *chain = explorer->chain;
    for (guint place = 0; place < explorer->endings->len; place++) {
        PendingEdge *ending = &g_array_index(explorer->endings, PendingEdge, place);
        g_array_append_vals(chain->edges, &(Edge){ending->to, number_chance(explorer, ending), ending->rewards}, 1);
    }
    g_array_append_val(chain->starts, chain->edges->len);
    g_array_set_size(explorer->endings, 0);
    g_hash_table_remove_all(explorer->ending_places);
}

static bool outgrown(const Explorer *explorer, int64_t limit) {
    size_t memory = interner_memory(explorer->states) + interner_memory(explorer->chain->rewards) +
                    2 * interner_memory(explorer->chances);
    return interner_count(explorer->states) > limit ||
           explorer->chain->edges->len > MIN(EDGES_FOR_A_STATE * limit, INT32_MAX) ||
           memory > (size_t)MAX(limit, 1000000) * BYTES_FOR_A_STATE;
}

// Plays the current path, the Nth from this state. False, with the table's failure set, to give up.
static bool play_path(Explorer *explorer, int64_t nth) {
    Table *table = explorer->table;
    int64_t limit = table->plan->limits.states;
    explorer->resuming = explorer->from > 0;
    explorer->approached = 0;
    explorer->to = CHAIN_END;
    explorer->rewards->len = 0;
    table_play(table, 0, 0);
    table->stopped = table->failure;
    if (nth > limit) decline_outcomes(table);
    if (outgrown(explorer, limit))
        table_decline(
            table,
            "the game outgrows the limit of %s states (`limits: states`); keep counters in t:add, not in `state`",
            digits_grouped(limit).text);
    return !table->failure;
}

static bool expand(Explorer *explorer) {
    for (int64_t nth = 1; play_path(explorer, nth); nth++) {
        note_path(explorer);
        if (!paths_advance(&explorer->paths)) break;
    }
    add_edges(explorer);
    return !explorer->table->failure;
}

static size_t newest_size(const Explorer *explorer) {
    size_t size;
    interner_bytes(explorer->states, interner_count(explorer->states) - 1, &size);
    return size;
}

// Runs ahead, from each new state to the first new one that it leads to. Where a counter in the state grows without
// bound, this meets the limit several times sooner than trying every outcome would. States that grow in size are
// left to the usual order, which meets the short ones first.
static bool scout(Explorer *explorer) {
    int from = explorer->from;
    size_t largest = 2 * newest_size(explorer) + 16;
    do {
        explorer->from = interner_count(explorer->states);
        for (int64_t nth = 1;
             play_path(explorer, nth) && explorer->to <= explorer->from && paths_advance(&explorer->paths);)
            nth++;
        explorer->paths.length = explorer->paths.depth = 0;
    } while (explorer->to > explorer->from && newest_size(explorer) <= largest && !explorer->table->failure);
    explorer->from = from;
    return !explorer->table->failure;
}

Chain *chain_explore(const Plan *plan, char **reason, bool *is_fault) {
    g_autoptr(Chain) chain = g_new(Chain, 1);
    *chain =
        (Chain){g_array_set_size(g_array_new(false, true, sizeof(guint)), 1), g_array_new(false, false, sizeof(Edge)),
                g_array_new(false, false, sizeof(Fraction)), interner_new()};
    interner_number(chain->rewards, "", 0);
    g_array_set_clear_func(chain->chances, (GDestroyNotify)fraction_clear);
    g_autoptr(Table) table = table_new(plan);
    g_autoptr(Interner) states = interner_new(), chances = interner_new();
    g_autoptr(GArray) approach = g_array_new(false, false, sizeof(int)),
                      rewards = g_array_new(false, false, sizeof(Reward));
    g_autoptr(GArray) endings = g_array_new(false, false, sizeof(PendingEdge));
    g_autoptr(GHashTable) ending_places = g_hash_table_new(hash_ending, NULL);
    Explorer explorer = {{SOURCE_ENUMERATOR, pick, add, dice, resume, at},
                         table,
                         chain,
                         states,
                         chances,
                         .approach = approach,
                         .rewards = rewards,
                         .endings = endings,
                         .ending_places = ending_places};
    table->source = &explorer.base;

    while (explorer.from <= interner_count(states) && (explorer.from != SCOUT_AFTER || scout(&explorer)) &&
           expand(&explorer))
        explorer.from++;
    *reason = g_strdup(table->failure);
    *is_fault = !table->declined;
    paths_clear(&explorer.paths);
    return *reason ? NULL : g_steal_pointer(&chain);
}

void chain_free(Chain *chain) {
    g_array_unref(chain->starts);
    g_array_unref(chain->edges);
    g_array_unref(chain->chances);
    interner_free(chain->rewards);
    g_free(chain);
}
