#include "runner/exact/chain_builder.h"

enum { NO_REWARDS = 0 }; // the empty list is entered first

// An edge of the current state. Its transitions mostly share a denominator, and then their chances add without a gcd.
typedef struct {
    int to, rewards;
    Ratio small;
    Fraction *rest; // the chances that did not; or NULL
} PendingEdge;

struct ChainBuilder {
    Chain *chain;
    Interner *chances;
    GArray *pending;
    GHashTable *places; // by `to` and `rewards`: the pending edge, from 1
};

static guint hash_place(gconstpointer key) { return (guint)(GPOINTER_TO_SIZE(key) * 0x9e3779b97f4a7c15 >> 32); }

static void pending_clear(gpointer data) {
    PendingEdge *edge = data;
    if (edge->rest) fraction_clear(edge->rest);
    g_free(edge->rest);
}

ChainBuilder *builder_new(void) {
    Chain *chain = g_new(Chain, 1);
    *chain =
        (Chain){g_array_set_size(g_array_new(false, true, sizeof(guint)), 1), g_array_new(false, false, sizeof(Edge)),
                g_array_new(false, false, sizeof(Fraction)), interner_new()};
    interner_number(chain->rewards, "", 0);
    g_array_set_clear_func(chain->chances, (GDestroyNotify)fraction_clear);
    ChainBuilder *builder = g_new(ChainBuilder, 1);
    *builder = (ChainBuilder){chain, interner_new(), g_array_new(false, false, sizeof(PendingEdge)),
                              g_hash_table_new(hash_place, NULL)};
    g_array_set_clear_func(builder->pending, pending_clear);
    return builder;
}

void chain_free(Chain *chain) {
    g_array_unref(chain->starts);
    g_array_unref(chain->edges);
    g_array_unref(chain->chances);
    interner_free(chain->rewards);
    g_free(chain);
}

void builder_free(ChainBuilder *builder) {
    g_clear_pointer(&builder->chain, chain_free);
    interner_free(builder->chances);
    g_array_unref(builder->pending);
    g_hash_table_unref(builder->places);
    g_free(builder);
}

static PendingEdge *find_edge(ChainBuilder *builder, int to, const Transition *transition) {
    size_t size = transition->reward_count * sizeof(Reward);
    int rewards = size ? interner_number(builder->chain->rewards, transition->rewards, size) : NO_REWARDS;
    gpointer key = GSIZE_TO_POINTER((gsize)rewards << 32 | (guint)to);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(builder->places, key));
    if (!place) {
        place = g_array_append_vals(builder->pending, &(PendingEdge){to, rewards, {0, 1}, NULL}, 1)->len;
        g_hash_table_insert(builder->places, key, GUINT_TO_POINTER(place));
    }
    return &g_array_index(builder->pending, PendingEdge, place - 1);
}

void builder_add(ChainBuilder *builder, int to, const Transition *transition) {
    PendingEdge *edge = find_edge(builder, to, transition);
    builder->chain->inexact |= transition->inexact;
    bool is_small = transition->chance_size == CHANCE_SMALL;
    Ratio small = transition->small_chance;
    if (is_small && (edge->small.num == 0 || edge->small.den == small.den)) {
        edge->small = (Ratio){edge->small.num + small.num, small.den};
        return;
    }
    if (!edge->rest) *(edge->rest = g_new(Fraction, 1)) = fraction_of((Ratio){0, 1});
    g_auto(Fraction) widened = fraction_of(is_small ? small : (Ratio){0, 1});
    mpq_add(edge->rest->q, edge->rest->q, is_small ? widened.q : transition->large_chance);
}

// Most chains have few different chances, so edges share the small ones. Any other chance gets a key of its own,
// marked by a denominator of -1.
static int number_chance(ChainBuilder *builder, const PendingEdge *edge) {
    GArray *chances = builder->chain->chances;
    Ratio key = edge->rest ? (Ratio){chances->len, -1} : edge->small;
    int number = interner_number(builder->chances, &key, sizeof key);
    if (number < (int)chances->len) return number;
    Fraction chance = fraction_of(edge->small);
    if (edge->rest) mpq_add(chance.q, chance.q, edge->rest->q);
    g_array_append_val(chances, chance);
    return number;
}

void builder_end_state(ChainBuilder *builder) {
    Chain *chain = builder->chain;
    for (guint place = 0; place < builder->pending->len; place++) {
        const PendingEdge *edge = &g_array_index(builder->pending, PendingEdge, place);
        g_array_append_vals(chain->edges, &(Edge){edge->to, number_chance(builder, edge), edge->rewards}, 1);
    }
    g_array_append_val(chain->starts, chain->edges->len);
    g_array_set_size(builder->pending, 0);
    g_hash_table_remove_all(builder->places);
}

size_t builder_edges(const ChainBuilder *builder) { return builder->chain->edges->len; }

size_t builder_memory(const ChainBuilder *builder) {
    return interner_memory(builder->chain->rewards) + 2 * interner_memory(builder->chances);
}

Chain *builder_finish(ChainBuilder *builder) { return g_steal_pointer(&builder->chain); }
