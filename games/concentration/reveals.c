// Builds the graph a layer at a time, merging equal states. Only two layers' states are kept, since the edges say all
// that the solver needs.
//
// A state is a list of runs (unseen cards, groups with that many). A new deck of 13 ranks of four and two jokers is
// (2, 1), (4, 13). Showing a card moves one group down by one. A group with an odd number of unseen cards has a known
// one, so a card from it makes a pair.
#include "games/concentration/reveals.h"

#include "games/core/interner.h"

// A state's runs go by ascending unseen count. It starts with a header whose `unseen` is the number of unseen
// mates of a first card that is face up, or 0.
typedef struct {
    uint16_t unseen, groups;
} Run;

typedef struct {
    Interner *states;
    GArray *pairs; // the layer's
} Frontier;

static Frontier frontier_new(Layer *layer) {
    layer->pairs = g_array_new(false, false, sizeof(int));
    return (Frontier){interner_new(), layer->pairs};
}

static int frontier_place(Frontier *frontier, const GArray *runs, int pairs) {
    int place = interner_number(frontier->states, runs->data, runs->len * sizeof(Run));
    if (place == (int)frontier->pairs->len) g_array_append_val(frontier->pairs, pairs);
    return place;
}

static void add_groups(GArray *runs, int unseen, int groups) {
    if (unseen == 0) return;
    guint at = 1;
    while (at < runs->len && g_array_index(runs, Run, at).unseen < unseen) at++;
    if (at == runs->len || g_array_index(runs, Run, at).unseen != unseen)
        g_array_insert_vals(runs, at, &(Run){(uint16_t)unseen, 0}, 1);
    Run *run = &g_array_index(runs, Run, at);
    run->groups = (uint16_t)(run->groups + groups);
    if (run->groups == 0) g_array_remove_index(runs, at);
}

static void expand(const Interner *states, int from, Layer *layer, Frontier *next, GArray *scratch) {
    size_t size;
    const Run *runs = interner_bytes(states, from, &size);
    guint count = (guint)(size / sizeof *runs);
    int mates = runs[0].unseen, pairs = g_array_index(layer->pairs, int, from);
    for (guint at = 1; at < count; at++) {
        int unseen = runs[at].unseen;
        bool mate_known = unseen % 2;
        g_array_append_vals(g_array_set_size(scratch, 0), runs, count);
        add_groups(scratch, unseen, -1);
        add_groups(scratch, unseen - 1, 1);
        g_array_index(scratch, Run, 0).unseen = (uint16_t)(mates || mate_known ? 0 : unseen - 1);

        int to = frontier_place(next, scratch, pairs + mate_known);
        uint16_t lucky_ways = (uint16_t)(unseen == mates ? mates : 0);
        uint16_t other_ways = (uint16_t)(unseen * runs[at].groups - lucky_ways);
        if (lucky_ways) g_array_append_vals(layer->reveals, &(Reveal){from, to, lucky_ways, false, true, true}, 1);
        if (other_ways)
            g_array_append_vals(layer->reveals, &(Reveal){from, to, other_ways, mates > 0, mate_known, false}, 1);
    }
}

Reveals *reveals_new(const Concentration *game, int64_t state_limit, const Answers *answers) {
    g_autoptr(Reveals) reveals = g_new(Reveals, 1);
    *reveals = (Reveals){game->cards, g_new0(Layer, game->cards + 1)};
    g_autoptr(GArray) scratch = g_array_set_size(g_array_new(false, true, sizeof(Run)), 1);
    for (int group = 1; group <= game->groups; group++) add_groups(scratch, game->group_size[group], 1);

    Frontier frontier = frontier_new(reveals->layers);
    frontier_place(&frontier, scratch, 0);
    // Where states have many reveals, those fill the memory first, so they count instead.
    enum { REVEALS_IN_A_STATE = 3 };
    int64_t states = 1;
    for (int shown = 0; shown < game->cards && states <= state_limit && answers_going(answers); shown++) {
        Layer *layer = &reveals->layers[shown];
        layer->reveals = g_array_new(false, false, sizeof(Reveal));
        Frontier next = frontier_new(layer + 1);
        for (guint from = 0; from < frontier.pairs->len && states + next.pairs->len <= state_limit; from++)
            expand(frontier.states, (int)from, layer, &next, scratch);
        states += MAX(next.pairs->len, layer->reveals->len / REVEALS_IN_A_STATE);
        interner_free(frontier.states);
        frontier = next;
    }
    interner_free(frontier.states);
    return states <= state_limit && answers_going(answers) ? g_steal_pointer(&reveals) : NULL;
}

void reveals_free(Reveals *reveals) {
    for (int shown = 0; shown <= reveals->cards; shown++) {
        g_clear_pointer(&reveals->layers[shown].pairs, g_array_unref);
        g_clear_pointer(&reveals->layers[shown].reveals, g_array_unref);
    }
    g_free(reveals->layers);
    g_free(reveals);
}
