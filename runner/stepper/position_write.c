#include "runner/stepper/position.h"

#include "runner/base/limits.h"
#include "runner/stepper/position_bytes.h"

#include <stdlib.h>

enum { DEEPEST = 2000 };

typedef struct {
    Codec *codec;
    Runtime *rt;
    GString *bytes;
    bool must_be_plain; // as a state must between steps
    int depth;
} Writer;

static void write_other(Writer *writer, RtValue value);

static inline void write_tagged(Writer *writer, int tag, int64_t number) {
    packed_put_tag(writer->bytes, tag);
    packed_put_integer(writer->bytes, number);
}

static inline int32_t rank_of(const Writer *writer, RtValue text) {
    return text.bits < writer->rt->lasting_texts ? writer->codec->ranks[text.bits] : -1;
}

// Most values take one byte. This gives it, and else -1.
static inline int byte_of(const Writer *writer, RtValue value) {
    if (value.tag == TAG_INTEGER) return value.bits < PACKED_SMALL_END ? (int)value.bits : -1;
    if (value.tag != TAG_TEXT) return value.tag == TAG_HANDLE && !writer->must_be_plain ? BYTES_HANDLE : -1;
    int32_t rank = rank_of(writer, value);
    return (uint32_t)rank <= UINT8_MAX - BYTES_FIRST_RANK ? BYTES_FIRST_RANK + rank : -1;
}

RT_INLINE void write_value(Writer *writer, RtValue value) {
    int byte = byte_of(writer, value);
    if (byte >= 0)
        packed_put_tag(writer->bytes, byte);
    else
        write_other(writer, value);
}

// Writes the slots for as long as each takes one byte, and gives how many did.
static inline uint32_t write_short_run(const Writer *writer, const RtSlot *slots, uint32_t count) {
    char *place = packed_extend(writer->bytes, count);
    uint32_t done = 0;
    for (int byte; done < count && (byte = byte_of(writer, rt_load(&slots[done]))) >= 0; done++)
        place[done] = (char)byte;
    writer->bytes->len -= count - done;
    return done;
}

static void refuse_if_plain(const Writer *writer) {
    if (writer->must_be_plain) rt_give_up(writer->rt, "its state is not plain data");
}

typedef struct {
    uint64_t order;
    uint32_t slot;
} Entry;

// Keys that tie may come in either order, which costs a merge at worst.
static inline uint64_t order_of(const Writer *writer, RtValue key) {
    enum { PAYLOAD_BITS = 56 };
    uint64_t payload = key.bits ^ key.bits >> PAYLOAD_BITS;
    if (key.tag == TAG_TEXT)
        payload = rank_of(writer, key) >= 0 ? (uint64_t)rank_of(writer, key)
                                            : (uint64_t)1 << 32 | rt_as_text(writer->rt, key)->hash;
    if (key.tag == TAG_TABLE || key.tag == TAG_CLOSURE) payload = rt_number_of(key);
    return (uint64_t)key.tag << PAYLOAD_BITS | (payload & ((UINT64_C(1) << PAYLOAD_BITS) - 1));
}

static int compare_entries(const void *a, const void *b) {
    const Entry *one = a, *other = b;
    return (one->order > other->order) - (one->order < other->order);
}

static inline RtValue key_at(const RtTable *table, uint32_t at) {
    const RtSlot *slot = rt_slot_at(table, at);
    return at >= table->size && (slot->key & 3) == KEY_TEXT ? rt_text(slot->key >> KEY_SHIFT) : rt_key_at(table, at);
}

