#include "runner/bots/learned/scene/scene.h"

#include "runner/base/limits.h"
#include "runner/base/text.h"
#include "runner/bots/learned/scene/limits.h"
#include "runner/lua/runtime/tables.h"

#include <math.h>

enum { MOST_WORDS = 16, MOST_ANCHORS = 32, MOST_LETTERS = 512, MOST_KEY_NAMES = 20000 };

// The lowest bit of a text's id says that it is a phrase, so that a name need not be looked at twice.
enum { PHRASE_BIT = 1 };

void scene_clear(Scene *scene) {
    g_free(scene->items);
    g_free(scene->text_keys);
}

uint32_t scene_add(Scene *scene, uint32_t count) {
    uint32_t first = scene->count;
    scene->count += count;
    if (G_UNLIKELY(scene->count > scene->capacity))
        scene->items = g_renew(Item, scene->items, scene->capacity = 2 * scene->count);
    return first;
}

static inline void set_item(Item *item, ItemKind kind, uint64_t id, float number) {
    item->id = id;
    item->number = number;
    item->kind = kind;
    item->first = item->listed = item->count = 0;
}

static inline void set_whole(Item *item, int64_t whole) {
    set_item(item, ITEM_NUMBER, key_of_whole(whole), (float)CLAMP(whole, -(int64_t)MAX_AMOUNT, (int64_t)MAX_AMOUNT));
}

void item_set_number(Item *item, double number) {
    if (!isfinite(number))
        set_item(item, ITEM_NAME, key_of_name(isnan(number) ? "nan" : number > 0 ? "inf" : "-inf"), 0);
    else if (fabs(number) >= MAX_AMOUNT || number == (double)(int64_t)number)
        set_whole(item, (int64_t)CLAMP(number, -MAX_AMOUNT, MAX_AMOUNT));
    else
        set_item(item, ITEM_NUMBER, key_join(rt_float(number).bits, 0), (float)number);
}

// --- Texts

static inline bool is_letter(char byte) { return g_ascii_isalpha(byte) || (uint8_t)byte >= 0x80; }

// Of the word or the number that a text begins with, or 0. Two capitals are two words, as in the card "QH".
static size_t word_length(const char *bytes, size_t length, bool is_whole_text) {
    enum { MOST_DIGITS = 9 };
    size_t end = 0;
    if (is_whole_text && length == 2 && g_ascii_isupper(bytes[0]) && g_ascii_isalpha(bytes[1]) &&
        strchr("CDHScdhs", bytes[1]))
        return 1;
    while (end < length && is_letter(bytes[end])) end++;
    if (end) return end;
    while (end < MIN(length, MOST_DIGITS) && g_ascii_isdigit(bytes[end])) end++;
    return end;
}

// As in "x..o" or "0120": it has a sign many times, or few different ones.
static bool looks_like_a_board(const char *bytes, size_t length) {
    uint64_t seen = 0;
    size_t signs = 0, digits = 0;
    for (size_t at = 0; at < length; at++) {
        seen |= UINT64_C(1) << (uint8_t)bytes[at] % 64;
        signs += !is_letter(bytes[at]) && !g_ascii_isdigit(bytes[at]) &&
                 (bytes[at] != ' ' || at == 0 || bytes[at - 1] == ' ');
        digits += g_ascii_isdigit(bytes[at]);
    }
    size_t kinds = (size_t)__builtin_popcountll(seen);
    return length >= 3 && length <= MOST_LETTERS &&
           (2 * signs > length || (digits == length && length > 3) || (kinds <= 4 && length >= 2 * kinds));
}

static uint64_t id_of_text(const char *bytes, size_t length) {
    bool is_phrase = length > 0 && (!is_letter(bytes[0]) || word_length(bytes, length, true) < length ||
                                    (length > 3 && looks_like_a_board(bytes, length)));
    return key_of_text(bytes, length) | is_phrase;
}

static void add_word(Scene *scene, uint32_t nth, const char *bytes, size_t length) {
    uint32_t place = scene_add(scene, 1);
    Item *word = &scene->items[place];
    word->key = key_of_whole(nth);
    int64_t whole = 0;
    for (size_t at = 0; at < length && g_ascii_isdigit(bytes[at]); at++) whole = 10 * whole + bytes[at] - '0';
    if (g_ascii_isdigit(*bytes))
        set_whole(word, whole);
    else
        set_item(word, ITEM_NAME, key_of_text(bytes, length),
                 length == 1 && g_ascii_isalpha(*bytes) ? (float)(*bytes % 32) : 0);
}

