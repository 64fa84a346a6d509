#include "runner/lua/stepper/position.h"

#include "runner/lua/runtime/machine.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"
#include "runner/lua/stepper/position_bytes.h"

// New objects belong to the runtime's side.
typedef struct {
    Codec *codec;
    Runtime *rt;
    const uint8_t *at;
} Reader;

static RtValue read_other(Reader *reader);

static inline int64_t read_integer(Reader *reader) { return packed_take_integer(&reader->at); }

static inline RtValue ranked_text(const Reader *reader, int64_t rank) {
    return rt_text(g_array_index(reader->codec->texts, uint32_t, rank));
}

static inline RtValue read_value(Reader *reader) {
    if (*reader->at < PACKED_SMALL_END) return rt_integer(*reader->at++);
    return *reader->at >= BYTES_FIRST_RANK ? ranked_text(reader, *reader->at++ - BYTES_FIRST_RANK) : read_other(reader);
}

// Into a table of the image, or for NULL a new one. It gets room for a little more.
static RtValue read_table(Reader *reader, RtTable *table) {
    Runtime *rt = reader->rt;
    bool has_class = *reader->at++ == BYTES_CLASSED_TABLE;
    uint32_t listed = (uint32_t)read_integer(reader), keyed = (uint32_t)read_integer(reader);
    RtTable *fresh = rt_table_with_room(rt, listed + (listed || !keyed), keyed ? keyed + 1 : 0);
    fresh->number = table ? table->number : 0;
    if (table)
        *table = *fresh;
    else
        codec_meet(reader->codec, rt_object(TAG_TABLE, table = fresh));
    for (uint32_t at = 0; at < listed; at++) rt_store(&table->array[at], read_value(reader));
    table->size = listed;
    for (uint32_t at = 0; at < keyed; at++) {
        RtValue key = read_value(reader);
        rt_raw_set(rt, table, key, read_value(reader));
    }
    if (has_class) table->meta = rt_as_table(read_value(reader));
    return rt_object(TAG_TABLE, table);
}

static RtValue read_closure(Reader *reader, bool is_iterator) {
    RtEntry *entry = machine_enter;
    if (is_iterator) {
        memcpy(&entry, reader->at, sizeof entry);
        reader->at += sizeof entry;
    }
    int function = is_iterator ? NATIVE_FUNCTION : (int)read_integer(reader);
    int64_t count =
        is_iterator ? read_integer(reader) : program_function(host_of(reader->rt)->program, function)->upvalue_count;
    RtClosure *closure = rt_new_closure(reader->rt, entry, function, (uint32_t)count, reader->rt->side);
    closure->number = 0;
    codec_meet(reader->codec, rt_object(TAG_CLOSURE, closure));
    for (int64_t at = 0; at < count; at++) closure->upvalues[at] = read_value(reader);
    return rt_object(TAG_CLOSURE, closure);
}

static RtValue fill_box(Reader *reader, RtValue box) {
    RtValue value = read_value(reader);
    rt_as_box(box)->bits = value.bits;
    rt_as_box(box)->tag = (uint32_t)value.tag;
    return box;
}

static RtValue image_object(const Reader *reader, int64_t place) {
    return g_array_index(host_of(reader->rt)->image, RtValue, place - 1);
}

static RtValue read_scalar(Reader *reader) {
    Scalar scalar = packed_take_scalar(&reader->at);
    return scalar.tag == PACKED_INTEGER ? rt_integer(scalar.integer)
           : scalar.tag == PACKED_REAL  ? rt_float(scalar.real)
           : scalar.tag == PACKED_TEXT  ? rt_intern(reader->rt, scalar.text, scalar.length)
                                        : rt_value((RtTag)(scalar.tag - PACKED_NIL), 0);
}

