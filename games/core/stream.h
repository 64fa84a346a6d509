// Random streams. Philox turns (seed, index, purpose) into the state of a quick generator, Doty-Humphrey's SFC64,
// so any trial or block can be played without those before it.
#pragma once

#include "games/core/kernel.h"

typedef struct {
    uint64_t a, b, c, counter;
} Stream;

// Purposes. Seat N has the purpose N, and a kernel's lanes count up from STREAM_KERNEL.
enum { STREAM_RULES = 0, STREAM_KERNEL = 1024 };

Stream stream_open(uint64_t seed, uint64_t index, uint64_t purpose);

static inline uint64_t stream_next(Stream *stream) {
    uint64_t result = stream->a + stream->b + stream->counter++;
    stream->a = stream->b ^ stream->b >> 11;
    stream->b = stream->c + (stream->c << 3);
    stream->c = (stream->c << 24 | stream->c >> 40) + result;
    return result;
}

// A further stream, which starts from this one's next numbers.
static inline Stream stream_split(Stream *stream) {
    uint64_t a = stream_next(stream), b = stream_next(stream);
    return (Stream){a, b, stream_next(stream), 1};
}

// Exactly uniform, by Lemire's multiply and reject.
static inline uint64_t stream_below(Stream *stream, uint64_t count) {
    __asm__("" : "+r"(count)); // or GCC would count a caller's loop in 128 bits
    WideUnsigned product = (WideUnsigned)stream_next(stream) * count;
    if (__builtin_expect((uint64_t)product < count, 0))
        while ((uint64_t)product < -count % count) product = (WideUnsigned)stream_next(stream) * count;
    return (uint64_t)(product >> 64);
}

// Exponentially distributed with mean 1, and the same to the last bit on every machine.
double stream_exponential(Stream *stream);
