#include "runner/solve/model/chain_builder.h"

#include "runner/solve/model/rewards.h"

enum { FEW_EDGES = 12 }; // up to this many are searched one by one

// An edge of the current state. Its chance is the sum of both parts.
typedef struct {
    Target target;
    Ratio small;
    Fraction *rest; // what would have overflowed; or NULL
} PendingEdge;

struct ChainBuilder {
    Chain *chain;
    bool keeps_labels;
    Interner *chances; // numbered as the chain's: a Ratio, or the digits of a large chance
    Ratio last_chance; // most edges have the chance of the one before
    int last_number;
    PendingEdge *pending;
    int pending_count, pending_room;
    Interner *targets; // numbered as the pending edges, once they are more than a few
    GArray *joined;    // of Reward
};

ChainBuilder *builder_new(bool keeps_labels) {
    ChainBuilder *builder = g_new(ChainBuilder, 1);
    *builder = (ChainBuilder){chain_new(), keeps_labels, interner_new(), .targets = interner_new(),
                              .joined = g_array_new(false, false, sizeof(Reward))};
    return builder;
}

void builder_free(ChainBuilder *builder) {
    for (int at = 0; at < builder->pending_count; at++) chance_clear(&(Chance){.large = builder->pending[at].rest});
    g_free(builder->pending);
    g_clear_pointer(&builder->chain, chain_free);
    interner_free(builder->chances);
    interner_free(builder->targets);
    g_array_unref(builder->joined);
    g_free(builder);
}

static PendingEdge *find_or_add_edge(ChainBuilder *builder, Target target) {
    int count = builder->pending_count, place = count;
    if (count > FEW_EDGES) {
        for (int at = interner_count(builder->targets); at < count; at++)
            interner_number(builder->targets, &builder->pending[at].target, sizeof target);
        place = interner_number(builder->targets, &target, sizeof target);
    }
    if (place < count) return &builder->pending[place];
    if (count == builder->pending_room) {
        builder->pending_room = 2 * count + FEW_EDGES;
        builder->pending = g_renew(PendingEdge, builder->pending, builder->pending_room);
    }
    builder->pending[builder->pending_count++] = (PendingEdge){target, {0, 1}};
    return &builder->pending[place];
}

// Field by field, since a wider read would have to wait for those that were just written.
static inline PendingEdge *find_edge(ChainBuilder *builder, Target target) {
    for (int at = 0; builder->pending_count <= FEW_EDGES && at < builder->pending_count; at++) {
        PendingEdge *edge = &builder->pending[at];
        if (edge->target.to == target.to && edge->target.rewards == target.rewards &&
            edge->target.label == target.label)
            return edge;
    }
    return find_or_add_edge(builder, target);
}

static void add_large(PendingEdge *edge, mpq_srcptr chance) {
    if (!edge->rest) *(edge->rest = g_new(Fraction, 1)) = fraction_of((Ratio){0, 1});
    mpq_add(edge->rest->q, edge->rest->q, chance);
}

static void add_small(PendingEdge *edge, Ratio chance) {
    if (chances_add(edge->small, chance, &edge->small)) return;
    g_auto(Fraction) widened = fraction_of(chance);
    add_large(edge, widened.q);
}

int builder_number_rewards(ChainBuilder *builder, const Reward *rewards, size_t count) {
    return count ? interner_number(builder->chain->rewards, rewards, count * sizeof *rewards) : NO_REWARDS;
}

void builder_add(ChainBuilder *builder, int to, int label, const Transition *transition) {
    int rewards = builder_number_rewards(builder, transition->rewards, transition->reward_count);
    PendingEdge *edge = find_edge(builder, (Target){to, rewards, label});
    builder->chain->inexact |= transition->inexact;
    if (transition->chance_size == CHANCE_SMALL)
        add_small(edge, transition->small_chance);
    else
        add_large(edge, transition->large_chance);
}

void builder_add_product(ChainBuilder *builder, Target target, Ratio lead, int chance) {
    const Chance *own = chain_chance(builder->chain, chance);
    PendingEdge *edge = find_edge(builder, target);
    Ratio small;
    if (!own->large && chances_multiply(lead, own->small, &small)) {
        add_small(edge, small);
        return;
    }
    g_auto(Fraction) product = fraction_of(lead), factor = chance_fraction(own);
    mpq_mul(product.q, product.q, factor.q);
    add_large(edge, product.q);
}