static void read_phrase(Scene *scene, uint32_t place, uint64_t id, const char *bytes, size_t length) {
    uint32_t first = scene->count, count = 0;
    scene->has_phrases = true;
    bool is_board = looks_like_a_board(bytes, length);
    for (size_t at = 0; at < length && (is_board || count < MOST_WORDS);) {
        size_t size = is_board ? 1 : word_length(bytes + at, length - at, at == 0);
        if (size) add_word(scene, ++count, bytes + at, size);
        at += MAX(size, 1);
    }
    Item *item = &scene->items[place];
    *item = (Item){item->key, id, 0, ITEM_PHRASE, first, count, count};
}

static inline void read_text(Scene *scene, uint32_t place, uint64_t id, const char *bytes, size_t length) {
    if (id & PHRASE_BIT)
        read_phrase(scene, place, id, bytes, length);
    else
        set_item(&scene->items[place], ITEM_NAME, id, 0);
}

static void read_any_text(Scene *scene, uint32_t place, const char *bytes, size_t length) {
    read_text(scene, place, id_of_text(bytes, length), bytes, length);
}

uint64_t scene_named_key(Scene *scene, const char *bytes, size_t length) {
    uint64_t key = id_of_text(bytes, length);
    if (scene->names && g_hash_table_size(scene->names) < MOST_KEY_NAMES && !g_hash_table_contains(scene->names, &key))
        g_hash_table_insert(scene->names, g_memdup2(&key, sizeof key), g_strndup(bytes, length));
    return key;
}

// --- Tables

// Takes so many of the values that are left. Where they run out, the item becomes a harmless name.
static bool open_table(Scene *scene, uint32_t place, uint32_t count) {
    if (G_LIKELY((scene->values_left -= count) >= 0)) return true;
    set_item(&scene->items[place], ITEM_NAME, 0, 0);
    return false;
}

static void close_table(Scene *scene, uint32_t place, uint32_t first, uint32_t listed, uint32_t count) {
    uint64_t id = count;
    for (const Item *entry = scene->items + first; entry < scene->items + first + count; entry++)
        id += key_join(entry->key, entry->id);
    Item *item = &scene->items[place];
    *item = (Item){item->key, id, 0, ITEM_TABLE, first, listed, count};
}

// --- From the runtime

static inline uint64_t id_of_runtime_text(Scene *scene, uint64_t number) {
    const RtText *text = &scene->rt->texts[number];
    bool lasts = number < scene->rt->lasting_texts;
    if (G_LIKELY(lasts && scene->text_keys[number])) return scene->text_keys[number];
    uint64_t id = id_of_text(text->bytes, text->length);
    if (lasts) scene->text_keys[number] = id;
    return id;
}

static void turn_to(Scene *scene, const Runtime *rt) {
    if (G_LIKELY(scene->rt == rt)) return;
    g_free(scene->text_keys);
    scene->text_keys = g_new0(uint64_t, rt->lasting_texts);
    scene->rt = rt;
}

static void read_table(Scene *scene, uint32_t place, const RtTable *table, int depth);

static inline void read_value(Scene *scene, uint32_t place, RtValue value, int depth) {
    Item *item = &scene->items[place];
    if (value.tag == TAG_INTEGER) {
        set_whole(item, rt_as_integer(value));
    } else if (value.tag == TAG_TEXT) {
        const RtText *text = &scene->rt->texts[value.bits];
        read_text(scene, place, id_of_runtime_text(scene, value.bits), text->bytes, text->length);
    } else if (value.tag == TAG_TABLE && depth <= MAX_DEPTH) {
        read_table(scene, place, rt_as_table(value), depth + 1);
    } else if (value.tag == TAG_FLOAT) {
        item_set_number(item, rt_as_float(value));
    } else {
        set_item(item, ITEM_NAME, rt_is_true(value) ? ID_TRUE : ID_FALSE, 0);
    }
}

