// Versions of a game are tallied and stored side by side, so a metric must have one number in all of them.
#include "runner/lua/sandbox/play/game.h"

#include <math.h>

static void renumber_metrics(Arena *arena, ScriptGame *loaded, const GArray *all, GHashTable *numbers) {
    Game *game = &loaded->game;
    Metric *metrics = memcpy(arena_zeros(arena, Metric, all->len + 1), all->data, all->len * sizeof(Metric));
    Shape *ranges = arena_zeros(arena, Shape, all->len);
    for (guint at = 0; at < all->len; at++) ranges[at] = (Shape){.least = -INFINITY, .most = INFINITY, .absent = true};
    int win = loaded->win, aim = game->aim.metric;
    for (int own = 0; game->metrics[own].name; own++) {
        int shared = GPOINTER_TO_INT(g_hash_table_lookup(numbers, game->metrics[own].name));
        metrics[shared] = game->metrics[own];
        ranges[shared] = loaded->ranges[own];
        if (own == win) loaded->win = shared;
        if (own == aim) game->aim.metric = shared;
    }
    game->metrics = metrics;
    loaded->ranges = ranges;
}

void script_share_metrics(Arena *arena, const GPtrArray *games) {
    GArray *all = arena_array(arena, sizeof(Metric));
    GHashTable *numbers = arena_table(arena, g_str_hash, g_str_equal);
    for (guint at = 0; at < games->len; at++)
        for (const Metric *metric = ((const Game *)games->pdata[at])->metrics; metric->name; metric++) {
            if (g_hash_table_contains(numbers, metric->name)) continue;
            g_hash_table_insert(numbers, (gpointer)metric->name, GUINT_TO_POINTER(all->len));
            g_array_append_vals(all, metric, 1);
        }
    for (guint at = 0; at < games->len; at++) renumber_metrics(arena, games->pdata[at], all, numbers);
}

bool script_has_metric(const Game *game, int metric) { return !((const ScriptGame *)game)->ranges[metric].absent; }
