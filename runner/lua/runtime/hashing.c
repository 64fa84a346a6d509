// A table's hash is the sum of those of its entries, so their order does not matter.
#include "runner/lua/runtime/hashing.h"

#include "runner/base/limits.h"
#include "runner/lua/runtime/tables.h"

#include <math.h>

enum { MOST_TABLES_IN_STATE = 10000 };

// Neither may be a small multiple of rt_stir's step, or a value would pass for another at the next place.
static const uint64_t TEXT_FACTOR = 0xa0761d6478bd642f, EMPTY_TABLE = 0xe7037ed1a0b428db;

typedef struct {
    const Runtime *rt;
    bool skips_constants;
    int64_t tables_left; // negative once it has given up
} Reader;

static uint64_t read_table(Reader *reader, const RtTable *table, int depth);

static uint64_t of_bytes(const RtText *text) {
    uint64_t hash = rt_stir(TAG_TEXT, text->length), word;
    size_t at = 0;
    for (; at + sizeof word <= text->length; at += sizeof word) {
        memcpy(&word, text->bytes + at, sizeof word);
        hash = rt_stir(hash, word);
    }
    for (word = 0; at < text->length; at++) word = word << 8 | (uint8_t)text->bytes[at];
    return rt_stir(hash, word);
}

// The number of a text that was made in play may later be another's.
static inline uint64_t of_text(const Runtime *rt, uint64_t number) {
    return RT_LIKELY(number < rt->lasting_texts) ? ~number * TEXT_FACTOR : of_bytes(&rt->texts[number]);
}

static inline uint64_t read_value(Reader *reader, RtValue value, int depth) {
    if (RT_LIKELY(value.tag == TAG_INTEGER)) return value.bits;
    if (value.tag == TAG_TEXT) return of_text(reader->rt, value.bits);
    if (value.tag == TAG_TABLE) return read_table(reader, rt_as_table(value), depth + 1);
    return rt_stir(value.tag, value.tag == TAG_FLOAT && !isnan(rt_as_float(value)) ? value.bits : 0);
}

static uint64_t read_table(Reader *reader, const RtTable *table, int depth) {
    if (reader->skips_constants && table->access.writer == SIDE_NONE) return rt_stir(TAG_TABLE, table->number);
    if (depth > MAX_DEPTH) reader->tables_left = 0;
    if (--reader->tables_left < 0) return 0;
    uint64_t sum = EMPTY_TABLE;
    for (uint32_t at = 0; at < table->size; at++)
        if (table->array[at].tag != TAG_NIL)
            sum += rt_stir(at + 1, read_value(reader, rt_load(&table->array[at]), depth));
    for (uint32_t at = 0, count = rt_node_count(table); at < count; at++) {
        const RtSlot *node = &table->nodes[at];
        if (node->tag == TAG_NIL) continue;
        uint64_t key = (node->key & 3) == KEY_TEXT ? of_text(reader->rt, node->key >> KEY_SHIFT)
                                                   : read_value(reader, rt_node_key(table, at), depth);
        sum += rt_stir(key, read_value(reader, rt_load(node), depth));
    }
    return sum;
}

static uint64_t read_view(Reader *reader, const RtTable *legal, RtValue fields) {
    uint64_t hash = read_value(reader, fields, 0);
    for (uint32_t at = 0; at < legal->size; at++)
        hash += rt_stir(~(uint64_t)at, read_value(reader, rt_load(&legal->array[at]), 0));
    return hash;
}

uint64_t rt_hash(const Runtime *rt, RtValue value) { return read_value(&(Reader){rt, false, INT64_MAX}, value, 0); }

uint64_t rt_hash_contents(const Runtime *rt, RtValue value) {
    return read_value(&(Reader){rt, true, INT64_MAX}, value, 0);
}

uint64_t rt_hash_view(const Runtime *rt, const RtTable *legal, RtValue fields) {
    return read_view(&(Reader){rt, false, INT64_MAX}, legal, fields);
}

uint64_t rt_hash_position(Runtime *rt, const RtTable *legal, RtValue fields) {
    Reader reader = {rt, true, MOST_TABLES_IN_STATE};
    uint64_t view = read_view(&reader, legal, fields), state = read_value(&reader, host_of(rt)->state, 0);
    return reader.tables_left < 0 ? 0 : rt_stir(view, state);
}