static inline uint64_t key_of_value(Scene *scene, RtValue key) {
    if (key.tag == TAG_TEXT && G_UNLIKELY(scene->names))
        return scene_named_key(scene, scene->rt->texts[key.bits].bytes, scene->rt->texts[key.bits].length);
    if (key.tag == TAG_TEXT) return id_of_runtime_text(scene, key.bits);
    Item item = {.id = rt_is_true(key) ? ID_TRUE : ID_FALSE};
    if (key.tag == TAG_INTEGER) set_whole(&item, rt_as_integer(key));
    if (key.tag == TAG_FLOAT) item_set_number(&item, rt_as_float(key));
    return item.id;
}

// As in packed data, a table that has a key before 1 has no list.
static uint32_t count_listed(const RtTable *table) {
    for (uint32_t at = 0; (table->size || table->gaps) && at < rt_node_count(table); at++) {
        RtValue key = table->nodes[at].tag == TAG_NIL ? rt_nil() : rt_node_key(table, at);
        if (key.tag == TAG_FALSE || key.tag == TAG_TRUE || (key.tag == TAG_INTEGER && rt_as_integer(key) < 1)) return 0;
    }
    return rt_listed_count(table);
}

static void read_table(Scene *scene, uint32_t place, const RtTable *table, int depth) {
    uint32_t listed = count_listed(table), nodes = rt_node_count(table), count = 0;
    for (uint32_t at = 0; table->gaps && at < table->size; at++) count += table->array[at].tag != TAG_NIL;
    if (!table->gaps) count = table->size;
    for (uint32_t at = 0; at < nodes; at++) count += table->nodes[at].tag != TAG_NIL;
    if (!open_table(scene, place, count)) return;
    uint32_t first = scene_add(scene, count), next = first;
    for (uint32_t at = 0; at < listed; at++) {
        scene->items[next].key = key_of_whole(at + 1);
        read_value(scene, next++, at < table->size ? rt_load(&table->array[at]) : rt_raw_get(table, rt_integer(at + 1)),
                   depth);
    }
    for (uint32_t at = MIN(listed, table->size); next < first + count; at++) {
        const RtSlot *slot = rt_slot_at(table, at);
        if (slot->tag == TAG_NIL) continue;
        RtValue key =
            at >= table->size && (slot->key & 3) == KEY_TEXT ? rt_text(slot->key >> KEY_SHIFT) : rt_key_at(table, at);
        if (key.tag == TAG_INTEGER && key.bits - 1 < listed) continue;
        scene->items[next].key = key_of_value(scene, key);
        read_value(scene, next++, rt_load(slot), depth);
    }
    close_table(scene, place, first, listed, count);
}

uint64_t scene_key(Scene *scene, const Runtime *rt, RtValue key) {
    turn_to(scene, rt);
    return key_of_value(scene, key);
}

bool scene_read_value(Scene *scene, uint32_t place, const Runtime *rt, RtValue value) {
    turn_to(scene, rt);
    scene->values_left = MOST_VALUES;
    read_value(scene, place, value, 0);
    return scene->values_left >= 0;
}

// --- From packed bytes

static void read_scalar(Item *item, Scalar scalar) {
    if (scalar.tag == PACKED_INTEGER)
        set_whole(item, scalar.integer);
    else if (scalar.tag == PACKED_REAL)
        item_set_number(item, scalar.real);
    else
        set_item(item, ITEM_NAME, scalar.tag == PACKED_YES ? ID_TRUE : ID_FALSE, 0);
}

static uint64_t take_key(Scene *scene, const uint8_t **at) {
    Scalar key = packed_take_scalar(at);
    if (key.tag == PACKED_TEXT) return scene_named_key(scene, key.text, key.length);
    Item item;
    read_scalar(&item, key);
    return item.id;
}

static void read_packed(Scene *scene, uint32_t place, const uint8_t **at) {
    if (**at != PACKED_TABLE) {
        Scalar scalar = packed_take_scalar(at);
        if (scalar.tag == PACKED_TEXT)
            read_any_text(scene, place, scalar.text, scalar.length);
        else
            read_scalar(&scene->items[place], scalar);
        return;
    }
    ++*at;
    uint32_t listed = (uint32_t)packed_take_integer(at), count = listed + (uint32_t)packed_take_integer(at);
    if (!open_table(scene, place, count)) return;
    uint32_t first = scene_add(scene, count);
    for (uint32_t nth = 0; nth < count && scene->values_left >= 0; nth++) {
        scene->items[first + nth].key = nth < listed ? key_of_whole(nth + 1) : take_key(scene, at);
        read_packed(scene, first + nth, at);
    }
    if (scene->values_left >= 0) close_table(scene, place, first, listed, count);
}

