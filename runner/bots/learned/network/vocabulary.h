// Which row of the network each input and each action has. One gets its row once it has come up in several games of a
// batch, so what is new in every game takes no memory.
#pragma once

#include "runner/bots/learned/scene/keys.h"

// The lowest bits of a row's key say what it is for.
enum {
    FOR_AMOUNT = 1, // a number's size, whose scale must be found; else a flag
    FOR_ACTION = 2,
    FOR_EXTRA = 4,  // a combination that the bot can do without
    FOR_DETAIL = 8, // such as events, which mostly turn out not to matter, and so are learnt slowly
    PURPOSES = 16,
};

static inline uint64_t key_for(uint64_t key, unsigned purpose) { return key - key % PURPOSES + purpose; }

typedef struct {
    KeyMap rows;
    GArray *keys; // of uint64_t, by row
    uint32_t inputs, names, extras;
} Vocabulary;

void vocabulary_init(Vocabulary *vocabulary);
void vocabulary_clear(Vocabulary *vocabulary);

// False if it has all that it may of that purpose.
bool vocabulary_add(Vocabulary *vocabulary, uint64_t key);

static inline uint64_t vocabulary_key(const Vocabulary *vocabulary, uint32_t row) {
    return g_array_index(vocabulary->keys, uint64_t, row);
}

// A key that has no row.
typedef struct {
    uint64_t key, field; // the field of the view that it came from
    uint32_t games, last_game;
} Novelty;

typedef struct {
    KeyMap places; // in the list, from 1
    GArray *list;
    uint32_t game; // any number that differs from one game to the next
} Novelties;

void novelties_init(Novelties *novelties);
void novelties_clear(Novelties *novelties);
void novelties_note(Novelties *novelties, uint64_t key, uint64_t field);

// Asked only between views, so that what is noted does not depend on the order of a table.
static inline bool novelties_have_room(const Novelties *novelties) { return novelties->list->len < 20000; }

// Adds those of a list of Novelty that have come up often enough, in the order of their keys. Gives NULL if all had
// room; or else one of those that did not, from the field that had the most.
const Novelty *vocabulary_admit(Vocabulary *vocabulary, GArray *novelties);
