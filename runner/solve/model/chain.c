#include "runner/solve/model/chain.h"

static void clear_chance(gpointer chance) { chance_clear(chance); }

static Interner *rewards_new(void) {
    Interner *rewards = interner_new();
    interner_number(rewards, "", 0);
    return rewards;
}

Chain *chain_new(void) {
    Chain *chain = g_new(Chain, 1);
    *chain = (Chain){g_array_set_size(g_array_new(false, true, sizeof(guint)), 1),
                     g_array_sized_new(false, false, sizeof(Edge), 1),
                     g_array_new(false, false, sizeof(int)),
                     g_array_new(false, false, sizeof(double)),
                     g_array_new(false, false, sizeof(Chance)),
                     rewards_new()};
    g_array_set_clear_func(chain->chances, clear_chance);
    return chain;
}

void chain_free(Chain *chain) {
    g_array_unref(chain->starts);
    g_array_unref(chain->edges);
    g_array_unref(chain->labels);
    g_array_unref(chain->reals);
    g_array_unref(chain->chances);
    interner_free(chain->rewards);
    g_clear_pointer(&chain->settled, interner_free);
    g_free(chain->within_step);
    g_free(chain);
}

void chain_tidy_rewards(Chain *chain) {
    g_autoptr(Interner) all = chain->rewards;
    g_autofree int *numbers = g_new0(int, interner_count(all));
    chain->rewards = rewards_new();
    for (guint at = 0; at < chain->edges->len; at++) {
        int *list = &g_array_index(chain->edges, Edge, at).rewards;
        if (*list != NO_REWARDS && !numbers[*list]) {
            size_t size;
            const void *bytes = interner_bytes(all, *list, &size);
            numbers[*list] = interner_number(chain->rewards, bytes, size);
        }
        *list = numbers[*list];
    }
}