bool scene_read_packed(Scene *scene, uint32_t place, const void *bytes) {
    scene->values_left = MOST_VALUES;
    read_packed(scene, place, &(const uint8_t *){bytes});
    return scene->values_left >= 0;
}

void scene_read_legal(Scene *scene, uint32_t place, const ScriptView *view) {
    uint32_t count = (uint32_t)view->legal.count, first = scene_add(scene, count);
    for (uint32_t at = 0; at < count; at++) {
        scene->items[first + at].key = key_of_whole(at + 1);
        if (view->kind == ACTIONS_ARE_TEXT)
            read_any_text(scene, first + at, view->names[at], strlen(view->names[at]));
        else
            set_whole(&scene->items[first + at], view->legal.at[at]);
    }
    close_table(scene, place, first, count, count);
}

// Passes over a value, and gives how many it has in all. `largest` gets the key of the entry that has the most.
static int64_t count_values(const uint8_t **at, Scalar *largest) {
    if (**at != PACKED_TABLE) return packed_take_scalar(at), 1;
    ++*at;
    int64_t listed = packed_take_integer(at), count = listed + packed_take_integer(at), total = 1, most = 1;
    for (int64_t nth = 0; nth < count; nth++) {
        Scalar key = nth < listed ? (Scalar){PACKED_NIL} : packed_take_scalar(at);
        int64_t values = count_values(at, &(Scalar){0});
        if (values > most) *largest = key;
        most = MAX(most, values);
        total += values;
    }
    return total;
}

char *packed_largest_field(const void *bytes) {
    Scalar key = {PACKED_NIL};
    count_values(&(const uint8_t *){bytes}, &key);
    if (key.tag != PACKED_TEXT) return g_strdup("its own entries");
    g_autofree char *name = g_utf8_make_valid(key.text, (gssize)key.length), *shown = text_excerpt(name);
    return g_strdup_printf("the field `%s`", shown);
}

// --- Looking at it

static void anchor_words(Scene *scene, const Item *anchor) {
    for (Item *item = scene->items; item < scene->items + scene->count; item++) {
        bool has_changed = false;
        Item *words = scene->items + item->first;
        for (uint32_t at = 0; item->kind == ITEM_PHRASE && at < item->count; at++) {
            if (words[at].id != anchor->id) continue;
            words[at] = (Item){words[at].key, ~anchor->key, ANCHORED, ITEM_NAME};
            has_changed = true;
        }
        for (uint32_t at = 0; has_changed && at < item->count; at++)
            item->id = key_join(at ? item->id : 0, words[at].id);
    }
}

// Fields with equal values take their turns by their keys, since their order in the table is not fixed.
void scene_anchor_words(Scene *scene, const Item *table) {
    const Item *fields = scene_entries(scene, table), *end = fields + table->count;
    for (const Item *field = fields + table->listed; scene->has_phrases && table->count <= MOST_ANCHORS && field < end;
         field++) {
        bool is_first = field->kind == ITEM_NAME && field->key != key_of_name("ask");
        for (const Item *other = fields + table->listed; is_first && other < end; other++)
            is_first = other->id != field->id || other->key >= field->key;
        if (is_first) anchor_words(scene, field);
    }
}

static const Item *find_field(const Scene *scene, const Item *table, uint64_t key) {
    const Item *entries = scene_entries(scene, table);
    for (uint32_t at = table->listed; at < table->count; at++)
        if (entries[at].key == key) return &entries[at];
    return NULL;
}

uint64_t scene_title(const Scene *scene, const Item *table, uint64_t key) {
    const Item *named = find_field(scene, table, key);
    if (!named || named->kind != ITEM_PHRASE) return named ? named->id : 0;
    uint64_t title = 0;
    for (const Item *word = scene_entries(scene, named); word < scene_entries(scene, named) + named->count; word++)
        if (word->kind == ITEM_NAME) title = key_join(title, word->id);
    return title;
}

uint64_t scene_outline(const Scene *scene, const Item *table) {
    uint64_t keys = 0;
    for (uint32_t at = table->listed; at < table->count; at++) keys += scene_entries(scene, table)[at].key;
    return keys;
}