static void write_entries(Writer *writer, const RtTable *table) {
    enum { FEW = 16 };
    uint32_t listed = rt_listed_count(table), first = MIN(listed, table->size),
             slots = table->size + rt_node_count(table), keyed = 0;
    Entry nearby[FEW],
        *entries = slots - first <= FEW ? nearby : rt_allocate(writer->rt, (slots - first) * sizeof *entries);
    for (uint32_t at = first; at < slots; at++) {
        if (rt_slot_at(table, at)->tag == TAG_NIL) continue;
        RtValue key = key_at(table, at);
        if (key.tag == TAG_INTEGER && key.bits - 1 < listed) continue;
        if (!rt_is_scalar(key)) refuse_if_plain(writer);
        uint64_t order = order_of(writer, key);
        uint32_t place = keyed++;
        for (; entries == nearby && place > 0 && entries[place - 1].order > order; place--)
            entries[place] = (Entry){entries[place - 1].order, entries[place - 1].slot};
        entries[place] = (Entry){order, at};
    }
    if (entries != nearby) qsort(entries, keyed, sizeof *entries, compare_entries);
    packed_put_tag(writer->bytes, table->meta ? BYTES_CLASSED_TABLE : PACKED_TABLE);
    packed_put_integer(writer->bytes, listed);
    packed_put_integer(writer->bytes, keyed);
    for (uint32_t at = write_short_run(writer, table->array, first); at < listed; at++)
        write_value(writer, at < first ? rt_load(&table->array[at]) : rt_raw_get(table, rt_integer(at + 1)));
    for (uint32_t at = 0; at < keyed; at++) {
        write_value(writer, key_at(table, entries[at].slot));
        write_value(writer, rt_load(rt_slot_at(table, entries[at].slot)));
    }
    if (table->meta && table->meta->access.writer != SIDE_NONE) refuse_if_plain(writer);
    if (table->meta) write_value(writer, rt_object(TAG_TABLE, table->meta));
}

static void write_closure(Writer *writer, const RtClosure *closure) {
    if (closure->function == NATIVE_FUNCTION) {
        packed_put(writer->bytes, BYTES_ITERATOR, &closure->entry, sizeof closure->entry);
        packed_put_integer(writer->bytes, closure->upvalue_count);
    } else {
        write_tagged(writer, BYTES_CLOSURE, closure->function);
    }
    for (uint32_t at = 0; at < closure->upvalue_count; at++) write_value(writer, closure->upvalues[at]);
}

// Its place among the objects that have been written out, or else their count. A table's mark is that place, unless it
// is left from earlier.
static inline guint find_met(const GArray *met, RtValue object) {
    const RtValue *objects = (const RtValue *)(void *)met->data;
    guint place = object.tag == TAG_TABLE ? MIN(rt_as_table(object)->mark, met->len) : 0;
    if (object.tag == TAG_TABLE) return place < met->len && objects[place].bits == object.bits ? place : met->len;
    while (place < met->len && objects[place].bits != object.bits) place++;
    return place;
}

static void write_reference(Writer *writer, RtValue object) {
    if (object.tag == TAG_BOX)
        write_tagged(writer, BYTES_IMAGE_BOX,
                     GPOINTER_TO_INT(g_hash_table_lookup(writer->codec->box_places, rt_as_box(object))));
    else
        write_tagged(writer, BYTES_IMAGE_OBJECT, rt_number_of(object));
}

static G_GNUC_NO_INLINE void write_object(Writer *writer, RtValue object) {
    const RtAccess *access = rt_access_of(object);
    GArray *met = writer->codec->objects;
    if (object.tag != TAG_TABLE) refuse_if_plain(writer);
    if (access->writer == SIDE_NONE || (access->owner == SIDE_BOT && !rt_is_in_arena(writer->rt, object))) {
        write_reference(writer, object);
        return;
    }
    guint place = find_met(met, object);
    if (place < met->len) {
        write_tagged(writer, BYTES_MET, place);
        return;
    }
    codec_meet(writer->codec, object);
    if (++writer->depth >= MAX_DEPTH) refuse_if_plain(writer);
    if (writer->depth > DEEPEST) rt_give_up(writer->rt, "its tables are nested too deeply");
    if (object.tag == TAG_TABLE) {
        rt_as_table(object)->mark = place;
        write_entries(writer, rt_as_table(object));
    } else if (object.tag == TAG_CLOSURE) {
        write_closure(writer, rt_as_closure(object));
    } else {
        packed_put_tag(writer->bytes, BYTES_BOX);
        write_value(writer, rt_unbox(object));
    }
    writer->depth--;
}

