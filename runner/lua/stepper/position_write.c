// Solving spends much of its time here, so the place of the next byte is kept in a register: each function takes it as
// `out`, and returns it.
#include "runner/lua/stepper/position.h"

#include "runner/base/limits.h"
#include "runner/lua/runtime/lazy_random.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/stepper/position_bytes.h"

#include <stdlib.h>

enum { DEEPEST = 2000, HEADROOM = 16, FEW_ENTRIES = 16, PAYLOAD_BITS = 56 };

typedef struct {
    Codec *codec;
    Runtime *rt;
    GString *bytes;
    bool must_be_plain; // as a state must between steps
    int depth;
    const char *limit; // from here on, less than the headroom may be left
    const int32_t *ranks;
    uint32_t lasting_texts;
} Writer;

static inline char *open_bytes(Writer *writer) {
    char *out = packed_extend(writer->bytes, HEADROOM);
    writer->limit = writer->bytes->str + writer->bytes->allocated_len - HEADROOM;
    return out;
}

static inline void close_bytes(const Writer *writer, const char *out) {
    writer->bytes->len = (size_t)(out - writer->bytes->str);
}

static inline Writer new_writer(Codec *codec, GString *bytes, bool must_be_plain) {
    return (Writer){codec, codec->rt, bytes, must_be_plain, .ranks = codec->ranks, codec->rt->lasting_texts};
}

static G_GNUC_NO_INLINE char *grow(Writer *writer, const char *out) {
    close_bytes(writer, out);
    return open_bytes(writer);
}

RT_INLINE char *with_headroom(Writer *writer, char *out) {
    return RT_LIKELY(out < writer->limit) ? out : grow(writer, out);
}

RT_INLINE char *write_byte(Writer *writer, char *out, int byte) {
    out = with_headroom(writer, out);
    *out = (char)byte;
    return out + 1;
}

static G_GNUC_NO_INLINE char *write_scalar(Writer *writer, const char *out, RtValue value) {
    close_bytes(writer, out);
    packed_put_scalar(writer->bytes, (Scalar[]){rt_as_scalar(writer->rt, value)});
    return open_bytes(writer);
}

RT_INLINE char *write_integer(Writer *writer, char *out, int64_t integer) {
    return packed_write_integer(with_headroom(writer, out), integer);
}

RT_INLINE char *write_tagged(Writer *writer, char *out, int tag, int64_t number) {
    return packed_write_integer(write_byte(writer, out, tag), number);
}

static inline int32_t rank_of(const Writer *writer, uint64_t text) {
    return text < writer->lasting_texts ? writer->ranks[text] : -1;
}

static inline bool fits_in_tag(uint64_t rank) { return rank <= UINT8_MAX - BYTES_FIRST_RANK; }

static char *write_object(Writer *writer, char *out, RtValue object);
static char *write_other(Writer *writer, char *out, RtValue value);

// Most values take one byte.
RT_INLINE char *write_value(Writer *writer, char *out, RtValue value) {
    if (value.tag == TAG_INTEGER) return write_integer(writer, out, rt_as_integer(value));
    if (value.tag == TAG_TEXT && fits_in_tag((uint64_t)rank_of(writer, value.bits)))
        return write_byte(writer, out, BYTES_FIRST_RANK + rank_of(writer, value.bits));
    return value.tag == TAG_TABLE ? write_object(writer, out, value) : write_other(writer, out, value);
}

static void refuse_if_plain(const Writer *writer) {
    if (writer->must_be_plain) rt_give_up(writer->rt, "its state is not plain data");
}

typedef struct {
    uint64_t order;
    uint32_t slot;
} Entry;

static inline uint64_t order_of_text(const Writer *writer, uint64_t text) {
    int32_t rank = rank_of(writer, text);
    return (uint64_t)TAG_TEXT << PAYLOAD_BITS |
           (rank >= 0 ? (uint64_t)rank : UINT64_C(1) << 32 | writer->rt->texts[text].hash);
}

