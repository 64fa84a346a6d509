#include "runner/solve/steps/tapes.h"

#include "runner/base/packed.h"
#include "runner/solve/model/components.h"
#include "runner/solve/steps/fold_loops.h"

Tapes *tapes_new(const Game *game) {
    Tapes *tapes = g_new(Tapes, 1);
    *tapes = (Tapes){builder_new(false),
                     interner_new(),
                     interner_new(),
                     g_array_new(false, false, sizeof(StateNote)),
                     g_array_new(false, false, sizeof(int)),
                     g_array_new(false, false, sizeof(int)),
                     g_array_new(false, true, sizeof(int)),
                     g_string_new(NULL),
                     g_string_new(NULL),
                     .game = game};
    return tapes;
}

void tapes_free(Tapes *tapes) {
    builder_free(tapes->builder);
    interner_free(tapes->nodes);
    interner_free(tapes->all);
    g_array_unref(tapes->notes);
    g_array_unref(tapes->origins);
    g_array_unref(tapes->order);
    g_array_unref(tapes->places);
    g_string_free(tapes->node, true);
    g_string_free(tapes->tape, true);
    g_free(tapes);
}

size_t tapes_memory(const Tapes *tapes) { return interner_memory(tapes->nodes) + interner_memory(tapes->all); }

static bool only_goes_on(const Chain *draft) {
    for (int state = 0; state < chain_states(draft); state++)
        FOR_EDGES (edge, draft, state)
            if (edge->to >= 0 && edge->to <= state) return false;
    return true;
}

// Fills the order and the places, so that each state comes before those that it leads to. False if a loop forbids it.
static bool sort_draft(Tapes *tapes, const Chain *draft) {
    int count = chain_states(draft);
    int *order = &g_array_index(g_array_set_size(tapes->order, (guint)count), int, 0),
        *places = &g_array_index(g_array_set_size(tapes->places, (guint)count), int, 0);
    if (!order_by_links(0, count, &g_array_index(draft->starts, guint, 0), draft->edges->data, sizeof(Edge), order,
                        places))
        return false;
    for (int place = 0; place < count; place++) places[order[place]] = place;
    return true;
}

typedef enum { ORDER_AS_DRAFTED, ORDER_SORTED, ORDER_NONE } Order;

static Order fold_draft(Tapes *tapes, StateNote *notes) {
    fold_step(tapes->builder, notes);
    const Chain *draft = tapes_chain(tapes);
    return only_goes_on(draft) ? ORDER_AS_DRAFTED : sort_draft(tapes, draft) ? ORDER_SORTED : ORDER_NONE;
}

static void begin_tape(Tapes *tapes, const Tape *head) {
    tapes->tape->len = 0;
    memcpy(packed_extend(tapes->tape, sizeof *head), head, sizeof *head);
}

// Gives a copy, which may be changed until it is added to the tape.
static TapeNode *begin_node(Tapes *tapes, int seat, const Edge *edges, int count) {
    tapes->node->len = 0;
    TapeNode *node = (TapeNode *)(void *)packed_extend(tapes->node, sizeof *node + count * sizeof *edges);
    *node = (TapeNode){count, (uint16_t)seat};
    for (int at = 0; at < count; at++) {
        node->edges[at] = edges[at];
        node->has_rewards |= edges[at].rewards != NO_REWARDS;
    }
    return node;
}

static const TapeNode *keep_node(Tapes *tapes) {
    return interner_bytes(tapes->nodes, interner_number(tapes->nodes, tapes->node->str, tapes->node->len), NULL);
}

// Large tapes that follow each other mostly differ in a few nodes.
static const TapeNode *keep_node_at(Tapes *tapes, int place) {
    const TapeNode *node = (const TapeNode *)(void *)tapes->node->str,
                   *last = tapes->last && place < tapes->last->size ? tapes->last->nodes[place] : NULL;
    return last && last->count == node->count && memcmp(last, node, tapes->node->len) == 0 ? last : keep_node(tapes);
}

static void add_node(Tapes *tapes, const void *kept) {
    memcpy(packed_extend(tapes->tape, sizeof kept), (const void *)&kept, sizeof kept);
}

static int end_tape(Tapes *tapes) { return interner_number(tapes->all, tapes->tape->str, tapes->tape->len); }