static void write_other(Writer *writer, RtValue value) {
    if (value.tag == TAG_TABLE || value.tag == TAG_CLOSURE || value.tag == TAG_BOX) {
        write_object(writer, value);
    } else if (value.tag == TAG_INTEGER) {
        packed_put_integer(writer->bytes, rt_as_integer(value));
    } else if (value.tag <= TAG_TRUE) {
        packed_put_tag(writer->bytes, PACKED_NIL + (int)value.tag);
    } else if (value.tag == TAG_TEXT && rank_of(writer, value) >= 0) {
        write_tagged(writer, BYTES_RANKED_TEXT, rank_of(writer, value));
    } else if (rt_is_scalar(value)) {
        packed_put_scalar(writer->bytes, (Scalar[]){rt_as_scalar(writer->rt, value)});
    } else if (value.tag == TAG_SHARE) {
        rt_refuse_kept_share(writer->rt, value);
    } else {
        refuse_if_plain(writer);
        if (value.tag == TAG_BUILTIN) write_tagged(writer, BYTES_BUILTIN, rt_as_integer(value));
        if (value.tag == TAG_UNBUILT) write_tagged(writer, BYTES_UNBUILT, MAX(rt_as_integer(value), LONGEST_FREE_TEXT));
    }
}

static void write_frame(Writer *writer, const Frame *frame) {
    write_value(writer, rt_object(TAG_CLOSURE, frame->closure));
    packed_put_integer(writer->bytes, frame->at - frame->function->code);
    packed_put_integer(writer->bytes, frame->vararg_count);
    for (int at = -frame->vararg_count; at < 0; at++) write_value(writer, frame->registers[at]);
}

void position_write_game(Codec *codec, GString *bytes) {
    const RtHost *host = host_of(codec->rt);
    Writer writer = {codec, codec->rt, bytes, host->frame == host->frames};
    codec->objects->len = 0;
    packed_put_integer(bytes, host->frame - host->frames);
    write_value(&writer, host->state);
    for (const Frame *frame = host->frames + 1; frame <= host->frame; frame++) write_frame(&writer, frame);
    for (const Frame *frame = host->frames + 1; frame <= host->frame; frame++) {
        const LiveList *live = codec_live_registers(codec, frame);
        for (int nth = 0; nth < live->count; nth++) write_value(&writer, frame->registers[live->registers[nth]]);
    }
    if (host->frame == host->frames || !host->frame->at->takes_open) return;
    packed_put_integer(bytes, codec->rt->result_count);
    for (int at = 0; at < codec->rt->result_count; at++) write_value(&writer, codec->rt->results[at]);
}

static int compare_addresses(const void *a, const void *b) {
    const RtValue *one = a, *other = b;
    return (one->bits > other->bits) - (one->bits < other->bits);
}

void position_write_bots(Codec *codec, GString *bytes) {
    Runtime *rt = codec->rt;
    const RtHost *host = host_of(rt);
    Writer writer = {codec, rt, bytes};
    for (int at = 0; at < rt->players; at++)
        if (host->bots[at].stage == BOT_MUST_LOAD) write_value(&writer, rt->seats[at].bot);
    const GArray *touched = host->memory.touched;
    if (touched->len == 0) return;
    RtValue *changed = rt_allocate(rt, touched->len * sizeof *changed);
    size_t count = 0;
    for (const Touched *one = &g_array_index(touched, Touched, 0), *end = one + touched->len; one < end; one++)
        if (rt_access_of(one->object)->owner == SIDE_BOT && rt_has_changed(rt, one)) changed[count++] = one->object;
    if (count > 1) qsort(changed, count, sizeof *changed, compare_addresses);
    for (size_t at = 0; at < count; at++) {
        write_reference(&writer, changed[at]);
        if (changed[at].tag == TAG_BOX)
            write_value(&writer, rt_unbox(changed[at]));
        else
            write_entries(&writer, rt_as_table(changed[at]));
    }
}

void position_write_value(Codec *codec, RtValue value, GString *bytes) {
    codec->objects->len = 0;
    write_value(&(Writer){codec, codec->rt, bytes}, value);
}