// Keys that tie may come in either order, which costs a merge at worst.
static uint64_t order_of_other(const Writer *writer, RtValue key) {
    if (!rt_is_scalar(key)) refuse_if_plain(writer);
    uint64_t payload =
        key.tag == TAG_TABLE || key.tag == TAG_CLOSURE ? rt_number_of(key) : key.bits ^ key.bits >> PAYLOAD_BITS;
    return key.tag << PAYLOAD_BITS | (payload & ((UINT64_C(1) << PAYLOAD_BITS) - 1));
}

static int compare_entries(const void *a, const void *b) {
    const Entry *one = a, *other = b;
    return (one->order > other->order) - (one->order < other->order);
}

static inline void sort_entries(Entry *entries, uint32_t count) {
    if (count > FEW_ENTRIES) qsort(entries, count, sizeof *entries, compare_entries);
    for (Entry *next = entries + 1; count <= FEW_ENTRIES && next < entries + count; next++) {
        Entry entry = {next->order, next->slot}, *place = next;
        for (; place > entries && place[-1].order > entry.order; place--)
            *place = (Entry){place[-1].order, place[-1].slot};
        *place = entry;
    }
}

// Lists those whose keys are not from 1 to `listed`, and gives how many there are.
static inline uint32_t gather_entries(const Writer *writer, const RtTable *table, uint32_t listed, Entry *entries) {
    Entry *next = entries;
    for (uint32_t at = listed; at < table->size; at++)
        if (table->array[at].tag != TAG_NIL) *next++ = (Entry){order_of_other(writer, rt_integer(at + 1)), at};
    for (uint32_t at = 0, count = rt_node_count(table); at < count; at++) {
        const RtSlot *node = &table->nodes[at];
        if (node->tag == TAG_NIL) continue;
        if ((node->key & 3) == KEY_TEXT) {
            *next++ = (Entry){order_of_text(writer, node->key >> KEY_SHIFT), table->size + at};
            continue;
        }
        RtValue key = rt_node_key(table, at);
        if (key.tag != TAG_INTEGER || key.bits - 1 >= listed)
            *next++ = (Entry){order_of_other(writer, key), table->size + at};
    }
    return (uint32_t)(next - entries);
}

RT_INLINE char *write_keyed(Writer *writer, char *out, const RtTable *table, const Entry *entry) {
    uint64_t rank = entry->order - ((uint64_t)TAG_TEXT << PAYLOAD_BITS);
    out = fits_in_tag(rank) ? write_byte(writer, out, BYTES_FIRST_RANK + (int)rank)
                            : write_value(writer, out, rt_key_at(table, entry->slot));
    return write_value(writer, out, rt_load(rt_slot_at(table, entry->slot)));
}

RT_INLINE char *write_entries(Writer *writer, char *out, const RtTable *table) {
    uint32_t listed = rt_listed_count(table), in_array = MIN(listed, table->size),
             slots = table->size - in_array + rt_node_count(table);
    Entry nearby[FEW_ENTRIES],
        *entries = slots <= FEW_ENTRIES ? nearby : rt_allocate(writer->rt, slots * sizeof *entries);
    uint32_t keyed = gather_entries(writer, table, listed, entries);
    sort_entries(entries, keyed);
    out = write_tagged(writer, out, table->meta ? BYTES_CLASSED_TABLE : PACKED_TABLE, listed);
    out = write_integer(writer, out, keyed);
    for (const RtSlot *slot = table->array, *end = slot + in_array; slot < end; slot++)
        out = write_value(writer, out, rt_load(slot));
    for (uint32_t at = in_array; at < listed; at++)
        out = write_value(writer, out, rt_raw_get(table, rt_integer(at + 1)));
    for (const Entry *entry = entries; entry < entries + keyed; entry++) out = write_keyed(writer, out, table, entry);
    if (!table->meta) return out;
    if (table->meta->access.writer != SIDE_NONE) refuse_if_plain(writer);
    return write_object(writer, out, rt_object(TAG_TABLE, table->meta));
}

