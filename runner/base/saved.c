#include "runner/base/saved.h"

void saved_put_strings(GString *out, const Interner *strings) {
    packed_put_integer(out, interner_count(strings));
    for (int at = 0; at < interner_count(strings); at++) {
        size_t size;
        const void *string = interner_bytes(strings, at, &size);
        packed_put_integer(out, (int64_t)size);
        saved_put(out, string, size);
    }
}

Saved saved_open(GBytes *bytes) {
    gsize size;
    const uint8_t *start = g_bytes_get_data(bytes, &size);
    return start ? (Saved){start, start + size} : (Saved){.is_bad = true};
}

const void *saved_borrow(Saved *saved, size_t size) {
    saved->is_bad = saved->is_bad || size > (size_t)(saved->end - saved->at);
    if (saved->is_bad) return NULL;
    saved->at += size;
    return saved->at - size;
}

void saved_take(Saved *saved, void *to, size_t size) {
    const void *from = saved_borrow(saved, size);
    if (size && from) memcpy(to, from, size);
    if (size && !from) memset(to, 0, size);
}

void saved_take_strings(Saved *saved, Interner *empty) {
    for (int at = 0, count = saved_take_count(saved); at < count && !saved->is_bad; at++) {
        size_t size = (size_t)saved_take_count(saved);
        const void *string = saved_borrow(saved, size);
        saved->is_bad = !string || interner_number(empty, string, size) != at;
    }
}

int64_t saved_take_integer(Saved *saved, int64_t least, int64_t most) {
    const uint8_t *number = saved_borrow(saved, 1);
    if (number && *number >= PACKED_SMALL_END)
        saved_borrow(saved, *number == PACKED_SHORT ? sizeof(int16_t) : sizeof(int64_t));
    if (!number || saved->is_bad) return 0;
    int64_t integer = packed_take_integer(&number);
    saved->is_bad = integer < least || integer > most;
    return saved->is_bad ? 0 : integer;
}