int builder_join_rewards(ChainBuilder *builder, int one, int other) {
    if (one == NO_REWARDS || other == NO_REWARDS) return one + other;
    GArray *joined = g_array_set_size(builder->joined, 0);
    for (int part = 0; part < 2; part++) {
        size_t count;
        const Reward *list = chain_rewards(builder->chain, part ? other : one, &count);
        g_array_append_vals(joined, list, (guint)count);
    }
    rewards_sum(joined);
    return interner_number(builder->chain->rewards, joined->data, joined->len * sizeof(Reward));
}

// Takes over the edge's large part.
static int number_large_chance(ChainBuilder *builder, const PendingEdge *edge) {
    Chance chance = {.small = {0, 1}, .large = edge->rest};
    g_auto(Fraction) small = fraction_of(edge->small);
    mpq_add(chance.large->q, chance.large->q, small.q);
    // The padding keeps the key longer than a Ratio.
    size_t size = mpz_sizeinbase(mpq_numref(chance.large->q), 16) + mpz_sizeinbase(mpq_denref(chance.large->q), 16) +
                  sizeof(Ratio) + 3;
    g_autofree char *digits = mpq_get_str(g_malloc0(size), 16, chance.large->q);
    int number = interner_number(builder->chances, digits, size);
    if (number < (int)builder->chain->chances->len) {
        chance_clear(&chance);
        return number;
    }
    g_array_append_vals(builder->chain->reals, &(double){exact_real(chance.large->q)}, 1);
    g_array_append_val(builder->chain->chances, chance);
    return number;
}

static int number_chance(ChainBuilder *builder, const PendingEdge *edge) {
    if (edge->rest) return number_large_chance(builder, edge);
    if (edge->small.num == builder->last_chance.num && edge->small.den == builder->last_chance.den)
        return builder->last_number;
    builder->last_chance = edge->small;
    builder->last_number = interner_number(builder->chances, &edge->small, sizeof edge->small);
    if (builder->last_number < (int)builder->chain->chances->len) return builder->last_number;
    g_array_append_vals(builder->chain->reals, &(double){exact_ratio_real(edge->small)}, 1);
    g_array_append_vals(builder->chain->chances, &(Chance){edge->small}, 1);
    return builder->last_number;
}

int builder_number_chance(ChainBuilder *builder, const Chance *chance) {
    PendingEdge edge = {.small = chance->small};
    if (chance->large) add_large(&edge, chance->large->q);
    return number_chance(builder, &edge);
}

void builder_copy_state(ChainBuilder *builder, const Edge *edges, guint count) {
    g_array_append_val(builder->chain->starts, g_array_append_vals(builder->chain->edges, edges, count)->len);
}

void builder_end_state(ChainBuilder *builder) {
    Chain *chain = builder->chain;
    guint first = chain->edges->len;
    g_array_set_size(chain->edges, first + (guint)builder->pending_count);
    if (builder->keeps_labels) g_array_set_size(chain->labels, chain->edges->len);
    for (int place = 0; place < builder->pending_count; place++) {
        const PendingEdge *edge = &builder->pending[place];
        g_array_index(chain->edges, Edge, first + place) =
            (Edge){edge->target.to, number_chance(builder, edge), edge->target.rewards};
        if (builder->keeps_labels) g_array_index(chain->labels, int, first + place) = edge->target.label;
    }
    g_array_append_val(chain->starts, chain->edges->len);
    builder->pending_count = 0;
    interner_empty(builder->targets);
}

void builder_rewind(ChainBuilder *builder, int state) {
    Chain *chain = builder->chain;
    chain->edges->len = g_array_index(chain->starts, guint, state);
    chain->starts->len = (guint)state + 1;
}

Chain *builder_chain(const ChainBuilder *builder) { return builder->chain; }

size_t builder_edges(const ChainBuilder *builder) { return builder->chain->edges->len + builder->pending_count; }

size_t builder_memory(const ChainBuilder *builder) {
    return interner_memory(builder->chain->rewards) + 2 * interner_memory(builder->chances) +
           interner_memory(builder->targets) + builder->pending_count * sizeof(PendingEdge);
}

Chain *builder_finish(ChainBuilder *builder) { return g_steal_pointer(&builder->chain); }
