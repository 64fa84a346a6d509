#include "runner/solve/strategy/looks.h"

static uint64_t stir(uint64_t bits) {
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

static uint64_t digest(const uint8_t *bytes, size_t size) {
    uint64_t hash = stir(size + 1), word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = stir(hash ^ GUINT64_FROM_LE(word));
    }
    for (word = 0; size; size--) word = word << 8 | bytes[size - 1];
    return stir(hash ^ word);
}

Look look_of(int seat, const void *view, size_t size) {
    return (Look)(digest(view, size) >> 8) * MAX_PLAYERS + seat - 1;
}

int start_tag(Position start) { return 1 + (int)(digest(start.bytes, start.size) % ((1U << START_TAG_BITS) - 1)); }