int tapes_finish_draft(Tapes *tapes, int leaf_count) {
    StateNote *notes = &g_array_index(tapes->notes, StateNote, 0);
    const Chain *draft = tapes_chain(tapes);
    Order order = fold_draft(tapes, notes);
    FoldedRewards folded = {0};
    if (order == ORDER_NONE && tapes->game) {
        if (fold_loops(tapes->builder, notes, tapes->game, &folded))
            order = fold_draft(tapes, notes);
        else
            tapes->game = NULL;
    }
    bool is_sorted = order == ORDER_SORTED;
    begin_tape(tapes, &(Tape){chain_states(draft), leaf_count, (int)draft->edges->len, order == ORDER_NONE,
                              folded.had_rewards, folded.largest_gain});
    g_array_set_size(tapes->origins, (guint)chain_states(draft));
    for (int place = 0; place < chain_states(draft); place++) {
        int state = is_sorted ? g_array_index(tapes->order, int, place) : place;
        g_array_index(tapes->origins, int, place) = notes[state].origin;
        TapeNode *node = begin_node(tapes, notes[state].seat, chain_edges(draft, state),
                                    (int)(chain_edges(draft, state + 1) - chain_edges(draft, state)));
        for (Edge *edge = node->edges; is_sorted && edge < node->edges + node->count; edge++)
            if (edge->to >= 0) edge->to = g_array_index(tapes->places, int, edge->to);
        add_node(tapes, keep_node_at(tapes, place));
    }
    tapes_drop_draft(tapes);
    int tape = end_tape(tapes);
    tapes->last = tape_at(tapes, tape);
    return tape;
}

void tapes_drop_draft(Tapes *tapes) {
    builder_rewind(tapes->builder, 0);
    tapes->notes->len = 0;
}

struct Adoption {
    Tapes *tapes;
    const Tapes *others;
    GArray *tape_numbers, *chances, *rewards; // of int, by the others' numbers: its own plus 1, once known
    GHashTable *nodes;                        // likewise by their addresses
};

Adoption *adoption_new(Tapes *tapes, const Tapes *others) {
    Adoption *adoption = g_new(Adoption, 1);
    *adoption = (Adoption){tapes,
                           others,
                           g_array_new(false, true, sizeof(int)),
                           g_array_new(false, true, sizeof(int)),
                           g_array_new(false, true, sizeof(int)),
                           g_hash_table_new(NULL, NULL)};
    return adoption;
}

void adoption_free(Adoption *adoption) {
    g_array_unref(adoption->tape_numbers);
    g_array_unref(adoption->chances);
    g_array_unref(adoption->rewards);
    g_hash_table_unref(adoption->nodes);
    g_free(adoption);
}

static int *known_number(GArray *numbers, int other) {
    if ((guint)other >= numbers->len) g_array_set_size(numbers, (guint)other + 1);
    return &g_array_index(numbers, int, other);
}

int adopt_rewards(Adoption *adoption, int rewards) {
    int *number = known_number(adoption->rewards, rewards);
    if (*number) return *number - 1;
    size_t count;
    const Reward *list = chain_rewards(tapes_chain(adoption->others), rewards, &count);
    *number = 1 + builder_number_rewards(adoption->tapes->builder, list, count);
    return *number - 1;
}

static int adopt_chance(Adoption *adoption, int chance) {
    int *number = known_number(adoption->chances, chance);
    if (!*number)
        *number =
            1 + builder_number_chance(adoption->tapes->builder, chain_chance(tapes_chain(adoption->others), chance));
    return *number - 1;
}

static const TapeNode *adopt_node(Adoption *adoption, const TapeNode *other) {
    const TapeNode *kept = g_hash_table_lookup(adoption->nodes, other);
    if (kept) return kept;
    TapeNode *node = begin_node(adoption->tapes, other->seat, other->edges, other->count);
    for (Edge *edge = node->edges; edge < node->edges + node->count; edge++)
        *edge = (Edge){edge->to, adopt_chance(adoption, edge->chance), adopt_rewards(adoption, edge->rewards)};
    kept = keep_node(adoption->tapes);
    g_hash_table_insert(adoption->nodes, (gpointer)other, (gpointer)kept);
    return kept;
}

int adopt_tape(Adoption *adoption, int tape) {
    Tapes *tapes = adoption->tapes;
    int *number = known_number(adoption->tape_numbers, tape);
    builder_chain(tapes->builder)->inexact |= tapes_chain(adoption->others)->inexact;
    if (*number) return *number - 1;
    const Tape *other = tape_at(adoption->others, tape);
    begin_tape(tapes, other);
    for (int at = 0; at < other->size; at++) add_node(tapes, adopt_node(adoption, other->nodes[at]));
    *number = 1 + end_tape(tapes);
    return *number - 1;
}
