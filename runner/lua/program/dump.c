// A dump is a header, the number of upvalues, and a function. A function is, in this order:
//
//   its file's name, left out where it is that of the function around it; its first and last line;
//   a byte each for its parameters, whether it takes `...`, and its registers;
//   lists of its instructions, constants, upvalues and inner functions;
//   lists of its line steps, absolute lines, locals and upvalues' names.
//
// A list starts with its length. Lengths and lines are written seven bits at a time, highest first, with the top bit
// set in the last byte. A text is its length plus 1 and its bytes, or 0 for none.
#include "runner/lua/program/dump.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Interner *texts;
    const uint8_t *start, *at, *end;
    bool broken;
} Reader;

typedef struct {
    const char *bytes;
    size_t length;
} Bytes;

static void take(Reader *reader, void *into, size_t size) {
    reader->broken = reader->broken || size > (size_t)(reader->end - reader->at);
    if (reader->broken) return;
    memcpy(into, reader->at, size);
    reader->at += size;
}

static int take_byte(Reader *reader) {
    uint8_t byte = 0;
    take(reader, &byte, 1);
    return byte;
}

static int take_number(Reader *reader) {
    int number = 0, byte = 0;
    while (byte < 128 && !reader->broken) {
        reader->broken = number > INT_MAX >> 7;
        byte = take_byte(reader);
        number = reader->broken ? 0 : number << 7 | (byte & 127);
    }
    return number;
}

// Every entry takes a byte at least.
static int take_length(Reader *reader) {
    int length = take_number(reader);
    reader->broken = reader->broken || length > reader->end - reader->at + 1;
    return reader->broken ? 0 : length;
}

static Bytes take_bytes(Reader *reader) {
    int length = take_length(reader) - 1;
    if (length < 0) return (Bytes){NULL, 0};
    reader->at += length;
    return (Bytes){(const char *)reader->at - length, (size_t)length};
}

static const char *take_name(Reader *reader) {
    Bytes name = take_bytes(reader);
    return name.bytes ? arena_own(reader->arena, g_strndup(name.bytes, name.length)) : NULL;
}

static RtValue take_constant(Reader *reader) {
    enum { NIL = 0, NO = 1, YES = 17, INTEGER = 3, FLOAT = 19, SHORT_TEXT = 4, LONG_TEXT = 20 };
    int type = take_byte(reader);
    if (type == SHORT_TEXT || type == LONG_TEXT) {
        Bytes text = take_bytes(reader);
        return rt_text((uint32_t)interner_number(reader->texts, text.bytes, text.length));
    }
    if (type == INTEGER || type == FLOAT) {
        RtValue number = rt_value(type == INTEGER ? TAG_INTEGER : TAG_FLOAT, 0);
        take(reader, &number.bits, sizeof number.bits);
        return number;
    }
    reader->broken = reader->broken || (type != NIL && type != NO && type != YES);
    return type == NIL ? rt_nil() : rt_boolean(type == YES);
}

// Each instruction has a step from the line of the one before it, or a mark that its line is in the second list.
static void take_lines(Reader *reader, Prototype *prototype) {
    enum { ABSOLUTE = -128 };
    reader->broken = take_length(reader) != prototype->length || reader->broken;
    g_autofree int8_t *steps = g_new0(int8_t, prototype->length + 1);
    take(reader, steps, (size_t)prototype->length);
    int absolutes = take_length(reader), line = prototype->line;
    prototype->lines = arena_zeros(reader->arena, int, prototype->length);
    for (int at = 0; at < prototype->length; at++) {
        if (steps[at] == ABSOLUTE) reader->broken = absolutes-- == 0 || take_number(reader) != at || reader->broken;
        prototype->lines[at] = line = steps[at] == ABSOLUTE ? take_number(reader) : line + steps[at];
    }
    reader->broken = reader->broken || absolutes;
}

