// A view, an event or a state as a tree of keys and numbers. It is the same tree whether it was made from the runtime's
// values or from packed bytes, apart from the order of a table's keyed entries.
#pragma once

#include "runner/bots/learned/scene/keys.h"
#include "runner/lua/runtime/runtime.h"

typedef enum {
    ITEM_NUMBER,
    ITEM_NAME,   // a text of one word, or a flag
    ITEM_PHRASE, // any other text. Its entries are its words and numbers, or the letters of what looks like a board.
    ITEM_TABLE,
} ItemKind;

typedef struct {
    uint64_t key; // under which its table holds it. That of the Nth entry of a list is the id of the number N.
    uint64_t id;  // equal for equal values
    float number; // of a word: its place in the alphabet, if it is one letter; or ANCHORED; else 0
    ItemKind kind;
    uint32_t first, listed, count; // its entries, of which those that make a list come first
} Item;

enum { ANCHORED = -1 };

typedef struct {
    Item *items;
    uint32_t count, capacity;
    int64_t values_left;
    bool has_phrases;  // or ever had
    GHashTable *names; // optional: gets the text of each key, by that key

    const Runtime *rt; // whose lasting texts have their keys here, or 0 until they are needed
    uint64_t *text_keys;
} Scene;

#define ID_TRUE UINT64_C(0x7b1e5a3c9d20f486)
#define ID_FALSE UINT64_C(0x1c64d08f37a9be52)

void scene_clear(Scene *scene);

// Adds so many blank items, and gives the place of the first. Any adding may move the others.
uint32_t scene_add(Scene *scene, uint32_t count);

// Each of these fills the item at a place, apart from its key, and adds its entries. Those that give a flag are false,
// and leave nonsense, if it has more than MOST_VALUES.
bool scene_read_value(Scene *scene, uint32_t place, const Runtime *rt, RtValue value);
bool scene_read_packed(Scene *scene, uint32_t place, const void *bytes);
void scene_read_legal(Scene *scene, uint32_t place, const ScriptView *view);
void item_set_number(Item *item, double number);

// The key of a table's entry, or of a local.
uint64_t scene_key(Scene *scene, const Runtime *rt, RtValue key);
uint64_t scene_named_key(Scene *scene, const char *bytes, size_t length);

static inline const Item *scene_entries(const Scene *scene, const Item *item) { return scene->items + item->first; }

// Where a word of any phrase is also the value of one of the table's fields, it is given that field's key as its id. So
// with trump = "H", the card "QH" reads as the queen of trumps.
void scene_anchor_words(Scene *scene, const Item *table);

// What a table calls itself under a key such as `ask`, apart from any numbers in that text; or 0.
uint64_t scene_title(const Scene *scene, const Item *table, uint64_t key);

// Stands for the keys that it has.
uint64_t scene_outline(const Scene *scene, const Item *table);

// Names the field of a packed table that has the most values, as in "the field `log`". The caller frees it.
char *packed_largest_field(const void *bytes);
