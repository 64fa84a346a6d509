#include "runner/run/absentees.h"

#include "runner/base/items.h"
#include "runner/run/precision.h"

bool absentee_row(const Hints *hints, Key pattern, const ResultSet *results, Row *row) {
    Series series = series_at(hints->plan->game, pattern.series);
    if (!series.open || !results_has_series(results, (int)pattern.series) ||
        results_use(results, series.metric) == USE_OBSERVED)
        return false;
    const Row *sibling = results_row(results, results_seek(results, (Key){pattern.series, NO_ITEM, NO_ITEM}));
    *row = (Row){ROW_EXACT, pattern};
    if (sibling->kind == ROW_EXACT) return true;
    *row = hints_zero(hints, pattern, (uint64_t)sibling->trials);
    g_autoptr(GArray) keys = hints->side_trials[AT_POINT] ? side_trials_keys(hints->side_trials[AT_POINT]) : NULL;
    for (guint at = 0; keys && at < keys->len; at++) {
        Key key = g_array_index(keys, Key, at);
        if (!key_selects(pattern, key) || results_find(results, key)) continue;
        Row zero = hints_zero(hints, key, (uint64_t)sibling->trials);
        if (zero.high - zero.low > row->high - row->low) *row = zero;
    }
    return true;
}

typedef struct {
    GHashTable *keys; // those of the tree that came up here
    int players;
} Attendance;

struct Absentees {
    Arena *arena;
    Key pattern;
    const Metric *metric;
    bool is_open;
    GTree *keys;             // all that came up
    GHashTable *attendances; // by point; only of those that can lack an item
};

Absentees *absentees_new(Arena *arena, const Game *game, Key pattern) {
    Series series = series_at(game, pattern.series);
    bool is_open = series.open && series.kind == SERIES_METRIC && game->kind == GAME_SCRIPT;
    GTree *keys = arena_keep(arena, g_tree_new((GCompareFunc)key_compare), (GDestroyNotify)g_tree_unref);
    return arena_copy(arena, Absentees, arena, pattern, series.about, is_open, keys, arena_table(arena, NULL, NULL));
}

void absentees_note(Absentees *absentees, int point, const Plan *plan, const ResultSet *results) {
    int series = (int)absentees->pattern.series;
    Attendance *attendance = g_hash_table_lookup(absentees->attendances, GINT_TO_POINTER(point));
    if (!absentees->is_open || results_use(results, series) != USE_ADDED) {
        g_hash_table_remove(absentees->attendances, GINT_TO_POINTER(point));
        return;
    }
    if (!attendance) {
        attendance = arena_copy(absentees->arena, Attendance, arena_table(absentees->arena, NULL, NULL), plan->players);
        g_hash_table_insert(absentees->attendances, GINT_TO_POINTER(point), attendance);
    }
    g_hash_table_remove_all(attendance->keys);
    for (guint at = results_seek(results, (Key){series, NO_ITEM, NO_ITEM});
         at < results->rows->len && results_row(results, at)->key.series == series; at++) {
        const Key *key = &results_row(results, at)->key;
        if (key->item == NO_ITEM || !key_selects(absentees->pattern, *key)) continue;
        Key *known = g_tree_lookup(absentees->keys, key);
        if (!known) {
            known = arena_own(absentees->arena, g_memdup2(key, sizeof *key));
            g_tree_insert(absentees->keys, known, known);
        }
        g_hash_table_add(attendance->keys, known);
    }
}

static bool is_missing_seat(const char *what, int64_t item, int players) {
    return players > 0 && g_strcmp0(what, "seat") == 0 && !item_is_name(item) && item > players;
}

bool absentees_find(const Absentees *absentees, int point, Key *key) {
    const Attendance *attendance = g_hash_table_lookup(absentees->attendances, GINT_TO_POINTER(point));
    if (!attendance) return false;
    for (GTreeNode *node = g_tree_node_first(absentees->keys); node; node = g_tree_node_next(node)) {
        const Key *each = g_tree_node_key(node);
        if (g_hash_table_contains(attendance->keys, each) ||
            is_missing_seat(absentees->metric->item, each->item, attendance->players) ||
            is_missing_seat(absentees->metric->item2, each->item2, attendance->players))
            continue;
        *key = *each;
        return true;
    }
    return false;
}