static void take_names(Reader *reader, Prototype *prototype) {
    prototype->local_count = take_length(reader);
    prototype->locals = arena_zeros(reader->arena, Local, prototype->local_count);
    for (int at = 0; at < prototype->local_count; at++) {
        prototype->locals[at].name = take_name(reader);
        prototype->locals[at].first = take_number(reader);
        prototype->locals[at].end = take_number(reader);
    }
    reader->broken = take_length(reader) != prototype->upvalue_count || reader->broken;
    for (int at = 0; at < prototype->upvalue_count; at++) prototype->upvalues[at].name = take_name(reader);
}

static GBytes *identity_of(Bytes chunk, const uint8_t *from, const uint8_t *to) {
    GString *identity = g_string_append_c(g_string_new_len(chunk.bytes, (gssize)chunk.length), '\0');
    return g_string_free_to_bytes(g_string_append_len(identity, (const char *)from, to - from));
}

static void take_function(Reader *reader, Prototype *prototype, const char *outer_chunk) {
    Arena *arena = reader->arena;
    const char *chunk = take_name(reader);
    const uint8_t *start = reader->at;
    prototype->chunk = chunk ? chunk : outer_chunk;
    prototype->line = take_number(reader);
    take_number(reader);
    prototype->parameters = take_byte(reader);
    prototype->is_vararg = take_byte(reader);
    prototype->registers = take_byte(reader);

    prototype->length = take_length(reader);
    prototype->code = arena_zeros(arena, uint32_t, prototype->length + 1);
    prototype->code_offset = (size_t)(reader->at - reader->start);
    take(reader, prototype->code, prototype->length * sizeof *prototype->code);
    prototype->constant_count = take_length(reader);
    prototype->constants = arena_zeros(arena, RtValue, prototype->constant_count);
    for (int at = 0; at < prototype->constant_count; at++) prototype->constants[at] = take_constant(reader);
    prototype->upvalue_count = take_length(reader);
    prototype->upvalues = arena_zeros(arena, Upvalue, prototype->upvalue_count);
    for (int at = 0; at < prototype->upvalue_count; at++) {
        prototype->upvalues[at].from_register = take_byte(reader);
        prototype->upvalues[at].index = take_byte(reader);
        take_byte(reader); // whether it is <const>
    }
    prototype->child_count = take_length(reader);
    prototype->children = arena_zeros(arena, Prototype, prototype->child_count);
    for (int at = 0; at < prototype->child_count; at++)
        take_function(reader, &prototype->children[at], prototype->chunk);
    take_lines(reader, prototype);
    take_names(reader, prototype);
    GBytes *identity = identity_of((Bytes){prototype->chunk, strlen(prototype->chunk)}, start, reader->at);
    prototype->identity = arena_keep(arena, identity, (GDestroyNotify)g_bytes_unref);
}

// Leaves the reader at the function.
static Reader open_dump(GBytes *dump) {
    static const char signature[] = "\x1bLua\x54\x00\x19\x93\r\n\x1a\n\x04\x08\x08";
    gsize size;
    const uint8_t *bytes = g_bytes_get_data(dump, &size);
    Reader reader = {.start = bytes, .at = bytes, .end = bytes + size};
    char found[sizeof signature] = "";
    int64_t integer = 0;
    double real = 0;
    take(&reader, found, sizeof signature - 1);
    take(&reader, &integer, sizeof integer);
    take(&reader, &real, sizeof real);
    take_byte(&reader);
    reader.broken =
        reader.broken || memcmp(found, signature, sizeof signature) != 0 || integer != 0x5678 || real != 370.5;
    return reader;
}

const Prototype *dump_read(Arena *arena, GBytes *dump, Interner *texts) {
    Reader reader = open_dump(dump);
    reader.arena = arena;
    reader.texts = texts;
    Prototype *prototype = arena_zeros(arena, Prototype, 1);
    take_function(&reader, prototype, "");
    return reader.broken || reader.at != reader.end ? NULL : prototype;
}

GBytes *dump_identity(GBytes *dump) {
    Reader reader = open_dump(dump);
    Bytes chunk = take_bytes(&reader);
    return reader.broken || !chunk.bytes ? NULL : identity_of(chunk, reader.at, reader.end);
}