static RtValue read_other(Reader *reader) {
    if (*reader->at < PACKED_TABLE) return read_scalar(reader);
    if (*reader->at == PACKED_TABLE || *reader->at == BYTES_CLASSED_TABLE) return read_table(reader, NULL);
    switch (*reader->at++) {
    case BYTES_IMAGE_OBJECT: return g_array_index(reader->codec->by_number, RtValue, read_integer(reader));
    case BYTES_IMAGE_BOX: return image_object(reader, read_integer(reader));
    case BYTES_MET: return g_array_index(reader->codec->objects, RtValue, read_integer(reader));
    case BYTES_CLOSURE: return read_closure(reader, false);
    case BYTES_ITERATOR: return read_closure(reader, true);
    case BYTES_BOX:
        return fill_box(reader, codec_meet(reader->codec, rt_new_box(reader->rt, rt_nil(), reader->rt->side)));
    case BYTES_BUILTIN: return rt_value(TAG_BUILTIN, (uint64_t)read_integer(reader));
    case BYTES_UNBUILT: return rt_value(TAG_UNBUILT, (uint64_t)read_integer(reader));
    case BYTES_RANKED_TEXT: return ranked_text(reader, read_integer(reader));
    default: return RT_HANDLE;
    }
}

static void read_frame(Reader *reader) {
    RtClosure *closure = rt_as_closure(read_value(reader));
    int64_t place = read_integer(reader);
    Frame *frame = machine_push_frame(reader->rt, closure, (int)read_integer(reader));
    frame->at += place;
    for (int at = -frame->vararg_count; at < 0; at++) frame->registers[at] = read_value(reader);
}

static void read_game(Reader *reader) {
    RtHost *host = host_of(reader->rt);
    int64_t frames = read_integer(reader);
    host->state = read_value(reader);
    for (int64_t nth = 0; nth < frames; nth++) read_frame(reader);
    for (const Frame *frame = host->frames + 1; frame <= host->frame; frame++) {
        const LiveList *live = codec_live_registers(reader->codec, frame);
        for (int nth = 0; nth < live->count; nth++) frame->registers[live->registers[nth]] = read_value(reader);
    }
    reader->rt->result_count = frames && host->frame->at->takes_open ? (int)read_integer(reader) : 0;
    for (int at = 0; at < reader->rt->result_count; at++) reader->rt->results[at] = read_value(reader);
}

static void restore_memories(Codec *codec, const uint8_t **from) {
    Runtime *rt = codec->rt;
    for (int at = 0; codec->has_direct_bot && at < rt->players; at++)
        if (codec_direct_bot(codec, at)) codec_direct_bot(codec, at)->restore(rt_table_seat(rt, &rt->seats[at]), from);
}

void position_restore_memories(Codec *codec) {
    restore_memories(codec, codec->memories->len ? &(const uint8_t *){(const uint8_t *)codec->memories->str} : NULL);
}

static void read_bots(Reader *reader, const uint8_t *end) {
    Runtime *rt = reader->rt;
    const uint8_t *start = reader->at;
    restore_memories(reader->codec, &reader->at);
    reader->codec->memories->len = 0;
    if (reader->at > start) g_string_append_len(reader->codec->memories, (const char *)start, reader->at - start);
    for (int at = 0; at < rt->players; at++) {
        const BotImage *image = &host_of(rt)->bots[at];
        rt->seats[at].bot = image->stage == BOT_MUST_LOAD ? read_value(reader) : image->root;
    }
    while (reader->at < end) {
        RtValue object = read_value(reader);
        if (rt_access_of(object)->writer != SIDE_BOT) rt_touch(rt, object);
        if (object.tag == TAG_BOX)
            fill_box(reader, object);
        else
            read_table(reader, rt_as_table(object));
    }
}

void position_read_bots(Codec *codec, Position part) {
    codec->rt->side = SIDE_BOT;
    read_bots(&(Reader){codec, codec->rt, part.bytes}, (const uint8_t *)part.bytes + part.size);
    codec->rt->side = SIDE_GAME;
}

size_t position_read(Codec *codec, Position position) {
    Reader reader = {codec, codec->rt, position.bytes};
    codec->objects->len = codec->known;
    read_game(&reader);
    size_t game_size = (size_t)(reader.at - (const uint8_t *)position.bytes);
    position_read_bots(codec, (Position){reader.at, position.size - game_size});
    return game_size;
}

RtValue position_read_value(Codec *codec, Position bytes) {
    codec->objects->len = 0;
    return read_value(&(Reader){codec, codec->rt, bytes.bytes});
}
