#include "runner/bots/learned/network/vocabulary.h"

#include "runner/bots/learned/network/network.h"
#include "runner/bots/learned/scene/limits.h"

enum { GAMES_FOR_A_ROW = 2, GAMES_FOR_AN_EXTRA = 6 };

void vocabulary_init(Vocabulary *vocabulary) {
    *vocabulary = (Vocabulary){.keys = g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), FIXED_ROWS)};
    key_map_init(&vocabulary->rows);
}

void vocabulary_clear(Vocabulary *vocabulary) {
    key_map_clear(&vocabulary->rows);
    g_array_unref(vocabulary->keys);
}

bool vocabulary_add(Vocabulary *vocabulary, uint64_t key) {
    uint32_t *count = key & FOR_EXTRA    ? &vocabulary->extras
                      : key & FOR_ACTION ? &vocabulary->names
                                         : &vocabulary->inputs;
    if (*count == (key & FOR_EXTRA ? MOST_EXTRAS : key & FOR_ACTION ? MOST_NAMES : MOST_INPUTS)) return false;
    ++*count;
    key_map_set(&vocabulary->rows, key, vocabulary->keys->len);
    g_array_append_val(vocabulary->keys, key);
    return true;
}

void novelties_init(Novelties *novelties) {
    *novelties = (Novelties){.list = g_array_new(false, false, sizeof(Novelty))};
    key_map_init(&novelties->places);
}

void novelties_clear(Novelties *novelties) {
    key_map_clear(&novelties->places);
    g_array_unref(novelties->list);
}

void novelties_note(Novelties *novelties, uint64_t key, uint64_t field) {
    uint32_t place = key_map_get(&novelties->places, key);
    if (place) {
        Novelty *novelty = &g_array_index(novelties->list, Novelty, place - 1);
        novelty->games += novelty->last_game != novelties->game;
        novelty->last_game = novelties->game;
    } else if (novelties->list->len < KEY_MAP_VALUES - 1) {
        g_array_append_vals(novelties->list, &(Novelty){key, field, 1, novelties->game}, 1);
        key_map_set(&novelties->places, key, novelties->list->len);
    }
}

static int compare_keys(const void *a, const void *b) {
    const Novelty *one = a, *other = b;
    return (one->key > other->key) - (one->key < other->key);
}

// Adds up the games of equal keys, and leaves only those that have enough.
static void keep_frequent(GArray *novelties) {
    KeyMap games;
    key_map_init(&games);
    Novelty *all = (Novelty *)(void *)novelties->data;
    guint kept = 0;
    for (guint at = 0; at < novelties->len; at++) {
        uint32_t needed = all[at].key & FOR_EXTRA ? GAMES_FOR_AN_EXTRA : GAMES_FOR_A_ROW;
        uint32_t before = key_map_get(&games, all[at].key);
        if (before >= needed) continue;
        key_map_set(&games, all[at].key, MIN(before + all[at].games, needed));
        if (before + all[at].games >= needed) all[kept++] = all[at];
    }
    g_array_sort(g_array_set_size(novelties, kept), compare_keys);
    key_map_clear(&games);
}

const Novelty *vocabulary_admit(Vocabulary *vocabulary, GArray *novelties) {
    keep_frequent(novelties);
    KeyMap refusals;
    key_map_init(&refusals);
    const Novelty *blamed = NULL;
    for (guint at = 0, most = 0; at < novelties->len; at++) {
        const Novelty *novelty = &g_array_index(novelties, Novelty, at);
        if (vocabulary_add(vocabulary, novelty->key) || novelty->key & FOR_EXTRA) continue;
        uint32_t count = MIN(key_map_get(&refusals, novelty->field) + 1, KEY_MAP_VALUES - 1);
        key_map_set(&refusals, novelty->field, count);
        if (count > most) blamed = novelty;
        most = MAX(most, count);
    }
    key_map_clear(&refusals);
    return blamed;
}
