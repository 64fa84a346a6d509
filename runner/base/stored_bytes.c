#include "runner/base/stored_bytes.h"

void stored_put_strings(GString *bytes, const Interner *strings) {
    for (int at = 0; at < interner_count(strings); at++) {
        size_t size;
        const char *string = interner_bytes(strings, at, &size);
        packed_put_integer(bytes, (int64_t)size);
        g_string_append_len(bytes, string, (gssize)size);
    }
}

void stored_finish(GString *bytes) { memset(packed_extend(bytes, PACKED_LONGEST_NUMBER), 0, PACKED_LONGEST_NUMBER); }

StoredReader stored_open(const void *bytes, size_t size) {
    if (size < PACKED_LONGEST_NUMBER) return (StoredReader){bytes, bytes, true};
    return (StoredReader){bytes, (const uint8_t *)bytes + size - PACKED_LONGEST_NUMBER};
}

int64_t stored_take_integer(StoredReader *reader, int64_t least, int64_t most) {
    if (reader->has_failed) return 0;
    int64_t integer = packed_take_integer(&reader->at);
    reader->has_failed = reader->at > reader->end || integer < least || integer > most;
    return reader->has_failed ? 0 : integer;
}

const void *stored_take_bytes(StoredReader *reader, size_t size) {
    reader->has_failed |= size > (size_t)(reader->end - reader->at);
    if (reader->has_failed) return NULL;
    reader->at += size;
    return reader->at - size;
}

void stored_copy_bytes(StoredReader *reader, void *to, size_t size) {
    const void *from = stored_take_bytes(reader, size);
    if (from)
        memcpy(to, from, size);
    else
        memset(to, 0, size);
}

void stored_take_strings(StoredReader *reader, size_t count, Interner *empty) {
    for (size_t at = 0; at < count && !reader->has_failed; at++) {
        size_t size = (size_t)stored_take_count(reader);
        const void *string = stored_take_bytes(reader, size);
        reader->has_failed = !string || (size_t)interner_number(empty, string, size) != at;
    }
}