static char *write_closure(Writer *writer, char *out, const RtClosure *closure) {
    if (closure->function == NATIVE_FUNCTION) {
        out = write_byte(writer, out, BYTES_ITERATOR);
        memcpy(out, &closure->entry, sizeof closure->entry);
        out = write_integer(writer, out + sizeof closure->entry, closure->upvalue_count);
    } else {
        out = write_tagged(writer, out, BYTES_CLOSURE, closure->function);
    }
    for (uint32_t at = 0; at < closure->upvalue_count; at++) out = write_value(writer, out, closure->upvalues[at]);
    return out;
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

static inline char *write_reference(Writer *writer, char *out, RtValue object) {
    if (object.tag != TAG_BOX) return write_tagged(writer, out, BYTES_IMAGE_OBJECT, rt_number_of(object));
    return write_tagged(writer, out, BYTES_IMAGE_BOX,
                        GPOINTER_TO_INT(g_hash_table_lookup(writer->codec->box_places, rt_as_box(object))));
}

// Of an object that is met for the first time.
static G_GNUC_NO_INLINE char *write_contents(Writer *writer, char *out, RtValue object) {
    if (++writer->depth >= MAX_DEPTH) refuse_if_plain(writer);
    if (writer->depth > DEEPEST) rt_give_up(writer->rt, "its tables are nested too deeply");
    if (object.tag == TAG_TABLE)
        out = write_entries(writer, out, rt_as_table(object));
    else if (object.tag == TAG_CLOSURE)
        out = write_closure(writer, out, rt_as_closure(object));
    else
        out = write_value(writer, write_byte(writer, out, BYTES_BOX), rt_unbox(object));
    writer->depth--;
    return out;
}

// Most tables are short lists of small numbers. Gives NULL for any other, and has then written nothing that counts.
RT_INLINE char *write_small_list(const Writer *writer, char *out, const RtTable *table) {
    uint32_t size = table->size;
    if (table->gaps || table->meta || size >= PACKED_SMALL_END || writer->limit - out < size ||
        writer->depth + 1 >= MAX_DEPTH || rt_node_count(table))
        return NULL;
    const RtSlot *slots = table->array;
    *out++ = (char)PACKED_TABLE;
    *out++ = (char)size;
    *out++ = 0;
    for (uint32_t at = 0; at < size; at++) {
        if (slots[at].tag != TAG_INTEGER || slots[at].bits >= PACKED_SMALL_END) return NULL;
        out[at] = (char)slots[at].bits;
    }
    return out + size;
}

static G_GNUC_NO_INLINE char *write_object(Writer *writer, char *out, RtValue object) {
    const RtAccess *access = rt_access_of(object);
    if (access->writer == SIDE_NONE || (access->owner == SIDE_BOT && !rt_is_in_arena(writer->rt, object)))
        return write_reference(writer, out, object);
    guint place = find_met(writer->codec->objects, object);
    if (place < writer->codec->objects->len) return write_tagged(writer, out, BYTES_MET, place);
    codec_meet(writer->codec, object);
    if (object.tag != TAG_TABLE) return write_contents(writer, out, object);
    rt_as_table(object)->mark = place;
    char *end = write_small_list(writer, out, rt_as_table(object));
    return end ? end : write_contents(writer, out, object);
}

static G_GNUC_NO_INLINE char *write_other(Writer *writer, char *out, RtValue value) {
    if (value.tag <= TAG_TRUE) return write_byte(writer, out, PACKED_NIL + (int)value.tag);
    if (value.tag == TAG_TEXT && rank_of(writer, value.bits) >= 0)
        return write_tagged(writer, out, BYTES_RANKED_TEXT, rank_of(writer, value.bits));
    if (rt_is_scalar(value)) return write_scalar(writer, out, value);
    if (value.tag == TAG_LAZY_RANDOM) {
        if (!writer->codec->is_seeking_lazy) rt_refuse_kept_lazy(writer->rt, value);
        writer->codec->has_met_lazy = true;
        return out;
    }
    refuse_if_plain(writer);
    switch (value.tag) {
    case TAG_HANDLE: return write_byte(writer, out, BYTES_HANDLE);
    case TAG_BUILTIN: return write_tagged(writer, out, BYTES_BUILTIN, rt_as_integer(value));
    case TAG_UNBUILT: return write_tagged(writer, out, BYTES_UNBUILT, MAX(rt_as_integer(value), LONGEST_FREE_TEXT));
    default: return write_object(writer, out, value);
    }
}

static char *write_frame(Writer *writer, char *out, const Frame *frame) {
    out = write_object(writer, out, rt_object(TAG_CLOSURE, frame->closure));
    out = write_integer(writer, out, frame->at - frame->function->code);
    out = write_integer(writer, out, frame->vararg_count);
    for (int at = -frame->vararg_count; at < 0; at++) out = write_value(writer, out, frame->registers[at]);
    return out;
}

static char *write_live_registers(Writer *writer, char *out, const Frame *frame) {
    const LiveList *live = codec_live_registers(writer->codec, frame);
    const RtValue *registers = frame->registers;
    for (const uint16_t *reg = live->registers, *end = reg + live->count; reg < end; reg++)
        out = write_value(writer, out, registers[*reg]);
    return out;
}

static char *write_open_values(Writer *writer, char *out) {
    out = write_integer(writer, out, writer->rt->result_count);
    for (int at = 0; at < writer->rt->result_count; at++) out = write_value(writer, out, writer->rt->results[at]);
    return out;
}

void position_write_game(Codec *codec, GString *bytes) {
    const RtHost *host = host_of(codec->rt);
    const Frame *oldest = host->frames + 1, *newest = host->frame;
    Writer writer = new_writer(codec, bytes, newest < oldest);
    codec->objects->len = codec->known;
    char *out = write_integer(&writer, open_bytes(&writer), newest - host->frames);
    out = write_value(&writer, out, host->state);
    for (const Frame *frame = oldest; frame <= newest; frame++) out = write_frame(&writer, out, frame);
    for (const Frame *frame = oldest; frame <= newest; frame++) out = write_live_registers(&writer, out, frame);
    close_bytes(&writer, newest >= oldest && newest->at->takes_open ? write_open_values(&writer, out) : out);
}

static int compare_addresses(const void *a, const void *b) {
    const RtValue *one = a, *other = b;
    return (one->bits > other->bits) - (one->bits < other->bits);
}

static char *write_changed_objects(Writer *writer, char *out) {
    Runtime *rt = writer->rt;
    const GArray *touched = host_of(rt)->memory.touched;
    if (touched->len == 0) return out;
    RtValue *changed = rt_allocate(rt, touched->len * sizeof *changed);
    size_t count = 0;
    for (const Touched *one = &g_array_index(touched, Touched, 0), *end = one + touched->len; one < end; one++)
        if (rt_access_of(one->object)->owner == SIDE_BOT && rt_has_changed(rt, one)) changed[count++] = one->object;
    if (count > 1) qsort(changed, count, sizeof *changed, compare_addresses);
    for (size_t at = 0; at < count; at++) {
        out = write_reference(writer, out, changed[at]);
        out = changed[at].tag == TAG_BOX ? write_value(writer, out, rt_unbox(changed[at]))
                                         : write_contents(writer, out, changed[at]);
    }
    return out;
}

static G_GNUC_NO_INLINE void write_memories(Codec *codec, GString *bytes) {
    Runtime *rt = codec->rt;
    for (int at = 0; codec->has_direct_bot && at < rt->players; at++)
        if (codec_direct_bot(codec, at)) codec_direct_bot(codec, at)->save(rt_table_seat(rt, &rt->seats[at]), bytes);
    if (!codec->loads_bot && host_of(rt)->memory.touched->len == 0) return;
    Writer writer = new_writer(codec, bytes, false);
    char *out = open_bytes(&writer);
    for (int at = 0; at < rt->players; at++)
        if (host_of(rt)->bots[at].stage == BOT_MUST_LOAD) out = write_value(&writer, out, rt->seats[at].bot);
    close_bytes(&writer, write_changed_objects(&writer, out));
}

void position_write_bots(Codec *codec, GString *bytes) {
    if (codec->has_direct_bot || codec->loads_bot || host_of(codec->rt)->memory.touched->len)
        write_memories(codec, bytes);
}

static void write_alone(Writer writer, RtValue value) {
    writer.codec->objects->len = 0;
    close_bytes(&writer, write_value(&writer, open_bytes(&writer), value));
}

void position_write_value(Codec *codec, RtValue value, GString *bytes) {
    write_alone(new_writer(codec, bytes, false), value);
}

void position_write_plain_value(Codec *codec, RtValue value, GString *bytes) {
    write_alone(new_writer(codec, bytes, true), value);
}
